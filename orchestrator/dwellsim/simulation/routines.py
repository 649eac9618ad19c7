"""One written routine: repairing it into a script, and acting it out."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import Any

from dwellsim._base.errors import InputError, needs_extra
from dwellsim._base.files import read_text, write_atomic, writing
from dwellsim.behaviour.llm.grounding.dayfile import is_day_file, opening_weekday, read_draft
from dwellsim.behaviour.llm.grounding.result import Grounded
from dwellsim.behaviour.population import invent_household
from dwellsim.dataset.location import Location
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.store import require_free
from dwellsim.engine.driver import ImpossibleStep
from dwellsim.engine.script import Script
from dwellsim.engine.text import MAX_MEGABYTES, parse_script
from dwellsim.home.model import Home
from dwellsim.recording.labels import load_label_set
from dwellsim.simulation.config import load_config
from dwellsim.simulation.scenario import Scenario
from dwellsim.simulation.scripted import Simulation

REPORT = "grounding.txt"

Routine = str | PathLike[str] | Sequence[str]


def ground(
    routine: Routine,
    home: Home | str | PathLike[str],
    config: str | PathLike[str] | None = None,
    *,
    llm_labels: str | None = None,
    **keys: Any,
) -> Grounded:
    """Repair a routine, such as an LLM writes, into a script in which every step executes.

    It needs the `llm` extra, and no key unless an LLM is asked for.

    Args:
        routine: A file, the routine's text, or a list of its lines.
        home: A `Home`, or a home file.
        config: A config file.
        llm_labels: A label set, from whose classes an LLM then labels the activities.
        **keys: Keys of a config file, such as `grounding` and `llm`. They override the file's.

    Returns:
        The script, which `Simulation.run` takes, and a report of every change.

    Raises:
        InputError: Over half of the steps would be dropped or only mimed.

    Example:
        >>> grounded = dwellsim.ground("[drink] <milk>", "configs/homes/flat.yaml")
        >>> print(grounded.report.summary())
        kept 1 of 1 steps (100.0%), 4 inserted
    """
    scenario = _scenario(home, config, llm_labels, keys)
    return _ground(*_read(routine), scenario, scenario.household(0)[0], llm_labels)


def run(
    routine: Routine,
    home: Home | str | PathLike[str],
    out: str | PathLike[str],
    config: str | PathLike[str] | None = None,
    *,
    repair: bool | None = None,
    llm_labels: str | None = None,
    **keys: Any,
) -> Dataset:
    """Act out one script or routine in a home with the standard sensors, and save the dataset.

    Args:
        routine: A file, the routine's text, or a list of its lines.
        home: A `Home`, a home file, or "virtualhome:N" for a simulator's apartment.
        out: A new folder for the dataset. The report of any repairs goes there as `grounding.txt`.
        config: A config file.
        repair: Whether to `ground` the routine first. By default only an LLM's day file is.
        llm_labels: As for `ground`.
        **keys: Keys of a config file, such as `seed` and `engine`. They override the file's.

    Returns:
        The dataset, which has one episode.

    Raises:
        InputError: A step of a script that is not repaired is impossible.

    Example:
        >>> dataset = dwellsim.run("configs/morning.txt", "configs/homes/flat.yaml", "morning")
        >>> dataset.table("activities")[["activity", "start", "end"]]
    """
    with writing(reads=[routine, home, config]):
        scenario = _scenario(home, config, llm_labels, keys)
        settings, (text, source) = scenario.config, _read(routine)
        if settings.rare_events:
            cause = "`rare_events` are for `generate`; write them into the routine"
            raise InputError(cause, config)
        repair = is_day_file(text) if repair is None else repair
        if not repair and (keys.get("grounding") or llm_labels):
            raise InputError("--ask-llm, --llm-labels and --embeddings need --repair for a script")
        require_free(Location.of(Path(out)))  # Now, and not after hours in Unity.

    with closing(settings.open_engine(settings.home)) as engine:
        fitted = scenario.household(0, engine.home)[0]
        grounded = _ground(text, source, scenario, fitted, llm_labels) if repair else None
        script = grounded.script if grounded else _as_written(text, fitted, source)
        weekday = grounded.weekday if grounded else opening_weekday(text)
        first_day = settings.start
        if weekday is not None and "start" not in settings.model_fields_set:
            first_day += timedelta((weekday - first_day.weekday()) % 7)
        simulation = Simulation(
            fitted,
            scenario.first_residents(int(script.steps["resident"].max()) + 1),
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
            raise InputError(error.cause + hint, source, error.line) from None
    used = {"start": str(first_day), "routine": source, "repaired": repair}
    dataset = simulation.save(out, settings.model_dump(mode="json") | used)
    if grounded:
        write_atomic(Path(out, REPORT), f"{grounded.report}\n")
    return dataset


def _scenario(
    home: Home | str | PathLike[str],
    config: str | PathLike[str] | None,
    llm_labels: str | None,
    keys: dict[str, Any],
) -> Scenario:
    if llm_labels:
        keys = keys | {"grounding": {**(keys.get("grounding") or {}), "labels": "llm"}}
    return Scenario(load_config(config, home=home, **keys))


def _read(routine: Routine) -> tuple[str, str | None]:
    """Its text, and its file if it has one. A string of one line and no step names a file."""
    if not isinstance(routine, str | PathLike):
        return "\n".join(map(str.rstrip, routine)), None
    if isinstance(routine, str) and ("\n" in routine or routine.lstrip().startswith(("[", "<"))):
        return routine, None
    return read_text(Path(routine), MAX_MEGABYTES), str(routine)


def _as_written(text: str, home: Home, source: str | None) -> Script:
    try:
        return parse_script(text, home, source)
    except InputError as error:
        hint = " (--repair replaces or drops such a step)" * ("unknown object" in error.cause)
        raise InputError(error.cause + hint, source, error.line) from None


def _ground(
    text: str, source: str | None, scenario: Scenario, home: Home, labels: str | None
) -> Grounded:
    config, draft = scenario.config, read_draft(text, source)
    with needs_extra("llm"):
        from dwellsim.behaviour.llm.grounding.grounder import Grounder

    classes = load_label_set(labels).names if labels else []
    (person,) = invent_household(config.seed, scenario.first_residents(1))
    bed = home.object_index[home.find("bed", person.bedroom)[0].id] if person.bedroom else None
    llm = config.open_llm() if config.grounding.needs_llm else None
    grounder = Grounder(config.grounding, scenario.recipes, llm, classes)
    grounded = grounder.ground(draft, home, bed, person.pace)
    grounded.report.require_mostly_kept(source)
    return replace(grounded, report=replace(grounded.report, llm_usage=llm.usage if llm else None))
