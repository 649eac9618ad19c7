from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim.cli._options import writes


@click.command("pretrain")
@click.option("--out", type=Path, required=True, metavar="MODEL", help="The .npz file to write.")
@click.option("--homes", type=click.IntRange(6), help="Households to simulate.  [default: 21000]")
@click.option("--steps", type=click.IntRange(1), help="Batches to learn from.  [default: 20000]")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, show_default=True)
@writes("out")
def command(out: Path, **options: Any) -> None:
    """Train the recogniser afresh on simulated homes, which takes under two CPU hours."""
    dwellsim.pretrain(out, **{name: value for name, value in options.items() if value is not None})
    click.echo(f"Wrote {out}", err=True)
