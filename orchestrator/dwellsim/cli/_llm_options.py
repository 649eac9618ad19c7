"""The `--llm-*` options, for every command that can ask a language model."""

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
