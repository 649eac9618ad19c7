"""Options that several commands have, and the means to declare them."""

import signal
import sys
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

import dwellsim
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


def partial_option(name: str) -> Decorator:
    """Add --partial, with which the parameter of this name is opened as a partial `Dataset`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def opening(partial: bool, **arguments: Any) -> Any:
            if partial and arguments[name]:
                arguments[name] = dwellsim.Dataset(arguments[name], partial=True)
            return command(**arguments)

        text = "Read only the whole episodes of an unfinished or damaged dataset."
        return click.option("--partial", is_flag=True, help=text)(opening)

    return decorate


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


# Each is named after its key in `EngineSettings`.
engine_options = together(
    click.option(
        "--engine",
        type=click.Choice(["embedded", "unity", "virtualhome"]),
        help="What acts the steps. The last two take --home virtualhome:N.  [default: embedded]",
    ),
    click.option(
        "--build", type=Path, help="A VirtualHome build to launch, and restart if need be."
    ),
    click.option(
        "--address",
        metavar="HOST:PORT",
        help="Where to meet a simulator that is started elsewhere.  "
        "[default: 127.0.0.1:50151, or :8080 for virtualhome]",
    ),
    click.option(
        "--step-timeout",
        type=float,
        help="Seconds before a simulator counts as hung.  [default: 120]",
    ),
    click.option(
        "--start-timeout", type=float, help="Seconds to wait for a simulator.  [default: 300]"
    ),
)


def _name_columns(context: click.Context, option: click.Parameter, columns: str | None) -> None:
    if columns:
        from dwellsim.recording.reader import default_columns

        token = default_columns.set(columns)
        context.call_on_close(lambda: default_columns.reset(token))


recording_options = together(
    click.option(
        "--sensors",
        type=Path,
        metavar="CSV",
        help="A table of sensor,type,room, where the recording does not name places.",
    ),
    timezone_option,
    click.option(
        "--columns",
        metavar="NAME=TITLE,...",
        callback=_name_columns,
        expose_value=False,
        help="Which columns are which, if the header leaves doubt: sensor=wing+unit,value=state.",
    ),
)


def labels_option(default: str) -> Decorator:
    return click.option(
        "--labels",
        metavar="SET",
        help="adl, aruba, milan, cairo, kyoto7, orange4home, casas-al, ordonez, aras, "
        "milan-merged, cairo-merged, kyoto7-merged, or a file"
        f" of class names or rules.  [default: {default}]",
    )
