from pathlib import Path

import click

from dwellsim.cli._options import writes
from dwellsim.cli._recording import recording_options


@click.command("twin")
@click.option(
    "--real", type=Path, metavar="PATH", help="A recording of the home. No label is read."
)
@recording_options
@click.option(
    "--residents", type=int, help="How many live there.  [default: judged from --real, or 1]"
)
@click.option("--out", required=True, type=Path, metavar="HOME.yaml")
@writes("out")
def command(
    real: Path | None, sensors: Path | None, timezone: str | None, residents: int | None, out: Path
) -> None:
    """Build a home file that mirrors a real home's sensors."""
    from dwellsim.twin import fit_twin

    twin = fit_twin(real, sensors, residents, out, timezone=timezone)
    for note in twin.notes:
        click.echo(note, err=True)
    rooms, fitted, people = len(twin.home.rooms), len(twin.home.sensors), len(twin.residents)
    click.echo(f"Wrote {out}: {rooms} rooms, {fitted} sensors, {people} resident(s)")
