"""Writing a room's name where it hides the least."""

import math
import textwrap
from collections.abc import Sequence
from itertools import product
from xml.etree.ElementTree import Element

from dwellsim.home.model import Rect, Room
from dwellsim.viewer.palette import FAINT, INK
from dwellsim.viewer.svg import add

_LARGEST = 0.29  # Metres, as the height of the type.
_LETTER = 0.54  # A letter's usual width, as a share of that.
_LINE = 1.1
_TRIES = 11  # Places along each side of the room.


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
