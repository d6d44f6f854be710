"""Durations such as ``1:30:00``, which only their size or their name tells from times of day."""

import numpy as np
import pyarrow.compute as pc

from covey.arrays import Floats
from covey.table.cells.text import Text, matches

DURATION = (
    r"^(?:(?P<days>-?\d{1,9}) days?,? \+?|-)?"
    r"(?:(?P<hours>\d{1,9}):)?(?P<minutes>\d{1,9}):(?P<seconds>[0-5]\d(?:\.\d+)?)$"
)
_SECONDS_IN = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_OFF_THE_CLOCK = r"^(?:-|\d+ day|0*(?:2[5-9]|[3-9]\d|[1-9]\d\d+):)"
_FEWEST_IN_FIRST_HOUR = 3
_FEWEST_TIMED = 10
_DAWN = 6 * 3600
_UNITS = ("d|days?", "h|hrs?|hours?", "m|mins?|minutes?", "s|secs?|seconds?")
_AMOUNT = r"\d+(?:[.,]\d+)? ?"
_IN_SEVERAL_UNITS = (
    rf"(?i)^(?:{_AMOUNT}(?:{'|'.join(_UNITS)}),? ?){{2,}}$|^\d+h\d\d$|^P(?:\d+D)?T(?:[\d.]+[HMS])+$"
)
_MORE_THAN_STRAYS = 0.1


def read_durations(text: Text) -> Floats:
    """Count each spelling in units of its last field, with NaN for those that are no duration."""
    found = matches(text, DURATION)
    parts = pc.extract_regex(text.filter(found), DURATION)
    values = np.where(found, 0.0, np.nan)
    for part, seconds in _SECONDS_IN.items():
        values[found] += seconds * pc.utf8_lpad(parts.field(part), 1, "0").cast("double").to_numpy()
    values[matches(text, r"^-\d+:")] *= -1  # In "-1 day, 23:00:00" only the day is negative.
    return values


def are_no_times_of_day(durations: Text) -> bool:
    """Tell whether some are off the clock, or all would be just after midnight."""
    are_short = len(durations) >= _FEWEST_IN_FIRST_HOUR and matches(durations, "^00?:").all()
    return bool(are_short or matches(durations, _OFF_THE_CLOCK).any())


def are_timed(durations: Text, seconds: Floats) -> bool:
    """Spot a stopwatch's times: uneven, to the second, and by the clock mostly before dawn."""
    if len(seconds) < _FEWEST_TIMED or matches(durations, r":\d\d:(?:0[1-9]|[1-5])").mean() < 0.5:
        return False
    return bool(np.median(seconds) < _DAWN and np.diff(np.sort(seconds), 2).any())


def are_in_words(text: Text) -> bool:
    """Spot ``1h 30m``, ``PT90M``, or ``2 h`` beside ``45 min``. With one unit, they are numbers."""
    if not matches(text, r"(?i)\d ?[dhms]").any():
        return False
    shares = np.array([matches(text, rf"^{_AMOUNT}(?:{unit})$").mean() for unit in _UNITS])
    in_other_units = shares.sum() - shares.max() + matches(text, _IN_SEVERAL_UNITS).mean()
    return bool(in_other_units > _MORE_THAN_STRAYS and in_other_units + shares.max() > 0.5)
