"""A track as JSON for the page. web/track.js unpacks it."""

import base64
import zlib
from typing import Any

import numpy as np
import pandas as pd

from dwellsim.home.model import STOREY_HEIGHT, Home
from dwellsim.viewer.anomalies import with_lanes
from dwellsim.viewer.coverage import covered
from dwellsim.viewer.heat_map import heat_layer, occupancy
from dwellsim.viewer.palette import family_of
from dwellsim.viewer.plan import draw_storey, storeys_of
from dwellsim.viewer.svg import markup
from dwellsim.viewer.track import EpisodeTrack

Json = dict[str, Any]

_SHOWN = {
    "events": ("time", "sensor", "value", "cause", "resident", "activity", "step"),
    "activities": ("start", "end", "resident", "activity"),
    "anomalies": ("start", "end", "lane", "table", "activity", "whose", "room"),
    "days": (
        *("start", "resident", "source", "sleep_minutes", "bedtime", "rising", "night_trips"),
        *("bathroom_visits", "showers", "meals", "away_minutes", "coverage", "flags"),
    ),
    "positions": ("time", "resident", "x", "y", "z", "heading", "posture", "room", "at_home"),
    "steps": ("start", "resident", "step", "verb", "object", "onto", "outcome", "reason", "line"),
    "states": ("time", "object_id", "state"),
}
# These are stored as whole numbers of 1 / scale.
_SCALES = {"x": 100, "z": 100, "y": 10, "heading": 0.1, "coverage": 100}
_RISING = {"time", "start", "end", "step"}  # Stored as differences, which compress well.
_ARRAY_TYPES = {"Int8": "<i1", "Int16": "<i2", "Int32": "<i4"}


def pack_track(track: EpisodeTrack) -> Json:
    labelled = [track.tables["activities"], *track.timelines.values()]
    names = {name for spans in labelled for name in spans["activity"].unique()}
    sensors = track.sensors[["sensor", "kind", "room", "place"]].astype("string").fillna("")
    tables = {n: with_lanes(t) if n == "anomalies" else t for n, t in track.tables.items()}
    return {
        "title": track.title,
        "number": track.number,
        "start": _milliseconds(track.start),
        "end": _milliseconds(track.end),
        "hasClock": track.has_clock,
        "notes": track.notes,
        "people": [person.model_dump(mode="json") for person in track.people],
        "sensors": sensors.to_dict("records"),
        "families": [(name, family_of(name).name) for name in sorted(names)],
        "tables": {name: pack_table(table, _SHOWN[name]) for name, table in tables.items()},
        "timelines": [(n, pack_table(t, _SHOWN["activities"])) for n, t in track.timelines.items()],
        "plan": track.home and _pack_plan(track, track.home),
    }


def pack_table(table: pd.DataFrame, columns: tuple[str, ...]) -> Json:
    """Those of the columns that the table has, in the order of the first."""
    table = table[[name for name in columns if name in table]].sort_values(
        columns[0], kind="stable"
    )
    return {name: _pack_column(name, table[name]) for name in table.columns}


def _pack_column(name: str, column: pd.Series) -> Json:
    """Compressed whole numbers. Text is indexes into `names`, and a missing value is -1."""
    packed: Json = {"scale": _SCALES.get(name, 1), "rising": name in _RISING}
    if pd.api.types.is_datetime64_dtype(column):
        numbers = column.to_numpy("datetime64[ms]").astype(np.int64)
    elif pd.api.types.is_numeric_dtype(column):
        numbers = (column.astype(float) * packed["scale"]).fillna(-1).round().to_numpy(np.int64)
    else:
        numbers, names = pd.factorize(column)
        packed["names"] = list(names)
    if packed["rising"]:
        packed["first"] = int(numbers[0]) if len(numbers) else 0
        numbers = np.diff(numbers, prepend=packed["first"])
    largest = np.abs(numbers).max(initial=0)
    fitting = (pair for pair in _ARRAY_TYPES.items() if largest <= np.iinfo(pair[1]).max)
    packed["type"], dtype = next(fitting, ("Float64", "<f8"))
    compressed = zlib.compress(numbers.astype(dtype).tobytes(), level=4)
    return packed | {"data": base64.b64encode(compressed).decode()}


def _pack_plan(track: EpisodeTrack, home: Home) -> Json:
    patches = list(covered(home, track.motion))
    seconds = occupancy(track) if "positions" in track.tables else None
    drawings = (
        draw_storey(home, n, patches, None if seconds is None else heat_layer(seconds, n))
        for n in storeys_of(home)
    )
    return {
        "storeys": [markup(drawing) for drawing in drawings],
        "storeyHeight": STOREY_HEIGHT,
        "sensors": [{"name": sensor.name, "object": sensor.object} for sensor in home.sensors],
        "initialStates": {thing.id: thing.states for thing in home.objects if thing.states},
    }


def _milliseconds(time: pd.Timestamp) -> int:
    return int(time.to_datetime64().astype("datetime64[ms]").astype(np.int64))
