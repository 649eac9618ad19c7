"""Runs the checks against any engine."""

from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from dwellsim.conformance import acting, sensing
from dwellsim.conformance.probe import Failed, Probe, Skipped, Untested, expect
from dwellsim.engine.protocol import wire
from dwellsim.engine.protocol.session import Session
from dwellsim.engine.remote.channel import Channel
from dwellsim.engine.remote.opening import open_link
from dwellsim.engine.remote.scene import Scene
from dwellsim.engine.settings import EngineSettings
from dwellsim.errors import DwellsimError
from dwellsim.serve.game import EmbeddedGame
from dwellsim.serve.scenes import sample_scene
from dwellsim.serve.sensors import PythonSensors


class Result(NamedTuple):
    check: str
    verdict: Literal["passed", "skipped", "untested", "FAILED"]
    why: str = ""


class EmbeddedLink:
    """The embedded engine in this process."""

    def connect(self) -> wire.Hello:
        self._session = Session(EmbeddedGame(sample_scene), PythonSensors())
        return EmbeddedGame.hello

    def exchange(self, request: wire.Request) -> wire.Response:
        return self._session.answer(request)

    def close(self) -> None:
        pass


def check_engine(settings: EngineSettings, scene: int) -> Iterator[Result]:
    opener = open_link if settings.is_remote else lambda _: EmbeddedLink()
    with closing(Channel(opener, settings)) as channel:
        yield from run_checks(channel, scene)


def run_checks(channel: Channel, index: int) -> Iterator[Result]:
    """Each check gets a fresh connection, so that one hang does not fail the rest."""
    for check in (*acting.CHECKS, *sensing.CHECKS):
        name, scene = check.__name__.replace("_", " "), Scene(channel, index)
        try:
            check(Probe(scene))
            restarts = scene.restarts - (check is acting.a_restart_restores_the_scene)
            expect(restarts == 0, "the simulator died or hung, and had to be restarted")
        except Skipped as why:
            yield Result(name, "skipped", str(why))
        except Untested as why:
            yield Result(name, "untested", str(why))
        except (Failed, DwellsimError) as why:
            yield Result(name, "FAILED", " ".join(str(why).split())[:300])
        else:
            yield Result(name, "passed")
