"""Time inside an episode: whole milliseconds since the midnight at which it starts."""

import re
from datetime import date, datetime

from dwellsim._base.errors import InputError

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
DAY_SECONDS = DAY // SECOND
NEVER = 1 << 62

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DEFAULT_START = date(2024, 1, 1)  # A Monday.

_TIME_OF_DAY = re.compile(r"(\d{1,2})(?:[:.](\d\d)(?::(\d\d))?)?\s*(?:([ap])\.?m\.?)?", re.I)


def time_of_day(text: str) -> int:
    """Read 7:30, 07:30:15 or 7.30 pm. Raises ValueError for anything else."""
    if match := _TIME_OF_DAY.fullmatch(text.strip()):
        hour, minute, second = (int(part or 0) for part in match.groups()[:3])
        half = (match[4] or "").lower()
        if half and 1 <= hour <= 12:
            hour, half = hour % 12 + (12 if half == "p" else 0), ""
        time = hour * HOUR + minute * MINUTE + second * SECOND
        if not half and minute < 60 and second < 60 and time <= DAY:
            return time
    raise ValueError(f"{text[:30]!r} is not a time of day, such as 07:30")


def date_and_time(given: datetime | str | None) -> datetime | None:
    """A moment on a home's own clock, such as the start of a part of a dataset."""
    try:
        moment = None if given is None else datetime.fromisoformat(str(given))
    except ValueError:
        raise InputError(f"{given!r:.60} is not a time such as '2024-01-03 07:00'") from None
    if moment and moment.tzinfo:
        raise InputError(f"{given} has a time zone, and a home's clock has none; leave it out")
    return moment


def clock_text(time: float) -> str:
    minutes = round(time / MINUTE)
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"


def length_of(hours: tuple[int, int]) -> int:
    """From one time of day to another, past midnight if need be. Equal times make a whole day."""
    return (hours[1] - hours[0]) % DAY or DAY
