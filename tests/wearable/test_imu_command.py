import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner

import dwellsim
from dwellsim._base.files import write_file
from dwellsim.cli import main
from dwellsim.wearable import output
from dwellsim.wearable.imu import G, Readings


def synthesize(arguments, out):
    return CliRunner().invoke(main, ["imu", "synthesize", *arguments.split(), "--out", str(out)])


def test_csv_and_parquet_hold_the_same_samples(tmp_path):
    for name in ("a.csv", "a.parquet"):
        result = synthesize("--activity Walking --seconds 10 --rate 20", tmp_path / name)
        assert result.exit_code == 0, result.output
    assert (tmp_path / "a.csv").read_text().startswith("time,ax,ay,az,gx,gy,gz\n0,")
    table = pd.read_csv(tmp_path / "a.csv")
    np.testing.assert_allclose(table.time, np.arange(200) / 20)
    np.testing.assert_allclose(table, pd.read_parquet(tmp_path / "a.parquet"), atol=1e-5)


def test_a_sensor_goes_on_any_bone_any_way_round(tmp_path):
    arguments = "--activity standing:4 --activity lying:4 --bone head --turn 0 0 90 --ideal"
    assert synthesize(arguments, tmp_path / "a.csv").exit_code == 0
    table = pd.read_csv(tmp_path / "a.csv")
    assert len(table) == 400
    assert table.ax.iloc[0] == pytest.approx(G, abs=0.3)
    assert abs(table.ax.iloc[-1]) < 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either --activity or --clip"),
        ("--activity joging", "did you mean 'jogging'"),
        ("--activity walking:soon", "NAME:SECONDS"),
        ("--activity walking --seconds 0", "more than 0"),
        ("--activity walking --seconds 0.01", "too short"),
        ("--activity walking --seconds 1e9", "at most 366 days"),
        ("--activity walking --rate 5000", "1 to 1000 Hz"),
        ("--activity walking --range 8 2000", "8 g and 2000°/s are 78.5 and 34.9"),
        ("--activity walking --range 16 250", "is in m/s² and rad/s"),
        ("--activity walking --unit 0.01", "is for a clip"),
        ("--activity sitting --task tiping", "did you mean 'typing'"),
        ("--activity walking --age 0", "from 1 to 125 years"),
        ("--activity walking --height 175", "metres"),
        ("--activity walking --placement wach", "did you mean 'watch'"),
        ("--activity walking --bone tail", "unknown bone"),
        ("--clip missing.bvh", "missing.bvh: cannot be read"),
    ],
)
def test_bad_input_exits_with_2_and_keeps_the_old_file(tmp_path, arguments, message):
    write_file(out := tmp_path / "a.csv", "earlier")
    result = synthesize(arguments, out)
    assert result.exit_code == 2
    assert message in result.output
    assert out.read_text() == "earlier"


def test_a_run_that_fails_midway_leaves_the_old_file_and_nothing_else(tmp_path):
    def tables():
        yield output.table(Readings(np.zeros(1), np.zeros((1, 6))))
        raise KeyboardInterrupt

    write_file(out := tmp_path / "a.csv", "earlier")
    with pytest.raises(KeyboardInterrupt):
        output.write(tables(), out)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_label_in_a_csv_is_never_a_formula(tmp_path):
    labels = pa.array(["=1+1", "nap, short"]).dictionary_encode()
    output.write([pa.table({"time": [0, 1], "activity": labels})], tmp_path / "a.csv")
    assert pd.read_csv(tmp_path / "a.csv").activity.tolist() == ["'=1+1", "nap, short"]


def test_evaluate_prints_one_json_value(shared_data):
    options = "--people 2 --condition raw --seeds 1 --bodies 2 --steps 10 --gyroscope --json"
    folder = str(shared_data / "wearable" / "motionsense")
    result = CliRunner().invoke(main, ["imu", "evaluate", folder, *options.split()])
    report = json.loads(result.stdout)
    assert [len(run["tested_on"]) for run in report["runs"]] == [6, 6, 6]
    assert report["summary"][0].keys() >= {"accuracy", "precision", "recall", "f1", "auc"}


def test_the_python_call_gives_the_commands_rows(tmp_path):
    synthesize("--activity walking:3 --placement belt --rate 20 --seed 4", tmp_path / "a.parquet")
    signal = dwellsim.synthesize_imu("walking:3", dwellsim.Wearable("belt", rate=20), seed=4)
    pd.testing.assert_frame_equal(signal.to_pandas(), pd.read_parquet(tmp_path / "a.parquet"))
    assert signal.save(tmp_path / "b.csv") == 60
