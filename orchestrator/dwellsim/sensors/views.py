"""What each motion sensor can see: its own room, and wedges of others through doorways."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array, kernel, record_type
from dwellsim.engine.script import NONE
from dwellsim.home.model import OUTSIDE, Doorway, Home, Sensor, direction

# The part of one room that lies within `range` of (x, z) and on the inner side of two lines
# through that point, whose normals are (left_x, left_z) and (right_x, right_z). It is hidden while
# either of its doors is shut.
VIEW = record_type(
    room="i8",
    sensor="i8",
    x="f8",
    z="f8",
    floor="f8",
    range="f8",
    left_x="f8",
    left_z="f8",
    right_x="f8",
    right_z="f8",
    first_door="i8",
    second_door="i8",
    sensitivity="f8",
    falloff="f8",  # How much of that is lost at the edge.
    patchiness="f8",
    sees_walking="?",
    sees_standing="?",
    sees_seated="?",
)

_FALLOFF = 0.55
_MOST_DOORWAYS = 2  # Through a third, the wedge is too thin to matter.
_Wedge = tuple[float, float]  # The heading of its middle, and half its width, in degrees.
_ALL_ROUND: _Wedge = (0.0, 180.0)


class Views(NamedTuple):
    views: Array  # Ordered by room.
    first_of_room: Array


def build_views(home: Home) -> Views:
    rows = []
    for number, sensor in enumerate(home.sensors):
        if sensor.kind != "motion":
            continue
        x, _, z = sensor.position
        floor = home.room(sensor.room).floor_height(x, z)
        wedge = (sensor.heading, sensor.field_of_view / 2)
        for room, (middle, half), doorways in _look(home, sensor, sensor.room, wedge, ()):
            normals = (*direction(middle - half + 90), *direction(middle + half - 90))
            doors = [home.object_index[doorway.object] for doorway in doorways]
            place = (home.room_index[room], number, x, z, floor, sensor.range)
            edges = (*(normals if half < 180 else (0,) * 4), *[*doors, NONE, NONE][:2])
            rows.append(
                (*place, *edges, 1.25, _FALLOFF, sensor.patchiness, True, *[not sensor.zones] * 2)
            )
        for zone in sensor.zones:
            floor = home.room(zone.room).floor_height(zone.x, zone.z)
            place = (home.room_index[zone.room], number, zone.x, zone.z, floor, zone.range)
            noticed = [state in zone.notices for state in ("walking", "standing", "seated")]
            response = (zone.sensitivity, 0.0, sensor.patchiness, *noticed)
            rows.append((*place, 0, 0, 0, 0, NONE, NONE, *response))
    views = np.array(sorted(rows), VIEW)
    return Views(views, np.searchsorted(views["room"], np.arange(len(home.room_index) + 1)))


def _look(
    home: Home, sensor: Sensor, room: str, wedge: _Wedge, through: tuple[Doorway, ...]
) -> Iterator[tuple[str, _Wedge, tuple[Doorway, ...]]]:
    yield room, wedge, through
    if len(through) == _MOST_DOORWAYS:
        return
    x, _, z = sensor.position
    for doorway in home.doorways_of[room]:
        if OUTSIDE in doorway.rooms:
            continue
        east, north = direction(doorway.heading + 180 * (room == doorway.rooms[1]))
        ahead = (doorway.x - x) * east + (doorway.z - z) * north
        if not 0 < ahead < sensor.range:
            continue
        aside = (doorway.x - x) * north - (doorway.z - z) * east
        edges = [math.degrees(math.atan2(aside + s * doorway.width / 2, ahead)) for s in (-1, 1)]
        middle = math.degrees(math.atan2(east, north)) + sum(edges) / 2
        if narrowed := _overlap(wedge, (middle, (edges[1] - edges[0]) / 2)):
            yield from _look(home, sensor, doorway.beyond(room), narrowed, (*through, doorway))


def _overlap(wide: _Wedge, gap: _Wedge) -> _Wedge | None:
    if wide[1] >= _ALL_ROUND[1]:
        return gap
    offset = (gap[0] - wide[0] + 180) % 360 - 180
    low, high = max(-wide[1], offset - gap[1]), min(wide[1], offset + gap[1])
    return (wide[0] + (low + high) / 2, (high - low) / 2) if low < high else None


@kernel
def distance_in_view(views: Array, index: int, x: float, z: float) -> float:
    """How far out a point is, as a share of the range. Over 1 if it is not in view."""
    view = views[index]
    east, north = x - view.x, z - view.z
    if (
        min(east * view.left_x + north * view.left_z, east * view.right_x + north * view.right_z)
        < 0
    ):
        return 2.0
    return float(math.sqrt(east * east + north * north) / view.range)


@kernel
def crossing(
    views: Array, index: int, x0: float, z0: float, x1: float, z1: float
) -> tuple[float, float]:
    """The shares of a straight walk at which it enters and leaves a view. Reversed if it misses."""
    view = views[index]
    east, north, along_x, along_z = x0 - view.x, z0 - view.z, x1 - x0, z1 - z0
    length_squared = along_x * along_x + along_z * along_z + 1e-12
    nearest = -(east * along_x + north * along_z) / length_squared
    half_squared = nearest**2 - (east * east + north * north - view.range**2) / length_squared
    if half_squared <= 0:
        return 1.0, 0.0
    enters = max(nearest - math.sqrt(half_squared), 0.0)
    leaves = min(nearest + math.sqrt(half_squared), 1.0)
    for normal_x, normal_z in ((view.left_x, view.left_z), (view.right_x, view.right_z)):
        inside, rate = east * normal_x + north * normal_z, along_x * normal_x + along_z * normal_z
        if rate > 0:
            enters = max(enters, -inside / rate)
        elif rate < 0:
            leaves = min(leaves, -inside / rate)
        elif inside < 0:
            return 1.0, 0.0
    return enters, leaves
