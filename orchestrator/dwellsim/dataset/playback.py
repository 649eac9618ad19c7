"""A dataset's events as JSON messages, each when it is due."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.clock import SECOND
from dwellsim.dataset.reader import Dataset

_REPORTED = ("episode", "time", "sensor", "kind", "room", "value")
_TRUTH = ("cause", "resident", "activity")
_AT_ONCE = 10_000


class Messages(NamedTuple):
    episode: int
    sensors: list[str]
    texts: list[str]


class Sink(Protocol):
    def send(self, messages: Messages) -> None: ...

    def wait(self, seconds: float) -> None: ...


class Lines:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def send(self, messages: Messages) -> None:
        self._stream.write("\n".join(messages.texts) + "\n")
        self._stream.flush()

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)


def play(
    dataset: Dataset,
    sink: Sink,
    episodes: Sequence[int] = (),
    speed: float | None = None,
    start: datetime | None = None,
    end: datetime | None = None,
    truth: bool = False,
    clock: Callable[[], float] = time.monotonic,
) -> int:
    """Send the episodes in turn, and return how many events that was.

    `speed` is simulated seconds a second; without it nothing waits. Each event is timed from its
    episode's first, so a slow sink causes no lasting lag.
    """
    count = 0
    for number in episodes or dataset.episodes:
        began: tuple[float, int] | None = None
        for rows in _rows(dataset, number, start, end, (*_REPORTED, *_TRUTH * truth)):
            times = rows["time"].cast(pa.int64()).to_numpy()
            sensors, texts = rows["sensor"].cast(pa.string()).to_pylist(), _as_json(rows)
            began = began or (clock(), int(times[0]))
            due = began[0] + (times - began[1]) / (SECOND * (speed or np.inf))
            sent = 0
            while sent < len(rows):
                now = clock()
                if (ready := int(np.searchsorted(due, now, side="right"))) > sent:
                    sink.send(Messages(number, sensors[sent:ready], texts[sent:ready]))
                    sent = ready
                else:
                    sink.wait(min(float(due[sent]) - now, 3600))
            count += sent
    return count


def _rows(
    dataset: Dataset,
    episode: int,
    start: datetime | None,
    end: datetime | None,
    columns: Sequence[str],
) -> Iterator[pa.Table]:
    for rows in dataset.batches("events", episode, columns):
        rows = rows.filter(pc.field("time") >= start) if start else rows
        rows = rows.filter(pc.field("time") < end) if end else rows
        for first in range(0, len(rows), _AT_ONCE):
            yield rows.slice(first, _AT_ONCE)


def _as_json(rows: pa.Table) -> list[str]:
    """Each distinct text is escaped once, and Arrow joins the pieces."""
    pieces: list[str | pa.Array] = []
    for name in rows.column_names:
        column = rows[name].combine_chunks()
        if name == "time":
            values = ['"', pc.replace_substring(column.cast(pa.string()), " ", "T"), '"']
        else:
            coded = column.dictionary_encode()
            texts = pa.array(map(json.dumps, coded.dictionary.to_pylist()), pa.string())
            values = [texts.take(coded.indices).fill_null("null")]
        pieces += [f'{"," if pieces else "{"}"{name}":', *values]
    return list(pc.binary_join_element_wise(*pieces, "}", "").to_pylist())
