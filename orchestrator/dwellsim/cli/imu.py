import json
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._options import TIME, json_option, partial_option, together, writes

_XYZ: dict[str, Any] = {"type": float, "nargs": 3, "metavar": "X Y Z"}
_PAIR: dict[str, Any] = {"type": float, "nargs": 2, "metavar": "M/S2 RAD/S"}
_shared_options = together(
    click.option(
        "--out",
        required=True,
        type=click.Path(dir_okay=False, readable=False, path_type=Path),
        help="CSV, or Parquet if the name ends in .parquet.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(0),
        default=0,
        help="Picks the sensor's tilt and noise and, in synthesize, how the body moves.",
    ),
    click.option("--rate", default=50.0, show_default=True, help="In Hz."),
    click.option("--placement", help="phone (the default), watch, belt, chest, wrist or knee."),
    click.option("--bone", help="Any bone, in place of a placement; with the bone's own axes."),
    click.option("--offset", **_XYZ, help="Metres from the bone's joint: left, up, forward."),
    click.option("--turn", **_XYZ, help="Degrees about the sensor's x, then y, then z."),
    click.option("--slack", type=float, help="0 is strapped tight, 1 is loose in a pocket."),
    click.option(
        "--cutoff",
        type=float,
        help="Of the low-pass.  [default: 0.4 x rate, at most 20 Hz, or 6 Hz for a clip]",
    ),
    click.option("--noise", **_PAIR, help="Standard deviation.  [default: 0.02 0.003]"),
    click.option("--bias", **_PAIR, help="Standard deviation.  [default: 0.06 0.005]"),
    click.option("--range", **_PAIR, help="[default: 78.5 34.9, or 8 g and 2000°/s]"),
    click.option("--ideal", is_flag=True, help="No tilt, noise, bias, range or slack."),
    writes("out"),
)


def _write(job: Callable[..., "dwellsim.ImuSignal"], out: Path, options: dict[str, Any]) -> None:
    keys = [field.name for field in fields(dwellsim.Wearable)]
    sensor = dwellsim.Wearable(**{key: options.pop(key) for key in keys})
    rows = job(sensor=sensor, **options).save(out)
    click.echo(f"Wrote {rows:,} samples to {out}", err=True)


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
@click.option("--age", default=40.0, show_default=True, help="From 60 on, the gait changes.")
@click.option(
    "--task",
    help="cooking, eating, brushing_teeth, washing, typing, sleeping, idle or none.  "
    "[default: varied, with many knocks, claps, stumbles and jumps; none with --ideal]",
)
@_shared_options
def synthesize(out: Path, **options: Any) -> None:
    """Act out activities, or play a clip, and write what a worn sensor reads.

    The columns are time,ax,ay,az,gx,gy,gz in s, m/s² with gravity, and rad/s."""
    _write(dwellsim.synthesize_imu, out, options)


@command.command()
@click.argument("dataset", metavar="DIR", type=Path)
@click.option("--episode", type=int, help="Needed where there are several.")
@click.option("--resident", help="A name, needed where there are several.")
@click.option("--start", type=TIME, metavar="TIME", help="Such as '2024-01-01 07:30'.")
@click.option("--end", type=TIME, metavar="TIME")
@_shared_options
@partial_option("dataset")
def record(out: Path, **options: Any) -> None:
    """Put a sensor on a resident of a dataset, and write what it reads while they are at home.

    The columns are those of `synthesize`, with `time` on the dataset's clock, and then the labels
    move, activity and step.
    """
    _write(dwellsim.record_imu, out, options)


@command.command()
@click.argument("real", type=click.Path(exists=True, path_type=Path))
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
@json_option
def evaluate(as_json: bool, **options: Any) -> None:
    """Score a CNN on unseen people, trained with and without synthetic data.

    REAL is the folder of MotionSense or of DSADS, or an .npz file of falls and daily activities.
    """
    result = dwellsim.evaluate_imu(**options)
    if as_json:
        tables = {"summary": result.summary, "runs": result.runs}
        rows = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items()}
        click.echo(json.dumps({"placement": result.placement, **rows}))
    else:
        click.echo(result.summary.to_string(index=False, float_format="{:.1f}".format, na_rep="-"))
