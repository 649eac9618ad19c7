"""One episode from start to finish: home, plan, trace, events, tables."""

from collections.abc import Iterator
from contextlib import closing

from dwellsim._base.clock import DAY
from dwellsim._base.randomness import key
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.planners import Household, Planner
from dwellsim.behaviour.rare.incidents import EventfulLife
from dwellsim.behaviour.rare.planner import RarePlanner
from dwellsim.behaviour.recipes import load_recipes
from dwellsim.behaviour.territory import check_possible
from dwellsim.dataset.tables import Episode, Tables, closing_tables, incident_table, stretch_tables
from dwellsim.engine.driver import Driver, Engine
from dwellsim.engine.trace import Trace
from dwellsim.home.generator import generate_home
from dwellsim.home.model import Home
from dwellsim.simulation.config import Config
from dwellsim.simulation.homefile import read_home_file

# Long enough that the fixed cost of a chunk is small, and short enough that memory is.
CHUNK_DAYS = 30
REMOTE_CHUNK_DAYS = 1  # A day takes Unity minutes.


class Job:
    """A config, with the files that it names read and checked."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.home: Home | None = None
        given: int | tuple[Persona, ...] | None = None
        config.check_home(config.home)
        if config.home is not None and not config.is_remote:
            home, given = read_home_file(config.home)
            self.home = config.fit(home)
        described = [people for people in (config.residents, given) if isinstance(people, tuple)]
        self._described = described[0] if described else ()
        wanted = config.residents or given or 1
        self.residents = self.household_of(wanted) if isinstance(wanted, int) else wanted
        kinds = frozenset(thing.kind for thing in self.home.objects) if self.home else frozenset()
        self.recipes = load_recipes(config.activities, kinds)
        if self.home and not config.sweep.home:
            check_possible(self.home, self.recipes)

    def household_of(self, count: int) -> tuple[Persona, ...]:
        """Outlines of that many residents. Those who are described come first."""
        return (*self._described, *[Persona()] * count)[:count]

    def household(self, episode: int, scene: Home | None = None) -> Household:
        """`scene` is the home of the episode's engine, if that has been opened."""
        config, episode = self.config, episode % self.config.homes  # A sweep repeats its homes.
        seed = key(config.seed, "episode", episode)
        if scene is None and config.is_remote:
            with closing(config.open_engine(config.home, episode)) as engine:
                scene = engine.home
        home = self.home or config.fit(
            scene or generate_home(seed, config.bedrooms, len(self.residents))
        )
        return home, self.residents, seed


class _OrdinaryLife:
    def __init__(self, planner: Planner, home: Home, seed: int, engine: Engine) -> None:
        self._planner, paces = planner, [person.pace for person in planner.people]
        self._driver = Driver(home, paces, planner.starts_at, seed, engine)

    def live(self, days: int, is_last: bool) -> Trace:
        return self._driver.run(self._planner.plan(days), self._driver.now + days * DAY, is_last)


class EpisodeRun:
    """Iterate it for each chunk's rows. It can be pickled between chunks, and carried on."""

    def __init__(self, job: Job, number: int) -> None:
        self._engine = job.config.open_engine(job.config.home, number % job.config.homes)
        try:
            self._set_up(job, number)
        except BaseException:
            self.close()
            raise

    def _set_up(self, job: Job, number: int) -> None:
        config = job.config
        home, residents, seed = job.household(number, self._engine.home)
        self._life: _OrdinaryLife | EventfulLife
        if rare := config.rare_events:
            eventful = RarePlanner(rare, home, residents, job.recipes, seed, config.start)
            self._life, people = EventfulLife(eventful, home, seed, self._engine), eventful.people
        else:
            planner = config.open_planner(
                home, residents, job.recipes, seed, config.start, config.days
            )
            self._life, people = _OrdinaryLife(planner, home, seed, self._engine), planner.people
        self.episode = Episode(number, home, people, seed, config.start)
        self._sensing = config.open_sensing(home, seed, config.days * DAY)
        self.days_done, self._days = 0, config.days
        self._chunk_days = REMOTE_CHUNK_DAYS if config.is_remote else CHUNK_DAYS

    def close(self) -> None:
        """Let the simulator go, if there is one. Carrying on starts another and restores it."""
        self._engine.close()

    def __iter__(self) -> Iterator[Tables]:
        while self.days_done < self._days:
            days = min(self._chunk_days, self._days - self.days_done)
            self.days_done += days
            is_last = self.days_done == self._days
            trace = self._life.live(days, is_last)
            events = self._sensing.feed(trace)
            tables = stretch_tables(self.episode, trace, events, self._sensing.fault_log)
            if is_last and isinstance(self._life, EventfulLife):
                tables["incidents"] = incident_table(self.episode, self._life.incidents())
            yield tables | closing_tables(self.episode, 0, trace.end) if is_last else tables
