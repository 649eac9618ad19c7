"""One episode from start to finish. Everything that simulates a household goes through here."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from dwellsim._base.clock import DAY
from dwellsim._base.compiled import Array
from dwellsim._base.memory import garbage_uncollected, keep_freed_memory
from dwellsim.behaviour.persona import Persona
from dwellsim.dataset.tables import Episode, Tables, chunk_tables, closing_tables, incident_table
from dwellsim.engine.trace import Trace
from dwellsim.home.model import Home
from dwellsim.simulation.config import load_config
from dwellsim.simulation.scenario import Scenario

# Long enough that the fixed cost of a chunk is small, and short enough that its memory is too.
CHUNK_DAYS = 30
REMOTE_CHUNK_DAYS = 1  # A day takes Unity minutes.


class Simulated(NamedTuple):
    """Consecutive days of an episode, as arrays."""

    episode: Episode
    trace: Trace
    events: Array  # EVENT records, in order of time.
    fault_log: Array | None  # FAULT_ROW records, or None if no fault was asked for.


def simulate_episode(
    home: Home, residents: int | Sequence[Persona] = 1, days: int = 7, seed: int = 0, **keys: Any
) -> Simulated:
    """A whole episode as arrays, for code that simulates many and needs no tables.

    `seed` is the episode's own, as in the `episodes` table. `keys` are those of a config file.
    """
    scenario = Scenario(load_config(home=home, residents=residents, days=days, **keys))
    with garbage_uncollected(), closing(EpisodeRun(scenario, 0, seed)) as run:
        return run.advance(days)


class EpisodeRun:
    """Iterate it for each chunk's tables. It can be pickled between chunks, and carried on."""

    def __init__(self, scenario: Scenario, number: int, seed: int | None = None) -> None:
        """`seed` takes the place of the one that the scenario gives this episode."""
        keep_freed_memory()
        config = scenario.config
        self.days_done, self._days = 0, config.days
        self._chunk_days = REMOTE_CHUNK_DAYS if config.is_remote else CHUNK_DAYS
        self._engine = config.open_engine(config.home, number % config.homes)
        try:
            with scenario.locating_errors():
                self._set_up(scenario, number, seed)
        except BaseException:
            self.close()
            raise

    def _set_up(self, scenario: Scenario, number: int, seed: int | None) -> None:
        config = scenario.config
        home, residents, usual_seed = scenario.household(number, self._engine.home)
        seed = usual_seed if seed is None else seed
        recipes, habits = scenario.recipes, scenario.habits
        self._life = config.open_life(
            home, residents, recipes, seed, config.start, config.days, self._engine, habits
        )
        people, visitors = self._life.people, self._life.visitors
        self.episode = Episode(number, home, people, seed, config.start, visitors=visitors)
        self._sensing = config.open_sensing(home, seed, config.days * DAY, self.episode.pet_roams)

    def advance(self, days: int) -> Simulated:
        """Plan, act out and sense the next days."""
        self.days_done += days
        trace = self._life.live(days, self.days_done == self._days)
        events = self._sensing.feed(trace)
        return Simulated(self.episode, trace, events, self._sensing.fault_log)

    def close(self) -> None:
        """Let the simulator go, if there is one. Carrying on starts another and restores it."""
        self._engine.close()

    def __iter__(self) -> Iterator[Tables]:
        while self.days_done < self._days:
            chunk = self.advance(min(self._chunk_days, self._days - self.days_done))
            tables = chunk_tables(*chunk)
            if self.days_done == self._days:
                if (incidents := self._life.incidents()) is not None:
                    tables["incidents"] = incident_table(self.episode, incidents)
                tables |= closing_tables(self.episode, 0, chunk.trace.end)
            yield tables
