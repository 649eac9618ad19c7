"""The tables in docs/validation.md: python benchmarks/real_homes.py [TABLE ...]

Needs the public recordings in ../shared/data/ambient, or in the folder given by --data.
"""

import json
import subprocess
import sys
from pathlib import Path

import click

from dwellsim.evaluation.report import Evaluation, macro_f1_table

_TREES = "--models default,trees"
_NO_LABELS = f"{_TREES} --data twin --budgets none"
_SMALL = f"{_NO_LABELS} --seeds 2 --min-segments 6"
EVALUATIONS = {
    "no-labels": f"kyoto7 {_NO_LABELS}; casas_al {_NO_LABELS} --seeds 2 --min-segments 20; "
    f"ordonez/ordonez.tar.xz/OrdonezA {_SMALL}; ordonez/ordonez.tar.xz/OrdonezB {_SMALL}; "
    f"../homes/kasteren_a --labels adl {_SMALL}",
    "kyoto7": f"kyoto7 {_TREES}",
    "paper": "kyoto7 --models tdost --data real,twin --seeds 1",
    "parts": f"kyoto7 {_TREES} --budgets none --residents 2 "
    "--data generic-radius,generic,twin-radius,twin-unfitted",
    "shares": "kyoto7 --models default --budgets 10%,25%,50% --data real,twin",
    "diversity": "kyoto7 --models trees --budgets none --residents 2 "
    "--data vary-nothing,vary-homes,vary-homes-days,vary-homes-days-personas",
}


def evaluation(data: Path, line: str, workers: int) -> str:
    recording, *options = line.split()
    command = ["-m", "dwellsim", "evaluate", str(data / recording), *options]
    output = subprocess.check_output([sys.executable, *command, f"--workers={workers}", "--json"])
    return f"dwellsim evaluate {line}\n\n{macro_f1_table(Evaluation(**json.loads(output)))}"


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Choice(list(EVALUATIONS)))
@click.option("--data", type=Path, default=Path(__file__).parents[2] / "shared/data/ambient")
@click.option("--workers", default=2, show_default=True)
def main(tables: tuple[str, ...], data: Path, workers: int) -> None:
    for name in tables or EVALUATIONS:
        for line in EVALUATIONS[name].split("; "):
            click.echo(f"## {name}\n\n{evaluation(data, line, workers)}\n")


if __name__ == "__main__":
    main()
