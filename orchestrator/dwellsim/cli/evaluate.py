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
from dwellsim.evaluation.options import DATA, DEFAULT_ENCODER, MODELS, SPLITS


@click.command("evaluate")
@click.argument("real", type=Path)
@recording_options
@labels_option("worked out from the recording's classes")
@click.option("--synthetic", type=Path, metavar="DIR", help="Your dataset, in place of a twin's.")
@click.option("--residents", type=click.IntRange(1, 6), help="People in the simulated homes.")
@click.option(
    "--models",
    default=",".join(MODELS[:4]),
    show_default=True,
    help=f"Any of {', '.join(MODELS)}.",
)
@click.option("--data", help=f"Any of {', '.join(DATA)}.  [default: real,trivial,twin]")
@click.option(
    "--budgets", help="How many real labels.  [default: none,one,5%,all; for tdost, none,all]"
)
@click.option(
    "--split",
    type=click.Choice(SPLITS),
    help="[default: time, or stratified where the recording has no times]",
)
@click.option("--seeds", type=click.IntRange(1, 100), default=3, show_default=True)
@click.option("--min-segments", type=click.IntRange(1), default=1, help="Leave out rarer classes.")
@click.option("--first-half", is_flag=True, help="Leave the recording's second half untouched.")
@click.option(
    "--encoder",
    metavar="MODEL",
    default=DEFAULT_ENCODER,
    show_default=True,
    help="The sentence encoder for tdost: a name or a folder.",
)
@click.option("--workers", type=click.IntRange(1), help="Folds at once.  [default: one a core]")
@click.option("--save", type=Path, metavar="MODEL", help="Also train on everything, for `apply`.")
@json_option
@writes("save")
@partial_option("synthetic")
def command(as_json: bool, **options: Any) -> None:
    """Measure what synthetic data does for activity recognition in a real home."""
    evaluation = dwellsim.evaluate(**options)
    click.echo(json.dumps(asdict(evaluation)) if as_json else evaluation)
    if options["save"]:
        click.echo(f"Saved the default model as {options['save']}", err=True)
