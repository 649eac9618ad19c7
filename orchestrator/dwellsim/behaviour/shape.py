"""The shape of a day: day.yaml, and a config's `day` on top of it."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.yamlfile import Section, YamlFile
from dwellsim.behaviour.schedule import OUTING

_OPTION = re.compile(r"\s*(?:(\d{1,3})%\s*:)?\s*([^\s:%|][^:%|]*?)\s*")


@cache
def options_of(item: str) -> tuple[tuple[str, float | None], ...]:
    """The activities of an item such as "5%: bathe | shower", each with any chance."""
    options = []
    for text in item.split("|"):
        match = _OPTION.fullmatch(text) if len(text) <= 100 else None
        if not match or int(match[1] or 0) > 100:
            raise ValueError(f"{text.strip()[:60]!r} is not of the form 'shower' or '55%: shower'")
        options.append((match[2], int(match[1]) / 100 if match[1] else None))
    return tuple(options)


def _item(value: Any) -> Any:
    if isinstance(value, dict) and len(value) == 1:  # YAML's reading of 55%: shower, unquoted.
        value = "{}: {}".format(*next(iter(value.items())))
    if isinstance(value, str):
        options_of(value)
    return value


Items = Annotated[tuple[Annotated[str, BeforeValidator(_item)], ...], Field(max_length=50)]


class DayShape(Section):
    """Lists of activities, for each part of a day. By default they are day.yaml's."""

    waking: Items | None = None
    washing: Items | None = None
    breakfast: Items | None = None
    lunch: Items | None = None
    dinner: Items | None = None
    morning: Items | None = None
    before_leaving: Items | None = None
    after_returning: Items | None = None
    evening: Items | None = None
    falling_asleep: Items | None = None
    lying_in: Items | None = None
    night_trip: Items | None = None
    bad_night: Items | None = None
    ill: Items | None = None
    carer: Items | None = None
    cleaner: Items | None = None
    family: Items | None = None

    def part(self, name: str) -> tuple[str, ...]:
        own: tuple[str, ...] | None = getattr(self, name)
        return getattr(_built_in(), name) if own is None else own

    def check(self, activities: Collection[str]) -> None:
        for part, items in self:
            check_items(items or (), activities, "day", part)


def check_items(items: tuple[str, ...], activities: Collection[str], *key: str | int) -> None:
    for number, item in enumerate(items):
        for name, _ in options_of(item):
            if name not in activities:
                raise InputError(unknown("activity", name, activities), key=(*key, number))
            if name in OUTING:
                cause = f"{name} cannot be listed: `outings` and `work_hours` take people out"
                raise InputError(cause, key=(*key, number))


@cache
def _built_in() -> DayShape:
    return YamlFile(Path(__file__).with_name("day.yaml")).read(DayShape)
