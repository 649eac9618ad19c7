from pathlib import Path

import click


@click.command("serve")
@click.option(
    "--address",
    metavar="HOST:PORT",
    help="Where the orchestrator waits. Any but loopback needs DWELLSIM_TOKEN.  "
    "[default: 127.0.0.1:50151]",
)
@click.option(
    "--home",
    "homes",
    multiple=True,
    type=Path,
    help="A one-storey home to offer as virtualhome:0, the next as virtualhome:1, and so on.  "
    "[default: 50 generated flats]",
)
def command(address: str | None, homes: tuple[Path, ...]) -> None:
    """Stand in for Unity: answer runs with --engine unity from the embedded engine."""
    from dwellsim.simulation.homefile import read_home_file
    from dwellsim.unity.protocol.address import DEFAULT_ADDRESS, token_for
    from dwellsim.unity.serve.dial import serve_forever
    from dwellsim.unity.serve.game import EmbeddedGame
    from dwellsim.unity.serve.scenes import graph_of, sample_scene

    address = address or DEFAULT_ADDRESS
    token = token_for(address)
    graphs = [graph_of(read_home_file(path)[0]) for path in homes]
    click.echo(f"Dialling {address}, for any run with --engine unity. Ctrl-C stops.", err=True)
    serve_forever(EmbeddedGame(graphs.__getitem__ if graphs else sample_scene), address, token)
