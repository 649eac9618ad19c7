from typing import Any

import click

import dwellsim
from dwellsim._base.errors import DwellsimError
from dwellsim.cli._options import engine_options


@click.command("conformance")
@engine_options
@click.option(
    "--scene", type=click.IntRange(0), default=0, show_default=True, help="The apartment."
)
def command(**arguments: Any) -> None:
    """Check that an engine, such as your own Unity build, keeps to the protocol."""
    conformance = dwellsim.check_conformance(on_result=click.echo, **arguments)
    if not conformance.passed:
        raise DwellsimError(str(conformance))
    click.echo(conformance)
