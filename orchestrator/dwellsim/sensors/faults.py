"""The `faults` of a config. docs/faults.md says what each does."""

from typing import Annotated, Any, ClassVar

from pydantic import Field, model_validator

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.yamlfile import Section, Toggles
from dwellsim.home.model import Home
from dwellsim.sensors.kinds import KINDS

_Hours = Annotated[float, Field(ge=0.001, le=1e6)]


class Fault(Section):
    RATE: ClassVar[str]  # The key that a bare number stands for.
    sensors: tuple[str, ...] = Field(default=(), max_length=2000)  # Names or kinds; by default all.

    @model_validator(mode="before")
    @classmethod
    def _bare_rate(cls, data: Any) -> Any:
        if isinstance(data, bool):  # Or True would pass for a rate of 1.
            raise ValueError(f"takes its `{cls.RATE}` as a number, not {data}")
        return {cls.RATE: data} if isinstance(data, str | int | float) else data

    def among(self, home: Home) -> list[int]:
        """The numbers of the sensors that it can affect."""
        known = {*KINDS, *(word for s in home.sensors for word in (s.name, s.kind))}
        for word in self.sensors:
            if word not in known:
                raise InputError(
                    f"faults: {unknown('sensor or kind', word, known)}", key=("faults",)
                )
        return [
            number
            for number, sensor in enumerate(home.sensors)
            if not self.sensors or sensor.name in self.sensors or sensor.kind in self.sensors
        ]


class Chance(Fault):
    RATE = "chance"
    chance: float = Field(ge=0, le=1)


class Delay(Chance):
    seconds: float = Field(default=5, gt=0, le=3600)


class Triggers(Fault):
    RATE = "per_day"
    per_day: float = Field(ge=0, le=1000)


class Spells(Triggers):
    hours: _Hours = 4


class Death(Spells):
    hours: _Hours = 1e6  # For good.


class Drift(Fault):
    RATE = "seconds_a_day"
    seconds_a_day: float = Field(ge=0, le=3600)


class Pet(Triggers):
    per_day: float = Field(default=12, ge=0, le=100)
    noticed: float = Field(default=0.5, ge=0, le=1)  # By motion sensors, as a share of a person.


class Faults(Toggles):
    missed: Chance | None = None
    false_trigger: Triggers | None = None
    stuck: Spells | None = None
    dead: Death | None = None
    outage: Spells | None = None
    delay: Delay | None = None
    duplicate: Chance | None = None
    drift: Drift | None = None
    pet: Pet | None = None
