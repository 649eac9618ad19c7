"""Other sensors, or other faults, on the trace of a stored dataset."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import Field

from dwellsim._base.errors import InputError
from dwellsim._base.randomness import key
from dwellsim._base.yamlfile import YamlFile, given, overlay, validated
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.store import DatasetWriter
from dwellsim.dataset.tables import closing_tables, sensed_tables
from dwellsim.home.model import Home
from dwellsim.sensors.settings import SensorSettings
from dwellsim.simulation.homefile import load_home

_PLACING = {"layout", "sensor_kinds", "sensors"}
_MADE_AGAIN = {"events", "faults", "sensors", "episodes"}


class _Sensors(SensorSettings):
    seed: int | None = Field(default=None, ge=0, lt=2**63)  # For the sensors' own randomness.


def sense(
    source: Dataset | str | PathLike[str],
    out: str | PathLike[str],
    config: str | PathLike[str] | None = None,
    home: Home | str | PathLike[str] | None = None,
    **keys: Any,
) -> Dataset:
    """Do what `dwellsim sense` does. What neither `config` nor `keys` gives stays as it was."""
    dataset = Dataset.of(source)
    if dataset.folder and Path(out).resolve().is_relative_to(dataset.folder.resolve()):
        raise InputError("is the dataset or lies inside it; choose another --out", out)
    changes = [given(YamlFile(Path(config)).read(_Sensors))] if config else []
    changes.append({name: value for name, value in keys.items() if value is not None})
    changed = {name for change in changes for name in change}
    stored = dataset.manifest.get("config", {})
    if stored.get("sweep", {}).get("motion") and "motion" not in changed:
        cause = "its episodes have different motion models; choose one with --motion"
        raise InputError(cause, dataset.name)
    places = home is not None or bool(_PLACING & changed)
    settings = _stored_settings(stored, home is not None or bool({"layout", "sensors"} & changed))
    if places and not (home or settings.layout or {"layout", "sensors"} & changed):
        changes.insert(0, {"sensors": ()})  # Other kinds, where no layout was named: the default.
    for change in changes:
        settings = validated(_Sensors, overlay(settings, change))
    fitted = load_home(home) if home else None
    copied = [name for name in dataset.tables if name not in _MADE_AGAIN]
    described = settings.model_dump(mode="json", exclude={"seed"})
    if "homes" in stored and not stored.get("sweep"):  # Fewer, if only a part was read.
        described["homes"] = len(dataset.episodes)
    record = stored | described | {"sensed_from": dataset.name, "sensor_seed": settings.seed}

    with DatasetWriter(out, record, dataset.manifest.get("seed", 0)) as writer:
        for number in dataset.episodes:
            episode, (start, end) = dataset.episode(number), dataset.times(number)
            if places:
                bare = _with_sensors_of(episode.home, fitted, None if home is fitted else str(home))
                episode = replace(episode, home=settings.fit(bare))
            seed = episode.seed if settings.seed is None else key(episode.seed, settings.seed)
            sensing = settings.open_sensing(episode.home, seed, end)
            for stretch in dataset.stretches(number):
                events = sensing.feed(stretch)
                writer.add(sensed_tables(episode, stretch, events, sensing.fault_log))
            for name in copied:
                for rows in dataset.batches(name, number):
                    writer.add({name: rows})
            writer.add(closing_tables(episode, start, end))
    return Dataset(out)


def _stored_settings(stored: Mapping[str, Any], replaces_sensors: bool) -> _Sensors:
    names = SensorSettings.model_fields.keys() - (
        {"layout", "sensors"} if replaces_sensors else set()
    )
    kept = {name: stored[name] for name in names if name in stored}
    return validated(_Sensors, {"seed": stored.get("sensor_seed"), **kept})


def _with_sensors_of(home: Home, fitted: Home | None, file: str | None) -> Home:
    if fitted and replace(fitted, name=home.name, sensors=home.sensors) != home:
        raise InputError("its rooms or furniture are not those of the dataset's home", file)
    return replace(home, sensors=fitted.sensors if fitted else ())
