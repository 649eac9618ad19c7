"""The nodes and edges of a VirtualHome environment graph, from any file that holds one."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any

import pydantic

from dwellsim._base.errors import InputError
from dwellsim._base.yamlfile import explain
from dwellsim.home.model import OUTSIDE, HomeObject, Point, Rect, plain
from dwellsim.home.plan import MOST_ROOMS

MOST_NODES = 10_000
STRUCTURE = {"wall", "floor", "ceiling"}
# The rooms that VirtualHome's programs call by other names.
ROOM_KINDS = {"diningroom": "kitchen", "homeoffice": "livingroom"}

_FARTHEST = 1000  # Beyond this lies only what has fallen out of the scene.
_DEEPEST = 4  # Of the lists and mappings around a graph.
_Extent = Annotated[float, pydantic.Field(ge=0, le=100)]
_Words = Annotated[tuple[str, ...], pydantic.BeforeValidator(lambda words: words or ())]


class Box(pydantic.BaseModel):
    center: tuple[float, float, float]
    size: tuple[_Extent, _Extent, _Extent]

    @property
    def footprint(self) -> Rect:
        return Rect.around(*self.center[::2], *self.size[::2])


class Node(pydantic.BaseModel):
    id: int = pydantic.Field(ge=0, lt=2**30)
    class_name: Annotated[str, pydantic.AfterValidator(plain)]
    category: str | None = None
    bounding_box: Box | None = None
    properties: _Words = ()
    states: _Words = ()

    @pydantic.field_validator("bounding_box")
    @classmethod
    def _in_the_scene(cls, box: Box | None) -> Box | None:
        return box if box and all(abs(value) <= _FARTHEST for value in box.center) else None

    @property
    def is_room(self) -> bool:
        # The category is the name of a parent in Unity, so an added object may have this one.
        return plain(self.category or "") == "rooms" and "GRABBABLE" not in self.properties

    def placed(self, room: str, centre: Point, size: Point) -> HomeObject:
        # VirtualHome's executor opens these two, though they lack the property.
        opens = self.class_name in ("desk", "window") and {"OPEN", "CLOSED"} & {*self.states}
        properties = tuple(dict.fromkeys([*self.properties, *(["CAN_OPEN"] if opens else [])]))
        return HomeObject(self.id, self.class_name, room, centre, size, properties, self.states)


class _Edge(pydantic.BaseModel):
    from_id: int
    to_id: int
    relation_type: str


class _Graph(pydantic.BaseModel):
    nodes: list[Node] = pydantic.Field(max_length=MOST_NODES)
    edges: list[_Edge] = []


class Graph:
    def __init__(self, graph: str | dict[str, Any]) -> None:
        """From JSON text or a parsed graph. Of several, it takes the first or initial one."""
        try:
            parsed = _Graph.model_validate(_unwrapped(graph))
        except pydantic.ValidationError as error:
            cause, location = explain(error)
            # A graph is usually one long line, so a line number would not help.
            place = f", at {location[0]}[{location[1]}]" if len(location) > 1 else ""
            raise InputError(f"not a VirtualHome graph: {cause}{place}") from None
        self.nodes: dict[int, Node] = {}
        for node in parsed.nodes:
            if (first := self.nodes.setdefault(node.id, node)) != node:
                raise InputError(f"{first.class_name} and {node.class_name} share the id {node.id}")
        self._edges: dict[int, list[tuple[str, Node]]] = defaultdict(list)
        for edge in parsed.edges:
            if edge.to_id in self.nodes:
                self._edges[edge.from_id].append((edge.relation_type, self.nodes[edge.to_id]))
        self.rooms = _named([node for node in self.nodes.values() if node.is_room])
        self.things = [
            node
            for node in self.nodes.values()
            if not node.is_room and node.class_name != "character"
        ]

    def parents(self, node: Node) -> list[tuple[str, Node]]:
        """What a node is INSIDE or ON, each with that relation."""
        return [pair for pair in self._edges[node.id] if pair[0] in ("INSIDE", "ON")]

    def related(self, node: Node, *relations: str) -> list[Node]:
        return [other for relation, other in self._edges[node.id] if relation in relations]


def _named(rooms: list[Node]) -> dict[int, str]:
    """Each room's name by its id. A second bedroom is "bedroom 2"."""
    if not 1 <= len(rooms) <= MOST_ROOMS:
        raise InputError(f"has {len(rooms)} nodes of category Rooms; 1 to {MOST_ROOMS} are needed")
    names = {}
    for number, room in enumerate(rooms):
        if room.class_name in ("", OUTSIDE):
            raise InputError(f"room {room.id} needs another name than {room.class_name!r}")
        earlier = sum(other.class_name == room.class_name for other in rooms[:number])
        names[room.id] = f"{room.class_name} {earlier + 1}" if earlier else room.class_name
    return names


def _unwrapped(graph: str | dict[str, Any]) -> object:
    try:
        # Only the first value is read, since a file may have a graph on each line.
        data = json.JSONDecoder().raw_decode(graph.lstrip())[0] if isinstance(graph, str) else graph
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"not a VirtualHome graph: invalid JSON: {cause}") from None
    return next(_graphs_in(data, _DEEPEST), data)


def _graphs_in(data: object, depth: int) -> Iterator[object]:
    if isinstance(data, dict) and "nodes" in data:
        yield data
    elif isinstance(data, str) and data.startswith("{") and '"nodes"' in data:
        yield _unwrapped(data)  # As in the simulator's own reply.
    elif isinstance(data, dict) and depth:
        for key in sorted(data, key=lambda key: not str(key).startswith("init")):
            yield from _graphs_in(data[key], depth - 1)
    elif isinstance(data, list) and depth:
        for item in data:
            yield from _graphs_in(item, depth - 1)
