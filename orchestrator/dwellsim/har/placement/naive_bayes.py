"""How well a set of sensors tells activities apart, quickly enough to ask thousands of times.

The classifier is naive Bayes within a context: which sensor reported last, and how long ago. That
is nearly where the resident is, and given that, the sensors are much closer to independent.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array, kernel
from dwellsim.har.metrics import f1_by_class
from dwellsim.har.placement.samples import LONGEST_IDLE, STATES, Samples

_IDLE_STEPS = (60, 900)  # Seconds that separate the contexts of one sensor.
_CONTEXTS_EACH = len(_IDLE_STEPS) + 1
# Sensors repeat each other, so the likelihood that each one gives is tempered.
_LIKELIHOOD_POWER = 0.55
_PRIOR_POWER = 0.6  # Less than 1 favours rare classes, as macro-F1 does.
_SMOOTHING = 3.0  # Samples' worth of what holds in all contexts.


class _Fitted(NamedTuple):
    learn_context: Array
    test_context: Array
    seen: Array  # By context and class: the learning samples, plus the smoothing.
    scores: Array  # By test sample and class: the logarithm of the posterior, plus a constant.


class NaiveBayes:
    """It learns from some samples, and gives its F1 on others."""

    def __init__(self, learn: Samples, test: Samples, classes: int) -> None:
        self._learn, self._test, self._classes = learn, test, classes + 1

    def f1(self, sensors: Sequence[int]) -> Array:
        """For each class. Not a number for one that does not occur."""
        return self._f1(self._fit(sensors).scores)

    def f1_with_each(self, sensors: Sequence[int], additions: Sequence[int]) -> Array:
        """A quick estimate, by added sensor and class. It leaves the contexts as they are."""
        fitted, results = self._fit(sensors), []
        for sensor in additions:
            added = fitted._replace(scores=fitted.scores.copy())
            self._add_sensor(added, sensor)
            results.append(self._f1(added.scores))
        return np.array(results)

    def _fit(self, sensors: Sequence[int]) -> _Fitted:
        learn, shape = self._learn, (max(len(sensors), 1) * _CONTEXTS_EACH, self._classes)
        learn_context, test_context = _contexts(learn, sensors), _contexts(self._test, sensors)
        cells = learn_context * self._classes + learn.label
        seen, weights = (
            np.bincount(cells, w, math.prod(shape)).reshape(shape) for w in (None, learn.weight)
        )
        prior = _PRIOR_POWER * np.log(weights + 0.01, dtype=np.float32)
        seen = (seen + _SMOOTHING).astype(np.float32)
        fitted = _Fitted(learn_context, test_context, seen, prior.take(test_context, axis=0))
        self._add_feature(fitted, learn.hour, self._test.hour, 1.0)
        for sensor in sensors:
            self._add_sensor(fitted, sensor)
        return fitted

    def _add_sensor(self, fitted: _Fitted, sensor: int) -> None:
        for states in zip(self._learn.state[sensor], self._test.state[sensor], strict=True):
            self._add_feature(fitted, *states, _LIKELIHOOD_POWER)

    def _add_feature(self, fitted: _Fitted, learn: Array, test: Array, power: float) -> None:
        table = np.zeros((len(fitted.seen), STATES, self._classes), np.float32)
        overall = np.full(table.shape[1:], 0.2, np.float32)
        _count(fitted.learn_context, learn, self._learn.label, table, overall)
        rows = table.reshape(len(table), -1)  # Long rows are quicker for numpy.
        rows += (_SMOOTHING * overall / overall.sum(axis=0)).ravel()
        rows /= np.tile(fitted.seen, STATES)
        np.multiply(np.log(rows, out=rows), power, out=rows)
        _add(fitted.test_context, test, table, fitted.scores)

    def _f1(self, scores: Array) -> Array:
        confusion = np.zeros((self._classes, self._classes))
        _tally(scores, self._test.label, self._test.weight, confusion)
        return np.where(confusion.sum(axis=1) > 0, f1_by_class(confusion), np.nan)[:-1]


def _contexts(samples: Samples, sensors: Sequence[int]) -> Array:
    latest = np.zeros(len(samples.label), np.uint16)
    least = np.full(len(latest), LONGEST_IDLE, np.uint16)
    for number, sensor in enumerate(sensors):
        np.maximum(latest, (samples.idle[sensor] < least) * np.uint16(number), out=latest)
        np.minimum(least, samples.idle[sensor], out=least)
    return np.asarray(_CONTEXTS_EACH * latest + (least > _IDLE_STEPS[0]) + (least > _IDLE_STEPS[1]))


# Indexes are unsigned in these kernels, since numba checks a signed one for being negative.
@kernel
def _count(contexts: Array, states: Array, labels: Array, table: Array, overall: Array) -> None:
    for row in range(len(labels)):
        table[contexts[row], states[row], np.uint64(labels[row])] += 1
        overall[states[row], np.uint64(labels[row])] += 1


@kernel
def _add(contexts: Array, states: Array, table: Array, scores: Array) -> None:
    for row in range(len(scores)):
        context, state = contexts[row], states[row]
        for label in range(scores.shape[1]):
            scores[row, label] += table[context, state, label]


@kernel
def _tally(scores: Array, labels: Array, weights: Array, confusion: Array) -> None:
    for row in range(len(scores)):
        best, most = 0, scores[row, 0]
        for label in range(1, scores.shape[1]):
            best, most = label if scores[row, label] > most else best, max(scores[row, label], most)
        confusion[labels[row], best] += weights[row]
