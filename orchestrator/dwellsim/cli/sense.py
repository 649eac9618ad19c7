from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._options import partial_option, sensing_options, writes


@click.command("sense")
@click.argument("dataset", metavar="DIR", type=Path)
@click.option("--out", required=True, type=Path, help="A new folder for the dataset.")
@click.option("--config", type=Path, help="A YAML file of sensors and faults. Flags override it.")
@click.option("--home", type=Path, help="The same floor plan, with the sensors to use.")
@sensing_options("the dataset's")
@click.option("--seed", type=int, help="Draw the sensors' noise and faults afresh.")
@writes()
@partial_option("dataset")
def command(dataset: Path, out: Path, **settings: Any) -> None:
    """Apply other sensors or faults to a dataset, without simulating again."""
    sensed = dwellsim.sense(dataset, out, **settings)
    events = sensed.count("events")
    click.echo(f"Wrote {out}: {len(sensed.episodes):,} episode(s), {events:,} events")
