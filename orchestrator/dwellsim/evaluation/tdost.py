"""The paper's protocol: TDOST sentences into a Bi-LSTM, pretrained on synthetic data or not."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from dwellsim.evaluation import bilstm
from dwellsim.evaluation.encoder import Encoder
from dwellsim.evaluation.folds import Indices, choose_labelled
from dwellsim.evaluation.lesson import Lesson
from dwellsim.recording import Recording
from dwellsim.recording.sentences import MAX_EVENTS, basic_sentences, temporal_sentences

PAPER = bilstm.Schedule(learning_rate=1e-4, epochs=30, patience=30)
# Validation loss is least long before the rare classes are learned, so this keeps the last epoch.
CONVERGED = bilstm.Schedule(learning_rate=3e-3, epochs=200, patience=15, keeps_best=False)
MAX_PRETRAINING_SEGMENTS = 3266  # As many as the paper has.
_EVENNESS = 0.5  # Fine-tuning is too brief to unlearn class shares that are far from the real ones.
_VALIDATION_SHARE = 0.2

_shared_encoder = cache(Encoder)


@dataclass(frozen=True)
class Tdost:
    lesson: Lesson
    encoder: Encoder
    rows: bilstm.Rows
    pretrained: bilstm.BiLstm | None

    @classmethod
    def prepare(cls, lesson: Lesson, encoder_name: str, *, temporal: bool) -> "Tdost":
        encoder = _shared_encoder(encoder_name)
        real = _rows(lesson.real, encoder, temporal)
        if lesson.synthetic is None:
            return cls(lesson, encoder, real, None)
        chosen = lesson.synthetic_sample(MAX_PRETRAINING_SEGMENTS, _EVENNESS)
        sample = lesson.synthetic.select(lesson.synthetic.events["segment"].isin(chosen).to_numpy())
        data = _rows(sample, encoder, temporal), lesson.synthetic_classes[chosen]
        classes = len(lesson.classes)
        model = bilstm.train(None, encoder.vectors, classes, data, None, PAPER, lesson.seed)
        return cls(lesson, encoder, real, model)

    def predict(
        self, labelled: Indices, classes: Indices, test: Indices, schedule: bilstm.Schedule
    ) -> Indices:
        model, vectors, seed = self.pretrained, self.encoder.vectors, self.lesson.seed
        if len(labelled):
            rows, every = self.rows[labelled], np.arange(len(labelled))
            # A class too small to spare a segment keeps them all for training.
            spare = every[np.bincount(classes)[classes] >= 1 / _VALIDATION_SHARE]
            held = choose_labelled(classes, spare, _VALIDATION_SHARE, seed) if len(spare) else spare
            kept = np.setdiff1d(every, held)
            validation = (rows[held], classes[held]) if 2 * len(spare) > len(every) else None
            training = (rows[kept], classes[kept]) if validation else (rows, classes)
            count = len(self.lesson.classes)
            model = bilstm.train(model, vectors, count, training, validation, schedule, seed)
        assert model
        return bilstm.predict(model, vectors, self.rows[test])


def _rows(recording: Recording, encoder: Encoder, temporal: bool) -> bilstm.Rows:
    start = recording.select(recording.events.groupby("segment").cumcount().to_numpy() < MAX_EVENTS)
    segment = start.events["segment"]
    rows = np.zeros((segment.max() + 1, MAX_EVENTS), dtype=np.int64)
    sentences = temporal_sentences(start) if temporal else basic_sentences(start)
    rows[segment, segment.groupby(segment).cumcount()] = encoder.rows(sentences)
    return rows
