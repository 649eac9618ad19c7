"""The control: extra trees on CASAS-style features, with synthetic segments simply added."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from dwellsim.evaluation.features import Layout, casas_features
from dwellsim.evaluation.folds import Indices
from dwellsim.evaluation.lesson import Lesson

_TREES = 100
_REAL_WEIGHT = 10
_SYNTHETIC_SEGMENTS = 1500


class Trees:
    def __init__(self, lesson: Lesson) -> None:
        self._seed = lesson.seed
        layout = Layout.of(lesson.real)
        self._real = casas_features(lesson.real, layout)
        self._synthetic, self._classes = self._real[:0], lesson.training[:0]
        if lesson.synthetic:
            chosen = lesson.synthetic_sample(_SYNTHETIC_SEGMENTS)
            self._synthetic = casas_features(lesson.synthetic, layout)[chosen]
            self._classes = lesson.synthetic_classes[chosen]

    def predict(self, labelled: Indices, classes: Indices, test: Indices) -> Indices:
        trees = ExtraTreesClassifier(_TREES, random_state=self._seed)
        rows = np.vstack([self._real[labelled], self._synthetic])
        weights = np.where(np.arange(len(rows)) < len(labelled), _REAL_WEIGHT, 1)
        trees.fit(rows, np.append(classes, self._classes), weights)
        return np.asarray(trees.predict(self._real[test]))
