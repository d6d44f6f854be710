"""The words and signs that people write for a missing value."""

import re
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from covey.arrays import Bools
from covey.table.cells.text import Text, as_mask, fold, matches
from covey.table.wording import vocabulary

# Letter case counts, since Na is sodium and Nan is a name.
_ANYWHERE = vocabulary(
    "NA na N/A n/a N/a N.A. n.a. n.a #N/A #NA <NA> NaN nan NAN NaT NULL null Null (null) \\N "
    "(blank) . .. ... ? - -- --- \u2013 \u2014 #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #NV"
)
# Among words, these are answers in their own right.
_AMONG_NUMBERS = [
    spelling
    for word in ("none", "nil", "missing", "unknown", "not available", "n.d.", "nd", "k.a.", "*")
    for spelling in dict.fromkeys((word, word.capitalize(), word.upper()))
] + ["<LOD", "<LOQ", "< LOD", "< LOQ", "BDL", "BLQ"]
NO_ANSWER = (
    r"(?i)^(?:refus(?:ed|al)|declined|withheld|no (?:answer|response)|not (?:applicable|asked)|"
    r"(?:don.?t|do not) know|prefer not.*|not sure|unsure|no opinion|can.?t say|"
    r"keine angabe|weiß nicht|ne sait pas)$"
)
"""Matches what surveys record in place of an answer."""

UNTICKED = "(unticked)"
"""The level that a blank stands for in a column of ticks."""

_REGION_CODE = "^([A-Z]{2}|EMEA|APAC|APJ|LATAM|MEA|ROW)$"
_TWO_LETTER_WORDS = ("no", "ok", "si", "ja")


def is_no_answer(level: object) -> bool:
    return bool(re.match(NO_ANSWER, str(level)))


def missing_among_numbers(text: Text) -> Bools:
    """Flag the cells that stand for a blank in a column of numbers or dates."""
    return _is_in(text, ["", *_ANYWHERE, *_AMONG_NUMBERS])


def missing_among_words(text: Text, levels: Collection[str] | None = None) -> Bools:
    """Flag the distinct spellings that stand for a blank in a column of words.

    `levels` are the folded levels that the column is known to have.
    """
    marked = _is_in(text, ["", *_ANYWHERE])
    if not marked.any():
        return marked
    found = set(text.filter(marked).to_pylist())
    if levels is not None:
        return _is_in(text, [marker for marker in found if fold(marker) not in levels])
    others = text.filter(~marked)
    if "NA" in found and _are_region_codes(others):
        found.remove("NA")  # Namibia, or North America.
    if found & {"-", "--"} and _is_in(others, ["+", "++"]).any():
        found -= {"-", "--"}
    return _is_in(text, found)


def _are_region_codes(text: Text) -> bool:
    codes = matches(text, _REGION_CODE) & ~_is_in(pc.utf8_lower(text), _TWO_LETTER_WORDS)
    return bool(codes.sum() > len(text) / 2)


def _is_in(text: Text, words: Collection[str]) -> Bools:
    return as_mask(pc.is_in(text, pa.array(list(words), text.type)))
