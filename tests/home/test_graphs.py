"""VirtualHome graphs with odd or missing parts."""

import json
import lzma

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from dwellsim import InputError, Simulation, load_home


def node(id, name, centre, size, **more):
    box = {"center": centre, "size": size}
    return {"id": id, "class_name": name, "bounding_box": box, "properties": [], **more}


def two_rooms():
    nodes = [
        node(11, "kitchen", [2.5, 1.25, 2.5], [5.5, 3, 5.5], category="Rooms"),
        node(12, "bedroom", [7.5, 1.25, 2.5], [5.5, 3, 5.5], category="Rooms"),
        node(13, "doorjamb", [5, 1, 2.5], [0.12, 2, 0.93]),
        node(14, "bed", [8.5, 0.3, 1], [2, 0.6, 1.6], properties=["SITTABLE", "LIEABLE"]),
        node(15, "pillow", [9, 0.7, 1], [0.4, 0.1, 0.4], properties=["GRABBABLE"]),
    ]
    return {"nodes": nodes, "edges": [{"from_id": 15, "to_id": 14, "relation_type": "ON"}]}


@pytest.fixture(scope="module")
def load(saved):
    return lambda graph, name="flat.json": load_home(saved(json.dumps(graph), name))


@pytest.mark.parametrize("name", ["flat", "flat.txt", "flat.JSON", "flat.yaml"])
def test_a_graph_is_known_by_what_it_holds(load, name):
    assert load(two_rooms(), name) == load(two_rooms())


@pytest.mark.parametrize(
    ("index", "change"),
    [(0, {"category": "rooms"}), (4, {"category": "Rooms"}), (2, {"properties": None})],
)
def test_an_odd_field_changes_nothing(load, index, change):
    graph = two_rooms()
    graph["nodes"][index] |= change
    assert load(graph) == load(two_rooms())


def test_an_object_that_fell_out_of_the_scene_is_where_its_edges_say(load):
    graph = two_rooms()
    graph["nodes"][4]["bounding_box"]["center"][1] = -50_000
    assert load(graph).object(15).centre == (8.5, 0.3, 1)
    del graph["edges"]
    assert 15 not in load(graph).object_index


@pytest.mark.parametrize(
    ("index", "change", "message"),
    [
        (4, {"id": 14}, "bed and pillow share the id 14"),
        (1, {"class_name": "outside"}, "room 12 needs another name"),
        (1, {"bounding_box": None}, r"bedroom \(12\) has no bounding_box"),
        (3, {"id": "bed"}, r"whole number, not 'bed', at nodes\[3\]"),
    ],
)
def test_a_fault_names_its_node(load, index, change, message):
    graph = two_rooms()
    graph["nodes"][index] |= change
    with pytest.raises(InputError, match=rf"flat\.json: .*{message}"):
        load(graph)


def test_a_turned_and_moved_apartment_keeps_its_doorways(shared_data, load):
    paths = sorted((shared_data / "virtualhome").glob("*/*.json.xz"))
    assert paths
    for path in paths:
        graph = json.loads(lzma.decompress(path.read_bytes()))
        for box in (node["bounding_box"] for node in graph["nodes"]):
            x, y, z = box["center"]
            box.update(center=[z + 40.13, y, -x - 7.7], size=box["size"][::-1])
        turned, upright = (
            {frozenset(d.rooms) for d in home.doorways} for home in (load(graph), load_home(path))
        )
        assert turned == upright, path


_NUMBERS = st.sampled_from([0, 0.1, 1, 2.5, 5, 7.5, 90, -3, 1e9, float("nan")])
_POINTS = st.lists(_NUMBERS, min_size=3, max_size=3)
_CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "class_name": st.sampled_from(["", "floor", "door", "doorjamb", "kitchen", "outside"]),
        "category": st.sampled_from(["Rooms", None]),
        "bounding_box": st.none() | st.fixed_dictionaries({"center": _POINTS, "size": _POINTS}),
    },
)
_EDGES = st.fixed_dictionaries(
    {
        "from_id": st.integers(10, 15),
        "to_id": st.integers(10, 15),
        "relation_type": st.sampled_from(["ON", "INSIDE"]),
    }
)


@settings(max_examples=150, phases=[Phase.generate])
@given(st.dictionaries(st.integers(0, 4), _CHANGES, max_size=2), st.lists(_EDGES, max_size=4))
def test_any_graph_can_be_walked_through_or_is_refused(load, changes, edges):
    graph = two_rooms()
    graph["edges"] += edges
    for index, change in changes.items():
        graph["nodes"][index] |= change
    try:
        home = load(graph)
    except InputError as error:
        assert error.file
        return
    simulation = Simulation(home)
    for room in home.rooms:
        simulation.do("walk", room.name)
        assert simulation.resident().room == room.name
