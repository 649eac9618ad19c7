"""An episode's activities and sensor events against time, as SVG."""

from xml.etree.ElementTree import Element

import numpy as np
import pandas as pd

from dwellsim.recording import ACTIVE_VALUES
from dwellsim.viewer.palette import FAINT, INK, MARKS, RULE, family_of
from dwellsim.viewer.svg import add
from dwellsim.viewer.track import EpisodeTrack

_LEFT, _RIGHT = 110, 20
_BAND, _ROW = 20, 14
_MAX_TICKS = 9
_TICK_SECONDS = (1, 5, 15, 60, 300, 900, 3600, 10800, 21600, 43200)
_TICK_DAYS = (1, 2, 7, 14, 28, 91, 364, 3640)


def draw_chart(sheet: Element, track: EpisodeTrack, top: float, width: float) -> float:
    """A band for each resident, then a row of events for each room. Returns where it ends."""

    def place(times: pd.Series) -> pd.Series:
        share = ((times - track.start) / (track.end - track.start)).clip(0, 1)
        return (_LEFT + share * (width - _LEFT - _RIGHT)).round(1)

    chart = add(sheet, "g", font_size=11, fill=INK)
    grid, y = add(chart, "g"), top + 24
    activities = track.tables["activities"]
    for person in track.people:
        _name_row(chart, person.name, y + 13)
        spans = activities[activities["resident"] == person.name]
        colours = spans["activity"].map(
            {n: family_of(n).colour for n in spans["activity"].unique()}
        )
        for colour, own in spans.groupby(colours.astype(str)):
            ends = zip(place(own["start"]), place(own["end"]), strict=True)
            boxes = (f"M{a} {y:g}H{b}v{_BAND - 3}H{a}z" for a, b in ends if b > a)
            add(chart, "path", d="".join(boxes), fill=colour)
        y += _BAND
    events = track.tables["events"]
    events = events[events["value"].isin(ACTIVE_VALUES)]
    y += 4
    for room, own in events[events["time"].between(track.start, track.end)].groupby(
        "room", observed=True
    ):
        _name_row(chart, str(room), y + 10)
        ticks = (
            f"M{x:g} {y:g}v{_ROW - 3}" for x in np.unique((place(own["time"]) * 2).round() / 2)
        )
        add(chart, "path", d="".join(ticks), stroke=MARKS["motion"].colour, stroke_width=0.6)
        y += _ROW
    times, form = _ticks(track)
    for time, x in zip(times, place(times), strict=True):
        add(grid, "path", d=f"M{x} {top + 19:g}V{y:g}", stroke=RULE)
        add(grid, "text", f"{time:{form}}", x=x, y=top + 14, text_anchor="middle", fill=FAINT)
    return y + 6


def _name_row(chart: Element, name: str, y: float) -> None:
    short = name if len(name) <= 17 else f"{name[:8]}…{name[-8:]}"
    add(chart, "text", short, x=_LEFT - 8, y=y, text_anchor="end")


def _ticks(track: EpisodeTrack) -> tuple[pd.Series, str]:
    steps = [*pd.to_timedelta(_TICK_SECONDS, "s"), *pd.to_timedelta(_TICK_DAYS, "D")]
    step = next(s for s in steps if (track.end - track.start) / s < _MAX_TICKS)
    first = track.start.ceil("D" if step.days else step)
    form = "%d %b" if step.days else "%a %H:%M" if step.seconds >= 3600 else "%H:%M:%S"
    return pd.Series(pd.date_range(first, track.end, freq=step, inclusive="left")), form
