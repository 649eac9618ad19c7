"""Datasets from a config: written to a folder, held in memory, or drawn without end."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.tables import Tables
from dwellsim.simulation.config import load_config
from dwellsim.simulation.episode import EpisodeRun
from dwellsim.simulation.farm import run as farm
from dwellsim.simulation.farm.manifest import describe
from dwellsim.simulation.farm.plan import Plan
from dwellsim.simulation.silent import warn_of_silent_sensors

_log = logging.getLogger(__name__)


def generate(
    out: str | PathLike[str],
    config: str | PathLike[str] | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    **keys: Any,
) -> Dataset:
    """Simulate homes and write their labelled sensor events, as `dwellsim generate` does.

    If a run stops, the same call finishes it.

    Args:
        out: A new folder, or one that holds a part of the same run, or `s3://bucket/folder`.
        config: A YAML file of settings.
        workers: How many processes to use. By default as many as make the run quicker.
        ray: The `HOST:PORT` of a Ray cluster's head, or "auto", to run there.
        **keys: Those of a config file, which they override: `homes`, `days`, `residents`, `seed`
            and so on. `home` is a file or a `Home`, and `residents` a number or `Persona`s.

    Returns:
        The dataset in `out`. The same settings give the same rows, with any number of workers.

    Example:
        >>> dataset = dwellsim.generate("week", homes=2, days=7, seed=1)
        >>> events = dataset.table("events")
    """
    farm.generate(load_config(config, **keys), out, workers, ray)
    return Dataset(out)


def simulate(config: str | PathLike[str] | None = None, **keys: Any) -> Dataset:
    """Simulate homes in memory. The rows are those that `generate` would write.

    A day of a usual home takes about 0.3 MB. For more than fits, use `stream_homes` or `generate`.

    Args:
        config: A YAML file of settings.
        **keys: Those of a config file, which they override, as for `generate`.

    Returns:
        A dataset that is held in memory. Its `save` writes it to a folder.

    Example:
        >>> dataset = dwellsim.simulate(days=2, residents=[{"age": 80}], faults={"missed": 0.05})
        >>> dataset.table("activities")["activity"][0]
        'sleep'
    """
    return next(stream_homes(config, **keys))


def stream_homes(config: str | PathLike[str] | None = None, **keys: Any) -> Iterator[Dataset]:
    """Simulate fresh homes and households without end, in memory, to train a model on.

    Args:
        config: A YAML file of settings.
        **keys: Those of a config file, which they override. `homes` is how many go in each dataset.

    Returns:
        An endless iterator of datasets. The first is that of `simulate`, and the episodes of each
        next one are numbered on from it.

    Example:
        >>> from itertools import islice
        >>> [dataset.episodes for dataset in islice(dwellsim.stream_homes(homes=2, days=1), 2)]
        [[0, 1], [2, 3]]
    """
    plan = Plan(load_config(config, **keys))
    warn_of_silent_sensors(variant.scenario for variant in plan.variants)
    settings, seed = describe(plan.config)["config"], plan.config.seed
    return (Dataset.from_tables(_tables(plan, batch), settings, seed) for batch in count())


def _tables(plan: Plan, batch: int) -> Iterator[Tables]:
    config = plan.config
    for variant in plan.variants:
        variant.scenario.first_home = batch * config.homes
    if config.planner == "llm":
        with tempfile.TemporaryDirectory() as notes:  # The answers themselves go in the cache.
            _log.info("%s", plan.prefetch_answers(Path(notes)))
    for index in range(plan.episodes):
        variant, number = plan.variant(index), batch * plan.episodes + index
        with closing(EpisodeRun(variant.scenario, number)) as run:
            yield from run
        yield variant.sweep_row(number)
