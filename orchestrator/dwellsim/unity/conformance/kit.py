"""Runs the checks against any engine."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

from dwellsim._base.errors import DwellsimError
from dwellsim._base.yamlfile import validated
from dwellsim.unity.conformance import acting, sensing
from dwellsim.unity.conformance.probe import NotPassed, Probe, Status, expect
from dwellsim.unity.protocol import wire
from dwellsim.unity.protocol.session import Session
from dwellsim.unity.remote.channel import Channel, open_link
from dwellsim.unity.remote.scene import Scene
from dwellsim.unity.serve.game import EmbeddedGame
from dwellsim.unity.serve.scenes import sample_scene
from dwellsim.unity.settings import EngineSettings

# Each public function of these modules is a check.
CHECKS = [
    value
    for module in (acting, sensing)
    for name, value in vars(module).items()
    if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
]


class Result(NamedTuple):
    check: str
    status: Status
    why: str = ""

    def __str__(self) -> str:
        return f"{self.status:9}{self.check}{self.why and ': '}{self.why}"


@dataclass(frozen=True)
class Conformance:
    """Each check's name, status and reason. As text, it is a one-line summary."""

    results: tuple[Result, ...]

    @property
    def passed(self) -> bool:
        """Whether every check passed, but for those of capabilities that are not claimed."""
        return all(result.status in ("passed", "skipped") for result in self.results)

    def __str__(self) -> str:
        counts = Counter(result.status.lower() for result in self.results)
        advice = "; choose a --scene that has what the checks need" if "untested" in counts else ""
        return ", ".join(f"{count} {status}" for status, count in counts.items()) + advice


class EmbeddedLink:
    """The embedded engine in this process."""

    def connect(self) -> wire.Hello:
        self._session = Session(EmbeddedGame(sample_scene))
        return EmbeddedGame.hello

    def exchange(self, request: wire.Request) -> wire.Response:
        return self._session.answer(request)

    def close(self) -> None:
        pass


def check_conformance(
    scene: int = 0, on_result: Callable[[Result], object] = lambda result: None, **keys: Any
) -> Conformance:
    """Check that an engine, such as your own Unity build, keeps to the protocol.

    Args:
        scene: The number of the apartment to try things in.
        on_result: Called after each check, which in Unity may take a minute.
        **keys: `engine`, `build`, `address` and the time-outs, as in a config file.

    Returns:
        The results of all checks, and whether the engine `passed`.

    Example:
        >>> dwellsim.check_conformance(engine="unity", build="virtualhome").passed  # doctest: +SKIP
        True
    """
    settings = validated(EngineSettings, {k: v for k, v in keys.items() if v is not None})
    opener = open_link if settings.is_remote else lambda _: EmbeddedLink()
    results = []
    with closing(Channel(opener, settings)) as channel:
        for result in run_checks(channel, scene):
            on_result(result)
            results.append(result)
    return Conformance(tuple(results))


def run_checks(channel: Channel, index: int) -> Iterator[Result]:
    """Each check gets a fresh connection, so that one hang does not fail the rest."""
    for check in CHECKS:
        name, scene = check.__name__.replace("_", " "), Scene(channel, index)
        try:
            check(Probe(scene))
            restarts = scene.restarts - (check is acting.a_restart_restores_the_scene)
            expect(restarts == 0, "the simulator died or hung, and had to be restarted")
        except (NotPassed, DwellsimError) as why:
            status = why.status if isinstance(why, NotPassed) else "FAILED"
            yield Result(name, status, " ".join(str(why).split())[:300])
        else:
            yield Result(name, "passed")
