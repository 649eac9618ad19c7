"""The default model trained on a whole recording, saved, and applied to new events.

The file holds arrays and JSON, never a pickle, so loading someone else's model runs no code. It
keeps the training rows; the seeded forests grow from them again in seconds.
"""

import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dwellsim._base.errors import InputError
from dwellsim._base.files import replacing
from dwellsim.evaluation.cross_validation import training_data
from dwellsim.evaluation.folds import Indices
from dwellsim.evaluation.models.base import TrainingData
from dwellsim.evaluation.models.default import Ensemble, unlike_neighbours
from dwellsim.evaluation.models.features import Layout, Matrix, default_features, segment_labels
from dwellsim.evaluation.models.zero_shot import PretrainingSet
from dwellsim.evaluation.sources import Source
from dwellsim.har.metrics import event_scores
from dwellsim.recording import OTHER, Recording
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.model import run_numbers
from dwellsim.recording.names import words

FORMAT = 1
WINDOW_EVENTS = 8
WINDOW_PAUSE = pd.Timedelta(minutes=2)
_LABELLED_ROWS = 10_000
_MAX_BYTES = 2_000_000_000


@dataclass(frozen=True)
class _Part:
    """The training rows for one way of cutting a recording: into segments, or into windows."""

    pretraining: PretrainingSet
    labelled: Matrix
    classes: Indices


@dataclass(frozen=True)
class SavedModel:
    """Labels the segments of a table without times, and short windows of any other recording."""

    layout: Layout
    classes: tuple[str, ...]
    parts: dict[str, _Part]
    merged: dict[str, str] = field(default_factory=dict)  # The class that each label counts as.

    def label(self, recording: Recording) -> tuple[Recording, NDArray[np.bool_]]:
        """The on/off events with predicted labels, and which of them the model was trained on."""
        if self.layout.timed and not recording.has_times:
            raise InputError("the model was trained with times, and this recording has none")
        recording = recording.switching()
        is_known = recording.events["sensor"].isin(self.layout.sensors)
        if 2 * is_known.sum() <= len(is_known):
            raise InputError(
                f"only {is_known.sum():,} of the recording's {len(is_known):,} on/off events are "
                f"of sensors that the model knows, such as {self.layout.sensors[0]!r}"
            )
        part = self.parts["windows" if recording.has_times else "segments"]
        cut = _windows(recording.unlabelled()) if recording.has_times else recording
        rows = default_features(cut, self.layout).rows
        scores = Ensemble(part.pretraining).fit(part.labelled, part.classes).predict_proba(rows)
        predicted = (scores if recording.has_times else unlike_neighbours(scores)).argmax(axis=1)
        label = np.array(self.classes)[predicted][cut.events["segment"]]
        seen = _trained_on(rows, part.labelled)[cut.events["segment"]]
        events = cut.events.assign(label=label)
        if recording.has_times:
            events["segment"] = run_numbers(events["episode"], events["label"])
        return replace(cut.unlabelled(), events=events), seen

    def scores(self, truth: pd.Series, predicted: pd.Series) -> dict[str, float] | None:
        """By event, with the true labels in the model's classes. None if there is no label."""
        known = {words(name): name for name in self.classes}
        known |= {words(name): merged for name, merged in self.merged.items()}
        truth = truth.map({name: known.get(words(name), name) for name in truth.unique()})
        return None if (truth == OTHER).all() else event_scores(truth, predicted)


def _trained_on(rows: Matrix, labelled: Matrix) -> NDArray[np.bool_]:
    """From the first row that the model holds to the last, since it keeps only a sample."""
    held = {row.tobytes() for row in labelled}
    is_held = np.array([row.tobytes() in held for row in rows])
    return np.logical_or.accumulate(is_held) & np.logical_or.accumulate(is_held[::-1])[::-1]


def train(real: Recording, source: Source | None, labels: LabelSet) -> SavedModel:
    """Learn from every label that the recording has, which may be none."""
    real, names = real.switching(), tuple(sorted({*labels.names, *real.classes, OTHER}))
    if real.events.empty:
        raise InputError("the recording has no on/off events")
    every = np.arange(real.events["segment"].max() + 1)
    synthetic = training_data(real, every, names, source, seed=0).in_real_sensors.synthetic
    parts = {"windows": _part(_windows(real), synthetic and _windows(synthetic), names)}
    if not real.has_times:
        parts["segments"] = _part(real, synthetic, names)
    return SavedModel(Layout.of(real), names, parts, labels.merged | {labels.other: OTHER})


def _part(real: Recording, synthetic: Recording | None, names: tuple[str, ...]) -> _Part:
    features = default_features(real, Layout.of(real))
    every = np.random.default_rng(0).permutation(len(features.rows))
    chosen = every[: 0 if real.classes == [OTHER] else _LABELLED_ROWS]
    classes = pd.Index(names).get_indexer(pd.Index(segment_labels(real)[chosen]))
    pretraining = PretrainingSet.of(TrainingData(real, every, synthetic, names, 0), features)
    return _Part(pretraining, features.rows[chosen], classes)


def _windows(recording: Recording) -> Recording:
    """Cut without regard to labels. A window that has them takes its middle event's."""
    events = recording.events
    burst = run_numbers(events["episode"], (events["time"].diff() > WINDOW_PAUSE).cumsum())
    window = run_numbers(pd.Series(burst), events.groupby(burst).cumcount() // WINDOW_EVENTS)
    events = events.assign(segment=window)
    if "label" in events:
        sizes = np.bincount(window)
        middles = sizes.cumsum() - 1 - sizes // 2
        events["label"] = events["label"].to_numpy()[middles[window]]
    return replace(recording, events=events)


def save_model(model: SavedModel, path: Path) -> None:
    header = {"format": FORMAT, "layout": asdict(model.layout), "classes": model.classes}
    more = {"parts": list(model.parts), "merged": model.merged}
    arrays: dict[str, Any] = {"header": json.dumps(header | more)}
    for name, part in model.parts.items():
        own = vars(part.pretraining) | {"labelled": part.labelled, "classes": part.classes}
        arrays |= {f"{name}.{key}": value for key, value in own.items()}
    with replacing(path) as staged, staged.open("wb") as file:
        np.savez_compressed(file, **arrays)


def load_model(path: Path) -> SavedModel:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                raise InputError(f"unpacks to more than {_MAX_BYTES // 10**9} GB", path)
        with np.load(path, allow_pickle=False) as arrays:
            header = json.loads(str(arrays["header"]))
            if header["format"] != FORMAT:
                raise InputError("is from another version of dwellsim; train it again", path)
            parts = {}
            for name in header["parts"]:
                own = {key.name: arrays[f"{name}.{key.name}"][()] for key in fields(PretrainingSet)}
                labels = arrays[f"{name}.labelled"], arrays[f"{name}.classes"]
                parts[name] = _Part(PretrainingSet(**own), *labels)
            layout, classes = Layout(**header["layout"]), tuple(header["classes"])
            return SavedModel(layout, classes, parts, dict(header.get("merged", {})))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError):
        raise InputError("is not a model saved by `dwellsim evaluate --save`", path) from None
