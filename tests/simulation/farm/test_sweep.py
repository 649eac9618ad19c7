import shutil

import pandas as pd
import pytest
from tests.simulation.farm.helpers import ROOT

from dwellsim._base.errors import InputError
from dwellsim.simulation.config import load_config
from dwellsim.simulation.farm.plan import Plan
from dwellsim.simulation.farm.run import generate


def config_file(tmp_path, text):
    shutil.copy(ROOT / "configs/homes/flat.yaml", tmp_path)
    (tmp_path / "run.yaml").write_text(text)
    return tmp_path / "run.yaml"


def rows(folder, table, episode):
    frame = pd.read_parquet(folder / table, filters=[("episode", "=", episode)])
    return frame.drop(columns="episode")


def test_each_combination_has_the_rows_of_its_own_run(tmp_path):
    text = """days: 1
homes: 2
sweep:
  residents: [1, [{age: 80}, {age: 78}]]
  layout: [dense, corners]
  seed: [3, 4]
"""
    swept, alone = tmp_path / "swept", tmp_path / "alone"
    generate(load_config(config_file(tmp_path, text)), swept)
    sweep = pd.read_parquet(swept / "sweep")
    assert list(sweep["episode"]) == list(range(16))
    assert list(sweep.iloc[13]) == [13, '[{"age": 80}, {"age": 78}]', "corners", "3"]
    people = [{"age": 80}, {"age": 78}]
    generate(load_config(days=1, homes=2, residents=people, layout="corners", seed=3), alone)
    assert rows(swept, "events", 13).equals(rows(alone, "events", 1))
    # So layouts are compared on the same days.
    assert rows(swept, "positions", 13).equals(rows(swept, "positions", 9))
    assert not rows(swept, "events", 13).equals(rows(swept, "events", 9))


def test_homes_are_found_beside_the_config_and_a_flag_replaces_an_axis(tmp_path):
    file = config_file(tmp_path, "sweep:\n  home: [flat.yaml]\n  seed: [1, 2]\n")
    assert [v.labels for v in Plan(load_config(file)).variants] == [
        {"home": "flat.yaml", "seed": seed} for seed in "12"
    ]
    assert [v.scenario.config.seed for v in Plan(load_config(file, seed=0)).variants] == [0]


def test_the_example_is_valid():
    assert Plan(load_config(ROOT / "configs/sweep.yaml")).episodes == 120


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sweep:\n  seed: [1]\n  layout: [dense, corner]", "line 3.*did you mean 'corners'"),
        ("sweep:\n  seeds: [1]", "line 2.*did you mean 'seed'"),
        ("seed: 2\nsweep:\n  seed: [1]", "given twice"),
        ("bedrooms: 2\nsweep:\n  home: [flat.yaml]", "cannot go with `home`"),
        ("sweep:\n  home: [flat.yaml, gone.yaml]", "gone.yaml: cannot be read"),
        ("home: flat.yaml\nsweep:\n  sensors: [[{kind: motion, room: attic}]]", "attic.*with"),
        ("homes: 9000000\nsweep:\n  seed: [1, 2]", "more than 10,000,000 episodes"),
        (f"sweep:\n  seed: {list(range(1000))}\n  residents: {[1] * 101}", "limit is 100,000"),
    ],
    ids=range(8),
)
def test_a_bad_sweep_is_refused_before_anything_runs(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        generate(load_config(config_file(tmp_path, text)), tmp_path / "out")
    assert not (tmp_path / "out").exists()
