"""Dates and times as people write them, turned into local wall-clock times."""

from contextlib import suppress
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

import pandas as pd
import pyarrow as pa

from dwellsim._base.errors import InputError, unknown

_ZONE = r":\d\d(?:[.,]\d+)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"
_YEAR_LAST = r"^(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d\d)\b"
_PAST_THE_HOUR = r"^(.*?\d):([0-5]\d(?::[0-5]\d(?:\.\d+)?)?)(.*)$"
_MIDNIGHT = r"[ T]24:00(?::00)?$"
_UNIX = r"\d{9,10}(?:\.\d+)?|\d{12,13}"


def parse_times(texts: pd.Series, path: Path, timezone: str | None) -> pd.Series:
    """Parse a column that is indexed by line. Times with a zone need `timezone`."""
    with suppress(pa.ArrowInvalid):
        return _parse_plain_iso(texts, pa.timestamp("us"))
    is_unix = bool(texts.str.fullmatch(_UNIX).all())
    zoned = texts.str.contains(_ZONE) | is_unix
    if is_unix:
        numbers = texts.astype(float)
        times = pd.to_datetime(numbers.where(numbers > 1e11, numbers * 1e3), unit="ms", utc=True)
    else:
        times = _parse_calendar(texts, path)
    if not zoned.any():
        return times.dt.tz_localize(None).dt.as_unit("us")
    if not zoned.all():
        line = int(texts.index[zoned != zoned.iloc[0]][0])
        raise InputError("some times have a zone and some have none", path, line)
    if timezone is None:
        cause = "times carry a zone; give the home's with --timezone, such as Europe/Berlin"
        raise InputError(cause, path, int(texts.index[0]))
    if timezone not in (zones := available_timezones()):
        raise InputError(unknown("time zone", timezone, zones))
    return times.dt.tz_convert(ZoneInfo(timezone)).dt.tz_localize(None).dt.as_unit("us")


def parse_spans(table: pd.DataFrame, path: Path, timezone: str | None) -> dict[str, pd.Series]:
    """The table's `start` and any `end`. A `date` is the start's, so a row may cross midnight."""
    edges, day = {}, pd.Timedelta(days=1)
    for edge in table.filter(["start", "end"]):
        texts = table["date"] + " " + table[edge] if "date" in table else table[edge]
        times = parse_times(texts.str.replace(_MIDNIGHT, " 00:00", regex=True), path, timezone)
        edges[str(edge)] = times.mask(texts.str.contains(_MIDNIGHT), times + day)
    if "date" in table and "end" in table:
        edges["end"] = edges["end"].mask(edges["end"] < edges["start"], edges["end"] + day)
    return edges


def _parse_plain_iso(texts: pd.Series, kind: pa.DataType) -> pd.Series:
    """Arrow takes only the standard's spelling, but needs no Python string for each row."""
    times = pa.array(texts, pa.large_string()).cast(kind).to_pandas()
    return pd.Series(times.array, texts.index)


def _parse_calendar(texts: pd.Series, path: Path) -> pd.Series:
    with suppress(pa.ArrowInvalid):
        return _parse_plain_iso(texts, pa.timestamp("us", "UTC"))
    spelled = texts.str.replace(r"(:\d\d),(\d)", r"\1.\2", regex=True)
    times = pd.to_datetime(spelled, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    rest = spelled[times.isna() & spelled.str.contains(r"\d[ ./-].*\d\d.*\d:\d\d")]
    if len(rest):
        times = times.fillna(_parse_local_style(rest, path))
    if len(bad := texts[times.isna()]):
        raise InputError(f"{bad.iloc[0][:60]!r} is not a date and time", path, int(bad.index[0]))
    return times


def _parse_local_style(texts: pd.Series, path: Path) -> pd.Series:
    """Such as 2/1/2009 8:00:38 AM. This parser is slow, so it is given each hour only once."""
    hours = texts.str.replace(_PAST_THE_HOUR, r"\1:00\3", regex=True)
    past = texts.str.replace(_PAST_THE_HOUR, r"00:\2", regex=True)
    past = past.where(past.str.len() > len("00:00"), past + ":00")
    is_first = ~hours.duplicated()
    year_last = texts[is_first & texts.str.match(_YEAR_LAST)]
    day_first = len(year_last) > 0 and _is_day_first(year_last, path)
    parsed = pd.to_datetime(
        hours[is_first], format="mixed", dayfirst=day_first, errors="coerce", utc=True
    )
    starts = parsed.iloc[pd.factorize(hours)[0]].set_axis(texts.index)
    return (starts + pd.to_timedelta(past, errors="coerce")).dt.as_unit("us")


def _is_day_first(texts: pd.Series, path: Path) -> bool:
    parts = texts.str.extract(_YEAR_LAST)
    first, second = parts[0].astype(int), parts[2].astype(int)
    day_first = bool((first > 12).any() or (parts[1] == ".").all())
    if day_first == (second > 12).any() and (first != second).any():
        example = texts[first != second]
        cause = f"cannot tell day from month in {example.iloc[0][:60]!r}; write dates as 2024-01-31"
        raise InputError(cause, path, int(example.index[0]))
    return day_first
