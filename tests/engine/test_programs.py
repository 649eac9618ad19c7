"""VirtualHome's crowd-written programs: their verbs, their spellings and their graphs."""

import json
from pathlib import Path

import pytest
from benchmarks import programs
from hypothesis import given, settings
from hypothesis import strategies as st

import dwellsim
from dwellsim import InputError, Simulation, load_home
from dwellsim.home.virtualhome import home_from_graph

CASES = Path(__file__).parents[1] / "data" / "scripts"
FLAT = load_home(Path(__file__).parents[2] / "configs" / "homes" / "flat.yaml")

# Id, class, properties, states, and edges from it. No node has a box.
NODES = [
    (1, "bathroom", "", "", ""),
    (2, "dining_room", "", "", ""),
    (3, "home_office", "", "", ""),
    (4, "character", "", "", "INSIDE 3"),
    (5, "door", "CAN_OPEN", "OPEN", "INSIDE 1,BETWEEN 1,BETWEEN 2"),
    (6, "doorjamb", "", "OPEN", "INSIDE 3,BETWEEN 2,BETWEEN 3"),
    (10, "couch", "SITTABLE LIEABLE", "", "INSIDE 3"),
    (11, "television", "HAS_SWITCH HAS_PLUG", "OFF PLUGGED_OUT", "INSIDE 3"),
    (12, "novel", "GRABBABLE READABLE", "", "INSIDE 3,ON 10"),
    (13, "clothes_hat", "GRABBABLE CLOTHES", "", "INSIDE 3,ON 4"),
    (20, "freezer", "CAN_OPEN CONTAINERS", "CLOSED", "INSIDE 2"),
    (21, "table", "SURFACES", "DIRTY", "INSIDE 2"),
    (22, "food_cake", "GRABBABLE EATABLE CUTTABLE", "", "INSIDE 20"),
    (23, "plate", "GRABBABLE SURFACES RECIPIENT", "", "INSIDE 2,ON 21"),
    (24, "knife", "GRABBABLE", "", "INSIDE 2,ON 21"),
    (25, "water", "POURABLE DRINKABLE", "", "INSIDE 2,CLOSE 21"),
    (26, "floor", "SURFACES", "", "INSIDE 2"),
    (30, "hands_both", "BODY_PART", "DIRTY", "INSIDE 1"),
]


def graph(**changes):
    nodes, edges = [], []
    for id, name, properties, states, relations in NODES:
        states, relations = changes.get(name, (states, relations))
        node = {"id": id, "class_name": name, "category": "Rooms" if id < 4 else None}
        nodes.append(node | {"properties": properties.split(), "states": states.split()})
        for relation, other in map(str.split, filter(None, relations.split(","))):
            edges.append({"from_id": id, "to_id": int(other), "relation_type": relation})
    return {"nodes": nodes, "edges": edges}


HOME = home_from_graph(graph(), "program")


def acted(script, home=HOME):
    simulation = Simulation(home)
    simulation.run(script.replace("; ", "\n"))
    return simulation


def changes(simulation):
    return simulation.table("states")[["object_id", "state"]].to_numpy().tolist()


def test_a_graph_without_boxes_keeps_its_ids_relations_and_states():
    assert [(room.id, room.kind) for room in HOME.rooms] == [
        (1, "bathroom"),
        (2, "kitchen"),
        (3, "livingroom"),
    ]
    assert {d.object: set(d.rooms) for d in HOME.doorways if d is not HOME.front_door} == {
        5: {"bathroom", "diningroom"},
        6: {"diningroom", "homeoffice"},
    }
    cake, plate = HOME.object(22), HOME.object(23)
    assert (cake.room, cake.holder, cake.inside) == ("diningroom", 20, True)
    assert (plate.holder, plate.inside, HOME.object(21).states) == (21, False, ("DIRTY",))
    assert Simulation(HOME).resident().room == "homeoffice"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda first, other: json.dumps({"final_graph": other, "init_graph": first}),
        lambda first, other: json.dumps({"graph": first}, indent=2),
        lambda first, other: json.dumps({"graph_state_list": [first, other]}),
        lambda first, other: json.dumps({"success": True, "message": json.dumps(first)}),
        lambda first, other: f"{json.dumps(first)}\n{json.dumps(other)}\n",
    ],
)
def test_a_wrapped_graph_is_the_initial_one(tmp_path, wrap):
    (tmp_path / "program.json").write_text(wrap(graph(), graph(freezer=("OPEN", "INSIDE 2"))))
    assert load_home(tmp_path / "program.json") == HOME


@settings(max_examples=40)
@given(
    st.integers(1, 12),
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=14),
    st.lists(
        st.tuples(st.integers(50, 55), st.sampled_from(["ON", "INSIDE"]), st.integers(48, 55))
    ),
)
def test_any_rooms_and_relations_are_laid_out(rooms, doors, relations):
    nodes = [{"id": id, "class_name": "bedroom", "category": "Rooms"} for id in range(rooms)]
    nodes += [{"id": 20 + number, "class_name": "door"} for number in range(len(doors))]
    for id, name in enumerate(["bed", "table", "cup", "tray", "plate", "cat"], 50):
        nodes.append({"id": id, "class_name": name, "properties": ["GRABBABLE"]})
    edges = [(20 + n, "BETWEEN", room) for n, pair in enumerate(doors) for room in pair]
    keys = ("from_id", "relation_type", "to_id")
    edges = [dict(zip(keys, edge, strict=True)) for edge in [*edges, *relations]]
    home = home_from_graph({"nodes": nodes, "edges": edges}, "any")
    assert not home.unreachable_rooms()
    assert {node["id"] for node in nodes[rooms:]} <= set(home.object_index)
    assert acted("[find] <cat>; [grab] <cat>", home).resident().holding == ("cat",)


def test_the_executors_verbs_have_their_effects():
    simulation = acted(
        "[FIND] <television>; [PLUGIN] <television>; [SWITCHON] <television>; "
        "[PUTOFF] <clothes_hat>; [FIND] <water>; [GRAB] <water>; [POUR] <water> <plate>; "
        "[GRAB] <knife>; [WIPE] <table>; "
        "[OPEN] <freezer>; [GRAB] <food_cake>; [PUTBACK] <food_cake> <plate>; [CUT] <food_cake>; "
        "[EAT] <plate>; [FIND] <hands_both>; [WASH] <hands_both>; [RELEASE] <knife>"
    )
    assert [change for change in changes(simulation) if change[1] != "GRABBED"] == [
        *([11, "PLUGGED_IN"], [11, "ON"], [13, "PUT_DOWN"], [25, "PUT_DOWN"], [21, "CLEAN"]),
        *([20, "OPEN"], [22, "PUT_DOWN"], [30, "CLEAN"], [24, "PUT_DOWN"]),
    ]
    assert (simulation.resident().room, simulation.resident().holding) == ("diningroom", ())


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("[SWITCHON] <television>", "unplugged; plug it in"),
        ("[PLUGOUT] <television>", "already unplugged"),
        ("[SLEEP]", "sitting or lying"),
        ("[READ] <novel>", "not being held"),
        ("[WIPE] <couch>", "something in hand"),
        ("[GRAB] <novel>; [PUTON] <novel>", "takes one of: CLOTHES"),
        ("[PUTOFF] <clothes_hat>; [PUTOFF] <clothes_hat>", "not being worn"),
        ("[FIND] <freezer>; [CUT] <food_cake>", "knife in hand"),
        ("[FIND] <plate>; [EAT] <plate>", "EATABLE"),
        ("[FIND] <water>; [GRAB] <water>; [POUR] <water> <table>", "not a RECIPIENT"),
        ("[FIND] <table>; [WATCH] <television>", "out of reach"),
    ],
)
def test_their_preconditions_hold(script, message):
    with pytest.raises(InputError, match=message):
        acted(script)


def test_someone_who_got_up_for_the_switch_watches_from_their_seat():
    simulation = acted("[FIND] <couch>; [LIE] <couch>; [FIND] <television>", FLAT)
    assert simulation.resident().posture == "lying"
    simulation.run("[SWITCHON] <television>")
    assert simulation.resident().posture == "standing"
    simulation.run("[WATCH] <television>\n[SLEEP]")
    assert simulation.resident().posture == "lying"
    steps = simulation.table("steps").tail(2)
    watching, sleeping = (steps["end"] - steps["start"]).dt.total_seconds()
    assert 60 < watching < 300 < sleeping


def test_a_program_may_begin_in_bed():
    home = home_from_graph(graph(character=("LYING", "INSIDE 3,ON 10")), "program")
    assert Simulation(home).resident().posture == "lying"
    assert set(acted("[SLEEP]; [WAKEUP]; [STANDUP]", home).table("steps")["outcome"]) == {"done"}


def test_a_thing_goes_back_to_where_it_was_last_taken_from():
    simulation = acted(
        "[GRAB] <novel>; [FIND] <table>; [PUTBACK] <novel> <table>; [GRAB] <novel>; "
        "[WALK] <bathroom>; [PUTOBJBACK] <novel>"
    )
    assert simulation.table("steps")["onto_id"].iloc[-1] == 21
    assert simulation.resident().room == "diningroom"


@pytest.mark.parametrize(
    "heading",
    ["Watch TV\n", "Watch TV\nAt 7:30 I do this:\n\n\n", "Watch TV\nI sit (on the <sofa>).\n\n\n"],
)
@pytest.mark.parametrize("home", [HOME, FLAT], ids=["its own", "another"])
def test_a_program_runs_under_its_title_in_any_home(heading, home):
    steps = "[WALK] <home_office> (1.3)\n[FIND] <couch> (1.10) [0]\n[SIT] <couch> (1.10) [1]"
    simulation = acted(heading + steps, home)
    assert simulation.table("activities")["activity"].tolist() == ["watch_tv"]
    assert home.room(simulation.resident().room).kind == "livingroom"


@pytest.mark.parametrize(
    ("script", "home"),
    [("sleep", None), ("step_numbers", None), ("floor", "floor_graph"), ("wrapped_graph",) * 2],
)
def test_every_step_of_these_runs(tmp_path, script, home):
    home = CASES / f"{home}.json" if home else FLAT
    steps = dwellsim.run(CASES / f"{script}.txt", home, tmp_path / "out").table("steps")
    assert steps["outcome"].tolist() == ["done"] * len(
        (CASES / f"{script}.txt").read_text().splitlines()
    )
    assert script != "floor" or steps["onto"].iloc[-1] == "floor"


def test_a_home_without_floor_tiles_has_a_floor_too():
    simulation = acted("[walk] <book>; [grab] <book>; [find] <floor>; [put] <book> <floor>", FLAT)
    assert changes(simulation)[-1][1] == "PUT_DOWN"


def test_real_programs_end_in_the_executors_states(shared_data):
    found = list(programs.programs(shared_data / "virtualhome/programs.tar.xz", every=12))
    assert len(found) > 10
    assert [programs.difference(*program) for _, *program in found] == [None] * len(found)
