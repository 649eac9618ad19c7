"""The CASAS label sets imitate an annotator, who misses some of the time spent sitting or lying."""

import pandas as pd
import pytest
from tests.sensors.stage import FLAT_FILE

import dwellsim
from dwellsim.recording.labels import Annotator, built_in_sets, load_label_set


@pytest.fixture(scope="module")
def dataset():
    return dwellsim.simulate(home=FLAT_FILE, homes=3, days=14, residents=[{"typical": True}])


def minutes(spans):
    return (spans["end"] - spans["start"]).groupby(spans["activity"].astype(str)).sum()


def test_only_sitting_and_lying_are_missed_and_nights_hardly_ever(dataset):
    marked = pd.concat(recording.activities for recording in dataset.recordings("milan"))
    shares = minutes(marked) / minutes(dataset.timeline("milan"))
    assert 0.5 < shares["Desk_Activity"] < 0.97
    assert 0.97 < shares["Sleep"] < 1
    assert shares["Kitchen_Activity"] == shares["Master_Bathroom"] == 1


def test_a_rest_that_sets_off_little_gets_no_label(dataset):
    def lengths(faint):
        annotator = Annotator(missed=(0, 0), loose=(0, 0), faint=faint)
        labels = load_label_set("milan").model_copy(update={"annotator": annotator})
        events = pd.concat(recording.events for recording in dataset.recordings(labels))
        return events[events["label"] == "Read"].groupby(["episode", "segment"]).size()

    every, seen = lengths((0, 0)), lengths((0.6, 0.6))
    assert len(seen) < 0.9 * len(every)
    assert seen.quantile(0.1) > 1.3 * every.quantile(0.1)
    assert seen.max() == every.max()


def test_a_set_without_an_annotator_labels_all_of_the_time(dataset):
    exact = load_label_set("milan").exact
    marked = pd.concat(recording.activities for recording in dataset.recordings(exact))
    assert minutes(marked).equals(minutes(dataset.timeline("milan")))


def test_no_built_in_set_has_shares_of_its_own_dataset():
    sets = [load_label_set(name) for name in built_in_sets()]
    assert not any(labels.unfinished for labels in sets)
    assert len({repr(labels.annotator) for labels in sets if labels.annotator}) == 1


def test_a_crossing_runs_from_the_doors_opening_to_its_closing(dataset):
    events = next(dataset.recordings("aruba")).events
    runs = events[events["label"] == "Enter_Home"].groupby("segment")["value"]
    assert len(runs) > 10 and set(runs.first()) == {"OPEN"} and set(runs.last()) == {"CLOSE"}
