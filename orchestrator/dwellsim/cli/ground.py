from pathlib import Path
from typing import Any

import click

from dwellsim.cli._grounding import ground_text, grounding_options
from dwellsim.cli._options import config_option, home_option


@click.command("ground")
@click.argument("routine", type=Path)
@home_option
@config_option
@click.option("--quiet", is_flag=True, help="Report only the totals, not every change.")
@grounding_options
def command(
    routine: Path, config: Path | None, quiet: bool, llm_labels: str | None, **flags: Any
) -> None:
    """Repair a routine into a script that executes.

    The script goes to standard output, one action a line, and every change to standard error.
    """
    from dwellsim._base.files import read_text
    from dwellsim.behaviour.llm.grounding.printing import script_lines
    from dwellsim.engine.text import MAX_MEGABYTES
    from dwellsim.simulation.config import load_config
    from dwellsim.simulation.pipeline import Job

    job = Job(load_config(config, **flags))
    job.home = job.household(0)[0]
    grounded = ground_text(read_text(routine, MAX_MEGABYTES), str(routine), job, llm_labels)
    click.echo("\n".join(script_lines(grounded.script, job.home, grounded.weekday or 0)))
    click.echo(grounded.report.summary() if quiet else grounded.report, err=True)
