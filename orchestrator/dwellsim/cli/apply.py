from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._options import recording_options, writes


@click.command("apply")
@click.argument("model", type=Path)
@click.argument("real", type=Path)
@recording_options
@click.option("--out", required=True, type=Path, metavar="CSV", help="The events, with labels.")
@writes("out")
def command(out: Path, **options: Any) -> None:
    """Label a new recording with a model from `evaluate --save`."""
    result = dwellsim.apply(out=out, **options)
    events, classes = len(result.recording.events), len(result.recording.classes)
    click.echo(f"Wrote {out}: {events:,} events in {classes} classes")
    if result.trained_on:
        click.echo(f"The model was trained on {result.trained_on:,} of them, which are not scored")
    if result.scores:
        listed = ", ".join(f"{name} {score:.1f}" for name, score in result.scores.items())
        click.echo(f"Against the recording's own labels, by event: {listed}")
