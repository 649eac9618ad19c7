from pathlib import Path

import click

import dwellsim


@click.command("serve")
@click.option(
    "--address",
    metavar="HOST:PORT",
    default="127.0.0.1:50151",
    show_default=True,
    help="Where the orchestrator waits. Any but loopback needs DWELLSIM_TOKEN.",
)
@click.option(
    "--home",
    "homes",
    multiple=True,
    type=Path,
    help="A one-storey home to offer as virtualhome:0, the next as virtualhome:1, and so on.  "
    "[default: 50 generated flats]",
)
def command(address: str, homes: tuple[Path, ...]) -> None:
    """Stand in for Unity: answer runs with --engine unity from the embedded engine."""
    click.echo(f"Dialling {address}, for any run with --engine unity. Ctrl-C stops.", err=True)
    dwellsim.serve(*homes, address=address)
