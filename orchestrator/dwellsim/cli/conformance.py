from collections import Counter
from typing import Any

import click

from dwellsim._base.errors import DwellsimError
from dwellsim.cli._engine_options import engine_options


@click.command("conformance")
@engine_options
@click.option(
    "--scene", type=click.IntRange(0), default=0, show_default=True, help="The apartment."
)
def command(scene: int, **flags: Any) -> None:
    """Check that an engine, such as your own Unity build, keeps to the protocol."""
    from dwellsim.simulation.config import load_config
    from dwellsim.unity.conformance.kit import check_engine

    verdicts: Counter[str] = Counter()
    for check, verdict, why in check_engine(load_config(**flags), scene):
        click.echo(f"{verdict:9}{check}{why and ': '}{why}")
        verdicts[verdict] += 1
    summary = ", ".join(f"{count} {verdict.lower()}" for verdict, count in verdicts.items())
    if verdicts["FAILED"]:
        raise DwellsimError(summary)
    if verdicts["untested"]:
        raise DwellsimError(f"{summary}; choose a --scene that has what the checks need")
    click.echo(summary)
