import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dwellsim.har.periods import Period
from dwellsim.har.timeline_scores import UNANSWERED, right_causes, score, segments
from dwellsim.recording.timeline import without_overlaps

OUT, SLEEP, TV, WC = "Going Out", "Sleeping", "Watching TV", "Toileting"


def spans(*rows):
    return pd.DataFrame(rows, columns=["resident", "activity", "start", "end"]).assign(episode=0)


def scores(predicted, truth, description, length=100):
    scored = segments([Period(0, 0, length, [], [], 0)], truth, description)
    return score(predicted, truth, scored, description)


def test_segments_change_when_someone_comes_or_goes(description):
    truth = spans((0, OUT, 10, 50), (1, OUT, 30, 70))
    found = segments([Period(0, 0, 100, [], [], 0)], truth, description)
    assert [(s.start, s.end, s.at_home) for s in found] == [
        (0, 10, (0, 1)),
        (10, 30, (1,)),
        (50, 70, (0,)),
        (70, 100, (0, 1)),
    ]


def test_the_union_forgives_swapped_residents_and_attribution_does_not(description):
    truth = spans((0, SLEEP, 0, 100), (1, TV, 0, 100))
    result = scores(spans((1, SLEEP, 0, 100), (0, TV, 0, 100)), truth, description)
    assert result["macro_f1"] == {"single": None, "multi": 100}
    assert result["resident_macro_f1"]["multi"] == result["right_resident"]["multi"] == 0


def test_the_average_leaves_out_other_absence_and_classes_that_did_not_happen(description):
    truth = spans((0, SLEEP, 0, 40), (0, TV, 40, 80), (1, OUT, 0, 100))
    result = scores(spans((0, SLEEP, 0, 60), (0, WC, 60, 100)), truth, description)
    assert result["classes"]["single"] == {
        SLEEP: {"precision": 66.67, "recall": 100, "f1": 80, "seconds": 40},
        TV: {"precision": 0, "recall": 0, "f1": 0, "seconds": 40},
    }
    assert result["macro_f1"]["single"] == 40
    confusion = result["confusion"]["single"]
    matrix = pd.DataFrame(confusion["seconds"], confusion["classes"], confusion["classes"]).stack()
    assert matrix[matrix > 0].to_dict() == {
        (SLEEP, SLEEP): 40,
        (TV, SLEEP): 20,
        (TV, WC): 20,
        ("Other", WC): 20,
    }


def test_unanswered_time_is_counted_and_is_missed(description):
    truth = spans((0, TV, 0, 100), (1, OUT, 0, 100))
    result = scores(spans((0, TV, 0, 50), (0, UNANSWERED, 50, 100)), truth, description)
    assert result["unanswered_seconds"]["single"] == 50
    assert result["classes"]["single"][TV]["recall"] == 50


def test_labels_that_name_nobody_give_no_attribution(description):
    truth = spans((0, TV, 0, 100))
    assert scores(truth, truth, description)["right_resident"]["multi"] is None


GRIDS = st.lists(st.tuples(*[st.sampled_from([SLEEP, TV, WC, "Other"])] * 4), min_size=1)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(grid=GRIDS)
def test_f1_is_the_papers_formula_second_by_second(description, grid):
    truth, predicted = (
        spans(*[(r, row[side + r], t, t + 1) for t, row in enumerate(grid) for r in (0, 1)])
        for side in (0, 2)
    )
    result = scores(predicted, truth, description, len(grid))
    confusion = result["confusion"]["multi"]
    for name in (SLEEP, TV, WC):
        true, claimed = (np.array([name in row[s : s + 2] for row in grid]) for s in (0, 2))
        if true.any():
            f1 = 200 * (true & claimed).sum() / (true.sum() + claimed.sum())
            assert result["classes"]["multi"][name]["f1"] == pytest.approx(f1, abs=0.01)
            row = confusion["classes"].index(name)
            assert confusion["seconds"][row][row] == (true & claimed).sum()
        else:
            assert name not in result["classes"]["multi"]


def test_a_firing_is_put_down_to_the_resident_whose_class_explains_it():
    predicted = spans((0, TV, 0, 100), (1, SLEEP, 0, 50), (1, WC, 50, 60), (1, SLEEP, 60, 100))
    firings = pd.DataFrame(
        {"start": [52, 54, 56], "sensor": "flush", "resident": [1, 1, 0]},
    )
    assert right_causes(predicted, firings).tolist() == [True, True, False]


def test_an_interrupted_activity_goes_on():
    cut = without_overlaps(spans((0, TV, 0, 100), (0, WC, 20, 30)))
    assert cut[["activity", "start", "end"]].values.tolist() == [
        [TV, 0, 20],
        [WC, 20, 30],
        [TV, 30, 100],
    ]
