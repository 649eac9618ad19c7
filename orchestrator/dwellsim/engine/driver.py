"""The driver: feeds scripts to an engine, a chunk at a time, and collects the trace."""

from collections.abc import Sequence
from copy import copy
from typing import Protocol

import numpy as np

from dwellsim._base.clock import NEVER
from dwellsim._base.compiled import Array, joined
from dwellsim._base.errors import InputError
from dwellsim.engine.embedded import EmbeddedEngine
from dwellsim.engine.rules import REASONS, carrier, shut_holder
from dwellsim.engine.script import NONE, STEP, USAGE, Script, Verb, step_text
from dwellsim.engine.trace import LOGS, UNLABELLED, WAIT, WAITING, Outcome, Report, Trace
from dwellsim.engine.turns import stop_clock
from dwellsim.engine.world import World, new_world
from dwellsim.home.model import Home
from dwellsim.home.navigation import Navigation, build_navigation

OUTDOORS = -2  # In `starts_at`: on the doorstep.


class Engine(Protocol):
    home: Home | None  # A simulator's own apartment. None if it can act in any home.

    def begin(self, home: Home, world: World) -> None:
        """Take note of the sensors, and of where the residents start."""

    def perform(self, world: World, navigation: Navigation, steps: Array, until: int) -> bool:
        """Take turns, as `turns.next_turn` gives them, and write what happens to `world`.

        Return True when no turn is left or a strict script has a step refused. Return False to
        have the logs emptied and be called again.
        """

    def report(self, end: int) -> Report:
        """What a simulator has to add to the trace since the last call."""

    def close(self) -> None: ...


class ImpossibleStep(InputError):
    """A strict script asked for something whose precondition does not hold."""

    outcome: Outcome


class Driver:
    """Runs one episode's scripts. It can be pickled between calls, to resume the episode."""

    def __init__(
        self,
        home: Home,
        paces: Sequence[float],
        starts_at: Sequence[int] | None = None,
        seed: int = 0,
        engine: Engine | None = None,
    ) -> None:
        self.home, self.now = home, 0
        self.world = new_world(home, paces, starts_at or [NONE] * len(paces), seed)
        self.navigation = build_navigation(home)
        doorstep = self.navigation.nodes[self.navigation.areas[-1]["first_node"]]
        for person, at in zip(self.world.people, starts_at or (), strict=False):
            if at == OUTDOORS:
                person["x"], person["z"], person["room"] = doorstep[["x", "z", "room"]].item()
        self._engine = engine or EmbeddedEngine()
        self._engine.begin(home, self.world)
        self._steps = np.empty(0, STEP)
        self._activities = {UNLABELLED: 0, WAIT: WAITING}
        self._logs: dict[str, list[Array]] = {name: [] for name in LOGS}

    def run(self, script: Script, until: int | None = None, last: bool = False) -> Trace:
        """Act up to `until` and keep the remaining steps, or without it act out every step.

        `last` ends the episode there. After an ImpossibleStep the rest of the script is dropped,
        and the next call's trace includes what was done before it.
        """
        self._queue(script)
        world, people = self.world, self.world.people
        world.tally["strict"] = script.strict
        limit = NEVER if until is None else until
        while not self._engine.perform(world, self.navigation, self._steps, limit):
            self._empty_logs()
        logged = world.steps[: world.tally[0]["steps"]]
        is_refused = len(logged) and logged[-1]["outcome"] >= Outcome.NOT_GRABBABLE
        if is_refused and world.tally[0]["strict"]:
            error = self._explain(logged[-1], script)
            people["next"], people["in_step"] = people["stop"], False
            self._empty_logs()
            raise error
        end = max(int(people["time"].max()), script.ends) if until is None else until
        stop_clock(world, self.navigation, self._steps, end, last)
        return self._trace(end, last)

    def skip_to(self, time: int) -> None:
        """Have the episode start later than midnight. It does nothing once a step has begun."""
        if not self.world.tally[0]["started"]:
            self.now = self.world.tally["now"] = time
            self.world.people["time"] = self.world.people["activity_start"] = time

    def ending(self) -> Trace:
        """The chunk that would close the episode now. The driver itself can go on."""
        other = copy(self)
        other.world = World(*(array.copy() for array in self.world))
        other._logs = {name: list(parts) for name, parts in self._logs.items()}
        other._engine = EmbeddedEngine()
        return other.run(Script.of([]), last=True)

    def _queue(self, script: Script) -> None:
        names = self._activities
        numbers = [names.setdefault(name, len(names)) for name in script.activities]
        new = joined(script.steps)
        new["begins"] = np.array([*numbers, NONE])[new["begins"]]
        people = self.world.people
        queues = [
            part
            for resident, person in enumerate(people)
            for part in (
                self._steps[person["next"] : person["stop"]],
                new.compress(new["resident"] == resident),
            )
        ]
        self._steps = joined(*queues)
        people["stop"] = np.cumsum([len(queue) for queue in queues])[1::2]
        people["next"] = [0, *people["stop"][:-1]]

    def _empty_logs(self) -> None:
        for name in LOGS:
            self._logs[name].append(joined(getattr(self.world, name)[: self.world.tally[0][name]]))
            self.world.tally[name] = 0

    def _trace(self, end: int, last: bool) -> Trace:
        if last:
            self._engine.close()
        self._empty_logs()
        logs = {name: joined(*parts) for name, parts in self._logs.items()}
        self._logs = {name: [] for name in LOGS}
        if last:
            logs["spans"] = _cut_spans(logs["spans"], end, len(self.world.people))
            logs["steps"]["end"] = np.minimum(logs["steps"]["end"], end)
        start, self.now = self.now, end
        names, report = tuple(self._activities), self._engine.report(end)
        return Trace(start, end, **logs, activity_names=names, report=report)

    def _explain(self, row: np.void, script: Script) -> ImpossibleStep:
        def kind(index: int) -> str:
            return "" if index == NONE else self.home.objects[index].kind

        target, onto = int(row["target"]), int(row["onto"])
        outcome = Outcome(row["outcome"])
        place = self.world.things[carrier(self.world, target if onto == NONE else onto)]
        reason = REASONS[outcome].format(
            target=kind(target),
            onto=kind(onto),
            needs=", ".join(USAGE[Verb(row["verb"])].needs.split()),
            holder=kind(shut_holder(self.world, target)),
            room=list(self.home.room_index)[place["room"]],
        )
        action = step_text(row["verb"], map(kind, (i for i in (target, onto) if i != NONE)))
        error = ImpossibleStep(f"cannot {action}: {reason}", script.source, int(row["line"]))
        error.outcome = outcome
        return error


def _cut_spans(spans: Array, end: int, residents: int) -> Array:
    """Stop everyone where they are at `end`, with a last span that has no length."""
    closing = joined(spans[len(spans) - residents :])
    kept = spans.compress(spans["start"] < end)
    for index in np.flatnonzero(kept["end"] >= end):
        span = kept[index]
        share = (end - span["start"]) / (span["end"] - span["start"])
        closing[span["resident"]] = span
        for axis in "xyz":
            span[f"{axis}1"] = span[f"{axis}0"] + share * (span[f"{axis}1"] - span[f"{axis}0"])
            closing[span["resident"]][f"{axis}0"] = span[f"{axis}1"]
            closing[span["resident"]][f"{axis}1"] = span[f"{axis}1"]
        span["end"] = end
    closing["start"] = closing["end"] = end
    return joined(kept, closing)
