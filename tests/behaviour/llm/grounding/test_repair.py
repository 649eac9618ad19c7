from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dwellsim import Simulation, load_home
from dwellsim._base.clock import HOUR, MINUTE, clock_text
from dwellsim.behaviour.llm.grounding.dayfile import read_draft
from dwellsim.behaviour.llm.grounding.result import StepStatus
from dwellsim.engine.script import NONE, VERBS, Verb
from dwellsim.home.generator import generate_home


@pytest.fixture
def ground(grounder, flat):
    return lambda text: grounder.ground(read_draft(text), flat)


def acts(grounded, home, walks=False):
    """Such as "putin milk fridge"."""
    return [
        " ".join(
            [Verb(step["verb"]).name.lower()]
            + [home.objects[i].kind for i in (step["target"], step["onto"]) if i != NONE]
        )
        for step in grounded.script.steps
        if walks or step["verb"] != Verb.WALK
    ]


def performed(script, home, seed=5):
    """A simulation that has run the script. Every step must have had an effect."""
    simulation = Simulation(home, seed=seed)
    simulation.run(script)
    assert set(simulation.table("steps")["outcome"]) == {"done"}
    return simulation


def test_a_missing_open_and_grab_are_inserted_and_the_fridge_is_shut_again(ground, flat):
    grounded = ground("[put] <milk> <kitchencounter> (kitchen)")
    assert acts(grounded, flat) == [
        "open fridge",
        "grab milk",
        "close fridge",
        "put milk kitchencounter",
    ]
    assert "line 1: inserted [open] <fridge>" in str(grounded.report)


def test_a_sitter_stands_up_and_walks_and_returns_to_the_seat(ground, flat):
    grounded = ground(
        "[sit] <sofa> (living room)\n[switchon] <tv>\n[lookat] <tv>\n[switchoff] <tv>"
    )
    assert acts(grounded, flat, walks=True)[1:8] == [
        "sit sofa",
        "standup",
        "walk tv",
        "switchon tv",
        "walk sofa",
        "sit sofa",
        "lookat tv",
    ]


def test_a_third_thing_frees_the_hand_whose_thing_is_not_wanted(ground, flat):
    steps = "[grab] <toothbrush>\n[grab] <towel>\n[grab] <soap>\n[put] <toothbrush> <sink>"
    assert acts(ground(steps), flat)[2:4] == ["put towel bathroomcounter", "grab barsoap"]


def test_the_stove_is_switched_off_unless_that_is_intended(ground, flat):
    day = "18:00 - 18:20, kitchen: cooking\n[switchon] <oven>{}\n"
    day += "18:20 - 19:00, bedroom: rest\n[sit] <bed>"
    assert performed(ground(day.format("")).script, flat).states("stove") >= {"OFF"}
    assert performed(ground(day.format(" # intended")).script, flat).states("stove") >= {"ON"}


def test_what_the_next_activity_switches_off_stays_on_until_then(ground, flat):
    grounded = ground(
        "18:00 - 18:20, kitchen: cooking\n[switchon] <stove>\n"
        "18:20 - 19:00, kitchen: dinner\n[switchoff] <stove> (18:30 - 18:30)"
    )
    assert grounded.report.counts == {StepStatus.KEPT: 2}
    assert acts(grounded, flat).count("switchoff stove") == 1


@pytest.mark.parametrize(
    "name", ["pen", "pin", "pencil", "can", "tower", "stone", "cloak", "cable"]
)
def test_a_thing_that_the_home_lacks_does_not_become_another(ground, flat, name):
    grounded = ground(f"[grab] <{name}> (kitchen)")
    assert grounded.report.counts == {StepStatus.DROPPED: 1}
    assert f"line 1: [grab] <{name}>: dropped" in str(grounded.report)


@pytest.mark.parametrize(
    ("written", "done"),
    [
        ("[grab] <pan>", "grab fryingpan"),
        ("[Pick up] <the non-stick skillet>", "grab fryingpan"),
        ("[grab] <toothbursh>", "grab toothbrush"),
        ("[turn on] <ceiling light>", "switchon lightswitch"),
        ("[swichon] <electrickettle>", "switchon kettle"),
        ("[open] <tap>", "switchon faucet"),
        ("[sit] <dining table>", "sit chair"),
        ("[put] <plate> <refrigerator>", "putin plate fridge"),
        ("[sleep]", "lie bed"),
        ("[wash] <hands>", "stay sink"),
    ],
)
def test_other_words_keep_their_meaning(ground, flat, with_model, written, done):
    grounded = ground(f"12:00 - 12:10, kitchen: lunch\n{written}")
    assert done in acts(grounded, flat)
    assert grounded.report.counts == {StepStatus.ADAPTED: 1}


def test_a_step_without_effect_is_not_counted_as_kept(ground):
    report = ground("[standup]\n[grab] <fridge>\n[teleport] <sofa>\n[walk] <sofa>").report
    assert report.counts == {
        StepStatus.NEEDLESS: 1,
        StepStatus.MIMED: 1,
        StepStatus.DROPPED: 1,
        StepStatus.KEPT: 1,
    }
    assert report.kept == 1


def test_equal_and_overlapping_times_are_spread_in_the_written_order(ground):
    steps = ground(
        "13:00 - 13:10, kitchen: lunch\n[touch] <sink> (13:05 - 13:09)\n"
        "[touch] <stove> (13:05 - 13:05)\n[touch] <fridge> (13:02 - 13:03)"
    ).script.steps
    touches = steps[steps["verb"] == Verb.TOUCH]
    assert touches["line"].tolist() == [2, 3, 4]
    assert {clock_text(start - 0.49 * MINUTE) for start in touches["start"]} == {"13:05"}
    assert (touches["start"][1:] - touches["start"][:-1]).min() > 5000


def test_a_day_is_spent_in_bed_then_out_and_ends_after_midnight(ground, flat):
    grounded = ground(
        "07:00 - 07:30, kitchen: eating_breakfast\n[sit] <chair> (07:01 - 07:30)\n"
        "23:00 - 06:00, bedroom: sleeping\n[sit] <bed> (23:55 - 00:05)\n"
        "[touch] <pillow> (0:05 - 0:06)"
    )
    simulation = performed(grounded.script, flat)
    spans = simulation.table("activities")
    assert spans["activity"].tolist() == [
        *("go_to_sleep", "sleep", "eat_breakfast", "leave_home", "away", "enter_home", "sleep")
    ]
    assert (spans["end"].max() - spans["start"].min()).total_seconds() == pytest.approx(
        30 * HOUR / 1000, abs=30
    )
    assert simulation.resident().posture == "lying"


@cache
def some_home(seed):
    return generate_home(seed, None, 1)


ROOMS = ["kitchen", "bedroom", "bathroom", "livingroom", "office", "toilet", "garage", "outside"]
NAMES = "fridge milk mug plate sink stove door sofa bed chair book closet clothesshirt tv floor "
NAMES += "kitchencabinet microwave toilet lamp pen hands bathroom outside dishbowl"
STEPS = st.tuples(
    st.sampled_from([*VERBS, "grab", "put", "putin", "read", "sleep", "fly"]),
    st.lists(st.sampled_from(NAMES.split()), min_size=1, max_size=2) | st.just([]),
    st.integers(-3, 40),
)
ACTIVITIES = st.tuples(
    st.sampled_from(["sleep", "cooking", "x (y) | #z"]),
    st.sampled_from(ROOMS),
    st.sampled_from([-10, 20, 30, 300]),
    st.lists(STEPS, min_size=1, max_size=30),
)


@given(st.integers(0, 3), st.integers(0, 23), st.lists(ACTIVITIES, min_size=1, max_size=5))
def test_any_routine_executes_and_every_step_is_accounted_for(grounder, seed, hour, activities):
    lines, start = [], hour * HOUR
    for name, room, advance, steps in activities:
        lines.append(f"{clock_text(start)} - {clock_text(start + 30 * MINUTE)}, {room}: {name}")
        for verb, names, minute in steps:
            objects = " ".join(f"<{name}>" for name in names)
            lines.append(f"[{verb}] {objects} ({clock_text(start + minute * MINUTE)})")
        start += advance * MINUTE
    home = some_home(seed)
    grounded = grounder.ground(read_draft("\n".join(lines)), home)
    assert grounded.report.counts.total() == len(lines) - len(activities)
    direct = performed(grounded.script, home).table("states")
    printed = performed(str(grounded), home).table("states")
    assert printed[["object", "state"]].equals(direct[["object", "state"]])


def test_real_days_execute_everywhere_and_are_mostly_kept_at_home(
    grounder, shared_data, with_model
):
    days = sorted((shared_data / "llm_routines" / "days").glob("*.txt"))
    drafts = [read_draft(day.read_text()) for day in days]
    for scene in (1, 2, 3, 4):
        home = load_home(shared_data / "virtualhome" / "apartments" / f"scene{scene}.json.xz")
        results = [grounder.ground(draft, home) for draft in drafts]
        for grounded in results:
            performed(grounded.script, home)
        if scene == 1:
            kept = sum(grounded.report.kept for grounded in results)
            assert kept >= 0.9 * sum(len(draft.steps) for draft in drafts)
