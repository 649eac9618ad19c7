"""Reading a recording in any format: find its files, tell the format, join the episodes."""

import logging
import re
from collections.abc import Mapping
from contextvars import ContextVar
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording import sensor_table
from dwellsim.recording.cleaning import clean_values
from dwellsim.recording.columns import as_text, concatenated, normalized, readings, recoded, spread
from dwellsim.recording.formats import home_assistant
from dwellsim.recording.formats.aras import aras_days, read_aras
from dwellsim.recording.formats.casas import read_casas
from dwellsim.recording.formats.episodes import as_episodes
from dwellsim.recording.formats.header import Header, is_header
from dwellsim.recording.formats.shapes import legend, table_events
from dwellsim.recording.formats.side_tables import SideTables
from dwellsim.recording.formats.sources import Source, find_sources
from dwellsim.recording.model import Log, Recording, Repairs, no_activities, run_numbers
from dwellsim.recording.names import FINE_KINDS, kind_of_type
from dwellsim.recording.table import find_table
from dwellsim.recording.timeline import as_timeline
from dwellsim.recording.times import zone_named

_log = logging.getLogger(__name__)

# The command line's --columns, which holds for whatever the command goes on to read.
default_columns: ContextVar[str | None] = ContextVar("columns", default=None)

_TEXTS = ["sensor", "value", "label", "segment", "history", *sensor_table.ABOUT]
_STATES_OF_KIND = {
    "door": {"ON": "OPEN", "OFF": "CLOSE"},
    **{kind: {"PRESENT": "ON", "ABSENT": "OFF"} for kind in ("motion", "pressure")},
}
# The main file of an Ordonez or CASAS home. Beside it lie labels, excerpts or the raw log.
_WHOLE_LOG = re.compile(r"(?i)(\w+_sensors|data|annotated|\w+\.ann\.txt)(\.\w+)*")
_FORMATS = (
    "a table whose header names a time, with a row an event, a row an interval or a column a "
    "sensor; CASAS; ARAS; or Home Assistant's history as CSV, JSON or SQLite"
)


def read_recording(
    path: str | PathLike[str] | Recording,
    sensors: str | PathLike[str] | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str] | str | None = None,
) -> Recording:
    """Read a real home's events, with its labels if it has any. The content tells the format.

    Args:
        path: A file, a folder or an archive. A `Recording` is returned as it is.
        sensors: A CSV file of `sensor,type,room` and optionally `place`. By default it is a
            folder's `sensors.csv`, or else the sensors' names say what they are.
        timezone: The home's, such as "Europe/Berlin". It is needed where times carry a zone.
        columns: Which columns of a table are which, where the header does not tell, such as
            {"sensor": "wing+unit", "value": "state"} or "sensor=wing+unit,value=state".

    Returns:
        The recording, with the tables `events`, `sensors` and `activities`.

    Raises:
        InputError: If the file is in no known format, or can be read in more than one way.

    Example:
        >>> recording = dwellsim.read_recording("recording.csv", "sensors.csv")
        >>> list(recording.events)
        ['episode', 'time', 'sensor', 'value', 'label', 'segment']
    """
    if isinstance(path, Recording):
        return path
    path = Path(path)
    sources = find_sources(path)
    if timezone:
        zone_named(timezone)
    if sensors is None and (path / "sensors.csv").is_file():
        sensors = path / "sensors.csv"
    listed = sensor_table.read_sensor_table(Path(sensors)) if sensors else None
    repairs = Repairs()
    named = _named(columns or default_columns.get())
    episodes = _read_episodes(sources, path, named, timezone, repairs)
    events = sensor_table.told_apart(_joined_events(episodes))
    stated = [listed, *(e.sensors for e in episodes), sensor_table.stated_sensors(events)]
    events = clean_values(events, paths := [episode.path for episode in episodes], repairs)
    if "history" in events:
        events = home_assistant.changes_only(events, paths, repairs)
    events = events.reset_index(drop=True)
    if listed is not None and len(events):
        events["sensor"] = sensor_table.as_listed(events["sensor"], listed, path, repairs)
    codes, pairs = readings(events)
    described = sensor_table.joined_sensors(pairs, listed, pd.concat(stated))
    kinds = dict(zip(described["sensor"], described["kind"], strict=True))
    values = [_STATES_OF_KIND.get(kinds[name], {}).get(value, value) for name, value in pairs]
    events["value"] = spread(values, codes, events.index)
    if "history" in events:
        events = home_assistant.without_snapshot(events, kinds, path, repairs)
    if events.empty:
        raise InputError("holds no events", path)
    # A segment table may have a boundary inside a run of one label.
    segments = run_numbers(*(events[n] for n in ("episode", "label", "segment") if n in events))
    texts = {name: as_text(events[name]) for name in ("sensor", "value", "label")}
    events = events[["episode", "time"]].assign(**texts, segment=segments)
    spans = [e.activities.assign(episode=n) for n, e in enumerate(episodes) if len(e.activities)]
    activities = as_timeline(pd.concat(spans) if spans else no_activities())
    activities = activities.sort_values(["episode", "start"], kind="stable", ignore_index=True)
    for line in repairs.report():
        _log.warning("mended: %s", line)
    return Recording(events, described, activities, repairs)


def _named(columns: Mapping[str, str] | str | None) -> Mapping[str, str]:
    if not isinstance(columns, str):
        return columns or {}
    pairs = [part.partition("=") for part in columns.split(",") if part.strip()]
    if not all(title.strip() for _, _, title in pairs):
        raise InputError(f"--columns should look like sensor=unit,value=state, not {columns!r}")
    return {name.strip().lower(): title.strip() for name, _, title in pairs}


def _read_episodes(
    sources: list[Source],
    path: Path,
    named: Mapping[str, str],
    timezone: str | None,
    repairs: Repairs,
) -> list[Log]:
    if home_assistant.is_database(path):
        table = home_assistant.database_table(path)
        return as_episodes(home_assistant.from_table(table, path, timezone, repairs), path, repairs)
    if days := aras_days(sources):
        _require_one_home(list(dict.fromkeys(day.path.parent for day in days)), path)
        return [read_aras(days, repairs)]
    logs = _logs(sources, path) if len(sources) > 1 else sources
    side = SideTables(sources, timezone, repairs)
    episodes = []
    for source in (source for source in logs if source.path not in side.paths):
        if (events := _events_in(source, named, timezone, repairs)) is not None:
            episodes += as_episodes(side.with_names(events), source.path, repairs)
    if not episodes:
        raise InputError("holds no events", path)
    return side.with_labels(episodes)


def _events_in(
    source: Source, named: Mapping[str, str], timezone: str | None, repairs: Repairs
) -> pd.DataFrame | None:
    """One file's events as written, with their times parsed; None if the file is empty."""
    text, path = normalized(source.read()), source.path
    if (table := home_assistant.json_table(text, path)) is None:
        table = find_table(text, path, is_header)
    if table is None:
        events = None if named else read_casas(text, path, timezone, repairs)
        if events is None and text.strip():
            cause = "has no header for --columns to name" if named else "is not a recording"
            raise InputError(f"{cause}; expected {_FORMATS}", path, 1)
        return events
    if table.empty:
        raise InputError("holds no events", path)
    if not named and home_assistant.is_history(table):
        return home_assistant.from_table(table, path, timezone, repairs)
    return table_events(Header(table, named, path), legend(text), path, timezone, repairs)


def _logs(sources: list[Source], path: Path) -> list[Source]:
    whole = [source for source in sources if _WHOLE_LOG.fullmatch(source.path.name)]
    _require_one_home(list({(s.path.parent, s.stem): s.path for s in whole}.values()), path)
    return whole or [s for s in sources if s.stem not in ("readme", "sensors", "license")]


def _require_one_home(homes: list[Path], path: Path) -> None:
    if len(homes) > 1:
        choices = " or ".join(map(str, homes))
        raise InputError(f"holds several homes; name one: {choices}", path)


def _joined_events(episodes: list[Log]) -> pd.DataFrame:
    """Still indexed by line. A column that only some files have is "" for the others."""
    parts = [episode.events for episode in episodes]
    events = pd.concat(part[["time"]] for part in parts)
    events["episode"] = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    for name in (name for name in _TEXTS if any(name in part for part in parts)):
        own = [part[name] if name in part else pd.Series("", part.index) for part in parts]
        events[name] = concatenated(own).array
    if "kind" in events:
        events["kind"] = recoded(events["kind"], lambda text: kind_of_type(text, FINE_KINDS))
    return events
