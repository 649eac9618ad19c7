import hashlib
import json
import lzma
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.engine.test_invariants import check_paths

import dwellsim
from dwellsim import InputError, generate_home, load_home
from dwellsim.home.catalogue import catalogue
from dwellsim.home.model import OUTSIDE, Home, Rect, Room, is_obstacle
from dwellsim.sensors.layouts import corner_sensors

FLAT = Path(__file__).parents[2] / "configs/homes/flat.yaml"
DATA = Path(__file__).parents[1] / "data"
TWO_ROOMS = """\
rooms:
  kitchen: {at: [0, 0], size: [4, 3]}
  bedroom: {at: [4, 0], size: [4, 4]}
doors:
  - [kitchen, bedroom]
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="home.yaml"):
        (tmp_path / name).write_text(text)
        return load_home(tmp_path / name)

    return load


@given(st.integers(0, 10**9), st.integers(0, 4))
def test_a_generated_home_is_whole_and_furnished(seed, bedrooms):
    home = generate_home(seed, bedrooms)
    assert not home.unreachable_rooms()
    assert sum(room.kind == "bedroom" for room in home.rooms) == bedrooms
    kinds = Counter(thing.kind for thing in home.objects)
    assert kinds["bed"] == max(bedrooms, 1)
    assert {"toilet", "shower", "fridge", "stove", "sink", "sofa"} <= set(kinds)
    halls = [room.bounds for room in home.rooms if room.kind in ("hall", "entrance")]
    assert max(max(hall.width, hall.depth) for hall in halls) < 6.51
    for room in home.rooms:
        boxes = [o.footprint for o in home.contents[room.name] if is_obstacle(o, room)]
        for number, box in enumerate(boxes):
            assert room.bounds.grown(0.01).contains(*box[:2])
            assert room.bounds.grown(0.01).contains(*box[2:])
            assert not any(box.grown(-0.01).overlaps(other) for other in boxes[:number])


def test_generated_homes_have_every_kind_of_room():
    homes = [generate_home(seed) for seed in range(60)]
    kinds = {room.kind for home in homes for room in home.rooms}
    assert {"studio", "hall", "stairs", "office", "diningroom", "laundry", "toilet"} <= kinds
    assert any(sum(room.kind == "bathroom" for room in home.rooms) == 2 for home in homes)
    assert len({tuple(room.bounds for room in home.rooms) for home in homes}) == 60
    # Plans differ in which rooms are joined, and not only in their sizes.
    assert len({frozenset(doorway.rooms for doorway in home.doorways) for home in homes}) > 45
    second_doors = {doorway.rooms[1] for home in homes for doorway in home.outer_doors[1:]}
    assert second_doors == {OUTSIDE, "balcony"}


def test_a_floor_plan_keeps_the_furniture_that_the_release_gave_it():
    objects = load_home(FLAT).objects
    text = str([(thing.id, thing.kind, thing.centre) for thing in objects])
    assert hashlib.md5(text.encode()).hexdigest()[:8] == "35f52507"


def test_the_sensors_table_says_which_contacts_are_on_outer_doors():
    sensors = dwellsim.simulate(home=DATA / "balcony.yaml", days=1).table("sensors")
    outer = ["binary_sensor.front_door", "binary_sensor.balcony_door"]
    assert list(sensors["sensor"][sensors["outer_door"]]) == outer


def test_a_listed_sensor_that_nothing_sets_off_is_named(caplog):
    idle = {"kind": "motion", "room": "hall", "sensitivity": 0, "name": "numb"}
    dwellsim.simulate(home=FLAT, days=1, sensors=[{"kind": "door", "object": "fridge"}, idle])
    assert [message.split(" never")[0] for message in caplog.messages] == [
        "The motion sensor numb in the hall"
    ]


@pytest.mark.parametrize("name", ["sweet_home.xml", "plan.sh3d", "plan.txt"])
def test_another_programs_file_is_refused_with_the_formats_that_are_read(tmp_path, name):
    contents = {"plan.sh3d": b"PK\x03\x04\xff", "plan.txt": b"room,x,y\nkitchen,0,0"}
    (tmp_path / name).write_bytes(contents.get(name) or (DATA / name).read_bytes())
    with pytest.raises(InputError, match=r"floor plan in YAML.*VirtualHome graph"):
        load_home(tmp_path / name)


def test_a_floor_plan_is_furnished_by_type_unless_furniture_is_given():
    home = load_home(FLAT)
    assert home.find("bed", "bedroom") and home.find("fridge", "kitchen")
    given = {o.kind for o in home.contents["box room"] if is_obstacle(o, home.room("box room"))}
    assert given == {"desk", "chair", "bookshelf"}
    assert home == load_home(FLAT)


def test_a_plan_without_a_front_door_gets_one(load):
    assert load(TWO_ROOMS).front_door.rooms == ("kitchen", OUTSIDE)


def test_furniture_stands_where_it_is_put(load):
    home = load(TWO_ROOMS.replace("[4, 4]}", "[4, 4], furniture: [{kind: Couch, at: [6, 3.5]}]}"))
    sofa = home.find("sofa")[0]
    assert (sofa.centre[::2], sofa.facing) == ((6, 3.5), 180)


def test_stairs_lead_to_another_storey(load, tmp_path):
    load(
        "rooms:\n"
        "  living room: {at: [0, 0], size: [5, 4]}\n"
        "  stairs: {at: [5, 0], size: [4, 1]}\n"
        "  bedroom: {at: [5, 1], size: [4, 4], storey: 1}\n"
        "doors: [[living room, stairs], [stairs, bedroom]]\n"
    )
    dataset = dwellsim.generate(tmp_path / "out", home=tmp_path / "home.yaml", days=2)
    check_paths(dataset.episode(0).home, dataset.trace(0))
    assert {"go_upstairs", "go_downstairs"} <= set(dataset.table("activities")["activity"])
    assert dataset.table("positions")["y"].max() == pytest.approx(2.8)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  - [kitchen, bedroom]\n", "  []\n", r"line 3: 'bedroom' cannot be reached"),
        ("kitchen, bedroom]", "kitchen, bedrom]", r"line 5: .*did you mean 'bedroom'"),
        ("size: [4, 3]", "sise: [4, 3]", r"line 2: .*did you mean 'size'"),
        ("at: [4, 0]", "at: [3, 0]", r"line 3: 'bedroom' overlaps 'kitchen'"),
        ("at: [4, 0]", "at: [5, 0]", r"line 5: .*share no wall"),
        ("[4, 3]}", "[4, 3], furniture: [frige]}", r"line 2: .*did you mean 'fridge'"),
        ("[4, 3]}", "[1, 1], furniture: [sofa]}", r"line 5: .*share no wall"),
        ("[4, 3]}", "[4, 3], type: kichen}", r"line 2: .*did you mean 'kitchen'"),
        ("[4, 3]}", "[4, wide]}", r"line 2: .*number.*'wide'"),
        ("[4, 3]}", "[4, 3]", r"line \d: not valid YAML"),
        ("  bedroom:", "  kitchen:", r"line 3: 'kitchen' is given twice"),
        ("doors:", "sensors: [{kind: door, object: bed}]\ndoors:", r"line 4: .*lacks CAN_OPEN"),
        ("doors:", f"deep: {'[' * 30}{']' * 30}\ndoors:", r"nested deeper than 20"),
    ],
)
def test_a_wrong_plan_is_refused_with_its_line(load, old, new, message):
    with pytest.raises(InputError, match=rf"home.yaml.*{message}"):
        load(TWO_ROOMS.replace(old, new))


def test_aliases_cannot_make_a_small_file_huge(load):
    lines = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    with pytest.raises(InputError, match="more than 200,000 values"):
        load("\n".join(["a0: &a0 [1]", *lines]))


@given(
    st.integers(0, len(TWO_ROOMS)), st.integers(0, 6), st.text("[]{}:,-.&*!#\n 019aé", max_size=5)
)
def test_a_damaged_plan_loads_or_is_refused_cleanly(tmp_path_factory, at, lost, typed):
    path = tmp_path_factory.getbasetemp() / "damaged.yaml"
    path.write_text(TWO_ROOMS[:at] + typed + TWO_ROOMS[at + lost :], encoding="utf-8")
    try:
        assert not load_home(path).unreachable_rooms()
    except InputError as error:
        assert "damaged.yaml" in str(error)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Master Bath", "bathroom"),
        ("bedroom 2", "bedroom"),
        ("LivingRoom", "livingroom"),
        ("upstairs hall", "hall"),
        ("walk-in closet", "storage"),
        ("kitchen door", "kitchen"),
        ("Küche", "kitchen"),
        ("Area 51", None),
    ],
)
def test_a_rooms_type_follows_from_its_name(name, kind):
    assert catalogue().room_kind(name) == kind


@pytest.mark.parametrize(("depth", "count"), [(6, 1), (6.1, 2), (12, 2), (12.1, 3)])
def test_the_papers_placement_goes_by_area(depth, count):
    room = Room(1, "kitchen", "kitchen", Rect(0, 0, 5, depth))
    sensors = corner_sensors(Home("home", (room,), (), ()), room)
    corners = {(x, 2.2, round(z, 3)) for x in (0.3, 4.7) for z in (0.3, depth - 0.3)}
    assert len({sensor.position for sensor in sensors} & corners) == len(sensors) == count


def test_a_week_runs_in_every_virtualhome_graph(shared_data, tmp_path):
    graphs = sorted(shared_data.glob("virtualhome/*/*.json.xz"))
    assert graphs
    for graph in graphs:
        dataset = dwellsim.generate(
            tmp_path / graph.name, home=graph, days=7, residents=[{"typical": True}]
        )
        home = dataset.episode(0).home
        assert len(home.doorways) == len(home.rooms)  # A tree, and the front door.
        check_paths(home, dataset.trace(0))
        assert 1500 < len(dataset.table("events")) / 7 < 8000
        watched = set(dataset.table("sensors").query("kind == 'door'")["object"])
        assert {"fridge", "door"} <= watched and not {"book", "curtains"} & watched


def test_a_graph_with_a_walled_in_room_names_it(shared_data, load):
    graph = json.loads(
        lzma.decompress((shared_data / "virtualhome/apartments/scene1.json.xz").read_bytes())
    )
    graph["nodes"] = [node for node in graph["nodes"] if node["id"] != 54]
    with pytest.raises(InputError, match=r"graph\.json: 'bathroom' cannot be reached"):
        load(json.dumps(graph), "graph.json")


@pytest.mark.parametrize("text", ["", "[]", '{"nodes": [{"id": 1}], "edges": []}', "[" * 5000])
def test_other_json_is_not_taken_for_a_graph(load, text):
    with pytest.raises(InputError, match="not a VirtualHome graph"):
        load(text, "graph.json")


def test_a_crowd_gets_the_largest_home():
    assert generate_home(residents=6).name == "4-bedroom house"
