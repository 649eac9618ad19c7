"""A floor plan while it is being invented: rooms and doors, with no furniture yet."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from dwellsim.home.builder import HomeBuilder
from dwellsim.home.model import OUTSIDE, Compass, Home, Rect

_NAMES = {"livingroom": "living room", "diningroom": "dining room"}
_DOORSTEP = 1.2  # The depth of ground that a door to outside needs.


class Space(NamedTuple):
    kind: str
    box: Rect
    storey: int


class Sketch:
    """It is drawn with the front door to the south, and mirrored and turned when it is built."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.rooms: dict[str, Space] = {}
        self.gets: dict[str, Sequence[str]] = {}  # Furniture, in place of a room's usual list.
        self._doors: list[tuple[str, str, float | None, bool]] = []
        self._counts: Counter[str] = Counter()
        self._open_ground: list[Rect] = []

    def count(self, kind: str) -> int:
        return sum(space.kind == kind for space in self.rooms.values())

    def length(self, low: float, high: float) -> float:
        return round(self.random.uniform(low, high), 1)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def room(self, kind: str, *corners: float, storey: int = 0, name: str = "") -> str:
        """Add a room between two opposite corners, x, z, x, z, and return its name."""
        name = name or _NAMES.get(kind, kind)
        self._counts[name] += 1
        name = name if self._counts[name] == 1 else f"{name} {self._counts[name]}"
        (x0, x1), (z0, z1) = sorted(corners[::2]), sorted(corners[1::2])
        self.rooms[name] = Space(kind, Rect(x0, z0, x1, z1), storey)
        return name

    def door(self, first: str, second: str) -> None:
        self._doors.append((first, second, None, False))

    def opening(self, first: str, second: str, width: float | None = None) -> None:
        """A doorway with no door. By default it takes the whole wall."""
        self._doors.append((first, second, width, True))

    def outer_door(self, room: str) -> None:
        """A door to outside, if the room has an outer wall. No annex may then hem it in."""
        if ground := self._free_ground(room, 1.0, _DOORSTEP):
            self._open_ground += ground
            self.door(room, OUTSIDE)

    def annex(
        self,
        host: str,
        kind: str,
        along: float,
        out: float,
        name: str = "",
        opening: float | None = None,
    ) -> None:
        """A room on an outer wall of `host`, if there is space, with a door or an `opening`."""
        if options := self._free_ground(host, along, out):
            box = min(options, key=lambda box: self._outline(box) + self.random.random())
            room = self.room(kind, *box, storey=self.rooms[host].storey, name=name)
            self._doors.append((host, room, opening, opening is not None))

    def build(self, name: str) -> Home:
        flip_x, flip_z, swap = (self.chance(0.5) for _ in range(3))
        ways: list[Compass] = ["east", "west"] if swap else ["north", "south"]

        def turned(box: Rect) -> Rect:
            x0, x1 = (-box.x1, -box.x0) if flip_x else (box.x0, box.x1)
            z0, z1 = (-box.z1, -box.z0) if flip_z else (box.z0, box.z1)
            return Rect(z0, x0, z1, x1) if swap else Rect(x0, z0, x1, z1)

        boxes = [turned(space.box) for space in self.rooms.values()]
        west, south = min(box.x0 for box in boxes), min(box.z0 for box in boxes)
        builder = HomeBuilder(name, self.random)
        builder.gets = self.gets
        for (room, (kind, _, storey)), box in zip(self.rooms.items(), boxes, strict=True):
            bounds = Rect(box.x0 - west, box.z0 - south, box.x1 - west, box.z1 - south)
            builder.add_room(room, kind, bounds, storey, ways[flip_z] if kind == "stairs" else None)
        for first, second, width, open_plan in self._doors:
            builder.add_door(first, second, width, open_plan)
        return builder.build()

    def _free_ground(self, host: str, along: float, out: float) -> list[Rect]:
        """The boxes of that size, at either end of each of a room's walls, that overlap nothing."""
        _, (x0, z0, x1, z1), storey = self.rooms[host]
        options = [
            Rect(x, z, x + along, z + out) for x in (x0, x1 - along) for z in (z0 - out, z1)
        ] * (along <= x1 - x0 + 0.01)
        options += [
            Rect(x, z, x + out, z + along) for z in (z0, z1 - along) for x in (x0 - out, x1)
        ] * (along <= z1 - z0 + 0.01)
        taken = [s.box for s in self.rooms.values() if s.storey == storey] + self._open_ground
        return [box for box in options if not any(map(box.overlaps, taken))]

    def _outline(self, added: Rect) -> float:
        """The width plus the depth of the plan with one more box. Less is more compact."""
        x0, z0, x1, z1 = zip(added, *(space.box for space in self.rooms.values()), strict=True)
        return float(max(x1) - min(x0) + max(z1) - min(z0))
