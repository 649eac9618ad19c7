"""What a twin makes of the names in a table, and of homes that are easy to misjudge."""

import pandas as pd
import pytest
from tests.sensors.stage import FLAT_FILE
from tests.twin.test_twin import lived_in, recorded, table, untimed

from dwellsim import fit_twin
from dwellsim.recording import Recording
from dwellsim.twin.names import room_kinds

RETIRED = {"occupation": "retired", "typical": True, "bedroom": "bedroom"}


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("hall outside bathroom", ["hall"]),
        ("hall between kitchen and dining", ["hall"]),
        ("kitchen entrance", ["hall"]),
        ("home entrance", ["entrance"]),
        ("top of stairs", ["hall"]),
        ("workspace_tv_room", ["office", "livingroom"]),
        ("living dining", ["livingroom", "diningroom"]),
        ("office chair", ["office"]),
        ("master bath", ["bathroom"]),
    ],
)
def test_rooms_are_known_by_their_names(name, kinds):
    assert room_kinds(name, []) == kinds


def test_contacts_go_on_doors_that_suit_them():
    sensors = table(
        "D1,door,front door; D2,door,garage; D3,door,living room; Hall-Toilet door,reed,hall; "
        "toilet flush,reed,WC; M1,wide area,bedroom"
    )
    home = fit_twin(sensors=sensors).home
    on = {sensor.name: home.object(sensor.object) for sensor in home.sensors if sensor.object}
    assert [on["D1"].id, on["D2"].id] == [way.object for way in home.outer_doors]
    assert "GRABBABLE" not in on["D3"].properties
    assert [thing for thing in home.objects if thing.kind == "toilet"] == [on["toilet flush"]]
    assert "motion" in [sensor.kind for sensor in home.sensors]


@pytest.mark.parametrize("second", ["Back door", "Rear door"])
def test_each_exit_is_a_door_of_its_own_and_is_used(second):
    sensors = table(f"Front door,contact,hall; {second},contact,kitchen; M1,motion,lounge")
    twin = fit_twin(sensors=sensors, residents=1)
    assert [way.rooms[0] for way in twin.home.outer_doors] == ["hall", "kitchen"]
    assert {"Front door", second} <= set(lived_in(twin).table("events")["sensor"])


def test_an_unnamed_contact_in_the_living_room_is_the_front_door_if_no_other_is():
    sensors = "D1,door,living room; M1,motion,kitchen"
    home = fit_twin(sensors=table(sensors)).home
    assert home.sensors[0].object == home.front_door.object
    home = fit_twin(sensors=table(f"{sensors}; D2,door,entrance")).home
    assert home.sensors[1].object == home.front_door.object and len(home.outer_doors) == 1


def test_a_sensor_that_sees_the_sofa_from_the_next_room_is_found():
    rooms = ("living room", "bedroom", "bathroom", "hall")
    sensors = [{"kind": "motion", "name": r, "room": r, "sees": {"room": 0.7}} for r in rooms]
    sees = {"room": 0.7, "sofa in living room": 0.7}
    sensors.append({"kind": "motion", "name": "wide", "room": "kitchen", "sees": sees})
    sensors = [{**sensor, "range": 0.01} for sensor in sensors]
    _, real = recorded(days=10, home=FLAT_FILE, residents=[RETIRED], sensors=sensors)
    seen = {entry["name"]: entry["sees"] for entry in fit_twin(real, residents=1).keys["sensors"]}
    assert seen["wide"]["sofa in living room"] > 0.3 * seen["living room"]["sofa"]
    assert "sofa in living room" not in seen["bedroom"]


def test_the_front_door_is_the_one_that_is_used_and_a_slip_is_no_sensor():
    sensors = table("D1,door,front door; D2,door,garage; M1,motion,kitchen; M!,motion,")
    events = pd.DataFrame({"sensor": ["M1", "M1", "D2", "D2"] * 40 + ["M!"], "time": pd.NaT})
    events["value"] = ["ON", "OFF", "OPEN", "CLOSE"] * 40 + ["ON"]
    twin = fit_twin(Recording(events, sensors))
    assert twin.home.front_door.rooms[0] == "garage"
    assert [sensor.name for sensor in twin.home.sensors] == ["D1", "D2", "M1"]
    assert "M!" in twin.notes[0] and "give --residents" in twin.notes[1]


def test_twenty_rooms_get_the_same_plan_in_any_order():
    counts = {"bedroom": 5, "bathroom": 3, "office": 3, "living room": 2, "storage": 2}
    rooms = [f"{kind} {number}" for kind, count in counts.items() for number in range(count)]
    rooms = [*rooms, "kitchen", "dining room", "toilet", "laundry"] * 2 + ["hall"] * 12
    sensors = table(";".join(f"M{number},motion,{room}" for number, room in enumerate(rooms)))
    twin = fit_twin(sensors=sensors)
    assert twin == fit_twin(sensors=sensors.sample(frac=1, random_state=0))
    assert set(rooms) <= set(twin.home.room_index) and not twin.home.unreachable_rooms()


def test_nobody_walks_through_the_bedroom_to_the_living_room():
    sensors = table("E,motion,entrance; B,motion,bedroom; L,motion,living room; K,motion,kitchen")
    fired = [name for name in "EBLKLB" * 30 for _ in range(12)]
    events = pd.DataFrame({"sensor": fired, "value": ["ON", "OFF"] * (len(fired) // 2)})
    home = fit_twin(Recording(events.assign(time=pd.NaT), sensors), residents=1).home
    assert "bedroom" not in {
        r for way in home.routes_from("entrance")["kitchen"] for r in way.rooms
    }


def test_a_pet_is_not_a_resident():
    _, real = recorded(days=10, home=FLAT_FILE, residents=[RETIRED], faults={"pet": {}})
    assert len(fit_twin(untimed(real)).residents) == 1


@pytest.mark.parametrize("has_times", [True, False])
def test_a_couple_is_counted_shares_a_bed_and_cooks(has_times):
    _, real = recorded(days=14, bedrooms=3, residents=[RETIRED] * 2)
    twin = fit_twin(real if has_times else untimed(real))
    assert [person.bedroom for person in twin.residents] == ["bedroom"] * 2
    cooking = lived_in(twin, 14).table("activities").query("activity.str.startswith('cook_')")
    assert set(cooking["room"]) == {"kitchen"} and cooking["resident"].nunique() == 2
