"""Written scripts, and the engine's verbs."""

from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.home.test_homes import FLAT

from dwellsim import InputError, Simulation, load_home
from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim.engine.script import USAGE, VERBS
from dwellsim.engine.text import parse_script

HOME = load_home(FLAT)


def acted(script, residents=1):
    simulation = Simulation(HOME, residents)
    simulation.run(script.replace("; ", "\n"))
    return simulation


def test_a_walk_to_the_fridge_is_sensed():
    simulation = Simulation(HOME)
    simulation.add_sensor("door", object="fridge", name="fridge")
    simulation.add_sensor("motion", room="kitchen", name="kitchen", sensitivity=2)
    simulation.add_sensor("motion", room="bedroom", name="bedroom", sensitivity=2, range=2)
    simulation.do("walk", "fridge")
    simulation.do("open", "fridge")
    events = simulation.events()
    assert events[["sensor", "value"]].head(2).to_numpy().tolist() == [
        ["kitchen", "ON"],
        ["fridge", "OPEN"],
    ]
    assert "bedroom" not in set(events["sensor"])
    assert simulation.states("fridge") == {"OPEN"}


def test_things_are_carried_and_put_away():
    simulation = acted("[walk] <fridge>; [open] <fridge>; [grab] <milk>; [drink] <milk>")
    assert simulation.resident().holding == ("milk",)
    simulation.run("[walk] <desk>\n[put] <milk> <desk>\n[walk] <kitchen>\n[walk] <milk>")
    assert (simulation.resident().room, simulation.resident().holding) == ("box room", ())
    simulation.run("[grab] <milk>\n[walk] <fridge>\n[putback] <milk> <fridge>\n[close] <fridge>")
    with pytest.raises(InputError, match="inside the closed fridge"):
        simulation.do("grab", "milk")


def test_postures_follow_the_verbs():
    simulation = acted("[walk] <bed>")
    for verb, objects, posture in [
        ("sit", ["bed"], "sitting"),
        ("lie", ["bed"], "lying"),
        ("standup", [], "standing"),
        ("sit", ["bed"], "sitting"),
        ("walk", ["kitchen"], "standing"),
    ]:
        simulation.do(verb, *objects)
        assert simulation.resident().posture == posture


def test_running_is_quicker_and_walking_towards_stops_short():
    walk, run = (acted(f"[{verb}] <sofa>").table("steps") for verb in ("walk", "run"))
    assert run["end"][0] < walk["end"][0]
    start, moved = Simulation(HOME).resident(), acted("[walktowards] <sofa>").resident()
    assert abs(complex(moved.x - start.x, moved.z - start.z)) == pytest.approx(1, abs=0.05)


def test_walking_forward_follows_the_heading_and_stops_at_a_wall():
    start = Simulation(HOME).resident()
    ahead = acted("[walkforward]").resident()
    assert (ahead.x, ahead.z) == pytest.approx((start.x, start.z + 1))
    east = acted("[turnright]; " * 4 + "[turnleft]; [walkforward]; [walkforward]").resident()
    assert (east.room, east.z) == ("hall", pytest.approx(start.z))
    assert start.x < east.x < HOME.room("hall").bounds.x1


def test_a_shut_door_hides_the_room_behind_it():
    def firings(door):
        simulation = acted(f"[walk] <bathroom>; {door}; [walk] <sink>")
        doorway = next(d for d in HOME.doorways if "bathroom" in d.rooms)
        simulation.add_sensor("motion", room="hall", at=doorway.beside("hall", 0.05), range=4)
        simulation.wait(600)
        events = simulation.events()
        return (events["step"] == 3).sum()

    assert firings("[lookat] <toilet>") > 20
    assert firings("[close] <door>") == 0


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("[open] <fridge>", "line 1: .*out of reach, in the kitchen"),
        ("[walk] <fridge>; [grab] <fridge>", "line 2: .*not GRABBABLE"),
        ("[walk] <fridge>; [close] <fridge>", "line 2: .*already closed"),
        ("[walk] <fridge>; [sit] <fridge>", "line 2: .*not SITTABLE"),
        ("[walk] <tv>; [switchon] <tv>; [switchon] <tv>", "line 3: .*already on"),
        ("[walk] <sink>; [put] <plate> <sink>", "line 2: .*not being held"),
        (
            "[walk] <bed>; [grab] <pillow>; [grab] <book>; [open] <closet>",
            "line 4: .*both are full",
        ),
        ("[walk] <bed>; [grab] <book>; [drink] <book>", "line 3: .*not a drink"),
        ("[walk] <bed>; [grab] <book>; [putin] <book> <closet>", "line 3: .*closet is closed"),
        ("[walk] <frige>", "line 1: .*did you mean 'fridge'"),
        ("[touch] <outlet>", "line 1: unknown object 'outlet'; (?!.*outside)"),
        ("[open] <dishwasher>", "line 1: .*this home has none"),
        ("[walk] <sofa>; [swichon] <tv>", "line 2: .*did you mean 'switchon'"),
        ("[walk] <fridge> (999)", "line 1: no <fridge> has the id 999"),
        ("[walk] <sofa>; sit on the sofa", "line 2: cannot read"),
        ("[put] <book>", "line 1: .*takes 2"),
        ("[walk] <sofa> (25:00 - 25:01)", "line 1: .*not a time of day"),
        ("[walk] <sofa> (08:10 - 08:00)", "line 1: .*before it starts"),
        ("# nothing", "has no steps"),
        ("lunch:; reading:; [walk] <sofa>", "line 1: this activity has no steps"),
    ],
)
def test_a_wrong_step_names_its_line_and_cause(script, message):
    with pytest.raises(InputError, match=message):
        acted(script)


def test_a_seat_for_one_does_not_take_two():
    with pytest.raises(InputError, match=r"line 2: .*no free place"):
        acted(
            "<char0> [walk] <toilet> | <char1> [walk] <toilet>; "
            "<char0> [sit] <toilet> | <char1> [sit] <toilet>",
            2,
        )


def test_timed_steps_keep_the_clock_over_midnight():
    script = parse_script(
        "Monday:\n22:50 - 23:00, bedroom: reading\nStep 1: [walk] <bed> (22:50 - 22:51)\n"
        "23:00 - 07:00, bedroom: sleep\n[lie] <bed> (23:00 - 7:00)\n[standup] (7:00 - 7:01)",
        HOME,
    )
    assert script.steps["start"].tolist() == [22 * HOUR + 50 * MINUTE, 23 * HOUR, DAY + 7 * HOUR]
    simulation = Simulation(HOME)
    simulation.run(script)
    activities = simulation.table("activities")
    assert activities["activity"].tolist() == ["reading", "sleep"]
    assert activities["end"].iloc[-1] == pd.Timestamp("2024-01-02 07:01")


def test_an_activitys_own_times_are_enough():
    activities = acted("23:00 - 07:00, bedroom: sleep; [walk] <bed>; [lie] <bed>").table(
        "activities"
    )
    assert (activities["end"] - activities["start"]).tolist() == [pd.Timedelta(hours=8)]


@pytest.mark.parametrize(
    "text",
    [
        "Get milk\nOpen the fridge.\n\n\n[WALK] <fridge> (1)\n[OPEN] <fridge> (1)",
        "<char0> [Walk] <fridge> ({id})\n\n  <char0>[open]<Fridge>({id})  # The last.",
        "1. [walk] <fridge>\n2. [open] <fridge>",
    ],
)
def test_other_spellings_give_the_same_steps(text):
    fields = ["verb", "target", "start"]
    steps = parse_script(text.format(id=HOME.find("fridge")[0].id), HOME).steps[fields]
    assert (
        steps.tolist()
        == parse_script("[walk] <fridge>\n[open] <fridge>", HOME).steps[fields].tolist()
    )


@given(st.lists(st.sampled_from([*"[]<>()|:-\n ,", "walk", "put", "bed", "char1", "7", "07:30"])))
def test_any_text_is_read_or_refused_cleanly(pieces):
    try:
        assert len(parse_script("".join(pieces), HOME, "script.txt").steps)
    except InputError as error:
        assert "script.txt" in str(error)


kinds = st.sampled_from(["milk", "plate", "fridge", "sofa", "book", "closet", "door", "tv", "mug"])


@given(
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from(list(VERBS)), kinds, kinds), max_size=40)
)
def test_any_steps_leave_the_world_consistent(steps):
    simulation = Simulation(HOME, 2)
    for resident, verb, *objects in steps:
        objects = objects[: USAGE[VERBS[verb]].objects[-1]]
        try:
            simulation.do("walk", (objects or ["hall"])[-1], resident=resident)
            simulation.do(verb, *objects, resident=resident)
        except InputError as error:
            assert "cannot" in str(error)
        assert len(simulation.resident(resident).holding) <= 2
    for _, changes in simulation.table("states").groupby("object_id"):
        for pair in [("OPEN", "CLOSED"), ("ON", "OFF"), ("GRABBED", "PUT_DOWN")]:
            states = changes["state"][changes["state"].isin(pair)].tolist()
            assert all(a != b for a, b in pairwise(states))
