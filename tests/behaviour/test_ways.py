"""The shape of a day, and how households differ in the way that they do things."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.behaviour.test_people import AT_HOME, FLAT, check_invariants, live

import dwellsim
from dwellsim import InputError
from dwellsim._base.clock import DAY, DEFAULT_START
from dwellsim.behaviour.builtin import BuiltinPlanner
from dwellsim.behaviour.population import invent_household
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.behaviour.shape import options_of

ROOT = Path(__file__).parents[2]
ADULT = {"age": 70, "works": "no", **AT_HOME}
BATHROOM_DOOR = [{"kind": "door", "object": "door", "room": "bathroom", "name": "door"}]


def share_open(dataset, sensor):
    events = dataset.table("events").query("sensor == @sensor")
    lasts = events["time"].diff().shift(-1)
    return lasts[events["value"] == "OPEN"].sum() / lasts.sum() if len(events) > 2 else None


def test_a_door_is_never_shut_or_shut_when_in_use_or_always():
    never, in_use, always = (
        share_open(live(ADULT | habits, days=3, home=FLAT, sensors=BATHROOM_DOOR)[1], "door")
        for habits in (
            {"shuts_doors": False},
            {"shuts_doors": "bathroom"},
            {"shuts_doors": True, "keeps_shut": ["Bathroom"]},
        )
    )
    assert never is None and 0.85 < in_use < 0.995 and always < 0.1


def test_cupboards_are_left_open_but_never_the_fridge():
    sensors = [{"kind": "door", "object": o, "name": o} for o in ("kitchencabinet", "fridge")]
    tidy, careless = (
        live(ADULT | {"leaves_open": share}, days=4, home=FLAT, sensors=sensors)[1]
        for share in (0, 1)
    )
    assert share_open(tidy, "kitchencabinet") < 0.01 < 0.2 < share_open(careless, "kitchencabinet")
    assert share_open(careless, "fridge") < 0.01


def test_someone_can_sleep_on_the_sofa():
    spans, _ = live(ADULT | {"sleeps_on_sofa": True}, days=2, home=FLAT)
    assert set(spans.query("activity == 'sleep'")["room"]) == {"living room"}


def test_default_households_differ_in_showers_meals_and_seats():
    dataset = dwellsim.simulate(homes=30, days=14, home=FLAT, sensors=BATHROOM_DOOR)
    spans = dataset.table("activities")
    spans["minutes"] = (spans["end"] - spans["start"]) / pd.Timedelta("1min")
    showers = spans.query("activity == 'shower'").groupby("episode")["minutes"]
    assert showers.size().min() <= 4 and showers.size().max() >= 14
    assert showers.median().max() > 2.5 * showers.median().min()
    cooked = spans[spans["activity"].str.startswith("cook_")].groupby("episode")["minutes"].sum()
    assert cooked.max() > 14 * 45 and cooked.reindex(range(30), fill_value=0).min() < 14 * 5
    meals = dataset.table("positions").query("activity.str.startswith('eat_') and exertion < 1")
    on_sofas = meals["seat_id"].isin([sofa.id for sofa in dataset.episode(0).home.find("sofa")])
    shares = on_sofas.groupby(meals["episode"]).mean()
    assert shares.min() < 0.1 and shares.max() > 0.5


def test_the_television_stays_on_during_a_short_break():
    _, dataset = live(ADULT | {"patience": 1, "likes": {"watch_tv": 50}}, days=8, home=FLAT)
    spells = (dataset.table("activities")["activity"] == "watch_tv").sum()
    assert len(dataset.table("states").query("object == 'tv' and state == 'ON'")) < 0.8 * spells


def test_every_outer_door_is_used(tmp_path):
    (tmp_path / "home.yaml").write_text(
        FLAT.read_text().replace("rooms:", "rooms:\n  balcony: {at: [1.5, 9.8], size: [4, 1.5]}")
        + "  - [living room, balcony]\n  - [kitchen, outside]\n"
    )
    for seed in range(3):
        spans, dataset = live(ADULT, days=20, home=tmp_path / "home.yaml", seed=seed)
        home, states = dataset.episode(0).home, dataset.table("states")
        outer = [d.object for d in home.doorways if {"outside", "balcony"} & set(d.rooms)]
        assert len(outer) == 3 and states["object_id"].value_counts()[outer].min() >= 4
        rooms = spans.query("activity in ['leave_home', 'enter_home']")["room"].to_numpy()
        assert (rooms[1::2] == rooms[:-1:2][: len(rooms) // 2]).all()  # Back by the same door.
        check_invariants(dataset)


def test_a_config_changes_the_shape_of_the_day(tmp_path):
    (tmp_path / "own.yaml").write_text("stretch: {minutes: 3, rooms: {bedroom: 1}}")
    (tmp_path / "c.yaml").write_text(
        "activities: own.yaml\ndays: 6\nday:\n  waking: [stretch]\n  washing: []\n"
        "  evening:\n    - 100%: shave\n"
    )
    person = ADULT | {"night_trips": 0, "bad_nights": 0, "likes": {"shave": 1}}
    spans = dwellsim.simulate(tmp_path / "c.yaml", residents=[person]).table("activities")
    names = spans["activity"][spans["activity"] != "move_between_rooms"]
    assert set(names[names.shift() == "wake_up"]) == {"stretch"}
    assert (names[names.shift(-1) == "go_to_sleep"] == "shave").mean() > 0.7
    assert "brush_teeth" not in set(names)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("evening: [toilet, showr]", "line 2: unknown activity 'showr'; did you mean 'shower'"),
        ("evening: ['150%: shower']", "line 2: .*not of the form"),
        ("evening: [away]", "line 2: away cannot be listed"),
        ("evenig: []", "did you mean 'evening'"),
    ],
)
def test_a_wrong_shape_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(f"day:\n  {text}\n")
    with pytest.raises(InputError, match=message):
        dwellsim.simulate(tmp_path / "c.yaml", days=1)


@given(st.text(alphabet="ab 5%:|\n", max_size=12))
def test_an_item_is_read_or_refused(text):
    try:
        options = options_of(text)
    except ValueError:
        return
    assert all(name == name.strip() != "" and 0 <= (chance or 0) <= 1 for name, chance in options)


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_schedules_have_no_gap_and_outings_are_whole(seed, residents):
    home, people = dwellsim.load_home(FLAT), invent_household(seed, residents)
    planner = BuiltinPlanner(home, people, built_in_recipes(), seed, DEFAULT_START)
    for schedule in planner.schedules(20):
        names, starts, ends, _ = zip(*schedule, strict=True)
        assert starts[0] == 0 and ends[-1] >= 20 * DAY and starts[1:] == ends[:-1]
        assert all(start <= end for start, end in zip(starts, ends, strict=True))
        outings = [name for name in names if name in ("leave_home", "away", "enter_home")]
        assert outings == ["leave_home", "away", "enter_home"] * (len(outings) // 3)


def test_the_shipped_table_is_what_the_script_derives(shared_data):
    script = ROOT / "benchmarks" / "derive_time_use.py"
    command = [sys.executable, script, shared_data / "time_use" / "diaries.csv.xz"]
    derived = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert derived == (ROOT / "orchestrator/dwellsim/behaviour/time_use.yaml").read_text()
