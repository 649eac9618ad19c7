from pathlib import Path

import click

from dwellsim._base.errors import InputError
from dwellsim.cli._options import writes
from dwellsim.cli._recording import load_recording, recording_options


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
    from dwellsim.recording import read_sensor_table
    from dwellsim.sensors.kinds import KINDS
    from dwellsim.twin import build_twin, write_twin

    recording = load_recording(real, sensors, timezone).unlabelled() if real else None
    if recording:
        table = recording.sensors
    elif sensors:
        table = read_sensor_table(sensors)
    else:
        raise InputError("give the home's --sensors, a --real recording that names places, or both")
    try:
        twin = build_twin(table, recording, residents)
    except InputError as error:
        raise InputError(error.cause, sensors or real) from None
    write_twin(twin, out)
    kept = {entry.name for entry in twin.sensors}
    for name, kind in table[~table["sensor"].isin(kept)][["sensor", "kind"]].to_numpy():
        cause = "has no room and hardly fires" if kind in KINDS else f"is of the kind {kind!r}"
        click.echo(f"left out: {name}, which {cause}", err=True)
    people = len(twin.residents) if isinstance(twin.residents, tuple) else 1
    click.echo(f"Wrote {out}: {len(twin.rooms)} rooms, {len(kept)} sensors, {people} resident(s)")
