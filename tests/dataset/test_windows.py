import numpy as np
import pandas as pd
import pytest
from tests.dataset.helpers import in_small_chunks

import dwellsim
from dwellsim import InputError
from dwellsim.dataset import recordings
from dwellsim.recording import read_recording

LOG = """time,sensor,value,label
2024-03-01 06:00:10,kitchen motion,ON,Making dinner
2024-03-01 06:00:20,kitchen motion,OFF,Making dinner
2024-03-01 06:00:30,kitchen temperature,21.5,Making dinner
2024-03-01 06:00:40,kitchen motion,ON,Making dinner
2024-03-01 06:01:00,kitchen motion,OFF,Making dinner
2024-03-01 06:05:00,bedroom mat,ON,sleeping
2024-03-01 06:05:59,bedroom mat,OFF,sleeping
"""


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return dwellsim.generate(tmp_path_factory.mktemp("set") / "data", homes=2, days=2, residents=2)


@pytest.fixture
def recording(tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    return read_recording(tmp_path / "log.csv")


def test_time_slots_have_the_features_that_are_described(recording, caplog):
    windows = recording.windows(60, labels="aruba")
    table = pd.DataFrame(windows.X, columns=windows.columns)
    assert windows.y.tolist() == [*["Meal_Preparation"] * 5, "Sleeping"]  # A label holds.
    assert "Making dinner as Meal_Preparation" in caplog.text
    assert windows.times[0] == np.datetime64("2024-03-01T06:01")
    assert table["kitchen.motion.firings"].tolist() == pytest.approx([2**0.5, 0, 0, 0, 0, 0])
    assert table["kitchen.last"].tolist() == pytest.approx([1, 1, 1, 1, 1, 30 / 329])
    assert table["kitchen.recency"].iloc[-1] == 0.5
    assert table["bedroom.pressure.firings"].tolist() == [0, 0, 0, 0, 0, 1]
    assert table["bedroom.share"].iloc[-1] > 0 == table["bedroom.share"].iloc[-2]
    assert table["time.sin"][0] == pytest.approx(1, abs=0.001)
    assert not table.filter(like="office").to_numpy().any()


def test_event_windows_slide_and_take_their_last_events_label(recording):
    windows = recording.windows(events=3, step=1, sensors=["bedroom mat", "kitchen motion"])
    table = pd.DataFrame(windows.X, columns=windows.columns)
    assert windows.y.tolist() == ["Making dinner"] * 2 + ["sleeping"] * 2
    assert (table["kitchen motion.firings"] ** 2).round().tolist() == [2, 1, 1, 0]
    assert table["kitchen motion.on"].tolist() == [1, 0, 0, 0]


def test_a_recording_without_times_has_event_windows_only(dataset, tmp_path):
    dataset.export("segments", tmp_path / "segments.csv", "aruba")
    recording = read_recording(tmp_path / "segments.csv")
    X, y, groups = recording.windows(events=20)
    assert np.isnan(X[:, -1]).all() and X[:, 0].all() and "Sleeping" in y
    assert len(set(groups)) > 1
    with pytest.raises(InputError, match="has no times"):
        recording.windows(60)


CUTS = [{}, {"seconds": 600, "step": 45}, {"events": 30, "step": 7}, {"events": 5, "step": 400}]


@pytest.mark.parametrize("cut", [*CUTS, {"resident": "R2"}])
def test_batches_and_chunks_change_nothing(dataset, monkeypatch, cut):
    whole = dataset.windows(labels="milan", **cut)
    monkeypatch.setattr(recordings, "_EVENTS_AT_ONCE", 1)
    batches = list(in_small_chunks(dataset).windows(labels="milan", batch_size=100, **cut))
    assert {len(batch.X) for batch in batches[:-1]} <= {100}
    for name in ("X", "y", "groups", "times"):
        joined = np.concatenate([getattr(batch, name) for batch in batches])
        assert np.array_equal(joined, getattr(whole, name))
    assert set(whole.groups) == {0, 1}


@pytest.mark.parametrize("cut", CUTS)
def test_a_dataset_and_its_export_give_the_same_columns(dataset, tmp_path, cut):
    dataset.export("csv", tmp_path / "all.csv", "aruba")
    pd.read_csv(tmp_path / "all.csv").query("episode == 0").to_csv(tmp_path / "0.csv", index=False)
    real = read_recording(tmp_path / "0.csv").windows(labels="aruba", **cut)
    simulated = dataset.windows(labels="aruba", **cut)
    assert (real.columns, real.classes) == (simulated.columns, simulated.classes)
    assert np.array_equal(real.X, simulated.X[simulated.groups == 0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seconds": 60, "events": 5}, "not both"),
        ({"seconds": 0}, "seconds: should be"),
        ({"events": 2.5}, "whole number"),
        ({"batch_size": 0}, "whole number"),
        ({"events": 10**7}, "too few"),
        ({"resident": "R3"}, "unknown resident"),
        ({"sensors": ["M0001"]}, "did you mean 'M001'"),
    ],
)
def test_bad_arguments(dataset, arguments, message):
    with pytest.raises(InputError, match=message):
        dataset.windows(**arguments)
