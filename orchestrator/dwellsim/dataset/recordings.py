"""A dataset's episodes as labelled recordings, like those of real homes."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError
from dwellsim.recording import Recording
from dwellsim.recording.columns import as_text, categorical, coded
from dwellsim.recording.labelling import MAX_EPISODES, Annotation
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.model import SENSOR_COLUMNS, run_numbers
from dwellsim.recording.sensor_table import door_places

if TYPE_CHECKING:
    from dwellsim.dataset.reader import Dataset

_EVENTS_AT_ONCE = 300_000
_EVENTS = ["episode", "time", "sensor", "kind", "room", "value"]
_ACTIVITIES = ["episode", "resident", "activity", "start", "end", "room"]


def labelled_chunks(
    dataset: "Dataset", labels: LabelSet | None, by_cause: bool = False
) -> Iterator[Recording]:
    """All events in order, in chunks that hold many short episodes or a part of a long one.

    Text columns are categorical. A sensor's name means something else in each home, so events have
    their `kind` and `room`, and `sensors` has an `episode`. Segments are numbered throughout.
    With `by_cause`, an event has the `resident` who caused it, and that resident's true label.
    """
    columns = _EVENTS + ["resident", "activity"] * by_cause
    labels = labels.exact if labels and by_cause else labels
    latest, segment = None, -1
    for episodes, events, households, annotation in _annotated(dataset, labels, columns):
        sensors = _sensors(dataset, episodes)
        for chunk in events():
            if by_cause:
                chunk["label"] = annotation.by_cause(chunk, households.numbers(chunk))
                del chunk["activity"]
            else:
                chunk["label"] = annotation.shared(chunk)
            episode, label = chunk["episode"].to_numpy(), chunk["label"].array
            changes = (np.diff(episode) != 0) | (np.diff(label.codes) != 0)
            segments = segment + np.append(latest != (episode[0], label[0]), changes).cumsum()
            chunk["segment"] = segments
            latest, segment = (episode[-1], label[-1]), segments[-1]
            yield Recording(chunk, sensors, annotation.activities)


def true_timeline(dataset: "Dataset", labels: LabelSet | None) -> pd.DataFrame:
    parts = (_plain(annotation.activities) for *_, annotation in _annotated(dataset, labels))
    return pd.concat(parts, ignore_index=True)


def by_episode(chunks: Iterable[Recording]) -> Iterator[tuple[int, Iterator[Recording]]]:
    """Each episode's number, and its own chunks."""

    def cut(chunk: Recording) -> Iterator[tuple[int, Recording]]:
        episodes = chunk.events["episode"].to_numpy()
        for first, stop in pairwise([0, *(np.flatnonzero(np.diff(episodes)) + 1), len(episodes)]):
            number = int(episodes[first])
            sensors, spans = _rows_of(chunk.sensors, number), _rows_of(chunk.activities, number)
            yield number, Recording(chunk.events[first:stop], sensors, spans)

    parts = (part for chunk in chunks for part in cut(chunk))
    for number, own in groupby(parts, key=lambda part: part[0]):
        yield number, (chunk for _, chunk in own)


def whole_episodes(chunks: Iterable[Recording]) -> Iterator[Recording]:
    """Each episode in the shape of a real recording."""
    for _, own in by_episode(chunks):
        parts = list(own)
        tables = [_plain(part.events.drop(columns=["kind", "room"])) for part in parts]
        events, sensors = pd.concat(tables, ignore_index=True), parts[0].sensors[SENSOR_COLUMNS]
        events["segment"] -= events["segment"][0]
        yield Recording(events, _plain(sensors), _plain(parts[0].activities))


def joined_recording(episodes: Iterable[Recording], max_events: int) -> Recording:
    """The first episodes as one. Where homes differ, each one's sensors get names of their own."""
    parts, events = [], 0
    for episode in episodes:
        parts.append(episode)
        if (events := events + len(episode.events)) >= max_events:
            break
    if not parts:
        raise InputError("the dataset holds no events")
    sensors = pd.concat(part.sensors for part in parts).drop_duplicates(ignore_index=True)
    if sensors["sensor"].duplicated().any():
        parts = [_prefixed(part, f"{number}:") for number, part in enumerate(parts)]
        sensors = pd.concat((part.sensors for part in parts), ignore_index=True)
    table = pd.concat((part.events for part in parts), ignore_index=True)
    table["segment"] = run_numbers(table["episode"], table["segment"])
    return Recording(table, sensors, pd.concat((p.activities for p in parts), ignore_index=True))


class _Households:
    """Which resident a name is, which depends on the episode."""

    def __init__(self, episodes: pa.Table) -> None:
        self._episodes = episodes["episode"].to_numpy()
        households = map(json.loads, episodes["personas"].to_pylist())
        self._names = [[person["name"] for person in people] for people in households]

    def numbers(self, table: pd.DataFrame) -> Array:
        """For each row: a resident's number from 1, 0 for anyone else, or -1 for nobody."""
        codes, names = coded(table["resident"])
        column = {name: code for code, name in enumerate(names)}
        numbers = np.zeros((len(self._episodes), len(names)), np.int8)
        numbers[:, column[""]] = -1
        for row, household in enumerate(self._names):
            for number, name in enumerate(household, start=1):
                if name in column:
                    numbers[row, column[name]] = number
        counts = np.diff(table["episode"].searchsorted(self._episodes), append=len(table))
        return numbers.take(np.arange(0, numbers.size, len(names)).repeat(counts) + codes)

    def numbered(self, activities: pd.DataFrame) -> pd.DataFrame:
        """The residents' rows, with R1, R2 and so on for their names."""
        numbers = self.numbers(activities)
        names = [f"R{number + 1}" for number in range(max(map(len, self._names)))]
        activities["resident"] = categorical(numbers.clip(0) - 1, names)
        return activities if numbers.min(initial=1) > 0 else activities[numbers > 0]


def _annotated(
    dataset: "Dataset", labels: LabelSet | None, columns: list[str] = _EVENTS
) -> Iterator[tuple[range, Callable[[], Iterable[pd.DataFrame]], _Households, Annotation]]:
    """Some episodes at a time, a function that gives their events, their households and labels.

    Short episodes' events are kept in memory. A long one's are read again at each call.
    """
    size = _EVENTS_AT_ONCE * len(dataset.episodes) // (dataset.count("events") + 1)
    for _, group in groupby(dataset.episodes, key=lambda n: n // min(size or 1, MAX_EPISODES)):
        numbers = list(group)
        episodes = range(numbers[0], numbers[-1] + 1)
        read = partial(_event_chunks, dataset, episodes, columns)
        events = cache(lambda read=read: list(read())) if size else read
        households = _Households(dataset.arrow("episodes", episodes, ["episode", "personas"]))
        truth = households.numbered(_frame(dataset.batches("activities", episodes, _ACTIVITIES)))
        yield episodes, events, households, Annotation(truth, labels, events)


def _sensors(dataset: "Dataset", episodes: range) -> pd.DataFrame:
    rows = dataset.arrow("sensors", episodes)
    texts = [rows[name].fill_null("").to_numpy() for name in ("sensor", "kind", "room", "object")]
    homes = rows["episode"].to_numpy()
    if "outer_door" in rows.column_names:  # Release 0.1 did not record it.
        texts[3] = door_places(texts[3], rows["outer_door"].to_numpy(), homes)
    sensors = pd.DataFrame(np.array(texts, object).T, columns=SENSOR_COLUMNS, dtype=object)
    return sensors.assign(episode=homes)


def _frame(tables: Iterable[pa.Table]) -> pd.DataFrame:
    """With text as categories. `to_pandas` checks so much that it would take most of the time."""
    table = pa.concat_tables(tables)
    columns: dict[str, Any] = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_dictionary(column.type) or column.type == pa.string():
            text = column.dictionary_encode().combine_chunks()
            codes = text.indices.fill_null(-1) if text.null_count else text.indices
            columns[name] = categorical(codes.to_numpy(), text.dictionary)
        else:
            columns[name] = column.to_numpy()
    return pd.DataFrame(columns, copy=False)


def _event_chunks(
    dataset: "Dataset", episodes: range, columns: list[str]
) -> Iterator[pd.DataFrame]:
    waiting, rows = [], 0
    for batch in dataset.batches("events", episodes, columns):
        waiting.append(batch)
        if (rows := rows + len(batch)) >= _EVENTS_AT_ONCE:
            yield _frame(waiting)
            waiting, rows = [], 0
    if rows:
        yield _frame(waiting)


def _rows_of(table: pd.DataFrame, episode: int) -> pd.DataFrame:
    first, stop = np.searchsorted(table["episode"].to_numpy(), [episode, episode + 1])
    return table if stop - first == len(table) else table[first:stop]


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    """With text in place of categories, and "" for what is missing."""
    columns = {n: as_text(own) if own.dtype.kind == "O" else own for n, own in table.items()}
    return pd.DataFrame({name: column.array for name, column in columns.items()})


def _prefixed(part: Recording, prefix: str) -> Recording:
    events, sensors = (t.assign(sensor=prefix + t["sensor"]) for t in (part.events, part.sensors))
    return replace(part, events=events, sensors=sensors)
