"""The default model: a zero-shot prediction, corrected by whatever real labels there are.

1. Synthetic and unlabelled segments give the zero-shot prediction (`zero_shot.py`).
2. Kernel regression spreads its errors on the labelled segments to those that are like them.
3. As labels grow, that prediction gives way to two forests: one on the real segments, and one on
   real and synthetic segments together.
4. A segment is a whole run of one label, so it is unlikely to be of its neighbours' classes.

Without synthetic data, what remains is the kernel regression, the real forest and the last step.
"""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import euclidean_distances
from sklearn.preprocessing import normalize

from dwellsim.evaluation.folds import Indices, balanced_sample
from dwellsim.evaluation.models.base import SegmentClassifier, TrainingData, probabilities
from dwellsim.evaluation.models.features import Layout, Matrix, default_features
from dwellsim.evaluation.models.zero_shot import (
    LEAST_SPREAD,
    TREES,
    Predictor,
    PretrainingSet,
    zero_shot,
)
from dwellsim.har.base import Classifier, Probabilities

_POOLED_SEGMENTS = 700
_KERNEL_SEGMENTS = 3000  # The regression's time grows with the cube of this.
_SHARPNESS, _RIDGE = 2.0, 0.3
_LABELS_TO_MATCH = 15  # With this many labels a class, they weigh as much as the zero-shot model.
_LABELS_FOR_SMOOTHING = 10  # With fewer a class, every label needs a leaf of its own.
_REAL_WEIGHT = 10
_NEIGHBOUR_PENALTY = 0.8  # The share of its probability that a class loses beside a sure segment.
_ROWS_AT_ONCE = 5000

_Weights = NDArray[np.float64]


class DefaultModel(SegmentClassifier):
    def __init__(self, data: TrainingData) -> None:
        features = default_features(data.real, Layout.of(data.real))
        self._rows, self._ensemble = features.rows, Ensemble(PretrainingSet.of(data, features))

    def fit(self, segments: Indices, classes: Indices) -> Self:
        self._ensemble.fit(self._rows[segments], classes)
        self.labelled_ = segments
        return self

    def predict_proba(self, segments: Indices) -> Probabilities:
        # A new recording has no labels, so a test segment must not learn its neighbour's.
        rest = np.setdiff1d(np.arange(len(self._rows)), self.labelled_)
        predicted = self._ensemble.predict_proba(self._rows[rest])
        every = np.full((len(self._rows), predicted.shape[1]), 1 / predicted.shape[1])
        every[rest] = predicted
        return unlike_neighbours(every)[segments]


class Ensemble(Classifier[Matrix]):
    """Steps 1 to 3, which take each row of features by itself."""

    def __init__(self, data: PretrainingSet) -> None:
        self._data = data
        self._zero_shot = zero_shot(data) if len(data.synthetic) else None

    def fit(self, rows: Matrix, classes: Indices) -> Self:
        self.members_ = self._members(rows, classes)
        return self

    def predict_proba(self, rows: Matrix) -> Probabilities:
        parts = (rows[n : n + _ROWS_AT_ONCE] for n in range(0, len(rows), _ROWS_AT_ONCE))
        sums = [sum(weight * predict(part) for weight, predict in self.members_) for part in parts]
        return np.asarray(normalize(np.vstack(sums).clip(min=1e-4), "l1"))

    def _members(self, rows: Matrix, classes: Indices) -> list[tuple[float, Predictor]]:
        pretrained, count = self._zero_shot, self._data.class_count
        if pretrained and not len(rows):
            return [(1, pretrained)]
        balance = len(classes) / len(set(classes)) / np.bincount(classes)[classes]
        leaf = 1 if len(rows) < _LABELS_FOR_SMOOTHING * count else 2
        trees = ExtraTreesClassifier(TREES, min_samples_leaf=leaf, max_features=0.15)
        real = self._forest(trees, rows, classes, balance)
        targets = np.eye(count)[classes]
        if not pretrained:
            ridges = np.full(len(rows), _RIDGE)
            return [(1, self._kernel(rows, classes, targets, ridges)), (1, real)]
        trust = 1 / (1 + (_LABELS_TO_MATCH * count / len(rows)) ** 2)
        errors = targets - (1 - trust) * pretrained(rows)
        # A lone label may be an odd one, so a few correct less; nor may one class outvote the rest.
        ridges = (_RIDGE + 0.5 * (1 - trust)) / balance ** (1 - trust)
        correction = self._kernel(rows, classes, errors, ridges)
        pooled = self._pooled(rows, classes, balance)
        return [(1 - trust, pretrained), (1, correction), (trust, real), (trust, pooled)]

    def _pooled(self, rows: Matrix, classes: Indices, balance: _Weights) -> Predictor:
        data = self._data
        added = balanced_sample(data.synthetic_classes, _POOLED_SEGMENTS, data.seed)
        return self._forest(
            ExtraTreesClassifier(TREES, min_samples_leaf=2),
            np.vstack([rows, data.synthetic[added]]),
            np.append(classes, data.synthetic_classes[added]),
            np.append(_REAL_WEIGHT * balance, np.ones(len(added))),
        )

    def _forest(
        self, trees: ExtraTreesClassifier, rows: Matrix, classes: Indices, weights: _Weights
    ) -> Predictor:
        trees.set_params(random_state=self._data.seed).fit(rows, classes, weights)
        return partial(probabilities, trees, classes=self._data.class_count)

    def _kernel(
        self, rows: Matrix, classes: Indices, targets: Probabilities, ridges: _Weights
    ) -> Predictor:
        data = self._data
        scale = data.weights / (data.unlabelled.std(axis=0) + LEAST_SPREAD)
        usual = np.median(euclidean_distances(data.unlabelled[:500] * scale, squared=True))
        chosen = balanced_sample(classes, _KERNEL_SEGMENTS, data.seed)
        regression = KernelRidge(
            alpha=1.0, kernel="rbf", gamma=_SHARPNESS / max(float(usual), 1e-6)
        )
        regression.fit(rows[chosen] * scale, targets[chosen], 1 / ridges[chosen])
        return lambda rows: np.asarray(regression.predict(rows * scale))


def unlike_neighbours(predicted: Probabilities) -> Probabilities:
    """For consecutive segments: lower each class by how likely the ones beside it are to be it."""
    before, after = np.ones_like(predicted), np.ones_like(predicted)
    for _ in range(2):
        before[1:] = 1 - _NEIGHBOUR_PENALTY * normalize(predicted * before, "l1")[:-1]
        after[:-1] = 1 - _NEIGHBOUR_PENALTY * normalize(predicted * after, "l1")[1:]
    return np.asarray(normalize(predicted * before * after, "l1"))
