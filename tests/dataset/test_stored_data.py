"""Datasets and models that earlier releases wrote must open, whole. Never regenerate tests/data."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from click.testing import CliRunner

from dwellsim import Dataset, InputError, Recognizer, generate
from dwellsim.cli import main

FORMAT_1 = Path(__file__).parents[1] / "data/format-1"
EVENTS_A_DAY_OF_TWIN_1 = 3849  # In the simulated recording that it was fitted to.
ROWS = {
    "activities": 77,
    "episodes": 1,
    "events": 411,
    "faults": 6,
    "incidents": 1,
    "positions": 1341,
    "sensors": 4,
    "states": 210,
    "steps": 620,
}


def test_format_1_opens_whole():
    dataset = Dataset(FORMAT_1)
    assert {name: len(dataset.table(name)) for name in ROWS} == ROWS
    last = dataset.table("events").iloc[-1]
    assert last["time"] == pd.Timestamp("2024-01-01 23:55:50.615")
    assert last[["sensor", "value", "activity"]].tolist() == ["M001", "OFF", "sleep"]
    episode, trace = dataset.episode(0), dataset.trace(0)
    assert (len(episode.home.objects), len(episode.home.sensors)) == (79, 4)
    assert [(person.age, person.occupation) for person in episode.people] == [(49, "nurse")]
    assert (len(trace.spans), len(trace.steps), trace.end) == (1341, 620, 86_400_000)
    assert (trace.steps["verb"] >= 0).all() and (trace.spans["posture"] >= 0).all()


@pytest.mark.parametrize("command", ["export --format=casas-csv", "sense --layout=corners", "view"])
def test_commands_read_format_1(command, tmp_path):
    out = tmp_path / ("page.html" if command == "view" else "out")
    result = CliRunner().invoke(main, [*command.split(), str(FORMAT_1), f"--out={out}"])
    assert result.exit_code == 0, result.output
    assert out.exists()


def test_a_model_of_format_1_labels_a_recording(tmp_path):
    table, out = tmp_path / "events.csv", tmp_path / "labelled.csv"
    rows = [f"2024-03-01 12:00:{n:02},M1,{'OFF' if n % 2 else 'ON'}" for n in range(32)]
    table.write_text("\n".join(["time,sensor,value", *rows]))
    model = FORMAT_1.with_name("model-1.npz")
    result = CliRunner().invoke(main, ["apply", str(model), str(table), f"--out={out}"])
    assert result.exit_code == 0, result.output
    assert pd.read_csv(out)["label"].mode()[0] == "Cook"  # M1 is in the kitchen.


def test_a_twin_file_of_the_first_release_loads_and_simulates(tmp_path):
    dataset = generate(tmp_path / "out", home=FORMAT_1.with_name("twin-1.yaml"), days=2)
    written = yaml.safe_load(FORMAT_1.with_name("twin-1.yaml").read_text())
    assert dataset.table("sensors")["sensor"].tolist() == [s["name"] for s in written["sensors"]]
    events = dataset.table("events")
    assert 0.5 < len(events) / 2 / EVENTS_A_DAY_OF_TWIN_1 < 2
    assert events["room"].nunique() == len({sensor["room"] for sensor in written["sensors"]})


def test_a_newer_format_is_refused(tmp_path):
    manifest = shutil.copytree(FORMAT_1, tmp_path / "newer") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    with pytest.raises(InputError, match=r"format version 99.*upgrade dwellsim"):
        Dataset(manifest.parent)


def test_a_saved_recogniser_of_format_1_labels_as_it_did():
    # Its weights were rounded, so that the file is small.
    model = Recognizer.load(FORMAT_1.with_name("recognizer-1.npz"))
    timeline = model.predict(next(Dataset(FORMAT_1).recordings()))
    minutes = (timeline["end"] - timeline["start"]).dt.total_seconds() / 60
    expected = {"away": 519, "sleeping": 516, "leisure": 188, "cooking": 133}
    totals = minutes.groupby(timeline["activity"]).sum()[list(expected)]
    assert totals.to_dict() == pytest.approx(expected, abs=15)
