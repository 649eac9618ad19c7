"""What must hold in every episode, over many seeded homes and households."""

import pickle
from functools import cache

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dwellsim._base.clock import DAY, DEFAULT_START, HOUR
from dwellsim.behaviour.builtin import BuiltinPlanner
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.population import invent_household
from dwellsim.behaviour.recipes import load_recipes
from dwellsim.engine.driver import Driver
from dwellsim.engine.script import Script, Step, Verb
from dwellsim.engine.trace import Outcome, Posture, join_traces
from dwellsim.home.generator import generate_home
from dwellsim.home.model import OUTSIDE, is_obstacle
from dwellsim.sensors.events import VALUES
from dwellsim.sensors.sensing import Sensing
from dwellsim.sensors.settings import SensorEntry, SensorSettings, add_sensors

DAYS = 3
households = st.tuples(st.integers(0, 10**6), st.integers(1, 6))
motions = st.sampled_from(["pir", "radius"])


def start(seed, residents):
    home = SensorSettings().fit(generate_home(seed, residents=residents))
    people = invent_household(seed, residents)
    planner = BuiltinPlanner(home, people, load_recipes(), seed, DEFAULT_START)
    return home, planner, Driver(home, [p.pace for p in people], planner.starts_at, seed)


@cache
def episode(seed, residents):
    home, planner, driver = start(seed, residents)
    return home, driver.run(planner.script(planner.schedules(DAYS)), DAYS * DAY, last=True)


def each_resident(rows):
    return [rows[rows["resident"] == resident] for resident in np.unique(rows["resident"])]


def assert_same(events, others):
    for field in ("time", "sensor", "value", "resident", "activity", "step"):
        np.testing.assert_array_equal(events[field], others[field])


def check_paths(home, trace):
    """Each span stays in its room, and rooms change only in a doorway that joins them."""
    names = list(home.room_index)
    for spans in each_resident(trace.spans):
        for begins, ends in [("start", "end"), ("x0", "x1"), ("z0", "z1")]:
            assert (spans[begins][1:] == spans[ends][:-1]).all()
        assert np.abs(spans["y0"][1:] - spans["y1"][:-1]).max() < 0.02
        metres = np.hypot(spans["x1"] - spans["x0"], spans["z1"] - spans["z0"])
        assert (metres <= 2.0 * (spans["end"] - spans["start"]) / 1000).all()
        for index, room in enumerate(home.rooms):
            own, (x0, z0, x1, z1) = spans[spans["room"] == index], room.bounds.grown(0.012)
            for x, z in [("x0", "z0"), ("x1", "z1")]:
                assert ((own[x] >= x0) & (own[x] <= x1) & (own[z] >= z0) & (own[z] <= z1)).all()
        for at in np.flatnonzero(spans["room"][1:] != spans["room"][:-1]):
            pair = {names[spans["room"][at]], names[spans["room"][at + 1]]}
            assert any(
                set(doorway.rooms) == pair
                and np.hypot(doorway.x - spans["x1"][at], doorway.z - spans["z1"][at])
                < doorway.width / 2
                for doorway in home.doorways
            )


@given(households)
def test_nobody_crosses_a_wall_or_jumps(household):
    check_paths(*episode(*household))


@given(households)
def test_walks_go_around_furniture(household):
    home, trace = episode(*household)
    walks = trace.spans[trace.spans["posture"] == Posture.WALKING]
    shares = np.linspace(0, 1, 21)[:, None]
    for index, room in enumerate(home.rooms):
        own = walks[walks["room"] == index]
        x, z = (own[f"{a}0"] + shares * (own[f"{a}1"] - own[f"{a}0"]) for a in "xz")
        for thing in (o for o in home.contents[room.name] if is_obstacle(o, room)):
            x0, z0, x1, z1 = thing.footprint
            assert not ((x > x0) & (x < x1) & (z > z0) & (z < z1)).any(), thing


@given(households)
def test_nobody_walks_through_a_shut_door(household):
    home, trace = episode(*household)
    names = list(home.room_index)
    for spans in each_resident(trace.spans):
        for at in np.flatnonzero(spans["room"][1:] != spans["room"][:-1]):
            pair = {names[spans["room"][at]], names[spans["room"][at + 1]]}
            door = home.object(next(d.object for d in home.doorways if set(d.rooms) == pair))
            swings = trace.changes[trace.changes["object"] == home.object_index[door.id]]
            before = np.count_nonzero(swings["time"] < spans["start"][at] - 2500)
            around = np.count_nonzero(swings["time"] <= spans["start"][at]) - before
            was_open = ("OPEN" in door.states or door.kind == "doorjamb") != (before % 2)
            assert was_open or around


@given(households)
def test_activities_cover_the_episode_without_gap_or_overlap(household):
    _, trace = episode(*household)
    lives = each_resident(trace.activities)
    assert len(lives) == household[1]
    for life in lives:
        assert (life["start"][0], life["end"][-1]) == (0, DAYS * DAY)
        assert (life["start"][1:] == life["end"][:-1]).all()
        assert (life["end"] > life["start"]).all()


def check_labels(trace, residents=None):
    """Whoever stays somewhere is in their label's room, in a posture that suits their label."""
    recipes = load_recipes()
    lives = (each_resident(rows)[:residents] for rows in (trace.activities, trace.spans))
    for life, spans in zip(*lives, strict=True):
        row = np.searchsorted(life["start"], spans["start"], "right") - 1
        staying = (spans["end"] - spans["start"]) / 1000 * (spans["exertion"] < 1)
        elsewhere = np.bincount(row, staying * (spans["room"] != life["room"][row]))
        standing = np.bincount(row, staying * (spans["posture"] == Posture.STANDING))
        for activity, away, up in zip(life, elsewhere, standing, strict=True):
            name = trace.activity_names[activity["activity"]]
            seconds = (activity["end"] - activity["start"]) / 1000
            assert away <= max(30, 0.2 * seconds), name
            if name in ("move_between_rooms", "go_upstairs", "go_downstairs"):
                assert up < 5, name
            elif name in recipes and recipes[name].flexible and recipes[name].needs:
                assert up <= max(90, 0.2 * seconds), name


@example((24658, 6))  # Someone lets a guest in, and then finds no free seat.
@example((24808, 6))  # With no medicine to fetch, only a task of chance leads into the room.
@given(households)
def test_a_label_is_true_of_the_body(household):
    check_labels(episode(*household)[1])


def test_someone_whose_seat_is_taken_is_labelled_as_waiting():
    home = generate_home(3, bedrooms=1)
    people = [Persona(works="home", work_days=7, outings=0)] * 4
    planner = BuiltinPlanner(home, invent_household(3, people), load_recipes(), 3, DEFAULT_START)
    toilet = next(n for n, thing in enumerate(home.objects) if thing.kind == "toilet")
    sit = Step(Verb.SIT, toilet, duration=HOUR, begins=0)
    steps = [sit._replace(resident=n, start=n * HOUR // 6) for n in range(4)]
    trace = Driver(home, [1.0] * 4).run(Script.of(steps, ("read",), strict=False), last=True)
    last = each_resident(trace.activities)[3][-1]
    assert (trace.activity_names[last["activity"]], last["start"]) == ("wait", HOUR // 2)
    driver = Driver(home, [1.0] * 4, planner.starts_at)
    check_labels(driver.run(planner.script(planner.schedules(2)), 2 * DAY, last=True))


@given(households, motions)
def test_each_binary_sensor_alternates(household, motion):
    home, trace = episode(*household)
    events = Sensing(home, motion, 0).feed(trace)
    assert len(events) > 500
    assert (np.diff(events["time"]) >= 0).all()
    for sensor in np.unique(events["sensor"]):
        own = events[events["sensor"] == sensor]
        assert (own["value"][1:] != own["value"][:-1]).all()
        if home.sensors[sensor].kind in ("motion", "pressure"):
            ons, offs = own[::2], own[1::2]
            assert VALUES[ons["value"][0]] == "ON"
            assert (offs["step"] == ons["step"][: len(offs)]).all()  # An OFF has its ON's cause.


@given(households)
def test_the_bathroom_is_used_by_one_person_at_a_time(household):
    home, trace = episode(*household)
    private = [trace.activity_names.index(name) for name in ("toilet", "shower", "bathe")]
    still = trace.spans[np.isin(trace.spans["activity"], private) & (trace.spans["exertion"] < 0.9)]
    for index, room in enumerate(home.rooms):
        if room.kind in ("bathroom", "toilet"):
            stays = np.sort(still[still["room"] == index], order="start")
            assert (stays["start"][1:] >= stays["end"][:-1]).all()


@given(households)
def test_planned_steps_are_almost_never_refused(household):
    outcomes = episode(*household)[1].steps["outcome"]
    assert (outcomes >= Outcome.NOT_GRABBABLE).mean() < 0.01


@given(households, motions, st.lists(st.integers(1, DAYS * DAY - 1), min_size=1, max_size=4))
@settings(max_examples=20)
def test_events_do_not_depend_on_where_the_trace_is_cut(household, motion, cuts):
    home, planner, driver = start(*household)
    # Random moments are mostly quiet ones, so cut in the middle of some walks too.
    walks = episode(*household)[1].spans
    walks = walks[walks["posture"] == Posture.WALKING]
    cuts = sorted({*cuts, *(int(walks["start"][cut % len(walks)]) + 150 for cut in cuts)})
    script, stretches = planner.script(planner.schedules(DAYS)), []
    for cut in [cut for cut in cuts if cut < DAYS * DAY - 12 * HOUR] + [DAYS * DAY]:
        stretches.append(driver.run(script, cut, last=cut == DAYS * DAY))
        script = Script.of([], strict=False)
    sensing = Sensing(home, motion, 0)
    pieces = np.concatenate([sensing.feed(stretch) for stretch in stretches])
    assert_same(pieces, Sensing(home, motion, 0).feed(join_traces(stretches)))


@given(households)
@settings(max_examples=10)
def test_adding_a_sensor_changes_no_other_sensors_events(household):
    home, trace = episode(*household)
    more = add_sensors(home, [SensorEntry(kind="motion", object="stove")])
    before, after = (Sensing(h, "pir", 0).feed(trace) for h in (home, more))
    assert len(after) > len(before)
    assert_same(after[after["sensor"] < len(home.sensors)], before)


def test_a_pickled_planner_and_driver_carry_on_the_same():
    _, planner, driver = start(5, 2)
    driver.run(planner.script(planner.schedules(2)), 2 * DAY)
    copies = pickle.loads(pickle.dumps((planner, driver)))
    first, second = (
        d.run(p.script(p.schedules(2)), 4 * DAY).spans for p, d in [(planner, driver), copies]
    )
    np.testing.assert_array_equal(first, second)


def naive_radius_events(home, trace):
    """The paper's rule as it is written: look at everyone every 0.2 s."""
    times = np.arange(0, trace.end, 200)
    sensors = {n: np.array(s.position) for n, s in enumerate(home.sensors) if s.kind == "motion"}
    is_on = {number: np.zeros(len(times), bool) for number in sensors}
    for spans in each_resident(trace.spans):
        position = np.column_stack(
            [np.interp(times, spans["start"], spans[f"{a}0"]) for a in "xyz"]
        )
        moved = np.append(False, np.linalg.norm(np.diff(position, axis=0), axis=1) > 0.1)
        for number, where in sensors.items():
            is_on[number][moved] |= np.linalg.norm(position[moved] - where, axis=1) <= 5.0
    return sorted(
        (int(times[at]), number, "ON" if on[at] else "OFF")
        for number, on in is_on.items()
        for at in np.flatnonzero(on != np.append(False, on[:-1]))
    )


@given(households)
@settings(max_examples=10)
def test_the_radius_sensor_equals_a_naive_sampler(household):
    home, planner, driver = start(*household)
    trace = driver.run(planner.script(planner.schedules(1)), DAY, last=True)
    events = Sensing(home, "radius", 0).feed(trace)
    found = [
        (time, sensor, VALUES[value])
        for time, sensor, value in events[["time", "sensor", "value"]].tolist()
        if home.sensors[sensor].kind == "motion"
    ]
    assert len(found) > 200
    np.testing.assert_array_equal(found, naive_radius_events(home, trace))


@given(households)
def test_a_pir_sensor_sees_nothing_through_a_wall(household):
    home, trace = episode(*household)
    events = Sensing(home, "pir", 0).feed(trace)
    names = list(home.room_index)
    for spans in each_resident(trace.spans):
        own = events[(events["resident"] == spans["resident"][0]) & (events["value"] == 0)]
        rooms = spans["room"][np.searchsorted(spans["start"], own["time"], "right") - 1]
        # A report can come a second late, so take only those of someone who had not just moved.
        earlier = spans["room"][np.searchsorted(spans["start"], own["time"] - 1500, "right") - 1]
        for sensor, room in {
            *zip(own["sensor"][rooms == earlier], rooms[rooms == earlier], strict=True)
        }:
            if home.sensors[sensor].kind == "motion":
                assert names[room] != OUTSIDE
                assert len(home.routes_from(home.sensors[sensor].room)[names[room]]) <= 2
