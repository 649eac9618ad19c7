import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dwellsim._base.errors import InputError
from dwellsim.recording import read_recording

CLEAN = """\
2010-11-04 00:03:50.209589 M003 ON Sleeping begin
2010-11-04 00:03:57.399391 M003 OFF
2010-11-04 02:32:33 M003 ON Bed to toilet begin
2010-11-04 02:32:38.5 M004 ON
2010-11-04 02:33:00.25 M004 OFF Bed to toilet end
2010-11-04 05:40:43.642664 M003 OFF Sleeping end
2010-11-04 05:41:00 D001 OPEN
2010-11-04 05:41:05 D001 CLOSE
2010-11-04 05:42:00 T002 21.5
"""
LABELS = ["Sleeping"] * 2 + ["Bed to toilet"] * 3 + ["Sleeping"] + ["Other"] * 3


def read(tmp_path, text):
    (tmp_path / "log.txt").write_bytes(text.encode())
    return read_recording(tmp_path / "log.txt")


def test_an_outer_activity_goes_on_after_a_nested_one(tmp_path):
    recording = read(tmp_path, CLEAN)
    assert recording.events["label"].tolist() == LABELS
    assert recording.events["segment"].tolist() == [0, 0, 1, 1, 1, 2, 3, 3, 3]
    assert recording.events["time"][3] == pd.Timestamp("2010-11-04 02:32:38.500")
    assert recording.activities["activity"].tolist() == ["Sleeping", "Bed to toilet"]
    assert dict(recording.sensors[["sensor", "kind"]].values) == {
        "D001": "door",
        "M003": "motion",
        "M004": "motion",
        "T002": "temperature",
    }
    assert recording.repairs.report() == []


def test_slips_and_repeats_are_mended_and_reported(tmp_path):
    lines = CLEAN.replace("M004 ON", "M004\tONc").replace("M003 OFF\n", "M003  OF\n")
    lines = lines.replace("OPEN", "OPENv").splitlines()
    mended = read(tmp_path, "\r\n".join(["Aruba log", "", *lines[:5], *lines[1:5], *lines[5:]]))
    pd.testing.assert_frame_equal(mended.events, read(tmp_path, CLEAN).events)
    assert mended.repairs.counts["repeated lines dropped"] == 4
    assert mended.repairs.first["mistyped values corrected"] == "log.txt, line 4"


def test_a_begin_without_an_end_stops_at_the_next_mark(tmp_path):
    recording = read(tmp_path, CLEAN.replace(" Sleeping end", "").replace("CLOSE", "CLOSE Eat end"))
    assert recording.events["label"].tolist() == LABELS[:5] + ["Other"] * 4
    assert sum(recording.repairs.counts.values()) == 2


def test_the_csv_release_has_quoted_marks_and_named_places(tmp_path):
    recording = read(
        tmp_path,
        '2012-07-20,10:38:54.512364,OutsideDoor,ON,Step_Out="begin"\n'
        "2012-07-20,10:38:59.5,OutsideDoor,OFF\n"
        '2012-07-20,10:50:54,LoungeChair,ON,Step_Out="end"\n'
        "2012-07-20,11:09:18,Bathroom,ON,Toilet\n",
    )
    assert recording.events["label"].tolist() == ["Step_Out"] * 3 + ["Toilet"]
    assert set(recording.sensors["room"]) == {"entrance", "living room", "bathroom"}
    assert set(recording.sensors["kind"]) == {"motion"}


def test_a_bad_time_names_its_line(tmp_path):
    with pytest.raises(InputError, match=r"log.txt, line 7: '2010-11-04 25:41:00' is not"):
        read(tmp_path, CLEAN.replace("05:41:00", "25:41:00"))


def test_unlabelled_keeps_no_trace_of_the_labels(tmp_path):
    bare = read(tmp_path, CLEAN).unlabelled()
    assert list(bare.events) == ["episode", "time", "sensor", "value"]
    assert bare.activities.empty


@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.text(' \t\n,;:-="09ONbegind', max_size=6))
def test_damage_gives_a_recording_or_an_input_error(tmp_path_factory, at, cut, junk):
    try:
        recording = read(tmp_path_factory.mktemp("log"), CLEAN[:at] + junk + CLEAN[at + cut :])
    except InputError as error:
        assert "log.txt" in str(error)
    else:
        assert recording.events["time"].is_monotonic_increasing
        assert set(recording.events["sensor"]) <= set(recording.sensors["sensor"])


def rows(table, *columns):
    return table[list(columns)].values.tolist()


@pytest.mark.parametrize(
    ("sensor", "slips", "meant"),
    [
        ("M003", "ONc ON5 ON55 ONcc ON0 ON` ONM026 OcN on", "ON"),
        ("M003", "OF OFFc OFF5 OFFcc OFF55 OF5F OFcF OcFF", "OFF"),
        ("D001", "OPENv OPENc OPEN5", "OPEN"),
        ("D001", "CLOSED CLOSEc", "CLOSE"),
        ("T002", "21.5c 21.5cc 21,5", "21.5"),
    ],
)
def test_the_slips_that_public_parsers_correct(tmp_path, sensor, slips, meant):
    for slip in slips.split():
        events = read(tmp_path, f"{CLEAN}2010-11-04 06:00:00 {sensor} {slip}\n").events
        assert rows(events, "sensor", "value", "label")[-1] == [sensor, meant, "Other"], slip


def test_a_mark_outlives_the_unreadable_value_beside_it(tmp_path):
    recording = read(tmp_path, CLEAN.replace("M003 ON Bed", "M003 O Bed"))
    assert recording.events["label"].tolist() == LABELS[:2] + LABELS[3:]
    assert recording.repairs.first == {"events without a readable value dropped": "log.txt, line 3"}


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("Sleeping end", "sleeping END"),
        (" begin", "_begin"),
        (" begin", " start"),
        ("Sleeping begin", 'Sleeping="begin"'),
        (" M0", "\t \tM0"),
        (":38.5", ":38,5"),
        ("2010-11-04 ", "2010-11-04T"),
        ("\n", "\r"),
        ("\n", " \t\n\n"),
    ],
)
def test_another_spelling_gives_the_same_events(tmp_path, clean, typed):
    recording = read(tmp_path, CLEAN.replace(clean, typed))
    pd.testing.assert_frame_equal(recording.events, read(tmp_path, CLEAN).events)
    assert recording.repairs.report() == []


def test_two_residents_activities_may_cross(tmp_path):
    notes = ["R1_Sleep begin", "R2_Work begin", "R1_Sleep end", "", "R2_Work end R2_Eat begin"]
    notes += ["Phone", "R2_Eat end", "Week_end"]
    recording = read(
        tmp_path, "".join(f"2009-02-02 7:0{n}:00 M1 ON {x}\n" for n, x in enumerate(notes))
    )
    assert " ".join(recording.events["label"]) == (
        "R1_Sleep R2_Work R2_Work R2_Work R2_Eat Phone R2_Eat Week_end"
    )
    spans = recording.activities.assign(end=recording.activities["end"].dt.minute)
    assert rows(spans, "resident", "activity", "end")[:3] == [
        ["R1", "R1_Sleep", 2],
        ["R2", "R2_Work", 4],
        ["R2", "R2_Eat", 6],
    ]


HH = """\
2011-06-15 00:06:32.834414\tM021\tBedroom\tBed\tON\tControl4-Motion\tSleep
2011-06-15 00:15:01.957718\tLS013\tIgnore\tIgnore\t0\tControl4-LightSensor\tSleep
2011-06-15 07:10:00.1\tMA07\tOutsideDoor\tEntry\tON\tControl4-MotionArea\tOther_Activity
2011-06-15 07:10:05.2\tD002\tOutsideDoor\tFrontDoor\tOPEN\tControl4-Door\tLeave_Home
2011-06-15 07:11:00.3\tZB021\tIgnore\tIgnore\tOK\tControl4-Radio\tOther_Activity
"""


def test_the_uci_release_has_an_id_a_room_a_place_and_a_type(saved):
    saved("lastSensorEventHours,activity\n10,Sleep\n", "hh101.ann.features.csv")
    saved(HH, "hh101.rawdata.txt")
    recording = read_recording(saved(HH, "hh101.ann.txt").parent)
    assert rows(recording.events, "sensor", "value", "label") == [
        ["M021", "ON", "Sleep"],
        ["LS013", "0", "Sleep"],
        ["MA07", "ON", "Other"],
        ["D002", "OPEN", "Leave_Home"],
        ["ZB021", "OK", "Other"],
    ]
    assert rows(recording.sensors, "kind", "room", "place") == [
        ["door", "entrance", "outside door front"],
        ["illuminance", "", ""],
        ["motion", "bedroom", "bed"],
        ["motion", "entrance", "outside door"],
        ["radio", "", ""],
    ]


def test_the_type_in_a_raw_log_is_no_label(tmp_path):
    recording = read(tmp_path, "2016-05-01 08:00:00.1\tKitchenAStove\tON\tControl4-Motion\n")
    assert recording.classes == ["Other"]
    assert rows(recording.sensors, "kind", "room", "place") == [["motion", "kitchen", "a stove"]]


def test_an_american_csv_keeps_its_afternoons(tmp_path):
    events = read(
        tmp_path,
        "2/1/2009,12:00:38 AM,M048,OFF,,,\n"
        "2/1/2009,12:05:39 PM,M028,ON,R1,Meal Preparation,\n"
        "2/13/2009,8:00:40 PM,Living Room,ON,,,\n",
    ).events
    assert rows(events.astype("str"), "time", "sensor", "label") == [
        ["2009-02-01 00:00:38", "M048", "Other"],
        ["2009-02-01 12:05:39", "M028", "R1 Meal Preparation"],
        ["2009-02-13 20:00:40", "Living_Room", "Other"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-01 10:00:00,0,1,0\n2024-01-01 10:00:01,1,1,0\n",
        "2024-01-01 10:00:00 | K | 4 | 1\n2024-01-01 10:00:01 | K | 4 | 0\n",
        "2024-01-01 10:00:00,K,4,1,0.5\n2024-01-01 10:00:01,K,4,0,0.7\n",
        "2024-01-01 10:00:00 INFO server started\n2024-01-01 10:00:01 WARN disk full\n",
    ],
)
def test_other_files_with_times_are_not_taken_for_events(tmp_path, text):
    with pytest.raises(InputError, match="is not a recording; expected a table"):
        read(tmp_path, text)


def test_lines_keep_their_numbers_in_a_long_log(tmp_path):
    stamps = pd.date_range("2010-11-04", periods=60_000, freq="s")
    lines = [f"{stamp} M003 ON" for stamp in stamps]
    lines[50_000], lines[59_000] = lines[50_000] + "c", lines[59_000][:22]
    assert read(tmp_path, "\n".join(lines)).repairs.first == {
        "incomplete lines dropped": "log.txt, line 59001",
        "mistyped values corrected": "log.txt, line 50001",
    }


def test_a_strange_state_is_kept_and_reported(tmp_path):
    recording = read(tmp_path, CLEAN + "2010-11-04 06:00:00 M003 TAMPER\n")
    assert recording.events["value"].iloc[-1] == "TAMPER"
    assert recording.repairs.first == {"unknown states kept as written": "log.txt, line 10"}


def test_a_name_matches_its_table_however_its_accents_are_stored(saved):
    table = saved("sensor,type,room\nK\u00fcche,motion,kitchen\n")
    recording = read_recording(saved("2010-11-04 06:00:00 Ku\u0308che ON\n", "log.txt"), table)
    assert recording.events["sensor"].tolist() == ["K\u00fcche"]
