"""Files in the forms that people have. Each stands for a kind."""

import json
from datetime import datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dwellsim import InputError, check, read_recording

CASES = Path(__file__).parents[1] / "data/recordings"
BERLIN = "Europe/Berlin"


def case(name, timezone=None, **options):
    return read_recording(CASES / name, timezone=timezone, **options)


def said(recording):
    return ", ".join(f"{row.time:%H:%M:%S} {row.value}" for row in recording.events.itertuples())


def kinds(recording):
    return dict(recording.sensors[["sensor", "kind"]].values)


@pytest.mark.parametrize(
    ("name", "timezone", "expected"),
    [
        ("psql.txt", "UTC", "06:18:10 ON, 06:19:40 OFF"),
        ("intervals.txt", None, "07:10:04 OPEN, 07:10:19 CLOSE, 07:11:00 ON, 07:13:40 OFF"),
        ("recorder_2020.csv", BERLIN, "07:00:00 ON, 07:01:30 OFF"),
        ("recorder_2024.csv", "UTC", "06:00:00 ON, 06:01:30 OFF, 06:01:40 OPEN, 06:01:52 CLOSE"),
        ("online.csv", None, "07:00:00 ON, 07:00:05 OFF"),
        ("thousands.csv", None, "07:00:00 1250, 07:00:05 980.5"),
        ("jsdate.csv", BERLIN, "07:00:00 ON, 07:00:05 OFF"),
        ("dotnet.csv", BERLIN, "07:00:00 ON"),
        ("gmt.csv", BERLIN, "07:00:00 ON, 07:00:05 OFF"),
        ("dst.csv", BERLIN, "02:27:30 ON, 02:32:30 OFF, 08:00:00 ON, 08:01:00 OFF"),
        ("newest_first.csv", None, "07:00:00 ON, 07:00:00 OFF, 07:01:00 ON, 07:01:00 OFF"),
        ("ha_kinds.csv", "UTC", "07:00:00 ON, 08:00:00 OFF, 08:00:00 ON"),
    ],
)
def test_times_and_values(name, timezone, expected):
    assert said(case(name, timezone)) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("wide_readings.csv", "unknown unknown humidity door"),
        ("wide_states.csv", "pressure pressure device door"),
        ("word_states.csv", "pressure door motion"),
        ("words.csv", "motion pressure motion item motion motion"),
        ("one_name_two_sensors.txt", "motion illuminance"),
        ("rowid.csv", "door motion"),
        ("entity_names.csv", "door door door motion"),
        ("ha_kinds.csv", "alarm pressure door door alarm alarm status device"),
        ("label_rows.csv", "door motion motion"),
    ],
)
def test_kinds(name, expected):
    assert " ".join(case(name, "UTC").sensors["kind"]) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("wide_states.csv", ["sleep", "sleep", "Other", "eat", "eat", "eat"]),
        ("label_rows.csv", ["Kitchen|Cooking"] * 4 + ["Office|Computing"] * 2),
        ("side_tables", ["breakfast", "breakfast", "Other"]),
        ("word_states.csv", ["Other"] * 6),
    ],
)
def test_labels(name, expected):
    assert case(name).events["label"].tolist() == expected


@pytest.mark.parametrize("name", ["ha_kinds.csv", "side_tables", "wide_readings.csv"])
def test_check_describes_them_in_json(name):
    assert json.loads(json.dumps(check(case(name, "UTC")).to_dict()))["findings"] == []


def test_words_are_states():
    assert " ".join(case("word_states.csv").events["value"]) == "ON OFF OFF OPEN CLOSE ON"
    assert (
        " ".join(case("words.csv").events["value"])
        == "ON OFF " * 3 + "PRESENT ABSENT" + " ON OFF" * 2
    )


@pytest.mark.parametrize("name", ["yymmdd.csv", "compact12.csv"])
def test_short_dates(name):
    assert case(name).events["time"][0] == pd.Timestamp("2024-03-04 07:00")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pipe_table.txt", "which column names the sensor.* wing, unit.* --columns sensor="),
        ("noyear.csv", "line 2: .* with its year"),
        ("zigbee2mqtt.log", "is not a recording; expected a table .* CASAS; ARAS; or Home"),
        ("recorder_2020.csv", "in UTC; give the home's with --timezone"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(InputError, match=message):
        case(name)


def test_the_user_can_name_the_columns():
    events = case("pipe_table.txt", columns="sensor=wing+unit, value=State").events
    assert " ".join(events["sensor"] + "=" + events["value"]) == "K_4=ON K_4=OFF B_9=ON B_9=OFF"
    with pytest.raises(InputError, match="did you mean 'unit'"):
        case("pipe_table.txt", columns={"sensor": "unti"})


def test_a_rows_label_holds_until_the_next_event_but_not_through_a_day_of_silence(saved):
    rows = ["04 23:00,bed,on,sleep", "05 07:00,bed,off,wash", "09 07:00,bed,on,sleep"]
    text = "time,sensor,value,label" + "".join(f"\n2024-03-{row}" for row in rows)
    spans = read_recording(saved(text)).activities
    assert ((spans["end"] - spans["start"]) / timedelta(hours=1)).tolist() == [8, 0, 0]


def test_labels_beside_the_events_are_read_only_from_a_folder():
    assert case("side_tables").events["sensor"][0] == "binary_sensor.pantry_door"
    assert case("side_tables/devices.csv").classes == ["Other"]


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("device,sensor,value", ["hall,motion,1", "bath,motion,1"], r"sensor=device\+sensor"),
        ("sensor,state,value", ["a,1,20", "a,0,0"], "which column holds the value"),
        ("node,level", ["4,1", "9,0"], "whether 'node' names the sensor"),
        ("sensor,level,battery", ["a,1,20"], "which column holds the value"),
        ("sensor,value", ['oven_power,"1,250"'], "line 2: .* thousands or decimals"),
        ("sensor,value", ['a,"on', "a,off", "a,on"], "line 2: a quote is not closed"),
    ],
)
def test_what_can_be_read_in_two_ways_is_refused(saved, header, rows, message):
    text = f"time,{header}" + "".join(
        f"\n2024-03-04 07:00:0{n},{row}" for n, row in enumerate(rows)
    )
    with pytest.raises(InputError, match=message):
        read_recording(saved(text))


def test_a_header_in_another_language_is_read_if_its_columns_leave_no_doubt(saved):
    text = "Zeit;Sensor;Wert\n04.03.2024 07:00;M1;1\n04.03.2024 07:01;T1;21,5\n"
    assert said(read_recording(saved(text))) == "07:00:00 ON, 07:01:00 21.5"


def test_a_name_in_several_rooms_is_several_sensors(saved):
    text = "time,room,sensor,value\n2024-03-04 07:00,hall,pir,on\n2024-03-04 07:01,den,pir,on\n"
    assert kinds(read_recording(saved(text))) == {"pir_den": "motion", "pir_hall": "motion"}


def test_an_unknown_name_is_no_motion_sensor(saved):
    names = ["binary_sensor.x1", "calendar.work", "S5", "binary_sensor.bed_room_occupancy"]
    text = "time,sensor,value" + "".join(f"\n2024-03-04 07:00,{name},on" for name in names)
    assert [*map(kinds(read_recording(saved(text))).get, names)] == [
        "unknown",
        "calendar",
        "unknown",
        "motion",
    ]


def test_local_times_keep_their_order_through_the_autumn_change(saved):
    rows = ["01:50:00 M1 OFF", "02:55:00 M1 ON", "02:05:00 M1 OFF", "07:00:00 M1 ON"]
    recording = read_recording(saved("".join(f"2024-10-27 {row}\n" for row in rows)))
    assert said(recording) == "01:50:00 OFF, 02:27:30 ON, 02:32:30 OFF, 07:00:00 ON"


def test_a_log_without_a_header_may_have_a_zone_and_names_that_tell_nothing(saved):
    log = saved("2024-03-04 07:00:00 GMT+0100 Widget ON\n2024-03-04 06:00:05 UTC Kitchen ON\n")
    recording = read_recording(log, timezone=BERLIN)
    assert said(recording) == "07:00:00 ON, 07:00:05 ON"
    assert kinds(recording) == {"Kitchen": "motion", "Widget": "unknown"}


def test_a_sensor_whose_states_are_unknown_is_listed(saved):
    log = saved(
        "time,sensor,type,value\n2024-03-04 07:00,M1,pir,bewegung\n2024-03-04 07:01,M2,pir,1"
    )
    assert check(log).left_out == {"M1": "motion"}


def test_a_zone_is_never_ignored():
    assert "taken as local to Europe/Berlin" in case("words.csv", BERLIN).repairs.report()[0]
    with pytest.raises(InputError, match="did you mean 'Europe/Berlin'"):
        case("words.csv", "Europe/Berln")


FORMS = {
    "%d/%m/%Y %I:%M:%S %p": 0,
    "%A, %B %d, %Y at %H:%M:%S": 0,
    "%Y%m%dT%H%M%S": 0,
    "%a %b %d %H:%M:%S UTC %Y": 9,
    "%a %b %d %Y %H:%M:%S GMT-0330 (Newfoundland Standard Time)": 12.5,
    "%d-%b-%y %H:%M:%S,000 JST": 0,
    "%Y-%m-%d %H:%M:%S UTC+1": 8,
}


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=5)
@given(st.datetimes(datetime(2001, 1, 1), datetime(2030, 1, 1)))
def test_a_time_reads_the_same_however_it_is_written(tmp_path_factory, form, time):
    time, path = (
        time.replace(day=13 + time.day % 15, microsecond=0),
        tmp_path_factory.mktemp("t") / "a",
    )
    path.write_text(f"time;sensor;value\n{time:{form}};M1;ON\n")
    read = read_recording(path, timezone="Asia/Tokyo").events["time"][0]
    assert read == time + timedelta(hours=FORMS[form])


@pytest.mark.parametrize(
    "digits", ["1709535600", "1709535600.0", "1709535600000", "1709535600000000000"]
)
def test_unix_times_may_be_in_any_unit(saved, digits):
    assert (
        said(read_recording(saved(f"ts,sensor,value\n{digits},M1,ON"), None, "UTC"))
        == "07:00:00 ON"
    )


def test_another_zones_name_is_refused(saved):
    with pytest.raises(InputError, match=r"line 2: .* unknown zone"):
        read_recording(saved("time,sensor,value\n2024-03-04 07:00 IST,M1,ON"), None, BERLIN)
