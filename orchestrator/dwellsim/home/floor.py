"""Where in a room a person can stand."""

from collections.abc import Sequence

import numpy as np

from dwellsim._base.compiled import Array, kernel

BODY_RADIUS = 0.2
_CELL = 0.1
_ACROSS = (-1, 1, 0, 0)  # The steps to a cell's neighbours; reversed, those along the other axis.


class Floor:
    """The largest connected part of a room that is clear of walls and furniture, as a grid.

    Lists of boxes hold the x0, z0, x1 and z1 of one after another. This runs some forty times for
    each home, and with scipy's `label` it took three times as long.
    """

    def __init__(self, bounds: Sequence[float], obstacles: Sequence[float]) -> None:
        self._x, self._z = bounds[0] + BODY_RADIUS, bounds[1] + BODY_RADIUS
        width, depth = bounds[2] - BODY_RADIUS - self._x, bounds[3] - BODY_RADIUS - self._z
        self._parts = np.zeros((int(width / _CELL) + 1, int(depth / _CELL) + 1), np.int32)
        pending = np.empty((self._parts.size, 2), np.int32)
        self._largest = _label(self._parts, self._x, self._z, np.array(obstacles, float), pending)

    def reaches(self, boxes: Sequence[float]) -> bool:
        """Whether some of it is in each of the boxes."""
        return _reaches(self._parts, self._largest, self._x, self._z, np.array(boxes, float))

    def nearest(self, points: Array) -> Array:
        """For each (x, z), the nearest place to stand. Anywhere, in a room with no such place."""
        nearest = np.empty_like(points)
        _find_nearest(self._parts, self._largest, self._x, self._z, points, nearest)
        return nearest


@kernel
def _label(parts: Array, x: float, z: float, obstacles: Array, pending: Array) -> int:
    """Number the connected parts of the clear floor from 1, and return that of the largest."""
    for box in range(0, len(obstacles), 4):
        for i in _cells(obstacles, box, x, BODY_RADIUS, parts.shape[0]):
            for j in _cells(obstacles, box + 1, z, BODY_RADIUS, parts.shape[1]):
                parts[i, j] = -1
    rows, columns = parts.shape
    label, largest, most = 0, 1, 0
    for first_i in range(rows):
        for first_j in range(columns):
            if parts[first_i, first_j]:
                continue
            label, done, size = label + 1, 0, 1
            parts[first_i, first_j], pending[0, 0], pending[0, 1] = label, first_i, first_j
            while done < size:
                i, j, done = pending[done, 0], pending[done, 1], done + 1
                for side in range(4):
                    row, column = i + _ACROSS[side], j + _ACROSS[3 - side]
                    if 0 <= row < rows and 0 <= column < columns and not parts[row, column]:
                        parts[row, column], pending[size, 0], pending[size, 1] = label, row, column
                        size += 1
            if size > most:
                largest, most = label, size
    return largest


@kernel
def _reaches(parts: Array, label: int, x: float, z: float, boxes: Array) -> bool:
    for box in range(0, len(boxes), 4):
        is_reached = False
        for i in _cells(boxes, box, x, 0.0, parts.shape[0]):
            for j in _cells(boxes, box + 1, z, 0.0, parts.shape[1]):
                is_reached |= parts[i, j] == label
        if not is_reached:
            return False
    return True


@kernel
def _find_nearest(parts: Array, label: int, x: float, z: float, points: Array, out: Array) -> None:
    rows, columns = parts.shape
    for point in range(len(points)):
        row = min(max(int((points[point, 0] - x) / _CELL + 0.5), 0), rows - 1)
        column = min(max(int((points[point, 1] - z) / _CELL + 0.5), 0), columns - 1)
        best_i, best_j, least = row, column, (rows + columns) ** 2
        for step in range(2 * rows):  # Rows in order of their distance, until none can be nearer.
            i = row + (step + 1) // 2 * (1 - step % 2 * 2)
            if (i - row) ** 2 >= least:
                break
            for j in range(columns if 0 <= i < rows else 0):
                distance = (i - row) ** 2 + (j - column) ** 2
                if distance < least and parts[i, j] == label:
                    best_i, best_j, least = i, j, distance
        out[point, 0], out[point, 1] = x + best_i * _CELL, z + best_j * _CELL


@kernel
def _cells(boxes: Array, edge: int, origin: float, margin: float, count: int) -> range:
    """Along one axis, the cells within `margin` of the box whose lower edge is at that index."""
    low, high = boxes[edge] - margin - origin, boxes[edge + 2] + margin - origin
    return range(max(-int(-low // _CELL), 0), min(int(high // _CELL) + 1, count))
