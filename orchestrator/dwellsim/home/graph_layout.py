"""A floor plan for a graph that has no boxes, as those of VirtualHome's programs have none.

Rooms that a door is BETWEEN become neighbours. Furniture is arranged as in a generated home, and
everything else goes on or in its holder, or beside the furniture that it is CLOSE to.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random

from dwellsim._base.errors import InputError
from dwellsim.home.builder import DOOR_WIDTH, HomeBuilder
from dwellsim.home.catalogue import catalogue
from dwellsim.home.graph import ROOM_KINDS, STRUCTURE, Graph, Node
from dwellsim.home.model import CEILING_HEIGHT, Character, Home, HomeObject, Rect, Room

MOST_FURNITURE = 100  # Pieces in one room that are arranged. Any more stand along its walls.

_DOORS = ("door", "doorjamb")
_SMALL = (0.1, 0.1, 0.1)
# These come with a larger piece, such as a desk or a bed, so they are placed after it.
_COMPANIONS = {"chair": "chair", "bench": "chair", "nightstand": "nightstand"}
_COMPANIONS |= {"coffeetable": "coffeetable"}


def lay_out(graph: Graph, name: str) -> Home:
    return _Layout(graph, name).home()


class _Layout:
    def __init__(self, graph: Graph, name: str) -> None:
        self._graph, self._name = graph, name
        self._builder = HomeBuilder(name, Random(0))
        self._objects: dict[int, HomeObject] = {}
        self._loads: Counter[int] = Counter()  # How many things each holder has been given.
        self._kinds = {
            name: ROOM_KINDS.get(graph.nodes[id].class_name)
            or catalogue().room_kind(name)
            or "other"
            for id, name in graph.rooms.items()
        }
        self._contents: dict[str, list[Node]] = {name: [] for name in self._kinds}
        for node in graph.things:
            self._contents[self._room_of(node)].append(node)

    def home(self) -> Home:
        doors = self._arrange_rooms()
        shell = self._builder.shell()
        ids = {name: id for id, name in self._graph.rooms.items()}
        rooms = tuple(replace(shell.room(name), id=id) for name, id in ids.items())
        doorways, free_id = [], max(self._graph.nodes) + 1
        for doorway, door in zip(shell.doorways, shell.objects, strict=True):
            if node := doors.get(frozenset(doorway.rooms)):
                door = node.placed(door.room, door.centre, door.size)
            else:
                door, free_id = replace(door, id=free_id), free_id + 1
            self._objects[door.id] = door
            doorways.append(replace(doorway, object=door.id))
        for room in rooms:
            self._furnish(room)
        self._place_the_rest(rooms)
        objects = tuple(self._objects[id] for id in sorted(self._objects))
        return Home(self._name, rooms, tuple(doorways), objects, character=self._character())

    def _room_of(self, node: Node) -> str:
        """Its own room, or else its holder's. A node that is in none goes in the first."""
        found, seen = [node], {node.id}
        for one in found:
            if one.id in self._graph.rooms:
                return self._graph.rooms[one.id]
            parents = [parent for _, parent in self._graph.parents(one) if parent.id not in seen]
            found += parents
            seen.update(parent.id for parent in parents)
        return next(iter(self._graph.rooms.values()))

    def _arrange_rooms(self) -> dict[frozenset[str], Node]:
        """Add the rooms and doorways. Returns the graph's door for each pair of rooms."""
        names, doors = self._graph.rooms, {}
        # A doorway may have both a door and a jamb. The door comes last, and so is kept.
        for node in sorted(self._graph.things, key=lambda node: node.class_name == "door"):
            pair = frozenset(names[r.id] for r in self._graph.related(node, "BETWEEN") if r.is_room)
            if node.class_name in _DOORS and len(pair) == 2:
                doors[pair] = node
        rooms, waiting = self._builder.rooms, list(self._kinds)
        self._add_room(waiting.pop(0), [])
        while waiting:
            joined = {new: [r for r in rooms if frozenset((r, new)) in doors] for new in waiting}
            new = next((name for name in waiting if joined[name]), waiting[0])
            waiting.remove(new)
            neighbour = self._add_room(new, joined[new]) or self._add_room(new, list(rooms))
            assert neighbour  # The outermost room always has a free side.
            for other in dict.fromkeys([neighbour, *joined[new]]):
                is_open = frozenset((other, new)) not in doors
                with suppress(InputError):  # In a ring of rooms, the last two may share no wall.
                    self._builder.add_door(other, new, DOOR_WIDTH, is_open)
        self._builder.ensure_front_door()
        return doors

    def _add_room(self, name: str, neighbours: list[str]) -> str | None:
        """Put a room against one of these, so that the home stays compact, and say which."""
        sizes = (catalogue().kinds[kind].size for _, kind in self._furniture(name))
        side = round(math.sqrt(8 + 3 * sum(width * depth for width, _, depth in sizes)), 1)
        taken = [room.bounds for room in self._builder.rooms.values()]

        def extent(place: Rect) -> float:
            x0, z0, x1, z1 = zip(place, *taken, strict=True)
            return float(max(x1) - min(x0) + max(z1) - min(z0))

        options: list[tuple[str | None, Rect]] = [] if taken else [(None, Rect(0, 0, side, side))]
        for other in neighbours:
            places = _places_beside(self._builder.rooms[other].bounds, side)
            options += [(other, place) for place in places if not any(map(place.overlaps, taken))]
        if not options:
            return None
        neighbour, bounds = min(options, key=lambda option: extent(option[1]))
        self._builder.add_room(name, self._kinds[name], bounds)
        return neighbour

    def _furniture(self, room: str) -> list[tuple[Node, str]]:
        """What stands on a room's floor, each with its kind in our catalogue."""
        found = []
        for node in self._contents[room]:
            kind = catalogue().also.get(node.class_name, node.class_name)
            if node.class_name == "table" and self._kinds[room] != "kitchen":
                kind = "coffeetable"
            elif node.class_name in ("dresser", "cupboard"):
                kind = "closet" if node.class_name == "dresser" else "kitchencabinet"
            if kind in _furniture_groups():
                found.append((node, kind))
        return found[:MOST_FURNITURE]

    def _furnish(self, room: Room) -> None:
        furnisher = self._builder.furnisher(room.name)
        used: set[int] = set()

        def spare(kind: str) -> list[HomeObject]:
            return [o for o in furnisher.objects if o.kind == kind and o.id not in used]

        def order(pair: tuple[Node, str]) -> tuple[bool, float]:
            width, _, depth = catalogue().kinds[pair[1]].size
            return pair[1] in _COMPANIONS, -width * depth

        for node, kind in sorted(self._furniture(room.name), key=order):
            options = spare(_COMPANIONS.get(kind, kind))
            if not options and kind == "lightswitch":
                furnisher.add_light_switch()
            elif not options:
                furnisher.add(_furniture_groups()[kind])
            if options := options or spare(kind):
                near = [thing.centre for thing in self._close_to(node, room)] or [options[0].centre]
                piece = min(options, key=lambda o: min(math.dist(o.centre, at) for at in near))
                used.add(piece.id)
                thing = node.placed(room.name, piece.centre, piece.size)
                self._objects[node.id] = replace(thing, facing=piece.facing)

    def _close_to(self, node: Node, room: Room) -> list[HomeObject]:
        """The furniture placed so far that a node is CLOSE to, with tables and the like first."""
        near = (self._objects.get(other.id) for other in self._graph.related(node, "CLOSE"))
        found = [o for o in near if o and o.room == room.name and o.size != _SMALL and any(o.size)]
        return sorted(found, key=lambda o: (o.kind != "desk", "SITTABLE" in o.properties))

    def _place_the_rest(self, rooms: tuple[Room, ...]) -> None:
        """Holders come before what they hold. Of things that hold each other, one stands alone."""
        waiting = {
            node.id: (node, room)
            for room in rooms
            for node in self._contents[room.name]
            if node.id not in self._objects
        }
        while waiting:
            chain = [waiting.popitem()[1]]
            while (held := self._holder(chain[-1][0])) and held[1].id in waiting:
                chain.append(waiting.pop(held[1].id))
            for node, room in reversed(chain):
                self._objects[node.id] = self._placed(node, room)

    def _holder(self, node: Node) -> tuple[str, Node] | None:
        is_portable = "GRABBABLE" in node.properties
        options = [
            (relation, parent)
            for relation, parent in self._graph.parents(node)
            if not parent.is_room
            and parent.class_name not in {*STRUCTURE, "character", node.class_name}
            and (is_portable or "GRABBABLE" not in parent.properties)
        ]
        return min(options, key=lambda pair: pair[0], default=None)  # INSIDE before ON.

    def _placed(self, node: Node, room: Room) -> HomeObject:
        if node.class_name in STRUCTURE:
            x, z = room.bounds.centre
            y = {"floor": 0.0, "ceiling": CEILING_HEIGHT}.get(node.class_name, CEILING_HEIGHT / 2)
            return node.placed(room.name, (x, y, z), (0.0, 0.0, 0.0))
        held = self._holder(node)
        holder = self._objects.get(held[1].id) if held else None
        near = [
            o
            for o in self._close_to(node, room)
            if (o.kind in _DOORS) == (node.class_name in _DOORS)
        ]
        support = holder or next(iter(near), None)
        count = self._loads[support.id if support else room.id]
        self._loads[support.id if support else room.id] += 1
        share = count * 0.618 % 1  # The golden ratio spreads any number of things evenly.
        if support is None:
            x, z = _along_walls(room.bounds.grown(-0.15), share)
            return node.placed(room.name, (x, 1.0, z), _SMALL)
        inside = bool(holder and held and held[0] == "INSIDE")
        (x, y, z), (width, height, depth) = support.centre, support.size
        along = 0.8 * ((share + 0.5) % 1 - 0.5)
        x, z = (x + along * width, z) if width > depth else (x, z + along * depth)
        centre = (
            round(x, 3),
            round(y + (0 if inside else (height + _SMALL[1]) / 2), 3),
            round(z, 3),
        )
        thing = node.placed(support.room, centre, _SMALL)
        return replace(thing, holder=holder.id if holder else None, inside=inside)

    def _character(self) -> Character | None:
        graph = self._graph
        node = next((n for n in graph.nodes.values() if n.class_name == "character"), None)
        if node is None:
            return None
        room, lies = self._room_of(node), "LYING" in node.states
        seats = graph.related(node, "ON", "SITTING")
        seats += self._contents[room] if lies or "SITTING" in node.states else []
        able = [seat for seat in seats if ("LIEABLE" if lies else "SITTABLE") in seat.properties]
        able.sort(
            key=lambda seat: (
                seat not in graph.related(node, "ON", "SITTING")
                and seat.class_name not in ("bed", "couch")
            )
        )
        return Character(
            room,
            able[0].id if able else None,
            lies,
            tuple(thing.id for thing in graph.things if node in graph.related(thing, "ON")),
            tuple(o.id for o in graph.related(node, "HOLDS_RH", "HOLDS_LH")[:2] if not o.is_room),
        )


@cache
def _furniture_groups() -> dict[str, str]:
    """For each kind that stands or hangs by itself, the group of the catalogue that it leads."""
    groups = catalogue().groups
    items = {
        kind for g in groups.values() for piece in g.pieces for kind in piece.has + piece.holds
    }
    kinds = {kind: kind for kind in catalogue().kinds if kind not in items}
    return kinds | {group.pieces[0].kind: name for name, group in reversed(groups.items())}


def _places_beside(room: Rect, side: float) -> Iterator[Rect]:
    """Squares against each wall of a room, flush with either of its ends."""
    x0, z0, x1, z1 = room
    corners = [(x, z) for x in (x0 - side, x1) for z in (z0, z1 - side)]
    corners += [(x, z) for z in (z0 - side, z1) for x in (x0, x1 - side)]
    return (Rect(x, z, x + side, z + side) for x, z in corners)


def _along_walls(bounds: Rect, share: float) -> tuple[float, float]:
    x0, z0, x1, z1 = bounds
    corners = [(x0, z0), (x1, z0), (x1, z1), (x0, z1), (x0, z0)]
    wall, part = divmod(4 * share, 1)
    (from_x, from_z), (to_x, to_z) = corners[int(wall) : int(wall) + 2]
    return round(from_x + part * (to_x - from_x), 3), round(from_z + part * (to_z - from_z), 3)
