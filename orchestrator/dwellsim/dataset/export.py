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
        _write(_pieces(chunks, form, labels, len(dataset.episodes) > 1, result), staged)
    return result


def _pieces(
    chunks: Iterable[Recording], form: str, labels: LabelSet | None, several: bool, result: Exported
) -> Iterator[tuple[Path, bytes]]:
    """The text in order, with where each piece goes. Only a table has a column for the episode."""
    if form == "aras":
        for episode, own in by_episode(chunks):
            for name, text in aras_files(own, labels.names if labels else None):
                yield Path(f"episode-{episode}" * several, name), text
    elif form in _CASAS_SUFFIXES:
        for chunk in _whole_segments(chunks):
            for episode, text in writers.casas_logs(chunk, commas=form == "casas-csv"):
                yield Path(f"episode-{episode}{_CASAS_SUFFIXES[form]}" * several), text
    else:
        for number, chunk in enumerate(_whole_segments(chunks) if form == "tdost" else chunks):
            table = _TABLES[form](chunk)
            if labels and labels.other != OTHER:
                table["label"] = recoded(
                    table["label"], lambda n: labels.other if n == OTHER else n
                )
            result.left_out += len(chunk.events) - len(table)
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
    latest = -1
    for chunk in chunks:
        segments = chunk.events["segment"].to_numpy()
        counts = chunk.events["label"][np.diff(segments, prepend=latest) != 0].value_counts()
        result.segments.update({str(name): count for name, count in counts.items() if count})
        result.events, latest = result.events + len(segments), segments[-1]
        if form == "aras":
            result.left_out += int((~chunk.events["value"].isin(STATES)).sum())
        yield chunk


def _whole_segments(chunks: Iterable[Recording]) -> Iterator[Recording]:
    """Hold back each chunk's last segment, which may go on in the next."""
    held: list[Recording] = []
    for chunk in chunks:
        segments = chunk.events["segment"].to_numpy()
        first, last = np.searchsorted(segments, [segments[0] + 1, segments[-1]])
        if last:
            yield _joined([*held, replace(chunk, events=chunk.events[:first])])
            held = []
        if first < last:
            yield replace(chunk, events=chunk.events[first:last])
        held.append(replace(chunk, events=chunk.events[last:]))
    yield _joined(held)


def _joined(chunks: list[Recording]) -> Recording:
    columns = {}
    for name, column in chunks[0].events.items():
        parts = [chunk.events[name] for chunk in chunks]
        is_text = column.dtype == "category"
        columns[name] = concatenated(parts) if is_text else pd.concat(parts, ignore_index=True)
    return replace(chunks[0], events=pd.DataFrame(columns))
