"""Adapting to one home: a small network that corrects the pretrained one's probabilities.

The pretrained network stays as it is. The correction starts from nothing, so it departs from the
pretrained answer only as far as the labels bear out. It is trained in numpy, so that the core
install can adapt.
"""

from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.har.recognizer.inference import Encoded, softmax

# Chosen on the three tuning homes that docs/validation.md names.
_HIDDEN, _BATCH, _EPOCHS, _FEWEST_STEPS = 96, 256, 8, 800
_LEARNING_RATE, _DECAY, _DROPOUT = 3e-3, 0.1, 0.2
_PRIOR_WEIGHT = 0.85  # Of the pretrained log probabilities, which are too sure of a real home.
_FEATURE_SCALE, _FLOOR = 0.5, 1e-4
_LEAST_KEPT, _FEW_SPANS = 0.2, 4


class Examples(NamedTuple):
    inputs: Array
    priors: Array  # The pretrained probabilities, by slot, resident and class.
    allowed: Array  # Likewise, the classes that the labels allow. All are, where they say nothing.
    weights: Array


class Adapter(NamedTuple):
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array
    # By class: the pretrained probability's weight in a geometric mean. A saved model may lack it.
    kept: Array = np.array(_LEAST_KEPT, np.float32)

    def corrected(self, inputs: Array, priors: Array) -> Array:
        own = self._forward(inputs, priors)[1] + _FLOOR
        if np.all(self.kept == 1):  # It only shares each class out among the residents.
            return np.asarray(own * (priors.sum(axis=1) / own.sum(axis=1))[:, None])
        return softmax(self.kept * np.log(priors + _FLOOR) + (1 - self.kept) * np.log(own))

    def _forward(self, inputs: Array, priors: Array) -> tuple[Array, Array]:
        hidden = (inputs @ self.hidden + self.hidden_bias).clip(0)
        logits = (hidden @ self.output + self.output_bias).reshape(priors.shape)
        return hidden, softmax(logits + _PRIOR_WEIGHT * np.log(priors + _FLOOR))

    def gradients(self, inputs: Array, priors: Array, allowed: Array) -> list[Array]:
        """Of the mean negative log probability of the allowed classes."""
        hidden, probabilities = self._forward(inputs, priors)
        targets = probabilities * allowed + 1e-12 * allowed
        errors = probabilities - targets / targets.sum(axis=2, keepdims=True)
        errors = errors.reshape(len(inputs), -1) / len(inputs)
        inner = errors @ self.output.T * (hidden > 0)
        return [inputs.T @ inner, inner.sum(axis=0), hidden.T @ errors, errors.sum(axis=0)]


def inputs_of(encoded: Encoded) -> Array:
    """The networks' features, and each sensor's own signals, since here it has an identity."""
    slots, features = encoded.slots, np.hstack(encoded.features)
    scale = _FEATURE_SCALE / np.sqrt(np.square(features).mean(axis=1, keepdims=True))
    signals = slots.signals.reshape(len(features), -1)
    return np.concatenate([features * scale, signals, slots.clocks], axis=1, dtype=np.float32)


def _kept(examples: Examples) -> Array:
    """The fewer spans of a class are labelled, the more its pretrained probability counts.

    Otherwise two days without a shower would teach that there are none.
    """
    named = examples.allowed & (examples.allowed.sum(axis=2, keepdims=True) == 1)
    spans = (np.diff(named, axis=0, prepend=False) & named).sum(axis=0).mean(axis=0)
    is_pretrained = examples.priors.any(axis=(0, 1))
    return np.asarray(is_pretrained * np.maximum((1 + spans / _FEW_SPANS) ** -0.5, _LEAST_KEPT))


def fit_adapter(examples: Examples, seed: int) -> Adapter:
    """AdamW, with dropout on the inputs."""
    random, width = np.random.default_rng(seed), examples.inputs.shape[1]
    outputs = examples.priors[0].size
    shapes = [(width, _HIDDEN), (_HIDDEN,), (_HIDDEN, outputs), (outputs,)]
    arrays, means, squares = ([np.zeros(shape, np.float32) for shape in shapes] for _ in range(3))
    arrays[0][:] = random.normal(0, width**-0.5, shapes[0])
    adapter = Adapter._make([*arrays, _kept(examples)])
    chances = examples.weights / examples.weights.sum()
    steps = max(_EPOCHS * len(chances) // _BATCH, _FEWEST_STEPS)
    for step, rows in enumerate(random.choice(len(chances), (steps, _BATCH), p=chances), start=1):
        is_read = random.random((_BATCH, width), np.float32) > _DROPOUT
        inputs = examples.inputs[rows] * is_read / np.float32(1 - _DROPOUT)
        gradients = adapter.gradients(inputs, examples.priors[rows], examples.allowed[rows])
        rate = _LEARNING_RATE * min(step / 20, 1 - step / steps)
        for array, gradient, mean, square in zip(arrays, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6) + _DECAY * array)
    # As they will be saved, so that a loaded model gives the same timeline.
    return Adapter._make(own.astype(np.float16).astype(np.float32) for own in adapter)
