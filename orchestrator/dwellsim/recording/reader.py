"""Reading a recording in any format: find its files, tell the format, join the episodes."""

import logging
import re
from collections import defaultdict
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.aras import aras_days, read_aras
from dwellsim.recording.casas import is_casas, read_casas
from dwellsim.recording.cleaning import in_time_order
from dwellsim.recording.columns import as_text, joined, readings, recoded, spread
from dwellsim.recording.model import Recording, Repairs, no_activities, run_numbers
from dwellsim.recording.names import kind_by_values
from dwellsim.recording.ordonez import is_ordonez, read_ordonez
from dwellsim.recording.plain import read_plain
from dwellsim.recording.sensor_table import describe_sensors, read_sensor_table
from dwellsim.recording.sources import Source, find_sources
from dwellsim.recording.timeline import as_timeline

_log = logging.getLogger(__name__)

_TEXTS = ("sensor", "value", "label")
_OF_DOORS = {"ON": "OPEN", "OFF": "CLOSE"}
# The main file of an Ordonez or CASAS home. Beside it lie labels, excerpts or the raw log.
_WHOLE_LOG = re.compile(r"(?i)(\w+_sensors|data|annotated|\w+\.ann\.txt)(\.\w+)*")
_FORMATS = "CASAS, ARAS, Ordonez, or a CSV with the columns time (or segment), sensor and value"


def read_recording(
    path: str | PathLike[str] | Recording,
    sensors: str | PathLike[str] | None = None,
    timezone: str | None = None,
) -> Recording:
    """Read a real home's events, with its labels if it has any. The content tells the format.

    Args:
        path: A file, a folder or an archive. A `Recording` is returned as it is.
        sensors: A CSV file of `sensor,type,room` and optionally `place`. By default it is a
            folder's `sensors.csv`, or else the sensors' names say what they are.
        timezone: The home's, such as "Europe/Berlin". It is needed where times carry a zone.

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
    if sensors is None and (path / "sensors.csv").is_file():
        sensors = path / "sensors.csv"
    listed = read_sensor_table(Path(sensors)) if sensors else None
    repairs = Repairs()
    episodes = _read_episodes(sources, path, repairs, timezone)
    events = _joined_events(episodes)
    if events.empty:
        raise InputError("holds no events", path)
    if listed is not None:
        events["sensor"] = _as_listed(events["sensor"], listed, path, repairs)
    codes, pairs = readings(events)
    described = _joined_sensors(pairs, listed, episodes)
    doors = set(described["sensor"][described["kind"] == "door"])
    values = [_OF_DOORS.get(value, value) if name in doors else value for name, value in pairs]
    events["value"] = spread(values, codes, events.index)
    for name in _TEXTS:
        events[name] = as_text(events[name])
    spans = [e.activities.assign(episode=n) for n, e in enumerate(episodes) if len(e.activities)]
    activities = pd.concat(spans) if spans else no_activities()
    activities = activities.sort_values(["episode", "start"], kind="stable", ignore_index=True)
    for line in repairs.report():
        _log.warning("mended: %s", line)
    return Recording(events, described, as_timeline(activities), repairs)


def _read_episodes(
    sources: list[Source], path: Path, repairs: Repairs, timezone: str | None
) -> list[Recording]:
    if days := aras_days(sources):
        _require_one_home(list(dict.fromkeys(day.path.parent for day in days)), path)
        return [read_aras(days, repairs)]
    episodes = []
    for source in _logs(sources, path) if len(sources) > 1 else sources:
        text = source.read()
        if is_ordonez(text):
            episodes.append(read_ordonez(source, repairs))
        elif tables := read_plain(text, source.path, repairs, timezone):
            episodes += tables
        elif is_casas(text):
            episodes.append(read_casas(text, source.path, repairs, timezone))
        elif text.strip():
            raise InputError(f"is not a recording; expected {_FORMATS}", source.path, 1)
    if not episodes:
        raise InputError("holds no events", path)
    return episodes


def _logs(sources: list[Source], path: Path) -> list[Source]:
    whole = [source for source in sources if _WHOLE_LOG.fullmatch(source.path.name)]
    _require_one_home(list({(s.path.parent, s.stem): s.path for s in whole}.values()), path)
    return whole or [s for s in sources if s.stem not in ("readme", "sensors", "license")]


def _require_one_home(homes: list[Path], path: Path) -> None:
    if len(homes) > 1:
        choices = " or ".join(map(str, homes))
        raise InputError(f"holds several homes; name one: {choices}", path)


def _joined_events(episodes: list[Recording]) -> pd.DataFrame:
    parts = [in_time_order(episode.events) for episode in episodes]
    parts = [part[part["value"] != ""] for part in parts]
    events = pd.DataFrame(
        {
            "episode": np.repeat(np.arange(len(parts)), [len(part) for part in parts]),
            "time": np.concatenate([part["time"].to_numpy() for part in parts]),
            **{name: joined([part[name] for part in parts]) for name in _TEXTS},
        },
        copy=False,
    )
    # A segment table may have a boundary inside a run of one label.
    runs = [run_numbers(*(part[n] for n in ("label", "segment") if n in part)) for part in parts]
    events["segment"] = run_numbers(events["episode"], pd.Series(np.concatenate(runs)))
    return events


def _as_listed(names: pd.Series, listed: pd.DataFrame, path: Path, repairs: Repairs) -> pd.Series:
    """The events' sensor names as the table spells them, where only the case differs."""
    exact = set(listed["sensor"])
    by_case = {name.lower(): name for name in exact}
    spelling = {n: n if n in exact else by_case.get(n.lower(), n) for n in names.unique()}
    missing = sorted(set(spelling.values()) - exact)
    if len(missing) == len(set(spelling.values())):
        raise InputError(f"none of its sensors, such as {missing[0]!r}, is in the table", path)
    if missing:
        repairs.add(
            "sensors that the table lacks, described from their names", missing[0], len(missing)
        )
    return recoded(names, spelling.__getitem__)


def _joined_sensors(
    pairs: list[tuple[str, str]], listed: pd.DataFrame | None, episodes: list[Recording]
) -> pd.DataFrame:
    """The user's table comes first, then what the format says, then what the names say."""
    said: defaultdict[str, set[str]] = defaultdict(set)
    for sensor, value in pairs:
        said[sensor].add(value)
    told = pd.concat([listed, *(episode.sensors for episode in episodes)])
    named = describe_sensors(pd.DataFrame({"sensor": sorted(said)}))
    sensors = pd.concat([told, named]).drop_duplicates("sensor", ignore_index=True)
    stated = set(told["sensor"][told["kind"] != ""])
    kinds = [
        kind if kind and sensor in stated else kind_by_values(sensor, said[sensor])
        for sensor, kind in zip(sensors["sensor"], sensors["kind"], strict=True)
    ]
    return sensors.assign(kind=kinds)
