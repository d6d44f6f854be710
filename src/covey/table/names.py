"""What a column's name says about it."""

import re
from collections.abc import Hashable

from covey.table.wording import vocabulary

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|#")
_IDENTIFIERS = vocabulary("id ids uid uuid guid identifier ssn isbn ean sku iban rownames")
_CONTACTS = vocabulary("zip zipcode postcode postal plz phone telephone tel mobile fax")
_RUN_TOGETHER = re.compile(r"(cust(omer)?|user|client|order|product|member|patient|row|item)id")
_CODES = vocabulary("code key kode codigo código")
_NUMBERINGS = vocabulary("no nr num number nummer numero número nomor stt ref serial # 번호")
_WHOLE_NAMES = vocabulary(
    "index idx row obs case record respondent subject participant customer account unnamed"
)
_MEASUREMENTS = vocabulary(
    "age amount area balance calls cost count days depth distance dose duration height hours "
    "income length level mass minutes money months of orders points population pressure price "
    "profit quantity rate rating revenue salary sales score seconds size speed spend spending "
    "temp temperature tenure total usage value visits volume wage weight width years "
    "cm eur kg km mm usd"
)
_DATES = vocabulary("date datum fecha dob birthday timestamp joined created updated at since")


def words_of(name: Hashable) -> list[str]:
    """Split ``CustomerID``, ``customer_id`` or ``Customer Id`` into lower-case words."""
    return [word.lower() for word in _WORD.findall(str(name))]


def names_identifier(name: Hashable) -> bool:
    """Tell whether the name is an identifier's, as ``order_id`` is and ``id_count`` is not."""
    first, last = _ends(name)
    is_named = last in _IDENTIFIERS or first == "id" or _RUN_TOGETHER.fullmatch(last)
    return bool(is_named) and last not in _MEASUREMENTS


def names_contact(name: Hashable) -> bool:
    """Tell whether the name is that of a postcode or a telephone number."""
    return _ends(name)[1] in _CONTACTS


def names_code(name: Hashable) -> bool:
    return not _CODES.isdisjoint(words_of(name)[-1:])


def names_numbering(name: Hashable) -> bool:
    """Tell whether the name suggests numbered rows, as ``Invoice No.`` or ``index`` does."""
    words = words_of(name)
    return not _NUMBERINGS.isdisjoint(words[-1:]) or "".join(words) in _WHOLE_NAMES


def names_person_or_thing(name: Hashable) -> bool:
    return words_of(name)[-1:] in (["name"], ["surname"], ["username"], ["address"])


def names_date(name: Hashable) -> bool:
    return not _DATES.isdisjoint(words_of(name)) and not names_measurement(name)


def names_measurement(name: Hashable) -> bool:
    return not _MEASUREMENTS.isdisjoint(words_of(name))


def _ends(name: Hashable) -> tuple[str, str]:
    """Return the first word and the last, which in ``phone number`` is ``phone``."""
    words = [word for word in words_of(name) if word not in _CODES | _NUMBERINGS] or [""]
    return words[0], words[-1]
