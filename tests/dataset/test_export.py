import pandas as pd
import pytest
from click.testing import CliRunner
from tests.dataset.helpers import in_small_chunks

import dwellsim
from dwellsim.cli import main
from dwellsim.dataset import recordings, staging, storage
from dwellsim.dataset.recordings import joined_recording, labelled_chunks, whole_episodes
from dwellsim.recording import ACTIVE_VALUES, Recording, read_recording
from dwellsim.recording.formats.writers import casas_logs
from dwellsim.recording.labels import load_label_set
from dwellsim.recording.lines import csv_bytes


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return dwellsim.generate(tmp_path_factory.mktemp("set") / "data", homes=2, days=2, residents=2)


def export(dataset, form, out, labels="cairo"):
    arguments = ["export", str(dataset.folder), "--format", form, "--out", str(out)]
    return CliRunner().invoke(main, arguments + ["--labels", labels] * bool(labels))


@pytest.mark.parametrize("labels", ["cairo", "casas-al", None])
@pytest.mark.parametrize("form", ["casas", "casas-csv", "csv", "segments"])
def test_reading_an_export_gives_the_same_events(dataset, tmp_path, form, labels):
    assert export(dataset, form, tmp_path / "out", labels).exit_code == 0
    back = read_recording(tmp_path / "out")
    stored = dataset.table("events")
    for column in ["sensor", "value"] + ["episode", "time"] * (form != "segments"):
        assert back.events[column].tolist() == stored[column].tolist()
    chunks = labelled_chunks(dataset, labels and load_label_set(labels), by_cause=form == "csv")
    episodes = whole_episodes(chunks)
    expected = joined_recording(episodes, 10**9).events
    assert back.events[["label", "segment"]].equals(expected[["label", "segment"]])
    assert back.repairs.report() == []
    if form != "segments":
        assert kinds(back.sensors).items() <= kinds(stored).items()


def kinds(table):
    return dict(zip(table["sensor"], table["kind"], strict=True))


def classic_labels(path, initials):
    """As loaders for the classic homes read a log: some sensors' lines, and one mark a line."""
    labels, current = {}, "Other"
    for line in path.read_text().splitlines():
        date, time, sensor, value, *note = line.split()
        if sensor.startswith(initials):
            assert not note or note[-1] == ("begin" if current == "Other" else "end")
            current = " ".join(note[:-1]) if note else current
            labels[pd.Timestamp(f"{date} {time}"), sensor, value] = current
            current = "Other" if note[-1:] == ["end"] else current
    return labels


@pytest.mark.parametrize("initials", [("M", "D", "T"), ""])
@pytest.mark.parametrize("labels", ["milan", None])
def test_a_classic_loader_gets_every_label(dataset, tmp_path, initials, labels):
    export(dataset, "casas", tmp_path / "out", labels)
    events = next(dataset.recordings(labels and load_label_set(labels))).events
    events = events[events["sensor"].str.startswith(initials)]
    expected = events.set_index(["time", "sensor", "value"])["label"].to_dict()
    assert classic_labels(tmp_path / "out/episode-0.txt", initials) == expected


@pytest.mark.parametrize("commas", [False, True])
def test_awkward_names_and_every_kind_survive_a_casas_log(tmp_path, commas):
    named = {"front door": "pressure", "front_door": "motion", "=3+3": "device", "a,b%20": "light"}
    named |= {"R001": "presence", "E001": "power", "1": "motion", "#2": "remote", "A001": "device"}
    events = pd.DataFrame({"sensor": list(named), "value": "ON", "label": "=1+1", "segment": 0})
    events["episode"] = 0
    events["time"] = pd.date_range("2024-01-01", periods=len(events), freq="min")
    recording = Recording(events, pd.DataFrame(named.items(), columns=["sensor", "kind"]))
    text = bytes(next(casas_logs(recording, commas=commas))[1])
    assert b",=" not in text
    (tmp_path / "log").write_bytes(text)
    back = read_recording(tmp_path / "log")
    assert kinds(back.sensors) == named
    assert back.classes == ["=1+1"]


def test_csv_gives_each_event_its_resident_and_their_own_activity(dataset, tmp_path):
    export(dataset, "csv", tmp_path / "out.csv", None)
    table, stored = pd.read_csv(tmp_path / "out.csv"), dataset.table("events")
    assert table["resident"].tolist() == stored["resident"].tolist()
    assert table["label"].tolist() == stored["activity"].tolist()
    assert read_recording(tmp_path / "out.csv").activities["resident"].nunique() > 1


def test_aras_holds_each_sensors_state_and_each_residents_activity(dataset, tmp_path):
    assert export(dataset, "aras", tmp_path / "out", "aras").exit_code == 0
    assert len((tmp_path / "out/episode-0/DAY_2.txt").read_text().splitlines()) == 86_400
    back = read_recording(tmp_path / "out/episode-0")
    stored = next(dataset.recordings(load_label_set("aras")))
    assert back.sensors[["sensor", "kind", "room"]].values.tolist() == (
        stored.sensors[["sensor", "kind", "room"]].values.tolist()
    )

    def firings(events):
        fired = events[events["value"].isin(ACTIVE_VALUES)]
        return set(zip(fired["sensor"], fired["time"].dt.floor("s"), strict=True))

    # A firing within a second of the last one's end runs together with it.
    assert firings(back.events) <= firings(stored.events)
    assert len(firings(back.events)) > 0.6 * len(firings(stored.events))
    sleeps = (r.activities.query("activity == 'Sleeping'") for r in (back, stored))
    assert len({tuple(sorted(s["resident"])) for s in sleeps}) == 1


def test_tdost_has_both_sentences_for_the_start_of_each_segment(dataset, tmp_path):
    export(dataset, "tdost", tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv")
    assert table.groupby("segment").size().max() == 100
    assert table["basic"].str.fullmatch(r"\w+ sensor in [a-z0-9 ]+ fired with value [A-Z]+").all()
    assert table["temporal"][0] == table["basic"][0] + " at twelve hours zero minutes AM"


def test_an_export_overwrites_no_folder_and_stays_out_of_the_dataset(dataset, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for form, out in [("aras", tmp_path), ("csv", tmp_path), ("csv", dataset.folder / "events/x")]:
        assert export(dataset, form, out).exit_code == 2
    assert "did you mean 'milan'" in export(dataset, "csv", tmp_path / "x", "milann").output
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_names_stay_text_in_a_spreadsheet():
    table = pd.DataFrame({"sensor": ["=1+1", 'a,"b"'], "value": ["-3.5", "ON"]})
    assert csv_bytes(table, header=True) == b'sensor,value\n\'=1+1,-3.5\n"a,""b""",ON\n'


def contents(path):
    files = [path] if path.is_file() else sorted(path.rglob("*.*"))
    return [file.read_bytes() for file in files]


@pytest.mark.parametrize("form", ["casas", "aras", "csv", "tdost"])
def test_an_export_is_the_same_however_the_rows_are_cut(dataset, tmp_path, monkeypatch, form):
    whole = dataset.export(form, tmp_path / "whole", "milan")
    monkeypatch.setattr(recordings, "_EVENTS_AT_ONCE", 1)
    assert in_small_chunks(dataset).export(form, tmp_path / "cut", "milan") == whole
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")
    assert (whole.left_out > 0) == (form == "tdost")


def test_short_episodes_are_read_back_from_shared_or_separate_row_groups(
    dataset, tmp_path, monkeypatch
):
    monkeypatch.setattr(staging, "_ROW_GROUP_BYTES", 0)
    monkeypatch.setattr(storage, "_BATCH_ROWS", 1)
    copy = dataset.save(tmp_path / "copy")
    for name in dataset.tables:
        stored = pd.read_parquet(dataset.folder / name).query("episode == 1")
        pd.testing.assert_frame_equal(dataset.table(name, 1), stored.reset_index(drop=True))
        assert copy.arrow(name, 1).equals(dataset.arrow(name, 1))
