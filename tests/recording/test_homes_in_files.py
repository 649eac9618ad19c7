"""Homes that take several files: ARAS, Ordonez, and archives."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dwellsim._base.errors import InputError
from dwellsim.recording import read_recording

README = """\
SENSOR EXPLANATIONS (In column order)
Column\tSensor ID\tSensor Type\t\t\tPlace
1\t\tco1\t\t\tContact Sensor \t\tHouse Door
2\t\tpr1 \t\tPressure Mat\t\tBed

Column 3 contains the activity labels for Resident 1.

ACTIVITY EXPLANATIONS
ID\tACTIVITY
1\tOther
2\tGoing Out
11\tSleeping"""
DAY = "0 1 11 2\n0 1 11 2\n0 0 1 2\n1 0 2 2\n"
SENSORS = """\
Start time          \tEnd time            \tLocation\tType\t\tPlace
--------------------\t--------------------\t--------\t--------\t-----
2011-11-28 02:00:00\t\t2011-11-28 10:00:00\t\tBed\t\t\tPressure\tBedroom
2011-11-28 10:20:00\t\t2011-11-28 10:21:00\t\tSeat\t\tPressure\tLiving room\t
"""
ADLS = "Start time\tEnd time\tActivity\n2011-11-28 02:00:00\t\t2011-11-28 10:00:00\t\tSleeping\n"
LOG = "2010-11-04 00:03:50 M003 ON\n"


def said(recording):
    return [" ".join(row) for row in recording.events[["sensor", "value", "label"]].values]


@pytest.mark.parametrize("readme", [README, README.expandtabs(), README.replace("\n", "\r\n")])
def test_one_aras_day_is_read_with_the_readme_beside_it(saved, readme):
    saved(readme, "README.txt")
    recording = read_recording(saved(DAY, "DAY_1.txt"))
    assert said(recording) == ["pr1 ON Going Out", "pr1 OFF Other", "co1 OPEN Going Out"]
    assert recording.activities["resident"].tolist() == ["R1", "R2", "R1"]


@pytest.mark.parametrize(
    ("readme", "day", "message"),
    [
        (README.replace("2\t\tpr1", "#"), DAY, "line 3: column 2 has 0, which is not an activity"),
        (README.replace("1\t\tco1", "#"), DAY, "README, line 4: expected column 1"),
        (README, DAY.replace("0 0 1", "0 7 1"), "line 3: column 2 has 7, which is not a sensor's"),
        (README, DAY.replace("0 1 11 2", "0 1 11", 1), "line 1: expected 4 small whole numbers"),
        (README + "\nDAY_1 is 2024-13-01.", DAY, "'2024-13-01' is not a date"),
    ],
)
def test_an_aras_day_that_disagrees_with_its_readme_is_refused(saved, readme, day, message):
    saved(readme, "README")
    with pytest.raises(InputError, match=message):
        read_recording(saved(day, "DAY_1.txt").parent)


def test_a_gap_between_aras_days_is_reported_and_a_second_copy_refused(saved, tmp_path):
    saved(DAY, "DAY_1.txt"), saved(DAY, "DAY_3.txt")
    assert list(read_recording(tmp_path).repairs.counts.values()) == [2 * 86_400 - 4]
    saved(DAY, "DAY_3.txt.bak")
    with pytest.raises(InputError, match="second file for that day"):
        read_recording(tmp_path)


def test_the_name_of_a_day_does_not_make_a_log_aras(saved):
    assert said(read_recording(saved(LOG, "day_1.txt"))) == ["M003 ON Other"]


@pytest.mark.parametrize("gap", ["\t", "  ", ",", ";"])
def test_ordonez_finds_its_activities_beside_its_sensors(saved, gap):
    activities = saved(ADLS.replace("\t", gap), "homea_adls.txt")
    recording = read_recording(saved(SENSORS.replace("\t", gap), "HomeA_Sensors.txt"))
    assert said(recording) == [
        "Bed ON Sleeping",
        "Bed OFF Sleeping",
        "Seat ON Other",
        "Seat OFF Other",
    ]
    assert recording.sensors["room"].tolist() == ["Bedroom", "Living room"]
    with pytest.raises(InputError, match="name the _Sensors file"):
        read_recording(activities)


@pytest.mark.parametrize(("name", "text", "events"), [("DAY_1.txt", DAY, 3), ("data", LOG, 1)])
def test_two_homes_in_an_archive_are_not_mixed(tmp_path, name, text, events):
    with zipfile.ZipFile(archive := tmp_path / "homes.zip", "w") as zipped:
        for home in ("House 1", "House 10"):
            zipped.writestr(f"all/{home}/{name}", text)
    with pytest.raises(InputError, match=r"several homes; name one: .*House 1.* or .*House 10"):
        read_recording(archive)
    for pick in ("House 1", "all/House 1", f"all/House 1/{name}"):
        assert len(read_recording(archive / pick).events) == events


def test_a_folder_of_folders_asks_for_one(saved, tmp_path):
    saved(LOG, "aruba/data")
    with pytest.raises(InputError, match=r"name a folder in it, such as .*aruba"):
        read_recording(tmp_path)


def test_a_spoilt_first_interval_is_not_taken_for_a_title(saved):
    with pytest.raises(InputError, match="line 3: 'morning' is not a date and time"):
        read_recording(saved(SENSORS.replace("2011-11-28 02:00:00", "morning"), "A_Sensors.txt"))


@pytest.mark.parametrize(
    "files",
    [
        {"DAY_1.txt": DAY, "README": README},
        {"A_Sensors.txt": SENSORS, "A_ADLs.txt": ADLS},
        {"log.csv": "episode,time,sensor,value\n0,13/1/2024 8:00 PM,M1,1\n0,14/1/2024 9:00,M1,0\n"},
    ],
)
@given(st.data(), st.floats(0, 1), st.integers(0, 12), st.text(' \t\n,;:-#"019aD\0', max_size=6))
def test_damage_gives_a_recording_or_an_input_error(
    tmp_path_factory, files, data, where, cut, junk
):
    folder, damaged = tmp_path_factory.mktemp("home"), data.draw(st.sampled_from(list(files)))
    for name, text in files.items():
        at = int(where * len(text))
        (folder / name).write_text(text[:at] + junk + text[at + cut :] if name == damaged else text)
    try:
        recording = read_recording(folder / next(iter(files)))
    except InputError as error:
        assert error.file
    else:
        assert set(recording.events["sensor"]) <= set(recording.sensors["sensor"])
