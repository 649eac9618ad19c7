"""Recordings, diaries and streams as people really have them."""

import json
from dataclasses import replace
from itertools import count

import pandas as pd
import pytest
from click.testing import CliRunner

import dwellsim
from dwellsim import InputError, Recognizer
from dwellsim.cli.recognize import command
from dwellsim.har.description import describe
from dwellsim.har.periods import SensorRow, in_episodes
from dwellsim.har.recognizer import adaptation, live
from dwellsim.recording.labels import built_in_sets, load_label_set
from dwellsim.recording.timeline import as_timeline

SENSORS = "sensor,type,room,place\nbed,pressure,bedroom,bed\nhob,device,kitchen,stove\n"
DAY = [
    ("01:00", "bed", "ON"),
    ("07:00", "bed", "OFF"),
    ("07:20", "hob", "ON"),
    ("07:40", "hob", "OFF"),
]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(adaptation, "_FEWEST_STEPS", 5)
    (tmp_path / "sensors.csv").write_text(SENSORS)


def recorded(*episodes, rows=DAY):
    """Each episode is a list of days in May."""
    events = [
        (number, f"2024-05-{day:02} {clock}:00", sensor, value)
        for number, days in enumerate(episodes)
        for day in days
        for clock, sensor, value in rows
    ]
    table = pd.DataFrame(events, columns=["episode", "time", "sensor", "value"])
    table.to_csv("real.csv", index=False)
    return dwellsim.read_recording("real.csv", "sensors.csv")


def diary(*rows, day=1):
    spans = pd.DataFrame(rows, columns=["resident", "activity", "start", "end"])
    times = {e: pd.to_datetime(f"2024-05-{day:02} " + spans[e]) for e in ("start", "end")}
    return as_timeline(spans.assign(**times))


NIGHT = ("R1", "sleeping", "01:00", "07:00")


@pytest.mark.parametrize("row", DAY[:2])
def test_one_event_is_enough(row):
    assert len(dwellsim.recognize(recorded([1], rows=[row]))) == 1


def test_days_are_counted_from_the_earliest_episode():
    timeline = dwellsim.recognize(recorded([2], [1]), days=range(1, 2))
    assert set(timeline["episode"]) == {1}
    assert set(timeline["start"].dt.day) == {1}


def test_days_in_a_gap_are_no_data():
    timeline = dwellsim.recognize(recorded([1, 5], rows=DAY[:3]), labels="aruba", days=range(3, 4))
    assert timeline["activity"].tolist() == ["no_data"]
    assert timeline["end"][0] - timeline["start"][0] == pd.Timedelta(days=1)


def test_a_diary_reaches_every_episode_of_one_home():
    assert Recognizer().fit(recorded([1], [3]), diary(NIGHT, day=3)).is_adapted
    assert in_episodes(diary(NIGHT), recorded([1], [1]))["episode"].tolist() == [0]


def test_gaps_and_visitors_in_a_diary_add_no_class():
    taught = diary(NIGHT, ("R1", "no_data", "07:00", "07:10"), ("Eve", "visit", "07:10", "07:30"))
    dwellsim.recognize(recorded([1]), train_on=taught, save="model.npz")
    assert Recognizer.load("model.npz").description_.labels.names == load_label_set("adl").names


def test_a_visitor_does_not_take_a_named_residents_place():
    brief = [(name, "cooking", "00:10", "00:20") for name in ("Visitor", "Eve")]
    taught = diary(*brief, ("Ann", *NIGHT[1:]))
    assert describe(known=taught).names == ["Eve", "Ann"]
    assert describe(residents=1, known=taught).names == ["Ann"]


def test_labels_with_the_residents_own_name_are_scored():
    recording = replace(recorded([1]), activities=diary(("Ann", *NIGHT[1:])))
    assert dwellsim.recognize(recording).attrs["scores"]["macro_f1"]["single"] > 50


@pytest.mark.parametrize("name", built_in_sets())
def test_a_saved_model_keeps_its_label_set(name):
    Recognizer(labels=name).save("model.npz")
    kept = Recognizer.load("model.npz").description_.labels
    assert kept.model_dump() == load_label_set(name).model_dump()


def test_what_a_model_has_learned_is_not_dropped_in_silence():
    recording = recorded([1])
    dwellsim.recognize(recording, train_on=diary(NIGHT), save="model.npz")
    assert Recognizer.load("model.npz", 1, "adl").is_adapted
    with pytest.raises(InputError, match="give all of them"):
        dwellsim.recognize(recording, train_on=diary(NIGHT), model="model.npz")


def test_a_datasets_later_episode_can_be_learned_from_and_the_others_scored(home_file):
    dataset = dwellsim.simulate(home=home_file(), homes=2, days=1, seed=1)
    truth = dataset.timeline("adl")
    timeline = dwellsim.recognize(dataset, train_on=truth[truth["episode"] == 1])
    assert "right_cause" in timeline.attrs["scores"]


def test_one_model_is_not_saved_for_several_homes():
    with pytest.raises(InputError, match="different sensors"):
        dwellsim.recognize(dwellsim.simulate(homes=2, days=1, seed=1), save="model.npz")


def test_an_unfinished_dataset_can_be_labelled(home_file):
    folder = dwellsim.simulate(home=home_file(), days=1, seed=1).save("days").folder
    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"complete": False}))
    arguments = ["days", "--out", "out.csv"]
    assert CliRunner().invoke(command, arguments).exit_code
    assert not CliRunner().invoke(command, [*arguments, "--partial"]).exit_code


def message(when, sensor="bed", value="ON", **more):
    return {"time": f"2024-05-{when}", "sensor": sensor, "value": value, **more}


def streamed(messages, timezone=None):
    return list(Recognizer().stream(messages, "sensors.csv", timezone))


@pytest.mark.parametrize("sensor", ["bed", "thermometer"])
def test_repeated_and_unknown_events_do_not_stop_the_clock(sensor, monkeypatch):
    seconds = count(step=4 * 3600)
    monkeypatch.setattr(live, "monotonic", lambda: next(seconds))
    monkeypatch.setattr(live, "_batches", lambda messages: ([own] for own in messages))
    changes = streamed([message("01T23:00"), *[message("01T23:00", sensor)] * 6])
    assert changes[-1]["activity"] == "no_data"


def test_events_that_are_days_apart_are_believed():
    changes = streamed([message("01T23:00"), message("03T08:00", value="OFF"), message("05T08:00")])
    assert changes[-1]["time"] > "2024-05-02"


def test_a_repeat_does_not_bear_out_a_wrong_time():
    night = [message("01T23:00"), message("02T06:00", value="OFF")]
    assert streamed([night[0], *[message("20T12:00")] * 2, night[1]]) == streamed(night)


def test_episodes_are_labelled_in_turn_and_names_in_any_case():
    night = [("01T23:00", "BED", "ON"), ("02T06:00", "Bed", "OFF")]
    changes = streamed([message(*row, episode=number) for number in (0, 1) for row in night])
    first, second = ([c["time"] for c in changes if c["episode"] == n] for n in (0, 1))
    assert first == second != []


def test_live_time_does_not_go_back_with_the_clocks():
    parse = live._Parser([SensorRow("bed", "pressure", "bedroom", "bed")], "Europe/Berlin")
    instants = pd.date_range("2024-10-26 23:30Z", periods=10, freq="20min")
    events = [parse({"time": t.isoformat(), "sensor": "bed", "value": "on"}) for t in instants]
    assert events == sorted(set(events))


def test_an_unknown_time_zone_is_named():
    with pytest.raises(InputError, match="Europe/Berlin"):
        streamed([], "Europe/Berln")


def test_a_garbled_line_does_not_end_a_live_run():
    Recognizer().fit(recorded([1]), diary(NIGHT)).save("model.npz")
    lines = [json.dumps(message(when)).encode() for when in ("01T23:00", "01T23:30")]
    text = b"\xef\xbb\xbf" + b"\n\xff\xfe\n".join(lines)
    result = CliRunner().invoke(command, ["-", "--live", "--model", "model.npz"], input=text)
    assert json.loads(result.stdout.splitlines()[0])["time"] == "2024-05-01T23:00:00"
