"""Writing sensors' names on a plan so that none hides another."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from dwellsim.home.model import Home, Rect

SIZE = 0.19  # Metres, as the height of the type.
_CAPITAL, _LETTER = 0.72, 0.55  # The usual widths in bold, as shares of that.
_GAP = 0.13  # From the middle of a sensor's mark.
_MARK = 0.2


class Tag(NamedTuple):
    text: str
    box: Rect


def tag_sensors(
    home: Home, marks: Mapping[int, tuple[float, float]], sheet: Rect
) -> dict[int, Tag]:
    """Each sensor's name where there is room for it, and otherwise its number, for a key."""
    signs = [Rect.around(x, z, _MARK, _MARK) for x, z in marks.values()]
    tags: dict[int, Tag] = {}

    def hidden_by(box: Rect, number: int) -> tuple[int, int]:
        others = (tag.box for other, tag in tags.items() if other != number)
        return sum(map(box.overlaps, others)), sum(map(box.overlaps, signs))

    # Every number gets a place first, so that long names cannot crowd any sensor out.
    for number, (x, z) in marks.items():
        boxes = _beside(x, z, str(number + 1))
        tags[number] = Tag(str(number + 1), min(boxes, key=partial(hidden_by, number=number)))
    for number, (x, z) in marks.items():
        name = home.sensors[number].name
        for box in _beside(x, z, name):
            if sheet.x0 < box.x0 and box.x1 < sheet.x1 and not any(hidden_by(box, number)):
                tags[number] = Tag(name, box)
                break
    return tags


def _beside(x: float, z: float, text: str) -> list[Rect]:
    """Below, above, right and left of a mark, and then at its corners."""
    width = SIZE * sum(_CAPITAL if letter.isupper() else _LETTER for letter in text)
    ways = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))
    across, along = _GAP + width / 2, _GAP + SIZE / 2
    return [Rect.around(x + east * across, z + north * along, width, SIZE) for east, north in ways]
