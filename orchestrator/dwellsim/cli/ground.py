from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._llm_options import grounding_options
from dwellsim.cli._options import config_option, home_option


@click.command("ground")
@click.argument("routine", type=Path)
@home_option
@config_option
@click.option("--quiet", is_flag=True, help="Report only the totals, not every change.")
@grounding_options
def command(quiet: bool, **arguments: Any) -> None:
    """Repair a routine into a script that executes.

    The script goes to standard output, one action a line, and every change to standard error.
    """
    grounded = dwellsim.ground(**arguments)
    click.echo(grounded)
    click.echo(grounded.report.summary() if quiet else grounded.report, err=True)
