import json
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dwellsim._base.errors import InputError
from dwellsim.cli._options import TIME, opens_dataset, writes
from dwellsim.cli._wearing import Wearing, wearing_options

if TYPE_CHECKING:
    from dwellsim.dataset.reader import Dataset


@click.group("imu")
def command() -> None:
    """Make and evaluate wearable accelerometer and gyroscope data."""


@command.command()
@click.option(
    "--activity",
    "activities",
    multiple=True,
    metavar="NAME[:SECONDS]",
    help="walking, jogging, upstairs, downstairs, sitting, standing, lying or fallen. "
    "Repeat it for one after another.",
)
@click.option("--clip", type=Path, help="A BVH file, in place of --activity.")
@click.option(
    "--seconds",
    type=float,
    help="For each activity without its own [default: 60]. A clip is cut or repeated to fit.",
)
@click.option("--unit", type=float, help="The clip's unit in metres.  [default: from --height]")
@click.option("--height", default=1.75, show_default=True, help="In metres.")
@click.option("--pace", default=1.0, show_default=True, help="A multiple of the usual speed.")
@wearing_options
@writes("out")
def synthesize(
    activities: tuple[str, ...],
    clip: Path | None,
    seconds: float | None,
    unit: float | None,
    height: float,
    pace: float,
    **options: Any,
) -> None:
    """Act out activities, or play a clip, and write what a worn sensor reads.

    The columns are time,ax,ay,az,gx,gy,gz in s, m/s² with gravity, and rad/s."""
    from dwellsim.wearable import bvh, imu, output
    from dwellsim.wearable.body import Body
    from dwellsim.wearable.clip import Loop
    from dwellsim.wearable.motion import Motion
    from dwellsim.wearable.performance import Performance

    wearing = Wearing(**options)
    if bool(activities) == bool(clip):
        raise InputError("give either --activity or --clip")
    if seconds is not None and not seconds > 0:
        raise InputError(f"--seconds must be more than 0, not {seconds:g}")
    body = Body(height, pace, wearing.seed)
    motion: Motion
    if clip:
        if pace != 1:
            raise InputError("--pace is for activities; a clip keeps its own")
        recorded = bvh.read_bvh(clip, height, unit)
        motion = Loop(recorded, seconds or recorded.seconds)
    elif unit is not None:
        raise InputError("--unit is for a clip")
    else:
        motion = Performance.of(body, [_timed(text, seconds or 60) for text in activities])
    chunks = imu.stream(motion, wearing.mount(), wearing.device(), wearing.seed)
    wearing.write(map(output.table, chunks), motion.seconds)


@command.command()
@click.argument("dataset", metavar="DIR", type=Path)
@click.option("--episode", type=int, help="Needed where there are several.")
@click.option("--resident", help="A name, needed where there are several.")
@click.option("--start", type=TIME, metavar="TIME", help="Such as '2024-01-01 07:30'.")
@click.option("--end", type=TIME, metavar="TIME")
@wearing_options
@writes("out")
@opens_dataset("dataset")
def record(
    dataset: "Dataset",
    episode: int | None,
    resident: str | None,
    start: datetime | None,
    end: datetime | None,
    **options: Any,
) -> None:
    """Put a sensor on a resident of a dataset, and write what it reads while they are at home.

    The columns are those of `synthesize`, with `time` on the dataset's clock, and then the labels
    move, activity and step.
    """
    from dwellsim.wearable.resident import Wearer

    wearing = Wearing(**options)
    if episode is None:
        episode, *others = dataset.episodes
        if others:
            raise InputError(
                f"has episodes {episode} to {others[-1]}; give --episode", dataset.name
            )
    wearer = Wearer(dataset.episode(episode), dataset.trace(episode), resident)
    since, until = wearer.seconds_between(start, end)
    tables = wearer.tables(wearing.mount(), wearing.device(), wearing.seed, start, end)
    wearing.write(tables, until - since)


def _timed(text: str, default: float) -> tuple[str, float]:
    name, _, seconds = text.partition(":")
    try:
        return name.strip().lower(), float(seconds or default)
    except ValueError:
        raise InputError(f"--activity takes NAME or NAME:SECONDS, not {text[:60]!r}") from None


@command.command()
@click.argument("real", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--placement", help="DSADS's unit: knee (the default), wrist or chest.")
@click.option(
    "--people",
    type=click.IntRange(0),
    multiple=True,
    help="Real people to train on. Repeat it to compare.  [default: 0, 2, all but the test fold]",
)
@click.option(
    "--condition",
    "conditions",
    multiple=True,
    help="real, augmented, raw, synthetic or synthetic+augmented. Repeatable.  [default: all]",
)
@click.option("--seeds", type=click.IntRange(1, 100), default=3, show_default=True)
@click.option(
    "--bodies",
    type=click.IntRange(1, 10_000),
    default=300,
    show_default=True,
    help="Synthetic people for each activity.",
)
@click.option(
    "--steps",
    type=click.IntRange(10, 100_000),
    default=600,
    show_default=True,
    help="Batches to train on.",
)
@click.option("--gyroscope", is_flag=True, help="Use it as well as the accelerometer.")
@click.option("--tuning", is_flag=True, help="Score the tuning people and not the test folds.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary and every run as JSON.")
def evaluate(
    real: Path,
    placement: str | None,
    people: tuple[int, ...],
    conditions: tuple[str, ...],
    seeds: int,
    bodies: int,
    steps: int,
    gyroscope: bool,
    tuning: bool,
    as_json: bool,
) -> None:
    """Score a CNN on unseen people, trained with and without synthetic data.

    REAL is the folder of MotionSense or of DSADS.
    """
    from dwellsim.wearable import evaluation, mount, recordings

    windows, placement = recordings.read(real, placement)
    protocol = evaluation.Protocol(people, conditions, seeds, bodies, steps, gyroscope, tuning)
    runs = evaluation.evaluate(windows, mount.placement(placement), protocol)
    summary = evaluation.summarise(runs)
    if as_json:
        tables = {"summary": summary, "runs": runs}
        rows = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items()}
        click.echo(json.dumps({"placement": placement, **rows}))
    else:
        click.echo(summary.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
