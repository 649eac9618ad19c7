import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dwellsim
from dwellsim import InputError, Recognizer
from dwellsim.har.description import describe
from dwellsim.har.periods import SensorRow, changes_of, observe
from dwellsim.har.recognizer import inference
from dwellsim.har.recognizer.adaptation import Adapter, Examples, fit_adapter
from dwellsim.har.recognizer.augmentation import reported
from dwellsim.har.recognizer.classes import class_table
from dwellsim.har.recognizer.decoding import decode, without_swaps
from dwellsim.har.recognizer.weights import SHIPPED, Weights, pretrained, write_weights
from dwellsim.har.timeline_scores import SCENARIOS, scenario_of, segments, true_spans
from dwellsim.recording.cleaning import OPPOSITE
from dwellsim.recording.labels import load_label_set
from dwellsim.recording.timeline import covering

ROOT = Path(__file__).parents[3]
DAY = pd.Timedelta(days=1)


def by_minute(timeline, recording):
    times = pd.date_range(*recording.events["time"].iloc[[0, -1]], freq="min").to_numpy("M8[us]")
    return np.append(timeline["activity"].to_numpy(str), "other")[covering(timeline, times)]


def f1(timeline, recording, name):
    true, said = (by_minute(own, recording) == name for own in (recording.activities, timeline))
    return 200 * (true & said).sum() / (true.sum() + said.sum())


def test_a_home_is_labelled_from_its_events_and_sensor_table(recording):
    timeline = dwellsim.recognize(recording.unlabelled())
    assert set(timeline["activity"]) <= {*load_label_set("adl").names, "other"}
    assert timeline["start"][1:].tolist() == timeline["end"][:-1].tolist()
    assert timeline["confidence"].between(0, 1).all()
    for name, least in {"sleeping": 90, "away": 70, "bathing": 60, "cooking": 60}.items():
        assert f1(timeline, recording, name) > least, name


def test_names_order_and_wiring_of_sensors_do_not_matter(recording):
    events, sensors = recording.events, recording.sensors[::-1]
    is_contact = events["sensor"].isin(["fridge", "front"])
    events = events.assign(value=events["value"].mask(is_contact, events["value"].map(OPPOSITE)))
    events, sensors = (
        own.assign(sensor="x" + own["sensor"].str[::-1]) for own in (events, sensors)
    )
    timelines = map(
        Recognizer().predict, (recording, replace(recording, events=events, sensors=sensors))
    )
    first, second = (by_minute(timeline, recording) for timeline in timelines)
    assert (first == second).mean() > 0.995


def test_a_hub_that_was_down_is_no_data_and_a_trip_is_away(recording):
    times, spans = recording.events["time"], recording.activities
    lengths = spans["end"] - spans["start"]
    for activity, expected in (("leisure", "no_data"), ("away", "away")):
        span = spans.loc[lengths[spans["activity"] == activity].idxmax()]
        cut = span["start"] + (span["end"] - span["start"]) / 2
        events = recording.events.assign(time=times.mask(times > cut, times + 3 * DAY))
        timeline = Recognizer().predict(replace(recording, events=events))
        days = pd.date_range(cut + DAY / 8, cut + 2.9 * DAY, freq="h").to_numpy("M8[us]")
        assert set(timeline["activity"].to_numpy()[covering(timeline, days)]) == {expected}


def test_the_size_of_a_batch_changes_nothing(recording, monkeypatch):
    whole = Recognizer().predict(recording)
    monkeypatch.setattr(inference, "_SIGNALS_AT_ONCE", 100)
    pd.testing.assert_frame_equal(Recognizer().predict(recording), whole, atol=1e-3)


def test_it_learns_a_users_own_class_and_keeps_it_in_a_file(recording, tmp_path, brief_adaptation):
    truth = recording.activities.replace({"activity": {"toileting": "Zork"}})
    taught = truth[truth["start"] < truth["start"].min() + 3 * DAY]
    adapted = dwellsim.recognize(recording, train_on=taught, save=tmp_path / "model.npz")
    assert f1(adapted, replace(recording, activities=truth), "Zork") > 50
    pd.testing.assert_frame_equal(
        Recognizer.load(tmp_path / "model.npz").predict(recording), adapted
    )
    with pytest.raises(InputError, match="cannot change"):
        Recognizer.load(tmp_path / "model.npz", labels="aruba")


def test_noting_only_meals_teaches_nothing_false_about_sleep(recording, brief_adaptation):
    spans = recording.activities
    adapted = Recognizer().fit(recording, spans[spans["activity"].isin(["cooking", "toileting"])])
    assert f1(adapted.predict(recording), recording, "sleeping") > 90


def test_a_class_that_the_labelled_time_lacks_keeps_its_pretrained_probability(brief_adaptation):
    # The third class is never named, and is never likely in the labelled time.
    priors, allowed = np.tile([0.6, 0.39, 0.01], (300, 1, 1)), np.tile([1, 0, 0], (300, 1, 1)) > 0
    examples = Examples(np.ones((300, 4), np.float32), priors, allowed, np.ones(300))
    adapted = fit_adapter(examples, 0).corrected(examples.inputs[:1], np.array([[[0.1, 0, 0.9]]]))
    assert adapted.argmax() == 2


def test_days_that_were_learned_from_are_not_scored(recording, brief_adaptation):
    assert "scores" not in dwellsim.recognize(recording, train_on=recording.activities).attrs


@pytest.mark.parametrize(
    ("change", "message"),
    [({"activity": "slepping"}, "did you mean 'sleeping'"), ({"episode": 4}, "none of the labels")],
)
def test_labels_that_cannot_be_used_are_refused(recording, change, message):
    with pytest.raises(InputError, match=message):
        Recognizer(labels="adl").fit(recording, recording.activities.assign(**change))


def test_sensors_without_places_are_refused(tmp_path):
    (tmp_path / "log.txt").write_text("2024-05-01 08:00:00 M001 ON\n2024-05-01 08:00:05 M001 OFF\n")
    with pytest.raises(InputError, match="give a table"):
        dwellsim.recognize(tmp_path / "log.txt")


@pytest.mark.parametrize(
    ("file", "message"), [("tests/data/model-1.npz", "is for `apply`"), ("LICENSE", "not a model")]
)
def test_another_kind_of_file_is_not_taken_for_a_model(file, message):
    with pytest.raises(InputError, match=message):
        Recognizer.load(ROOT / file)


def test_a_home_file_tells_its_residents_apart(recognize, home_file, tmp_path, brief_adaptation):
    # The file does not say who cooks, so the kitchen's many firings could only be guessed at.
    home = tmp_path / "quiet.yaml"
    home.write_text(re.sub(r".*name: cooking.*\n", "", home_file().read_text()))
    dwellsim.generate(tmp_path / "week", home=home, seed=5, workers=1)
    result = json.loads(recognize(tmp_path / "week", "--json", home=home).stdout)
    assert result["classes"]["multi"]["sleeping"]["f1"] > 90
    assert result["right_resident"]["multi"] > 70
    assert result["right_cause"] > 65
    first = (tmp_path / "out.csv").read_text()
    assert "Macro-F1" in recognize(tmp_path / "week", home=home).stdout
    assert (tmp_path / "out.csv").read_text() == first


def test_in_the_classes_of_adl_a_home_file_changes_only_who_does_what(home_file, brief_adaptation):
    home = home_file()
    recording = next(dwellsim.simulate(home=home, days=3, seed=5).recordings()).unlabelled()
    for residents in (1, 2):
        plain, adapted = (Recognizer(residents, "adl", home) for _ in range(2))
        assert adapted.fit(recording).is_adapted == (residents == 2)
        before, after = (
            (own["end"] - own["start"]).dt.total_seconds().groupby(own["activity"]).sum()
            for own in (plain.predict(recording), adapted.predict(recording))
        )
        assert before.sub(after, fill_value=0).abs().sum() < 0.04 * before.sum()


def test_labels_change_the_score_and_not_the_timeline(recognize, tmp_path):
    timelines, scores = [], []
    for label in ("Sleeping", "Having Shower", "Other"):
        (tmp_path / "real.csv").write_text(
            f"time,sensor,value,label\n2024-05-01 01:00:00,BED,ON,{label}\n"
            f"2024-05-01 06:00:00,BED,OFF,{label}\n2024-05-01 06:00:00,attic,ON,{label}\n"
        )
        options = ("--labels", "aras", "--residents", 1, "--method", "pretrained", "--json")
        result = recognize(tmp_path / "real.csv", *options)
        timelines.append((tmp_path / "out.csv").read_text())
        scores.append(json.loads(result.stdout).get("macro_f1", {}).get("single"))
    assert len(set(timelines)) == 1
    assert scores[0] > 90
    assert scores[1:] == [0, None]


def test_a_label_sets_conditions_on_room_hour_and_resident_hold():
    def classes(name, activity, rooms):
        labels = load_label_set(name)
        return np.array([*labels.names, "Other"])[class_table(labels, [activity], rooms, 2)[..., 0]]

    assert classes("aras", "set_table", ["kitchen"])[0, 0, [12, 19]].tolist() == [
        "Preparing Lunch",
        "Preparing Dinner",
    ]
    assert classes("aruba", "eat_lunch", ["lounge", "kitchen"])[0, :, 12].tolist() == [
        "Relax",
        "Eating",
    ]
    assert classes("kyoto7", "sleep", ["bedroom"])[:, 0, 2].tolist() == ["R1_Sleep", "R2_Sleep"]


def test_an_activity_whose_doer_is_in_doubt_is_given_to_one_resident():
    paths = decode(np.full((50, 2, 2), 0.5), np.full(50, 20), np.full(2, 0.5), np.full(2, 60))
    assert sorted(paths.sum(axis=0)) == [0, 50]


def test_residents_who_cannot_be_told_apart_do_not_swap_activities():
    paths = without_swaps(np.array([[0, 1], [1, 0], [2, 0], [0, 0]]), [0, 1])
    assert paths.tolist() == [[0, 1], [0, 1], [0, 2], [0, 0]]


def test_the_adapters_gradients_are_those_of_its_loss():
    random = np.random.default_rng(0)
    adapter = Adapter(*(random.normal(size=shape) for shape in [(3, 4), 4, (4, 6), 6]), kept=0)
    inputs, priors = random.normal(size=(5, 3)), random.dirichlet([1, 1, 1], (5, 2))
    allowed = (random.random((5, 2, 3)) < 0.3) | [True, False, False]

    def loss():
        return -np.log((adapter._forward(inputs, priors)[1] * allowed).sum(axis=2)).sum() / 5

    for array, gradient in zip(
        adapter[:4], adapter.gradients(inputs, priors, allowed), strict=True
    ):
        before, step = loss(), 1e-7 * random.normal(size=array.shape)
        array += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)


@given(
    st.lists(st.tuples(st.integers(0, 500), st.booleans()), max_size=30),
    st.sampled_from(["door", "motion", "pressure"]),
)
def test_any_events_give_changes_that_alternate_in_order(events, kind):
    times, is_on = (np.array([e[n] for e in events], type) for n, type in enumerate((float, bool)))
    changes = changes_of(times, is_on, kind, 501)
    assert len(changes) % 2 == 0
    assert (np.diff(changes) > 0).all()


@given(st.sets(st.integers(0, 90_000), max_size=40), st.integers(0, 1000))
def test_any_make_of_sensor_reports_changes_in_order_and_within_the_recording(times, seed):
    changes = np.array(sorted(times)[: len(times) // 2 * 2], float)
    kinds = [("door", "door"), ("door", "fridge"), ("pressure", "bed"), ("device", "toilet")]
    sensors = [SensorRow("", kind, "bathroom", place) for kind, place in [*kinds, ("motion", "")]]
    for own in reported(sensors, [changes] * 5, 0, 90_000, np.random.default_rng(seed)):
        assert len(own) % 2 == 0
        assert (np.diff(own, prepend=0, append=90_000) >= 0).all()


def test_both_offline_networks_count_and_a_damaged_one_is_refused(recording, tmp_path):
    arrays, facts = pretrained()
    first = {name: own for name, own in arrays.items() if not name.startswith("second_")}
    write_weights(Weights(first, facts), tmp_path / "first.npz")
    alone = Recognizer.load(tmp_path / "first.npz").predict(recording)
    assert not alone.equals(Recognizer().predict(recording))
    part = {"second_offline.clock": arrays["second_offline.clock"]}
    write_weights(Weights(first | part, facts), tmp_path / "part.npz")
    with pytest.raises(InputError, match="is damaged"):
        Recognizer.load(tmp_path / "part.npz")


def test_it_runs_without_torch_or_scikit_learn_and_its_weights_are_small(simulated, tmp_path):
    program = (
        "import sys, dwellsim; dwellsim.recognize(sys.argv[1]);"
        "print({'torch', 'sklearn'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", program, simulated.save(tmp_path / "days").folder]
    assert subprocess.check_output(command, text=True) == "set()\n"
    assert SHIPPED.stat().st_size < 5_000_000


def test_pretraining_is_seeded_and_gives_a_model(recording, tmp_path):
    for name in ("first.npz", "second.npz"):
        dwellsim.pretrain(tmp_path / name, homes=6, steps=2)
    first, second = (
        Recognizer.load(tmp_path / n).predict(recording) for n in ("first.npz", "second.npz")
    )
    pd.testing.assert_frame_equal(first, second)
    assert not first.equals(Recognizer().predict(recording))


@pytest.mark.parametrize(("house", "counts"), [("a", [93, 65]), ("b", [12, 24])])
def test_aras_segment_counts(shared_data, house, counts):
    recording = dwellsim.read_recording(shared_data / "ambient" / "aras" / f"house_{house}.tar.xz")
    description = describe(ROOT / "configs" / f"aras_{house}.yaml")
    periods = observe(recording)[0]
    if description.facts.separate_days:
        periods = [day for period in periods for day in period.days()]
    found = segments(periods, true_spans(recording, description), description)
    assert [list(map(scenario_of, found)).count(scenario) for scenario in SCENARIOS] == counts


def test_it_beats_the_rules_in_a_real_home(shared_data):
    # A tuning home, in which the room and hour of the last event score 69.5.
    scores = dwellsim.recognize(shared_data / "homes" / "casas_al").attrs["scores"]
    assert scores["macro_f1"]["single"] > 72
