"""Each kind of resident, by what they do and what they never do."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tests.engine.test_invariants import check_labels, check_paths

import dwellsim
from dwellsim import InputError
from dwellsim.behaviour.recipes import built_in_recipes

FLAT = Path(__file__).parents[2] / "configs" / "homes" / "flat.yaml"
AT_HOME = {"nights_away": 0, "ill_days": 0}
FEW_SENSORS = {"sensors": [{"kind": "door", "object": "front door", "name": "front"}]}
FAMILY = [
    {"age": 36, **AT_HOME},
    {"age": 34, "works": "no", **AT_HOME},
    {"age": 14},
    {"age": 5},
    {"age": 2},
    {"age": 0},
]


def live(*residents, days=14, **keys):
    dataset = dwellsim.simulate(residents=list(residents), days=days, **(FEW_SENSORS | keys))
    spans = dataset.table("activities")
    spans["minutes"] = (spans["end"] - spans["start"]) / pd.Timedelta("1min")
    spans["hour"] = spans["start"].dt.hour + spans["start"].dt.minute / 60
    spans["day"] = (spans["start"] - spans["start"].min()).dt.days
    return spans, dataset


def is_doing(spans, resident, activities, times):
    own = spans[spans["resident"] == resident]
    return (
        own["activity"].iloc[own["start"].searchsorted(times, "right") - 1].isin(activities).values
    )


def check_invariants(dataset):
    trace = dataset.trace(0)
    check_paths(dataset.episode(0).home, trace)
    residents = len(dataset.episode(0).people)
    check_labels(trace, residents)


@pytest.fixture(scope="module")
def family():
    return live(*FAMILY, seed=4)


def test_children_do_only_what_suits_their_age(family):
    spans, dataset = family
    done = spans.groupby("resident")["activity"].agg(set)
    grown_up = {"shave", "cook_breakfast", "cook_dinner", "laundry", "desk_work", "step_out"}
    assert not (done["R4"] | done["R5"]) & grown_up
    assert {"play", "eat_dinner", "brush_teeth"} <= done["R4"] & done["R5"]
    assert "nap" in done["R5"] and "shave" not in done["R3"]
    in_bed = {"sleep", "sleepless", "go_to_sleep", "lie_in_cot", "sleep_in_cot"}
    assert done["R6"] - {"leave_home", "away", "enter_home", "move_between_rooms"} <= in_bed | {
        *("go_upstairs", "go_downstairs", "wait")
    }
    check_invariants(dataset)


def test_someone_gets_up_for_a_baby_every_night(family):
    spans, _ = family
    feeds = spans.query("activity == 'care_for_child' and (hour > 23 or hour < 5)")
    assert feeds["day"].nunique() >= 8 and set(feeds["resident"]) <= {"R1", "R2"}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "adults",
    [[{"age": 35}, {"age": 33}], [{"occupation": "teacher"}], [{"occupation": "night nurse"}]],
)
def test_a_young_child_is_never_left_at_home_alone_or_out_alone_in_the_evening(adults, seed):
    spans, _ = live(*adults, {"name": "child", "age": 5}, seed=seed)
    times = pd.date_range(spans["start"].min(), spans["end"].max(), freq="5min", inclusive="left")
    child_out = is_doing(spans, "child", ["away"], times)
    adults_out = [is_doing(spans, f"R{n + 1}", ["away"], times) for n in range(len(adults))]
    alone = pd.Series(np.all(adults_out, axis=0) & ~child_out)
    assert (
        alone.rolling(5).sum().max() < 5
    )  # One may be through the door a little before the other.
    out_alone = pd.Series(child_out & ~np.any(adults_out, axis=0) & (times.hour >= 18))
    assert out_alone.rolling(5).sum().max() < 5
    assert child_out[(times.hour == 11) & (times.day_of_week < 5)].mean() > 0.7


def test_a_child_cannot_live_alone():
    with pytest.raises(InputError, match="needs a resident of 18"):
        live({"age": 5})


@pytest.mark.parametrize("occupation", ["night nurse", "Overnight porter", "nightwatchman"])
def test_a_night_worker_is_out_at_night_and_sleeps_by_day(occupation):
    spans, _ = live({"occupation": occupation, **AT_HOME})
    mornings = pd.date_range("2024-01-02", periods=4).union(pd.date_range("2024-01-09", periods=4))
    assert is_doing(spans, "R1", ["away"], mornings + pd.Timedelta("2h")).sum() >= 7
    assert is_doing(spans, "R1", ["sleep", "sleepless"], mornings + pd.Timedelta("10h")).sum() >= 6


def test_rotating_shifts_move_week_by_week():
    spans, _ = live({"occupation": "shift worker", "outings": 0, **AT_HOME}, days=21)
    shifts = spans.query("activity == 'away' and minutes > 360")
    assert list(shifts.groupby(shifts["day"] // 7)["hour"].median()) == pytest.approx(
        [5.5, 13.5, 21.5], abs=1
    )


def test_an_unknown_occupation_needs_its_hours(tmp_path):
    (tmp_path / "c.yaml").write_text("residents:\n- age: 40\n  occupation: falconer\n")
    with pytest.raises(InputError, match=r"line 3: .*'falconer'.*give `work_hours`"):
        dwellsim.simulate(tmp_path / "c.yaml")
    spans, _ = live({"occupation": "falconer", "work_hours": ["5:00", "11:00"], **AT_HOME}, days=5)
    assert is_doing(spans, "R1", ["away"], pd.date_range("2024-01-01 8:00", periods=5)).sum() >= 4


def test_visitors_come_at_their_times_and_have_their_own_labels(tmp_path):
    visitors = [
        {"role": "carer", "at": ["9:30", "18:00"], "minutes": 30},
        {"role": "cleaner", "name": "Kim", "at": "11:00", "days": "Tue", "minutes": 120},
        {"role": "family", "at": "15:00", "days": "weekends", "minutes": 90},
    ]
    host = {"age": 85, "wakes": "6:30", "bedtime": "22:00", "irregularity": 10, **AT_HOME}
    spans, dataset = live(host, home=FLAT, visitors=visitors, sensors=[])
    arrivals = spans[spans["activity"] == "enter_home"].groupby("resident")
    assert list(arrivals.size()[["carer", "Kim", "family"]]) == [28, 2, 4]
    assert list(arrivals.get_group("Kim")["day"]) == [1, 8]
    assert arrivals.get_group("Kim")["hour"].between(10.6, 11.4).all()
    theirs = spans[spans["resident"] != "R1"]
    assert not set(theirs["activity"]) & {"away", "sleep", "shower", "watch_tv", "other"}
    assert theirs.query("resident == 'Kim' and activity == 'clean'")["room"].nunique() >= 4
    care = theirs.query("activity == 'give_care' and minutes > 4")
    assert (
        is_doing(spans, "R1", ["receive_care"], care["start"] + pd.Timedelta("3min")).mean() > 0.8
    )
    events = dataset.table("events")
    assert set(events.query("resident in ['carer', 'Kim', 'family']")["cause"]) == {"visitor"}
    check_invariants(dataset)
    dataset.save(tmp_path / "out")
    again = dwellsim.sense(tmp_path / "out").table("events")
    assert again[["time", "resident"]].equals(events[["time", "resident"]])
    assert set(
        next(dataset.recordings("adl")).activities.query("activity == 'away'")["resident"]
    ) == {"R1"}


@pytest.mark.parametrize(
    ("visitor", "message"),
    [
        ({"role": "carer"}, "at"),
        ({"role": "carer", "at": "8:00", "days": ["someday"]}, "unknown day"),
        ({"role": "carer", "at": "8:00", "name": "R1"}, "is taken"),
        ({"role": "carer", "at": "8:00", "resident": "Ada"}, "unknown resident"),
        ({"role": "carer", "at": "8:00", "does": ["tidy_up"]}, "did you mean 'tidy'"),
    ],
)
def test_a_wrong_visitor_is_refused(visitor, message):
    with pytest.raises(InputError, match=message):
        live({}, days=1, visitors=[visitor])


def signs(spans):
    """Daily means of what decline should change."""
    days, name = spans["day"].nunique(), spans["activity"]
    return pd.Series(
        {
            "night_trips": (name == "bed_to_toilet").sum() / days,
            "naps": name.isin(["nap", "sleep_out_of_bed"]).sum() / days,
            "cooking": -spans["minutes"][name.str.startswith("cook_")].sum() / days,
            "eating": -spans["minutes"][name.str.startswith("eat_")].sum() / days,
            "washing": -spans["minutes"][name.isin(["shower", "bathe", "groom"])].sum() / days,
            "outings": -(name == "away").sum() / days,
        }
    )


@pytest.mark.parametrize("kind", ["frailty", "dementia"])
def test_decline_changes_sleep_meals_hygiene_and_outings(kind):
    decline = {"from_day": 61, "days": 30, "kind": kind}
    spans, dataset = live({"age": 78, "health": "good"}, days=150, rare_events={"decline": decline})
    assert (signs(spans.query("day >= 90")) > signs(spans.query("day < 60"))).all()
    assert ("pace_about" in set(spans.query("day >= 90")["activity"])) == (kind == "dementia")
    assert "pace_about" not in set(spans.query("day < 60")["activity"])
    assert list(dataset.table("incidents")["incident"]) == ["decline"]
    check_invariants(dataset)


def test_dementia_is_restless_at_dusk_and_at_night_and_takes_no_holidays():
    person = {"age": 82, "wakes": "7:00", "bedtime": "22:00"}
    well, _ = live(person | AT_HOME, days=30)
    ill, dataset = live(person | {"dementia": "severe"}, days=30)
    pacing = ill.query("activity == 'pace_about'")["hour"]
    assert pacing.between(16, 21).sum() > 2 * pacing.between(9, 14).sum() > 0
    assert (pacing < 5).sum() > 30 and "pace_about" not in set(well["activity"])
    assert ill.query("activity == 'away'")["minutes"].max() < 16 * 60
    assert dataset.episode(0).people[0].works == "no"


def test_the_frail_are_slower_and_stay_in_more():
    good, frail = (
        dwellsim.simulate(homes=8, days=7, residents=[{"age": 82, "health": health}], **FEW_SENSORS)
        .table("activities")
        .assign(minutes=lambda rows: (rows["end"] - rows["start"]) / pd.Timedelta("1min"))
        .groupby("activity")["minutes"]
        for health in ("good", "frail")
    )
    assert frail.sum()["away"] < 0.8 * good.sum()["away"]
    assert frail.median()["toilet"] > 1.15 * good.median()["toilet"]
    assert frail.size()["bed_to_toilet"] > good.size()["bed_to_toilet"]


@pytest.mark.parametrize("housemates", [0, 1])
def test_falls_happen_at_night_and_in_the_bathroom_too(housemates):
    people = [{"age": 85, "wakes": "7:00", "bedtime": "22:00", **AT_HOME}, {}][: 1 + housemates]
    spans, dataset = live(*people, days=40, home=FLAT, rare_events={"fall": 1})
    falls = spans.query("activity == 'fall'")
    assert 4 < (~falls["hour"].between(6, 22)).sum() < 20
    in_the_bathroom = falls.query("room == 'bathroom'")["minutes"]
    assert len(in_the_bathroom) > 4 and (in_the_bathroom.median() < 20) == bool(housemates)
    check_invariants(dataset)


def test_nights_away_ill_days_and_bad_nights_come_at_their_rates():
    traits = {"age": 70, "works": "no", "wakes": "7:00", "bedtime": "23:00", "evenings_out": 0}
    nights = pd.date_range("2024-01-02 4:00", periods=199)
    spans, _ = live(traits | {"nights_away": 0.3}, days=200)
    assert is_doing(spans, "R1", ["away"], nights).mean() == pytest.approx(0.27, abs=0.12)
    assert spans.query("activity == 'away'")["minutes"].max() > 4 * 1440
    well, _ = live(traits | AT_HOME | {"bad_nights": 0})
    assert not is_doing(well, "R1", ["away"], nights[:13]).any()
    restless, _ = live(traits | AT_HOME | {"bad_nights": 1})
    awake = [rows.query("activity == 'sleepless' and 1 < hour < 5") for rows in (well, restless)]
    assert len(awake[0]) <= 2 and len(awake[1]) >= 8
    ill, _ = live(traits | AT_HOME | {"ill_days": 1, "outings": 2})
    assert (ill["activity"] == "away").sum() < 0.6 * 2 * 14


def test_every_activity_that_is_defined_happens(family, tmp_path):
    (tmp_path / "home.yaml").write_text(
        FLAT.read_text().replace("rooms:", "rooms:\n  balcony: {at: [1.5, 9.8], size: [4, 1.5]}")
        + "  - [living room, balcony]\n  - [kitchen, outside]\n"
    )
    keys = {"rare_events": {"fall": 0.2, "night_wandering": 0.2}, "home": tmp_path / "home.yaml"}
    keys["visitors"] = [{"role": "carer", "at": "11:00"}, {"role": "family", "at": "16:00"}]
    keen = dict.fromkeys(["move_furniture", "pack_picnic", "breathing_exercise"], 20)
    keen |= dict.fromkeys(["shave", "study", "meditate", "play_game", "exercise", "bathe"], 3)
    keen |= dict.fromkeys(["listen_to_music", "have_guest", "water_plants", "use_computer"], 2)
    person = {"age": 70, "dementia": "mild", "takes_medicine": True, "likes": keen}
    spans, _ = live(person, {"typical": True}, days=30, **keys)
    assert {*spans["activity"], *family[0]["activity"]} >= built_in_recipes().keys() - {
        *("go_upstairs", "go_downstairs", "bathe", "clean_bathtub", "laundry")
    }
