from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from dwellsim._base.errors import InputError
from dwellsim.cli._engine_options import engine_options
from dwellsim.cli._grounding import ground_text, grounding_options
from dwellsim.cli._options import config_option, home_option, sensing_options, writes

REPORT = "grounding.txt"


@click.command("run")
@click.argument("routine", type=Path)
@home_option
@click.option("--out", required=True, type=Path, help="A new folder for the dataset.")
@config_option
@click.option("--seed", type=int, help="[default: 0]")
@sensing_options("pir")
@click.option(
    "--repair/--strict",
    default=None,
    help="Make every step executable first, or stop at one that is not.  "
    "[default: repair an LLM's day file, whose lines begin 'Step 1:', and nothing else]",
)
@engine_options
@grounding_options
@writes()
def command(
    routine: Path,
    out: Path,
    config: Path | None,
    repair: bool | None,
    llm_labels: str | None,
    **flags: Any,
) -> None:
    """Act out one written script or routine."""
    from dwellsim._base.files import read_text, write_file
    from dwellsim.behaviour.llm.grounding.dayfile import is_day_file, opening_weekday
    from dwellsim.dataset.location import Location
    from dwellsim.dataset.store import require_free
    from dwellsim.engine.driver import ImpossibleStep
    from dwellsim.engine.text import MAX_MEGABYTES, parse_script
    from dwellsim.simulation.api import Simulation
    from dwellsim.simulation.config import load_config
    from dwellsim.simulation.pipeline import Job

    settings = load_config(config, **flags)
    if settings.rare_events:
        raise InputError("`rare_events` are for `generate`; write them into the routine", config)
    require_free(Location.of(out))  # Now, and not after hours in Unity.
    job = Job(settings)
    text, first_day, grounded = read_text(routine, MAX_MEGABYTES), settings.start, None
    engine = click.get_current_context().with_resource(closing(settings.open_engine(settings.home)))
    job.home = job.household(0, engine.home)[0]  # A simulator's home is read from its live scene.
    if repair or (repair is None and is_day_file(text)):
        grounded = ground_text(text, str(routine), job, llm_labels)
        script, weekday = grounded.script, grounded.weekday
    elif flags["grounding"]:
        raise click.UsageError(
            "--ask-llm, --llm-labels and --embeddings need --repair for a script"
        )
    else:
        script, weekday = parse_script(text, job.home, str(routine)), opening_weekday(text)
    if weekday is not None and "start" not in settings.model_fields_set:
        first_day += timedelta((weekday - first_day.weekday()) % 7)
    simulation = Simulation(
        job.home,
        job.household_of(int(script.steps["resident"].max()) + 1),
        motion=settings.motion,
        faults=settings.faults,
        seed=settings.seed,
        first_day=first_day,
        engine=engine,
    )
    try:
        simulation.run(script)
    except ImpossibleStep as error:
        hint = "" if grounded else " (--repair inserts missing steps)"
        raise InputError(error.cause + hint, routine, error.line) from None
    used = {"start": str(first_day), "routine": str(routine), "repaired": grounded is not None}
    dataset = simulation.save(out, settings.model_dump(mode="json") | used)
    if grounded:
        write_file(out / REPORT, f"{grounded.report}\n")
        click.echo(f"Grounding {grounded.report.summary()}\nSee {out / REPORT}", err=True)
    steps, events = (len(dataset.arrow(name, columns=["episode"])) for name in ("steps", "events"))
    click.echo(f"Wrote {out}: {steps:,} steps, {events:,} events")
