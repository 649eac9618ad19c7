"""Writing a dataset in the formats that the field's training code reads."""

import os
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import MEGABYTE, replacing
from dwellsim.dataset.recordings import by_episode, labelled_chunks
from dwellsim.recording import OTHER, Recording
from dwellsim.recording.cleaning import STATES
from dwellsim.recording.columns import concatenated, recoded
from dwellsim.recording.formats import writers
from dwellsim.recording.formats.aras_writer import aras_files
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.lines import csv_pieces
from dwellsim.recording.sentences import MAX_EVENTS

if TYPE_CHECKING:
    from dwellsim.dataset.reader import Dataset

_TABLES = {
    "csv": writers.plain_table,
    "segments": writers.segment_table,
    "tdost": writers.tdost_table,
}
_CASAS_SUFFIXES = {"casas": ".txt", "casas-csv": ".csv"}
_FORMATS = (*_TABLES, *_CASAS_SUFFIXES, "aras")
_CACHED_BYTES, _CACHED_FILES = 8 * MEGABYTE, 12


@dataclass
class Exported:
    """What an export holds.

    Attributes:
        segments: The number of segments of each class, and 0 for a class that never occurs.
        events: The number of events in the dataset.
        left_out: How many of them the format has no place for. In `aras` these are readings that
            are numbers, and in `tdost` all after the hundredth of a segment.
    """

    segments: Counter[str] = field(default_factory=Counter)
    events: int = 0
    left_out: int = 0


def export(dataset: "Dataset", form: str, labels: LabelSet | None, out: Path) -> Exported:
    if form not in _FORMATS:
        raise InputError(unknown("format", form, _FORMATS))
    if not dataset.count("events"):
        raise InputError("holds no events", dataset.name)
    result = Exported(Counter(dict.fromkeys(labels.names if labels else (), 0)))
    chunks = _counted(labelled_chunks(dataset, labels, by_cause=form == "csv"), form, result)
    with replacing(out) as staged:
        _write(_pieces(chunks, form, labels, len(dataset.episodes) > 1), staged)
    return result


def _pieces(
    chunks: Iterable[Recording], form: str, labels: LabelSet | None, several: bool
) -> Iterator[tuple[Path, bytes]]:
    """The text in order, with where each piece goes. Only a table has a column for the episode."""
    if form == "aras":
        for episode, own in by_episode(chunks):
            for name, text in aras_files(own, labels.names if labels else None):
                yield Path(f"episode-{episode}" * several, name), text
    elif form in _CASAS_SUFFIXES:
        for chunk in _whole_runs(chunks):
            for episode, text in writers.casas_logs(chunk, commas=form == "casas-csv"):
                yield Path(f"episode-{episode}{_CASAS_SUFFIXES[form]}" * several), text
    else:
        other = labels.other if labels else OTHER
        for number, table in enumerate(map(_TABLES[form], chunks)):
            if other != OTHER:
                table["label"] = recoded(table["label"], lambda n: other if n == OTHER else n)
            yield from ((Path(), text) for text in csv_pieces(table, header=not number))


def _write(pieces: Iterable[tuple[Path, bytes]], out: Path) -> None:
    """Keep the gigabytes out of the system's cache, since filling it takes longer than the rest."""
    recent, size = deque[Path](maxlen=_CACHED_FILES), 0
    for name, own in groupby(pieces, key=lambda piece: piece[0]):
        recent.append(out / name)
        recent[-1].parent.mkdir(parents=True, exist_ok=True)
        with recent[-1].open("wb") as file:
            for _, text in own:
                if (size := size + file.write(text)) > _CACHED_BYTES and sys.platform == "linux":
                    size = 0
                    # This starts to store what is new, and frees what is stored. It does not wait.
                    for path in filter(Path.is_file, recent):
                        with path.open("rb") as cached:
                            os.posix_fadvise(cached.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _counted(chunks: Iterable[Recording], form: str, result: Exported) -> Iterator[Recording]:
    """Count into `result`. For TDOST, also keep only the start of each segment."""
    latest, seen = -1, 0  # The last segment so far, and its number of events.
    for chunk in chunks:
        events, segments = chunk.events, chunk.events["segment"].to_numpy()
        counts = events["label"][np.diff(segments, prepend=latest) != 0].value_counts()
        result.segments.update({str(name): count for name, count in counts.items() if count})
        if form == "aras":
            result.left_out += int((~events["value"].isin(STATES)).sum())
        elif form == "tdost":
            before = np.arange(len(events)) - segments.searchsorted(segments)
            before += seen * (segments == latest)
            chunk, seen = replace(chunk, events=events[before < MAX_EVENTS]), before[-1] + 1
            result.left_out += len(events) - len(chunk.events)
        result.events, latest = result.events + len(events), segments[-1]
        yield chunk


def _whole_runs(chunks: Iterable[Recording]) -> Iterator[Recording]:
    """Hold back a chunk's last run of a label, which may go on in the next. Other has no marks."""
    held = pd.DataFrame()
    for chunk in chunks:
        events = chunk.events if held.empty else _followed_by(held, chunk.events)
        segments, is_other = events["segment"].to_numpy(), events["label"].iloc[-1] == OTHER
        cut = len(events) if is_other else segments.searchsorted(segments[-1])
        held = events[cut:]
        if cut:
            yield replace(chunk, events=events[:cut])
    if len(held):
        yield replace(chunk, events=held)


def _followed_by(*tables: pd.DataFrame) -> pd.DataFrame:
    """`pd.concat` would turn categories that differ into a string for each row."""
    texts = tables[0].select_dtypes("category").columns
    rest = pd.concat((table.drop(columns=texts) for table in tables), ignore_index=True)
    return rest.assign(**{name: concatenated([table[name] for table in tables]) for name in texts})
