"""Acting out days that hold rare events, and labelling each as it turned out."""

import numpy as np

from dwellsim._base.clock import DAY, MINUTE
from dwellsim._base.compiled import Array
from dwellsim.behaviour.rare.planner import LEFT_ON, RarePlanner
from dwellsim.behaviour.rare.settings import Incident
from dwellsim.engine.driver import Driver, Engine
from dwellsim.engine.script import NONE, Script, Verb
from dwellsim.engine.trace import Posture, Trace, join_traces
from dwellsim.home.model import OUTSIDE, Home


class EventfulLife:
    def __init__(self, planner: RarePlanner, home: Home, seed: int, engine: Engine) -> None:
        self._planner, self._rooms = planner, list(home.room_index)
        paces, starts_at = planner.paces(0), planner.starts_at
        visitors = int(planner.has_visitor)
        self._driver = Driver(
            home, paces + [1.1] * visitors, starts_at + [NONE] * visitors, seed, engine
        )
        if visitors:
            navigation, outside = self._driver.navigation, home.room_index[OUTSIDE]
            doorstep = navigation.nodes[navigation.areas[outside]["first_node"]]
            visitor = self._driver.world.people[-1]
            visitor["x"], visitor["z"], visitor["room"] = doorstep["x"], doorstep["z"], outside
        self._seen: list[Incident] = []
        self._latest: dict[str, int] = {}  # Each one's latest row in `_seen`.

    def live(self, days: int, is_last: bool) -> Trace:
        script, driver = self._planner.plan(days), self._driver
        first, stretches = driver.now // DAY + 1, []
        for day in range(first, first + days):
            paces, is_final = self._planner.paces(day), day == first + days - 1
            if is_final or paces != self._planner.paces(day + 1):
                driver.world.people["pace"][: len(paces)] = paces
                stretches.append(driver.run(script, day * DAY, is_last and is_final))
                script = Script.of([], strict=False)
        trace = stretches[0] if len(stretches) == 1 else join_traces(stretches)
        self._label(trace)
        return trace

    def incidents(self) -> list[Incident]:
        """All so far, cut off at the present."""
        rows = [*self._seen, *self._planner.planned, *self._planner.slowing()]
        now = self._driver.now
        return [row._replace(end=min(row.end, now)) for row in rows if row.start < now]

    def _label(self, trace: Trace) -> None:
        spans, names = trace.spans, trace.activity_names
        is_visitor = spans["resident"] == len(self._planner.people)
        self._join("fall", spans.compress(spans["posture"] == Posture.FALLEN), has_room=True)
        self._join("night_wandering", spans.compress(spans["activity"] == names.index("wander")))
        self._join("visitor", spans.compress(is_visitor & (spans["room"] != len(self._rooms) - 1)))
        for step in trace.steps.compress(trace.steps["line"] < 0):
            name, time = list(LEFT_ON)[-1 - step["line"]], int(step["end"])
            thing = self._driver.home.objects[step["target"]]
            label = f"{name} {thing.id}"
            if step["verb"] == Verb.SWITCHOFF:
                self._extend(label, time)
            else:
                self._latest[label] = len(self._seen)
                never = np.iinfo(np.int64).max
                self._seen.append(Incident(name, int(step["resident"]), time, never, thing.room))

    def _join(self, name: str, spans: Array, has_room: bool = False) -> None:
        """Spans that follow on from each other are one incident."""
        for start, end, resident, room in spans[["start", "end", "resident", "room"]].tolist():
            if name in self._latest and start <= self._seen[self._latest[name]].end + MINUTE:
                self._extend(name, end)
            else:
                self._latest[name] = len(self._seen)
                place = self._rooms[room] if has_room else None
                self._seen.append(Incident(name, resident, start, end, place))

    def _extend(self, label: str, end: int) -> None:
        row = self._latest[label]
        self._seen[row] = self._seen[row]._replace(end=end)
