"""Scripting a scene from Python, a step at a time."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from dwellsim._base.clock import DAY, DEFAULT_START, SECOND
from dwellsim._base.display import Drawable
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import read_text
from dwellsim._base.yamlfile import validated
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.population import invent_household
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.store import DatasetWriter
from dwellsim.dataset.tables import Episode, Tables, chunk_tables, closing_tables
from dwellsim.engine.driver import Driver, Engine
from dwellsim.engine.naming import Mention, NameResolver
from dwellsim.engine.script import NONE, Script, Step, Verb
from dwellsim.engine.text import MAX_MEGABYTES, parse_script
from dwellsim.engine.trace import Poses, Posture, Trace, join_traces
from dwellsim.home.generator import generate_home
from dwellsim.home.model import Home
from dwellsim.sensors.faults import Faults
from dwellsim.sensors.sensing import MotionModel
from dwellsim.sensors.settings import SensorEntry, add_sensors
from dwellsim.simulation.config import load_config
from dwellsim.simulation.homefile import load_home
from dwellsim.unity.settings import EngineSettings

if TYPE_CHECKING:
    import pandas as pd

_log = logging.getLogger(__name__)
_LONGEST_WAIT_DAYS = 366


@dataclass(frozen=True)
class ResidentState:
    """Where a resident is, in metres east and north, and the kinds of object in their hands."""

    name: str
    room: str
    x: float
    z: float
    posture: str
    holding: tuple[str, ...]


class Simulation(Drawable):
    """Residents who do as they are told, a step at a time. They start by the front door.

    Args:
        home: A `Home` or its file, or "virtualhome:N" for the engines "unity" and "virtualhome".
            By default a generated flat, or a simulator's first apartment.
        residents: How many, or a `Persona` or a mapping of its keys for each.
        motion: The model of motion sensors, "pir" or "radius".
        faults: As in a config file.
        seed: The same seed and steps give the same events.
        first_day: The date on which the clock starts, at midnight.
        engine: "embedded", "unity" or "virtualhome". By default that named in DWELLSIM_ENGINE,
            with the build in DWELLSIM_BUILD, or else "embedded".
        bones: Those whose poses Unity is to record.
        **engine_keys: `build`, `address` and the time-outs, as in a config file.

    Example:
        >>> sim = dwellsim.Simulation("configs/homes/flat.yaml")
        >>> sim.add_sensor("door", object="fridge")
        >>> sim.do("walk", "fridge")
        >>> sim.do("open", "fridge")
        >>> sim.do("close", "fridge")
        >>> list(sim.events()["value"])
        ['OPEN', 'CLOSE']
    """

    def __init__(
        self,
        home: Home | str | PathLike[str] | None = None,
        residents: int | Sequence[Persona | dict[str, Any]] = 1,
        *,
        motion: MotionModel = "pir",
        faults: Faults | dict[str, Any] | None = None,
        seed: int = 0,
        first_day: date = DEFAULT_START,
        engine: str | Engine | None = None,
        bones: Sequence[str] = (),
        **engine_keys: Any,
    ) -> None:
        self._settings = load_config(
            residents=residents, motion=motion, faults=faults, start=first_day
        )
        self.people = invent_household(seed, self._settings.residents or 1)
        self._config = self._settings.model_dump(mode="json", include={"motion", "faults"})
        if engine is None or isinstance(engine, str):
            chosen = _engine_settings(engine, engine_keys)
            self._config |= chosen.model_dump(mode="json")
            engine = chosen.open_engine(home, bones=bones)
        self._engine = engine
        if not isinstance(home, Home):
            bedrooms = 1 if len(self.people) <= 2 else None
            home = engine.home or (
                load_home(home) if home else generate_home(seed, bedrooms, len(self.people))
            )
        self.home = home
        self._seed = seed
        self._driver = Driver(
            home, [person.pace for person in self.people], seed=seed, engine=engine
        )
        self._resolver = NameResolver(home)
        self._chunks: list[Trace] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Let the simulator go, if there is one. What has happened can still be read and saved."""
        self._engine.close()

    def add_sensor(self, kind: str, **keys: Any) -> None:
        """Install a sensor. It also senses what has happened already.

        Args:
            kind: Such as "motion", "door" or "pressure".
            **keys: Those of a sensor in a home file, such as `room`, `object` and `name`.
        """
        entry = validated(SensorEntry, {"kind": kind, **keys})
        self.home = add_sensors(self.home, [entry])

    def do(self, verb: str, *objects: str, resident: int = 0) -> None:
        """Act out one step, such as do("putin", "milk", "fridge").

        Args:
            verb: One of VirtualHome's, such as "walk", "grab" or "switchon".
            *objects: The kinds of object or the room that it acts on.
            resident: Who does it, counted from 0.

        Raises:
            InputError: If the step is impossible, as when the fridge is shut. A step that only a
                simulator refuses is recorded in the `steps` table, and warned of.
        """
        self._check_resident(resident)
        resolver = self._resolver.copy()
        self.run(Script.of([resolver.step(resident, verb, [*map(Mention, objects)])]))
        self._resolver = resolver

    def wait(self, seconds: float, resident: int = 0) -> None:
        """Have a resident stay as they are for so many seconds."""
        self._check_resident(resident)
        if not 0 <= seconds * SECOND <= _LONGEST_WAIT_DAYS * DAY:
            raise InputError(f"a wait lasts from 0 to {_LONGEST_WAIT_DAYS} days, not {seconds:g} s")
        self.run(Script.of([Step(Verb.STAY, resident=resident, duration=round(seconds * SECOND))]))

    def run(self, script: str | Sequence[str] | Path | Script) -> None:
        """Act out a script's text, lines or file. If it comes first, its times set the clock."""
        if isinstance(script, Path):
            text = read_text(script, MAX_MEGABYTES)
            script = parse_script(text, self.home, str(script), self._resolver)
        elif not isinstance(script, Script):
            text = script if isinstance(script, str) else "\n".join(map(str.rstrip, script))
            script = parse_script(text, self.home, resolver=self._resolver)
        for resident in set(script.steps["resident"].tolist()):
            self._check_resident(resident)
        self._driver.skip_to(script.starts)
        self._chunks.append(self._driver.run(script))
        for step, reason in self._chunks[-1].report.refusals.items():
            _log.warning("The simulator refused step %d: %s", step, reason)

    def resident(self, number: int = 0) -> ResidentState:
        """A resident's `name`, `room`, `x`, `z` and `posture` now, and what they are `holding`."""
        self._check_resident(number)
        person, things = self._driver.world.people[number], self._driver.world.things
        held = [
            o.kind
            for o, by in zip(self.home.objects, things["held_by"], strict=True)
            if by == number
        ]
        room, posture = list(self.home.room_index)[person["room"]], Posture(person["posture"])
        x, z = float(person["x"]), float(person["z"])
        return ResidentState(self.people[number].name, room, x, z, posture.name.lower(), (*held,))

    def states(self, kind: str, room: str | None = None) -> set[str]:
        """The states of the first object of a kind, in VirtualHome's words, such as OPEN or OFF."""
        found = self.home.find(kind, room)[0]
        thing = self._driver.world.things[self.home.object_index[found.id]]
        states = {"OPEN" if thing["is_open"] else "CLOSED"} if thing["openable"] else set()
        states |= {"ON" if thing["is_on"] else "OFF"} if thing["has_switch"] else set()
        if thing["is_unplugged"] or {"PLUGGED_IN", "PLUGGED_OUT"} & {*found.states}:
            states.add("PLUGGED_OUT" if thing["is_unplugged"] else "PLUGGED_IN")
        states |= {"CLEAN"} if thing["is_clean"] else {"DIRTY"} & {*found.states}
        return states | ({"GRABBED"} if thing["held_by"] != NONE else set())

    def poses(self) -> list[Poses]:
        """The `bones` during each action that Unity has animated."""
        return [poses for trace in self._chunks for poses in trace.report.poses]

    def events(self) -> "pd.DataFrame":
        """What the sensors have reported so far, as a dataset's `events` table."""
        return self.table("events")

    def table(self, name: str) -> "pd.DataFrame":
        """Any of a dataset's tables, for what has happened so far."""
        if name not in (tables := self._tables()):
            raise InputError(unknown("table", name, tables))
        frame: pd.DataFrame = tables[name].to_pandas()
        return frame.astype(dict.fromkeys(frame.select_dtypes("category"), "string"))

    def save(self, out: str | PathLike[str], config: dict[str, Any] | None = None) -> Dataset:
        """Write what has happened to a new folder. `config` is added to its manifest."""
        tables = self._tables()
        with DatasetWriter(Path(out), self._config | (config or {}), self._seed) as writer:
            writer.add(tables)
        return Dataset(out)

    def _check_resident(self, number: int) -> None:
        if not 0 <= number < len(self.people):
            raise InputError(f"residents are numbered from 0 to {len(self.people) - 1} here")

    def _tables(self) -> Tables:
        episode = Episode(0, self.home, self.people, self._seed, self._settings.start)
        trace = join_traces([*self._chunks, self._driver.ending()])
        sensing = self._settings.open_sensing(self.home, self._seed, trace.end)
        tables = chunk_tables(episode, trace, sensing.feed(trace), sensing.fault_log)
        return tables | closing_tables(episode, trace.start, trace.end)


def _engine_settings(engine: str | None, keys: dict[str, Any]) -> EngineSettings:
    if engine is None and (engine := os.environ.get("DWELLSIM_ENGINE")) and engine != "embedded":
        keys = {"build": os.environ.get("DWELLSIM_BUILD")} | keys
    return validated(EngineSettings, {"engine": engine or "embedded", **keys})
