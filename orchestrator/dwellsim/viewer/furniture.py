"""Furniture as an architect draws it from above.

A symbol is drawn in centimetres around the origin, `w` wide and `d` deep, with its back at the top.
"""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from dwellsim.home.model import HomeObject
from dwellsim.viewer.svg import add

_SOFT = "#e9e6df"
_WOOD = "#efe3cf"
_WATER = "#e4f0f6"
_HUNG_ABOVE = 1.2  # Metres. What hangs higher is drawn dashed, as it lies above the plan's cut.
_NOT_DRAWN = {"door", "doorjamb", "lightswitch", "ceilinglamp", "curtains", "wallpictureframe"}


def is_drawn(thing: HomeObject) -> bool:
    # VirtualHome's chairs can be picked up, too.
    is_small = "GRABBABLE" in thing.properties and "SITTABLE" not in thing.properties
    return any(thing.size) and not (thing.inside or is_small or thing.kind in _NOT_DRAWN)


def draw_furniture(parent: Element, thing: HomeObject, floor: float) -> None:
    (x, y, z), (w, height, d) = thing.centre, thing.size
    turn = 0 if thing.facing is None else (round(thing.facing / 90) * 90 + 180) % 360
    if turn % 180:
        w, d = d, w
    group = add(
        parent,
        "g",
        class_="thing",
        data_object=thing.id,
        aria_label=thing.kind,
        transform=f"translate({x * 100:.0f} {-z * 100:.0f}) rotate({turn})",
    )
    if thing.holder is None and y - height / 2 - floor > _HUNG_ABOVE:
        _box(group, w * 100, d * 100, fill="none", stroke_dasharray="6 5")
    else:
        _SYMBOLS.get(thing.kind, _box)(group, w * 100, d * 100)


def _box(g: Element, w: float, d: float, x: float = 0, y: float = 0, **style: object) -> None:
    add(g, "rect", x=x - w / 2, y=y - d / 2, width=max(w, 1.0), height=max(d, 1.0), **style)


def _oval(g: Element, w: float, d: float, x: float = 0, y: float = 0, **style: object) -> None:
    add(g, "ellipse", cx=float(x), cy=float(y), rx=w / 2, ry=d / 2, **style)


def _bed(g: Element, w: float, d: float) -> None:
    _box(g, w, d, rx=5)
    pillows = 2 if w > 120 else 1
    for number in range(pillows):
        x = (number + 0.5) * w / pillows - w / 2
        _box(g, w / pillows * 0.74, d * 0.16, x, -d * 0.37, rx=8)
    _box(g, w, d * 0.73, y=d * 0.135, rx=5, fill=_SOFT)
    _box(g, w, d * 0.11, y=-d * 0.175)


def _sofa(g: Element, w: float, d: float) -> None:
    _box(g, w, d, rx=10, fill=_SOFT)
    inner = w - 2 * min(16, w / 5)
    seats = max(round(inner / 60), 1)
    for number in range(seats):
        _box(g, inner / seats, d * 0.74, ((number + 0.5) / seats - 0.5) * inner, d * 0.13, rx=6)


def _chair(g: Element, w: float, d: float) -> None:
    _box(g, w * 0.92, d * 0.92, rx=9)
    _box(g, w, d * 0.18, y=-d * 0.41, rx=4, fill=_SOFT)


def _table(g: Element, w: float, d: float) -> None:
    _box(g, w, d, rx=4, fill=_WOOD)


def _cupboard(g: Element, w: float, d: float) -> None:
    _box(g, w, d, fill=_WOOD)
    add(g, "path", d=f"M{-w / 2:.0f} {d / 2 - 6:.0f}h{w:.0f}M0 {d / 2:.0f}v-6")


def _wardrobe(g: Element, w: float, d: float) -> None:
    _box(g, w, d, fill=_WOOD)
    hangers = (f"M{x} {-d * 0.3:.0f}v{d * 0.6:.0f}" for x in range(15 - int(w / 2), int(w / 2), 15))
    add(g, "path", d=f"M{-w / 2:.0f} 0h{w:.0f}{''.join(hangers)}")


def _toilet(g: Element, w: float, d: float) -> None:
    _oval(g, w * 0.88, d * 0.8, y=d * 0.1)
    _oval(g, w * 0.52, d * 0.46, y=d * 0.14, fill=_WATER)
    _box(g, w, d * 0.28, y=-d * 0.36, rx=4)


def _basin(g: Element, w: float, d: float) -> None:
    _box(g, w * 0.9, d * 0.85, rx=min(w, d) * 0.3, fill=_WATER)
    _oval(g, 5, 5)


def _bath(g: Element, w: float, d: float) -> None:
    _box(g, w, d, rx=3)
    _box(g, w - 14, d - 14, rx=min(w, d) * 0.35, fill=_WATER)


def _shower(g: Element, w: float, d: float) -> None:
    _box(g, w, d, fill=_WATER)
    add(g, "path", d=f"M{-w / 2:.0f} {-d / 2:.0f}l{w:.0f} {d:.0f}m0 {-d:.0f}l{-w:.0f} {d:.0f}")
    _oval(g, 10, 10)


def _stove(g: Element, w: float, d: float) -> None:
    _box(g, w, d)
    for x, y in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
        _oval(g, w * 0.3, w * 0.3, x * w * 0.22, y * d * 0.22, fill=_SOFT)


def _fridge(g: Element, w: float, d: float) -> None:
    _box(g, w, d)
    _box(g, w, d * 0.14, y=d * 0.43, fill=_SOFT)
    add(g, "path", d="M0-19v28M-12-12l24 14M12-12l-24 14")


def _washer(g: Element, w: float, d: float) -> None:
    _box(g, w, d)
    _oval(g, w * 0.62, w * 0.62, fill=_WATER)


def _plant(g: Element, w: float, d: float) -> None:
    for turn in range(0, 180, 45):
        _oval(g, w * 1.15, d * 0.34, fill="#d3e4c9", transform=f"rotate({turn})")


def _screen(g: Element, w: float, d: float) -> None:
    _box(g, w, min(d, 8.0), fill="#59606b")


def _rug(g: Element, w: float, d: float) -> None:
    _box(g, w, d, fill="none", stroke_dasharray="2 5")


_SYMBOLS: dict[str, Callable[[Element, float, float], None]] = {
    "bed": _bed,
    "chair": _chair,
    "closet": _wardrobe,
    "toilet": _toilet,
    "sink": _basin,
    "bathtub": _bath,
    "stall": _shower,
    "stove": _stove,
    "fridge": _fridge,
    "plant": _plant,
    "rug": _rug,
    **dict.fromkeys(("sofa", "armchair"), _sofa),
    **dict.fromkeys(("kitchentable", "coffeetable", "desk", "bench", "tvstand"), _table),
    **dict.fromkeys(("cabinet", "nightstand", "bookshelf"), _cupboard),
    **dict.fromkeys(("washingmachine", "dishwasher"), _washer),
    **dict.fromkeys(("tv", "computer"), _screen),
    **dict.fromkeys(("tablelamp", "kettle", "garbagecan", "shower"), _oval),
}
