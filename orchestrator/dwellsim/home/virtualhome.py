"""Reading a VirtualHome environment graph, of version 1 or 2."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from dwellsim._base.errors import InputError
from dwellsim._base.files import read_text
from dwellsim.home.builder import DOOR_WIDTH, entrance_room, front_wall, make_doorway
from dwellsim.home.catalogue import catalogue
from dwellsim.home.graph import STRUCTURE, Graph, Node
from dwellsim.home.graph_layout import lay_out
from dwellsim.home.model import OUTSIDE, Doorway, Home, HomeObject, Rect, Room
from dwellsim.home.walls import Wall, sides

MAX_MEGABYTES = 20

ROOM_PADDING = 0.25  # By which a version 2 room's box is too large on each side.
_SAME_WALL = 0.3
_IN_THE_WALL = 0.2  # How far beyond a room's outline its own pictures and windows may be centred.


def read_graph(path: Path) -> Home:
    try:
        return home_from_graph(read_text(path, MAX_MEGABYTES), path.name.partition(".")[0])
    except InputError as error:
        raise InputError(error.cause, path) from None


def home_from_graph(data: str | dict[str, Any], name: str) -> Home:
    """From a graph as JSON text or parsed. Rooms and objects keep their ids."""
    graph = Graph(data)
    if not any(graph.nodes[id].bounding_box for id in graph.rooms):
        return lay_out(graph, name)
    rooms = _rooms(graph)
    placed = _objects(graph, rooms)
    objects = {id: thing for id, thing in placed.items() if thing.kind not in STRUCTURE}
    doorways = _doorways(rooms, objects, max(graph.nodes) + 1)
    # A step can name these, but their boxes are no obstacles: a corner of a wall is a 2.5 m cube.
    structure = [replace(o, size=(0.0, 0.0, 0.0)) for o in placed.values() if o.kind in STRUCTURE]
    home = Home(name, tuple(rooms), tuple(doorways), (*objects.values(), *structure))
    for room in home.unreachable_rooms():
        raise InputError(f"{room!r} cannot be reached: no door jamb leads to it")
    return home


def _rooms(graph: Graph) -> list[Room]:
    tiles = [
        (parent.id, node.bounding_box.footprint)
        for node in graph.things
        if node.class_name == "floor" and node.bounding_box
        for _, parent in graph.parents(node)
    ]
    rooms: list[Room] = []
    lines: tuple[list[float], list[float]] = ([], [])
    for id, name in graph.rooms.items():
        node = graph.nodes[id]
        if node.bounding_box is None:
            raise InputError(f"room {node.class_name} ({id}) has no bounding_box, though others do")
        box = node.bounding_box.footprint
        # Version 1 boxes follow the meshes, so the floor tiles are the one sure outline.
        floor = [tile for room, tile in tiles if room == id and box.contains(*tile.centre)]
        x0, z0, x1, z1 = zip(*(floor or [box.grown(-ROOM_PADDING)]), strict=True)
        edges = (min(x0), min(z0), max(x1), max(z1))
        bounds = Rect(*(_snapped(edge, lines[side % 2]) for side, edge in enumerate(edges)))
        if min(bounds.width, bounds.depth) < 0.8:
            raise InputError(f"room {node.class_name} ({id}) is less than 0.8 m across")
        rooms.append(Room(id, name, catalogue().room_kind(name) or "other", bounds))
    return rooms


def _snapped(edge: float, lines: list[float]) -> float:
    """Neighbouring rooms miss each other by a few centimetres. Give them one wall."""
    for line in lines:
        if abs(line - edge) < _SAME_WALL:
            return line
    lines.append(round(edge, 2))
    return lines[-1]


def _objects(graph: Graph, rooms: list[Room]) -> dict[int, HomeObject]:
    objects: dict[int, HomeObject] = {}
    for node in graph.things:
        parents = graph.parents(node)
        relation, holder = min(
            (pair for pair in parents if _can_hold(pair[1], node, pair[0])),
            key=lambda pair: pair[0],  # INSIDE before ON.
            default=("", None),
        )
        boxes = [node.bounding_box, *(parent.bounding_box for _, parent in parents)]
        box = next(filter(None, boxes), None)
        if box is None:
            continue  # It is nowhere, so nobody can see, use or bump into it.
        # A fixed object's room comes from Unity's hierarchy, and may not be where it stands.
        named = {parent.id for _, parent in parents}
        gaps = [
            _distance(r.bounds, *box.center[::2]) - _IN_THE_WALL * (r.id in named) for r in rooms
        ]
        room = rooms[gaps.index(min(gaps))]
        thing = node.placed(
            room.name, box.center, box.size if node.bounding_box else (0.1, 0.1, 0.1)
        )
        objects[node.id] = replace(
            thing, holder=holder.id if holder else None, inside=relation == "INSIDE"
        )
    return objects


def _can_hold(parent: Node, child: Node, relation: str) -> bool:
    """Graphs put a desk ON a rug, and two things inside each other. Only the larger one holds."""
    if parent.is_room or parent.class_name in {*STRUCTURE, "character", "rug", "stall"}:
        return False
    if child.class_name in STRUCTURE:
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
