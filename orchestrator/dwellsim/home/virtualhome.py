"""Reading a VirtualHome environment graph, of version 1 or 2."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import pydantic

from dwellsim._base.errors import InputError
from dwellsim._base.files import read_text
from dwellsim._base.yamlfile import explain
from dwellsim.home.builder import DOOR_WIDTH, entrance_room, front_wall, make_doorway
from dwellsim.home.catalogue import catalogue
from dwellsim.home.model import OUTSIDE, Doorway, Home, HomeObject, Rect, Room, plain
from dwellsim.home.plan import MOST_ROOMS
from dwellsim.home.walls import Wall, sides

MAX_MEGABYTES = 20
MOST_NODES = 10_000

ROOM_PADDING = 0.25  # By which a version 2 room's box is too large on each side.
_SAME_WALL = 0.3
_FARTHEST = 1000  # Beyond this lies only what has fallen out of the scene.
_STRUCTURE = {"wall", "floor", "ceiling", "character"}
_Extent = Annotated[float, pydantic.Field(ge=0, le=100)]
_Words = Annotated[tuple[str, ...], pydantic.BeforeValidator(lambda words: words or ())]


class _Box(pydantic.BaseModel):
    center: tuple[float, float, float]
    size: tuple[_Extent, _Extent, _Extent]

    @property
    def footprint(self) -> Rect:
        return Rect.around(*self.center[::2], *self.size[::2])


class _Node(pydantic.BaseModel):
    id: int = pydantic.Field(ge=0, lt=2**30)
    class_name: Annotated[str, pydantic.AfterValidator(plain)]
    category: str | None = None
    bounding_box: _Box | None = None
    properties: _Words = ()
    states: _Words = ()

    @pydantic.field_validator("bounding_box")
    @classmethod
    def _in_the_scene(cls, box: _Box | None) -> _Box | None:
        return box if box and all(abs(value) <= _FARTHEST for value in box.center) else None

    @property
    def is_room(self) -> bool:
        # The category is the name of a parent in Unity, so an added object may have this one.
        return plain(self.category or "") == "rooms" and "GRABBABLE" not in self.properties


class _Edge(pydantic.BaseModel):
    from_id: int
    to_id: int
    relation_type: str


class _Graph(pydantic.BaseModel):
    nodes: list[_Node] = pydantic.Field(max_length=MOST_NODES)
    edges: list[_Edge] = []


def read_graph(path: Path) -> Home:
    try:
        return home_from_graph(read_text(path, MAX_MEGABYTES), path.name.partition(".")[0])
    except InputError as error:
        raise InputError(error.cause, path) from None


def home_from_graph(graph: str | dict[str, Any], name: str) -> Home:
    """From a graph as JSON text or parsed. Rooms and objects keep their ids."""
    try:
        read = _Graph.model_validate_json if isinstance(graph, str) else _Graph.model_validate
        parsed = read(graph)  # type: ignore[arg-type]
    except pydantic.ValidationError as error:
        raise InputError(f"not a VirtualHome graph: {_fault(error)}") from None
    nodes: dict[int, _Node] = {}
    for node in parsed.nodes:
        if (first := nodes.setdefault(node.id, node)) != node:
            raise InputError(f"{first.class_name} and {node.class_name} share the id {node.id}")
    parents: dict[int, list[tuple[str, _Node]]] = defaultdict(list)
    for edge in parsed.edges:
        if edge.relation_type in ("INSIDE", "ON") and edge.to_id in nodes:
            parents[edge.from_id].append((edge.relation_type, nodes[edge.to_id]))
    rooms = _rooms(nodes, parents)
    objects = _objects(nodes, parents, rooms)
    doorways = _doorways(rooms, objects, max(nodes) + 1)
    home = Home(name, tuple(rooms), tuple(doorways), tuple(objects.values()))
    for room in home.unreachable_rooms():
        raise InputError(f"{room!r} cannot be reached: no door jamb leads to it")
    return home


def _fault(error: pydantic.ValidationError) -> str:
    if (first := error.errors()[0])["type"] == "json_invalid":
        return first["msg"]
    cause, location = explain(error)
    # A graph is usually one long line, so a line number would not help.
    return f"{cause}, at {location[0]}[{location[1]}]" if len(location) > 1 else cause


def _rooms(nodes: dict[int, _Node], parents: dict[int, list[tuple[str, _Node]]]) -> list[Room]:
    count = sum(node.is_room for node in nodes.values())
    if not 1 <= count <= MOST_ROOMS:
        raise InputError(f"has {count} nodes of category Rooms; 1 to {MOST_ROOMS} are needed")
    tiles: dict[int, list[Rect]] = defaultdict(list)
    for node in nodes.values():
        if node.class_name == "floor" and node.bounding_box:
            for _, parent in parents[node.id]:
                tiles[parent.id].append(node.bounding_box.footprint)
    rooms: list[Room] = []
    counts: Counter[str] = Counter()
    lines: tuple[list[float], list[float]] = ([], [])
    for node in nodes.values():
        if not node.is_room:
            continue
        if node.class_name in ("", OUTSIDE):
            raise InputError(f"room {node.id} needs another name than {node.class_name!r}")
        if node.bounding_box is None:
            raise InputError(f"room {node.class_name} ({node.id}) has no bounding_box")
        box = node.bounding_box.footprint
        # Version 1 boxes follow the meshes, so the floor tiles are the one sure outline.
        floor = [tile for tile in tiles[node.id] if box.contains(*tile.centre)]
        x0, z0, x1, z1 = zip(*(floor or [box.grown(-ROOM_PADDING)]), strict=True)
        edges = (min(x0), min(z0), max(x1), max(z1))
        bounds = Rect(*(_snapped(edge, lines[side % 2]) for side, edge in enumerate(edges)))
        if min(bounds.width, bounds.depth) < 0.8:
            raise InputError(f"room {node.class_name} ({node.id}) is less than 0.8 m across")
        counts[node.class_name] += 1
        number = counts[node.class_name]
        name = node.class_name if number == 1 else f"{node.class_name} {number}"
        rooms.append(Room(node.id, name, catalogue().room_kind(name) or "other", bounds))
    return rooms


def _snapped(edge: float, lines: list[float]) -> float:
    """Neighbouring rooms miss each other by a few centimetres. Give them one wall."""
    for line in lines:
        if abs(line - edge) < _SAME_WALL:
            return line
    lines.append(round(edge, 2))
    return lines[-1]


def _objects(
    nodes: dict[int, _Node], parents: dict[int, list[tuple[str, _Node]]], rooms: list[Room]
) -> dict[int, HomeObject]:
    room_by_id = {room.id: room for room in rooms}
    objects: dict[int, HomeObject] = {}
    for node in nodes.values():
        if node.id in room_by_id or node.class_name in _STRUCTURE:
            continue
        relation, holder = min(
            (pair for pair in parents[node.id] if _can_hold(pair[1], node, pair[0])),
            key=lambda pair: pair[0],  # INSIDE before ON.
            default=("", None),
        )
        boxes = [node.bounding_box, *(parent.bounding_box for _, parent in parents[node.id])]
        box = next(filter(None, boxes), None)
        if box is None:
            continue  # It is nowhere, so nobody can see, use or bump into it.
        named = [room_by_id[parent.id] for _, parent in parents[node.id] if parent.id in room_by_id]
        room = min(named + rooms, key=lambda room: round(_distance(room.bounds, *box.center[::2])))
        objects[node.id] = HomeObject(
            node.id,
            node.class_name,
            room.name,
            box.center,
            box.size if node.bounding_box else (0.1, 0.1, 0.1),
            node.properties,
            node.states,
            holder=holder.id if holder else None,
            inside=relation == "INSIDE",
        )
    return objects


def _can_hold(parent: _Node, child: _Node, relation: str) -> bool:
    """Graphs put a desk ON a rug, and two things inside each other. Only the larger one holds."""
    if parent.is_room or parent.class_name in {*_STRUCTURE, "rug", "stall"}:
        return False
    if (
        relation == "INSIDE"
        and "GRABBABLE" not in child.properties
        and "SITTABLE" in child.properties
    ):
        return False
    if parent.bounding_box is None or child.bounding_box is None:
        return parent.bounding_box is not None
    return parent.bounding_box.footprint.area > child.bounding_box.footprint.area


def _doorways(rooms: list[Room], objects: dict[int, HomeObject], free_id: int) -> list[Doorway]:
    """Find a doorway at each jamb. The first in an outer wall gets a door, added to `objects`."""
    leaves = [thing for thing in objects.values() if thing.kind == "door"]
    doorways: list[Doorway] = []
    entrances: list[tuple[Room, Wall, float]] = []
    for jamb in [thing for thing in objects.values() if thing.kind == "doorjamb"]:
        x, _, z = jamb.centre
        runs_north = jamb.size[2] > jamb.size[0]
        line, along = (x, z) if runs_north else (z, x)
        found = [
            (room, wall)
            for room in rooms
            for wall in sides(room.bounds, 0)
            if bool(wall.heading % 180) == runs_north
            and abs(wall.line - line) < _SAME_WALL
            and wall.low < along < wall.high
        ]
        if len(found) == 1:
            entrances.append((*found[0], along))
        elif found:
            (first, wall), (second, _) = found[:2]
            leaf = next((o for o in leaves if o.footprint.grown(0.1).contains(x, z)), jamb)
            names, width = (first.name, second.name), max(jamb.size[::2])
            doorways.append(make_doorway(names, wall, along, width, leaf.id, False)[0])
            objects[leaf.id] = replace(leaf, holder=None, inside=False)
    if not entrances:
        room = entrance_room(rooms)
        outer = front_wall(room, rooms)
        if outer is None:
            raise InputError("no room has an outer wall for a front door")
        entrances.append((room, outer, (outer.low + outer.high) / 2))
    preferred = entrance_room([room for room, _, _ in entrances])
    room, wall, along = next(entrance for entrance in entrances if entrance[0] is preferred)
    front, objects[free_id] = make_doorway(
        (room.name, OUTSIDE), wall, along, DOOR_WIDTH, free_id, has_leaf=True
    )
    return [front, *doorways]


def _distance(bounds: Rect, x: float, z: float) -> float:
    return max(bounds.x0 - x, x - bounds.x1, bounds.z0 - z, z - bounds.z1, 0.0)
