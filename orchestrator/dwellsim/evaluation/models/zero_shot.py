"""The default model's prediction from synthetic and unlabelled segments alone.

The constants here and in `default.py` were chosen on the first halves of Kyoto7, of the CASAS
activity learner's sample home, and of the two Ordonez homes.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from dwellsim.evaluation.folds import Indices
from dwellsim.evaluation.models.base import TrainingData, probabilities
from dwellsim.evaluation.models.features import Features, Layout, Matrix, default_features
from dwellsim.har.base import Probabilities

TREES = 100
LEAST_SPREAD = 0.1  # Added to a column's deviation, so that a near constant is not magnified.

_SYNTHETIC_SEGMENTS = 6000
_EVENNESS = 0.2  # A common class, such as Other, has more kinds of segment to learn.
_UNLABELLED_SEGMENTS = 2000
_LINEAR_WEIGHT, _SELF_TRAINED_WEIGHT = 0.35, 1.5
_PRIOR_CORRECTION = 0.75  # 1 would correct the class shares fully.

Predictor = Callable[[Matrix], Probabilities]


@dataclass(frozen=True)
class PretrainingSet:
    """The feature rows that the model learns from, apart from real labels.

    The names of the fields are keys in a saved model's file.
    """

    unlabelled: Matrix
    synthetic: Matrix
    synthetic_classes: Indices
    synthetic_counts: Indices  # Of each class, before sampling.
    weights: Matrix  # These two are as in `Features`.
    portable: int
    seed: int

    @classmethod
    def of(cls, data: TrainingData, real: Features) -> "PretrainingSet":
        rows, classes = real.rows[:0], data.unlabelled[:0]
        counts = np.zeros(len(data.classes), dtype=np.int64)
        if data.synthetic:
            every = data.synthetic_classes
            chosen = data.synthetic_sample(_SYNTHETIC_SEGMENTS, _EVENNESS)
            rows = default_features(data.synthetic, Layout.of(data.real)).rows[chosen]
            classes, counts = every[chosen], np.bincount(every[every >= 0], minlength=len(counts))
        shuffled = np.random.default_rng(data.seed).permutation(data.unlabelled)
        unlabelled = real.rows[shuffled[:_UNLABELLED_SEGMENTS]]
        return cls(unlabelled, rows, classes, counts, real.weights, real.portable, data.seed)

    @property
    def class_count(self) -> int:
        return len(self.synthetic_counts)


def zero_shot(data: PretrainingSet) -> Predictor:
    """Learn from the synthetic segments, then self-train on pseudo-labels for the real ones.

    The second forest also sees the features that do not carry over from a simulation, so it gives
    real segments that are alike the same class.
    """
    teacher = _from_synthetic(data)
    pseudo_labels = normalize(teacher(data.unlabelled) ** 2, "l1")
    student = ExtraTreesRegressor(
        TREES, min_samples_leaf=3, max_features="sqrt", random_state=data.seed
    ).fit(data.unlabelled, pseudo_labels)
    return _vote([(1, teacher), (_SELF_TRAINED_WEIGHT, _prior_corrected(student.predict, data))])


def _from_synthetic(data: PretrainingSet) -> Predictor:
    portable, classes = slice(data.portable), data.synthetic_classes
    rows = data.synthetic[:, portable]
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + LEAST_SPREAD

    def by_forest(rows: Matrix) -> Probabilities:
        return probabilities(forest, rows[:, portable], data.class_count)

    def by_regression(rows: Matrix) -> Probabilities:
        return probabilities(linear, (rows[:, portable] - mean) / spread, data.class_count)

    forest = ExtraTreesClassifier(TREES, min_samples_leaf=3, random_state=data.seed)
    forest.fit(rows, classes)
    votes = [(1.0, _prior_corrected(by_forest, data))]
    if len(set(classes)) > 1:
        linear = LogisticRegression(C=0.03, tol=3e-3, max_iter=1000)
        linear.fit((rows - mean) / spread, classes)
        votes.append((_LINEAR_WEIGHT, _prior_corrected(by_regression, data)))
    return _vote(votes)


def _prior_corrected(predict: Predictor, data: PretrainingSet) -> Predictor:
    """Reweigh the classes, so that each gets a plausible share of the unlabelled segments."""
    # The square root is a compromise between the simulator's class shares and equal ones.
    prior = np.sqrt(data.synthetic_counts + 1.0)
    weights = (prior / predict(data.unlabelled).mean(axis=0).clip(min=1e-3)) ** _PRIOR_CORRECTION
    return lambda rows: np.asarray(normalize(predict(rows) * weights, "l1"))


def _vote(votes: list[tuple[float, Predictor]]) -> Predictor:
    return lambda rows: np.asarray(normalize(sum(w * predict(rows) for w, predict in votes), "l1"))
