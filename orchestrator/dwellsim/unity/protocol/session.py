"""Answers requests for a game that Python drives. The counterpart of the plugin's Session."""

from collections.abc import Sequence
from typing import Protocol

from dwellsim.engine.script import VERBS
from dwellsim.home.model import plain
from dwellsim.unity.protocol import SAMPLE_MS, Rejected, wire
from dwellsim.unity.protocol.graphs import difference
from dwellsim.unity.protocol.sensors import place_sensors, sensor_events

MOST_SCENES = 50  # A higher index hangs VirtualHome.
PUTTING = (wire.VERB_PUT_BACK, wire.VERB_PUT_IN)
# The protocol's verbs are named as VirtualHome's scripts spell them, and so are ours but for one.
_WORDS = {number: plain(name.removeprefix("VERB")) for name, number in wire.Verb.items()[1:]}
WIRE_VERBS = {VERBS[word.replace("putback", "put")]: number for number, word in _WORDS.items()}


class Game(Protocol):
    """What acts steps out for a `Session`, which checks each request before passing it on."""

    hello: wire.Hello

    def load(self, scene: int) -> None: ...

    def graph(self) -> wire.Graph: ...

    def add_character(self, add: wire.AddCharacter) -> None: ...

    def move_character(self, move: wire.MoveCharacter) -> None: ...

    def act(self, step: wire.Execute, line: str) -> tuple[str, Sequence[float]]:
        """The refusal, if any, and x, y, z of each sample. `line` is the step as script text."""


class Session:
    def __init__(self, game: Game) -> None:
        self._game, self._hosts_sensors = game, wire.CAPABILITY_SENSORS in game.hello.capabilities
        self._graph: wire.Graph | None = None
        self._sensors = wire.Sensors()
        self._characters = 0

    def answer(self, request: wire.Request) -> wire.Response:
        try:
            response = self._dispatch(request)
        except Rejected as refusal:
            response = wire.Response(error=refusal.error)
        response.id = request.id
        return response

    def _dispatch(self, request: wire.Request) -> wire.Response:
        command = request.WhichOneof("command")
        if command == "load_scene":
            return wire.Response(graph=self._load(request.load_scene))
        if self._graph is None:
            raise Rejected(wire.Error.CODE_INVALID, "load a scene first")
        match command:
            case "get_graph":
                return wire.Response(graph=self._graph)
            case "add_character":
                _require_positions(request.add_character)
                self._game.add_character(request.add_character)
                self._characters += 1
                self._graph = self._game.graph()
                return wire.Response()
            case "move_character":
                self._require_character(request.move_character.character)
                _require_positions(request.move_character)
                self._game.move_character(request.move_character)
                return wire.Response()
            case "execute":
                return wire.Response(observation=self._execute(request.execute, self._graph))
            case "place_sensors" if self._hosts_sensors:
                _require_positions(*request.place_sensors.sensors.motion)
                self._sensors = place_sensors(request.place_sensors, self._graph)
                return wire.Response(sensors=self._sensors)
            case "sense" if self._hosts_sensors:
                sense = request.sense
                seen = wire.Observation(
                    tracks=sense.tracks, changes=difference(sense.before, sense.after)
                )
                seen.events.extend(sensor_events(self._sensors, seen, sense.changed_ms, 0))
                return wire.Response(observation=seen)
        raise Rejected(wire.Error.CODE_UNSUPPORTED, f"this simulator cannot {command}")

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
            raise Rejected(wire.Error.CODE_UNSUPPORTED, "this simulator has no bones")
        refusal, xyz = self._game.act(step, script_line(step, before))
        self._graph = self._game.graph()
        track = wire.Track(character=step.character, start_ms=step.start_ms, xyz=xyz)
        seen = wire.Observation(
            refusal=refusal, tracks=[track], changes=difference(before, self._graph)
        )
        if self._hosts_sensors:
            end = step.start_ms + (len(xyz) // 3 - 1) * SAMPLE_MS
            seen.events.extend(sensor_events(self._sensors, seen, end, step.character))
        return seen

    def _require_character(self, character: int) -> None:
        _require(0 <= character < self._characters, f"there is no character {character}")


def script_line(step: wire.Execute, graph: wire.Graph) -> str:
    """Such as "<char0> [putin] <milk> (330) <fridge> (306)"."""
    _require(step.verb in _WORDS, "unknown verb")
    ids = [step.object] * (step.verb != wire.VERB_STAND_UP) + [step.target] * (step.verb in PUTTING)
    classes = {node.id: node.class_name for node in graph.nodes if node.id in ids}
    for id in ids:
        _require(id in classes, f"there is no object {id}")
    objects = "".join(f" <{classes[id]}> ({id})" for id in ids)
    return f"<char{step.character}> [{_WORDS[step.verb]}]{objects}"


def _require_positions(*items: wire.AddCharacter | wire.MoveCharacter | wire.MotionSensor) -> None:
    _require(all(item.HasField("position") for item in items), "a position is missing")


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Rejected(wire.Error.CODE_INVALID, otherwise)
