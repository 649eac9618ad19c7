"""Where in a room a person can stand."""

from collections.abc import Iterable

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.home.model import HomeObject, Rect, Room

BODY_RADIUS = 0.2
_CELL = 0.1
_WALKED_THROUGH = {"door", "doorjamb", "stall", "rug", "curtains", "window"}


def is_obstacle(thing: HomeObject, room: Room) -> bool:
    if thing.holder is not None or thing.kind in _WALKED_THROUGH:
        return False
    bottom = thing.centre[1] - thing.size[1] / 2 - room.floor_height(*thing.centre[::2])
    return bottom < 0.9 and thing.size[1] > 0.15 and min(thing.size[0], thing.size[2]) > 0.15


class Floor:
    """The largest connected part of a room that is clear of walls and furniture, as a grid."""

    def __init__(self, bounds: Rect, obstacles: Iterable[Rect]) -> None:
        from scipy import ndimage  # Slow to import, and reading a dataset needs none of it.

        self._area = bounds.grown(-BODY_RADIUS)
        shape = (int(self._area.width / _CELL) + 1, int(self._area.depth / _CELL) + 1)
        clear = np.ones(shape, bool)
        for obstacle in obstacles:
            clear[self._cells(obstacle.grown(BODY_RADIUS))] = False
        parts, count = ndimage.label(clear)
        if count > 1:
            clear = parts == 1 + np.bincount(parts.ravel())[1:].argmax()
        self._free: Array = clear

    def reaches(self, area: Rect) -> bool:
        return bool(self._free[self._cells(area)].any())

    def nearest(self, points: Array) -> Array:
        """For each (x, z), the nearest place to stand. Anywhere, in a room with no such place."""
        from scipy import ndimage

        origin = np.array(self._area[:2])
        cells = np.rint((points - origin) / _CELL).astype(int)
        cells = cells.clip(0, np.array(self._free.shape) - 1)
        if self._free.any():
            closest = ndimage.distance_transform_edt(
                ~self._free, return_distances=False, return_indices=True
            )
            cells = closest[:, cells[:, 0], cells[:, 1]].T
        return np.asarray(origin + cells * _CELL)

    def _cells(self, area: Rect) -> tuple[slice, slice]:
        def span(low: float, high: float) -> slice:
            return slice(max(-int(-low // _CELL), 0), max(int(high // _CELL) + 1, 0))

        x, z = self._area[:2]
        return span(area.x0 - x, area.x1 - x), span(area.z0 - z, area.z1 - z)
