"""What the Python calls take in place of a home, a dataset or a list of names."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from dwellsim.dataset.reader import Dataset
from dwellsim.home.model import Home
from dwellsim.simulation.homefile import read_home_file


def as_home(home: Home | str | PathLike[str]) -> Home:
    return home if isinstance(home, Home) else read_home_file(Path(home))[0]


def as_dataset(dataset: Dataset | str | PathLike[str]) -> Dataset:
    return dataset if isinstance(dataset, Dataset) else Dataset(dataset)


def as_names(names: str | Sequence[str] | None) -> list[str]:
    """One text holds names between commas, as on the command line."""
    parts = names.split(",") if isinstance(names, str) else names or ()
    return [name.strip() for name in parts if name.strip()]
