import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import dwellsim
from dwellsim._base.errors import InputError
from dwellsim._base.files import writing
from dwellsim.cli._options import home_option, json_option, writes

if TYPE_CHECKING:
    from dwellsim.har.placement.search import Placement

_BAR = 30


@click.command("place")
@home_option
@click.option("--budget", required=True, type=int, help="How many sensors to choose.")
@click.option("--out", required=True, type=Path, help="The home with its sensors, as YAML.")
@click.option(
    "--activities",
    help="Those that matter, such as cooking,shower.  [default: eight groups]",
)
@click.option("--kinds", default="motion,door,device,pressure", show_default=True)
@click.option("--keep", is_flag=True, help="Add to the home's sensors, and do not replace them.")
@click.option("--residents", type=int, help="[default: the home's, or 1]")
@click.option("--seed", type=int, default=0)
@click.option("--plan", type=Path, help="The drawing, .svg or .png.  [default: beside --out]")
@json_option
@writes("out", "plan")
def command(home: Path, out: Path, plan: Path | None, as_json: bool, **options: Any) -> None:
    """Choose the sensors that best tell activities apart, and draw them on the plan."""
    from dwellsim.viewer import draw_home
    from dwellsim.viewer.svg import DRAWING_SUFFIXES

    plan = plan or out.parent / f"{out.stem}.svg"
    if plan.suffix.lower() not in DRAWING_SUFFIXES:
        raise InputError(f"--plan must end in {' or '.join(DRAWING_SUFFIXES)}", plan)
    with writing(plan):
        placement = dwellsim.place(home, out=out, **options)
        draw_home(placement.home, coverage=True).save(plan)
    if as_json:
        sensors = [entry.model_dump(exclude_unset=True) for entry in placement.sensors]
        scores = {"macro_f1": placement.macro_f1, "by_class": placement.by_class}
        click.echo(json.dumps({"sensors": sensors, **scores}, indent=2))
    else:
        _print(placement)
    click.echo(f"Wrote {out} and {plan}", err=as_json)


def _print(placement: "Placement") -> None:
    chosen = placement.home.sensors[-len(placement.sensors) :]
    added = [""] + [
        ", ".join(filter(None, [f"{sensor.name} {sensor.kind}", sensor.room, entry.object]))
        for sensor, entry in zip(chosen, placement.sensors, strict=True)
    ]
    click.echo("Sensors added, and macro-F1 on households that the search never saw:")
    for count, (f1, sensor) in enumerate(zip(placement.macro_f1, added, strict=True)):
        click.echo(
            f"{count:3}  {f1:5.1f}  {'#' * round(f1 / 100 * _BAR):{_BAR}}  {sensor}".rstrip()
        )
    click.echo(", ".join(f"{name} {f1:.1f}" for name, f1 in placement.by_class.items()))
