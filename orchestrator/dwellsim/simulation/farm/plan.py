"""A run's episodes, and how they are cut into parts."""

import json
import os
from collections.abc import Container, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from itertools import pairwise, product
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

from dwellsim._base.errors import InputError
from dwellsim._base.yamlfile import Section
from dwellsim.dataset.staging import StagedPart
from dwellsim.dataset.tables import Tables
from dwellsim.simulation.config import Config
from dwellsim.simulation.episode import CHUNK_DAYS
from dwellsim.simulation.scenario import Scenario
from dwellsim.simulation.sweep import Sweep

_Section = TypeVar("_Section", bound=Section)

# A part is short enough to lose or to wait for at the end, and long enough to be worth its files.
_PARTS_WANTED = 64
_LEAST_PART_DAYS = 8 * CHUNK_DAYS
_MOST_PART_DAYS = 32 * CHUNK_DAYS
_REMOTE_PART_DAYS = 7  # Each part starts a simulator, which takes minutes over a day.
_SET_UP_DAYS = 10  # Starting an episode takes about as long as this many of its days.


@dataclass(frozen=True)
class Part:
    """One job for a worker: several whole episodes, or the next days of a long one."""

    episodes: range
    earlier: tuple[StagedPart, ...] = ()  # Those of the same long episode.
    failures: int = 0

    def split(self, *starts: int) -> list["Part"]:
        edges = sorted({self.episodes.start, *starts, self.episodes.stop})
        return [replace(self, episodes=range(*pair)) for pair in pairwise(edges)]


@dataclass(frozen=True)
class Variant:
    """One combination of a sweep, which has `homes` episodes. A plain run has one."""

    scenario: Scenario
    labels: dict[str, str]

    def sweep_row(self, episode: int) -> Tables:
        row = {"episode": pa.scalar(episode, pa.int32()), **self.labels}
        return {"sweep": pa.Table.from_pylist([row])} if self.labels else {}


class Plan:
    """The cuts depend on the config alone, so any number of workers writes the same files."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.variants = list(_variants(_portable(config)))
        self.episodes = len(self.variants) * config.homes
        self.days = self.episodes * config.days
        self.part_days = _REMOTE_PART_DAYS
        self._episodes_in_a_part = 1
        if not config.is_remote:
            share = self.cost(self.days) // _PARTS_WANTED
            share = min(max(share, _LEAST_PART_DAYS), _MOST_PART_DAYS)
            self._episodes_in_a_part = max(1, share // self.cost(config.days))
            self.part_days = _MOST_PART_DAYS

    def cost(self, days: int) -> int:
        """That many days, plus the starting of their episodes counted as days."""
        return days + days * _SET_UP_DAYS // self.config.days

    def days_after(self, parts: int) -> int:
        return min(parts * self.part_days, self.config.days)

    def variant(self, episode: int) -> Variant:
        return self.variants[episode // self.config.homes]

    def prefetch_answers(self, folder: Path) -> str:
        """Make all of the run's LLM calls, under one budget. Episodes then find them cached."""
        config, recipes = self.config, self.variants[0].scenario.recipes
        households = (self.variant(n).scenario.household(n) for n in range(self.episodes))
        return config.prefetch_answers(households, recipes, config.start, config.days, folder)

    def parts(self, whole: Container[int], begun: Mapping[int, list[StagedPart]]) -> Iterator[Part]:
        """What is missing, in order."""
        for first in range(0, self.episodes, self._episodes_in_a_part):
            part = Part(range(first, min(first + self._episodes_in_a_part, self.episodes)))
            edges = [n for n in part.episodes[1:] if (n in whole) != (n - 1 in whole)]
            for piece in part.split(*edges):
                if piece.episodes.start not in whole:
                    yield replace(piece, earlier=tuple(begun.get(piece.episodes.start, ())))


def _portable(config: Config) -> Config:
    """For a worker on Ray, which has its own working directory and environment."""
    llm = _with_absolute(config.llm, "cache", "prompts")
    if config.planner == "llm":  # The answers are cached under the server's address.
        llm = llm.model_copy(update={"url": llm.server()})
    parts = {"llm": llm, "grounding": _with_absolute(config.grounding, "model_folder")}
    return _with_absolute(config, "build").model_copy(update=parts)


def _with_absolute(section: _Section, *keys: str) -> _Section:
    paths = {key: path.expanduser().absolute() for key in keys if (path := getattr(section, key))}
    return section.model_copy(update=paths)


def _variants(config: Config) -> Iterator[Variant]:
    axes = config.sweep.axes
    written = config.sweep.model_dump(mode="json", exclude_unset=True)
    written["home"] = _short_names(config.sweep.home)
    choices = [
        list(zip(values, map(_label, written[key]), strict=True)) for key, values in axes.items()
    ]
    previous, scenario = None, None
    for combination in product(*choices):
        values = {key: value for key, (value, _) in zip(axes, combination, strict=True)}
        labels = {key: label for key, (_, label) in zip(axes, combination, strict=True)}
        settings = config.model_copy(update={**values, "sweep": Sweep()})
        # Reading and fitting a home is slow, and does not depend on the seed.
        if scenario is None or previous != labels | {"seed": ""}:
            scenario = _scenario(settings, labels)
        previous, scenario = labels | {"seed": ""}, copy(scenario)
        scenario.config = settings
        yield Variant(scenario, labels)


def _scenario(config: Config, labels: dict[str, str]) -> Scenario:
    try:
        return Scenario(config)
    except InputError as error:
        if error.file or not labels:
            raise
        shown = ", ".join(f"{key} {label[:80]}" for key, label in labels.items())
        raise InputError(f"sweep: {error.cause} (with {shown})") from None


def _short_names(paths: tuple[Path, ...]) -> list[str]:
    """Without the folders that they share, which depend on where the command was run."""
    full = [path.absolute() for path in paths]
    shared = os.path.commonpath([path.parent for path in full] or [Path()])
    return [path.relative_to(shared).as_posix() for path in full]


def _label(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
