"""Writing sensors' names on a plan so that none hides another."""

from collections.abc import Mapping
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
    taken = [Rect.around(x, z, _MARK, _MARK) for x, z in marks.values()]
    tags = {}
    for number, (x, z) in marks.items():
        options = [
            Tag(text, box)
            for text in (home.sensors[number].name, str(number + 1))
            for box in _beside(x, z, SIZE * sum(_CAPITAL if c.isupper() else _LETTER for c in text))
            if sheet.x0 < box.x0 and box.x1 < sheet.x1
        ]
        clear = (tag for tag in options if not any(map(tag.box.overlaps, taken)))
        tags[number] = next(clear, options[-1])
        taken.append(tags[number].box)
    return tags


def _beside(x: float, z: float, width: float) -> list[Rect]:
    """Below, above, right and left of a mark, and then at its corners."""
    ways = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))
    across, along = _GAP + width / 2, _GAP + SIZE / 2
    return [Rect.around(x + east * across, z + north * along, width, SIZE) for east, north in ways]
