from pathlib import Path
from typing import Any

import click

from dwellsim.cli._llm_options import planner_options
from dwellsim.cli._options import config_option, engine_options, sensing_options


@click.command("generate")
@click.option("--out", required=True, help="A folder for the dataset, or s3://bucket/folder.")
@config_option
@click.option("--homes", type=int, help="How many homes to invent.  [default: 1]")
@click.option("--home", type=Path, help="Your own floor plan (YAML) or a VirtualHome graph (JSON).")
@click.option("--days", type=int, help="Days in each home.  [default: 7]")
@click.option("--residents", type=int, help="People in each home, 1 to 6.  [default: 1]")
@click.option("--seed", type=int, help="The same seed gives the same rows.  [default: 0]")
@click.option("--programs", type=Path, help="A folder of VirtualHome programs to act in the days.")
@sensing_options("pir")
@planner_options
@engine_options
@click.option("--workers", type=int, help="Processes at a time.  [default: as many as gain]")
@click.option("--ray", metavar="HOST:PORT", help="Run on the Ray cluster that has this head.")
@click.option("--episode", type=int, help="Make only this episode, here, with any traceback.")
def command(
    out: str,
    config: Path | None,
    workers: int | None,
    ray: str | None,
    episode: int | None,
    **flags: Any,
) -> None:
    """Simulate homes and write their labelled sensor events.

    If a run stops, the same command finishes it.
    """
    from dwellsim.cli._watching import watch
    from dwellsim.simulation.config import load_config
    from dwellsim.simulation.farm.run import generate

    settings = load_config(config, **flags)
    with watch(out, episode) as watcher:
        tally = generate(settings, out, workers, ray, episode, watcher.report, watcher.say)
    click.echo(watcher.summary(tally))
