"""The options that `ground` and `run` share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from dwellsim.cli._llm_options import llm_options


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
