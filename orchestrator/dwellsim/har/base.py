"""The one interface of dwellsim's models, in scikit-learn's manner.

Settings go to the constructor. `fit` learns from examples and returns the model itself, so calls
can be chained, and a second `fit` starts afresh. What was learned is in attributes that end in `_`.
"""

from abc import ABC, abstractmethod
from typing import Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Inputs = TypeVar("Inputs")
Labels = TypeVar("Labels")
Probabilities = NDArray[np.float64]  # A row for each input, and a column for each class.


class Model(ABC, Generic[Inputs, Labels]):
    """Anything that labels activities. A recogniser takes a recording and gives a timeline."""

    @abstractmethod
    def fit(self, inputs: Inputs, labels: Labels, /) -> Self:
        """Learn from these examples, on top of any pretraining."""

    @abstractmethod
    def predict(self, inputs: Inputs, /) -> Labels:
        """Label the inputs, without reading any label that they carry."""


class Classifier(Model[Inputs, NDArray[np.int64]]):
    """A model that gives each input one class, by its number."""

    @abstractmethod
    def predict_proba(self, inputs: Inputs, /) -> Probabilities:
        """The probability of each class, including those that `fit` never met."""

    def predict(self, inputs: Inputs, /) -> NDArray[np.int64]:
        return np.asarray(self.predict_proba(inputs).argmax(axis=1))
