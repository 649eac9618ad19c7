from datetime import datetime
from pathlib import Path

import click

from dwellsim._base.errors import InputError
from dwellsim.cli._options import TIME, writes
from dwellsim.cli._recording import load_recording, recording_options

_HOME_SUFFIXES = {".yaml", ".yml", ".json"}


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
def command(
    source: Path,
    out: Path | None,
    episodes: tuple[int, ...],
    start: datetime | None,
    days: float | None,
    real: Path | None,
    spans: tuple[Path, ...],
    home: Path | None,
    sensors: Path | None,
    timezone: str | None,
) -> None:
    """Replay a dataset or a real recording in one offline page, or draw a home.

    SOURCE is a dataset's folder, a recording, or a home file.
    """
    from dwellsim.dataset import manifest
    from dwellsim.viewer import draw_episode, draw_home, replay
    from dwellsim.viewer.spans import read_spans
    from dwellsim.viewer.svg import DRAWING_SUFFIXES

    is_home = bool(_HOME_SUFFIXES & {suffix.lower() for suffix in source.suffixes})
    is_home &= not source.is_dir()
    is_dataset = manifest.is_dataset(source)
    out = out or Path(f"{source.resolve().name.split('.')[0]}.view.{'svg' if is_home else 'html'}")
    if out.suffix.lower() not in (".html", ".htm", *DRAWING_SUFFIXES):
        raise InputError("--out must end in .html, .svg or .png", out)

    if is_home:
        draw_home(source, coverage=True).save(out)
    elif out.suffix.lower() in DRAWING_SUFFIXES:
        if not is_dataset or real or spans or home or len(episodes) > 1:
            raise InputError("a drawing shows one episode of a dataset; for more, use .html", out)
        draw_episode(source, *episodes, start=start, days=7 if days is None else days).save(out)
    else:
        page = replay(
            source if is_dataset else load_recording(source, sensors, timezone),
            episodes=episodes,
            start=start,
            days=days,
            real=load_recording(real, sensors, timezone) if real else None,
            spans={str(path): read_spans(path, timezone) for path in spans},
            home=home,
            recording_name=(real or source).resolve().name,
        )
        page.save(out)
        for note in page.notes:
            click.echo(f"note: {note}", err=True)
    click.echo(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB). Open {out.resolve().as_uri()}")
