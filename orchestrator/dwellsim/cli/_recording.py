"""What the commands that read a real recording share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dwellsim.cli._options import Decorator, timezone_option, together

if TYPE_CHECKING:
    from dwellsim.recording import Recording

recording_options = together(
    click.option(
        "--sensors",
        type=Path,
        metavar="CSV",
        help="A table of sensor,type,room, where the recording does not name places.",
    ),
    timezone_option,
)


def load_recording(path: Path, sensors: Path | None, timezone: str | None) -> "Recording":
    from dwellsim.recording import read_recording

    return read_recording(path, sensors, timezone)


def labels_option(default: str) -> Decorator:
    return click.option(
        "--labels",
        metavar="SET",
        help="aruba, milan, cairo, kyoto7, orange4home, casas-al, ordonez, aras, milan-merged, "
        f"cairo-merged, kyoto7-merged, or a file of class names or rules.  [default: {default}]",
    )
