"""What a column's name says about it."""

import re
from collections.abc import Hashable

from covey.table.wording import vocabulary

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|#")
_IDENTIFIERS = vocabulary(
    "id ids uid uuid guid identifier ssn isbn ean sku iban zip zipcode postcode plz "
    "phone telephone tel email unnamed rownames"
)
_RUN_TOGETHER = re.compile(r"(cust(omer)?|user|client|order|product|member|patient|row|item)id")
_CODES = vocabulary("code key kode codigo código")
_NUMBERINGS = vocabulary("no nr num number nummer numero número nomor stt ref serial # 번호")
_WHOLE_NAMES = vocabulary("index idx row obs case record respondent subject participant")
_MEASUREMENTS = vocabulary(
    "age amount area balance calls cost count days depth distance dose duration height hours "
    "income length level mass minutes money months of orders points population pressure price "
    "profit quantity rate rating revenue salary sales score seconds size speed spend spending "
    "temp temperature tenure total usage value visits volume wage weight width years"
)


def words_of(name: Hashable) -> list[str]:
    """Split ``CustomerID``, ``customer_id`` or ``Customer Id`` into lower-case words."""
    return [word.lower() for word in _WORD.findall(str(name))]


def names_identifier(name: Hashable) -> bool:
    """Tell whether the name is an identifier's, as ``order_id`` is and ``phone calls`` is not."""
    words = words_of(name)
    if not words or words[-1] in _MEASUREMENTS:
        return False
    if words[-1] in _CODES | _NUMBERINGS and len(words) > 1 and words[-2] in _IDENTIFIERS:
        return True
    return words[-1] in _IDENTIFIERS or words[0] == "id" or bool(_RUN_TOGETHER.fullmatch(words[-1]))


def names_code(name: Hashable) -> bool:
    return not _CODES.isdisjoint(words_of(name)[-1:])


def names_numbering(name: Hashable) -> bool:
    """Tell whether the name suggests numbered rows, as ``Invoice No.`` or ``index`` does."""
    words = words_of(name)
    return not _NUMBERINGS.isdisjoint(words[-1:]) or "".join(words) in _WHOLE_NAMES


def names_person_or_thing(name: Hashable) -> bool:
    return words_of(name)[-1:] in (["name"], ["surname"], ["username"], ["address"])


def names_measurement(name: Hashable) -> bool:
    return not _MEASUREMENTS.isdisjoint(words_of(name))
