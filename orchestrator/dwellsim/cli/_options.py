"""Options that several commands have, and the means to declare them."""

import signal
import sys
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from dwellsim._base.files import writing

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

TIME = click.DateTime(
    ["%Y-%m-%d", *(f"%Y-%m-%d{gap}%H:%M{seconds}" for gap in " T" for seconds in ("", ":%S"))]
)


def together(*options: Decorator) -> Decorator:
    """One decorator that adds these options, which --help lists in this order."""

    def add(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def writes(*outputs: str) -> Decorator:
    """For a command whose parameters of these names are files to write. It adds --force.

    All its other paths are inputs, and the rule in `files` is applied before any work is done.
    A command whose --out is a dataset names none, since no dataset is ever replaced.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def guarded(force: bool = False, **arguments: Any) -> Any:
            context = click.get_current_context()
            given = [v for name, v in context.params.items() if name not in (*outputs, "out")]
            values = (v for value in given for v in (value if type(value) is tuple else [value]))
            reads = [value for value in values if isinstance(value, Path)]
            if threading.current_thread() is threading.main_thread():
                # So that `kill` removes what is half written, as Ctrl-C does.
                before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
                context.call_on_close(lambda: signal.signal(signal.SIGTERM, before))
            with writing(*map(context.params.get, outputs), reads=reads, force=force):
                return command(**arguments)

        text = "Replace a file that dwellsim did not write, or that was edited."
        return click.option("--force", is_flag=True, help=text)(guarded) if outputs else guarded

    return decorate


def opens_dataset(name: str) -> Decorator:
    """Give the command the parameter of this name as a `Dataset`. It adds --partial."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def opening(partial: bool, **arguments: Any) -> Any:
            from dwellsim.dataset.reader import Dataset

            return command(**arguments | {name: Dataset(arguments[name], partial=partial)})

        return partial_option(opening)

    return decorate


partial_option = click.option(
    "--partial",
    is_flag=True,
    help="Read only the whole episodes of an unfinished or damaged dataset.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
config_option = click.option(
    "--config", type=Path, help="A YAML file of settings. Flags override it."
)
home_option = click.option(
    "--home", required=True, type=Path, help="A floor plan (YAML) or a VirtualHome graph (JSON)."
)
timezone_option = click.option(
    "--timezone",
    metavar="ZONE",
    help="The home's time zone, such as Europe/Berlin, where times carry a zone.",
)


def sensing_options(default: str) -> Decorator:
    return together(
        click.option(
            "--motion",
            type=click.Choice(["pir", "radius"]),
            help=f"The model of motion sensors.  [default: {default}]",
        ),
        click.option(
            "--layout",
            type=click.Choice(["dense", "corners", "consumer"]),
            help="Which sensors go where.",
        ),
    )
