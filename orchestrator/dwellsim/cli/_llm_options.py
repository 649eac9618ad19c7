"""The options of the commands that can ask a language model."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

_FOLDER = click.Path(file_okay=False, path_type=Path)
_OPTIONS: dict[str, tuple[Any, str]] = {
    "url": (str, "An OpenAI-compatible server. [default: $OPENAI_BASE_URL, or OpenAI]"),
    "model": (str, "The model's name. [default: gpt-6-luna]"),
    "max_tokens": (int, "Stop before the run uses more tokens. [default: 2000000]"),
    "max_calls": (int, "Stop before the run makes more calls."),
    "concurrency": (int, "Calls at a time. [default: 4]"),
    "timeout": (float, "Seconds to wait for a reply. [default: 120]"),
    "cache": (_FOLDER, "Where answers are kept. [default: ~/.cache/dwellsim/llm]"),
    "prompts": (_FOLDER, "A folder of prompts that replace the built-in ones."),
}


def llm_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options. The command gets those that were given as one dict, `llm`."""

    @functools.wraps(command)
    def gathered(**options: Any) -> None:
        values = {name: options.pop(f"llm_{name}") for name in _OPTIONS}
        command(llm={name: value for name, value in values.items() if value is not None}, **options)

    for name, (kind, text) in reversed(_OPTIONS.items()):
        click.option(f"--llm-{name.replace('_', '-')}", type=kind, help=text)(gathered)
    return gathered


def planner_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options. The command gets them as config keys."""

    @click.option("--planner", type=click.Choice(["builtin", "llm"]), help="[default: builtin]")
    @click.option("--persona", multiple=True, help="A resident in a sentence. Give one for each.")
    @click.option(
        "--llm-writes",
        type=click.Choice(["days", "week"]),
        help="Every day and step, or one week for the built-in planner to vary.  [default: days]",
    )
    @llm_options
    @functools.wraps(command)
    def with_planner(persona: tuple[str, ...], **options: Any) -> None:
        needs_llm = persona or options["llm"] or options["llm_writes"]
        may_be_llm = options["planner"] == "llm" or (options["config"] and not options["planner"])
        if needs_llm and not may_be_llm:
            raise click.UsageError("--persona and the --llm-* options need --planner llm")
        if persona:
            others = (options["residents"] or len(persona)) - len(persona)
            if not 0 <= others < 100:
                raise click.UsageError("--residents does not fit the number of --persona options")
            options["residents"] = [{"description": text} for text in persona] + [{}] * others
        command(**options)

    return with_planner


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
        given = {"ask_llm": ask_llm, "embeddings": embeddings}
        grounding = {key: value for key, value in given.items() if value}
        if options["llm"] and not (grounding or options["llm_labels"] or options["config"]):
            raise click.UsageError(
                "the --llm-* options need --ask-llm, --llm-labels or --embeddings"
            )
        command(grounding=grounding, **options)

    return with_grounding
