"""What `ground` and `run` share: the options, and grounding a file."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from dwellsim._base.errors import needs_extra
from dwellsim.cli._llm_options import llm_options

if TYPE_CHECKING:
    from dwellsim.behaviour.llm.grounding.grounder import Grounded
    from dwellsim.simulation.pipeline import Job


def grounding_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options. The command gets `llm_labels`, and the rest as config keys."""

    @click.option(
        "--ask-llm", is_flag=True, help="Have an LLM rewrite steps that would be dropped."
    )
    @click.option(
        "--llm-labels",
        metavar="SET",
        help="Have an LLM label activities with the classes of aruba, milan, ... or a file.",
    )
    @click.option("--embeddings", type=click.Choice(["local", "openai"]), help="[default: local]")
    @llm_options
    @functools.wraps(command)
    def with_grounding(ask_llm: bool, embeddings: str | None, **options: Any) -> None:
        given = {
            "ask_llm": ask_llm,
            "embeddings": embeddings,
            "labels": options["llm_labels"] and "llm",
        }
        grounding = {key: value for key, value in given.items() if value}
        if options["llm"] and not (grounding or options["config"]):
            raise click.UsageError(
                "the --llm-* options need --ask-llm, --llm-labels or --embeddings"
            )
        command(grounding=grounding, **options)

    return with_grounding


def ground_text(text: str, source: str, job: "Job", llm_labels: str | None) -> "Grounded":
    from dwellsim.behaviour.llm.grounding.dayfile import read_draft
    from dwellsim.behaviour.persona import invent_household

    draft = read_draft(text, source)
    with needs_extra("llm"):
        from dwellsim.behaviour.llm.grounding.grounder import Grounder

    config, classes = job.config, []
    if llm_labels:
        from dwellsim.recording.labels import load_label_set

        classes = load_label_set(llm_labels).names
    assert job.home is not None
    (person,) = invent_household(config.seed, job.household_of(1))
    bed = None
    if person.bedroom:
        bed = job.home.object_index[job.home.find("bed", person.bedroom)[0].id]
    llm = config.open_llm() if config.grounding.needs_llm else None
    grounder = Grounder(config.grounding, job.recipes, llm, classes)
    grounded = grounder.ground(draft, job.home, bed, person.pace)
    if llm:
        click.echo(llm.usage, err=True)
    return grounded
