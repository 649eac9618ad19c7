"""Days whose every step a language model has written."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from dwellsim._base.compiled import Array, joined
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Planned, Schedule
from dwellsim.engine.script import NONE, Script, Step, Verb
from dwellsim.engine.trace import UNLABELLED
from dwellsim.home.model import Home


class WrittenPlanner(Planner):
    """An activity keeps its written steps. Only what a stage adds is done as the recipes say."""

    def __init__(
        self,
        home: Home,
        people: Sequence[Persona],
        recipes: Mapping[str, Recipe],
        seed: int,
        scripts: Sequence[Script],
        mornings: Sequence[Sequence[int]],
    ) -> None:
        """`scripts` has one for each resident, and `mornings` the time at which each day starts."""
        super().__init__(home, people, recipes, seed)
        self.starts_at = [NONE] * len(people)
        self._mornings, self._day = mornings, 0
        self._labels = (*recipes, *(n for s in scripts for n in s.activities))
        self._written = [self._activities(script) for script in scripts]

    def schedules(self, days: int) -> list[Schedule]:
        wanted = range(self._day, self._day + days)
        self._day += days
        return [
            [entry for entry, _ in written if bisect(mornings[1:], entry[1]) in wanted]
            for written, mornings in zip(self._written, self._mornings, strict=True)
        ]

    def script(self, schedules: Sequence[Schedule]) -> Script:
        parts = [Script.of([]).steps]
        for resident, schedule in enumerate(schedules):
            fitted = [(entry, self._fit(resident, entry)) for entry in schedule]
            room, way_back = None, False
            for is_added, group in groupby(fitted, lambda pair: pair[1] is None):
                entries, steps = zip(*group, strict=True)
                if is_added:
                    parts.append(self.writers[resident].write(entries, coming_from=room))
                else:
                    parts += [self._walk_to(steps[0]), *steps] if way_back else steps
                room, way_back = entries[-1][3], is_added
        # Each was rehearsed alone, so a housemate may be holding the mug that they reach for.
        return Script(joined(*parts), self._labels, strict=False)

    def _activities(self, script: Script) -> list[tuple[Planned, Array]]:
        steps, rooms = script.steps, [*self.household.home.room_index, None]
        firsts = np.union1d([0], np.flatnonzero(steps["begins"] != NONE))
        names = np.array([*script.activities, UNLABELLED])[steps["begins"][firsts]].tolist()
        steps["begins"] = np.array([*map(self._labels.index, script.activities), NONE])[
            steps["begins"]
        ]
        times = np.maximum.accumulate(steps["start"])
        edges = [*times[firsts].tolist(), int(times[-1] + steps["duration"][-1])]
        return [
            ((name, start, end, rooms[own["activity_room"][0]]), own)
            for name, start, end, own in zip(
                names, edges, edges[1:], np.split(steps, firsts[1:]), strict=False
            )
        ]

    def _fit(self, resident: int, entry: Planned) -> Array | None:
        """An activity's written steps, hurried if a stage has left it only part of its time."""
        name, start, end, _ = entry
        written = self._written[resident]
        last = bisect(written, start, key=lambda pair: pair[0][1])
        # Activities that take no time start together with the next.
        for (own_name, own_start, own_end, _), steps in written[max(last - 4, 0) : last]:
            if (own_name, own_start, own_end) == (name, start, end):
                return steps
            if own_name == name and own_start <= start and end <= own_end > own_start:
                steps, share = steps.copy(), (end - start) / (own_end - own_start)
                steps["start"] = start + np.maximum(steps["start"] - own_start, 0) * share
                steps["duration"] = steps["duration"] * share
                return steps
        return None

    def _walk_to(self, steps: Array) -> Array:
        """The way back to a written activity's room, from what a stage put before it."""
        first, walking = steps[0], self._labels.index("move_between_rooms")
        room, resident = first["activity_room"], first["resident"]
        walk = Step(Verb.WALK, room=room, resident=resident, start=first["start"], begins=walking)
        return Script.of([walk] if 0 <= room < len(self.household.home.rooms) else []).steps
