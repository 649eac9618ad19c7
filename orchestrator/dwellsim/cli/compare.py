import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dwellsim._base.errors import InputError, needs_extra
from dwellsim.cli._options import json_option, opens_dataset, writes
from dwellsim.cli._recording import labels_option, load_labelled, recording_options

_PICTURES = (".png", ".svg", ".pdf")

if TYPE_CHECKING:
    from dwellsim.dataset.reader import Dataset


@click.command("compare")
@click.argument("real", type=Path)
@click.argument("dataset", metavar="DIR", type=Path)
@recording_options
@labels_option("worked out from the recording's classes")
@click.option("--plot", type=Path, help="Also draw the statistics, as a .png, .svg or .pdf file.")
@json_option
@writes("plot")
@opens_dataset("dataset")
def command(
    real: Path,
    dataset: "Dataset",
    sensors: Path | None,
    timezone: str | None,
    labels: str | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Show how much a dataset looks like a real recording."""
    from dwellsim.evaluation.comparison import compare, observe_both
    from dwellsim.evaluation.report import comparison_text
    from dwellsim.evaluation.synthetic import has_own_activities, read_synthetic

    if plot:
        if plot.suffix.lower() not in _PICTURES:
            raise InputError(f"--plot needs a name that ends in {', '.join(_PICTURES)}", plot)
        with needs_extra("har"):
            from dwellsim.evaluation.plots import plot_comparison
    recording, label_set = load_labelled(real, sensors, timezone, labels)
    if not labels and has_own_activities(recording, dataset):
        label_set = None
    sides = observe_both(recording, read_synthetic(dataset, label_set))
    comparison = compare(*sides)
    click.echo(json.dumps(comparison, indent=2) if as_json else comparison_text(comparison))
    if plot:
        plot_comparison(*sides, plot)
