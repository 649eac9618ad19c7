"""Datasets from a config: written to a folder, held in memory, or drawn without end."""

from os import PathLike
from pathlib import Path
from typing import Any

from dwellsim.dataset.reader import Dataset
from dwellsim.simulation.config import load_config
from dwellsim.simulation.farm import run as farm


def generate(
    out: str | PathLike[str],
    config: str | PathLike[str] | None = None,
    *,
    workers: int | None = None,
    **keys: Any,
) -> Dataset:
    """Simulate homes and write their labelled sensor events, as `dwellsim generate` does.

    If a run stops, the same call finishes it.

    Args:
        out: A new folder, or one that holds a part of the same run.
        config: A YAML file of settings.
        workers: How many processes to use. By default as many as make the run quicker.
        **keys: Those of a config file, which they override: `homes`, `days`, `residents`, `seed`
            and so on. `home` is a file or a `Home`, and `residents` a number or `Persona`s.

    Returns:
        The dataset in `out`. The same settings give the same rows, with any number of workers.

    Example:
        >>> dataset = dwellsim.generate("week", homes=2, days=7, seed=1)
        >>> events = dataset.table("events")
    """
    farm.generate(load_config(config, **keys), Path(out), workers)
    return Dataset(out)
