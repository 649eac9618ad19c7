"""The table of a home's sensors: read from a file, or worked out from a recording."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim._base.files import read_text
from dwellsim.recording.columns import readings, recoded, spread
from dwellsim.recording.model import SENSOR_COLUMNS, Repairs
from dwellsim.recording.names import kind_by_values, kind_in, kind_of_type, room_and_place, words
from dwellsim.recording.table import read_table, require_filled

MAX_MEGABYTES = 2
ABOUT = ["kind", "room", "place", "title"]  # What an event's row may say of its sensor.
_KIND_OF_VALUE = {"motion": "motion", "movement": "motion", "pressure": "pressure"}
_NOT_KNOWN = ("", "n a", "na", "none", "unknown", "tbd")  # As `words` spells "?" and "N/A".
_TITLES = {
    "sensor": ("sensor", "sensor id", "entity id", "entity", "sensor name", "id", "name", "device"),
    "kind": ("type", "kind", "sensor type", "device class"),
    "room": ("room", "room name", "area", "location"),
    "place": ("place", "object", "furniture"),
    "outer_door": ("outer door",),
    "house": ("house", "home"),
}


def read_sensor_table(path: Path) -> pd.DataFrame:
    """Read `sensor,type,room` and an optional `place` into the shape of `Recording.sensors`."""
    table = read_table(read_text(path, MAX_MEGABYTES), path, _TITLES, ["sensor", "kind"])
    if table is None or not {"room", "place"} & set(table):
        raise InputError("needs a header with the columns sensor, type and room", path, 1)
    if table.empty:
        raise InputError("lists no sensors", path)
    if "house" in table and table["house"].nunique() > 1:
        raise InputError("lists the sensors of several houses; keep the rows of one", path)
    require_filled(table, path, "sensor")
    if "outer_door" in table:
        is_outer = table["outer_door"].str.lower().isin(["true", "yes", "1"]).tolist()
        places = table["place"].tolist() if "place" in table else [""] * len(table)
        table["place"] = door_places(places, is_outer, [0] * len(table))
    table = table.reindex(columns=SENSOR_COLUMNS, fill_value="").drop_duplicates()
    for column in ("kind", "room", "place"):
        table[column] = table[column].mask(table[column].map(words).isin(_NOT_KNOWN), "")
    if len(twice := table[table["sensor"].duplicated()]):
        cause = f"sensor {twice['sensor'].iloc[0]!r} is listed twice, differently"
        raise InputError(cause, path, int(twice.index[0]))
    return describe_sensors(table)


def door_places(places: Sequence[str], is_outer: Sequence[bool], homes: Sequence[int]) -> list[str]:
    """A home's first outer door is its front door, and any others are back doors."""
    named, seen = list(places), set()
    for row in (row for row, outer in enumerate(is_outer) if outer and places[row] in ("", "door")):
        named[row] = "back door" if homes[row] in seen else "front door"
        seen.add(homes[row])
    return named


def describe_sensors(
    stated: pd.DataFrame, said: Mapping[str, set[str]] | None = None
) -> pd.DataFrame:
    """Fill what is not stated from each sensor's name and any `title`.

    Without the values that each `said`, the kinds are a user's types, and are put into our words.
    """
    rows = []
    stated = stated.reindex(columns=[*SENSOR_COLUMNS, "title"], fill_value="")
    for sensor, kind, room, place, title in stated.to_numpy(object):
        named_room, named_place = room_and_place(place or sensor)
        if title and not (named_room or place):
            named_room, named_place = room_and_place(title)
        if said is None:
            kind = kind_of_type(kind) or kind_in(sensor)
        else:
            kind = kind or kind_by_values(sensor, said.get(sensor, set()), title)
        rows.append((sensor, kind, room or named_room, words(place) or named_place))
    sensors = pd.DataFrame(rows, columns=SENSOR_COLUMNS, dtype="str")
    # "Kitchen" and "kitchen " are one room, under its first spelling.
    spelling = sensors["room"].map(words)
    sensors["room"] = sensors["room"].groupby(spelling).transform("first")
    return sensors


def told_apart(events: pd.DataFrame) -> pd.DataFrame:
    """A name may stand for several sensors: a motion and a light sensor, or one in each room."""
    for column in map(str, events.filter(["kind", "room"])):
        codes, pairs = readings(events, column)
        table = pd.DataFrame(pairs, columns=["sensor", "word"]).assign(events=np.bincount(codes))
        table = table[table["word"] != ""].sort_values("events", ascending=False, kind="stable")
        # Episodes may be different homes, so the name must have both meanings in one of them.
        met = pd.DataFrame({"episode": events["episode"].array, "pair": codes}).drop_duplicates()
        met = met.join(table["sensor"], on="pair", how="inner")
        table = table[table["sensor"].isin(met["sensor"][met.duplicated(["episode", "sensor"])])]
        # The busiest kind keeps the bare name. A name with a number is an id, wherever it is.
        names = table["sensor"]
        is_renamed = names.duplicated() if column == "kind" else ~names.str.contains(r"\d")
        if renamed := set(table.index[is_renamed]):
            texts = ["_".join(pair) if at in renamed else pair[0] for at, pair in enumerate(pairs)]
            events = events.assign(sensor=spread(texts, codes, events.index).array)
    return events


def stated_sensors(events: pd.DataFrame) -> pd.DataFrame:
    """What the events say of each sensor. A value may say the kind."""
    about: dict[str, dict[str, str]] = {name: {} for name in sorted(events["sensor"].unique())}
    for column in events.filter([*ABOUT, "value"]):
        for sensor, text in readings(events, str(column))[1]:
            if column == "value":
                text = _KIND_OF_VALUE.get(text.lower().removeprefix("no "), "")
            if text:
                about[sensor].setdefault("kind" if column == "value" else str(column), text)
    return pd.DataFrame(about.values(), list(about), ABOUT).reset_index(names="sensor")


def as_listed(names: pd.Series, listed: pd.DataFrame, path: Path, repairs: Repairs) -> pd.Series:
    """The events' sensor names as the table spells them, where only the case differs."""
    exact = set(listed["sensor"])
    by_case = {name.lower(): name for name in exact}
    spelling = {n: n if n in exact else by_case.get(n.lower(), n) for n in names.unique()}
    missing = sorted(set(spelling.values()) - exact)
    if len(missing) == len(set(spelling.values())):
        raise InputError(f"none of its sensors, such as {missing[0]!r}, is in the table", path)
    what = "sensors that the table lacks, described from their names"
    repairs.add(what, "".join(missing[:1]), len(missing))
    return recoded(names, spelling.__getitem__)


def joined_sensors(
    pairs: list[tuple[str, ...]], listed: pd.DataFrame | None, stated: pd.DataFrame
) -> pd.DataFrame:
    """The user's table comes first, then what the format says, then what the names say."""
    said: defaultdict[str, set[str]] = defaultdict(set)
    for sensor, value in pairs:
        said[sensor].add(value)
    stated = stated.reindex(columns=[*SENSOR_COLUMNS, "title"]).astype("str").replace("", None)
    if listed is not None:  # Not those that the table spells in another case.
        is_respelled = stated["sensor"].str.lower().isin(listed["sensor"].str.lower())
        stated = stated[~is_respelled | stated["sensor"].isin([*listed["sensor"], *said])]
    stated = stated.groupby("sensor", sort=False, as_index=False).first()
    return describe_sensors(stated.fillna(""), said)
