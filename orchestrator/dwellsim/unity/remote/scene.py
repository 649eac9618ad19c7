"""A simulator's scene, which is restored whenever the simulator has to be restarted."""

import logging
from typing import Any

from dwellsim._base.errors import DwellsimError, InputError
from dwellsim.home.model import Point
from dwellsim.unity.protocol import Rejected, SimulatorLost, wire
from dwellsim.unity.protocol.graphs import point
from dwellsim.unity.remote.channel import Channel
from dwellsim.unity.remote.memory import SceneMemory

FRAME_RATE = 30
TRIES, TRIES_FOR_A_START = 3, 5

_log = logging.getLogger(__name__)
_BODIES = ("Female1", "Male1", "Female2", "Male2", "Female4", "Male6")


class Scene:
    """Restarts a dead or hung simulator, restores it, and repeats the request that was cut off."""

    def __init__(self, channel: Channel, index: int) -> None:
        self.channel, self.index = channel, index
        self._load = wire.LoadScene(scene=index, frame_rate=FRAME_RATE)
        self._sensors: wire.PlaceSensors | None = None
        self.memory = SceneMemory()
        self.restarts = 0
        self._loaded = False
        self.hello = channel.connect()
        try:
            self.first_graph = self._ask(load_scene=self._load).graph
        except Rejected as rejection:
            raise InputError(rejection.error.message, f"virtualhome:{index}") from None
        self._loaded = True

    def graph(self) -> wire.Graph:
        return self._ask(get_graph=wire.GetGraph()).graph

    def add_character(self, position: Point) -> None:
        self._ask(add_character=_new_character(len(self.memory.positions), position))
        self.memory.positions.append(position)

    def move(self, character: int, position: Point) -> None:
        self._ask(move_character=_move(character, position))
        self.memory.positions[character] = position
        self.memory.visits.pop(character, None)

    def place(self, sensors: wire.Sensors) -> None:
        self._sensors = wire.PlaceSensors(sensors=sensors)
        self._ask(place_sensors=self._sensors)

    def sense(self, track: wire.Track) -> wire.Observation:
        return self._ask(sense=wire.Sense(tracks=[track])).observation

    def execute(self, step: wire.Execute) -> wire.Observation:
        """A step that brings the simulator down every time comes back as refused."""
        try:
            seen = self._ask(execute=step).observation
        except SimulatorLost as loss:
            still = self.memory.positions[step.character]
            track = wire.Track(character=step.character, start_ms=step.start_ms, xyz=still)
            return wire.Observation(refusal=str(loss), tracks=[track])
        self.memory.note(step, seen)
        return seen

    def restart(self) -> None:
        for tries_left in reversed(range(TRIES_FOR_A_START)):
            self.restarts += 1
            try:
                self.channel.connect()
                self._restore()
                return
            except SimulatorLost as loss:
                if not tries_left:
                    raise DwellsimError(f"the simulator cannot be restarted: {loss}") from None
                _log.warning("Restarting the simulator again: %s", loss)

    def _ask(self, **command: Any) -> wire.Response:
        if not self.channel.is_open:
            self.restart()
        for _ in range(TRIES):
            try:
                return self.channel.ask(**command)
            except SimulatorLost as loss:
                last = loss
            _log.warning("Restarting the simulator: %s", last)
            self.restart()
        what = next(iter(command)).replace("_", " ")
        raise SimulatorLost(f"a request to {what} stopped the simulator {TRIES} times: {last}")

    def _restore(self) -> None:
        if not self._loaded:
            return
        ask = self.channel.ask
        fresh = ask(load_scene=self._load).graph
        for character, position in enumerate(self.memory.positions):
            ask(add_character=_new_character(character, position))
        self.memory.restore(fresh, self._redo)
        for character, position in enumerate(self.memory.positions):
            if not self.memory.is_seated(character):
                ask(move_character=_move(character, position))
        if self._sensors is not None:
            ask(place_sensors=self._sensors)

    def _redo(self, step: wire.Execute, place: Point) -> None:
        self.channel.ask(move_character=_move(step.character, place))
        seen = self.channel.ask(execute=step).observation
        if seen.refusal:
            _log.warning("Object %d was not restored: %s", step.object, seen.refusal)


def _new_character(number: int, position: Point) -> wire.AddCharacter:
    body = _BODIES[number % len(_BODIES)]
    return wire.AddCharacter(resource=f"Chars/{body}", position=point(position))


def _move(character: int, position: Point) -> wire.MoveCharacter:
    return wire.MoveCharacter(character=character, position=point(position))
