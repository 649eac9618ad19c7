"""What to generate: the keys of a config file, which the command line's flags override."""

import os
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any, Self

from pydantic import Field, InstanceOf, field_serializer, model_validator

from dwellsim._base import randomness
from dwellsim._base.clock import DEFAULT_START
from dwellsim._base.yamlfile import Model, Section, Seed, YamlFile, overlay, validated
from dwellsim.behaviour.settings import BehaviourSettings
from dwellsim.home.generator import MOST_BEDROOMS
from dwellsim.home.model import Home
from dwellsim.sensors.settings import SensorSettings
from dwellsim.simulation.homefile import Residents
from dwellsim.simulation.sweep import Sweep
from dwellsim.unity.settings import EngineSettings, scene_index


class Config(SensorSettings, BehaviourSettings, EngineSettings):
    # With `home`, this is how many households live there in turn.
    homes: int = Field(default=1, ge=1, le=10_000_000)
    home: Path | InstanceOf[Home] | None = None
    bedrooms: int | None = Field(default=None, ge=0, le=MOST_BEDROOMS)
    residents: Residents | None = None  # By default the home file's, or one.
    days: int = Field(default=7, ge=1, le=36_600)
    start: date = Field(default=DEFAULT_START, ge=date(1900, 1, 1), le=date(2150, 1, 1))
    seed: Seed = 0
    activities: Path | None = None
    programs: Path | None = None  # A folder of VirtualHome's, as further ways to do activities.
    sweep: Sweep = Sweep()
    _file: YamlFile | None = None
    _overridden: frozenset[str] = frozenset()

    @field_serializer("home")
    def _named(self, home: Path | Home | None) -> Path | str | None:
        """A manifest tells one `Home` from another by a digest. The episodes hold it whole."""
        return f"{home.name}, digest {randomness.key(home):x}" if isinstance(home, Home) else home

    def file_of(self, key: str | int) -> YamlFile | None:
        """The config file, if that is where the value of a top-level key comes from."""
        return self._file if key in self.model_fields_set - self._overridden else None

    @model_validator(mode="after")
    def _one_source_of_homes(self) -> Self:
        self.sweep.check_against(self)
        bedrooms = self.bedrooms is not None or self.sweep.bedrooms
        if bedrooms and (self.home or self.sweep.home):
            raise ValueError("`bedrooms` is for generated homes, so it cannot go with `home`")
        if bedrooms and self.is_remote:
            raise ValueError("`bedrooms` is for generated homes, and a simulator has its own")
        if self.rare_events.slowing_gait and self.is_remote:
            raise ValueError("`slowing_gait` needs the embedded engine: a simulator sets the pace")
        return self


def load_config(path: str | PathLike[str] | None = None, **overrides: Any) -> Config:
    """A file's settings, if there is one, with the overrides that are not None on top."""
    file = YamlFile(Path(path)) if path else None
    base = _from_folder(file.read(Config), file.path.parent) if file else Config()
    overrides = {key: value for key, value in overrides.items() if value is not None}
    if swept := overrides.keys() & base.sweep.axes:  # One value replaces a sweep's list.
        sweep = base.sweep.model_copy(update=dict.fromkeys(swept, ()))
        base = base.model_copy(update={"sweep": sweep})
    config = validated(Config, overlay(base, overrides))
    config._file, config._overridden = file, frozenset({*overrides, *config.sweep.axes})
    return config


def _from_folder(section: Model, folder: Path) -> Model:
    """A file names other files from its own folder."""
    found: dict[str, Any] = {}
    for key in section.model_fields_set:
        value = getattr(section, key)
        if isinstance(value, Path):
            found[key] = _from(folder, value)
        elif key == "home" and isinstance(section, Sweep):
            found[key] = tuple(_from(folder, path) for path in value)
        elif isinstance(value, Section):
            found[key] = _from_folder(value, folder)
    return section.model_copy(update=found)


def _from(folder: Path, path: Path) -> Path:
    # Path.expanduser raises an error for ~nobody, which is better reported as a missing file.
    expanded = os.path.expanduser(path)  # noqa: PTH111
    return folder / expanded if scene_index(path) is None else path
