import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dwellsim
from dwellsim._base.errors import InputError
from dwellsim.evaluation.wearable import datasets, protocol
from dwellsim.evaluation.wearable.datasets import ACTIVITIES
from dwellsim.evaluation.wearable.protocol import Protocol, evaluate, score, split, summarise
from dwellsim.evaluation.wearable.synthetic import synthetic_windows
from dwellsim.wearable.imu import G
from dwellsim.wearable.mount import PLACEMENTS

PHONE = PLACEMENTS["phone"]


@pytest.fixture(scope="module")
def motionsense(shared_data):
    return datasets.read(shared_data / "wearable" / "motionsense")[0]


@given(st.sets(st.integers(0, 99), min_size=4))
def test_everybody_is_either_tuned_on_or_in_one_test_fold(people):
    tuning, folds = split(list(people))
    assert tuning
    assert all(folds)
    assert sorted(tuning + [person for fold in folds for person in fold]) == sorted(people)


def test_no_model_trains_on_a_person_that_it_is_tested_on(monkeypatch):
    real, checked = synthetic_windows(PHONE, 8, seed=9), []

    class Spy:
        def fit(self, windows, *labels):
            self.seen = {window.tobytes() for window in windows}
            return self

        def predict_proba(self, windows):
            checked.append(self.seen.isdisjoint(window.tobytes() for window in windows))
            return np.full((len(windows), 6), 1 / 6)

    monkeypatch.setattr(protocol, "Cnn", lambda *settings: Spy())
    runs = evaluate(real, PHONE, Protocol(seeds=2, bodies=1))
    assert checked == [True] * 2 * 3 * (3 + 5 + 5)
    assert (runs.trained_on.map(len) == runs.people).all()
    assert {person for tested in runs.tested_on for person in tested} == {0, 1, 2, 4, 5, 6}
    assert summarise(runs).people.unique().tolist() == [0, 2, 6]


def test_scores_match_a_worked_example():
    test = np.array([0, 0, 0, 1])
    first = np.array([0.9, 0.8, 0.3, 0.4])
    scores = score(test, np.column_stack([first, 1 - first, np.zeros((4, 4))]))
    assert scores == pytest.approx(
        {"accuracy": 75, "precision": 75, "recall": 500 / 6, "f1": 1100 / 15, "auc": 200 / 3}
    )


def test_raw_windows_lack_gravity():
    for raw, force in ((True, 0), (False, G)):
        windows = synthetic_windows(PHONE, 2, seed=0, raw=raw)
        sitting = windows.values[windows.activity == ACTIVITIES.index("sitting"), :3]
        assert np.linalg.norm(sitting, axis=1).mean() == pytest.approx(force, abs=0.3)


@pytest.mark.parametrize(
    ("protocol", "message"),
    [
        (Protocol(people=[4]), "0 to 3 people"),
        (Protocol(conditions=["synth"]), "did you mean 'synthetic'"),
        (Protocol(people=[0], conditions=["real"]), "only a synthetic condition"),
    ],
)
def test_an_impossible_protocol_is_refused(protocol, message):
    with pytest.raises(InputError, match=message):
        evaluate(synthetic_windows(PHONE, 4, seed=0), PHONE, protocol)


def test_motionsense_is_read_in_our_units(motionsense):
    standing = motionsense.values[motionsense.activity == ACTIVITIES.index("standing")]
    assert np.median(standing[:, 1]) == pytest.approx(-9.7, abs=0.2)
    assert motionsense.values.shape[1:] == (6, 200)
    assert len(set(motionsense.person)) == 24


def test_dsads_is_read_without_its_padding(shared_data):
    windows, placement = datasets.read(shared_data / "wearable" / "dsads")
    assert placement == "knee"
    assert len(windows.person) == 8 * 6 * 15 - 2 * 2 * 3
    assert np.median(windows.values[:, 0]) == pytest.approx(-9.5, abs=0.5)


def test_a_damaged_dataset_is_named(tmp_path):
    (tmp_path / "walking.npz").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(InputError, match=r"walking\.npz: cannot be read as MotionSense"):
        datasets.read(tmp_path)


def test_synthetic_data_alone_teaches_the_network_real_activities(motionsense):
    protocol = Protocol([0], ["synthetic+augmented"], seeds=1, bodies=60, steps=200, tuning=True)
    assert evaluate(motionsense, PHONE, protocol).accuracy.item() > 75


@pytest.fixture
def falls(tmp_path):
    """Eight people, each with a fall and a walk from the simulator, in the documented format."""
    plans = [["walking:4", "fallen:4"], ["walking:8"]] * 8
    signals = [dwellsim.synthesize_imu(plan, "belt", seed=seed) for seed, plan in enumerate(plans)]
    values = np.vstack([signal.to_pandas()[["ax", "ay", "az"]] for signal in signals])
    return {
        "milli_g": values / G * 1000,
        "offset": np.arange(17) * 400,
        "rate": np.full(16, 50),
        "person": np.arange(16) // 2,
        "fall": np.arange(16) % 2 == 0,
        "placement": "belt",
        "range_g": 8,
    }


def test_falls_are_scored_by_sensitivity_and_specificity(falls, tmp_path):
    np.savez(path := tmp_path / "falls.npz", **falls)
    result = dwellsim.evaluate_imu(
        path, people=[0], conditions=["synthetic"], seeds=1, bodies=40, steps=80
    )
    assert result.runs.tested_on.sum() == [1, 7, 3, 5]
    assert result.summary[["sensitivity", "specificity"]].to_numpy().min() > 60


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fall": np.zeros(16, bool)}, "needs both falls and other trials"),
        ({"rate": np.full(3, 50)}, "cannot be read as an .npz file of falls"),
        ({"placement": "bell"}, "did you mean 'belt'"),
    ],
)
def test_a_bad_file_of_falls_is_refused(falls, tmp_path, change, message):
    np.savez(path := tmp_path / "falls.npz", **falls | change)
    with pytest.raises(InputError, match=message):
        datasets.read(path)
