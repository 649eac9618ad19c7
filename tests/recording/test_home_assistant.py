"""One history in each of the forms that Home Assistant gives it."""

import json
import sqlite3
from datetime import UTC, datetime

import pytest

from dwellsim import InputError, read_recording

START = 1_714_975_200  # 08:00 in Berlin.
CLASSES = {"binary_sensor.a1": "motion", "binary_sensor.b2": "door", "binary_sensor.c3": "smoke"}
NAMES = {"binary_sensor.a1": "Kitchen sensor", "binary_sensor.b2": "Front door"}
STATES = {
    "binary_sensor.a1": [(0, "on"), (5, "off"), (60, "on"), (70, "unavailable"), (80, "on")],
    "binary_sensor.b2": [(0, "off"), (30, "on"), (35, "on"), (40, "off")],
    "binary_sensor.c3": [(0, "off")],
    "light.hall": [(50, "on")],
}


def stamp(seconds):
    return datetime.fromtimestamp(START + seconds, UTC).isoformat()


def attributes(entity):
    return {"device_class": CLASSES.get(entity), "friendly_name": NAMES.get(entity)}


def as_json(path, minimal):
    history = []
    for entity, states in STATES.items():
        rows = [{"state": state, "last_changed": stamp(seconds)} for seconds, state in states]
        for row in rows[: 1 if minimal else None]:
            row |= {"entity_id": entity, "attributes": attributes(entity)}
        history.append(rows)
    path.write_text(json.dumps(history, indent=1))


def as_database(path, is_recent):
    rows = [(n, e, *row) for n, (e, own) in enumerate(STATES.items()) for row in own]
    with sqlite3.connect(path) as database:
        database.execute("PRAGMA journal_mode=WAL")
        old = (
            "state_id INTEGER PRIMARY KEY, entity_id, state, attributes, last_changed, last_updated"
        )
        new = ", metadata_id, attributes_id, last_changed_ts, last_updated_ts"
        database.execute(f"CREATE TABLE states ({old}{new * is_recent})")
        if is_recent:
            database.execute("CREATE TABLE states_meta (metadata_id, entity_id)")
            database.execute("CREATE TABLE state_attributes (attributes_id, shared_attrs)")
            database.executemany("INSERT INTO states_meta VALUES (?, ?)", enumerate(STATES))
            shared = enumerate(json.dumps(attributes(entity)) for entity in STATES)
            database.executemany("INSERT INTO state_attributes VALUES (?, ?)", shared)
            columns = "metadata_id, attributes_id, state, last_updated_ts"
            values = [(n, n, state, START + float(seconds)) for n, _, seconds, state in rows]
        else:
            columns = "entity_id, attributes, state, last_updated"
            values = [
                (e, json.dumps(attributes(e)), state, stamp(t)[:19]) for _, e, t, state in rows
            ]
        database.executemany(f"INSERT INTO states ({columns}) VALUES (?, ?, ?, ?)", values)
    database.close()


@pytest.mark.parametrize("variant", [False, True])
@pytest.mark.parametrize("write", [as_json, as_database])
def test_only_changes_are_events_and_classes_give_kinds(tmp_path, write, variant):
    write(path := tmp_path / "history", variant)
    before = path.read_bytes()
    recording = read_recording(path, timezone="Europe/Berlin")
    assert [f"{row.time:%H:%M:%S} {row.value}" for row in recording.events.itertuples()] == [
        "08:00:05 OFF",
        "08:00:30 OPEN",
        "08:00:40 CLOSE",
        "08:00:50 ON",
        "08:01:00 ON",
    ]
    assert recording.sensors[["kind", "room"]].values.tolist() == [
        ["motion", "kitchen"],
        ["door", "entrance"],
        ["alarm", ""],
        ["light", "hall"],
    ]
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_running_recorders_newest_states_are_read(tmp_path):
    as_database(path := tmp_path / "home-assistant_v2.db", is_recent=True)
    with sqlite3.connect(path) as running:
        columns = "metadata_id, state, last_updated_ts"
        running.execute(f"INSERT INTO states ({columns}) VALUES (3, 'off', {START + 99.0})")
    assert read_recording(path, timezone="UTC").events["time"].max().second == 39
    running.close()


def test_entities_are_not_all_motion_sensors(saved):
    kinds = {
        "automation.hall_motion_light,on": "automation",
        "binary_sensor.hall_motion_battery_low,off": "battery",
        "climate.hall,heat": "climate",
        "cover.garage,closed": "door",
        "sensor.hall_motion_illuminance,0": "illuminance",
        "sensor.hall_motion_light_level,12": "unknown",
        "switch.kitchen_kettle,on": "device",
    }
    # Only the rows of a thermostat fill the columns that it adds to the header.
    lines = [f"{row},{stamp(n)}" + ",21" * ("climate" in row) for n, row in enumerate(kinds)]
    text = "\n".join(["entity_id,state,last_changed,temperature", *lines])
    recording = read_recording(saved(text), timezone="UTC")
    assert recording.sensors["kind"].tolist() == list(kinds.values())
    assert recording.events["value"].tolist() == ["ON", "OFF", "HEAT", "CLOSE", "0", "12", "ON"]


@pytest.mark.parametrize("text", ['[{"a": 1}]', "[[1]]", "[[", "[[]]", "[" * 100_000])
def test_other_json_is_refused(saved, text):
    with pytest.raises(InputError, match=r"JSON|no events"):
        read_recording(saved(text, "a.json"), timezone="UTC")


def test_another_database_is_refused(tmp_path):
    with sqlite3.connect(tmp_path / "a.db") as database:
        database.execute("CREATE TABLE notes (text)")
    database.close()
    with pytest.raises(InputError, match="not the database of Home Assistant's recorder"):
        read_recording(tmp_path / "a.db", timezone="UTC")
