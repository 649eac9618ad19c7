"""Runs the checks against any engine."""

from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from dwellsim._base.errors import DwellsimError
from dwellsim.unity.conformance import acting, sensing
from dwellsim.unity.conformance.probe import Failed, Probe, Skipped, Untested, expect
from dwellsim.unity.protocol import wire
from dwellsim.unity.protocol.session import Session
from dwellsim.unity.remote.channel import Channel
from dwellsim.unity.remote.opening import open_link
from dwellsim.unity.remote.scene import Scene
from dwellsim.unity.serve.game import EmbeddedGame
from dwellsim.unity.serve.scenes import sample_scene
from dwellsim.unity.serve.sensors import PythonSensors
from dwellsim.unity.settings import EngineSettings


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
