"""Each of a resident's habits moves what it names."""

import pytest
from tests.sensors.stage import FLAT_FILE

import dwellsim
from dwellsim.behaviour.recipes import parse_task

PASTIMES = ["watch_tv", "relax", "read"]


@pytest.fixture
def live(tmp_path_factory):
    def live(**habits):
        person = {"occupation": "retired", "typical": True, **habits}
        folder = tmp_path_factory.mktemp("habits") / "out"
        return dwellsim.generate(folder, home=FLAT_FILE, days=14, residents=[person])

    return live


def during(dataset, table, names):
    rows = dataset.table(table)
    return rows[rows["activity"].isin(names)]


def test_fidgeting_stirs_the_seated_and_not_the_cook(live):
    still, fidgety = live(), live(fidgeting=6)
    seated, cooking = (
        len(during(fidgety, "events", names)) / len(during(still, "events", names))
        for names in (PASTIMES, ["cook_dinner"])
    )
    assert seated > 2.5 and cooking == pytest.approx(1, abs=0.15)


def test_patience_makes_pastimes_fewer(live):
    hasty, patient = (during(live(patience=n), "activities", PASTIMES) for n in (0.5, 3))
    assert len(hasty) > 1.5 * len(patient)


def test_seats_take_the_place_of_haunts_for_pastimes_alone(live):
    dataset = live(haunts={"bedroom": 30}, seats={"bedroom": 0})
    pastimes, errands = (during(dataset, "activities", own) for own in (PASTIMES, ["potter"]))
    assert "bedroom" not in set(pastimes["room"])
    assert (errands["room"] == "bedroom").mean() > 0.7


def test_full_exertion_may_be_written_with_a_point():
    assert parse_task("stay 5s @1.0") == parse_task("stay 5s @1")


def test_an_activity_that_the_users_home_has_no_objects_for_is_refused(tmp_path):
    (tmp_path / "own.yaml").write_text("soak: {per_day: 1, needs: {seat: bench near bathtub}}")
    with pytest.raises(dwellsim.InputError, match="soak would never be done"):
        dwellsim.generate(tmp_path / "out", home=FLAT_FILE, activities=tmp_path / "own.yaml")


def test_a_home_files_habits_apply_to_generate_together_with_rare_events(tmp_path):
    habits = """
recognize:
  activities: {snack: {per_day: 0, interrupts: 0}}
  habits:
    - {activity: watch_tv, seats: {bed: 1}, rooms: {bedroom: 1}, needs: {}}
    - {activity: snack, after: {enter_home: 1}}
"""
    (tmp_path / "home.yaml").write_text(FLAT_FILE.read_text() + habits)
    keys = {
        "residents": [{"age": 70, "outings": 2}],
        "rare_events": {"tap_left_on": {"on_days": [2]}},
    }
    dataset = dwellsim.generate(tmp_path / "out", home=tmp_path / "home.yaml", **keys)
    assert set(during(dataset, "activities", ["watch_tv"])["room"]) == {"bedroom"}
    snacks, returns = (during(dataset, "activities", [n])["start"] for n in ("snack", "enter_home"))
    assert len(snacks) > 3
    assert all(0 < (time - returns[returns < time].max()).seconds < 1800 for time in snacks)
    assert list(dataset.table("incidents")["incident"]) == ["tap_left_on"]
