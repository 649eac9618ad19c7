"""Which column of a table of events is which. What the header leaves in doubt is refused."""

from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import NoReturn

import pandas as pd

from dwellsim._base.errors import InputError, unknown
from dwellsim.recording.cleaning import is_value, spelled
from dwellsim.recording.names import words
from dwellsim.recording.table import match_titles
from dwellsim.recording.times import LOOKS_LIKE_TIME, TIME_TITLES

_SENSOR = "sensor,sensor id,entity id,entity,sensor name,item name,device,device id,name,id,object"
_TITLES = {
    **TIME_TITLES,
    "sensor": tuple(_SENSOR.split(",")),
    "value": ("value", "state", "message", "status", "reading", "val"),
    "label": ("label", "activity", "annotation"),
    "segment": ("segment", "segment id"),
    "episode": ("episode",),
    "resident": ("resident", "habitant", "inhabitant"),
    "kind": ("kind", "type", "sensor type", "device class", "attribute"),
    "room": ("room", "area", "location"),
    "place": ("place",),
    "note": ("note", "notes", "remark", "remarks", "comment", "comments"),  # Not used.
}
_ID_WORDS = {"id", "unit", "node", "channel", "code", "address"}
# In Ordonez's homes, the location is the object and the place is the room.
_ORDONEZ = {"sensor": ("location",), "kind": ("type",), "room": ("place",), "place": ("location",)}


def is_header(cells: list[str], below: list[str]) -> bool:
    """Titles that we know, or any titles above a row that has a time."""
    if len(cells) < 2 or any(LOOKS_LIKE_TIME.search(c) or c in ("ON", "OFF") for c in cells):
        return False
    known = match_titles(cells, _TITLES).keys()
    if {"sensor", "value"} <= known or {"start", "end"} <= known:
        return len(below) != 1  # Or else single spaces part the rows, as in a CASAS log.
    shortest = 2 if {"time", "date"} & known else len(cells)
    return shortest <= len(below) <= len(cells) and any(map(LOOKS_LIKE_TIME.search, below))


class Header:
    """`titles` has the title in `table` of each column that we know, and `rest` the others.

    Without a title for `sensor`, each of the rest is a sensor. `named` has the user's own choices.
    """

    def __init__(self, table: pd.DataFrame, named: Mapping[str, str], path: Path) -> None:
        self._path, self._listed = path, ", ".join(filter(None, map(str, table)))
        given = {f"({name})": self._joined(table, name, text) for name, text in named.items()}
        used = {words(title) for text in named.values() for title in (text, *text.split("+"))}
        spare = [t for t in map(str, table) if words(t) in used or _is_padding(table, t)]
        table = table.drop(columns=spare)
        self.titles = match_titles(table, _TITLES)
        if "sensor" not in self.titles and len(ordonez := match_titles(table, _ORDONEZ)) == 4:
            self.titles |= ordonez
        self.titles |= dict(zip(named, given, strict=True))
        self.table = table.assign(**given)
        if not {"start", "end"} <= self.titles.keys():
            self._find_time()
        if "sensor" not in self.titles:
            self._require_sensors()
            return
        if "sensor" not in named:
            self._require_one_name()
        if "value" not in named:
            self._find_value()

    @property
    def rest(self) -> list[str]:
        return [title for title in map(str, self.table) if title not in self.titles.values()]

    def _joined(self, table: pd.DataFrame, name: str, text: str) -> pd.Series:
        if name not in _TITLES:
            raise InputError(f"--columns: {unknown('column', name, _TITLES)}")
        parts = []
        for title in [text] if text in table else text.split("+"):
            if not (found := match_titles(table, {name: (words(title),)})):
                cause = unknown("title", title, map(str, table))
                raise InputError(f"--columns: {cause}", self._path)
            parts.append(table[found[name]].astype("str"))
        joint = "_" if name == "sensor" else " "
        return reduce(lambda first, second: first + joint + second, parts)

    def _find_time(self) -> None:
        self.titles.pop("end", None)
        timed = [title for title in self.rest if LOOKS_LIKE_TIME.search(self.table[title].iloc[0])]
        start = self.titles.pop("start", None)
        if len(timed) > 1 and not (start or "time" in self.titles):
            self._refuse("which column holds the time", f"time={timed[0]}")
        if title := start or next(iter(timed), self.titles.get("date")):
            self.titles.setdefault("time", title)

    def _require_sensors(self) -> None:
        known = self.titles.keys()
        if {"end", "label"} <= known and not self.rest:
            cause = "has only activities; name the _Sensors file or its folder"
            raise InputError(cause, self._path)
        if not self.rest or "time" not in known or known & {"value", "end", "kind", "room"}:
            self._refuse("which column names the sensor", "sensor=A+B,value=C")
        for title in self.rest:
            if _ID_WORDS & set(words(title).split()) or not _holds_values(self.table[title]):
                flag = f"sensor={title},value=C (or note={title} to skip it)"
                self._refuse(f"whether {title!r} names the sensor or is one itself", flag)

    def _require_one_name(self) -> None:
        sensor = self.titles["sensor"]
        for other in self.rest:
            if words(other) in (*_TITLES["sensor"], "device name"):
                if (self.table.groupby(sensor)[other].nunique() > 1).any():
                    self._refuse("which column names the sensor", f"sensor={other}+{sensor}")
                if "name" in words(other):
                    self.titles["title"] = other

    def _find_value(self) -> None:
        rest = self.rest
        rivals = [title for title in rest if words(title) in ("state", "reading")]
        if "value" not in self.titles and len(rest) == 1 and _holds_values(self.table[rest[0]]):
            self.titles["value"] = rest[0]
        elif rivals or not self.titles.keys() & {"value", "end"}:
            self._refuse("which column holds the value", f"value={[*rivals, *rest, 'C'][0]}")

    def _refuse(self, what: str, flag: str) -> NoReturn:
        remedy = f"Its columns are {self._listed}; name them as in --columns {flag}"
        raise InputError(f"cannot tell {what}. {remedy}", self._path)


def _is_padding(table: pd.DataFrame, title: str) -> bool:
    """An empty column, or one that numbers the rows."""
    cells, others = table[title], match_titles(table.columns.drop(title), _TITLES).keys()
    if words(title) == "id":  # Alone beside a value, it is the sensor.
        return ("sensor" in others or not others & {"value", "end"}) and cells.is_unique
    if words(title) in ("", "index", "row", "no", "unnamed 0") and cells.is_unique:
        return bool(cells.str.isdigit().all())
    return words(title) not in _TITLES["sensor"] and bool((cells == "").all())


def _holds_values(cells: pd.Series) -> bool:
    sample = cells[:10_000]
    values = [text for text in sample.unique() if is_value(text) or not spelled(text)]
    return bool(sample.isin(values).mean() >= 0.9)
