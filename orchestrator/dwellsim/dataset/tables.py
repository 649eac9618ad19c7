"""An episode's arrays as the dataset's tables. docs/dataset.md describes each column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import TypeAdapter

from dwellsim._base.compiled import Array
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.rare.incidents import Incident
from dwellsim.behaviour.visitors import VISITOR
from dwellsim.engine.script import Verb
from dwellsim.engine.trace import Outcome, Posture, State, Trace
from dwellsim.home.model import Home
from dwellsim.sensors.channel import FAULT_NAMES
from dwellsim.sensors.events import NUMBER, VALUES

Tables = dict[str, pa.Table]

# In `sensors.events`, the residents -1, -2 and -3 stand for the second to fourth of these.
CAUSES = ("resident", "environment", "fault", "pet", VISITOR)

HOME_JSON = TypeAdapter(Home)
PEOPLE_JSON = TypeAdapter(tuple[Persona, ...])

_TIME, _TEXT = pa.timestamp("ms"), pa.dictionary(pa.int32(), pa.string())
_POSTURES, _VERBS, _OUTCOMES = ([m.name.lower() for m in kind] for kind in (Posture, Verb, Outcome))
_STATES = [state.name for state in State]


@dataclass(frozen=True)
class Episode:
    """One home and its residents over consecutive days."""

    number: int
    home: Home
    people: tuple[Persona, ...]
    seed: int
    first_day: date
    visitors: tuple[str, ...] = field(default=(), kw_only=True)  # Those that the config lists.

    @property
    def names(self) -> list[str]:
        """Who each number in a `resident` field is."""
        return [*(person.name for person in self.people), *self.visitors, VISITOR]

    @property
    def pet_roams(self) -> tuple[float, ...]:
        """As in `Persona`. A household has one pet at most."""
        return next((person.pet_roams for person in self.people if any(person.pet_roams)), ())

    @cached_property
    def midnight(self) -> int:
        """The time 0 of its arrays, in milliseconds since 1970."""
        return int(np.datetime64(self.first_day, "ms").astype(np.int64))


def sensed_tables(episode: Episode, trace: Trace, events: Array, log: Array | None) -> Tables:
    """The events of one chunk of an episode, and its log of faults if there can be any."""
    sensors = episode.home.sensors
    make, sensor = _Columns(episode, trace.activity_names), np.ascontiguousarray(events["sensor"])
    who = np.ascontiguousarray(events["resident"])
    causes = np.maximum(-who, 0)
    causes[who >= len(episode.people)] = CAUSES.index(VISITOR)
    tables = {
        "events": make.table(
            time=make.time(events["time"]),
            sensor=_named(sensor, [s.name for s in sensors]),
            kind=_named(sensor, [s.kind for s in sensors]),
            room=_named(sensor, [s.room for s in sensors]),
            value=_values(events),
            cause=_named(causes, CAUSES),
            **make.attribution(events),
        )
    }
    if log is not None:
        tables["faults"] = make.table(
            fault=_named(log["fault"], FAULT_NAMES),
            sensor=_named(log["sensor"], [s.name for s in sensors]),
            start=make.time(log["start"]),
            end=make.time(log["end"]),
        )
    return tables


def incident_table(episode: Episode, incidents: Sequence[Incident]) -> pa.Table:
    make = _Columns(episode, ())
    rows = sorted(incidents, key=lambda incident: (incident.start, incident.name))
    return make.table(
        incident=pa.array([row.name for row in rows], pa.string()),
        resident=pa.array([episode.names[row.resident] for row in rows], pa.string()),
        start=make.time(np.array([row.start for row in rows], int)),
        end=make.time(np.array([row.end for row in rows], int)),
        room=pa.array([row.room for row in rows], pa.string()),
    )


def chunk_tables(
    episode: Episode, trace: Trace, events: Array, fault_log: Array | None = None
) -> Tables:
    """The rows that one chunk of an episode adds."""
    home, make = episode.home, _Columns(episode, trace.activity_names)
    spans, steps, changes = trace.spans, trace.steps, trace.changes
    who, is_indoors = trace.activities["resident"], trace.activities["room"] < len(home.rooms)
    is_named_visitor = is_indoors & (who < len(episode.people) + len(episode.visitors))
    activities = trace.activities.compress((who < len(episode.people)) | is_named_visitor)
    activities = activities.take(activities["start"].argsort(kind="stable"))
    return sensed_tables(episode, trace, events, fault_log) | {
        "activities": make.table(
            resident=make.resident(activities),
            activity=_named(activities["activity"], trace.activity_names),
            start=make.time(activities["start"]),
            end=make.time(activities["end"]),
            room=make.room(activities),
        ),
        "positions": make.table(
            time=make.time(spans["start"]),
            x=spans["x0"],
            y=spans["y0"],
            z=spans["z0"],
            room=make.room(spans),
            at_home=pa.array(spans["room"] != len(home.rooms)),
            heading=spans["heading"],
            posture=_named(spans["posture"], _POSTURES),
            exertion=spans["exertion"],
            seat_id=make.object_id(spans["seat"]),
            **make.attribution(spans),
        ),
        "steps": make.table(
            start=make.time(steps["start"]),
            end=make.time(steps["end"]),
            verb=_named(steps["verb"], _VERBS),
            object=make.object_kind(steps["target"]),
            object_id=make.object_id(steps["target"]),
            onto=make.object_kind(steps["onto"]),
            onto_id=make.object_id(steps["onto"]),
            room=make.room(steps),
            outcome=_named(steps["outcome"], _OUTCOMES),
            reason=_reasons(steps, trace.report.refusals),
            line=_numbers(steps["line"], steps["line"] > 0),
            **make.attribution(steps),
        ),
        "states": make.table(
            time=make.time(changes["time"]),
            object=make.object_kind(changes["object"]),
            object_id=make.object_id(changes["object"]),
            room=make.room(changes),
            state=_named(changes["state"], _STATES),
            **make.attribution(changes),
        ),
    }


def closing_tables(episode: Episode, start: int, end: int) -> Tables:
    """The rows that an episode has once. Its row in `episodes` marks it as whole."""
    home, make = episode.home, _Columns(episode, ())
    x, y, z = np.array([sensor.position for sensor in home.sensors], float).reshape(-1, 3).T
    fixed_to = [-1 if s.object is None else home.object_index[s.object] for s in home.sensors]
    objects, outer = np.array(fixed_to, int), {doorway.object for doorway in home.outer_doors}
    return {
        "sensors": make.table(
            sensor=pa.array([s.name for s in home.sensors], pa.string()),
            kind=pa.array([s.kind for s in home.sensors], pa.string()),
            room=pa.array([s.room for s in home.sensors], pa.string()),
            x=x,
            y=y,
            z=z,
            object=make.object_kind(objects),
            object_id=make.object_id(objects),
            outer_door=pa.array(
                [s.object in outer and s.kind == "door" for s in home.sensors], pa.bool_()
            ),
        ),
        "episodes": make.table(
            name=[home.name],
            start=make.time(np.array([start])),
            end=make.time(np.array([end])),
            seed=[episode.seed],
            home=[HOME_JSON.dump_json(home, exclude_defaults=True).decode()],
            personas=[PEOPLE_JSON.dump_json(episode.people).decode()],
            **({"visitors": [list(episode.visitors)]} if episode.visitors else {}),
        ),
    }


def with_plain_text(table: pa.Table) -> pa.Table:
    """With text in place of dictionaries, which pandas would turn into categories."""
    plain = [t.value_type if pa.types.is_dictionary(t) else t for t in table.schema.types]
    return table.cast(pa.schema(zip(table.column_names, plain, strict=True)))


class _Columns:
    def __init__(self, episode: Episode, activity_names: Sequence[str]) -> None:
        self._episode, self._activity_names = episode, activity_names
        self._ids = np.array([thing.id for thing in episode.home.objects], np.int32)
        self._kinds = [thing.kind for thing in episode.home.objects]

    def table(self, **columns: Any) -> pa.Table:
        rows = len(next(iter(columns.values())))
        columns = {"episode": np.full(rows, self._episode.number, np.int32), **columns}
        arrays = [_numbers(c) if isinstance(c, np.ndarray) else c for c in columns.values()]
        return pa.Table.from_arrays(arrays, list(columns))

    def time(self, times: Array) -> pa.Array:
        return _numbers(times + self._episode.midnight, kind=_TIME)

    def resident(self, rows: Array) -> pa.Array:
        return _named(rows["resident"], self._episode.names)

    def room(self, rows: Array) -> pa.Array:
        return _named(rows["room"], list(self._episode.home.room_index))

    def attribution(self, rows: Array) -> dict[str, pa.Array]:
        return {
            "resident": self.resident(rows),
            "activity": _named(rows["activity"], self._activity_names),
            "step": _numbers(step := rows["step"].copy(), step >= 0),
        }

    def object_kind(self, indexes: Array) -> pa.Array:
        return _named(indexes, self._kinds)

    def object_id(self, indexes: Array) -> pa.Array:
        return _numbers(self._ids.take(indexes), indexes >= 0)


def _values(events: Array) -> pa.Array:
    codes = events["value"].astype(np.int32)
    is_number = codes == NUMBER
    if not is_number.any():
        return _named(codes, VALUES)
    numbers, which = np.unique(events["reading"][is_number], return_inverse=True)
    codes[is_number] += which
    texts = [np.format_float_positional(number + 0, trim="-") for number in numbers]
    return _named(codes, [*VALUES, *texts])


def _reasons(steps: Array, refusals: Mapping[int, str]) -> pa.Array:
    numbers, codes = np.array(sorted(refusals), int), np.full(len(steps), -1)
    if refusals:
        refused = np.isin(steps["step"], numbers)
        codes[refused] = np.searchsorted(numbers, steps["step"][refused])
    return _named(codes, [refusals[number] for number in numbers.tolist()])


def _named(indexes: Array, names: Sequence[str]) -> pa.Array:
    """Text without a Python string for each row. A negative index is a null."""
    texts, codes = _dictionary(tuple(names))
    coded = indexes.astype(np.int32) if len(texts) == len(names) else codes.take(indexes)
    return pa.DictionaryArray.from_buffers(_TEXT, len(coded), _buffers(coded, coded >= 0), texts)


@lru_cache(maxsize=64)
def _dictionary(names: tuple[str, ...]) -> tuple[pa.Array, Array]:
    """The distinct names, and where each name is among them. The last code is for a null."""
    codes: dict[str, int] = {}
    table = np.array([codes.setdefault(name, len(codes)) for name in names] + [-1], np.int32)
    return pa.array(list(codes), pa.string()), table


def _numbers(values: Array, is_valid: Array | None = None, kind: Any = None) -> pa.Array:
    """As `pa.array` gives them, in a fraction of its time."""
    kind = kind or pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), _buffers(values, is_valid))


def _buffers(values: Array, is_valid: Array | None) -> list[pa.Buffer | None]:
    validity = None if is_valid is None else pa.py_buffer(np.packbits(is_valid, bitorder="little"))
    return [validity, pa.py_buffer(np.ascontiguousarray(values))]
