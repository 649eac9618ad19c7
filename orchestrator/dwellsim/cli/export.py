from pathlib import Path
from typing import TYPE_CHECKING

import click

from dwellsim.cli._options import opens_dataset, writes
from dwellsim.cli._recording import labels_option

FORMATS = ("casas", "casas-csv", "aras", "csv", "segments", "tdost")

if TYPE_CHECKING:
    from dwellsim.dataset.reader import Dataset


@click.command("export")
@click.argument("dataset", metavar="DIR", type=Path)
@click.option("--format", "form", required=True, type=click.Choice(FORMATS, case_sensitive=False))
@labels_option("dwellsim's own activity names")
@click.option(
    "--out",
    required=True,
    type=Path,
    help="The file to write. It is a folder for aras, and for casas with several homes.",
)
@writes("out")
@opens_dataset("dataset")
def command(dataset: "Dataset", form: str, labels: str | None, out: Path) -> None:
    """Write a dataset in the format and classes of a public one."""
    from dwellsim.dataset.export import export
    from dwellsim.recording.labels import load_label_set

    label_set = load_label_set(labels) if labels else None
    counts = export(dataset, form, label_set, out)
    if label_set and (empty := [name for name in label_set.names if name not in counts]):
        click.echo(f"note: no events in these classes: {', '.join(empty)}", err=True)
    click.echo(f"Wrote {out}: {counts.total():,} segments in {len(counts)} classes")
