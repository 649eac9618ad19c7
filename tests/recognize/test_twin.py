import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dwellsim
from dwellsim.har.recognize.decoding import decode
from dwellsim.har.recognize.description import read_description
from dwellsim.har.recognize.features import Features, Intervals
from dwellsim.har.recognize.households import simulate
from dwellsim.har.recognize.scoring import SCENARIOS, scenario_of, segments
from dwellsim.har.recognize.task import prepare
from dwellsim.recording import read_recording
from dwellsim.recording.timeline import covering

CONFIGS = Path(__file__).parents[2] / "configs"


@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(4, 400)), max_size=12))
def test_window_shares_match_a_count_of_seconds(bouts):
    starts = np.array(sorted(start for start, _ in bouts), float)
    active = Intervals(starts, starts + [length for _, length in bouts]).joined(8)
    grid = np.zeros(4000, bool)
    for start, end in zip(*active, strict=True):
        grid[int(start) : int(end)] = True
    times = np.arange(300, 3000, 137)
    rows = Features([active]).at(times)
    assert rows[:, 2] ** 2 == pytest.approx(
        [grid[t - 240 : t - 60].mean() for t in times], abs=1e-5
    )
    assert np.abs(rows).max() <= 1.001


def test_an_activity_whose_doer_is_in_doubt_is_given_to_one_resident():
    own = np.log(np.tile([0.55, 0.45], (50, 2, 1)))
    anyone = np.tile([0.0, 4.0], (50, 1))
    staying = np.log(np.tile([[0.99, 0.01], [0.01, 0.99]], (2, 1, 1)))
    assert sorted(decode(own, anyone, staying, idle=[0]).sum(axis=0)) == [0, 50]


def share_during(household, activity, resident, table):
    """Of a resident's time at an activity, how much the table's rows cover."""
    times, spans = np.arange(0, household.stretch.end, 20), household.spans
    doing = spans[(spans["activity"] == activity) & (spans["resident"] == resident)]
    return (covering(table, times)[covering(doing, times) >= 0] >= 0).mean()


def test_habits_change_seats_company_and_order(home_file):
    habits = """habits:
    - {activity: watch_tv, who: Ann, seats: {stool: 1}, needs: {}}
    - {activity: eat_dinner, joined: 1}
    - {activity: shave, who: Ann, after: {eat_breakfast: 1}}"""
    usual, own = (simulate(read_description(home_file(text)), 1, 10) for text in ("", habits))

    def on_stool(household):
        rows = household.stretch.activations
        return share_during(household, "Watching TV", 0, rows[rows["sensor"] == "stool"])

    assert on_stool(usual) < 0.3 < 0.7 < on_stool(own)
    spans = own.spans
    dinners = spans[(spans["activity"] == "Having Dinner") & (spans["resident"] == 0)]
    assert share_during(own, "Having Dinner", 1, dinners) > 0.7
    anns = spans[spans["resident"] == 0]["activity"]
    assert (anns == "Shaving").sum() >= 0.7 * (anns == "Having Breakfast").sum() > 0


def test_an_inverted_door_is_on_while_shut(home_file):
    rows = simulate(read_description(home_file("inverted: [fridge]")), 1, 2).stretch.activations
    assert (rows["end"] - rows["start"])[rows["sensor"] == "fridge"].sum() > 86_400


def test_a_simulated_week_is_recognised_attributed_and_repeatable(
    recognize, home_file, tmp_path, brief_training
):
    dwellsim.generate(tmp_path / "week", home=home_file(), seed=5, workers=1)
    result = json.loads(recognize(tmp_path / "week", "--json").stdout)
    assert result["classes"]["multi"]["Sleeping"]["f1"] > 90
    assert result["classes"]["single"]["Toileting"]["f1"] > 50
    assert result["right_cause"] > 65
    first = (tmp_path / "out.csv").read_text()
    for _, own in pd.read_csv(tmp_path / "out.csv").groupby("resident"):
        assert own["start"][1:].tolist() == own["end"][:-1].tolist()
    assert "Macro-F1" in recognize(tmp_path / "week").stdout
    assert (tmp_path / "out.csv").read_text() == first


def test_labels_change_the_score_and_not_the_timeline(recognize, tmp_path, brief_training):
    timelines, scores = [], []
    for label in ("Sleeping", "Having Shower", "Other"):
        (tmp_path / "real.csv").write_text(
            f"time,sensor,value,label\n2024-05-01 01:00:00,BED,ON,{label}\n"
            f"2024-05-01 06:00:00,BED,OFF,{label}\n2024-05-01 06:00:00,attic,ON,{label}\n"
        )
        result = recognize(tmp_path / "real.csv", "--labels", "aras", "--residents", 1, "--json")
        assert "ignored: attic" in result.stderr
        timelines.append((tmp_path / "out.csv").read_text())
        scores.append(json.loads(result.stdout).get("macro_f1", {}).get("single"))
    assert len(set(timelines)) == 1
    assert scores[0] > 90
    assert scores[1:] == [0, None]


@pytest.mark.parametrize(("house", "counts"), [("a", [93, 65]), ("b", [12, 24])])
def test_aras_segment_counts(shared_data, house, counts):
    path = shared_data / "ambient" / "aras" / f"house_{house}.tar.xz"
    description = read_description(CONFIGS / f"aras_{house}.yaml")
    task = prepare(read_recording(path), path, description)
    found = [scenario_of(s) for s in segments(task.stretches, task.truth, description)]
    assert [found.count(scenario) for scenario in SCENARIOS] == counts
    assert not task.remarks


def test_the_twin_beats_gpt4_on_later_days_of_house_b(shared_data, recognize):
    # The config's habits were read from the labels of days 1 to 10, so those cannot be scored.
    real = shared_data / "ambient" / "aras" / "house_b.tar.xz"
    result = recognize(real, "--days", "11-30", "--json", home=CONFIGS / "aras_b.yaml")
    assert json.loads(result.stdout)["macro_f1"]["multi"] > 59.5
