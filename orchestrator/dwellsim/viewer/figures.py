"""A home or an episode as one drawing, for a notebook or a paper."""

from collections.abc import Sequence
from datetime import datetime
from os import PathLike
from xml.etree.ElementTree import Element

from dwellsim.dataset.reader import Dataset, StoredEpisode
from dwellsim.home.model import Home
from dwellsim.simulation.homefile import load_home
from dwellsim.simulation.scripted import Simulation
from dwellsim.viewer.chart import draw_chart
from dwellsim.viewer.coverage import covered
from dwellsim.viewer.heat_map import SHARES, heat_layer, occupancy
from dwellsim.viewer.names import tag_sensors
from dwellsim.viewer.palette import FAMILIES, HEAT, INK, PAPER, mark_of
from dwellsim.viewer.plan import draw_storey, extent_of, place_marks, storeys_of
from dwellsim.viewer.svg import Drawing, add, canvas, markup
from dwellsim.viewer.track import live_track, stored_track

_PIXELS_PER_CM = 0.5
_KEY_ROW = 22
_FEW_SENSORS = 16
_WIDTH = 900
_SWATCH = "M-10-10h20v20h-20z"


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
    plans, key = [], _sensor_key(home)
    for storey in storeys_of(home):
        marks = place_marks(home, storey) if names else {}
        tags = tag_sensors(home, marks, extent_of(home).grown(0.4))
        plans.append(draw_storey(home, storey, patches, tags=tags))
        for number, tag in tags.items():
            if tag.text != (sensor := home.sensors[number]).name:
                key.append((f"{tag.text}: {sensor.name}", *mark_of(sensor.kind)))
    sheet = Element("g")
    width, height = _side_by_side(sheet, plans, _PIXELS_PER_CM)
    width = max([width, *(18 + _length_in_key(text) for text, _, _ in key)])
    return _finish(sheet, width, _draw_key(sheet, key, height, width))


def draw_episode(
    source: Simulation | Dataset | str | PathLike[str],
    episode: int | None = None,
    *,
    start: str | datetime | None = None,
    days: float | None = 7,
) -> Drawing:
    """Draw the plan, shaded by the time spent in each place, above the activities and events.

    Args:
        source: A simulation, or a dataset or its folder.
        episode: The episode's number. By default it is the dataset's first.
        start: The date or time from which to draw.
        days: How many days to draw, or None for all.

    Returns:
        A drawing that shows itself in a notebook, and has `save(path)`.
    """
    if isinstance(source, Simulation):
        track = live_track(source).excerpt(start, days)
    else:
        dataset = Dataset.of(source)
        number = dataset.episodes[0] if episode is None else episode
        track = stored_track(dataset, number, start, days)
    home, seconds = track.home, occupancy(track)
    assert home is not None
    plans = [draw_storey(home, n, heat=heat_layer(seconds, n)) for n in storeys_of(home)]
    scale = min(_PIXELS_PER_CM, _WIDTH / sum(float(plan.attrib["width"]) for plan in plans))
    sheet = Element("g")
    row = add(sheet, "g")
    width, y = _side_by_side(row, plans, scale)
    row.set("transform", f"translate({(_WIDTH - width) / 2:.0f})")
    shades = [(f"{SHARES[n - 1] * 100:g}% of the time", HEAT[n], _SWATCH) for n in (2, 4, 6)]
    y = _draw_key(sheet, _sensor_key(home) + shades, y, _WIDTH)
    y = draw_chart(sheet, track, y, _WIDTH)
    families = [(family.name, family.colour, _SWATCH) for family in FAMILIES]
    return _finish(sheet, _WIDTH, _draw_key(sheet, families, y, _WIDTH))


def picture_of(subject: Home | Simulation | StoredEpisode) -> Drawing:
    """What a notebook shows for it."""
    if isinstance(subject, Home):
        return draw_home(subject)
    if isinstance(subject, StoredEpisode):
        return draw_episode(subject.dataset, subject.number)
    return draw_episode(subject)


def _sensor_key(home: Home) -> list[tuple[str, str, str]]:
    return [(kind, *mark_of(kind)) for kind in dict.fromkeys(s.kind for s in home.sensors)]


def _side_by_side(sheet: Element, plans: Sequence[Element], scale: float) -> tuple[float, float]:
    width, height = (float(plans[0].attrib[side]) * scale for side in ("width", "height"))
    for number, plan in enumerate(plans):
        plan.attrib |= {"x": f"{number * width:g}", "width": f"{width:g}", "height": f"{height:g}"}
        del plan.attrib["xmlns"]
        sheet.append(plan)
    return len(plans) * width, height


def _draw_key(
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


def _finish(sheet: Element, width: float, height: float) -> Drawing:
    svg = canvas(0, 0, width, height)
    add(svg, "rect", width=width, height=height, fill=PAPER)
    svg.append(sheet)
    return Drawing(markup(svg))
