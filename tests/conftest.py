from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from tests.sensors.stage import FLAT_FILE

import dwellsim
from dwellsim.cli import main

# No deadline: the first example of a test may compile a kernel.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of outside data, which lies beside the checkout and is not part of it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public datasets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def eventful(tmp_path_factory):
    """Two households for a week each, with falls on two days and sensors that die for a while."""
    return dwellsim.generate(
        tmp_path_factory.mktemp("eventful"),
        home=FLAT_FILE,
        homes=2,
        sensors=[
            {"kind": "motion", "room": "kitchen", "name": 'a/b #1 + "é"'},
            {"kind": "door", "object": "front door"},
            {"kind": "humidity", "room": "bathroom"},
        ],
        rare_events={"fall": {"on_days": [2, 5]}, "visitor": {"on_days": [3]}},
        faults={"dead": {"per_day": 0.3, "hours": 2}, "pet": 3},
    )


@pytest.fixture
def cli():
    def run(*arguments, exit_code=0):
        result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return run


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Writes a text to a file, and gives the path."""
    folder = tmp_path_factory.mktemp("inputs")

    def save(text, name="file.yaml"):
        (folder / name).write_bytes(text.encode())
        return folder / name

    return save
