"""The kinds of data that `evaluate` can add to the real labels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Any

from dwellsim._base.clock import DEFAULT_START
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.population import invent_household
from dwellsim.dataset.recordings import joined_recording
from dwellsim.evaluation.classes import MAX_EVENTS, read_synthetic
from dwellsim.evaluation.folds import FOLDS
from dwellsim.evaluation.trivial import trivial_recording
from dwellsim.home.generator import generate_home
from dwellsim.recording import Recording, check
from dwellsim.recording.labels import LabelSet
from dwellsim.sensors.sensing import MotionModel
from dwellsim.simulation.generation import simulate
from dwellsim.twin import Twin
from dwellsim.twin.building import build_twin

# Makes labelled data from a seed and from the training folds, which have no labels or segments.
Source = Callable[[Recording, int], Recording]

HOUSEHOLDS = 12
DAYS = 7
_PAPER_HOMES = 22


@dataclass(frozen=True)
class Simulator:
    """Each method is a `Source`."""

    labels: LabelSet
    residents: int | None

    def named(self, name: str) -> Source | None:
        if name.startswith("vary-"):
            return _OnceForAllFolds(partial(self.varied, varies=tuple(name.split("-")[1:])))
        sources: dict[str, Source | None] = {
            "real": None,
            "trivial": self.trivial,
            "twin": self.twin,
            "twin-radius": partial(self.twin, motion="radius"),
            "twin-unfitted": _OnceForAllFolds(partial(self.twin, fitted=False)),
            "generic": _OnceForAllFolds(self.generic),
            "generic-radius": _OnceForAllFolds(partial(self.generic, motion="radius")),
        }
        return sources[name]

    def trivial(self, real: Recording, seed: int) -> Recording:
        return trivial_recording(real.sensors, self.labels, seed)

    def twin(
        self, real: Recording, seed: int, fitted: bool = True, motion: MotionModel = "pir"
    ) -> Recording:
        keys, _ = build_twin(real.sensors, check(real) if fitted else None, self.residents)
        twin = Twin(keys)
        return self._households(home=twin.home, residents=twin.residents, seed=seed, motion=motion)

    def generic(self, real: Recording, seed: int, motion: MotionModel = "pir") -> Recording:
        return self._households(residents=self.residents, seed=seed, motion=motion)

    def varied(self, real: Recording, seed: int, varies: tuple[str, ...]) -> Recording:
        """The paper's ablation: always as many days, each simulated by itself."""
        residents, days = self.residents or 1, HOUSEHOLDS * DAYS
        # Habits are drawn anew for each episode, except those of a typical persona.
        same = invent_household(seed, [Persona(typical=True)] * residents)
        episodes = []
        for day in range(days):
            plan = seed * _PAPER_HOMES + (day % _PAPER_HOMES if "homes" in varies else 0)
            dataset = simulate(
                home=generate_home(plan, None, residents),
                residents=residents if "personas" in varies else same,
                start=DEFAULT_START + timedelta(day % 7 if "days" in varies else 0),
                days=1,
                seed=seed * days + day,
            )
            for episode in dataset.recordings(self.labels):
                episodes.append(replace(episode, events=episode.events.assign(episode=day)))
        return joined_recording(episodes, MAX_EVENTS)

    def _households(self, **keys: Any) -> Recording:
        return read_synthetic(simulate(homes=HOUSEHOLDS, days=DAYS, **keys), self.labels)


@dataclass
class _OnceForAllFolds:
    """A source that reads no real event, so that the folds of one seed can share its data."""

    source: Source
    _last: tuple[int, Recording] | None = None

    def __call__(self, real: Recording, seed: int) -> Recording:
        if self._last is None or self._last[0] != seed // FOLDS:
            self._last = seed // FOLDS, self.source(real, seed // FOLDS)
        return self._last[1]


def fixed(synthetic: Recording, real: Recording, seed: int) -> Recording:
    """With its first argument bound, the source for data that the user generated."""
    return synthetic
