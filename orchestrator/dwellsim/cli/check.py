import json
from pathlib import Path

import click

import dwellsim
from dwellsim.cli._options import json_option, recording_options


@click.command("check")
@click.argument("real", type=Path)
@recording_options
@json_option
def command(real: Path, sensors: Path | None, timezone: str | None, as_json: bool) -> None:
    """Say what a real recording holds, and what is wrong with its sensors.

    It finds reversed, stuck, dead, chattering and noisy sensors, duplicates, and gaps in which the
    hub was down. The other commands mend or leave out the same.
    """
    import pandas as pd

    checked = dwellsim.check(real, sensors, timezone)
    report = checked.to_dict()
    if as_json:
        click.echo(json.dumps(report, indent=2))
        return
    times = f", from {report['start'][:10]} to {report['end'][:10]}" if "start" in report else ""
    episodes = f" in {report['episodes']:,} episodes" * (report["episodes"] > 1)
    click.echo(f"{report['events']:,} events{episodes}{times}")
    labels = [label for label in report["labels"] if label != "Other"]
    click.echo(f"Labels: {', '.join(labels) or 'none'}\n")
    click.echo(pd.DataFrame(report["sensors"]).to_string(index=False) + "\n")
    if checked.left_out:
        click.echo(f"Left out, as of no or unknown use: {', '.join(checked.left_out)}")
        click.echo("To use any of them, give its type with --sensors.\n")
    for found in checked.findings:
        click.echo(f"{found.problem}: {found}" + f" (episode {found.episode})" * bool(episodes))
    if not checked.findings:
        click.echo("No faults found." if times else "Without times, no faults can be found.")
