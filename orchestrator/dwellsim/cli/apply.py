from pathlib import Path

import click

from dwellsim._base.errors import needs_extra
from dwellsim._base.files import replacing
from dwellsim.cli._options import writes
from dwellsim.cli._recording import load_recording, recording_options


@click.command("apply")
@click.argument("model", type=Path)
@click.argument("real", type=Path)
@recording_options
@click.option("--out", required=True, type=Path, metavar="CSV", help="The events, with labels.")
@writes("out")
def command(model: Path, real: Path, sensors: Path | None, timezone: str | None, out: Path) -> None:
    """Label a new recording with a model from `evaluate --save`."""
    with needs_extra("har"):
        from dwellsim.evaluation.saved import load_model
        from dwellsim.recording import writers

    loaded, recording = load_model(model), load_recording(real, sensors, timezone).switching()
    labelled = loaded.label(recording)
    table = writers.plain_table if recording.has_times else writers.segment_table
    with replacing(out) as staged, staged.open("wb") as file:
        for number, piece in enumerate(writers.pieces(labelled)):
            file.write(writers.csv_bytes(table(piece), header=number == 0))
    click.echo(f"Wrote {out}: {len(labelled.events):,} events in {len(labelled.classes)} classes")
    if seen := labelled.events["was_trained_on"].sum():
        click.echo(f"The model was trained on the labels of {seen:,} events, which are not scored")
    if scores := loaded.scores(recording, labelled):
        listed = ", ".join(f"{name} {score:.1f}" for name, score in scores.items())
        click.echo(f"Against the recording's own labels, by event: {listed}")
