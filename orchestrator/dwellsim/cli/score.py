import json
from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._options import json_option, partial_option, timezone_option


@click.command("score")
@click.argument("source", metavar="DIR|REAL", type=Path)
@click.argument("answers", metavar="CSV", type=Path)
@click.option("--against", help="What counts, such as fall,dead.  [default: all but faults]")
@click.option(
    "--grace",
    type=float,
    help="Minutes after an incident in which an alarm still counts.",
)
@click.option("--labels", metavar="SET", help="The label set that predictions are in.")
@timezone_option
@json_option
@partial_option("source")
def command(as_json: bool, **options: Any) -> None:
    """Score your system's predicted activities, or its alarms.

    The truth is a dataset or, for activities, a labelled real recording.

    The CSV has the columns `episode` and `time`. Predictions also have `activity`, and alarms
    may have `alarm`, the incident that each is about.
    """
    result = dwellsim.score(**options)
    if as_json:
        click.echo(json.dumps(result, indent=2))
    elif "by_class" in result:
        _print_classes(result)
    else:
        _print_alarms(result)


def _print_classes(result: dict[str, Any]) -> None:
    click.echo(f"{'activity':28}{'hours':>9}{'precision':>11}{'recall':>8}{'F1':>7}")
    for name, row in result["by_class"].items():
        click.echo(
            f"{name:28}{row['hours']:9.1f}{row['precision']:11.1f}"
            f"{row['recall']:8.1f}{row['f1']:7.1f}"
        )
    if result["unscored"]:
        click.echo(f"Not scored, since the recording lacks them: {', '.join(result['unscored'])}")
    click.echo(f"Macro-F1: {result['macro_f1']:.1f}")


def _print_alarms(result: dict[str, Any]) -> None:
    if not result["incidents"]:
        click.echo("The dataset has no such incidents, so every alarm is false.")
    for name, row in result["by_incident"].items():
        delay = row["median_delay_minutes"]
        click.echo(
            f"{name}: detected {row['detected']} of {row['incidents']} "
            f"({row['detection_rate']:.0%})"
            + ("" if delay is None else f", after a median of {delay:.0f} minutes")
        )
    click.echo(
        f"False alarms: {result['false_alarms']} in {result['weeks']:.1f} weeks, "
        f"{result['false_alarms_a_week']:.2f} a week"
    )
