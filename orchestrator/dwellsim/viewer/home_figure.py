"""A home as one drawing, and the parts of a sheet that an episode's drawing shares."""

from collections.abc import Sequence
from os import PathLike
from xml.etree.ElementTree import Element

from dwellsim.home.model import Home
from dwellsim.simulation.homefile import load_home
from dwellsim.viewer.coverage import covered
from dwellsim.viewer.palette import INK, PAPER, mark_of
from dwellsim.viewer.plan import draw_storey, extent_of, place_marks, storeys_of
from dwellsim.viewer.sensor_names import tag_sensors
from dwellsim.viewer.svg import Drawing, add, canvas, markup

PIXELS_PER_CM = 0.5
_KEY_ROW = 22
_FEW_SENSORS = 16


def draw_home(
    home: Home | str | PathLike[str],
    *,
    coverage: bool = False,
    names: bool | None = None,
    motion: str = "pir",
) -> Drawing:
    """Draw a home's storeys side by side, with its sensors.

    Args:
        home: A home, or its file.
        coverage: Shade what the motion sensors see when every door is open.
        names: Write the sensors' names. By default they are written if there are few. A name
            for which there is no room goes in the key, under a number.
        motion: The model of motion sensors that `coverage` assumes.

    Returns:
        A drawing that shows itself in a notebook, and has `save(path)`.
    """
    home = load_home(home)
    patches = list(covered(home, motion)) if coverage else []
    names = len(home.sensors) <= _FEW_SENSORS if names is None else names
    plans, key = [], sensor_key(home)
    for storey in storeys_of(home):
        marks = place_marks(home, storey) if names else {}
        tags = tag_sensors(home, marks, extent_of(home).grown(0.4))
        plans.append(draw_storey(home, storey, patches, tags=tags))
        for number, tag in tags.items():
            if tag.text != (sensor := home.sensors[number]).name:
                key.append((f"{tag.text}: {sensor.name}", *mark_of(sensor.kind)))
    sheet = Element("g")
    width, height = side_by_side(sheet, plans, PIXELS_PER_CM)
    width = max([width, *(18 + _length_in_key(text) for text, _, _ in key)])
    return finish(sheet, width, draw_key(sheet, key, height, width))


def sensor_key(home: Home) -> list[tuple[str, str, str]]:
    return [(kind, *mark_of(kind)) for kind in dict.fromkeys(s.kind for s in home.sensors)]


def side_by_side(sheet: Element, plans: Sequence[Element], scale: float) -> tuple[float, float]:
    width, height = (float(plans[0].attrib[side]) * scale for side in ("width", "height"))
    for number, plan in enumerate(plans):
        plan.attrib |= {"x": f"{number * width:g}", "width": f"{width:g}", "height": f"{height:g}"}
        del plan.attrib["xmlns"]
        sheet.append(plan)
    return len(plans) * width, height


def draw_key(
    sheet: Element, entries: Sequence[tuple[str, str, str]], top: float, width: float
) -> float:
    """Rows of (text, colour, outline). Returns where they end."""
    x = 18.0
    for text, colour, outline in entries:
        length = _length_in_key(text)
        if x + length > width:
            x, top = 18.0, top + _KEY_ROW
        add(sheet, "path", d=outline, fill=colour, transform=f"translate({x} {top + 9}) scale(.55)")
        add(sheet, "text", text, x=x + 10, y=top + 13, font_size=12, fill=INK)
        x += length
    return top + _KEY_ROW * bool(entries)


def _length_in_key(text: str) -> float:
    return 30 + 6.3 * len(text)


def finish(sheet: Element, width: float, height: float) -> Drawing:
    svg = canvas(0, 0, width, height)
    add(svg, "rect", width=width, height=height, fill=PAPER)
    svg.append(sheet)
    return Drawing(markup(svg))
