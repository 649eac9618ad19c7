"""A real recording and a synthetic one, side by side."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from dwellsim._base.errors import InputError, needs_extra
from dwellsim._base.files import PathLike, writing
from dwellsim.dataset.reader import Dataset
from dwellsim.evaluation.classes import has_own_activities, read_synthetic, with_label_set
from dwellsim.evaluation.report import Comparison
from dwellsim.evaluation.statistics import (
    compare_activities,
    compare_statistics,
    observe,
)
from dwellsim.evaluation.vocabulary import is_twin, room_kinds
from dwellsim.recording import Recording, mend
from dwellsim.recording.labels import LabelSet

_PICTURES = (".png", ".svg", ".pdf")


def compare(
    real: PathLike | Recording,
    dataset: PathLike | Dataset,
    *,
    sensors: PathLike | None = None,
    timezone: str | None = None,
    labels: PathLike | LabelSet | None = None,
    plot: PathLike | None = None,
    force: bool = False,
) -> Comparison:
    """Measure how much a dataset looks like a real recording.

    Args:
        real: The recording, or its path.
        dataset: The simulated dataset, or its folder.
        sensors: A table of `sensor,type,room`, where the recording does not name places.
        timezone: The home's time zone, where the recording's times carry a zone.
        labels: The label set. By default it is worked out from the recording's classes.
        plot: A .png, .svg or .pdf file in which to draw the statistics. It needs the `har` extra.
        force: Whether `plot` may replace a file that dwellsim did not write.

    Returns:
        Each statistic's distance from the recording, beside the recording's own variation, and
        how well a classifier tells the two sides' hours apart.

    Example:
        >>> comparison = dwellsim.compare("recording.csv", "homes")
        >>> comparison.statistics["events_per_day"]["distance"]
        0.0
    """
    if plot:
        if Path(plot).suffix.lower() not in _PICTURES:
            raise InputError(f"--plot needs a name that ends in {', '.join(_PICTURES)}", plot)
        with needs_extra("har"):
            from dwellsim.evaluation.plots import plot_comparison
    with writing(plot, reads=[real, dataset, sensors, labels], force=force):
        dataset = Dataset.of(dataset)
        recording, label_set = with_label_set(mend(real, sensors, timezone).mended, labels)
        if not labels and has_own_activities(recording, dataset):
            label_set = None
        sides = comparable(recording, read_synthetic(dataset, label_set))
        observed, simulated = (observe(side, timed=recording.has_times) for side in sides)
        if plot:
            plot_comparison(observed, simulated, Path(plot))
    statistics = compare_statistics(observed, simulated)
    comparison = Comparison(statistics, compare_activities(observed, simulated))
    if recording.has_times and find_spec("sklearn"):
        from dwellsim.evaluation.discriminator import tell_apart

        auc, giveaways = tell_apart(*sides)
        comparison = replace(comparison, auc=auc, giveaways=giveaways)
    return comparison


def comparable(real: Recording, synthetic: Recording) -> tuple[Recording, Recording]:
    """Like with like: the real home's kinds of sensor, and rooms that both homes have."""
    if is_twin(real.sensors, synthetic):
        shared = synthetic.events["sensor"].isin(real.sensors["sensor"])
        synthetic = replace(synthetic, sensors=real.sensors)
    else:
        alike = synthetic.sensors["kind"].isin(real.sensors["kind"])
        shared = synthetic.events["sensor"].isin(synthetic.sensors["sensor"][alike])
        real, synthetic = (
            replace(side, sensors=side.sensors.assign(room=room_kinds(side.sensors)))
            for side in (real, synthetic)
        )
    real, synthetic = real.switching(), synthetic.select(shared.to_numpy()).switching()
    if real.events.empty or synthetic.events.empty:
        raise InputError("the recording and the dataset have no kind of on/off sensor in common")
    return real, synthetic
