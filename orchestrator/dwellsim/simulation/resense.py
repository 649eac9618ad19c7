"""Other sensors, or other faults, on the trace of a stored dataset."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from dwellsim._base.errors import InputError
from dwellsim._base.randomness import key
from dwellsim._base.yamlfile import Seed, YamlFile, given, overlay, validated
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.store import DatasetWriter
from dwellsim.dataset.tables import Tables, closing_tables, sensed_tables
from dwellsim.home.model import Home
from dwellsim.sensors.settings import SensorSettings
from dwellsim.simulation.homefile import load_home

_REPLACING = {"home", "layout", "sensors"}  # Any of these replaces all of the sensors.
_REWRITTEN = {"events", "faults", "sensors", "episodes"}


class _Sensors(SensorSettings):
    seed: Seed | None = None  # For the sensors' own randomness.


def sense(
    source: Dataset | str | PathLike[str],
    out: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
    home: Home | str | PathLike[str] | None = None,
    **keys: Any,
) -> Dataset:
    """Apply other sensors or faults to a dataset, without simulating its residents again.

    Args:
        source: A dataset or its folder.
        out: A new folder. Without one, the result is held in memory.
        config: A YAML file with any of `motion`, `layout`, `sensor_kinds`, `sensors`, `faults`
            and `seed`. Whatever it leaves out stays as it was.
        home: The same floor plan, with the sensors to use.
        **keys: Those of `config`, which they override.

    Returns:
        A dataset with the same residents doing the same things, and new events.

    Example:
        >>> with_cat = dwellsim.sense("homes", faults={"pet": 12})
        >>> "pet" in set(with_cat.table("events")["cause"])
        True
    """
    dataset = Dataset.of(source)
    if out and dataset.folder and Path(out).resolve().is_relative_to(dataset.folder.resolve()):
        raise InputError("is the dataset or lies inside it; choose another --out", out)
    changes = [given(YamlFile(Path(config)).read(_Sensors))] if config else []
    changes.append({name: value for name, value in keys.items() if value is not None})
    changed = {name for change in changes for name in change} | ({"home"} if home else set())
    stored = dataset.manifest.get("config", {})
    if stored.get("sweep", {}).get("motion") and "motion" not in changed:
        cause = "its episodes have different motion models; choose one with --motion"
        raise InputError(cause, dataset.name)
    settings = _stored_settings(stored, changed)
    for change in changes:
        settings = validated(_Sensors, overlay(settings, change))
    described = settings.model_dump(mode="json", exclude={"seed"})
    if "homes" in stored and not stored.get("sweep"):  # Fewer, if only a part was read.
        described["homes"] = len(dataset.episodes)
    record = stored | described | {"sensed_from": dataset.name, "sensor_seed": settings.seed}
    chunks = _sensed(dataset, settings, bool(changed & {*_REPLACING, "sensor_kinds"}), home)
    seed = dataset.manifest.get("seed", 0)
    if out is None:
        return Dataset.from_tables(chunks, record, seed)
    with DatasetWriter(out, record, seed) as writer:
        for tables in chunks:
            writer.add(tables)
    return Dataset(out)


def _stored_settings(stored: Mapping[str, Any], changed: set[str]) -> _Sensors:
    """The dataset's own settings, less those that chose the sensors which are being replaced."""
    kept = {name: stored[name] for name in SensorSettings.model_fields if name in stored}
    if changed & _REPLACING or ("sensor_kinds" in changed and not kept.get("layout")):
        kept |= {"layout": None, "sensors": ()}
    return validated(_Sensors, {"seed": stored.get("sensor_seed"), **kept})


def _sensed(
    dataset: Dataset, settings: _Sensors, reinstall: bool, home: Home | str | PathLike[str] | None
) -> Iterator[Tables]:
    equipped = load_home(home) if home else None
    copied = [name for name in dataset.tables if name not in _REWRITTEN]
    for number in dataset.episodes:
        episode, (start, end) = dataset.episode(number), dataset.times(number)
        if reinstall:
            base = replace(episode.home, sensors=equipped.sensors if equipped else ())
            if equipped and replace(equipped, name=base.name) != base:
                cause = "its rooms or furniture are not those of the dataset's home"
                raise InputError(cause, None if isinstance(home, Home) else home)
            episode = replace(episode, home=settings.fit(base))
        seed = episode.seed if settings.seed is None else key(episode.seed, settings.seed)
        sensing = settings.open_sensing(episode.home, seed, end, episode.pet_roams)
        for trace in dataset.trace_chunks(number):
            yield sensed_tables(episode, trace, sensing.feed(trace), sensing.fault_log)
        for name in copied:
            yield from ({name: rows} for rows in dataset.batches(name, number))
        yield closing_tables(episode, start, end)
