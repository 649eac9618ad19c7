"""What a segment model is given before any real label, and what it must do."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from dwellsim.evaluation.folds import Indices, balanced_sample
from dwellsim.evaluation.models.features import Matrix, segment_labels
from dwellsim.evaluation.vocabulary import in_vocabulary_of
from dwellsim.har.base import Classifier, Probabilities
from dwellsim.recording import Recording

# Its inputs are segments, by their numbers in `TrainingData.real`. It pretrains when it is
# constructed, and `fit` with no segment gives the zero-shot model.
SegmentClassifier = Classifier[Indices]


@dataclass(frozen=True)
class TrainingData:
    real: Recording  # Cut into segments, without its `label` column.
    unlabelled: Indices  # The real segments that a model may train on.
    synthetic: Recording | None
    classes: tuple[str, ...]
    seed: int

    @cached_property
    def synthetic_classes(self) -> Indices:
        """Each synthetic segment's place in `classes`, or -1."""
        assert self.synthetic
        return pd.Index(self.classes).get_indexer(pd.Index(segment_labels(self.synthetic)))

    @cached_property
    def in_real_sensors(self) -> "TrainingData":
        """The same, with the synthetic events renamed for models that know sensors by name."""
        if self.synthetic is None:
            return self
        renamed = in_vocabulary_of(self.real.sensors, self.synthetic, self.seed)
        return replace(self, synthetic=renamed)

    def synthetic_sample(self, size: int, evenness: float = 1) -> Indices:
        return balanced_sample(self.synthetic_classes, size, self.seed, evenness)


def probabilities(model: ClassifierMixin, rows: Matrix, classes: int) -> Probabilities:
    """A fitted model's `predict_proba`, with a column of zeros for each class that it never met."""
    return np.asarray(model.predict_proba(rows) @ np.eye(classes)[model.classes_])
