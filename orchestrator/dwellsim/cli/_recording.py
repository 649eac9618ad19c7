"""What the commands that read a real recording share."""

from pathlib import Path

import click

from dwellsim.cli._options import Decorator, timezone_option, together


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
