from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._options import recording_options, writes


@click.command("twin")
@click.option(
    "--real", type=Path, metavar="PATH", help="A recording of the home. No label is read."
)
@recording_options
@click.option(
    "--residents", type=int, help="How many live there.  [default: judged from --real, or 1]"
)
@click.option("--out", required=True, type=Path, metavar="HOME.yaml")
@writes("out")
def command(out: Path, **options: Any) -> None:
    """Build a home file that mirrors a real home's sensors."""
    twin = dwellsim.fit_twin(out=out, **options)
    for note in twin.notes:
        click.echo(note, err=True)
    rooms, fitted, people = len(twin.home.rooms), len(twin.home.sensors), len(twin.residents)
    click.echo(f"Wrote {out}: {rooms} rooms, {fitted} sensors, {people} resident(s)")
