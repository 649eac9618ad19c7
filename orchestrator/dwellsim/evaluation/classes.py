"""Putting a real recording and a dataset in the same classes."""

from collections.abc import Iterator
from dataclasses import replace

from dwellsim._base.files import PathLike
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.recordings import joined_recording, labelled_chunks, whole_episodes
from dwellsim.recording import OTHER, Recording
from dwellsim.recording.labels import LabelSet, as_label_set, label_set_for
from dwellsim.recording.model import run_numbers

MAX_EVENTS = 3_000_000  # Of a larger dataset or episode, only the beginning is held and used.


def with_label_set(
    real: Recording, labels: PathLike | LabelSet | None
) -> tuple[Recording, LabelSet | None]:
    """The recording in the classes of this label set, or with one that fits its own classes."""
    if labels is None and real.classes == [OTHER]:
        return real, None
    labels = as_label_set(labels) or label_set_for(real.classes)
    return in_classes_of(real, labels), labels


def in_classes_of(real: Recording, labels: LabelSet) -> Recording:
    """The recording's labels in the set's spelling, and merged where the set merges them."""
    renamed = {name: labels.class_of(name) for name in real.classes}
    events = real.events.assign(label=real.events["label"].map(renamed))
    if len(set(renamed.values())) < len(renamed):
        events["segment"] = run_numbers(events["episode"], events["label"])
    return replace(real, events=events)


def has_own_activities(real: Recording, dataset: Dataset) -> bool:
    """Whether its classes are the dataset's activities, as in an export without a label set."""
    ours = set(dataset.table("activities", columns=["activity"])["activity"].unique())
    theirs = set(real.classes)
    return len(ours & theirs) > len(ours | theirs) / 2


def read_synthetic(dataset: Dataset, labels: LabelSet | None) -> Recording:
    def first_chunks() -> Iterator[Recording]:
        events = 0
        for chunk in labelled_chunks(dataset, labels):
            yield chunk
            if (events := events + len(chunk.events)) >= MAX_EVENTS:
                return

    return joined_recording(whole_episodes(first_chunks()), MAX_EVENTS)
