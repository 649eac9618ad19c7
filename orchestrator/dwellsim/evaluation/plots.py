"""The pictures that go with `dwellsim compare`."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dwellsim._base.files import replacing
from dwellsim.evaluation.statistics import STATISTICS, Observations, logs

_COLOURS = {"real": "#222222", "synthetic": "#e66100"}
_MOST_MOVES = 14


def plot_comparison(real: Observations, synthetic: Observations, path: Path) -> None:
    names = [name for name in real if name in synthetic]
    figure = Figure(figsize=(12, 4 * ((len(names) + 1) // 2)), layout="constrained")
    for place, name in enumerate(names, start=1):
        axes = figure.add_subplot((len(names) + 1) // 2, 2, place, title=STATISTICS[name].title)
        sides = {"real": real[name], "synthetic": synthetic[name]}
        if "label" in real[name]:
            _by_activity(axes, sides)
        elif STATISTICS[name].is_profile:
            _profile(axes, sides)
        else:
            _histogram(axes, sides)
        axes.set_xlabel("share" if name == "room_moves" else STATISTICS[name].unit)
        axes.legend(frameon=False)
    with replacing(path) as staged:
        figure.savefig(staged)


def _histogram(axes: Axes, sides: dict[str, pd.DataFrame]) -> None:
    values = {side: logs(observed["value"]) for side, observed in sides.items()}
    edges = np.histogram_bin_edges(np.concatenate(list(values.values())), 40)
    for side, logged in values.items():
        shares = np.histogram(logged, edges)[0] / len(logged)
        axes.stairs(shares, np.exp(edges), label=side, color=_COLOURS[side])
    axes.set(xscale="log", ylabel="share")


def _profile(axes: Axes, sides: dict[str, pd.DataFrame]) -> None:
    counts = {
        side: observed["value"].value_counts(normalize=True) for side, observed in sides.items()
    }
    shares = pd.DataFrame(counts).fillna(0)
    if pd.api.types.is_numeric_dtype(shares.index):
        for side, by_hour in shares.reindex(range(24), fill_value=0).items():
            axes.plot(by_hour, label=side, color=_COLOURS[str(side)])
    else:
        _dots(axes, shares.loc[shares.sum(axis=1).nlargest(_MOST_MOVES).index])


def _by_activity(axes: Axes, sides: dict[str, pd.DataFrame]) -> None:
    medians = {
        side: observed.groupby("label")["value"].median() for side, observed in sides.items()
    }
    _dots(axes, pd.DataFrame(medians))
    axes.set_xscale("log")


def _dots(axes: Axes, table: pd.DataFrame) -> None:
    for side, values in table.items():
        axes.plot(values.to_numpy(), range(len(table)), "o", label=side, color=_COLOURS[str(side)])
    axes.set_yticks(range(len(table)), list(table.index), fontsize=7, parse_math=False)
    axes.grid(axis="y", alpha=0.3)
    axes.invert_yaxis()
