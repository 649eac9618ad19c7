"""Writing the names of rooms and sensors on a plan, where they hide the least."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple
from xml.etree.ElementTree import Element

from dwellsim.home.model import Home, Rect, Room
from dwellsim.viewer.palette import FAINT, INK
from dwellsim.viewer.svg import add

_LARGEST, SIZE = 0.29, 0.19  # Metres, as the height of a room's type and of a sensor's.
_LETTER, _BOLD, _CAPITAL = 0.54, 0.55, 0.72  # Letters' usual widths, as shares of that.
_LINE = 1.1
_TRIES = 11  # Places along each side of the room.
_GAP = 0.13  # From the middle of a sensor's mark.
_MARK = 0.2


def name_room(svg: Element, room: Room, obstacles: Sequence[Rect]) -> None:
    floor = room.bounds.grown(-0.1)
    name = textwrap.wrap(room.name, 14, max_lines=2, placeholder="…") or [""]
    area = [f"{room.bounds.area:.0f} m²"] if min(floor.width, floor.depth) > 2.2 else []
    letters = max(map(len, name + area)) * _LETTER or 1
    is_upright = floor.width < letters * _LARGEST * 0.75 and floor.depth > floor.width
    size = min(_LARGEST, max(floor.depth if is_upright else floor.width, 0.1) / letters)
    width, depth = letters * size, len(name + area) * size * _LINE
    x, z = _clearest(floor, *((depth, width) if is_upright else (width, depth)), obstacles)
    label = add(
        svg,
        "g",
        transform=f"translate({x * 100:.0f} {-z * 100:.0f}) rotate({-90 * is_upright})",
        font_size=size * 100,
        text_anchor="middle",
        fill=INK,
        pointer_events="none",
    )
    for number, line in enumerate(name + area):
        y = ((number + 0.75) * size * _LINE - depth / 2) * 100
        style = {"fill": FAINT, "font_size": size * 78} if number == len(name) else {}
        add(label, "text", line, y=y, **style)


def _clearest(
    floor: Rect, width: float, depth: float, obstacles: Sequence[Rect]
) -> tuple[float, float]:
    near = [box for box in obstacles if box.overlaps(floor)]

    def cost(spot: tuple[float, float]) -> float:
        text = Rect.around(*spot, width, depth)
        hidden = sum(
            max(min(text.x1, box.x1) - max(text.x0, box.x0), 0)
            * max(min(text.z1, box.z1) - max(text.z0, box.z0), 0)
            for box in near
        )
        return hidden + 0.02 * math.dist(spot, floor.centre)

    (x, z), shares = floor.centre, [n / (_TRIES - 1) - 0.5 for n in range(_TRIES)]
    across = [x + share * max(floor.width - width, 0) for share in shares]
    along = [z + share * max(floor.depth - depth, 0) for share in shares]
    return min(product(across, along), key=cost)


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
    width = SIZE * sum(_CAPITAL if letter.isupper() else _BOLD for letter in text)
    ways = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))
    across, along = _GAP + width / 2, _GAP + SIZE / 2
    return [Rect.around(x + east * across, z + north * along, width, SIZE) for east, north in ways]
