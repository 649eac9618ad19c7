"""What time-use diaries say about adults' days: the table time_use.yaml. Times are in minutes."""

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from dwellsim._base.yamlfile import YamlFile

Quantiles = tuple[float, ...]  # At equal steps, each in the middle of its share of the diaries.


class Length(BaseModel):
    minutes: float  # The median.
    spread: float  # Of the logarithm.


class Group(BaseModel):
    """The days of one group of people."""

    wakes: Quantiles  # On a day without work.
    night: Quantiles  # From going to bed to getting up.
    lunch: Quantiles
    dinner: Quantiles
    nights_away: float  # The share of nights.
    outings: float  # On a day without work.
    workday_outings: float
    outing: Length
    outing_middle: Quantiles  # From 0 at getting up to 1 at bedtime.
    chores: Quantiles  # Housework, and other tasks at home, on a day without work.
    workday_chores: Quantiles
    desk_work: float  # The mean time that they work or study at home.
    chances: dict[str, float]  # That someone at home eats a meal, and that they then cook it.
    per_day: dict[str, float]


class TimeUse(BaseModel):
    lengths: dict[str, Length]  # By activity.
    employed_from_age: dict[int, float]
    working_at_home: float
    shift_starts: Quantiles  # From leaving home to being back.
    shift_minutes: Quantiles
    groups: dict[Literal["employed", "older", "other"], Group]

    def group(self, age: int, is_employed: bool) -> Group:
        return self.groups["older" if age >= 65 else "employed" if is_employed else "other"]

    def share_employed(self, age: int) -> float:
        ages = self.employed_from_age
        return ages[min(max(age // 5 * 5, min(ages)), max(ages))]


@cache
def time_use() -> TimeUse:
    return YamlFile(Path(__file__).with_name("time_use.yaml")).read(TimeUse)


def quantile(quantiles: Quantiles, level: float, kept: float = 1.0) -> float:
    """The value at `level`, from 0 to 1, at `kept` times its distance from the median.

    A diary is one day of one person, so it mixes the differences between people with those between
    days. A person's usual value keeps only a part of them.
    """
    place = min(max(level * len(quantiles) - 0.5, 0), len(quantiles) - 1.001)
    low, median = int(place), quantiles[len(quantiles) // 2]
    value = quantiles[low] + (place - low) * (quantiles[low + 1] - quantiles[low])
    return median + kept * (value - median)
