"""What a model is given in one fold, before it sees any real label."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from dwellsim.evaluation.features import segment_labels
from dwellsim.evaluation.folds import Indices, balanced_sample
from dwellsim.recording import Recording


@dataclass(frozen=True)
class Lesson:
    real: Recording  # Cut into segments, without its `label` column.
    training: Indices  # The real segments that a model may study.
    synthetic: Recording | None
    classes: tuple[str, ...]
    seed: int

    @cached_property
    def synthetic_classes(self) -> Indices:
        """Each synthetic segment's place in `classes`, or -1."""
        assert self.synthetic
        return pd.Index(self.classes).get_indexer(pd.Index(segment_labels(self.synthetic)))

    def synthetic_sample(self, size: int, evenness: float = 1) -> Indices:
        return balanced_sample(self.synthetic_classes, size, self.seed, evenness)
