"""The `faults` of a config. docs/faults.md says what each does."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, model_validator

from dwellsim._base.compiled import Array, record_type
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.randomness import key
from dwellsim._base.yamlfile import Section, Toggles
from dwellsim.home.model import Home
from dwellsim.sensors.kinds import KINDS
from dwellsim.sensors.model import draws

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
        if not self.sensors:
            return list(range(len(home.sensors)))
        known = {*KINDS, *(word for s in home.sensors for word in (s.name, s.kind))}
        for word in self.sensors:
            if word not in known:
                raise InputError(
                    f"faults: {unknown('sensor or kind', word, known)}", key=("faults",)
                )
        return [
            number
            for number, sensor in enumerate(home.sensors)
            if sensor.name in self.sensors or sensor.kind in self.sensors
        ]


class Chance(Fault):
    RATE = "chance"
    chance: float = Field(ge=0, le=1)


class Delay(Chance):
    seconds: float = Field(default=5, gt=0, le=3600)


class Reversed(Chance):
    chance: float = Field(default=1, ge=0, le=1)  # For each sensor, once.


class Chatter(Chance):
    pulses: float = Field(default=3, ge=1, le=100)  # In a burst, on average.
    seconds: float = Field(default=0.5, ge=0.01, le=60)  # Between its events, on average.


class Triggers(Fault):
    RATE = "per_day"
    per_day: float = Field(ge=0, le=1000)


class Dropouts(Triggers):
    seconds: float = Field(default=10, ge=0.01, le=3600)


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


class Randomised(Fault):
    RATE = "severity"
    severity: float = Field(default=1, ge=0, le=10)  # A factor on each share in `_RANDOMISED`.


# For `random`: the share of sensors that have each fault, and the range of its rate. The ranges
# are wide on purpose, and are from no study.
_RANDOMISED: dict[str, tuple[float, type[Fault], float, float]] = {
    "missed": (0.3, Chance, 0.01, 0.5),
    "false_trigger": (0.2, Triggers, 0.1, 30),
    "dropout": (0.15, Dropouts, 1, 300),
    "chatter": (0.15, Chatter, 0.02, 1),
    "reversed": (0.05, Reversed, 1, 1),
    "stuck": (0.05, Spells, 0.01, 0.3),
    "dead": (0.05, Death, 0.01, 1),
    "delay": (0.2, Delay, 0.01, 0.3),
    "duplicate": (0.1, Chance, 0.01, 1),
    "drift": (0.05, Drift, 0.1, 10),
    # The share of homes.
    "outage": (0.15, Spells, 0.01, 0.2),
    "pet": (0.2, Pet, 4, 30),
}
_SHARED = ("outage", "pet")  # These affect all of their sensors together.
_SETTINGS = ("chance", "per_day", "seconds", "hours", "pulses", "seconds_a_day", "noticed")
# A sensor that has a fault, the key of the fault's draws, and those settings that the fault takes.
_AFFECTED = record_type(sensor="i8", key="i8", **dict.fromkeys(_SETTINGS, "f8"))
_key_of_name = lru_cache(maxsize=4096)(key)


class Faults(Toggles):
    missed: Chance | None = None
    false_trigger: Triggers | None = None
    dropout: Dropouts | None = None
    chatter: Chatter | None = None
    reversed: Reversed | None = None
    stuck: Spells | None = None
    dead: Death | None = None
    outage: Spells | None = None
    delay: Delay | None = None
    duplicate: Chance | None = None
    drift: Drift | None = None
    pet: Pet | None = None
    random: Randomised | None = None  # Each of the others that is not given, at random rates.

    def affecting(self, name: str, home: Home, seed: int) -> Array:
        """An _AFFECTED record for each sensor that has a fault."""
        given: Fault | None = getattr(self, name)
        numbers = chosen.among(home) if (chosen := given or self.random) else []
        rows = np.zeros(len(numbers), _AFFECTED)
        rows["sensor"], rows["key"] = numbers, key(seed, name)
        if numbers and name not in _SHARED:
            rows["key"] ^= [_key_of_name(home.sensors[number].name) for number in numbers]
        if self.random and not given:
            return _randomised(name, rows, self.random.severity)
        for setting, value in given or ():
            if setting in _SETTINGS:
                rows[setting] = value
        return rows


def _randomised(name: str, rows: Array, severity: float) -> Array:
    share, kind, low, high = _RANDOMISED[name]
    rows = rows.compress(draws(key("affected"), rows["key"]) < share * severity)
    for setting, field in kind.model_fields.items():
        if setting == kind.RATE:
            rows[setting] = low * (high / low) ** draws(key(setting), rows["key"])
        elif setting in ("hours", "seconds"):
            rows[setting] = field.default * 8 ** (2 * draws(key(setting), rows["key"]) - 1)
        elif setting in _SETTINGS:
            rows[setting] = field.default
    return rows
