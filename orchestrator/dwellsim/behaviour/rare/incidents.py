"""Timing each rare event as it was acted out."""

from typing import NamedTuple

from dwellsim._base.clock import MINUTE, NEVER
from dwellsim._base.compiled import Array
from dwellsim.engine.script import Verb
from dwellsim.engine.trace import Posture, Trace
from dwellsim.home.model import Home

# The object that each leaves on. Its first and last steps have -1 or -2 as their line.
LEFT_ON = {"stove_left_on": "stove", "tap_left_on": "faucet"}


class Incident(NamedTuple):
    """One occurrence: a row of the `incidents` table."""

    name: str
    resident: int
    start: int
    end: int
    room: str | None = None


class IncidentLog:
    def __init__(self, home: Home, visitor: int) -> None:
        self.incidents: list[Incident] = []
        self._home, self._rooms, self._visitor = home, list(home.room_index), visitor
        self._latest: dict[str, int] = {}  # Each kind's latest row in `incidents`.

    def read(self, trace: Trace) -> None:
        """Add the incidents that the next part of the trace shows."""
        spans, names = trace.spans, trace.activity_names
        is_visitor = spans["resident"] == self._visitor
        self._join("fall", spans.compress(spans["posture"] == Posture.FALLEN), has_room=True)
        self._join("night_wandering", spans.compress(spans["activity"] == names.index("wander")))
        self._join("visitor", spans.compress(is_visitor & (spans["room"] != len(self._rooms) - 1)))
        for step in trace.steps.compress(trace.steps["line"] < 0):
            name, time = list(LEFT_ON)[-1 - step["line"]], int(step["end"])
            thing = self._home.objects[step["target"]]
            label = f"{name} {thing.id}"
            if step["verb"] == Verb.SWITCHOFF:
                self._extend(label, time)
            else:
                self._latest[label] = len(self.incidents)
                who = int(step["resident"])
                self.incidents.append(Incident(name, who, time, NEVER, thing.room))

    def _join(self, name: str, spans: Array, has_room: bool = False) -> None:
        """Spans that follow on from each other are one incident."""
        for start, end, resident, room in spans[["start", "end", "resident", "room"]].tolist():
            if name in self._latest and start <= self.incidents[self._latest[name]].end + MINUTE:
                self._extend(name, end)
            else:
                self._latest[name] = len(self.incidents)
                place = self._rooms[room] if has_room else None
                self.incidents.append(Incident(name, resident, start, end, place))

    def _extend(self, label: str, end: int) -> None:
        row = self._latest[label]
        self.incidents[row] = self.incidents[row]._replace(end=end)
