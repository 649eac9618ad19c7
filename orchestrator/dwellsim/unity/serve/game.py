"""The embedded engine in the role of VirtualHome."""

from collections.abc import Callable, Sequence

import numpy as np

from dwellsim._base.version import __version__
from dwellsim.engine.driver import Driver
from dwellsim.engine.script import MOST_RESIDENTS, NONE, WALKS, Script, Step, Verb
from dwellsim.engine.trace import Outcome, Posture
from dwellsim.unity.protocol import SAMPLE_MS, Rejected, wire
from dwellsim.unity.protocol.graphs import home_of
from dwellsim.unity.protocol.session import PUTTING, WIRE_VERBS
from dwellsim.unity.remote.tracks import room_at, sampled

_VERBS = {theirs: ours for ours, theirs in WIRE_VERBS.items()}
_PACE = 1.1
_BODY = (0.5, 1.8, 0.5)


class EmbeddedGame:
    hello = wire.Hello(
        protocol_version=wire.VERSION_CURRENT,
        simulator=f"dwellsim {__version__}",
        capabilities=[wire.CAPABILITY_POSITIONS, wire.CAPABILITY_SENSORS],
    )

    def __init__(self, scenes: Callable[[int], wire.Graph]) -> None:
        """`scenes` raises IndexError for a scene that there is not."""
        self._scenes = scenes

    def load(self, scene: int) -> None:
        try:
            self._first_graph = self._scenes(scene)
        except IndexError:
            raise Rejected(wire.Error.CODE_REFUSED, f"there is no scene {scene}") from None
        self._home = home_of(self._first_graph, f"scene {scene}")
        self._driver = Driver(self._home, [_PACE] * MOST_RESIDENTS)
        self._moved: set[int] = set()
        self._characters = 0

    def add_character(self, add: wire.AddCharacter) -> None:
        if self._characters == MOST_RESIDENTS:
            raise Rejected(wire.Error.CODE_REFUSED, f"{MOST_RESIDENTS} characters are the most")
        self.move_character(wire.MoveCharacter(character=self._characters, position=add.position))
        self._characters += 1

    def move_character(self, move: wire.MoveCharacter) -> None:
        x, z = move.position.x, move.position.z
        if not any(room.bounds.grown(0.25).contains(x, z) for room in self._home.rooms):
            raise Rejected(wire.Error.CODE_REFUSED, "that place is outside every room")
        person = self._driver.world.people[move.character]
        person["x"], person["z"], person["room"] = x, z, room_at(self._driver.navigation, x, z)
        person["seat"], person["posture"] = NONE, Posture.STANDING

    def act(self, step: wire.Execute, line: str) -> tuple[str, Sequence[float]]:
        world, verb, indexes = self._driver.world, _VERBS[step.verb], self._home.object_index
        person = world.people[step.character]
        rooms = {room.id: number for number, room in enumerate(self._home.rooms)}
        ours = Step(
            verb,
            NONE if verb == Verb.STANDUP else indexes.get(step.object, NONE),
            indexes.get(step.target, NONE) if step.verb in PUTTING else NONE,
            rooms.get(step.object, NONE) if verb in WALKS else NONE,
            step.character,
        )
        lacks_object = ours.target == ours.room == NONE and verb != Verb.STANDUP
        if lacks_object or (ours.onto == NONE and step.verb in PUTTING):
            return f"{line} names a part of the building", (person["x"], 0.0, person["z"])
        # A step depends on its request and on the scene, so that a restored scene repeats it.
        world.people["time"] = world.people["activity_start"] = world.tally["now"] = step.start_ms
        world.tally["started"] = step.start_ms // SAMPLE_MS
        world.things["opened_for"] = world.things["switched_for"] = 0
        trace = self._driver.run(Script.of([ours], strict=False))
        person["x"], person["z"] = np.float32(person["x"]), np.float32(person["z"])

        outcome = Outcome(trace.steps["outcome"][0])
        if outcome == Outcome.DONE and verb in (Verb.GRAB, Verb.DRINK):
            self._moved.add(ours.target)
        # VirtualHome's character drinks from whatever it holds.
        is_fine = outcome in (Outcome.DONE, Outcome.NOT_A_DRINK) or (
            outcome == Outcome.ALREADY_SO and verb not in (Verb.OPEN, Verb.CLOSE)
        )
        spans = trace.spans[trace.spans["resident"] == step.character]
        xyz = (
            sampled(spans, step.start_ms, trace.end).xyz
            if len(spans)
            else (person["x"], 0.0, person["z"])
        )
        return "" if is_fine else outcome.name.lower().replace("_", " "), xyz

    def graph(self) -> wire.Graph:
        things, objects = self._driver.world.things, self._home.objects
        moved = {objects[index].id for index in self._moved}
        graph = wire.Graph(nodes=self._first_graph.nodes)
        graph.edges.extend(edge for edge in self._first_graph.edges if edge.from_id not in moved)
        is_open, is_on = things["is_open"].tolist(), things["is_on"].tolist()
        for node in graph.nodes:
            if node.states and (index := self._home.object_index.get(node.id)) is not None:
                now = dict.fromkeys(("OPEN", "CLOSED"), "OPEN" if is_open[index] else "CLOSED")
                now |= dict.fromkeys(("ON", "OFF"), "ON" if is_on[index] else "OFF")
                node.states[:] = [now.get(state, state) for state in node.states]
        for index in sorted(self._moved):
            if (holder := things[index]["holder"]) != NONE:
                relation = "INSIDE" if things[index]["inside"] else "ON"
                graph.edges.add(
                    from_id=objects[index].id, to_id=objects[holder].id, relation_type=relation
                )
        for character in range(self._characters):
            self._add_character_to(graph, character)
        return graph

    def _add_character_to(self, graph: wire.Graph, character: int) -> None:
        world, objects = self._driver.world, self._home.objects
        person = world.people[character]
        box = wire.Box(center=(person["x"], _BODY[1] / 2, person["z"]), size=_BODY)
        graph.nodes.add(
            id=character + 1, category="Characters", class_name="character", bounding_box=box
        )
        held = [objects[index].id for index in np.flatnonzero(world.things["held_by"] == character)]
        relations = [("INSIDE", self._home.rooms[person["room"]].id)]
        relations += zip(("HOLDS_RH", "HOLDS_LH"), held, strict=False)
        if person["seat"] != NONE:
            relations.append(("SITTING", objects[world.seats[person["seat"]]["object"]].id))
        for relation, other in relations:
            graph.edges.add(from_id=character + 1, to_id=other, relation_type=relation)
