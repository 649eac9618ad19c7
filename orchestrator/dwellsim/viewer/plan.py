"""One storey's floor plan as SVG, in centimetres with north up.

The page animates these same elements, and finds them by their classes and data attributes.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from xml.etree.ElementTree import Element

from dwellsim.home.model import (
    HEADINGS,
    OUTSIDE,
    STAIR_LANDING,
    STOREY_HEIGHT,
    Doorway,
    Home,
    Rect,
    Room,
    Sensor,
    direction,
)
from dwellsim.home.walls import Wall, sides
from dwellsim.viewer.coverage import Patch
from dwellsim.viewer.furniture import draw_furniture, is_drawn
from dwellsim.viewer.names import SIZE, Tag, name_room
from dwellsim.viewer.palette import FAINT, INK, MARKS, PAPER, mark_of
from dwellsim.viewer.svg import add, canvas, points

_WALL, _OUTER_WALL = 0.1, 0.17  # Metres: across an inner wall, and outwards from a room's edge.
_LINE = "#7d828c"
_FLOOR = "#fcfaf5"
_TILED = dict.fromkeys(("bathroom", "toilet", "laundry", "kitchen"), "#f1f5f7")
_MARK_SPACING = 0.19


def storeys_of(home: Home) -> list[int]:
    return sorted({storey for room in home.rooms for storey in room.storeys})


def extent_of(home: Home) -> Rect:
    x0, z0, x1, z1 = zip(*(room.bounds for room in home.rooms), strict=True)
    return Rect(min(x0), min(z0), max(x1), max(z1))


def draw_storey(
    home: Home,
    storey: int,
    patches: Iterable[Patch] = (),
    heat: Element | None = None,
    tags: Mapping[int, Tag] | None = None,
) -> Element:
    """`heat` is a layer to lay over the furniture, and `tags` are written beside the sensors."""
    extent = extent_of(home).grown(0.4)
    svg = canvas(extent.x0 * 100, -extent.z1 * 100, extent.width * 100, extent.depth * 100 + 50)
    svg.set("data-storey", str(storey))
    rooms = [room for room in home.rooms if storey in room.storeys]
    for room in rooms:
        _rect(svg, room.bounds.grown(_OUTER_WALL), fill=INK)
    for way in home.doorways:
        if way.storey == storey and OUTSIDE in way.rooms:
            size = (way.width - _WALL, _OUTER_WALL + 0.04)
            gap = Rect.around(
                *way.beside(OUTSIDE, _OUTER_WALL / 2), *size[:: -1 if way.heading % 180 else 1]
            )
            _rect(svg, gap, fill=PAPER)
    for room in rooms:
        switches = [o.id for o in home.contents[room.name] if o.kind == "lightswitch"]
        switch = switches[0] if switches else None
        floor = room.bounds.grown(0.02)  # Floors overlap, so no seam shows in a doorway.
        _rect(svg, floor, fill=_TILED.get(room.kind, _FLOOR), class_="floor", data_object=switch)
    _draw_contents(svg, home, rooms, storey)
    if heat is not None:
        svg.append(heat)
    ways = [way for way in home.doorways if way.storey == storey]
    walls = (_wall_path(wall, ways) for room in rooms for wall in sides(room.bounds, storey))
    add(
        svg, "path", d="".join(walls), stroke=INK, stroke_width=_WALL * 100, stroke_linecap="square"
    )
    swings = [_draw_door(svg, home, way) for way in ways]

    cover = add(svg, "g", fill=MARKS["motion"].colour, fill_opacity=0.11, pointer_events="none")
    for patch in patches:
        if patch.storey == storey:
            outline = points((x * 100, -z * 100) for x, z in patch.outline)
            doors = " ".join(map(str, patch.doors)) or None
            add(
                cover,
                "polygon",
                points=outline,
                class_="cover",
                data_sensor=patch.sensor,
                data_doors=doors,
            )
    marks, tags = place_marks(home, storey), tags or {}
    taken = [*filter(None, swings), *(Rect.around(x, z, 0.4, 0.4) for x, z in marks.values())]
    taken += [tag.box for tag in tags.values()]
    for room in rooms:
        furniture = [o.footprint for o in home.contents[room.name] if is_drawn(o)]
        if not room.up:
            name_room(svg, room, [*furniture, *taken])
    for number, (x, z) in marks.items():
        _draw_sensor(svg, home.sensors[number], number, x, z)
    for number, tag in tags.items():
        _draw_tag(svg, tag, mark_of(home.sensors[number].kind).colour)
    _draw_caption(svg, extent, _storey_name(storey) if len(storeys_of(home)) > 1 else "")
    return svg


def _rect(parent: Element, box: Rect, **style: object) -> None:
    x, y, width, height = (100.0 * n for n in (box.x0, -box.z1, box.width, box.depth))
    add(parent, "rect", x=x, y=y, width=width, height=height, **style)


def _wall_path(wall: Wall, ways: Sequence[Doorway]) -> str:
    """The parts of a wall between its doorways."""
    gaps = []
    for way in ways:
        line, along = (way.x, way.z) if wall.heading % 180 else (way.z, way.x)
        is_in_line = way.heading % 180 == wall.heading % 180 and abs(line - wall.line) < _WALL
        if is_in_line and wall.low < along < wall.high:
            gaps += [along - way.width / 2, along + way.width / 2]
    ends = [wall.point(along) for along in (wall.low, *sorted(gaps), wall.high)]
    return "".join(f"{'ML'[n % 2]}{x * 100:.0f} {-z * 100:.0f}" for n, (x, z) in enumerate(ends))


def _draw_contents(svg: Element, home: Home, rooms: Sequence[Room], storey: int) -> None:
    layer = add(svg, "g", fill=PAPER, stroke=_LINE, stroke_width=1.8)
    for room in rooms:
        if room.up:
            _draw_stairs(layer, room, HEADINGS[room.up], storey)
        if room.storey == storey:
            things = filter(is_drawn, home.contents[room.name])
            for thing in sorted(things, key=lambda o: (o.holder is not None, -o.footprint.area)):
                draw_furniture(layer, thing, storey * STOREY_HEIGHT)


def _draw_stairs(layer: Element, room: Room, heading: float, storey: int) -> None:
    x, z = room.bounds.centre
    width, run = room.bounds.width * 100, room.bounds.depth * 100
    if heading % 180:
        width, run = run, width
    half = run / 2 - STAIR_LANDING * 100
    count = max(round(half / 11), 1)
    treads = (
        f"M{-width / 2:.0f} {half * (2 * step / count - 1):.0f}h{width:.0f}"
        for step in range(count + 1)
    )
    # The arrow leads away from this storey.
    turn = heading + 180 * (storey != room.storey)
    flight = add(layer, "g", transform=f"translate({x * 100:.0f} {-z * 100:.0f}) rotate({turn})")
    add(flight, "path", d="".join(treads))
    arrow = f"M0 {half + 25:.0f}V{-half - 30:.0f}m-11 20l11-20l11 20"
    add(flight, "path", d=arrow, fill="none", stroke=INK, stroke_width=2.5)


def _draw_door(svg: Element, home: Home, way: Doorway) -> Rect | None:
    """Returns the floor that it sweeps, if the doorway has a door."""
    (east, north), width = direction(way.heading), way.width - _WALL
    door = home.object(way.object)
    if door.kind != "door":
        return None
    room = home.room(way.rooms[OUTSIDE not in way.rooms])
    # It opens into that room, and its hinge is on the side of the nearer corner.
    mid_x, mid_z = room.bounds.centre
    side = math.copysign(1, (way.x - mid_x) * north - (way.z - mid_z) * east)
    inwards = 1 if room.name == way.rooms[1] else -1
    place = f"translate({way.x * 100:.0f} {-way.z * 100:.0f}) rotate({way.heading})"
    group = add(
        svg,
        "g",
        class_="door",
        data_object=door.id,
        aria_label="door",
        transform=f"{place} scale({side} {inwards})",
        fill="none",
        stroke=INK,
        stroke_width=4,
    )
    leaf, is_open = round(width * 100), "OPEN" in door.states
    arc = f"M{-leaf / 2} 0a{leaf} {leaf} 0 0 1 {leaf} {-leaf}"
    add(group, "path", d=arc, stroke=_LINE, stroke_width=1.2, stroke_dasharray="5 4")
    for state, stroke, shown in (("open", "v", is_open), ("shut", "h", not is_open)):
        line = f"M{leaf / 2} 0{stroke}{-leaf}"
        add(group, "path", d=line, class_=f"leaf-{state}", display=None if shown else "none")
    return Rect.around(*way.beside(room.name, width / 2), width, width)


def place_marks(home: Home, storey: int) -> dict[int, tuple[float, float]]:
    """Where each of this storey's sensors is drawn. Those on one spot move aside."""
    placed: dict[int, tuple[float, float]] = {}
    for number, sensor in enumerate(home.sensors):
        x, y, z = sensor.position
        storeys = home.room(sensor.room).storeys
        if storey == min(storeys, key=lambda level: abs((level + 0.75) * STOREY_HEIGHT - y)):
            around = map(direction, (90, 270, 0, 180, 45, 135, 225, 315))
            spots = [(x, z), *((x + e * 0.21, z + n * 0.21) for e, n in around)]
            free = (
                spot
                for spot in spots
                if all(math.dist(spot, other) >= _MARK_SPACING for other in placed.values())
            )
            placed[number] = next(free, spots[0])
    return placed


def _draw_sensor(svg: Element, sensor: Sensor, number: int, x: float, z: float) -> None:
    mark = mark_of(sensor.kind)
    place = f"translate({x * 100:.0f} {-z * 100:.0f})"
    group = add(svg, "g", class_="sensor", data_sensor=number, transform=place, color=mark.colour)
    add(group, "circle", r=20, fill="none", class_="halo")
    add(group, "path", d=mark.outline, fill=mark.colour, stroke=PAPER, stroke_width=2.5)


def _draw_tag(svg: Element, tag: Tag, colour: str) -> None:
    text = add(svg, "g", font_size=SIZE * 100, font_weight="bold", text_anchor="middle")
    place = {"x": tag.box.centre[0] * 100, "y": -(tag.box.z0 + SIZE / 6) * 100}
    add(text, "text", tag.text, **place, stroke=PAPER, stroke_width=5, stroke_linejoin="round")
    add(text, "text", tag.text, **place, fill=colour)


def _draw_caption(svg: Element, extent: Rect, title: str) -> None:
    left, right, y = extent.x0 * 100 + 23, extent.x1 * 100 - 23, -extent.z0 * 100 + 28
    caption = add(svg, "g", font_size=27, fill=FAINT)
    add(caption, "text", title, x=left, y=y, fill=INK, font_weight="bold")
    add(caption, "text", "2 m", x=right - 212, y=y, text_anchor="end")
    for start, fill in ((right - 200, INK), (right - 100, PAPER)):
        bar = {"x": start, "y": y - 13, "width": 100, "height": 8}
        add(caption, "rect", **bar, fill=fill, stroke=INK, stroke_width=1.5)


def _storey_name(storey: int) -> str:
    return {-1: "Basement", 0: "Ground floor", 1: "Upstairs"}.get(storey, f"Storey {storey}")
