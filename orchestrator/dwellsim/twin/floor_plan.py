"""A floor plan for any tree of rooms.

The passages run east in a line. Rooms stand side by side along them, to the north and the south,
and each is as wide as the rooms behind it together, so that no two can overlap.
"""

from typing import Any

from dwellsim._base.errors import InputError
from dwellsim.home.model import OUTSIDE, Home
from dwellsim.home.plan import LONGEST_WALL, MOST_ROOMS
from dwellsim.simulation.homefile import HomeFile, home_from
from dwellsim.twin.names import DAY_ROOMS, PASSAGES
from dwellsim.twin.rooms import PlannedRoom, add_room

Entry = dict[str, Any]  # Some keys of a home file.

# Metres along the hall, and away from it.
_SIZES = {
    **dict.fromkeys(("livingroom", "studio"), (4.4, 5.2)),
    **dict.fromkeys(("kitchen", "diningroom", "office", "other"), (3.3, 3.7)),
    **dict.fromkeys(("laundry", "storage", "entrance", "hall"), (2.0, 2.3)),
    "bedroom": (4.1, 4.5),
    "bathroom": (2.4, 3.0),
    "toilet": (1.4, 1.9),
    "stairs": (4.2, 0),
}
_HALL_WIDTH = 1.5
_EXIT_WALL = 1.2  # Kept free in a room that has a door to the outside.
_USUAL_FURNITURE = 5  # Pieces that those sizes hold.


def floor_plan(rooms: list[PlannedRoom], furniture: dict[str, list[str]]) -> tuple[Entry, Home]:
    """The `rooms` and `doors` of a home file. The rooms grow until their furniture fits."""
    for attempt in range(7):
        plan = _Plan(rooms, furniture, 1.1**attempt).entries
        if len(plan["rooms"]) > MOST_ROOMS:
            cause = f"with their halls, they are more than {MOST_ROOMS}"
            break
        try:
            return plan, home_from(HomeFile.model_validate(plan))
        except InputError as error:
            cause = error.cause
    raise InputError(f"found no floor plan for these rooms ({cause}); write the home file by hand")


def _may_be_the_front(door: str) -> bool:
    return not {"back", "side", "garden", "patio", "balcony"} & {*door.replace("door", "").split()}


class _Plan:
    def __init__(
        self, rooms: list[PlannedRoom], furniture: dict[str, list[str]], scale: float
    ) -> None:
        self._all, self._furniture, self._scale = list(rooms), furniture, scale
        self._hall = round(_HALL_WIDTH * scale**2, 1)  # Last of all, a hall can hold a bed.
        self._rooms: dict[str, Entry] = {}
        exits = [room for room in rooms if room.exits]
        main = (room for room in exits if any(_may_be_the_front(s.place) for s in room.exits))
        front = rooms[0] if rooms[0].exits else next(main, rooms[0])
        self._doors: list[Any] = [[front.name, OUTSIDE]]
        self._east = 0.0
        self._previous: PlannedRoom | None = None
        for passage in (room for room in rooms if room.parent is None):
            waiting = self._behind(passage)
            while waiting := self._add_passage(passage, waiting):  # A wall has a longest length.
                storey, passage = passage.storey, add_room(self._all, "hall", "hall")
                passage.storey = storey
        self._doors += [[room.name, OUTSIDE] for room in exits if room is not front]
        self.entries = {"rooms": self._rooms, "doors": self._doors}

    def _add_passage(self, passage: PlannedRoom, rooms: list[PlannedRoom]) -> list[PlannedRoom]:
        """Add it with as many of its rooms as fit along it, and return the rest."""
        ends, rest = {1: self._east, -1: self._east}, []
        latest: dict[int, PlannedRoom] = {}
        for room in rooms:
            # The day rooms stand together, so that they can open into each other.
            side = 1 if room.kind in DAY_ROOMS else min(ends, key=ends.__getitem__)
            if ends[side] + self._width(room) + _EXIT_WALL - self._east > LONGEST_WALL:
                rest.append(room)
                continue
            self._add_room(room, passage, ends[side], self._hall * (side > 0), side)
            if side in latest and {room.kind, latest[side].kind} <= {*DAY_ROOMS}:
                self._join(latest[side], room)
            ends[side], latest[side] = ends[side] + self._width(room), room
        length = max(ends.values()) - self._east + _EXIT_WALL * bool(passage.exits)
        least = round(_SIZES[passage.kind][0] * self._scale**2, 1)
        length = max(length, least, min(len(passage.motion), 6))
        self._place(passage, self._east, 0, length, self._hall)
        if self._previous:
            self._join(self._previous, passage)
        self._east, self._previous = self._east + length, passage
        return rest

    def _add_room(
        self, room: PlannedRoom, parent: PlannedRoom, x: float, z: float, side: int
    ) -> None:
        depth = round(_SIZES[room.kind][1] * self._growth(room), 1)
        self._place(room, x, z - depth * (side < 0), self._width(room), depth)
        self._join(parent, room)
        for child in self._behind(room):
            self._add_room(child, room, x, z + side * depth, side)
            x += self._width(child)

    def _place(self, room: PlannedRoom, x: float, z: float, width: float, depth: float) -> None:
        at, size = [round(x, 1), round(z, 1)], [round(width, 1), round(depth, 1)]
        entry: Entry = {"type": room.kind, "at": at, "size": size}
        entry |= {"storey": room.storey} if room.storey else {}
        entry |= {"up": "east"} if room.kind == "stairs" else {}
        self._rooms[room.name] = entry | {"furniture": self._furniture.get(room.name, [])}

    def _join(self, first: PlannedRoom, second: PlannedRoom) -> None:
        is_open = {first.kind, second.kind} <= {*PASSAGES, *DAY_ROOMS}
        may_be_on_it = ("door",) if second.kind == "kitchen" else ("door", "")
        has_contact = any(s.kind == "door" and s.object in may_be_on_it for s in second.sensors)
        pair = [first.name, second.name]
        opening = {"between": pair, "open_plan": True, "width": 1}
        self._doors.append(opening if is_open and not has_contact else pair)

    def _behind(self, room: PlannedRoom) -> list[PlannedRoom]:
        return [other for other in self._all if other.parent is room]

    def _growth(self, room: PlannedRoom) -> float:
        pieces = len(self._furniture.get(room.name, ())) + len(self._behind(room))
        return float(self._scale * max(pieces / _USUAL_FURNITURE, 1) ** 0.3)

    def _width(self, room: PlannedRoom) -> float:
        behind = sum(map(self._width, self._behind(room))) + _EXIT_WALL * bool(room.exits)
        return round(max(_SIZES[room.kind][0] * self._growth(room), behind), 1)
