import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dwellsim import InputError, generate
from dwellsim.har.scoring import score

MINUTE = pd.Timedelta(minutes=1)


@pytest.fixture(scope="module")
def falls(eventful):
    return eventful.table("incidents").query("incident == 'fall'").reset_index()


@pytest.fixture(scope="module")
def scored(eventful, tmp_path_factory):
    path = tmp_path_factory.mktemp("answers") / "answers.csv"

    def run(answers, **options):
        path.write_text(answers if isinstance(answers, str) else answers.to_csv(index=False))
        return score(eventful, path, **options)

    return run


def test_alarms_are_scored_by_detection_delay_and_false_alarms(scored, falls):
    raised = [(0, 10), (0, 20), (1, 30), (2, -5), (3, 170)]  # Which fall, and minutes into it.
    alarms = pd.DataFrame(
        [(falls["episode"][n], falls["start"][n] + late * MINUTE) for n, late in raised],
        columns=["episode", "time"],
    )
    result = scored(alarms, against=["fall"])
    assert (result["incidents"], result["detected"], result["detection_rate"]) == (4, 2, 0.5)
    assert (result["median_delay_minutes"], result["false_alarms_a_week"]) == (20, 1)
    lenient = scored(alarms, against="Fall, night wandering,", grace=90)
    assert (lenient["detected"], lenient["false_alarms"]) == (3, 1)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 7 * 24 * 4)), max_size=200))
def test_the_counts_are_those_of_checking_every_pair(scored, falls, raised):
    alarms = [(e, pd.Timestamp("2024-01-01") + 15 * quarter * MINUTE) for e, quarter in raised]
    hits = [
        [fall.episode == episode and fall.start <= time <= fall.end for fall in falls.itertuples()]
        for episode, time in alarms
    ]
    result = scored(pd.DataFrame(alarms, columns=["episode", "time"]), against=["fall"])
    assert result["detected"] == sum(map(any, zip(*hits, strict=True)))
    assert result["false_alarms"] == sum(not any(own) for own in hits)


def test_alarms_can_be_scored_against_faults(scored, eventful):
    deaths = eventful.table("faults").query("fault == 'dead'")
    result = scored(deaths[["episode", "start"]], against=["dead"])
    assert result["detected"] == len(deaths) > 0 and result["false_alarms"] == 0


def test_predictions_are_scored_by_time(scored, eventful):
    truth = eventful.table("activities")
    assert scored(truth)["macro_f1"] == 100
    assert scored(truth.drop(columns="end"))["macro_f1"] == 100  # Each holds until the next.
    halved = truth.assign(end=truth["start"] + (truth["end"] - truth["start"]) / 2)
    sleep = scored(halved, against=["sleep"])["by_class"]["sleep"]
    assert [sleep[n] for n in ("precision", "recall", "f1")] == pytest.approx([100, 50, 200 / 3])


def test_predictions_can_be_in_a_label_set(scored, eventful):
    sleep = eventful.table("activities").query("activity == 'sleep'").assign(activity="sleeping")
    classes = scored(sleep, labels="aruba")["by_class"]
    assert classes["Sleeping"]["f1"] > 90 and classes["Relax"]["f1"] == 0


def test_the_command_reads_a_spreadsheet(eventful, falls, cli, tmp_path):
    time = falls["start"][0] + 12.4 * MINUTE
    (tmp_path / "a.csv").write_text(
        f"Alarms\n\nEpisode;Date;Time\n0;{time:%d.%m.%Y;%H:%M:%S}\n;;\n"
    )
    output = cli("score", eventful.folder, tmp_path / "a.csv").stdout
    assert "fall: detected 1 of 4 (25%), after a median of 12 minutes" in output
    assert (
        json.loads(cli("score", eventful.folder, tmp_path / "a.csv", "--json").stdout)["alarms"]
        == 1
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("when\n1", "needs a header"),
        ("time\n2024-01-02 10:00", "needs an `episode` column"),
        ("episode,time\n5,2024-01-02 10:00", "line 2: there is no episode 5"),
        ("episode,time\n0,2025-01-02 10:00", "line 2: .* is outside its episode"),
        ("episode,time\n0,soon", "line 2: 'soon' is not a date"),
        ("episode,time,activity\n0,2024-01-02 10:00,sleeep", "line 2: .*did you mean 'sleep'"),
        ("episode,start,end,label\n0,2024-01-02 10:00,2024-01-02 09:00,nap", "ends before"),
    ],
)
def test_bad_files_are_refused_by_line(scored, text, message):
    with pytest.raises(InputError, match=message):
        scored(text)


def test_slowing_gait_is_detected_only_by_naming_it_or_beating_the_earlier_rate(tmp_path):
    gait = {"slowing_gait": {"from_day": 15, "days": 14}}
    sensors = [{"kind": "door", "object": "front door"}]
    dataset = generate(tmp_path / "d", days=28, rare_events=gait, sensors=sensors)

    def outcome(days, **columns):
        times = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
        pd.DataFrame({"time": times, **columns}).to_csv(tmp_path / "a.csv", index=False)
        result = score(dataset, tmp_path / "a.csv")
        return result["detected"], result["false_alarms"]

    steady = np.arange(0.5, 28)
    assert outcome(steady) == (0, 28)
    assert outcome([*steady, *np.arange(14.1, 28, 0.25)]) == (1, 28)
    assert outcome([3, 20], label="slowing gait") == (1, 1)
    assert outcome([3, 20], label="fall") == (0, 2)


@pytest.mark.parametrize("label", ["fall", "no movement"])
def test_alarms_with_a_label_are_not_taken_for_activities(scored, falls, label):
    alarms = falls[["episode"]].assign(time=falls["start"] + MINUTE, label=label)
    assert scored(alarms, against="fall")["detected"] == 4


def test_a_row_with_one_date_may_cross_midnight(scored):
    rows = "episode,date,start,end,activity\n0,2024-01-02,23:00,06:00,sleep\n"
    rows += "1,2024-01-02,23:00,24:00,sleep"
    in_full = "episode,start,end,activity\n0,2024-01-02 23:00,2024-01-03 06:00,sleep\n"
    assert scored(rows) == scored(in_full + "1,2024-01-02 23:00,2024-01-03 00:00,sleep")


def test_a_table_is_scored_like_its_file(scored, eventful, falls):
    truth = eventful.table("activities").iloc[::2]
    assert score(eventful, truth) == scored(truth)
    alarms = falls[["episode"]].assign(time=falls["start"] + MINUTE)
    assert score(eventful, alarms) == scored(alarms)


def test_a_timeline_is_scored_against_a_real_recording(cli, tmp_path):
    marks = {1: "Sleep begin", 5: "Sleep end", 6: "Cook begin", 7: "Cook end"}
    lines = (f"2024-01-01 0{hour}:00:00 M1 ON {mark}\n" for hour, mark in marks.items())
    (tmp_path / "log").write_text("".join(lines))
    rows = ["00:00,03:00,sleep", "03:00,04:00,no_data", "04:00,06:00,Read", "06:00,09:00,Cook"]
    text = "".join(f"\n2024-01-01,{row}" for row in rows)
    (tmp_path / "said.csv").write_text(f"date,start,end,activity{text}")
    result = json.loads(cli("score", tmp_path / "log", tmp_path / "said.csv", "--json").stdout)
    f1 = {name: scores["f1"] for name, scores in result["by_class"].items()}
    assert f1 == pytest.approx({"Sleep": 200 / 3, "Cook": 100})
    assert result["unscored"] == ["Read"]
