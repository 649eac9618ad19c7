from pathlib import Path

import click

import dwellsim
from dwellsim.cli._options import labels_option, partial_option, writes

FORMATS = ("casas", "casas-csv", "aras", "csv", "segments", "tdost")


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
@partial_option("dataset")
def command(dataset: Path, form: str, labels: str | None, out: Path) -> None:
    """Write a dataset in the format and classes of a public one."""
    result = dwellsim.Dataset.of(dataset).export(form, out, labels)
    if empty := [name for name, count in result.segments.items() if not count]:
        click.echo(f"note: no events in these classes: {', '.join(empty)}", err=True)
    if result.left_out:
        what = "readings that are numbers" if form == "aras" else "events past a segment's 100th"
        click.echo(f"note: this format has no place for {result.left_out:,} {what}", err=True)
    found = +result.segments
    click.echo(f"Wrote {out}: {found.total():,} segments in {len(found)} classes")
