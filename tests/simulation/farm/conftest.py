import pytest
from tests.simulation.farm.helpers import ROOT, SMALL, SMALL_PART_DAYS

from dwellsim.simulation.config import load_config
from dwellsim.simulation.farm import checkpoint, plan
from dwellsim.simulation.farm.run import generate


@pytest.fixture(autouse=True)
def _own_key(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(checkpoint, "user_cache", folder.joinpath)


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(plan, "_LEAST_PART_DAYS", SMALL_PART_DAYS)
    return load_config(**SMALL)


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """The small config, made by one process in one part."""
    out = tmp_path_factory.mktemp("undisturbed")
    generate(load_config(**SMALL), out, workers=1)
    return out


@pytest.fixture(scope="session")
def mono(tmp_path_factory):
    """Flags for two short episodes in the plugin under Mono, and what one worker makes of them."""
    build = ROOT / ".tools/unity/standin"
    if not (build / ".installed").exists():
        pytest.skip("needs the stand-in for Unity, which `make test` builds")
    keys = {"engine": "unity", "build": build, "homes": 2, "days": 1}
    out = tmp_path_factory.mktemp("mono")
    generate(load_config(**keys), out, workers=1)
    return [f"--{key}={value}" for key, value in keys.items()], out


@pytest.fixture(scope="session")
def farm_tools():
    if not (ROOT / ".tools/farm/.installed").exists():
        pytest.skip("needs SeaweedFS and Docker Compose, which `make test` installs")
    return ROOT / ".tools/farm/bin"
