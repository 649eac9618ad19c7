"""Answers requests for a game that Python drives. The counterpart of the plugin's Session."""

from collections.abc import Sequence
from typing import Protocol

from dwellsim.unity.protocol import SAMPLE_MS, wire
from dwellsim.unity.protocol.graphs import difference

MOST_SCENES = 50  # A higher index hangs VirtualHome.
PUTTING = (wire.VERB_PUT_BACK, wire.VERB_PUT_IN)


class RequestError(Exception):
    def __init__(self, code: wire.Error.Code.ValueType, message: str) -> None:
        super().__init__(message)
        self.error = wire.Error(code=code, message=message)


class Game(Protocol):
    """What acts steps out for a `Session`, which checks each request before passing it on."""

    hello: wire.Hello

    def load(self, scene: int) -> None: ...

    def graph(self) -> wire.Graph: ...

    def add_character(self, add: wire.AddCharacter) -> None: ...

    def move_character(self, move: wire.MoveCharacter) -> None: ...

    def act(self, step: wire.Execute, line: str) -> tuple[str, Sequence[float]]:
        """The refusal, if any, and x, y, z of each sample. `line` is the step as script text."""


class SensorHost(Protocol):
    def place(self, request: wire.PlaceSensors, graph: wire.Graph) -> wire.Sensors: ...

    def events(
        self, sensors: wire.Sensors, seen: wire.Observation, changed_ms: int, character: int
    ) -> list[wire.SensorEvent]:
        """What the sensors make of the tracks, and of the changes that `character` made."""


class Session:
    def __init__(self, game: Game, host: SensorHost | None = None) -> None:
        self._game, self._host = game, host
        self._graph: wire.Graph | None = None
        self._sensors = wire.Sensors()
        self._characters = 0

    def answer(self, request: wire.Request) -> wire.Response:
        try:
            response = self._dispatch(request)
        except RequestError as refusal:
            response = wire.Response(error=refusal.error)
        response.id = request.id
        return response

    def _dispatch(self, request: wire.Request) -> wire.Response:
        command = request.WhichOneof("command")
        if command == "load_scene":
            return wire.Response(graph=self._load(request.load_scene))
        if self._graph is None:
            raise RequestError(wire.Error.CODE_INVALID, "load a scene first")
        match command:
            case "get_graph":
                return wire.Response(graph=self._graph)
            case "add_character":
                _require(request.add_character.HasField("position"), "a character needs a position")
                self._game.add_character(request.add_character)
                self._characters += 1
                self._graph = self._game.graph()
                return wire.Response()
            case "move_character":
                self._require_character(request.move_character.character)
                _require(
                    request.move_character.HasField("position"), "a character needs a position"
                )
                self._game.move_character(request.move_character)
                return wire.Response()
            case "execute":
                return wire.Response(observation=self._execute(request.execute, self._graph))
            case "place_sensors" if self._host:
                placed = (
                    item.HasField("position") for item in request.place_sensors.sensors.motion
                )
                _require(all(placed), "a motion sensor needs a position")
                self._sensors = self._host.place(request.place_sensors, self._graph)
                return wire.Response(sensors=self._sensors)
            case "sense" if self._host:
                sense = request.sense
                seen = wire.Observation(
                    tracks=sense.tracks, changes=difference(sense.before, sense.after)
                )
                seen.events.extend(self._host.events(self._sensors, seen, sense.changed_ms, 0))
                return wire.Response(observation=seen)
        raise RequestError(wire.Error.CODE_UNSUPPORTED, f"this simulator cannot {command}")

    def _load(self, load: wire.LoadScene) -> wire.Graph:
        rate = load.frame_rate
        _require(rate > 0 and rate % 5 == 0, "the frame rate must be a multiple of 5")
        _require(0 <= load.scene < MOST_SCENES, f"there is no scene {load.scene}")
        self._graph, self._sensors, self._characters = None, wire.Sensors(), 0
        self._game.load(load.scene)
        self._graph = self._game.graph()
        return self._graph

    def _execute(self, step: wire.Execute, before: wire.Graph) -> wire.Observation:
        self._require_character(step.character)
        _require(step.start_ms % SAMPLE_MS == 0, "a step must start on a sample")
        if step.bones:
            raise RequestError(wire.Error.CODE_UNSUPPORTED, "this simulator has no bones")
        refusal, xyz = self._game.act(step, script_line(step, before))
        self._graph = self._game.graph()
        track = wire.Track(character=step.character, start_ms=step.start_ms, xyz=xyz)
        seen = wire.Observation(
            refusal=refusal, tracks=[track], changes=difference(before, self._graph)
        )
        if self._host:
            end = step.start_ms + (len(xyz) // 3 - 1) * SAMPLE_MS
            seen.events.extend(self._host.events(self._sensors, seen, end, step.character))
        return seen

    def _require_character(self, character: int) -> None:
        _require(0 <= character < self._characters, f"there is no character {character}")


def script_line(step: wire.Execute, graph: wire.Graph) -> str:
    """Such as "<char0> [putin] <milk> (330) <fridge> (306)"."""
    _require(step.verb in wire.Verb.values()[1:], "unknown verb")
    verb = wire.Verb.Name(step.verb).removeprefix("VERB_").replace("_", "").lower()
    ids = [step.object] * (step.verb != wire.VERB_STAND_UP) + [step.target] * (step.verb in PUTTING)
    classes = {node.id: node.class_name for node in graph.nodes if node.id in ids}
    for id in ids:
        _require(id in classes, f"there is no object {id}")
    return f"<char{step.character}> [{verb}]" + "".join(f" <{classes[id]}> ({id})" for id in ids)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise RequestError(wire.Error.CODE_INVALID, otherwise)
