"""Precision, recall, F1 and accuracy, always in per cent. They need only numpy."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Confusion = NDArray[Any]  # Counts or durations: true classes down, predicted classes across.
Percentages = NDArray[np.float64]


def percent(part: ArrayLike, whole: ArrayLike) -> Percentages:
    """Zero where the whole is. Of the predicted it is precision, and of the true it is recall."""
    return np.asarray(100 * np.divide(part, np.where(np.equal(whole, 0), 1, whole)))


def f1_score(hits: ArrayLike, true: ArrayLike, predicted: ArrayLike) -> Percentages:
    """For each class, from how much of it was found, was there and was predicted."""
    return 2 * percent(hits, np.add(true, predicted))


def confusion(truth: NDArray[np.int64], predicted: NDArray[np.int64], classes: int) -> Confusion:
    """From class numbers."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def f1_by_class(matrix: Confusion) -> Percentages:
    return f1_score(matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0))


def overall_scores(matrix: Confusion) -> dict[str, float]:
    """Accuracy, macro-F1 and weighted F1. The means are over the classes that truly occur."""
    f1, support = f1_by_class(matrix), matrix.sum(axis=1)
    return {
        "accuracy": float(percent(matrix.trace(), matrix.sum())),
        "macro_f1": float(f1[support > 0].mean()),
        "weighted_f1": float(np.average(f1, weights=support)),
    }


def event_scores(truth: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """`overall_scores` from two sequences of labels."""
    names, codes = np.unique(np.array([truth, predicted], str), return_inverse=True)
    return overall_scores(confusion(codes[0], codes[1], len(names)))


def overlap(true: NDArray[Any], predicted: NDArray[Any]) -> tuple[int, int, int]:
    """The time in both sets of spans, in the first and in the second, as `f1_score` takes them.

    Each set has a row of a start and an end for each span. Its spans may overlap.
    """
    edges = np.unique(np.concatenate([true, predicted]))
    is_true, is_predicted = (_within(edges[:-1], spans) for spans in (true, predicted))
    lengths = np.diff(edges)
    both, first, second = (
        lengths @ (is_true & is_predicted),
        lengths @ is_true,
        lengths @ is_predicted,
    )
    return int(both), int(first), int(second)


def _within(times: NDArray[Any], spans: NDArray[Any]) -> NDArray[np.bool_]:
    begun, over = (np.searchsorted(np.sort(edge), times, side="right") for edge in spans.T)
    return np.asarray(begun > over)
