from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._llm_options import grounding_options
from dwellsim.cli._options import (
    config_option,
    engine_options,
    home_option,
    sensing_options,
    writes,
)


@click.command("run")
@click.argument("routine", type=Path)
@home_option
@click.option("--out", required=True, type=Path, help="A new folder for the dataset.")
@config_option
@click.option("--seed", type=int, help="[default: 0]")
@sensing_options("pir")
@click.option(
    "--repair/--strict",
    default=None,
    help="Make every step executable first, or stop at one that is not.  "
    "[default: repair an LLM's day file, whose lines begin 'Step 1:', and nothing else]",
)
@engine_options
@grounding_options
@writes()
def command(out: Path, **arguments: Any) -> None:
    """Act out one written script or routine."""
    from dwellsim.simulation.routines import REPORT

    dataset = dwellsim.run(out=out, **arguments)
    if (report := out / REPORT).exists():
        summary = report.read_text("utf-8").splitlines()[-1]
        click.echo(f"Grounding {summary}\nSee {report}", err=True)
    steps, events = dataset.count("steps"), dataset.count("events")
    click.echo(f"Wrote {out}: {steps:,} steps, {events:,} events")
