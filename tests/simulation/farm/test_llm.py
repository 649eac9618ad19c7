import shutil

import pytest
from tests.behaviour.llm.fake_server import FakeServer
from tests.behaviour.llm.test_planner import author
from tests.simulation.farm.helpers import ROOT, episodes_in

from dwellsim._base.errors import DwellsimError
from dwellsim.simulation.config import load_config
from dwellsim.simulation.farm.run import generate


def test_only_the_driver_asks_the_model(tmp_path):
    with FakeServer(author) as server:
        llm = {"url": server.url, "cache": tmp_path / "cache", "requests_per_minute": 600_000}
        home = ROOT / "configs/homes/flat.yaml"
        config = load_config(planner="llm", llm=llm, home=home, days=1, sweep={"seed": [1, 2]})
        asked = []

        def lose_cache(account):
            asked.append(len(server.requests))
            shutil.rmtree(tmp_path / "cache")

        with pytest.raises(DwellsimError, match="answers are not in"):
            generate(config, tmp_path / "out", say=lose_cache)
        assert asked == [len(server.requests)]
        generate(config, tmp_path / "out")
    assert episodes_in(tmp_path / "out") == [0, 1]


def test_a_worker_finds_the_answers_from_another_folder_and_environment(tmp_path, monkeypatch):
    def as_on_another_machine(account):
        monkeypatch.chdir(tmp_path / "out")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/other")

    monkeypatch.chdir(tmp_path)
    with FakeServer(author) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        llm = {"cache": "cache", "requests_per_minute": 600_000}
        config = load_config(planner="llm", llm=llm, home=ROOT / "configs/homes/flat.yaml", days=1)
        generate(config, "out", say=as_on_another_machine)
    assert episodes_in(tmp_path / "out") == [0]
