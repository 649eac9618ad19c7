"""Finding the line behind a mistake that shows only once an episode is set up.

The planner and the sensors check their own settings, and know nothing of files. So after a failure
the first episode is set up again with less and less of the file, to see which entry causes it.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dwellsim._base.errors import InputError
from dwellsim._base.yamlfile import YamlFile
from dwellsim.behaviour.persona import Persona
from dwellsim.simulation.config import Config
from dwellsim.simulation.homefile import read_home_file
from dwellsim.simulation.pipeline import EpisodeRun, Job
from dwellsim.unity.settings import scene_index


@contextmanager
def blaming_files(config: Config, path: Path | None) -> Iterator[None]:
    """Give an InputError its file and line. `path` is the config's file, if it has one."""
    try:
        yield
    except InputError as error:
        is_cheap = config.planner == "builtin" and not config.is_remote
        if error.file or not (is_cheap and (path or config.home)):
            raise
        raise _located(error.cause, config, path) or error from None


def _located(cause: str, config: Config, path: Path | None) -> InputError | None:
    def fails(**changes: Any) -> bool:
        try:
            EpisodeRun(Job(config.model_copy(update=changes)), 0).close()
        except InputError as error:
            return error.cause == cause
        return False

    if not fails():
        return None
    if not fails(sensors=()):
        return _entry(cause, path, "sensors", config.sensors, lambda kept: fails(sensors=kept))
    people, file = config.residents, path
    home_file = config.home if scene_index(config.home) is None else None
    if home_file and not isinstance(people, tuple):
        people, file = read_home_file(home_file)[1], home_file
    if isinstance(people, tuple):
        # Others stand in for those left out, since a home is generated to suit their number.
        others = (Persona(),) * len(people)
        if not fails(residents=others):
            return _entry(
                cause,
                file,
                "residents",
                people,
                lambda kept: fails(residents=kept + others[len(kept) :]),
            )
    if home_file and not fails(home=None, sensors=(), residents=1):
        return InputError(cause, home_file)
    return None


def _entry(
    cause: str,
    file: Path | None,
    key: str,
    entries: tuple[Any, ...],
    fails_with: Callable[[tuple[Any, ...]], bool],
) -> InputError | None:
    first = bisect_left(range(len(entries)), True, key=lambda n: fails_with(entries[: n + 1]))
    error = YamlFile(file).error(cause, key, first) if file else None
    return error if error and error.line else None  # Else they were given from Python.
