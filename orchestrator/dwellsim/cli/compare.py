import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from dwellsim.cli._options import json_option, opens_dataset, writes
from dwellsim.cli._recording import labels_option, recording_options


@click.command("compare")
@click.argument("real", type=Path)
@click.argument("dataset", metavar="DIR", type=Path)
@recording_options
@labels_option("worked out from the recording's classes")
@click.option("--plot", type=Path, help="Also draw the statistics, as a .png, .svg or .pdf file.")
@json_option
@writes("plot")
@opens_dataset("dataset")
def command(as_json: bool, **options: Any) -> None:
    """Show how much a dataset looks like a real recording."""
    from dwellsim.evaluation.compare import compare

    comparison = compare(**options)
    click.echo(json.dumps(asdict(comparison), indent=2) if as_json else comparison)
