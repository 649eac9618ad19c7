"""How well a set of sensors tells activities apart, quickly enough to ask thousands of times.

The classifier is naive Bayes within a context: which sensor reported last, and how long ago. That
is nearly where the resident is, and given that, the sensors are much closer to independent.
"""

from collections.abc import Sequence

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


class NaiveBayes:
    def __init__(self, samples: Samples, classes: int) -> None:
        self._samples, self._classes = samples, classes + 1

    def f1(self, sensors: Sequence[int], *splits: tuple[Array, Array]) -> Array:
        """By split and class. A split is the samples to learn from, and those to test on."""
        contexts = max(len(sensors), 1) * _CONTEXTS_EACH
        cells = self._cells(list(sensors), contexts)
        return np.array(
            [
                self._f1(cells, self._evidence(cells, contexts, learn), test)
                for learn, test in splits
            ]
        )

    def _cells(self, sensors: list[int], contexts: int) -> Array:
        """By feature and sample. A cell stands for a feature, a context and the feature's state."""
        samples = self._samples
        latest = np.zeros(len(samples.label), np.uint32)
        least = np.full(len(latest), LONGEST_IDLE, np.uint16)
        for number, sensor in enumerate(sensors):
            np.maximum(latest, (samples.idle[sensor] < least) * np.uint32(number), out=latest)
            np.minimum(least, samples.idle[sensor], out=least)
        context = _CONTEXTS_EACH * latest + (least > _IDLE_STEPS[0]) + (least > _IDLE_STEPS[1])
        cells = np.vstack([samples.hour, *samples.state[sensors]]) + context * STATES
        cells += np.arange(len(cells), dtype=np.uint32)[:, None] * (contexts * STATES)
        return np.asarray(cells)

    def _evidence(self, cells: Array, contexts: int, rows: Array) -> Array:
        """By cell and class."""
        label, classes = self._samples.label, self._classes
        counts = np.zeros((len(cells), contexts, STATES, classes), np.float32)
        _count(cells, label, rows, counts.reshape(-1, classes))
        overall = counts.sum(axis=1, keepdims=True) + np.float32(0.2)
        overall /= overall.sum(axis=2, keepdims=True)
        seen = counts[0].sum(axis=1)
        evidence = counts.reshape(len(counts), contexts, -1)  # Long rows are quicker for numpy.
        evidence += _SMOOTHING * overall.reshape(len(counts), 1, -1)
        evidence /= np.tile(seen + _SMOOTHING, STATES)
        np.log(evidence, out=evidence)
        evidence[1:] *= _LIKELIHOOD_POWER
        in_context = cells[0, rows] // STATES * classes + label[rows]
        prior = np.bincount(in_context, self._samples.weight[rows], contexts * classes) + 0.01
        evidence[0] += np.tile(_PRIOR_POWER * np.log(prior).reshape(contexts, classes), STATES)
        return evidence.reshape(-1, classes)

    def _f1(self, cells: Array, evidence: Array, rows: Array) -> Array:
        """Not a number for a class that does not occur."""
        confusion = np.zeros((self._classes, self._classes))
        _classify(cells, self._samples, rows, evidence, confusion)
        return np.where(confusion.sum(axis=1) > 0, f1_by_class(confusion), np.nan)[:-1]


@kernel
def _count(cells: Array, label: Array, rows: Array, counts: Array) -> None:
    for row in rows:
        own = np.uint64(label[row])  # Numba checks a signed index for being negative.
        for feature in range(len(cells)):
            counts[cells[feature, np.uint64(row)], own] += 1


@kernel
def _classify(
    cells: Array, samples: Samples, rows: Array, evidence: Array, confusion: Array
) -> None:
    last = evidence.shape[1] - 1
    for row in rows:
        best, most = 0, np.float32(-np.inf)
        # Three classes at a time, since one sum alone keeps the processor waiting.
        for first in range(0, last + 1, 3):
            labels = (
                np.uint64(first),
                np.uint64(min(first + 1, last)),
                np.uint64(min(first + 2, last)),
            )
            a = b = c = np.float32(0)
            for feature in range(len(cells)):
                own = evidence[cells[feature, np.uint64(row)]]
                a, b, c = a + own[labels[0]], b + own[labels[1]], c + own[labels[2]]
            for step, total in enumerate((a, b, c)):
                best, most = first + step if total > most else best, max(total, most)
        confusion[samples.label[row], best] += samples.weight[row]
