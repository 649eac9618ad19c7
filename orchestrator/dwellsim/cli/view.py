from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._options import TIME, partial_option, recording_options, writes


@click.command("view")
@click.argument("source", type=Path)
@click.option(
    "--out",
    type=Path,
    metavar="FILE",
    help="A page (.html) or a drawing (.svg, .png).  [default: NAME.view.html, here]",
)
@click.option("--episode", "episodes", type=int, multiple=True, help="Repeat it for several.")
@click.option("--from", "start", type=TIME, metavar="DATE", help="Start here.")
@click.option("--days", type=float, help="Show only this many.")
@click.option("--real", type=Path, help="A real recording to show beside the dataset.")
@click.option(
    "--spans",
    type=Path,
    multiple=True,
    metavar="CSV",
    help="More bands, from a table of resident,activity,start,end. Repeat it for several.",
)
@click.option("--home", type=Path, metavar="FILE", help="The floor plan of a real recording.")
@recording_options
@writes("out")
@partial_option("source")
def command(out: Path | None, **options: Any) -> None:
    """Replay a dataset or a real recording in one offline page, or draw a home.

    SOURCE is a dataset's folder, a recording, or a home file.
    """
    from dwellsim.viewer import Page
    from dwellsim.viewer.api import is_home_file

    path = click.get_current_context().params["source"]  # As typed, even with --partial.
    name = path.resolve().name.split(".")[0]
    out = out or Path(f"{name}.view.{'svg' if is_home_file(path) else 'html'}")
    shown = dwellsim.view(out=out, **options)
    for note in shown.notes if isinstance(shown, Page) else ():
        click.echo(f"note: {note}", err=True)
    click.echo(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB). Open {out.resolve().as_uri()}")
