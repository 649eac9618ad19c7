import pytest
from click.testing import CliRunner

import dwellsim
from dwellsim.cli.recognize import command
from dwellsim.har.description import describe
from dwellsim.har.recognizer import adaptation, examples

HOME = """\
rooms:
  living room: {at: [0, 0], size: [5, 5], furniture: [sofa, tv, desk]}
  kitchen: {at: [5, 0], size: [4, 5], furniture: [sink, stove, fridge, walltable]}
  bathroom: {at: [0, 5], size: [2.5, 3], furniture: [shower, toilet, washbasin]}
  bedroom: {at: [2.5, 5], size: [4, 4], furniture: [bed, closet]}
doors:
  - [living room, outside]
  - [living room, kitchen]
  - [living room, bathroom]
  - [living room, bedroom]
sensors:
  - {name: sofa, kind: pressure, object: sofa}
  - {name: bed, kind: pressure, object: bed}
  - {name: stool, kind: pressure, object: chair, room: kitchen}
  - {name: wc, kind: pressure, object: toilet}
  - {name: fridge, kind: door, object: fridge}
  - {name: front, kind: door, object: front door}
  - {name: shower, kind: device, object: shower}
  - {name: cooking, kind: motion, room: kitchen}
residents:
  - {name: Ann, works: "no", wakes: 6:30, bedtime: 22:00}
  - {name: Bob, works: away, work_hours: [11:00, 19:00], wakes: 9:30, bedtime: 1:00}
"""


@pytest.fixture
def home_file(tmp_path):
    def write(recognize=""):
        path = tmp_path / "home.yaml"
        path.write_text(HOME + (f"recognize:\n  {recognize}\n" if recognize else ""))
        return path

    return write


@pytest.fixture
def description(home_file):
    return describe(home_file(), "aras")


@pytest.fixture
def recognize(tmp_path, home_file):
    def run(real, *options, home=None):
        arguments = [real, "--home", home or home_file(), "--out", tmp_path / "out.csv", *options]
        return CliRunner().invoke(command, [str(argument) for argument in arguments])

    return run


@pytest.fixture
def brief_adaptation(monkeypatch):
    monkeypatch.setattr(examples, "_HOUSEHOLDS", 4)
    monkeypatch.setattr(adaptation, "_FEWEST_STEPS", 250)


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    """Six days of one resident, in a home whose plan the recogniser is not shown."""
    path = tmp_path_factory.mktemp("simulated") / "home.yaml"
    path.write_text(HOME.partition("residents:")[0])
    person = {"age": 70, "typical": True}
    return dwellsim.simulate(home=path, residents=[person], days=6, seed=3)


@pytest.fixture(scope="session")
def recording(simulated):
    return next(simulated.recordings("adl"))
