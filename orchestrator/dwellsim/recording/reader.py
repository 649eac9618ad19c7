"""Reading a recording in any format: find its files, tell the format, join the episodes."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.aras import aras_days, read_aras
from dwellsim.recording.casas import is_casas, read_casas
from dwellsim.recording.columns import as_text, joined, readings, recoded, spread
from dwellsim.recording.mending import in_time_order
from dwellsim.recording.model import Mends, Recording, no_activities, run_numbers
from dwellsim.recording.names import kind_by_values
from dwellsim.recording.ordonez import is_ordonez, read_ordonez
from dwellsim.recording.plain import read_plain
from dwellsim.recording.sensor_table import describe_sensors, read_sensor_table
from dwellsim.recording.sources import Source, find_sources

_TEXTS = ("sensor", "value", "label")
_OF_DOORS = {"ON": "OPEN", "OFF": "CLOSE"}
# The main file of an Ordonez or CASAS home. Beside it lie labels, excerpts or the raw log.
_WHOLE_LOG = re.compile(r"(?i)(\w+_sensors|data|annotated|\w+\.ann\.txt)(\.\w+)*")
_FORMATS = "CASAS, ARAS, Ordonez, or a CSV with the columns time (or segment), sensor and value"


def read_recording(
    path: Path, sensor_table: Path | None = None, timezone: str | None = None
) -> Recording:
    """Read a file, a folder or an archive. A folder's `sensors.csv` is its default table."""
    sources = find_sources(path)
    if sensor_table is None and (path / "sensors.csv").is_file():
        sensor_table = path / "sensors.csv"
    listed = read_sensor_table(sensor_table) if sensor_table else None
    mends = Mends()
    episodes = _read_episodes(sources, path, mends, timezone)
    events = _joined_events(episodes)
    if events.empty:
        raise InputError("holds no events", path)
    if listed is not None:
        events["sensor"] = _as_listed(events["sensor"], listed, path, mends)
    codes, pairs = readings(events)
    sensors = _joined_sensors(pairs, listed, episodes)
    doors = set(sensors["sensor"][sensors["kind"] == "door"])
    values = [_OF_DOORS.get(value, value) if name in doors else value for name, value in pairs]
    events["value"] = spread(values, codes, events.index)
    for name in _TEXTS:
        events[name] = as_text(events[name])
    spans = [e.activities.assign(episode=n) for n, e in enumerate(episodes) if len(e.activities)]
    activities = pd.concat(spans) if spans else no_activities()
    activities = activities.sort_values(["episode", "start"], kind="stable", ignore_index=True)
    return Recording(events, sensors, activities, mends)


def _read_episodes(
    sources: list[Source], path: Path, mends: Mends, timezone: str | None
) -> list[Recording]:
    if days := aras_days(sources):
        _require_one_home(list(dict.fromkeys(day.path.parent for day in days)), path)
        return [read_aras(days, mends)]
    episodes = []
    for source in _logs(sources, path) if len(sources) > 1 else sources:
        text = source.read()
        if is_ordonez(text):
            episodes.append(read_ordonez(source, mends))
        elif tables := read_plain(text, source.path, mends, timezone):
            episodes += tables
        elif is_casas(text):
            episodes.append(read_casas(text, source.path, mends, timezone))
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


def _as_listed(names: pd.Series, listed: pd.DataFrame, path: Path, mends: Mends) -> pd.Series:
    """The events' sensor names as the table spells them, where only the case differs."""
    exact = set(listed["sensor"])
    by_case = {name.lower(): name for name in exact}
    spelling = {n: n if n in exact else by_case.get(n.lower(), n) for n in names.unique()}
    missing = sorted(set(spelling.values()) - exact)
    if len(missing) == len(set(spelling.values())):
        raise InputError(f"none of its sensors, such as {missing[0]!r}, is in the table", path)
    if missing:
        mends.add(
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
