"""`evaluate` and `apply`, with one simulated household standing in for the real one."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import dwellsim
from dwellsim.cli import main
from dwellsim.evaluation import sources
from dwellsim.evaluation.classes import in_classes_of
from dwellsim.evaluation.cross_validation import Experiment, cross_validate
from dwellsim.evaluation.models import default, tdost, zero_shot
from dwellsim.evaluation.models.bilstm import Schedule
from dwellsim.evaluation.models.encoder import Encoder
from dwellsim.evaluation.trivial import trivial_recording
from dwellsim.recording import Recording, read_recording
from dwellsim.recording.labels import load_label_set

CLASSES = ["Sleep", "Cook", "Eat", "Toilet", "Relax"]
REAL_ONLY = {"models": ["default"], "data": "real", "budgets": "all", "workers": 1}
QUICK = ["--seeds=1", "--workers=1"]


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(sources, "HOUSEHOLDS", 2)
    monkeypatch.setattr(sources, "DAYS", 3)
    monkeypatch.setattr(zero_shot, "TREES", 20)
    monkeypatch.setattr(default, "TREES", 20)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    (folder / "classes.txt").write_text("\n".join(CLASSES))
    keys = {"bedrooms": 1, "sensor_kinds": ["motion"], "residents": [{"typical": True, "age": 70}]}
    dwellsim.generate(folder / "data", days=6, seed=5, **keys)
    export = ["export", folder / "data", "--labels", folder / "classes.txt", "--format"]
    run(*export, "csv", "--out", folder / "real.csv")
    return folder


def run(*arguments, exit_code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == exit_code, result.output
    return result


def scores(report):
    return {(r["model"], r["data"], r["labels"]): r["macro_f1"] for r in report["results"]}


def test_one_command_builds_a_twin_and_beats_the_controls(folder):
    result = run("evaluate", folder / "real.csv", "--models=default,trees", "--json", *QUICK)
    report = json.loads(result.stdout)
    f1 = scores(report)
    assert report["split"] == "time"
    assert ("default", "real", "none") not in f1
    assert f1["default", "twin", "none"] > f1["default", "trivial", "none"] + 10
    assert f1["default", "twin", "one"] > f1["default", "real", "one"]
    assert np.sum(report["results"][0]["confusion"]) == sum(report["segments"].values())


def test_other_homes_are_put_in_the_real_homes_vocabulary(folder):
    options = ["--models=trees", "--budgets=none", "--data=generic,vary-homes-days", *QUICK]
    f1 = scores(json.loads(run("evaluate", folder / "real.csv", "--json", *options).stdout))
    assert min(f1.values()) > 2 * 100 / (len(CLASSES) + 1)


def test_sources_see_only_unlabelled_training_events(folder):
    real, seen = read_recording(folder / "real.csv"), []

    def source(recording, seed):
        seen.append(recording)
        return trivial_recording(recording.sensors, load_label_set(str(folder / "classes.txt")), 0)

    cross_validate(real, Experiment({"trees": ("none",)}, {"spy": source}, seeds=1))
    assert all(list(r.events) == ["episode", "time", "sensor", "value"] for r in seen)
    assert all(r.activities.empty for r in seen)
    # Each event is held out of exactly one of the three folds.
    assert sum(len(r.events) for r in seen) == 2 * len(real.events)


def test_shuffled_labels_cannot_be_learned(folder):
    real = read_recording(folder / "real.csv")
    segment = real.events["segment"]
    labels = np.random.default_rng(0).choice(["a", "b"], segment.max() + 1)[segment]
    shuffled = replace(real, events=real.events.assign(label=labels))
    result = dwellsim.evaluate(shuffled, split="stratified", seeds=2, **REAL_ONLY).results[0]
    assert result["accuracy"] < 60
    assert result["macro_f1_sd"] > 0


def test_a_test_segment_does_not_learn_its_neighbours_labels():
    # The segments are noise and the classes alternate, so only a neighbour's label could tell.
    names, segment = [f"M{n}" for n in range(10)], np.arange(300).repeat(12)
    events = pd.DataFrame({"segment": segment, "value": "ON", "episode": 0, "time": pd.NaT})
    events["sensor"] = np.random.default_rng(0).choice(names, len(events))
    events["label"] = np.array(["a", "b"])[segment % 2]
    sensors = pd.DataFrame({"sensor": names, "kind": "motion", "room": "hall", "place": ""})
    table = dwellsim.evaluate(Recording(events, sensors), seeds=1, **REAL_ONLY).table
    assert table["accuracy"].item() < 62


def test_a_doubtful_segment_between_two_sure_ones_is_of_another_class():
    scores = np.array([[0.95, 0.05], [0.6, 0.4], [0.95, 0.05]])
    assert default.unlike_neighbours(scores).argmax(axis=1).tolist() == [0, 1, 0]


class WordEncoder(Encoder):
    """Counts words, in place of a pretrained model that would have to be downloaded."""

    def __init__(self, name):
        self._rows, self.vectors = {}, np.zeros((1, 32), np.float32)

    def _embed(self, sentences):
        words = (np.array(sentence.split(), dtype=object) for sentence in sentences)
        hashes = ((pd.util.hash_array(own) % 32).astype(int) for own in words)
        return np.array([np.bincount(own, minlength=32) for own in hashes], np.float32)


def test_tdost_learns_from_pretraining_and_from_labels(folder, monkeypatch):
    monkeypatch.setattr(tdost, "_shared_encoder", WordEncoder)
    monkeypatch.setattr(tdost, "PAPER", Schedule(0.01, 3, 3))
    monkeypatch.setattr(tdost, "MAX_EVENTS", 12)
    monkeypatch.setattr(tdost, "MAX_PRETRAINING_SEGMENTS", 200)
    options = ["--models=tdost,tdost-temporal", "--data=", "--synthetic", folder / "data", *QUICK]
    text = run("evaluate", folder / "real.csv", *options).stdout
    rows = [line.split("|") for line in text.split("\n\n")[1].splitlines()[2:]]
    assert len(rows) == 4
    assert all(float(row[3].split()[0]) > 30 for row in rows)
    assert "Confusion" in text


def test_a_model_made_without_labels_labels_a_new_recording(folder, tmp_path):
    table = pd.read_csv(folder / "real.csv")
    early = table["time"] < "2024-01-05"
    table[early].drop(columns="label").to_csv(tmp_path / "early.csv", index=False)
    table[~early].to_csv(tmp_path / "late.csv", index=False)
    model, out = tmp_path / "model.npz", tmp_path / "out.csv"
    run("evaluate", tmp_path / "early.csv", "--labels", folder / "classes.txt", "--save", model)
    assert "accuracy" in run("apply", model, tmp_path / "late.csv", "--out", out).stdout
    agreed = read_recording(out).events["label"].to_numpy() == table["label"][~early].to_numpy()
    assert agreed.mean() > table["label"].value_counts(normalize=True).max()
    assert "is not a model" in run("apply", out, out, "--out", model, exit_code=2).output
    spoilt = bytearray(model.read_bytes())
    spoilt[60:70] = b"\xff" * 10  # Where the first member's compressed bytes start.
    model.write_bytes(spoilt)
    arguments = ("apply", model, tmp_path / "late.csv", "--out", out)
    assert "is not a model" in run(*arguments, exit_code=2).output


@pytest.fixture
def merged_model(folder, tmp_path):
    """Trained on the labels of the first four days, with Cook and Eat as one class."""
    table = pd.read_csv(folder / "real.csv")
    table[table["time"] < "2024-01-05"].to_csv(tmp_path / "early.csv", index=False)
    rules = "classes: {Sleep: [activities: [sleep]], Cook: [activities: [cook_*]], Eat: []}"
    (tmp_path / "set.yaml").write_text(rules + "\nmerge: {Meal: [Cook, Eat], Sleep: [Sleep]}")
    options = ["--labels", tmp_path / "set.yaml", "--models=trees", "--data=real", "--budgets=one"]
    run("evaluate", tmp_path / "early.csv", *options, *QUICK, "--save", tmp_path / "model.npz")
    return tmp_path / "model.npz"


def test_apply_scores_only_new_labels_and_in_the_models_classes(folder, merged_model, tmp_path):
    again = run("apply", merged_model, tmp_path / "early.csv", "--out", tmp_path / "again.csv")
    assert "accuracy" not in again.stdout
    whole = run("apply", merged_model, folder / "real.csv", "--out", tmp_path / "out.csv")
    truth, predicted = (pd.read_csv(path) for path in (folder / "real.csv", tmp_path / "out.csv"))
    agrees = truth["label"].replace({"Cook": "Meal", "Eat": "Meal"}) == predicted["label"]
    accuracy = float(whole.stdout.split("accuracy ")[1].split(",")[0])
    assert accuracy == pytest.approx(100 * agrees[truth["time"] >= "2024-01-05"].mean(), abs=0.5)


def test_apply_refuses_a_recording_of_mostly_unknown_sensors(tmp_path):
    rows = [
        f"2024-03-01 12:00:{n:02},M{1 if n < 4 else 77},{'OFF' if n % 2 else 'ON'}"
        for n in range(32)
    ]
    (tmp_path / "real.csv").write_text("\n".join(["time,sensor,value", *rows]))
    model = Path(__file__).parents[1] / "data/model-1.npz"
    result = run("apply", model, tmp_path / "real.csv", "--out", tmp_path / "out.csv", exit_code=2)
    assert "only 4 of the recording's 32" in result.output


def test_a_merged_set_merges_the_real_labels_too(tmp_path):
    rows = ["0,M1,ON,read", "1,M1,OFF,Watch_TV", "2,M1,ON,Meditate", "3,M1,OFF,Unheard_of"]
    (tmp_path / "real.csv").write_text("\n".join(["segment,sensor,value,label", *rows]))
    real = in_classes_of(read_recording(tmp_path / "real.csv"), load_label_set("milan-merged"))
    assert real.events["label"].tolist() == ["Relax", "Relax", "Other", "Unheard_of"]
    assert real.events["segment"].tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--models=tree", "did you mean 'trees'"),
        ("--budgets=5", "a share such as 5%"),
        ("--data=", "nothing to evaluate"),
        ("--min-segments=9999", "needs 6 labelled segments"),
    ],
)
def test_bad_options_are_refused(folder, option, message):
    assert message in run("evaluate", folder / "real.csv", option, exit_code=2).output
