"""A dataset's events as JSON messages, each when it is due."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.clock import SECOND, date_and_time
from dwellsim._base.errors import InputError

if TYPE_CHECKING:
    from dwellsim.dataset.reader import Dataset

_REPORTED = ("episode", "time", "sensor", "kind", "room", "value")
_TRUTH = ("cause", "resident", "activity")
_AT_ONCE = 10_000


class Messages(NamedTuple):
    episode: int
    sensors: list[str]
    texts: list[str]


class Playback:
    """Episodes in turn. `Dataset.replay` describes the settings, which are checked at once."""

    def __init__(
        self,
        dataset: "Dataset",
        episodes: Sequence[int] = (),
        speed: float | None = None,
        start: datetime | str | None = None,
        end: datetime | str | None = None,
        truth: bool = False,
    ) -> None:
        self._start = date_and_time(start) or datetime.min
        self._end = date_and_time(end) or datetime.max
        if speed is not None and not speed > 0:
            raise InputError("--speed must be above 0")
        if self._start >= self._end:
            raise InputError("--from must come before --until")
        for number in episodes:
            dataset.times(number)  # It refuses an unknown episode.
        self._dataset, self._episodes = dataset, episodes or dataset.episodes
        self._speed, self._columns = speed or np.inf, (*_REPORTED, *_TRUTH * truth)

    def due(
        self,
        wait: Callable[[float], None] = time.sleep,
        clock: Callable[[], float] = time.monotonic,
    ) -> Iterator[Messages]:
        """Each event is timed from its episode's first, so a slow reader causes no lasting lag."""
        for number in self._episodes:
            began: tuple[float, int] | None = None
            for rows in self._rows(number):
                times = rows["time"].cast(pa.int64()).to_numpy()
                sensors, texts = rows["sensor"].cast(pa.string()).to_pylist(), _as_json(rows)
                began = began or (clock(), int(times[0]))
                due, sent = began[0] + (times - began[1]) / (SECOND * self._speed), 0
                while sent < len(rows):
                    now = clock()
                    if (ready := int(np.searchsorted(due, now, side="right"))) > sent:
                        yield Messages(number, sensors[sent:ready], texts[sent:ready])
                        sent = ready
                    else:
                        wait(min(float(due[sent]) - now, 3600))

    def _rows(self, episode: int) -> Iterator[pa.Table]:
        edges = np.array([self._start, self._end], "datetime64[ms]")
        for rows in self._dataset.batches("events", episode, self._columns):
            first, stop = np.searchsorted(rows["time"].to_numpy(), edges)
            for row in range(first, stop, _AT_ONCE):
                yield rows[row : min(row + _AT_ONCE, stop)]
            if stop < len(rows):
                return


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
