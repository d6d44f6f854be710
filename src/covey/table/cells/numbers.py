"""Numbers as people write them: decimal and thousands marks, signs, currencies and percentages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from covey.arrays import Bools, Floats, Ints
from covey.table.cells.markers import missing_among_numbers
from covey.table.cells.text import LETTER, Spellings, Text, as_mask, matches, rewrite

EXACT_BELOW = 2**53
"""Whole numbers from here up lose digits as floats."""

INFINITE_FROM = np.float64(1e300)
"""Some programs write the largest float for "no data", and any sum with it overflows."""

CURRENCY = (
    r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|KRW|VND|IDR|BRL|CAD|AUD|SEK|NOK|DKK|PLN|"
    r"S?Fr\.|Rp\.?|Rs\.?|kr\.?|zł|Kč|Ft|đ|원|円|元)"
)
# East Asian code pages hold won and yen as a backslash, and Excel saves a sign that a code page
# lacks as "?". With no space after them, the letters could begin a code.
_LEADING_CURRENCY = (
    rf"(?:{CURRENCY}|[\\?]|(?:AED|CZK|HKD|HUF|MXN|MYR|NGN|NZD|RUB|SAR|SGD|THB|ZAR) )"
)
# Even with no space before them, these are units.
_COUNTERS = "歳才岁歲人名回件個个点分세명회건개점"
_METRIC = f"[km]?g|[kcm]?m|ml|m?s|sec|mins?|h|hrs?|lbs?|[KMG]B|[{_COUNTERS}]"
_SPACED_UNIT = rf"(?:{LETTER}|µ)(?:{LETTER}|[/²³µ]){{0,7}}"
_DIGITS = r"[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?"
_PARTS = (
    rf"^(?P<open>[-+(]?) ?(?P<before>{_LEADING_CURRENCY}?) ?(?P<sign>[-+(]?)(?P<digits>{_DIGITS})"
    rf"(?P<after> ?(?:{CURRENCY}|%|°[CF]?|{_METRIC})| {_SPACED_UNIT}|)(?P<close>[-)]?)$"
)
NUMBER = rf"^[-+(\x{{2212}}]? ?{_LEADING_CURRENCY}? ?-?{_DIGITS} ?(?:{CURRENCY}|%)?\)?[*†‡]*$"
"""Matches whatever looks like a number, in any country's style."""

# Typographic minus signs and apostrophes, and the full-width forms of East Asian keyboards.
_LOOKALIKES = {0x2212: "-", 0x2013: "-", 0x2019: "'"} | {
    0xFF00 + i: chr(32 + i) for i in range(1, 26)
}
_HAS_LOOKALIKE = f"[{''.join(map(chr, _LOOKALIKES))}]"
_SIGNS = f"[-+(., {''.join(map(chr, _LOOKALIKES))}]*"
STARTS_AS_NUMBER = rf"^{_SIGNS}(?:{_LEADING_CURRENCY}{_SIGNS})?[\d\x{{ff10}}-\x{{ff19}}]"
"""Matches every cell that `read_numbers` can read, but for an accountant's dash, and few others."""

_ACCOUNTING_ZERO = rf"^(?:{_LEADING_CURRENCY} ?-|- ?{CURRENCY})$"
_RESPELLINGS = {
    r"(\d[.,])--?( |$)": r"\100\2",  # A dash for no cents, as in 12.- or 12,- €.
    r"^(.*[.,]\d\d?) ?(?:DR|Dr)\.?$": r"-\1",  # A bank's debits and credits.
    r"([.,]\d\d?) ?(?:CR|Cr)\.?$": r"\1",
    r"(\d%?) ?[*†‡]+$": r"\1",  # A footnote's mark.
}
_FEWEST_HUNDREDS = 3
_IP_ADDRESS = r"^\d{1,3}(?:\.(?:1\d\d|2[0-5]\d)){3}$"  # The only ones that could pass for numbers.
_PROBED = 256
_FEWEST_OVER_A_SLIP = 3
_SLIP_SHARE = 0.02
_STRAY_SIGNS = 0.5
_MANY_NUMBERS = 10


def _written_with(decimal: str, thousands: str) -> str:
    """Return the pattern of unsigned numbers with one decimal mark. India groups by twos."""
    by_threes = rf"[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+"
    by_twos = r"[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else by_threes
    return (
        rf"^(?:(?:\d+|{by_threes}|{by_twos})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?$"
    )


_WITH_POINT = _written_with(".", ",")
_WITH_COMMA = _written_with(",", ".")
_SURELY_DECIMAL = r"\.(?:\d\d?|\d{4,})(?:$|[eE])|^-?(?:0|\d{4,})\."
_THREE_PLACES = r"[.,]\d{3}$"


class Mark(NamedTuple):
    """The decimal mark that a column's cells show. A `rare` one may be a slip of the hand."""

    sign: str
    is_rare: bool = False


@dataclass(frozen=True)
class Numbers:
    """The value of each spelling of a column, with NaN for those that are not numbers.

    `doubtful` flags spellings such as ``1,234``, whose value depends on the decimal mark.
    `are_thousands` says that those look like thousands.
    """

    values: Floats
    mark: Mark | None
    doubtful: Bools
    are_thousands: bool
    unit: str


def read_plain(text: Text) -> tuple[Floats | Ints, Mark | None] | None:
    """Convert a column that holds only numbers as programs write them, else return None.

    This is the quick way for the usual column. It accepts nothing that is open to doubt.
    """
    probe = text[:_PROBED]
    proofs = matches(probe, _SURELY_DECIMAL)
    mark = _proved(".", probe, proofs, matches(probe, r"\d"), np.ones(len(probe), np.intp))
    if not mark and (not matches(probe, r"^-?\d+$").any() or _has_leading_zeros(text)):
        return None
    kind = pa.float64() if mark else pa.int64()
    try:
        pc.cast(probe, kind)  # Arrow goes through a whole array before it reports a failure.
        numbers = pc.cast(text, kind)
    except pa.ArrowInvalid:
        return None
    # Whole numbers beside a blank become floats, which keep 15 digits.
    limit = INFINITE_FROM if mark else 10**15 if numbers.null_count else np.inf
    low, high = pc.min_max(numbers).as_py().values()
    if max(-low, high) >= limit or pc.any(pc.is_nan(numbers)).as_py():
        return None
    return np.require(numbers.to_numpy(zero_copy_only=False), requirements="W"), mark


def _proved(sign: str, digits: Text, proofs: Bools, is_number: Bools, counts: Ints) -> Mark | None:
    """Weigh the cells that make sense only if `sign` marks decimals."""
    n_proofs, n_numbers = counts[proofs].sum(), counts[is_number].sum()
    if not n_proofs:
        return None
    if n_proofs > max(1, _SLIP_SHARE * n_numbers):
        return Mark(sign)
    # Whoever writes 2,5 for a decimal writes 1,2 and not 1,200. So the 2,5 is the slip.
    three_places = matches(digits, _THREE_PLACES)
    is_outvoted = counts[three_places].sum() >= _FEWEST_OVER_A_SLIP * n_proofs
    if is_outvoted and not three_places[proofs].any() and matches(digits, r"[.,]\d\d0$").any():
        return None
    return Mark(sign, is_rare=bool(n_numbers >= _MANY_NUMBERS))


def without_markers(text: Text) -> Text:
    return pc.if_else(missing_among_numbers(text), None, text)


def _has_leading_zeros(text: Text) -> bool:
    zero_first = pc.and_(pc.starts_with(text, "0"), pc.not_equal(text, "0"))
    return bool(pc.any(zero_first).as_py())


def read_numbers(spellings: Spellings, decimal: str = ".", *, insist: bool = False) -> Numbers:
    """Read every spelling that is a number.

    `decimal` settles doubtful cells where the column's own do not, or everywhere if `insist`.
    """
    digits, negative, units = _split(spellings.text)
    written = np.isnan(spellings.stored)
    point, comma = matches(digits, _WITH_POINT) & written, matches(digits, _WITH_COMMA) & written
    proofs = {".": point & ~comma, ",": comma & ~point}
    sign = max(proofs, key=lambda sign: spellings.count(proofs[sign]))
    proved = _proved(sign, digits, proofs[sign], point | comma, spellings.counts)
    by_comma = proofs[","] if (proved.sign if proved and not insist else decimal) == "." else comma
    values = spellings.stored.copy()
    for chosen, its_mark in ((point & ~by_comma, "."), (by_comma, ",")):
        values[chosen] = _convert(digits.filter(chosen), its_mark)
    values[negative & written] *= -1
    values[np.abs(values) >= INFINITE_FROM] = np.nan
    unit = _apply_unit(values, units, spellings)
    doubtful = point & comma & matches(digits, "[.,]")
    return Numbers(values, proved, doubtful, not proved and _run_to_thousands(digits), unit)


def _run_to_thousands(digits: Text) -> bool:
    """Beside 820, 950 and 990, and no 1500, a cell such as 1.037 is the next size up."""
    has_hundreds = matches(digits, r"^[1-9]\d\d$").sum() >= _FEWEST_HUNDREDS
    return bool(has_hundreds and not matches(digits, r"^\d{4}").any())


def _split(text: Text) -> tuple[Text, Bools, Text]:
    """Take each cell apart into its digits, whether it is negative, and its unit."""
    if matches(text, rf"^(?:-?{_DIGITS}|\PN*)$").all():  # Matching is far quicker than capturing.
        negative = as_mask(pc.starts_with(text, "-"))
        return pc.ascii_ltrim(text, "-"), negative, pa.nulls(len(text), text.type)
    text = rewrite(text, matches(text, _HAS_LOOKALIKE), lambda cell: cell.translate(_LOOKALIKES))
    text = rewrite(text, matches(text, _ACCOUNTING_ZERO), lambda cell: cell.replace("-", "0"))
    if matches(text, r"[.,]-|[DC][Rr]|[*†‡]$").any():
        for pattern, plain in _RESPELLINGS.items():
            text = pc.replace_substring_regex(text, pattern, plain)
    opening, before, sign, digits, after, closing = pc.extract_regex(text, _PARTS).flatten()
    nothing = pa.scalar("", text.type)
    signs = pc.binary_join_element_wise(opening, sign, closing, nothing)
    digits = pc.if_else(matches(signs, r"^(?:[-+]|\(\))?$"), digits, None)
    units = pc.utf8_trim_whitespace(pc.binary_join_element_wise(before, after, nothing))
    return digits, matches(signs, "[-(]"), units


def _convert(digits: Text, decimal: str) -> Floats:
    for thousands in ".,' ".replace(decimal, ""):
        digits = pc.replace_substring(digits, thousands, "")
    return pc.replace_substring(digits, decimal, ".").cast(pa.float64()).to_numpy()


def _apply_unit(values: Floats, units: Text, spellings: Spellings) -> str:
    """Settle the column's one unit. Cells in any other unit are not comparable: they become NaN."""
    marked = matches(units, ".") & ~np.isnan(values)
    if not marked.any():
        return ""
    found = units.filter(marked).dictionary_encode()
    codes, names = found.indices.to_numpy(), found.dictionary.to_pylist()
    unit = names[np.bincount(codes, spellings.counts[marked]).argmax()]
    in_unit = marked.copy()
    in_unit[marked] = np.array([_singular(name) == _singular(unit) for name in names])[codes]
    bare = ~marked & ~np.isnan(values)
    is_usual = spellings.count(in_unit) > spellings.count(bare)
    if not is_usual and not matches(pa.array([unit]), f"^(?:{CURRENCY}|%)$")[0]:
        values[marked] = np.nan  # "3 weeks" among bare numbers is a remark, not a unit.
        return ""
    values[marked & ~in_unit] = np.nan
    if unit == "%":
        # Beside 12%, a bare 15 has lost its sign, while 0.15 is already a fraction.
        lost_sign = bare.any() and np.abs(values[bare]).max() > np.abs(values[in_unit]).mean() / 10
        if lost_sign and spellings.count(in_unit) < _STRAY_SIGNS * spellings.count(bare):
            return ""  # A few signs do not rescale all the other cells.
        values[in_unit | (bare & lost_sign)] /= 100
    return unit


def _singular(unit: str) -> str:
    """Return what ``Years`` and ``year`` have in common, but not ``ms`` and ``m``."""
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit.lower()


def whole_if_possible(values: Floats) -> Floats | Ints:
    is_whole = (np.abs(values) < EXACT_BELOW) & (values == np.rint(values))
    return values.astype(np.int64) if is_whole.all() else values


def are_codes(spellings: Spellings, is_number: Bools) -> bool:
    """Tell whether a column of digits would lose something as numbers: zeros, a + or digits."""
    text = spellings.text.filter(is_number)
    if matches(text, _IP_ADDRESS).all():  # Its dots mark no thousands.
        return True
    if not matches(text, r"^[-+]?\d[\d ]*$").all():
        return False
    too_long = matches(text, r"^\d{16}|^\+[\d ]{9}")
    return bool(too_long.mean() > 0.5 or _are_padded(text, spellings.counts[is_number]))


def _are_padded(digits: Text, counts: Ints) -> bool:
    """Codes have one length. Among numbers of many lengths, a rare ``07`` is a slip."""
    n_padded = counts[matches(digits, r"^0\d")].sum()
    if not 0 < n_padded <= _SLIP_SHARE * counts.sum():
        return bool(n_padded)
    by_length = np.bincount(pc.utf8_length(digits).to_numpy(), counts)
    return bool(by_length.max() >= (1 - _SLIP_SHARE) * counts.sum())
