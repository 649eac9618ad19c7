import base64
import json
import re
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dwellsim
from dwellsim._base.files import write_file
from dwellsim.viewer import draw_episode, draw_home, page, replay, track
from dwellsim.viewer.packing import pack_table

LOG = "time,sensor,value\n2020-05-04 07:00,M1,ON\n2020-05-04 09:00,M1,OFF\n"
HEADER = "resident,activity,start,end\n"


def block(path, name):
    return json.loads(re.search(f'id="data-{name}">(.*?)</script>', path.read_text("utf-8"))[1])


def unpacked(column):
    numbers = np.frombuffer(
        zlib.decompress(base64.b64decode(column["data"])), column["type"].lower()
    )
    return column["first"] + numbers.astype(np.int64).cumsum() if column["rising"] else numbers


@given(st.lists(st.tuples(st.integers(0, 4 * 10**12), st.none() | st.text(max_size=5))))
def test_packing_loses_nothing(rows):
    rows.sort(key=lambda row: row[0])
    times, names = [time for time, _ in rows], [name for _, name in rows]
    table = pd.DataFrame(
        {"time": np.array(times, "datetime64[ms]"), "sensor": pd.array(names, "str")}
    )
    packed = pack_table(table, ("time", "sensor", "absent"))
    assert unpacked(packed["time"]).tolist() == times
    assert [[*packed["sensor"]["names"], None][n] for n in unpacked(packed["sensor"])] == names


def test_a_full_page_says_which_episodes_it_left_out(view, household, monkeypatch):
    monkeypatch.setattr(page, "MAX_EPISODE_BYTES", 1000)
    result = view(household.folder)
    index = block(result.out, "index")
    assert len(index["episodes"]) == 1
    assert "1 of the 2 episodes" in index["notes"][0]
    assert index["notes"][0] in result.stderr


def test_a_long_episode_is_cut_at_a_midnight_and_says_so(view, household, monkeypatch):
    monkeypatch.setattr(track, "MAX_ROWS", len(household.table("events", 1)) // 2)
    episode = block(view(household.folder, "--episode", 1).out, "episode-0")
    end = pd.Timestamp(episode["end"], unit="ms")
    assert end == end.normalize() < pd.Timestamp("2024-01-06")
    assert f"Only 2024-01-01 to {end:%Y-%m-%d} of 2024-01-01 to 2024-01-09" in episode["notes"][0]


def test_an_excerpt_keeps_its_events_and_how_things_stood_at_its_start(household):
    whole = track.stored_track(household, 0)
    part = whole.excerpt("2024-01-03 12:00", days=0.5)
    for name, key in (("events", "sensor"), ("states", "object_id"), ("positions", "resident")):
        all_rows, kept = whole.tables[name], part.tables[name]
        before = all_rows[all_rows["time"] < part.start].groupby(key, observed=True).tail(1)
        within = all_rows[all_rows["time"].between(part.start, part.end, "left")]
        assert {*before.index, *within.index} <= set(kept.index)
        assert len(kept) < len(all_rows) / 4


def test_draws_an_episode_or_a_home_file(view, household):
    assert view(household.folder, "--episode", 1, out="a.png").out.read_bytes()[1:4] == b"PNG"
    flat = Path(__file__).parents[2] / "configs/homes/flat.yaml"
    assert ">kitchen<" in view(flat, out="new/flat.svg").out.read_text("utf-8")
    assert "only drawn" in view(flat, "--days", 2, out="days.svg", exit_code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "out", "message"),
    [
        (["--episode", 9], "page.html", "has no episode 9"),
        (["--from", "2030-01-01"], "page.html", "ends at 2024-01-09"),
        (["--days", "nan"], "page.html", "days must be"),
        ([], "page.pdf", "must end in .html, .svg or .png"),
        (["--episode", 0, "--episode", 1], "page.svg", "one episode"),
        (["--real", "missing.txt"], "page.html", "missing.txt: does not exist"),
    ],
)
def test_bad_arguments_write_nothing(view, household, arguments, out, message):
    result = view(household.folder, *arguments, out=out, exit_code=2)
    assert message in result.stderr
    assert not result.out.exists()


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ("a,b\n1,2\n", "line 1: needs a header"),
        (HEADER, "lists no activities"),
        (f"{HEADER}R1,,2020-05-04 07:00,2020-05-04 08:00\n", "line 2: the activity is missing"),
        (f"{HEADER}R1,Nap,2020-05-04 07:00,soon\n", "line 2: 'soon' is not a date"),
        (f"{HEADER}R1,Nap,2020-05-04 08:00,2020-05-04 07:00\n", "line 2: the activity ends before"),
        (f"{HEADER}R1,Nap,2021-05-04 07:00,2021-05-04 08:00\n", "none of its activities lies"),
    ],
)
def test_bad_spans_are_refused_by_line(view, tmp_path, spans, message):
    (tmp_path / "log.csv").write_text(LOG)
    (tmp_path / "spans.csv").write_text(spans)
    result = view(tmp_path / "log.csv", "--spans", tmp_path / "spans.csv", exit_code=2)
    assert "spans.csv" in result.stderr
    assert message in result.stderr


def test_a_page_is_not_written_into_a_table(view, household):
    result = view(household.folder, out=household.folder / "events" / "page.html", exit_code=2)
    assert "is inside the input" in result.output
    assert not result.out.exists()


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    return dwellsim.generate(tmp_path_factory.mktemp("months"), days=100, motion="radius")


@pytest.mark.parametrize(
    ("start", "days"), [(None, 2), ("2024-03-01 00:00:30", 1.5), ("2024-04-05", None)]
)
def test_reading_only_an_excerpt_gives_the_same_rows(months, start, days):
    read = track.stored_track(months, 0, start, days)
    cut = track.stored_track(months, 0).excerpt(start, days)
    assert (read.start, read.end, read.notes) == (cut.start, cut.end, cut.notes)
    for name, table in cut.tables.items():
        # What a sensor or an object next does may lie months later, and is not shown.
        shown = [t[track._starts(t) < cut.end].astype(str) for t in (read.tables[name], table)]
        assert shown[0].to_numpy().tolist() == shown[1].to_numpy().tolist()


def test_the_python_calls_take_paths(household):
    flat = Path(__file__).parents[2] / "configs/homes/flat.yaml"
    assert draw_home(flat) == draw_home(dwellsim.load_home(flat))
    assert draw_episode(household.folder, 1, days=1) == draw_episode(household, 1, days=1)
    assert replay(str(household.folder), days=1) == replay(household, days=1)


def test_spans_find_their_episode_or_are_said_to_have_none(view, household, tmp_path):
    spans = tmp_path / "spans.csv"
    spans.write_text("episode,activity,start,end\n1.0,Nap,2024-01-02 13:00,2024-01-02 14:00\n")
    assert "no activity" not in view(household.folder, "--spans", spans, "--episode", 1).stderr
    assert "spans.csv has no activity" in view(household.folder, "--spans", spans).stderr
    spans.write_text(spans.read_text().replace("1.0", "first"))
    assert "episode 'first'" in view(household.folder, "--spans", spans, exit_code=2).stderr


def test_home_assistants_json_is_a_recording_and_not_a_home(view, tmp_path):
    times = ("2024-05-06T07:00:00+00:00", "2024-05-06T07:01:00+00:00")
    states = [
        {"entity_id": "binary_sensor.hall_motion", "state": state, "last_changed": time}
        for state, time in zip(("on", "off"), times, strict=True)
    ]
    (tmp_path / "history.json").write_text(json.dumps([states]))
    result = view(tmp_path / "history.json", "--timezone", "Europe/Berlin")
    assert block(result.out, "index")["episodes"][0]["events"] == 2


def test_timelines_with_one_name_in_two_folders_stay_apart(view, tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    files = [tmp_path / folder / "timeline.csv" for folder in ("old", "new")]
    for file in files:
        write_file(file, f"{HEADER}R1,Nap,2020-05-04 07:00,2020-05-04 08:00\n")
    result = view(tmp_path / "log.csv", "--spans", files[0], "--spans", files[1])
    episode = block(result.out, "episode-0")
    names = [name for name, _ in episode["timelines"]]
    assert len(set(names)) == 2
    assert episode["tables"]["days"]["source"]["names"] == names


def test_an_excerpt_shows_an_absence_that_is_stored_weeks_later(household, monkeypatch):
    """An activity is stored when it ends, by when a housemate's may have filled many batches."""
    batches = household.batches

    def first_row_last(name, *arguments):
        if name != "activities":
            return batches(name, *arguments)
        rows = pa.concat_tables(batches(name, *arguments))
        return iter([rows[1:-1], rows[-1:], rows[:1]])

    whole = track.stored_track(household, 0, days=1).tables["activities"]
    monkeypatch.setattr(household, "batches", first_row_last)
    assert len(track.stored_track(household, 0, days=1).tables["activities"]) == len(whole)
