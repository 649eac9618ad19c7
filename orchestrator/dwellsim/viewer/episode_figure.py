"""An episode as one drawing."""

from datetime import datetime
from os import PathLike
from xml.etree.ElementTree import Element

from dwellsim.dataset.reader import Dataset
from dwellsim.simulation.scripted import Simulation
from dwellsim.viewer.chart import draw_chart
from dwellsim.viewer.heat_map import SHARES, heat_layer, occupancy
from dwellsim.viewer.home_figure import PIXELS_PER_CM, draw_key, finish, sensor_key, side_by_side
from dwellsim.viewer.palette import FAMILIES, HEAT
from dwellsim.viewer.plan import draw_storey, storeys_of
from dwellsim.viewer.svg import Drawing, add
from dwellsim.viewer.track import live_track, stored_track

_WIDTH = 900
_SWATCH = "M-10-10h20v20h-20z"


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
        track = stored_track(
            dataset, dataset.episodes[0] if episode is None else episode, start, days
        )
    home, seconds = track.home, occupancy(track)
    assert home is not None
    plans = [draw_storey(home, n, heat=heat_layer(seconds, n)) for n in storeys_of(home)]
    scale = min(PIXELS_PER_CM, _WIDTH / sum(float(plan.attrib["width"]) for plan in plans))
    sheet = Element("g")
    row = add(sheet, "g")
    width, y = side_by_side(row, plans, scale)
    row.set("transform", f"translate({(_WIDTH - width) / 2:.0f})")
    shades = [(f"{SHARES[n - 1] * 100:g}% of the time", HEAT[n], _SWATCH) for n in (2, 4, 6)]
    y = draw_key(sheet, sensor_key(home) + shades, y, _WIDTH)
    y = draw_chart(sheet, track, y, _WIDTH)
    families = [(family.name, family.colour, _SWATCH) for family in FAMILIES]
    return finish(sheet, _WIDTH, draw_key(sheet, families, y, _WIDTH))
