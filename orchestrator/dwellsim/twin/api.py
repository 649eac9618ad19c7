"""The public call that makes a twin, and its result."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim._base.files import PathLike, write_file, writing
from dwellsim.behaviour.persona import Persona
from dwellsim.home.model import Home
from dwellsim.recording import Recording, mend, read_sensor_table
from dwellsim.simulation.homefile import HomeFile, home_from
from dwellsim.twin.building import build_twin
from dwellsim.twin.writer import twin_text


@dataclass(frozen=True)
class Twin:
    """A simulated home that has a real home's rooms, sensors and residents.

    Attributes:
        keys: The keys of its home file.
        notes: What was left out or could not be told, a sentence each.
    """

    keys: dict[str, Any]
    notes: tuple[str, ...] = ()

    @cached_property
    def home(self) -> Home:
        """The furnished home with its sensors, as `simulate(home=...)` takes it."""
        return home_from(HomeFile.model_validate(self.keys))

    @property
    def residents(self) -> tuple[Persona, ...]:
        """What is known of each resident, as `simulate(residents=...)` takes it."""
        return tuple(map(Persona.model_validate, self.keys["residents"]))

    def save(self, path: PathLike, force: bool = False) -> None:
        """Write the home file. With `force`, it may replace one that dwellsim did not write."""
        write_file(path, twin_text(self.keys, self.notes), force)


def fit_twin(
    real: PathLike | Recording | None = None,
    sensors: PathLike | pd.DataFrame | None = None,
    residents: int | None = None,
    out: PathLike | None = None,
    *,
    timezone: str | None = None,
    force: bool = False,
) -> Twin:
    """Build a simulated home that mirrors a real one. No label of the recording is read.

    Faulty sensors are mended first, as `check` finds them.

    Args:
        real: A recording of the home, or its path. It is enough if it names its places.
        sensors: A file of `sensor,type,room`, or a table such as `Recording.sensors`. It is
            enough for a twin that is not fitted.
        residents: How many people live there. By default it is judged from the recording.
        out: Where to write the twin's home file.
        timezone: The home's time zone, where the recording's times carry a zone.
        force: Whether `out` may replace a file that dwellsim did not write.

    Returns:
        The twin.

    Example:
        >>> twin = dwellsim.fit_twin(sensors="sensors.csv", residents=2, out="twin.yaml")
        >>> dataset = dwellsim.generate("out", home="twin.yaml", days=2)
    """
    with writing(out, reads=[real, sensors], force=force):
        table, path = (sensors, None) if isinstance(sensors, pd.DataFrame) else (None, sensors)
        checked = mend(real, path, timezone) if real else None
        if table is None and checked:
            table = checked.mended.sensors
        elif table is None:
            if not path:
                cause = "give the home's --sensors, a --real recording that names places, or both"
                raise InputError(cause)
            table = read_sensor_table(Path(path))
        try:
            keys, notes = build_twin(table, checked, residents)
        except InputError as error:
            source = path or (None if isinstance(real, Recording) else real)
            raise InputError(error.cause, source) from None
        twin = Twin(keys, tuple(notes))
        if out:
            twin.save(out)
    return twin
