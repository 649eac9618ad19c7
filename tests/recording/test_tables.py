import pandas as pd
import pytest

from dwellsim._base.errors import InputError
from dwellsim.recording import read_recording, read_sensor_table

HISTORY = """\
entity_id,state,last_changed
binary_sensor.kitchen_motion,on,2024-07-01T06:00:00.000Z
binary_sensor.kitchen_motion,unavailable,2024-07-01T06:00:20.000Z
binary_sensor.kitchen_motion,off,2024-07-01T06:00:30.000Z
binary_sensor.front_door,on,2024-07-01T06:00:10.000Z
sensor.bedroom_temperature,20.5,2024-07-01T06:00:15.000Z
"""


def test_home_assistant_history_is_put_in_local_time_order(saved):
    recording = read_recording(saved(HISTORY), timezone="Europe/Berlin")
    assert recording.events["value"].tolist() == ["ON", "OPEN", "20.5", "OFF"]
    assert recording.events["time"][0] == pd.Timestamp("2024-07-01 08:00")
    assert set(map(tuple, recording.sensors[["kind", "room"]].values)) == {
        ("motion", "kitchen"),
        ("door", "entrance"),
        ("temperature", "bedroom"),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HISTORY, "line 2: times carry a zone; give the home's with --timezone"),
        ("time,sensor,value\n01/02/2024 10:00,M1,ON\n", "line 2: cannot tell day from month"),
        ("sensor,value\nM1,ON\n", "needs a time column"),
        ("segment,sensor,value,label\n0,M1,ON,A\n0,M1,OFF,B\n", "line 3: the label changes"),
        ("segment,sensor,value\n0,,ON\n", "line 2: the sensor is missing"),
        ("segment,sensor,value\n0,M1,ON,x\n", "line 2: has 4 fields"),
        ("sensor,segment,value\n#N/A,0,ON\n", "line 2: the sensor is missing"),
        ("segment,sensor,value\n0,M1,ON\nNaN,M1,OFF\n0,M1,ON", "line 3: the segment 'NaN' is not"),
        ("time,sensor,value\n", "holds no events"),
        ("Dear diary\n", "is not a recording"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_recording(saved(text))


def test_a_day_above_twelve_settles_the_order_of_dates(saved):
    text = "Date;Time;Sensor;Value\n01/02/2024;10:00;M1;1\n13/02/2024;10:00;M1;0\n"
    events = read_recording(saved(text)).events
    assert events["time"].dt.month.tolist() == [2, 2]
    assert events["value"].tolist() == ["ON", "OFF"]


def test_a_segment_table_keeps_boundaries_inside_one_label(saved):
    recording = read_recording(saved("segment,sensor,value,label\n7,M1,ON,A\n9,M1,OFF,A\n"))
    assert not recording.has_times
    assert recording.events["segment"].tolist() == [0, 1]


def test_a_sensor_table_as_a_spreadsheet_saves_it(saved):
    text = "My flat\n\nRoom;Type; Sensor \nKitchen;PIR;M1\n;;\nkitchen;Contact;Fridge\n"
    assert read_sensor_table(saved(text)).values.tolist() == [
        ["M1", "motion", "Kitchen", ""],
        ["Fridge", "door", "Kitchen", "fridge"],
    ]


def test_outer_doors_get_their_place(saved):
    text = "sensor,kind,room,object,outer_door\nD1,door,hall,door,False\nD2,door,hall,door,True"
    places = read_sensor_table(saved(text + "\nD3,door,kitchen,door,True"))["place"]
    assert places.tolist() == ["door", "front door", "back door"]


def test_a_sensor_table_for_another_home_is_refused(saved):
    table = saved("sensor,type,room\nM9,motion,hall\n", "sensors.csv")
    with pytest.raises(InputError, match="none of its sensors, such as 'M1'"):
        read_recording(saved("segment,sensor,value\n0,M1,ON\n"), table)


@pytest.mark.parametrize(
    "text",
    [
        "sensor,type,room\n#3,motion,Hall\n# 4,door,Hall\n",
        "# Sensors, as of May\nsensor,type,room\n#3,motion,Hall\n# then, the doors\n# 4,door,Hall",
        "| Sensor | Type | Room |\n|:--|---|--:|\n| #3 | Motion sensor | Hall |\n|# 4|Door|hall|",
        '"Floor, wing",ID,Sensor type,Location\n"1, east",#3,PIR,Hall\n"1, west",# 4,Reed,Hall\n',
        "sensor\ttype\troom\n#3\tmotion\tHall\nsensor\ttype\troom\n# 4\tcontact\tHall\t\t\n",
    ],
)
def test_no_row_of_a_sensor_table_is_lost_or_invented(saved, text):
    assert read_sensor_table(saved(text))[["sensor", "kind", "room"]].values.tolist() == [
        ["#3", "motion", "Hall"],
        ["# 4", "door", "Hall"],
    ]


@pytest.mark.parametrize("row", ["#N/A,motion,hall", "#N/A,,", "M2,motion,#REF!"])
def test_a_failed_formula_is_named(saved, row):
    with pytest.raises(InputError, match=r"line 3: the (sensor|room) is missing: the cell says #"):
        read_sensor_table(saved(f"sensor,type,room\nM1,motion,hall\n{row}\n"))


def test_a_date_without_a_time_is_refused(saved):
    with pytest.raises(InputError, match="line 2: '2024-01-31' has no time of day"):
        read_recording(saved("date,hour,sensor,value\n2024-01-31,10,M1,ON\n"))


def test_rows_keep_their_lines_in_a_long_table(saved):
    with pytest.raises(InputError, match="line 120002: the sensor is missing"):
        read_recording(saved("segment,sensor,value\n" + "0,M001,OFF\n" * 120_000 + "0,,ON\n"))


def test_types_and_unknowns_as_people_write_them(saved):
    rows = {
        "A,Cabinet,Kitchen": ["door", "Kitchen"],
        "B,Open/Close,n/a": ["door", ""],
        "C,Bed sensor,?": ["pressure", ""],
        "D,motion + temperature,-": ["motion", ""],
        "M01,N/A,Hall": ["motion", "Hall"],
        "F,CO2,Hall": ["co2", "Hall"],
    }
    table = read_sensor_table(saved("\n".join(["Sensor ID,Sensor Type,Room", *rows])))
    assert table[["kind", "room"]].values.tolist() == list(rows.values())


def test_a_label_holds_until_the_next_event_unless_it_is_a_crossing(tmp_path):
    rows = [("06:00", "Sleeping"), ("08:00", "Leave_Home"), ("17:00", "Enter_Home")]
    lines = [f"2024-03-01 {time}:00,hall motion,ON,{label}\n" for time, label in rows]
    (tmp_path / "log.csv").write_text("time,sensor,value,label\n" + "".join(lines))
    spans = read_recording(tmp_path / "log.csv").activities
    assert (spans["end"] - spans["start"]).dt.total_seconds().tolist() == [7200, 0, 0]


def test_a_sensor_means_the_same_in_each_file_of_a_folder(saved):
    for day, values in [(1, ["0", "0"]), (2, ["0", "1250"]), (3, ["35"])]:
        rows = (f"2024-03-0{day} 07:0{n},kettle,{value}" for n, value in enumerate(values))
        folder = saved("\n".join(["time,sensor,value", *rows]), f"logs/{day}.csv").parent
    saved("time,sensor,value\n2024-03-04 07:00,kettle,unavailable", "logs/4.csv")
    recording = read_recording(folder)
    assert recording.events["value"].tolist() == ["0", "0", "0", "1250", "35"]
    assert recording.repairs.first["events without a readable value dropped"] == "4.csv, line 2"


def test_a_name_is_split_only_where_one_episode_has_it_in_two_rooms(saved):
    rows = ["0,bed,studio", "0,pir,hall", "0,pir,kitchen", "1,bed,bedroom", "1,pir,hall"]
    lines = (f"{row},ON,2024-03-01 07:0{n}" for n, row in enumerate(rows))
    events = read_recording(saved("\n".join(["episode,sensor,room,value,time", *lines]))).events
    assert events["sensor"].tolist() == ["bed", "pir_hall", "pir_kitchen", "bed", "pir_hall"]
