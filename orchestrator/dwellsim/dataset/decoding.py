"""A stored episode's rows as a trace again: the reverse of `tables.chunk_tables`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.clock import DAY
from dwellsim._base.compiled import Array, joined
from dwellsim.dataset.tables import Episode, Tables
from dwellsim.engine.script import NONE, Verb
from dwellsim.engine.trace import (
    ACTIVITY,
    CHANGE,
    EXECUTED,
    SPAN,
    Outcome,
    Posture,
    Report,
    State,
    Trace,
)

# With the `key` of `rows_around`. A resident moves from each of their positions to the next.
TRACE_TABLES = {"positions": "resident", "states": None, "steps": None, "activities": None}


def rows_around(batches: Iterable[pa.Table], since: int, until: int, key: str | None) -> pa.Table:
    """An episode's rows that reach into a period, which is in milliseconds since 1970.

    With a `key`, also some earlier and later rows, among them the nearest for each of its values.
    """
    kept = []
    for rows in batches:
        edges = ("time", "time") if "time" in rows.column_names else ("start", "end")
        start, end = (rows[edge].to_numpy().view(np.int64) for edge in edges)
        keep = (end >= since) & (start <= until)
        if key and not keep.all():
            codes = rows[key].combine_chunks().dictionary_encode().indices.to_numpy()
            for others in (np.flatnonzero(end < since)[::-1], np.flatnonzero(start > until)):
                keep[others[np.unique(codes[others], return_index=True)[1]]] = True
        kept.append(rows if keep.all() else rows.filter(keep))
        # A step or an activity is stored when it ends, and an absence can last for weeks.
        if len(rows) and start.min() > until + (0 if "time" in edges else 60 * DAY):
            break
    return pa.concat_tables(kept)


def decoded_trace(episode: Episode, tables: Tables, start: int, end: int) -> Trace:
    names = sorted({n for table in tables.values() for n in table["activity"].unique().to_pylist()})
    positions, states, steps, activities = (
        _Decoder(episode, names, tables[n]) for n in TRACE_TABLES
    )
    spans, _ = _linked(positions.spans())
    refused = tables["steps"].select(["step", "reason"]).drop_null().to_pydict()
    return Trace(
        start,
        end,
        spans.compress((spans["end"] >= start) & (spans["start"] <= end)),
        states.changes(),
        steps.records(EXECUTED, target="object_id", onto="onto_id"),
        activities.records(ACTIVITY),
        tuple(names),
        Report(dict(zip(refused["step"], refused["reason"], strict=True))),
    )


def trace_chunks(
    episode: Episode,
    times: tuple[int, int],
    activities: list[str],
    states: pa.Table,
    positions: Iterable[pa.Table],
) -> Iterator[Trace]:
    """A trace of only spans and changes for each batch of positions."""
    (start, end), changes = times, _Decoder(episode, activities, states).changes()
    waiting, nothing = np.empty(0, SPAN), (np.empty(0, EXECUTED), np.empty(0, ACTIVITY))
    for rows in positions:
        spans, lasts = _linked(joined(waiting, _Decoder(episode, activities, rows).spans()))
        # Where each resident's last span ends is known only from the next batch.
        waiting = spans.take(lasts)
        cut = min(int(waiting["start"].min()), end)
        is_due = changes["time"] < cut
        due, changes = changes.compress(is_due), changes.compress(~is_due)
        whole = np.delete(spans, lasts) if cut < end else spans
        yield Trace(start, cut, whole, due, *nothing, tuple(activities))
        start = cut


def _linked(spans: Array) -> tuple[Array, list[int]]:
    """End each span where that resident's next begins. Also return the rows of the last ones."""
    lasts = []
    for resident in np.unique(spans["resident"]):
        own = np.flatnonzero(spans["resident"] == resident)
        following = np.append(own[1:], own[-1:])
        for ends, starts in {"end": "start", "x1": "x0", "y1": "y0", "z1": "z0"}.items():
            spans[ends][own] = spans[starts][following]
        lasts.append(int(own[-1]))
    return spans, lasts


class _Decoder:
    def __init__(self, episode: Episode, activities: list[str], table: pa.Table) -> None:
        self._table, self._midnight = table, episode.midnight
        ids = tuple(episode.home.object_index)
        self._vocabularies: dict[str, Sequence[object]] = {
            "resident": episode.names,
            "activity": activities,
            "room": list(episode.home.room_index),
            "posture": [posture.name.lower() for posture in Posture],
            "verb": [verb.name.lower() for verb in Verb],
            "outcome": [outcome.name.lower() for outcome in Outcome],
            "state": [state.name for state in State],
            **dict.fromkeys(("object_id", "onto_id", "seat_id"), ids),
        }

    def spans(self) -> Array:
        return self.records(SPAN, start="time", x0="x", y0="y", z0="z", seat="seat_id")

    def changes(self) -> Array:
        return self.records(CHANGE, object="object_id")

    def records(self, kind: np.dtype[np.void], **renamed: str) -> Array:
        rows = np.zeros(len(self._table), kind)
        for own in kind.names or ():
            if (name := renamed.get(own, own)) in self._table.column_names:
                rows[own] = self._numbers(name)
        return rows

    def _numbers(self, name: str) -> Any:
        column = self._table[name].combine_chunks()
        if name in self._vocabularies:
            coded = column.dictionary_encode()
            known = pa.array(self._vocabularies[name], coded.dictionary.type)
            column = pc.index_in(coded.dictionary, known).take(coded.indices)
        if pa.types.is_timestamp(column.type):
            return column.cast(pa.int64()).to_numpy() - self._midnight
        return column.fill_null(0 if name == "line" else NONE).to_numpy()
