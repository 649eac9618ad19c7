"""The positions at which a group of furniture would fit in a room, and how good each is."""

import math
from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array, kernel, record_type

SIDES = (0, 90, 180, 270)  # The heading of a group that stands against each wall.

# (x, z) is the middle of the group's back edge, and `side` counts through SIDES. The boxes are
# x0, z0, x1, z1. `cost` is lower for a better position.
POSITION = record_type(
    x="f8", z="f8", side="i8", footprint="4f8", clearance="4f8", is_view_blocked="?", cost="f8"
)

_EASTS, _NORTHS = (0.0, 1.0, 0.0, -1.0), (1.0, 0.0, -1.0, 0.0)
_SPACING = 0.1  # Between the positions that are tried along a wall.
_OFF_CENTRE = (0.0, -0.4, 0.4, -0.9, 0.9)  # For a group that stands free.
_TOLERANCE = 1e-6
_Box = tuple[float, float, float, float]

# What a group's cost measures.
MIDDLE, CORNER, NEAR, FACING = range(4)


class Request(NamedTuple):
    width: float
    depth: float
    clear: float  # The space to keep in front or, if it is free, all round.
    is_free: bool
    wants: int
    x: float  # Of the object that it wants to be near or to face, and the way that that one faces.
    z: float
    east: float
    north: float


def find_positions(room: _Box, request: Request, taken: list[float], clear: list[float]) -> Array:
    """POSITION records. `taken` and `clear` hold the edges of one box after another."""
    most = int(2 * (room[2] - room[0] + room[3] - room[1]) / _SPACING) + 2 * len(_OFF_CENTRE) ** 2
    positions, boxes = np.empty(most, POSITION), np.array(taken + clear, float).reshape(-1, 4)
    return positions[: _find(room, request, boxes, len(taken) // 4, positions)]


@kernel
def _find(room: _Box, request: Request, boxes: Array, taken: int, out: Array) -> int:
    width, depth, clear, is_free, wants, other_x, other_z, other_east, other_north = request
    middle_x, middle_z, count = (room[0] + room[2]) / 2, (room[1] + room[3]) / 2, 0
    for side in (0, 2, 1, 3):
        east, north, axis = _EASTS[side], _NORTHS[side], side % 2
        low, high = room[axis] + width / 2, room[axis + 2] - width / 2
        stops = int((high - low) / _SPACING) + 2 if high >= low - _TOLERANCE else 0
        if is_free:
            stops = 25 if side < 2 else 0
        for stop in range(stops):
            along = high if stop == stops - 1 else low + _SPACING * stop
            wall = room[side // 2 * 2 + 1 - axis]
            x, z = (wall, along) if axis else (along, wall)
            if is_free:
                x = middle_x - east * depth / 2 + _OFF_CENTRE[stop // 5]
                z = middle_z - north * depth / 2 + _OFF_CENTRE[stop % 5]
            footprint = x0, z0, x1, z1 = _box(x, z, side, depth / 2, width, depth)
            clearance = _box(x, z, side, depth + clear / 2, width, clear)
            if is_free:
                clearance = (x0 - clear, z0 - clear, x1 + clear, z1 + clear)
            if not (
                _fits(footprint, room, boxes, len(boxes)) and _fits(clearance, room, boxes, taken)
            ):
                continue
            row, count = out[count], count + 1
            row.x, row.z, row.side = x, z, side
            for edge in range(4):
                row.footprint[edge], row.clearance[edge] = footprint[edge], clearance[edge]
            x, z = (x0 + x1) / 2, (z0 + z1) / 2
            view = _box(x, z, side, 10.0, 0.9, 20.9)
            row.is_view_blocked = not _fits(view, view, boxes, len(boxes))
            if wants == CORNER:
                row.cost = 2 * (
                    min(abs(x0 - room[0]), abs(x1 - room[2]))
                    + min(abs(z0 - room[1]), abs(z1 - room[3]))
                )
            elif wants == FACING:
                aside = (x - other_x) * other_north - (z - other_z) * other_east
                row.cost = 3 * (east * other_east + north * other_north) + abs(aside)
            elif wants == NEAR:
                row.cost = math.hypot(x - other_x, z - other_z)
            else:
                row.cost = 0.6 * math.hypot(x - middle_x, z - middle_z)
    return count


@kernel
def _box(x: float, z: float, side: int, ahead: float, width: float, depth: float) -> _Box:
    """One whose middle is so far ahead of a point."""
    x, z = x + _EASTS[side] * ahead, z + _NORTHS[side] * ahead
    half_x, half_z = (depth / 2, width / 2) if side % 2 else (width / 2, depth / 2)
    return x - half_x, z - half_z, x + half_x, z + half_z


@kernel
def _fits(box: _Box, room: _Box, others: Array, count: int) -> bool:
    """Whether a box is in the room, and overlaps none of the first `count` of the others."""
    x0, z0, x1, z1 = box
    for other in range(count):
        across = x0 < others[other, 2] - _TOLERANCE and x1 > others[other, 0] + _TOLERANCE
        if across and z0 < others[other, 3] - _TOLERANCE and z1 > others[other, 1] + _TOLERANCE:
            return False
    return min(x0 - room[0], z0 - room[1], room[2] - x1, room[3] - z1) > -_TOLERANCE
