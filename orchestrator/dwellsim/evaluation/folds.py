"""Which segments a model may learn from, and which it is tested on."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dwellsim._base.errors import InputError

FOLDS = 3

Indices = NDArray[np.int64]


def fold_numbers(labels: Indices, split: str | None, seed: int) -> Indices:
    """Each segment's fold: a third of every class, or for the split "time" a third of the run."""
    if split == "time":
        return np.arange(len(labels)) * FOLDS // len(labels)
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    folds = np.empty(len(labels), dtype=np.int64)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % FOLDS
    return folds


def share_of(budget: str) -> float:
    """The share of each class that a budget labels. "one" is a single segment of each."""
    named = {"none": 0.0, "one": 1e-9, "all": 1.0}
    if budget in named:
        return named[budget]
    number = budget.removesuffix("%")
    if budget.endswith("%") and number.replace(".", "", 1).isdecimal() and 0 < float(number) <= 100:
        return float(number) / 100
    raise InputError(f"a label budget is none, one, all or a share such as 5%, not {budget!r}")


def choose_labelled(labels: Indices, among: Indices, share: float, seed: int) -> Indices:
    """That share of each class, and at least one. With one seed, a larger share holds a smaller."""
    if share == 0:
        return among[:0]
    shuffled = np.random.default_rng(seed).permutation(among)
    classes = (shuffled[labels[shuffled] == name] for name in np.unique(labels[among]))
    return np.sort(np.concatenate([own[: max(1, round(share * len(own)))] for own in classes]))


def balanced_sample(classes: Indices, size: int, seed: int, evenness: float = 1) -> Indices:
    """Up to `size` places, in order: all of the rare classes and equally many of the rest.

    With an `evenness` of 0, the same share of each class. Class -1 is left out.
    """
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(classes >= 0))
    turn = pd.Series(shuffled).groupby(classes[shuffled]).cumcount().to_numpy()
    turn = turn / np.bincount(classes[shuffled])[classes[shuffled]] ** (1 - evenness)
    return np.sort(shuffled[np.argsort(turn, kind="stable")[:size]])
