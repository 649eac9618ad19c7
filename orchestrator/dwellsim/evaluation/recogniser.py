"""The default model: what synthetic data teaches, corrected by whatever labels there are.

1. Synthetic and unlabelled segments give a first opinion (`opinion.py`).
2. Kernel regression spreads its errors on the labelled segments to those that are like them.
3. As labels grow, the first opinion gives way to two forests: one on the real segments, and one
   on real and synthetic segments together.
4. A segment is a whole run of one label, so it is unlikely to be of its neighbours' classes.

Without synthetic data, what remains is the kernel regression, the real forest and the last step.
"""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import euclidean_distances
from sklearn.preprocessing import normalize

from dwellsim.evaluation.features import Layout, Matrix, default_features
from dwellsim.evaluation.folds import Indices, balanced_sample
from dwellsim.evaluation.lesson import Lesson
from dwellsim.evaluation.opinion import LEAST_SPREAD, TREES, Material, Scorer, Scores, first_opinion

_POOLED_SEGMENTS = 700
_KERNEL_SEGMENTS = 3000  # The regression's time grows with the cube of this.
_SHARPNESS, _RIDGE = 2.0, 0.3
_LABELS_TO_MATCH = 15  # With this many labels a class, they weigh as much as the first opinion.
_LABELS_FOR_SMOOTHING = 10  # With fewer a class, every label needs a leaf of its own.
_REAL_WEIGHT = 10
_UNLIKE = 0.8  # How much of a class's score goes where a neighbour is surely of that class.
_ROWS_AT_ONCE = 5000


class Recogniser:
    def __init__(self, material: Material) -> None:
        self._material, self._classes = material, len(material.synthetic_counts)
        self._first_opinion = first_opinion(material) if len(material.synthetic) else None

    def scores(self, labelled: Matrix, classes: Indices, rows: Matrix) -> Scores:
        """Each class's chance, for each row by itself."""
        scorers = self._scorers(labelled, classes)
        parts = (rows[n : n + _ROWS_AT_ONCE] for n in range(0, len(rows), _ROWS_AT_ONCE))
        scores = np.vstack([sum(w * score(part) for w, score in scorers) for part in parts])
        return np.asarray(normalize(scores.clip(min=1e-4), "l1"))

    def _scorers(self, rows: Matrix, classes: Indices) -> list[tuple[float, Scorer]]:
        first = self._first_opinion
        if first and not len(rows):
            return [(1, first)]
        balance = len(classes) / len(set(classes)) / np.bincount(classes)[classes]
        leaf = 1 if len(rows) < _LABELS_FOR_SMOOTHING * self._classes else 2
        trees = ExtraTreesClassifier(TREES, min_samples_leaf=leaf, max_features=0.15)
        real = self._forest(trees, rows, classes, balance)
        targets = np.eye(self._classes)[classes]
        if not first:
            ridges = np.full(len(rows), _RIDGE)
            return [(1, self._kernel(rows, classes, targets, ridges)), (1, real)]
        trust = 1 / (1 + (_LABELS_TO_MATCH * self._classes / len(rows)) ** 2)
        errors = targets - (1 - trust) * first(rows)
        # A lone label may be an odd one, so a few correct less; nor may one class outvote the rest.
        ridges = (_RIDGE + 0.5 * (1 - trust)) / balance ** (1 - trust)
        correction = self._kernel(rows, classes, errors, ridges)
        pooled = self._pooled(rows, classes, balance)
        return [(1 - trust, first), (1, correction), (trust, real), (trust, pooled)]

    def _pooled(self, rows: Matrix, classes: Indices, balance: Scores) -> Scorer:
        material = self._material
        added = balanced_sample(material.synthetic_classes, _POOLED_SEGMENTS, material.seed)
        return self._forest(
            ExtraTreesClassifier(TREES, min_samples_leaf=2),
            np.vstack([rows, material.synthetic[added]]),
            np.append(classes, material.synthetic_classes[added]),
            np.append(_REAL_WEIGHT * balance, np.ones(len(added))),
        )

    def _forest(
        self, trees: ExtraTreesClassifier, rows: Matrix, classes: Indices, weights: Scores
    ) -> Scorer:
        trees.set_params(random_state=self._material.seed).fit(rows, classes, weights)
        return self._material.scorer(trees)

    def _kernel(self, rows: Matrix, classes: Indices, targets: Scores, ridges: Scores) -> Scorer:
        material = self._material
        scale = material.weights / (material.unlabelled.std(axis=0) + LEAST_SPREAD)
        usual = np.median(euclidean_distances(material.unlabelled[:500] * scale, squared=True))
        chosen = balanced_sample(classes, _KERNEL_SEGMENTS, material.seed)
        regression = KernelRidge(
            alpha=1.0, kernel="rbf", gamma=_SHARPNESS / max(float(usual), 1e-6)
        )
        regression.fit(rows[chosen] * scale, targets[chosen], 1 / ridges[chosen])
        return lambda rows: np.asarray(regression.predict(rows * scale))


def unlike_neighbours(scores: Scores) -> Scores:
    """For consecutive segments: lower each class by how likely the ones beside it are to be it."""
    before, after = np.ones_like(scores), np.ones_like(scores)
    for _ in range(2):
        before[1:] = 1 - _UNLIKE * normalize(scores * before, "l1")[:-1]
        after[:-1] = 1 - _UNLIKE * normalize(scores * after, "l1")[1:]
    return scores * before * after


class Learner:
    """The default model in one fold of an evaluation."""

    def __init__(self, lesson: Lesson) -> None:
        features = default_features(lesson.real, Layout.of(lesson.real))
        self._rows, self._recogniser = features.rows, Recogniser(Material.of(lesson, features))

    def predict(self, labelled: Indices, classes: Indices, test: Indices) -> Indices:
        # A new recording has no labels, so a test segment must not learn its neighbour's.
        rest = np.setdiff1d(np.arange(len(self._rows)), labelled)
        known = self._recogniser.scores(self._rows[labelled], classes, self._rows[rest])
        scores = np.full((len(self._rows), known.shape[1]), 1 / known.shape[1])
        scores[rest] = known
        return np.asarray(unlike_neighbours(scores)[test].argmax(axis=1))
