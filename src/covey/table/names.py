"""What a column's name says about it."""

import re
from collections.abc import Hashable

from covey.table.wording import vocabulary

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|#")
_IDENTIFIERS = vocabulary(
    "id ids uid uuid guid identifier ssn isbn ean upc barcode sku iban mrn seqn rownames matricule"
)
_CONTACTS = vocabulary(
    "zip zipcode postcode postal plz postleitzahl cep pincode fips "
    "phone telephone telefon tel mobile msisdn fax"
)
_STORED_INDEX = re.compile(r"Unnamed: 0(\.\d+)*|\.\.\.1|level_0")
_CODES = vocabulary("code key kode codigo código")
_NUMBERINGS = vocabulary("no nr nbr num number nummer numero número nomor stt ref serial #")
_QUALIFIERS = _CODES | _NUMBERINGS | vocabulary("prefix home work")
_WHOLE_NAMES = vocabulary("index idx row obs case record unnamed order bib ticket receipt")
# A number under one of these says which, not how much.
_THINGS = vocabulary(
    "account acct client cust customer emp employee invoice participant patient respondent "
    "student subject txn batch branch county department dept district region segment site "
    "station store ward"
)
_NUMBERED_THINGS = _THINGS | vocabulary(
    "card case contract device hh household item member order part person policy prod product "
    "receipt record row sample subj ticket trans transaction user "
    "cliente commande compte dossier facture factura pedido"
)
_NUMBER_FIRST = re.compile(r"n[°º]|n[uú]m[eé]ro ", re.IGNORECASE)
_RUN_TOGETHER = re.compile(
    rf"({'|'.join(_NUMBERED_THINGS)}|[cps])id|\w{{3,}}(nr|nummer)|\w*(번호|番号|编号|編號)"
)
_MEASUREMENTS = vocabulary(
    "age amount area assets atomic balance budget bytes calls cap children cost count days debt "
    "depth distance dose duration earnings expenses followers funding gdp gross height hour hours "
    "income length level lines mass mileage minute minutes money months odometer of orders per "
    "points population pressure price profit quantity rank rate rating revenue reynolds salary "
    "sales score seconds size speed spend spending temp temperature tenure total turnover usage "
    "value views visits volume wage wealth weight width year years yr jahr année año ano anno 연도 "
    "cm eur kg km mm usd alter betrag gewicht menge preis umsatz âge montant prix edad importe "
    "precio"
)
_NAMED = vocabulary(
    "name surname username address account client cust customer employee participant patient "
    "respondent student subject user"
)
_DATES = vocabulary("date datum fecha dob birthday timestamp joined created updated")
_DURATIONS = vocabulary(
    "duration dauer durée duración elapsed length runtime lap pace split spent total "
    "wait waiting talk hold handle handling worked chip gun net official"
)
_MOMENTS = vocabulary("start end at arrival departure clock timestamp uhrzeit sunrise wake")
_CLOCKS = vocabulary("time ts datetime epoch unix")


def words_of(name: Hashable) -> list[str]:
    """Split ``CustomerID``, ``customer_id`` or ``Customer Id`` into lower-case words."""
    return [word.lower() for word in _WORD.findall(str(name))]


def names_identifier(name: Hashable) -> bool:
    """Tell whether the name is an identifier's, as ``order_id`` is and ``id_count`` is not."""
    first, last = _ends(name)
    is_named = last in _IDENTIFIERS or first == "id" or _RUN_TOGETHER.fullmatch(last)
    is_named = is_named or _STORED_INDEX.fullmatch(str(name))
    return bool(is_named) and last not in _MEASUREMENTS and "per" not in words_of(name)


def names_contact(name: Hashable) -> bool:
    """Tell whether the name is that of a postcode or a telephone number."""
    return _ends(name)[1] in _CONTACTS


def names_code(name: Hashable) -> bool:
    """Tell whether values say which thing, as under ``region code``, ``Store`` or ``Order No``."""
    *before, last = words_of(name) or [""]
    if _NUMBER_FIRST.match(str(name)):  # As in N° client, though not in n_clients.
        return last in _NUMBERED_THINGS
    if last in _NUMBERINGS:
        return not _NUMBERED_THINGS.isdisjoint(before[-1:])
    return (last in _CODES and before[-1:] != ["of"]) or (last in _THINGS and not before)


def names_numbering(name: Hashable) -> bool:
    """Tell whether the name suggests numbered rows, as ``Invoice No.`` or ``index`` does."""
    words = words_of(name)
    return not _NUMBERINGS.isdisjoint(words[-1:]) or "".join(words) in _WHOLE_NAMES


def names_rows(name: Hashable) -> bool:
    """Tell whether the name alone shows that a row can be found by it, as by ``Member No``."""
    return names_identifier(name) or (names_code(name) and names_numbering(name))


def names_person_or_thing(name: Hashable) -> bool:
    return not _NAMED.isdisjoint(words_of(name)[-1:])


def names_date(name: Hashable) -> bool:
    words = words_of(name)
    is_named = not _DATES.isdisjoint(words) or words[-1:] in (["at"], ["since"])
    return is_named and not names_measurement(name)


def names_clock(name: Hashable) -> bool:
    """Tell whether the name suits a moment, though it may suit a duration too."""
    return not _CLOCKS.isdisjoint(words_of(name)) and not names_measurement(name)


def names_duration(name: Hashable) -> bool:
    return not _DURATIONS.isdisjoint(words_of(name)) and not names_moment(name)


def names_moment(name: Hashable) -> bool:
    """Tell whether the name says when, as ``start time`` does, and cannot say how long."""
    return not _MOMENTS.isdisjoint(words_of(name))


def names_quantity(name: Hashable) -> bool:
    """Tell whether the name ends as a measurement's does, and no code's could."""
    return not (_MEASUREMENTS - {"area", "level"}).isdisjoint(words_of(name)[-1:])


def is_familiar(name: Hashable) -> bool:
    """Tell whether the name has a word that columns' names often have."""
    known = (_IDENTIFIERS, _CONTACTS, _CODES, _MEASUREMENTS, _NAMED, _DATES)
    return any(word in words for word in words_of(name) for words in known)


def names_measurement(name: Hashable) -> bool:
    return not _MEASUREMENTS.isdisjoint(words_of(name))


def _ends(name: Hashable) -> tuple[str, str]:
    """Return the first word and the last, which in ``phone number`` is ``phone``."""
    words = [word for word in words_of(name) if word not in _QUALIFIERS] or [""]
    return words[0], words[-1]
