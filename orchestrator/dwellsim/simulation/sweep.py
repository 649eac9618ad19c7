"""Sweeps: one run over every combination of several settings."""

from math import prod
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from dwellsim._base.yamlfile import Section, Seed
from dwellsim.home.generator import MOST_BEDROOMS
from dwellsim.sensors.layouts import Layout
from dwellsim.sensors.sensing import MotionModel
from dwellsim.sensors.settings import MOST_SENSORS, SensorEntry
from dwellsim.simulation.homefile import Residents

MOST_COMBINATIONS = 100_000
MOST_EPISODES = 10_000_000


class Sweep(Section):
    """Each key lists values for the config key of that name. Later keys vary faster."""

    home: tuple[Path, ...] = ()
    bedrooms: tuple[Annotated[int, Field(ge=0, le=MOST_BEDROOMS)], ...] = ()
    residents: tuple[Residents, ...] = ()
    motion: tuple[MotionModel, ...] = ()
    layout: tuple[Layout, ...] = ()
    sensors: tuple[Annotated[tuple[SensorEntry, ...], Field(max_length=MOST_SENSORS)], ...] = ()
    seed: tuple[Seed, ...] = ()

    @property
    def axes(self) -> dict[str, tuple[Any, ...]]:
        return {key: values for key, values in self if values}

    @property
    def combinations(self) -> int:
        return prod(map(len, self.axes.values()))

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.combinations > MOST_COMBINATIONS:
            raise ValueError(
                f"has {self.combinations:,} combinations, and the limit is {MOST_COMBINATIONS:,}"
            )
        return self

    def check_against(self, config: Any) -> None:
        for key in self.axes:
            if getattr(config, key) != type(config).model_fields[key].default:
                raise ValueError(f"`{key}` is given twice: by itself and under `sweep`")
        if self.combinations * config.homes > MOST_EPISODES:
            raise ValueError(f"`homes` times `sweep` is more than {MOST_EPISODES:,} episodes")
