import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._options import (
    json_option,
    labels_option,
    partial_option,
    recording_options,
    writes,
)


@click.command("compare")
@click.argument("real", type=Path)
@click.argument("dataset", metavar="DIR", type=Path)
@recording_options
@labels_option("worked out from the recording's classes")
@click.option("--plot", type=Path, help="Also draw the statistics, as a .png, .svg or .pdf file.")
@json_option
@writes("plot")
@partial_option("dataset")
def command(as_json: bool, **options: Any) -> None:
    """Show how much a dataset looks like a real recording."""
    comparison = dwellsim.compare(**options)
    click.echo(json.dumps(asdict(comparison), indent=2) if as_json else comparison)
