"""AgentSense's protocol: TDOST sentences into a Bi-LSTM, pretrained on synthetic data or not."""

from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dwellsim.evaluation.folds import Indices, choose_labelled
from dwellsim.evaluation.models import bilstm
from dwellsim.evaluation.models.base import SegmentClassifier, TrainingData
from dwellsim.evaluation.models.encoder import Encoder
from dwellsim.har.base import Probabilities
from dwellsim.recording import Recording
from dwellsim.recording.sentences import MAX_EVENTS, basic_sentences, temporal_sentences

PAPER = bilstm.Schedule(learning_rate=1e-4, epochs=30, patience=30)
# Validation loss is least long before the rare classes are learned, so this keeps the last epoch.
CONVERGED = bilstm.Schedule(learning_rate=3e-3, epochs=200, patience=15, keeps_best=False)
MAX_PRETRAINING_SEGMENTS = 3266  # As many as the paper has.
_EVENNESS = 0.5  # Fine-tuning is too brief to unlearn class shares that are far from the real ones.
_VALIDATION_SHARE = 0.2

_shared_encoder = cache(Encoder)


class Pretrained(NamedTuple):
    """Pretraining is slow, so models with different schedules share it."""

    real: bilstm.Rows
    vectors: NDArray[np.float32]
    network: bilstm.BiLstm | None  # None without synthetic data.


def pretrain(data: TrainingData, encoder_name: str, *, temporal: bool) -> Pretrained:
    encoder = _shared_encoder(encoder_name)
    real = _rows(data.real, encoder, temporal)
    if data.synthetic is None:
        return Pretrained(real, encoder.vectors, None)
    chosen = data.synthetic_sample(MAX_PRETRAINING_SEGMENTS, _EVENNESS)
    sample = data.synthetic.select(data.synthetic.events["segment"].isin(chosen).to_numpy())
    examples = _rows(sample, encoder, temporal), data.synthetic_classes[chosen]
    vectors, classes = encoder.vectors, len(data.classes)
    return Pretrained(
        real, vectors, bilstm.train(None, vectors, classes, examples, None, PAPER, data.seed)
    )


class Tdost(SegmentClassifier):
    def __init__(
        self, data: TrainingData, pretrained: Pretrained, schedule: bilstm.Schedule
    ) -> None:
        self._data, self._pretrained, self._schedule = data, pretrained, schedule

    def fit(self, segments: Indices, classes: Indices) -> Self:
        (real, vectors, network), seed = self._pretrained, self._data.seed
        if len(segments):
            rows, every = real[segments], np.arange(len(segments))
            # A class too small to spare a segment keeps them all for training.
            spare = every[np.bincount(classes)[classes] >= 1 / _VALIDATION_SHARE]
            held = choose_labelled(classes, spare, _VALIDATION_SHARE, seed) if len(spare) else spare
            kept = np.setdiff1d(every, held)
            validation = (rows[held], classes[held]) if 2 * len(spare) > len(every) else None
            training = (rows[kept], classes[kept]) if validation else (rows, classes)
            count, schedule = len(self._data.classes), self._schedule
            network = bilstm.train(network, vectors, count, training, validation, schedule, seed)
        assert network
        self.network_ = network
        return self

    def predict_proba(self, segments: Indices) -> Probabilities:
        real, vectors, _ = self._pretrained
        return bilstm.predict_proba(self.network_, vectors, real[segments])


def _rows(recording: Recording, encoder: Encoder, temporal: bool) -> bilstm.Rows:
    start = recording.select(recording.events.groupby("segment").cumcount().to_numpy() < MAX_EVENTS)
    segment = start.events["segment"]
    rows = np.zeros((segment.max() + 1, MAX_EVENTS), dtype=np.int64)
    sentences = temporal_sentences(start) if temporal else basic_sentences(start)
    rows[segment, segment.groupby(segment).cumcount()] = encoder.rows(sentences)
    return rows
