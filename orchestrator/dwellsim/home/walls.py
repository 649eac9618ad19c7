"""The parts of walls in which a doorway could go."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dwellsim.home.model import HEADINGS, STAIR_LANDING, Rect, Room, direction

TOUCHING = 0.011  # Typed coordinates are rounded, so edges this close count as one wall.


class Wall(NamedTuple):
    heading: float  # Out of the first room.
    line: float  # Its z if it runs east to west, else its x.
    low: float  # Its ends, in the other coordinate.
    high: float
    storey: int

    @property
    def length(self) -> float:
        return self.high - self.low

    def point(self, along: float) -> tuple[float, float]:
        return (self.line, along) if self.heading % 180 else (along, self.line)


def sides(bounds: Rect, storey: int) -> list[Wall]:
    x0, z0, x1, z1 = bounds
    return [
        Wall(180, z0, x0, x1, storey),
        Wall(270, x0, z0, z1, storey),
        Wall(90, x1, z0, z1, storey),
        Wall(0, z1, x0, x1, storey),
    ]


def level_sides(room: Room, storey: int) -> list[Wall]:
    """The walls beside level floor. On stairs, those of the landing on this storey."""
    if not room.up:
        return sides(room.bounds, storey)
    outward = (HEADINGS[room.up] + 180 * (storey == room.storey)) % 360
    east, north = direction(outward)
    x0, z0, x1, z1 = room.bounds
    landing = Rect(
        x1 - STAIR_LANDING if east > 0 else x0,
        z1 - STAIR_LANDING if north > 0 else z0,
        x0 + STAIR_LANDING if east < 0 else x1,
        z0 + STAIR_LANDING if north < 0 else z1,
    )
    return [wall for wall in sides(landing, storey) if wall.heading != (outward + 180) % 360]


def shared_wall(first: Room, second: Room) -> Wall | None:
    walls = [
        ours._replace(low=max(ours.low, theirs.low), high=min(ours.high, theirs.high))
        for storey in first.storeys
        if storey in second.storeys
        for ours in level_sides(first, storey)
        for theirs in level_sides(second, storey)
        if _back_to_back(ours, theirs)
    ]
    longest = max(walls, key=lambda wall: wall.length, default=None)
    return longest if longest and longest.length > 0 else None


def outer_walls(room: Room, rooms: Sequence[Room]) -> Iterator[Wall]:
    neighbours = [
        wall
        for other in rooms
        if other is not room and room.storey in other.storeys
        for wall in sides(other.bounds, room.storey)
    ]
    for wall in level_sides(room, room.storey):
        low = wall.low
        for cover in sorted((w for w in neighbours if _back_to_back(wall, w)), key=lambda w: w.low):
            if min(cover.low, wall.high) > low:
                yield wall._replace(low=low, high=min(cover.low, wall.high))
            low = max(low, cover.high)
        if low < wall.high:
            yield wall._replace(low=low)


def _back_to_back(ours: Wall, theirs: Wall) -> bool:
    return abs(ours.heading - theirs.heading) == 180 and abs(ours.line - theirs.line) < TOUCHING
