"""The control: extra trees on CASAS-style features, with synthetic segments simply added."""

from typing import Self

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from dwellsim.evaluation.folds import Indices
from dwellsim.evaluation.models.base import SegmentClassifier, TrainingData, probabilities
from dwellsim.evaluation.models.features import Layout, casas_features
from dwellsim.har.base import Probabilities

_TREES = 100
_REAL_WEIGHT = 10
_SYNTHETIC_SEGMENTS = 1500


class Trees(SegmentClassifier):
    def __init__(self, data: TrainingData) -> None:
        self._data, layout = data, Layout.of(data.real)
        self._real = casas_features(data.real, layout)
        self._synthetic, self._synthetic_classes = self._real[:0], data.unlabelled[:0]
        if data.synthetic:
            chosen = data.synthetic_sample(_SYNTHETIC_SEGMENTS)
            self._synthetic = casas_features(data.synthetic, layout)[chosen]
            self._synthetic_classes = data.synthetic_classes[chosen]

    def fit(self, segments: Indices, classes: Indices) -> Self:
        rows = np.vstack([self._real[segments], self._synthetic])
        weights = np.where(np.arange(len(rows)) < len(segments), _REAL_WEIGHT, 1)
        self.forest_ = ExtraTreesClassifier(_TREES, random_state=self._data.seed)
        self.forest_.fit(rows, np.append(classes, self._synthetic_classes), weights)
        return self

    def predict_proba(self, segments: Indices) -> Probabilities:
        return probabilities(self.forest_, self._real[segments], len(self._data.classes))
