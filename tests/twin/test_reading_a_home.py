"""What a twin makes of the names in a table, and of homes that are easy to misjudge."""

from dataclasses import replace

import pandas as pd
import pytest
from tests.sensors.stage import FLAT_FILE
from tests.twin.test_twin import recorded, table

import dwellsim
from dwellsim.recording import Recording
from dwellsim.simulation.homefile import home_from
from dwellsim.twin import Twin, build_twin
from dwellsim.twin.room_names import room_kinds

RETIRED = {"occupation": "retired", "bedroom": "bedroom"}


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
    home = home_from(build_twin(sensors))
    on = {sensor.name: home.object(sensor.object) for sensor in home.sensors if sensor.object}
    assert [name for name in on if on[name].id == home.front_door.object] == ["D1", "D2"]
    assert "GRABBABLE" not in on["D3"].properties
    assert [thing for thing in home.objects if thing.kind == "toilet"] == [on["toilet flush"]]
    assert home.sensors[-1].kind == "motion"


def test_the_way_out_is_the_door_that_is_used_and_a_slip_is_no_sensor():
    sensors = table("D1,door,front door; D2,door,garage; M1,motion,kitchen; M!,motion,")
    events = pd.DataFrame({"sensor": ["M1", "M1", "D2", "D2"] * 40 + ["M!"], "time": pd.NaT})
    events["value"] = ["ON", "OFF", "OPEN", "CLOSE"] * 40 + ["ON"]
    home = home_from(build_twin(sensors, Recording(events, sensors)))
    assert home.front_door.rooms[0] == "garage"
    assert [sensor.name for sensor in home.sensors] == ["D1", "D2", "M1"]


def test_a_night_behind_a_bedroom_door_is_not_a_night_shift(tmp_path):
    contacts = [
        {"kind": "door", "name": "Frontdoor", "object": "front door"},
        {"kind": "door", "name": "Bedroom door", "room": "bedroom", "object": "door"},
        {"kind": "door", "name": "Fridge", "object": "fridge"},
    ]
    person = {**RETIRED, "shuts_doors": True}
    _, real = recorded(tmp_path, home=FLAT_FILE, sensors=contacts, residents=[person])
    in_the_hall = real.sensors.replace({"room": {"bedroom": "hall"}})
    assert build_twin(in_the_hall, real.unlabelled()).residents[0].works == "no"


def test_a_pet_is_not_a_resident(tmp_path):
    _, real = recorded(tmp_path, bedrooms=2, residents=[RETIRED], faults={"pet": {}})
    assert len(build_twin(real.sensors, real.unlabelled()).residents) == 1


@pytest.mark.parametrize("has_times", [True, False])
def test_a_couple_shares_a_bed_and_both_can_reach_the_kitchen(tmp_path, has_times):
    _, real = recorded(tmp_path, bedrooms=3, residents=[RETIRED] * 2)
    events = real.events if has_times else real.events.assign(time=pd.NaT)
    twin = build_twin(real.sensors, replace(real, events=events), residents=2)
    assert [person.bedroom for person in twin.residents] == ["bedroom"] * 2
    Twin(twin).save(tmp_path / "twin.yaml")
    made = dwellsim.generate(tmp_path / "out", home=tmp_path / "twin.yaml", days=7)
    cooking = made.table("activities").query("activity == 'cook_breakfast'")
    assert set(cooking["room"]) == {"kitchen"} and cooking["resident"].nunique() == 2
