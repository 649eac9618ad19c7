"""Writing a dataset in the formats that the field's training code reads."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import replacing
from dwellsim.dataset.recordings import by_episode, labelled_chunks
from dwellsim.recording import OTHER, Recording, writers
from dwellsim.recording.aras_writer import write_aras
from dwellsim.recording.columns import joined, recoded
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.lines import csv_bytes, csv_lines

if TYPE_CHECKING:
    from dwellsim.dataset.reader import Dataset

_TABLES = {
    "csv": writers.plain_table,
    "segments": writers.segment_table,
    "tdost": writers.tdost_table,
}
_CASAS_SUFFIXES = {"casas": ".txt", "casas-csv": ".csv"}
_FORMATS = (*_TABLES, *_CASAS_SUFFIXES, "aras")
_LINES_AT_ONCE = 10_000  # Their text fits in the processor's cache.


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
    chunks = _counted(labelled_chunks(dataset, labels, by_cause=form == "csv"), result)
    with replacing(out) as staged:

        def place(episode: int) -> Path:
            """Only a table has a column for the episode, so other formats need a file for each."""
            name = f"episode-{episode}{_CASAS_SUFFIXES.get(form, '')}"
            return staged / name if len(dataset.episodes) > 1 else staged

        if form in _TABLES:
            rows = _write_table(chunks, form, labels.other if labels else OTHER, staged)
            result.left_out = result.events - rows
        elif form == "aras":
            for episode, own in by_episode(chunks):
                result.left_out += write_aras(own, labels.names if labels else None, place(episode))
        else:
            place(0).parent.mkdir(exist_ok=True)
            for chunk in _whole_segments(chunks):
                for episode, lines in writers.casas_logs(chunk, commas=form == "casas-csv"):
                    with place(episode).open("ab") as file:
                        file.write(lines)
    return result


def _counted(chunks: Iterable[Recording], result: Exported) -> Iterator[Recording]:
    latest = -1
    for chunk in chunks:
        segments = chunk.events["segment"].to_numpy()
        counts = chunk.events["label"][np.diff(segments, prepend=latest) != 0].value_counts()
        result.segments.update({str(name): count for name, count in counts.items() if count})
        result.events, latest = result.events + len(segments), segments[-1]
        yield chunk


def _write_table(chunks: Iterable[Recording], form: str, other: str, path: Path) -> int:
    rows = 0
    with path.open("wb") as file:
        for chunk in _whole_segments(chunks) if form == "tdost" else chunks:
            table = _TABLES[form](chunk)
            if other != OTHER:
                table["label"] = recoded(table["label"], lambda n: other if n == OTHER else n)
            file.write(b"" if rows else csv_bytes(table[:0], header=True))
            lines = csv_lines(table)
            for first in range(0, len(table), _LINES_AT_ONCE):
                file.write(lines.text(first, first + _LINES_AT_ONCE))
            rows += len(table)
    return rows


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
        columns[name] = joined(parts) if is_text else pd.concat(parts, ignore_index=True)
    return replace(chunks[0], events=pd.DataFrame(columns))
