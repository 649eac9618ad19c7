"""Where the residents spent their time, as a layer for a floor plan."""

from xml.etree.ElementTree import Element

import numpy as np
import pandas as pd

from dwellsim._base.compiled import expand_ranges
from dwellsim.home.model import STOREY_HEIGHT
from dwellsim.viewer.palette import HEAT
from dwellsim.viewer.svg import add
from dwellsim.viewer.track import EpisodeTrack

CELL = 25  # Centimetres.
# The least share of the time at home for each shade after the first. Walking is a ten-thousandth
# of sleeping, so only a logarithmic scale shows both.
SHARES = np.logspace(-4.5, -1.5, len(HEAT) - 1)


def occupancy(track: EpisodeTrack) -> pd.Series:
    """The seconds spent in each cell, indexed by storey, column and row."""
    positions = track.tables["positions"]
    following = positions.groupby("resident", observed=True)[["time", "x", "y", "z"]].shift(-1)
    begins, ends = (
        (rows["time"] - track.start).dt.total_seconds() for rows in (positions, following)
    )
    length = (track.end - track.start).total_seconds()
    seconds = (ends.clip(0, length) - begins.clip(0, length)).to_numpy()
    is_resident = positions["resident"].isin([person.name for person in track.people])
    counted = (seconds > 0) & (positions["at_home"] & is_resident).to_numpy(bool)
    here, there = (
        rows[["x", "y", "z"]].to_numpy(float)[counted] for rows in (positions, following)
    )
    # A walk's time is shared among points half a cell apart.
    pieces = 1 + (np.linalg.norm(there - here, axis=1) * 200 / CELL).astype(int)
    span, piece = expand_ranges(np.zeros_like(pieces), pieces)
    share = (piece + 0.5) / pieces[span]
    x, y, z = (here[span] + (there - here)[span] * share[:, None]).T
    cells = np.array([y / STOREY_HEIGHT + 0.5, x * 100 / CELL, z * 100 / CELL])
    return (
        pd.Series((seconds[counted] / pieces)[span]).groupby([*np.floor(cells).astype(int)]).sum()
    )


def heat_layer(seconds: pd.Series, storey: int) -> Element:
    layer = Element("g", {"class": "heat", "opacity": "0.8", "pointer-events": "none"})
    squares: list[list[str]] = [[] for _ in HEAT]
    shades = np.searchsorted(SHARES, seconds.to_numpy() / seconds.sum())
    for (level, column, row), shade in zip(seconds.index, shades, strict=True):
        if level == storey:
            squares[shade].append(f"M{column * CELL} {-row * CELL}h{CELL}v-{CELL}h-{CELL}z")
    for colour, outlines in zip(HEAT, squares, strict=True):
        add(layer, "path", d="".join(outlines), fill=colour)
    return layer
