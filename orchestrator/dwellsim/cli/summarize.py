from pathlib import Path

import click

import dwellsim
from dwellsim.cli._options import timezone_option, writes


@click.command("summarize")
@click.argument("source", metavar="TIMELINE.csv|DIR", type=Path)
@click.option("--out", type=Path, required=True, metavar="CSV", help="Where the table goes.")
@timezone_option
@writes("out")
def command(source: Path, out: Path, timezone: str | None) -> None:
    """Sum up each day of a timeline: sleep, bathroom visits, meals and time outside.

    DIR is a dataset, whose true activities are used. Days and trends that depart from a resident's
    own earlier weeks are flagged.
    """
    days = dwellsim.summarize(source, out, timezone)
    flagged = days[days["flags"] != ""]
    click.echo(f"Wrote {out}: {len(days):,} days, {len(flagged):,} of them flagged")
    if len(flagged):
        click.echo(
            flagged[["episode", "resident", "date", "flags"]].tail(10).to_string(index=False)
        )
