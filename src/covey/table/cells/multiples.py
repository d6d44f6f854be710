"""Letters that stand for thousands, millions and billions, as in ``1.2k`` and ``$5m``."""

from dataclasses import replace

import pyarrow.compute as pc

from covey.table.cells.numbers import CURRENCY
from covey.table.cells.text import Spellings, matches

_EXPONENTS = {"[kK]": 3, "[mM]n?": 6, "B|bn": 9}
_AFTER_MULTIPLE = rf"( ?{CURRENCY}?\)?)$"
# On their own, 3M and 12B may be a brand and a seat, and 5m and 300 K have units.
_SURELY_MULTIPLE = (
    rf"(?:\d(?:K| ?(?:k|mn|bn))|[.,]\d+[MB]){_AFTER_MULTIPLE}|{CURRENCY}[\d., ]+[KMBm]$"
)
_LETTERED_CODE = r"^\d+[AC-JLN-Z]$"  # Beside 12A, even 12K is a seat.


def with_multiples(spellings: Spellings, *, is_expected: bool) -> Spellings:
    """Write ``1.2k`` as ``1.2e3``, and likewise millions and billions, where that is meant."""
    text = spellings.text
    has_letter = matches(text, rf"\d ?[kKmMbB]n?{_AFTER_MULTIPLE}").any()
    if not has_letter or (not is_expected and matches(text, _LETTERED_CODE).any()):
        return spellings
    chosen = matches(text, _SURELY_MULTIPLE)
    if chosen.any():  # Beside 5k, 1.2m is in millions, though 800m is a shorter race.
        chosen |= matches(text, r"^-?\d\d?(?:[.,]\d+)?m$")
    if chosen.any() or is_expected:
        chosen |= matches(text, r"\d[MB]$")
    for letters, exponent in _EXPONENTS.items():
        pattern = rf"(\d) ?(?:{letters}){_AFTER_MULTIPLE}"
        text = pc.if_else(
            chosen, pc.replace_substring_regex(text, pattern, rf"\1e{exponent}\2"), text
        )
    return replace(spellings, text=text) if chosen.any() else spellings
