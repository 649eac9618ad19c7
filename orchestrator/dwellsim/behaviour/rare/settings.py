"""The `rare_events` of a config. docs/faults.md says what each does."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from dwellsim._base.yamlfile import Section, Toggles

_Day = Annotated[int, Field(ge=1, le=36_600)]  # The first day of an episode is 1.
_Minutes = Annotated[float, Field(ge=1, le=720)]


class Occasion(Section):
    per_day: float = Field(default=0, ge=0, le=1)  # The chance that it starts on any one day.
    on_days: tuple[_Day, ...] = Field(default=(), max_length=10_000)
    resident: str | None = None  # By default the first.

    @model_validator(mode="before")
    @classmethod
    def _bare_rate(cls, data: Any) -> Any:
        return {"per_day": data} if isinstance(data, str | int | float) else data

    @model_validator(mode="after")
    def _says_when(self) -> "Occasion":
        if not {"per_day", "on_days"} & self.model_fields_set:
            raise ValueError("needs `per_day` or `on_days`")
        return self


class Lasting(Occasion):
    minutes: _Minutes = 120


class Fall(Lasting):
    at_night: float = Field(default=0.25, ge=0, le=1)  # The share of falls.


class Wandering(Occasion):
    minutes: float = Field(default=45, ge=5, le=180)


class Spell(Occasion):
    days: _Day = 4


class FrequentToilet(Spell):
    extra_visits: int = Field(default=10, ge=1, le=40)  # A day, night included.


class Gradual(Section):
    from_day: _Day = 1
    days: _Day = 180
    resident: str | None = None

    def progress(self, day: int) -> float:
        """From 0 before it begins to 1 from its last day on."""
        return min(max((day - self.from_day + 1) / self.days, 0), 1)


class Gait(Gradual):
    to: float = Field(default=0.6, ge=0.2, le=1)  # The final pace, as a share of the first.


class Decline(Gradual):
    kind: Literal["frailty", "dementia"] = "frailty"


class RareEvents(Toggles):
    fall: Fall | None = None
    night_wandering: Wandering | None = None
    stove_left_on: Lasting | None = None
    tap_left_on: Lasting | None = None
    missed_medicine: Occasion | None = None
    missed_meal: Occasion | None = None
    frequent_toilet: FrequentToilet | None = None
    visitor: Lasting | None = None
    staying_indoors: Spell | None = None
    slowing_gait: Gait | None = None
    decline: Decline | None = None
