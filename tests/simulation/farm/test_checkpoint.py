"""An unfinished episode goes on only from a checkpoint that this user's own run wrote."""

import pickle
import shutil

import pytest
from tests.simulation.farm.helpers import ROOT, assert_same, stop_after

from dwellsim.simulation.config import load_config
from dwellsim.simulation.farm import checkpoint, plan
from dwellsim.simulation.farm.run import generate


class Unwelcome:
    def __reduce__(self):
        return pytest.fail, ("the pickle was opened",)


def swap_the_pickle(staged, monkeypatch):
    file = staged[-1] / "checkpoint"
    file.write_bytes(file.read_bytes()[:32] + pickle.dumps(Unwelcome()))


def be_another_user(staged, monkeypatch):
    checkpoint.user_cache("checkpoint.key").unlink()


def lose_the_checkpoint(staged, monkeypatch):
    (staged[-1] / "checkpoint").unlink()


def lose_the_first_part(staged, monkeypatch):
    shutil.rmtree(staged[0])


def upgrade_a_library(staged, monkeypatch):
    def unpack(state, config):
        monkeypatch.setattr(checkpoint, "unpack", real)
        raise AttributeError("planted")

    real = checkpoint.unpack
    monkeypatch.setattr(checkpoint, "unpack", unpack)


@pytest.fixture
def config(monkeypatch, tmp_path):
    """Three parts of a day. Its undisturbed dataset is in "whole"."""
    monkeypatch.setattr("dwellsim.simulation.episode.CHUNK_DAYS", 1)
    config = load_config(days=3, home=ROOT / "configs/homes/flat.yaml")
    generate(config, tmp_path / "whole")
    assert not checkpoint.user_cache("checkpoint.key").exists()
    monkeypatch.setattr(plan, "_MOST_PART_DAYS", 1)
    return config


@pytest.mark.parametrize(
    "change",
    [
        swap_the_pickle,
        be_another_user,
        lose_the_checkpoint,
        lose_the_first_part,
        upgrade_a_library,
    ],
)
def test_otherwise_it_starts_again(config, change, monkeypatch, tmp_path, caplog):
    with pytest.raises(KeyboardInterrupt):
        generate(config, tmp_path / "out", report=stop_after(2))
    change(sorted(tmp_path.glob("out/.dwellsim/0*")), monkeypatch)
    assert generate(config, tmp_path / "out").days_made == 3
    assert "Episode 0 starts again" in caplog.text
    assert_same(tmp_path / "out", tmp_path / "whole")


def test_the_key_is_private_and_the_folder_may_move(config, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        generate(config, tmp_path / "out", report=stop_after(2))
    assert checkpoint.user_cache("checkpoint.key").stat().st_mode & 0o077 == 0
    assert generate(config, (tmp_path / "out").rename(tmp_path / "moved")).days_made == 1


def test_a_run_that_cannot_keep_a_key_still_finishes(config, monkeypatch, tmp_path, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setattr(checkpoint, "user_cache", (tmp_path / "file").joinpath)
    generate(config, tmp_path / "out")
    assert "If this run stops" in caplog.text
    assert_same(tmp_path / "out", tmp_path / "whole")
