"""The parts of the evaluation that would flatter the results if they were wrong."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from dwellsim.evaluation.folds import choose_labelled, fold_numbers, share_of
from dwellsim.evaluation.models import bilstm
from dwellsim.har.metrics import confusion, overall_scores

classes = st.lists(st.integers(0, 4), min_size=6, max_size=60).map(np.array)


@given(classes, st.integers(0, 9))
def test_stratified_folds_share_out_every_class(labels, seed):
    folds = fold_numbers(labels, "stratified", seed)
    for name in set(labels):
        assert np.ptp(np.bincount(folds[labels == name], minlength=3)) <= 1


@given(classes)
def test_folds_by_time_are_unbroken(labels):
    folds = fold_numbers(labels, "time", 0)
    assert (np.diff(folds) >= 0).all()
    assert set(folds) == {0, 1, 2}


@given(classes)
def test_budgets_nest_and_stay_inside_the_training_folds(labels):
    among = np.arange(0, len(labels), 2)
    budgets = ("none", "one", "50%", "all")
    none, one, half, every = (choose_labelled(labels, among, share_of(b), 1) for b in budgets)
    assert len(none) == 0
    assert sorted(labels[one]) == sorted(set(labels[among]))
    assert set(one) <= set(half) <= set(every) == set(among)


@given(classes, st.randoms())
def test_scores_agree_with_scikit_learn(truth, random):
    predicted = np.array([random.randrange(5) for _ in truth])
    scores = overall_scores(confusion(truth, predicted, 5))
    for average in ("macro", "weighted"):
        expected = f1_score(truth, predicted, labels=np.unique(truth), average=average)
        assert scores[f"{average}_f1"] == pytest.approx(100 * expected)


@pytest.mark.parametrize("sentences", [10, 900])
def test_projecting_each_sentence_once_is_a_plain_bidirectional_lstm(sentences):
    torch.manual_seed(0)
    vectors, lengths = torch.randn(sentences, 12), [100, 100, 100, 100, 37, 1]
    rows = torch.randint(1, sentences, (len(lengths), 100))
    rows *= torch.arange(100) < torch.tensor(lengths)[:, None]
    model, plain = bilstm.BiLstm(12, 3), torch.nn.LSTM(12, 64, bidirectional=True)
    for theirs, ours in zip(plain.parameters(), model.directions.parameters(), strict=True):
        theirs.data = ours.data
    states = [plain(vectors[row[:n]])[1][0].ravel() for row, n in zip(rows, lengths, strict=True)]
    assert torch.allclose(model(rows, vectors), model.output(torch.stack(states)), atol=1e-5)
