"""Dates and times as people write them, turned into local wall-clock times."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.errors import InputError, unknown
from dwellsim.recording.columns import as_text
from dwellsim.recording.model import Repairs

_UNIX = r"\d{9}(\.\d+)?|1\d{9}((\d{3}){0,3})(\.\d+)?"  # In seconds, or down to nanoseconds.
_COMPACT = r"^((?:19|20)\d{6})[T_ ]?(\d\d)(\d\d)(\d\d)?(Z?)$"
LOOKS_LIKE_TIME = re.compile(rf"\d:\d\d|^({_UNIX})$|{_COMPACT}")
TIME_TITLES = {
    "time": ("timestamp", "datetime", "date time", "time", "time stamp", "ts"),
    "date": ("date",),
    "start": ("start", "start time", "start date", "begin", "date begin"),
    "end": ("end", "end time", "end date", "stop", "date end"),
}
_STAMP = (
    r"^(?P<date>.*?)[\sT,_@]+(?P<hour>2[0-4]|[01]?\d):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?\s*(?P<rest>\D.*|\d{4}|)$"
)
_REST = re.compile(
    r"(?i)(?:(?P<half>[ap])\.?m\b\.?)?\s*(?P<name>[a-z]{1,5})?\s*"
    r"(?:(?P<sign>[+-])(?P<hours>[01]?\d):?(?P<minutes>[0-5]\d)?\s*(?:[(\[].*|[a-z]{3,5})?)?"
    r"\s*(?P<year>\d{4})?"
)
_CLEAR_DATES = ("%Y %m %d", "%Y%m%d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y")
_UNCLEAR_DATES = ("%d %m %Y", "%d %m %y", "%m %d %Y", "%m %d %y", "%y %m %d")
_FILLERS = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bat\b|(?<=\d)(st|nd|rd|th)\b")
_PARTS = re.compile(r"(?<![a-z])[a-z]{1,3}|[0-9]+")  # Three letters tell a month.
_HOUR = pd.Timedelta(hours=1)


@cache
def zone_named(name: str) -> ZoneInfo:
    if name not in (zones := available_timezones()):
        raise InputError(unknown("time zone", name, zones))
    return ZoneInfo(name)


def parse_times(
    texts: pd.Series,
    path: Path,
    timezone: str | None,
    repairs: Repairs | None = None,
    utc: bool = False,
) -> pd.Series:
    """Parse a column that is indexed by line. With `utc`, times that carry no zone are in UTC."""
    zone = zone_named(timezone) if timezone else None
    times, is_utc = _parse(as_text(texts), path, zone)
    if texts.empty or not (utc or is_utc):
        if zone and repairs:
            repairs.add_lines(f"times without a zone taken as local to {zone}", path, texts.index)
        return times
    if zone is None:
        cause = "times carry a zone" if is_utc else "Home Assistant's times are in UTC"
        cause += "; give the home's with --timezone, such as Europe/Berlin"
        raise InputError(cause, path, int(texts.index[0]))
    return local_times(times, zone)


def parse_spans(table: pd.DataFrame, path: Path, timezone: str | None) -> dict[str, pd.Series]:
    """The table's `start` and any `end`. A `date` is the start's, so a row may cross midnight."""
    edges = {
        str(edge): parse_times(with_dates(table, str(edge)), path, timezone)
        for edge in table.filter(["start", "end"])
    }
    if "date" in table and "end" in table:
        edges["end"] = edges["end"].mask(edges["end"] < edges["start"], edges["end"] + 24 * _HOUR)
    return edges


def with_dates(table: pd.DataFrame, column: str) -> pd.Series:
    """Where a column has only the time of day, the `date` column has the rest."""
    is_clock = "date" in table and table[column][:100].str.match(r"\d\d?:").any()
    return as_text(table["date"]) + " " + as_text(table[column]) if is_clock else table[column]


def local_times(utc: pd.Series, zone: ZoneInfo) -> pd.Series:
    instants = utc.dt.tz_localize("UTC").dt.tz_convert(zone)
    local = instants.dt.tz_localize(None)
    offsets = local - utc
    # An hour that the clocks show twice is the one before or after they go back.
    hour_before, hour_after = (
        (instants + step).dt.tz_localize(None) - (utc + step) for step in (-_HOUR, _HOUR)
    )
    is_second = hour_before > offsets
    return share_repeated_hour(local, is_second | (hour_after < offsets), is_second)


def share_repeated_hour(
    times: pd.Series, is_repeated: pd.Series, is_second: pd.Series
) -> pd.Series:
    """Fit the two hours that clocks show alike in autumn into one, so that times never go back."""
    hour = times[is_repeated].dt.floor("h")
    halved = hour + (times[is_repeated] - hour + is_second[is_repeated].astype(int) * _HOUR) / 2
    shared = times.to_numpy("M8[us]", copy=True)
    shared[is_repeated] = halved.to_numpy("M8[us]")
    return pd.Series(shared, times.index)


def _parse(texts: pd.Series, path: Path, zone: ZoneInfo | None) -> tuple[pd.Series, bool]:
    """The times, and whether they are in UTC."""
    array = pa.array(texts, pa.large_string())
    for kind in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):  # Arrow takes only ISO 8601, but is many times as quick.
            array[:10].cast(kind)
            times = pd.Series(array.cast(kind).to_numpy(zero_copy_only=False), texts.index)
            return times, kind.tz is not None
    if re.fullmatch(_UNIX, texts.iloc[0]):
        _refuse(texts[~texts.str.fullmatch(_UNIX)], "is not a Unix time, as the first is", path)
        numbers = texts.astype(float)
        seconds = numbers / 1000 ** ((np.log10(numbers) - 8) // 3)
        return (seconds * 1e6).round().astype("int64").astype("M8[us]"), True
    if re.match(_COMPACT, texts.iloc[0]):
        array = pc.replace_substring_regex(array, _COMPACT, r"\1 \2:\3:\4\5")
        array = pc.replace_substring_regex(array, ":(Z?)$", r"\1")
    date, hour, minute, second, rest = (
        part.to_pandas().set_axis(texts.index) for part in pc.extract_regex(array, _STAMP).flatten()
    )
    _refuse(texts[date.fillna("") == ""], "is not a date and time", path)
    codes, endings = pd.factorize(rest)
    suffixes = [_suffix(text, zone) for text in endings]
    is_unknown = np.array([suffix is None for suffix in suffixes])[codes]
    _refuse(texts[is_unknown], "has an unknown zone; write it as +01:00", path)
    parts = pd.DataFrame(suffixes).take(codes).set_axis(texts.index)
    half, offset, year = (parts[number] for number in parts)
    has_zone = offset.notna()
    cause = "differs: some times have a zone and some have none"
    _refuse(texts[has_zone != has_zone.iloc[0]], cause, path)
    hours = hour.astype(int)
    hours = hours.mask(half != "", hours % 12 + 12 * (half == "p"))
    seconds = ("0" + second.str.replace(",", ".")).astype(float)
    seconds += 60 * (60 * hours + minute.astype(int)) - offset.fillna(0)
    dates = _parse_dates(date + " " + year, texts, path)
    return dates + (seconds * 1e6).round().astype("int64").astype("m8[us]"), bool(has_zone.all())


def _suffix(text: str, zone: ZoneInfo | None) -> tuple[str, float, str] | None:
    """What follows the clock: "a" or "p", the seconds ahead of UTC or NaN, and a year."""
    if not (found := _REST.fullmatch(text)):
        return None
    offset, name = np.nan, (found["name"] or "").upper()
    if found["sign"]:
        offset = int(f"{found['sign']}60") * (60 * int(found["hours"]) + int(found["minutes"] or 0))
    elif name in ("Z", "UTC", "GMT") or (name and zone is None):
        offset = 0
    elif name:  # Such as CET. Several zones share some of these names, so only the home's count.
        seasons = (datetime(2024, month, 1, tzinfo=zone) for month in (1, 7))
        if name not in (known := {day.tzname(): day.utcoffset() for day in seasons}):
            return None
        offset = (known[name] or timedelta()).total_seconds()
    return (found["half"] or "").lower(), offset, found["year"] or ""


def _parse_dates(dates: pd.Series, texts: pd.Series, path: Path) -> pd.Series:
    """All of a file's dates together decide which part is the day."""
    distinct = dates.drop_duplicates().astype(object)
    spelled = distinct.map(lambda text: " ".join(_PARTS.findall(_FILLERS.sub("", text.lower()))))
    parsed = pd.Series(pd.NaT, distinct.index, "M8[us]")
    for form in _CLEAR_DATES:
        parsed = parsed.fillna(pd.to_datetime(spelled, format=form, errors="coerce"))
    if len(rest := spelled[parsed.isna()]):
        is_dotted = distinct[rest.index].str.contains(r"\d\.\d").all()  # Then the day comes first.
        forms = _UNCLEAR_DATES[: 2 if is_dotted else None]
        options = [pd.to_datetime(rest, format=form, errors="coerce") for form in forms]
        options = [o for o in options if o.count() == max(other.count() for other in options)]
        # Taking the day for the year would spread a few days over as many years.
        days = [(option.max() - option.min()).days for option in options]
        options = [o for o, n in zip(options, days, strict=True) if not n > 360 + 2 * min(days)]
        for other in options[1:]:
            for line in rest.index[(other != options[0]) & other.notna()]:
                cause = f"cannot tell day from month or year in {texts[line][:60]!r}"
                raise InputError(f"{cause}; write dates as 2024-01-31", path, line)
        parsed = parsed.fillna(options[0])
    _refuse(texts[parsed.index[parsed.isna()]], "is not a date, with its year, and a time", path)
    return pd.Series(parsed.to_numpy("M8[us]")[pd.factorize(dates)[0]], dates.index)


def _refuse(bad: pd.Series, cause: str, path: Path) -> None:
    if len(bad):
        raise InputError(f"{bad.iloc[0][:60]!r} {cause}", path, int(bad.index[0]))
