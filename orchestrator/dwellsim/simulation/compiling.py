"""Shortening the first run, by compiling the engine and the other kernels on a core each.

Run as a module, it compiles the others. Whatever fails there is compiled when it is needed.
"""

import os
import subprocess
import sys

import numpy as np

from dwellsim._base.compiled import is_cached
from dwellsim.engine.embedded import EmbeddedEngine
from dwellsim.engine.script import STEP
from dwellsim.engine.trace import LOGS, Trace
from dwellsim.engine.turns import stop_clock
from dwellsim.engine.world import PERSON, TALLY, THING, World
from dwellsim.home.generator import generate_home
from dwellsim.home.navigation import NODE, build_navigation, unconnected
from dwellsim.home.places import SEAT, find_places
from dwellsim.sensors.sensing import Sensing

_NO_LOGS = {name: np.zeros(0, kind) for name, kind in LOGS.items()}


def is_first_run() -> bool:
    return not is_cached(stop_clock)


def compile_ahead() -> None:
    if (os.cpu_count() or 1) > 1:
        command = [sys.executable, "-P", "-m", __name__]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL):
            compile_engine()


def compile_engine() -> None:
    """By running it in an empty world, since making a real one takes the other kernels."""
    things, people, seats, steps = (np.zeros(0, kind) for kind in (THING, PERSON, SEAT, STEP))
    world = World(things, people, seats, np.zeros((0, 2)), np.zeros(1, TALLY), **_NO_LOGS)
    navigation = unconnected([], np.zeros(0, NODE), [])
    EmbeddedEngine().perform(world, navigation, steps, 0)
    stop_clock(world, navigation, steps, 0, True)


def compile_others() -> None:
    home = generate_home()
    find_places(home)
    build_navigation(home)
    spans, changes, steps, activities = _NO_LOGS.values()
    Sensing(home, "pir", 0).feed(Trace(0, 0, spans, changes, steps, activities, ()))


if __name__ == "__main__":
    compile_others()
