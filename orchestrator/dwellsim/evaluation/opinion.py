"""What the default model makes of a real segment before it has seen any real label."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from dwellsim.evaluation.features import Features, Layout, Matrix, default_features
from dwellsim.evaluation.folds import Indices
from dwellsim.evaluation.lesson import Lesson

TREES = 100
LEAST_SPREAD = 0.1  # Keeps a column that hardly varies from being blown up.

_SYNTHETIC_SEGMENTS = 6000
_EVENNESS = 0.2  # A common class, such as Other, has more kinds of segment to learn.
_UNLABELLED_SEGMENTS = 2000
_LINEAR_WEIGHT, _RELEARNED_WEIGHT = 0.35, 1.5
_TILT = 0.75

Scores = NDArray[np.float64]  # A row for each segment, a column for each class.
Scorer = Callable[[Matrix], Scores]


@dataclass(frozen=True)
class Material:
    """All that the model learns from, apart from real labels. Arrays only, so it can be saved."""

    unlabelled: Matrix
    synthetic: Matrix
    synthetic_classes: Indices
    synthetic_counts: Indices  # Of each class, before sampling.
    weights: Matrix
    portable: int
    seed: int

    @classmethod
    def of(cls, lesson: Lesson, real: Features) -> "Material":
        rows, classes = real.rows[:0], lesson.training[:0]
        counts = np.zeros(len(lesson.classes), dtype=np.int64)
        if lesson.synthetic:
            every = lesson.synthetic_classes
            chosen = lesson.synthetic_sample(_SYNTHETIC_SEGMENTS, _EVENNESS)
            rows = default_features(lesson.synthetic, Layout.of(lesson.real)).rows[chosen]
            classes, counts = every[chosen], np.bincount(every[every >= 0], minlength=len(counts))
        studied = np.random.default_rng(lesson.seed).permutation(lesson.training)
        unlabelled = real.rows[studied[:_UNLABELLED_SEGMENTS]]
        return cls(unlabelled, rows, classes, counts, real.weights, real.portable, lesson.seed)

    def scorer(self, model: ExtraTreesClassifier | LogisticRegression) -> Scorer:
        """A fitted model's chances, with a column for the classes that it never met too."""
        columns = np.eye(len(self.synthetic_counts))[model.classes_]
        return lambda rows: np.asarray(model.predict_proba(rows) @ columns)


def first_opinion(material: Material) -> Scorer:
    """Learn from the synthetic segments, and then again from that verdict on the real ones.

    The second forest sees the features that do not carry over from a simulation, and gives real
    segments that are alike the same class.
    """
    simulated = _from_synthetic(material)
    verdicts = normalize(simulated(material.unlabelled) ** 2, "l1")
    forest = ExtraTreesRegressor(
        TREES, min_samples_leaf=3, max_features="sqrt", random_state=material.seed
    ).fit(material.unlabelled, verdicts)
    return _vote([(1, simulated), (_RELEARNED_WEIGHT, _tilted(forest.predict, material))])


def _from_synthetic(material: Material) -> Scorer:
    portable, classes = slice(material.portable), material.synthetic_classes
    rows = material.synthetic[:, portable]
    trees = ExtraTreesClassifier(TREES, min_samples_leaf=3, random_state=material.seed)
    forest = material.scorer(trees.fit(rows, classes))
    votes = [(1.0, _tilted(lambda rows: forest(rows[:, portable]), material))]
    if len(set(classes)) > 1:
        mean, spread = rows.mean(axis=0), rows.std(axis=0) + LEAST_SPREAD
        model = LogisticRegression(C=0.03, tol=3e-3, max_iter=1000)
        linear = material.scorer(model.fit((rows - mean) / spread, classes))
        scaled = _tilted(lambda rows: linear((rows[:, portable] - mean) / spread), material)
        votes.append((_LINEAR_WEIGHT, scaled))
    return _vote(votes)


def _tilted(scorer: Scorer, material: Material) -> Scorer:
    """Lean towards giving each class a plausible share of the unlabelled real segments."""
    # The square root hedges between the simulator's class shares and equal ones.
    plausible = np.sqrt(material.synthetic_counts + 1.0)
    tilt = (plausible / scorer(material.unlabelled).mean(axis=0).clip(min=1e-3)) ** _TILT
    return lambda rows: np.asarray(normalize(scorer(rows) * tilt, "l1"))


def _vote(votes: list[tuple[float, Scorer]]) -> Scorer:
    return lambda rows: np.asarray(normalize(sum(w * score(rows) for w, score in votes), "l1"))
