"""A config with its files read: which home, residents and seed each episode gets."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dwellsim._base.errors import InputError
from dwellsim._base.randomness import key
from dwellsim.behaviour.habits import Habits
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.programs import with_programs
from dwellsim.behaviour.recipes import load_recipes
from dwellsim.behaviour.settings import HouseholdOutline
from dwellsim.behaviour.territory import check_possible
from dwellsim.home.generator import generate_home
from dwellsim.home.model import Home
from dwellsim.simulation.config import Config
from dwellsim.simulation.homefile import check_rooms, read_home_file


class Scenario:
    """It reads no file once it is made, so it can be sent to a worker on another machine."""

    def __init__(self, config: Config) -> None:
        config.check_home(config.home)
        self.config = config
        self.first_home = 0  # A stream of homes raises this, to get new ones each time round.
        home = config.home if isinstance(config.home, Home) else None
        in_file, self._residents_file = None, config.file_of("residents")
        habits, self.listed_sensors = Habits(), len(config.sensors)  # Not those of a layout.
        if isinstance(config.home, Path) and not config.is_remote:
            home, in_file, source = contents = read_home_file(config.home)
            self.listed_sensors += len(home.sensors)
            habits = contents.habits()
            if isinstance(in_file, tuple) and not isinstance(config.residents, tuple):
                self._residents_file = source
        described = [people for people in (config.residents, in_file) if isinstance(people, tuple)]
        self._described = described[0] if described else ()
        wanted = config.residents or in_file or 1
        self.residents = self.first_residents(wanted) if isinstance(wanted, int) else wanted
        kinds = frozenset(thing.kind for thing in home.objects) if home else frozenset()
        self.recipes = habits.applied_to(
            load_recipes(config.activities, kinds, config.listed_activities())
        )
        self.habits = habits.habits
        with self.locating_errors():
            self.home = self._fitted(home) if home else None  # None if each episode has its own.
        if self.home and not config.sweep.home:
            check_possible(self.home, self.recipes)
        if config.programs:
            self.recipes = with_programs(self.recipes, config.programs)

    def first_residents(self, count: int) -> tuple[Persona, ...]:
        """What is known of that many residents. Those who are described come first."""
        return (*self._described, *[Persona()] * count)[:count]

    def household(self, episode: int, scene: Home | None = None) -> HouseholdOutline:
        """`scene` is the home of the episode's engine, if that has been opened."""
        config, episode = self.config, episode % self.config.homes  # A sweep repeats its homes.
        seed = key(config.seed, "episode", self.first_home + episode)
        if scene is None and config.is_remote:
            with closing(config.open_engine(config.home, episode)) as engine:
                scene = engine.home
        with self.locating_errors():
            home = self.home or self._fitted(
                scene or generate_home(seed, config.bedrooms, len(self.residents))
            )
        return home, self.residents, seed

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """Give an error about a setting the file and line from which that setting came."""
        try:
            yield
        except InputError as error:
            if error.file or not error.key:
                raise
            section, home = error.key[0], self.config.home
            if section == "home":
                raise InputError(error.cause, home if isinstance(home, Path) else None) from None
            file = self._residents_file if section == "residents" else self.config.file_of(section)
            raise (file.error(error.cause, *error.key) if file else error) from None

    def _fitted(self, home: Home) -> Home:
        check_rooms(home, self.residents)
        return self.config.fit(home)
