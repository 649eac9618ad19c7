import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dwellsim._base.errors import InputError
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.recording.labelling import Annotation
from dwellsim.recording.labels import activity_like, built_in_sets, label_set_for, load_label_set

MIDNIGHT = pd.Timestamp("2024-01-01")


def labels_of(events, spans, label_set):
    return list(Annotation(spans, label_set, lambda: [events]).shared(events))


def labels_at(minutes, spans, label_set):
    """`spans` are (resident, activity, room, first minute, last minute)."""
    table = pd.DataFrame(spans, columns=["resident", "activity", "room", "start", "end"])
    for edge in ("start", "end"):
        table[edge] = MIDNIGHT + pd.to_timedelta(table[edge], "min")
    events = pd.DataFrame({"episode": 0, "time": MIDNIGHT + pd.to_timedelta(minutes, "min")})
    return labels_of(events.assign(room="attic", value="ON"), table.assign(episode=0), label_set)


@pytest.mark.parametrize("name", built_in_sets())
def test_every_class_has_a_source_among_the_activities(name):
    for rules in load_label_set(name).classes.values():
        assert rules
        for rule in rules:
            assert set(rule.near) <= set(built_in_recipes())
            for pattern in rule.activities:
                assert rule.model_copy(update={"activities": (pattern,)}).among(built_in_recipes())


def test_classes_are_spelled_as_published(shared_data):
    folder = shared_data / "ambient"
    for name in ("aruba", "milan", "cairo", "kyoto7", "orange4home"):
        published = (folder / f"labels/{name}.txt").read_text().splitlines()
        assert sorted(load_label_set(name).names) == sorted(published)
    for row in csv.DictReader((folder / "labels/deep_casas_merge.csv").read_text().splitlines()):
        merged = load_label_set(f"{row['home']}-merged").merged
        assert merged.get(row["raw"], "Other") == row["merged"]
    aras = pd.read_csv(folder / "aras/activities.csv")["activity"].tolist()
    assert ["Other", *load_label_set("aras").names] == aras


def test_leaving_is_the_crossing_or_the_absence():
    outing = [
        ("R1", "leave_home", "hall", 0, 1),
        ("R1", "away", "outside", 1, 60),
        ("R1", "enter_home", "hall", 60, 61),
    ]
    crossing = ["Leave_Home", "Other", "Enter_Home"]
    assert labels_at([0.5, 30, 60.5], outing, load_label_set("aruba")) == crossing
    assert labels_at([0.5, 30, 60.5], outing, load_label_set("milan")) == ["Leave_Home"] * 3


def test_the_latest_to_begin_wins_and_any_end_resets():
    spans = [("R1", "sleep", "bedroom", 0, 100), ("R2", "cook_lunch", "kitchen", 10, 20)]
    assert labels_at([5, 15, 25], spans, load_label_set("kyoto7-merged")) == [
        "Sleep",
        "Cook",
        "Other",
    ]


def test_rules_see_the_room_the_resident_and_what_is_near():
    spans = [
        ("R1", "wake_up", "bedroom", 0, 1),
        ("R1", "bed_to_toilet", "bath 2", 1, 3),
        ("R1", "groom", "bath 2", 10, 12),
        ("R1", "groom", "bath 1", 20, 22),
        ("R2", "wake_up", "bedroom", 420, 421),
    ]
    minutes = [0.5, 11, 21, 420.5]
    milan = ["Bed_to_Toilet", "Master_Bathroom", "Guest_Bathroom", "Sleep"]
    assert labels_at(minutes, spans, load_label_set("milan")) == milan
    assert labels_at(minutes, spans, load_label_set("cairo"))[-1] == "R2 wake"


def test_a_plain_list_is_understood_by_its_words(tmp_path):
    names = ["leave house", "use toilet", "go to bed", "prepare Dinner", "get drink", "Juggling"]
    (tmp_path / "list.txt").write_text("\r\n".join(["Activity", *names, "", "Idle"]))
    labels = load_label_set(str(tmp_path / "list.txt"))
    activities = ["away", "bed_to_toilet", "sleep", "cook_dinner", "make_drink", "juggling", "read"]
    spans = [("R1", name, "hall", 2 * n, 2 * n + 2) for n, name in enumerate(activities)]
    assert labels_at(range(1, 14, 2), spans, labels) == [*names, "Other"]
    assert labels.other == "Idle"


def test_most_of_a_known_list_gets_its_rules_but_no_extra_class():
    names = load_label_set("aruba").names[1:]
    assert label_set_for(names).names == names
    assert label_set_for(names).classes["Relax"] == load_label_set("aruba").classes["Relax"]


def test_a_freely_worded_activity_finds_the_nearest_built_in_one():
    assert activity_like("Making breakfast") == "cook_breakfast"
    assert activity_like("brushing_teeth") == "brush_teeth"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "classes:\n  A: [{activities: [read], rooms: [kitchn]}]",
            "line 2.*did you mean 'kitchen'",
        ),
        ("based_on: milan\nmerge:\n  A: [Slep]", "line 3.*did you mean 'Sleep'"),
        ("leaving: absence", "needs `classes`"),
    ],
)
def test_a_bad_rule_file_names_the_line(tmp_path, text, message):
    (tmp_path / "set.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_label_set(str(tmp_path / "set.yaml"))


@given(st.lists(st.sampled_from(sorted(built_in_recipes())), min_size=1, max_size=12), st.data())
def test_any_day_gets_only_the_sets_classes(activities, data):
    labels = load_label_set(data.draw(st.sampled_from(built_in_sets())))
    spans = [(f"R{n % 2 + 1}", name, "kitchen", n, n + 2) for n, name in enumerate(activities)]
    assert set(labels_at(range(14), spans, labels)) <= {*labels.names, "Other"}


def test_snapping_moves_marks_to_the_events_in_the_activitys_room():
    seconds, sensor = [0, 9, 11, 12, 61, 63], ["hall", "bath", "hall", "bath", "hall", "bath"]
    events = pd.DataFrame(
        {"episode": 0, "sensor": sensor, "time": MIDNIGHT + pd.to_timedelta(seconds, "s")}
    )
    events["value"] = ["ON", "ON", "OFF", "OFF", "ON", "OFF"]
    span = [0, "R1", "toilet", "bath", *(MIDNIGHT + pd.to_timedelta([10, 60], "s"))]
    spans = pd.DataFrame(
        [span], columns=["episode", "resident", "activity", "room", "start", "end"]
    )
    events["room"] = sensor

    def marked(**conventions):
        labels = label_set_for(["Toilet"]).model_copy(update=conventions)
        return [label == "Toilet" for label in labels_of(events, spans, labels)]

    assert marked() == [False, False, True, True, False, False]
    assert marked(snap=True) == [False, True, True, True, False, False]
    events.loc[4, "value"] = "OFF"  # Until a sensor elsewhere fires, the room's late events count.
    assert marked(snap=True) == [False, True, True, True, True, True]
    assert marked(snap=True, unfinished={"Toilet": 1}) == [False, True, False, False, False, False]
