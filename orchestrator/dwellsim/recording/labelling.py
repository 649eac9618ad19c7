"""Labelling simulated events under a label set, as the annotators of a public dataset would.

Many episodes are labelled at once, because a call to pandas costs as much as a short episode. To
keep them apart, each episode's times are moved far beyond those of the one before.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY
from dwellsim._base.compiled import Array
from dwellsim.recording.boundaries import joined, leave_unfinished, snap
from dwellsim.recording.columns import as_text, coded, milliseconds, recoded
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.model import ACTIVE_VALUES, OTHER, Recording, run_numbers
from dwellsim.recording.rules import classified
from dwellsim.recording.spans import shared_labels

MAX_EPISODES = 2000  # At once.

_EPISODE_OFFSET = 100_000 * DAY
# Residents count from 1. Activities and rooms are positions in lists of names.
_SPAN = np.dtype(
    [(name, "i8") for name in ("episode", "resident", "activity", "room", "start", "end")]
)


class LabelLookup:
    """The label at any time under the rule of `shared_labels`, for many look-ups."""

    def __init__(self, activity: Array, start: Array, end: Array) -> None:
        self._edges = np.sort(np.concatenate([start, end]))
        edges, start, end = (times.view("datetime64[ms]") for times in (self._edges, start, end))
        spans = pd.DataFrame({"activity": pd.Series(activity, dtype=object), "start": start})
        labels = np.append(np.array(OTHER, object), shared_labels(edges, spans.assign(end=end)))
        self._codes, names = pd.factorize(labels)
        self._names: list[str] = names.tolist()

    @classmethod
    def of(cls, spans: pd.DataFrame) -> "LabelLookup":
        start, end = milliseconds(spans["start"]), milliseconds(spans["end"])
        return cls(spans["activity"].to_numpy(object), start, end)

    def codes(self, times: Array, classes: Sequence[str]) -> Array:
        """Each time's label, as its position in `classes`."""
        places = np.array([classes.index(name) for name in self._names], np.int16)
        found: Array = places[self._codes[np.searchsorted(self._edges, times, side="right")]]
        return found


class Annotation:
    """The labelled spans of consecutive episodes, from which their events get labels.

    `truth` has the columns of `Recording.activities` and `room`. `events` gives the events in
    chunks, with their sensors' `room`, each time that it is called. Without a label set, the
    classes are the activities' own names.
    """

    def __init__(
        self,
        truth: pd.DataFrame,
        labels: LabelSet | None,
        events: Callable[[], Iterable[pd.DataFrame]],
    ) -> None:
        self._first = int(truth["episode"].iloc[0]) if len(truth) else 0
        spans = np.empty(len(truth), _SPAN)
        spans["episode"], spans["resident"] = truth["episode"], _numbers(truth["resident"])
        spans["activity"], self._activities = coded(truth["activity"])
        spans["room"], rooms = coded(truth["room"])
        spans["start"], spans["end"] = self._times(truth, "start"), self._times(truth, "end")
        spans = self._truth = spans.take(np.lexsort((spans["start"], spans["resident"])))
        classes = self._activities
        if labels:
            spans, classes = classified(spans, self._activities, rooms, labels)
            if labels.snap and len(spans):
                snap(spans, lambda: (self._firings(chunk, rooms) for chunk in events()))
            spans = joined(spans, labels.bridge)
            shares = np.array([labels.unfinished.get(name, 0) for name in classes])
            if shares.any():
                leave_unfinished(spans, shares, spans["start"] - self._offsets(spans["episode"]))
        self._spans, self._classes = spans, list(dict.fromkeys([*classes, OTHER]))
        self._lookups: dict[int | None, LabelLookup] = {}
        # Merging comes last, so that a class that merges into Other still ends another's run.
        merged = labels.merged if labels else {}
        self._merged = pd.Categorical([merged.get(name, name) for name in self._classes])

    @cached_property
    def activities(self) -> pd.DataFrame:
        """The spans that have a class, in order of episode and time."""
        spans = self._spans.compress(np.asarray(self._merged != OTHER)[self._spans["activity"]])
        spans = spans.take(spans["start"].argsort(kind="stable"))
        residents = [f"R{number}" for number in range(spans["resident"].max(initial=0) + 1)]
        offsets = self._offsets(spans["episode"])
        return pd.DataFrame(
            {
                "episode": spans["episode"],
                "resident": pd.Categorical.from_codes(spans["resident"], pd.Index(residents)),
                "activity": self._merged.take(spans["activity"]),
                **{edge: (spans[edge] - offsets).view("M8[ms]") for edge in ("start", "end")},
            }
        )

    def shared(self, events: pd.DataFrame) -> "pd.Categorical[str]":
        """One label for the whole home, by the rule of CASAS."""
        return self._merged.take(self._codes(self._times(events, "time"), None))

    def by_cause(self, events: pd.DataFrame, residents: Array) -> "pd.Categorical[str]":
        """The label of the resident who caused each event, for events with their true `activity`.

        `residents` has a resident's number, 0 for a visitor, or -1 if nobody caused the event,
        which then has the shared label.
        """
        times = self._times(events, "time")
        codes = np.where(residents < 0, self._codes(times, None), self._classes.index(OTHER))
        activity, names = coded(events["activity"])
        for resident in np.unique(self._truth["resident"]).tolist():
            own = np.flatnonzero(residents == resident)
            own = own[activity[own].argsort(kind="stable")]
            cuts = np.searchsorted(activity[own], np.arange(1, len(names)))
            for name, rows in zip(names, np.split(own, cuts), strict=True):
                if len(rows) and (spans := self._spans_of.get((resident, name))):
                    times[rows] = _moved_into(times[rows], *spans)
            own.sort()
            codes[own] = self._codes(times[own], resident)
        return self._merged.take(codes)

    @cached_property
    def _spans_of(self) -> dict[tuple[int, str], tuple[Array, Array]]:
        """The starts and ends of each resident's true spans of each activity."""
        spans = self._truth.take(np.lexsort((self._truth["activity"], self._truth["resident"])))
        firsts = np.flatnonzero(np.diff(spans["activity"]) | np.diff(spans["resident"])) + 1
        return {
            (own["resident"][0], self._activities[own["activity"][0]]): (own["start"], own["end"])
            for own in np.split(spans, firsts)
        }

    def _codes(self, times: Array, resident: int | None) -> Array:
        if resident not in self._lookups:
            spans = self._spans
            spans = spans.compress(spans["resident"] == resident) if resident else spans
            names = np.array(self._classes, object)[spans["activity"]]
            self._lookups[resident] = LabelLookup(names, spans["start"], spans["end"])
        return self._lookups[resident].codes(times, self._classes)

    def _firings(self, events: pd.DataFrame, rooms: list[str]) -> tuple[Array, Array, Array]:
        room, names = coded(events["room"])
        known = np.array([rooms.index(name) if name in rooms else -1 for name in names], np.int16)
        value, values = coded(events["value"])
        is_active = np.array([name in ACTIVE_VALUES for name in values])
        return self._times(events, "time"), known[room], is_active[value]

    def _offsets(self, episodes: Array) -> Array:
        offsets: Array = (episodes.astype(np.int64) - self._first) * _EPISODE_OFFSET
        return offsets

    def _times(self, table: pd.DataFrame, column: str) -> Array:
        times: Array = milliseconds(table[column]) + self._offsets(table["episode"].to_numpy())
        return times


def labelled(episode: Recording, labels: LabelSet | None) -> Recording:
    """Give an episode's events their labels and segments. Its activities need a `room` column."""
    rooms = dict(zip(episode.sensors["sensor"], episode.sensors["room"], strict=True))
    events = episode.events.assign(room=recoded(episode.events["sensor"], rooms.__getitem__))
    annotation = Annotation(episode.activities, labels, lambda: [events])
    label = as_text(pd.Series(annotation.shared(events), events.index))
    events = episode.events.assign(label=label, segment=run_numbers(label))
    activities = annotation.activities.astype({"resident": "str", "activity": "str"})
    return replace(episode, events=events, activities=activities)


def _numbers(residents: pd.Series) -> Array:
    codes, names = coded(residents)
    numbers: Array = np.array([int(name.removeprefix("R") or 0) for name in names])[codes]
    return numbers


def _moved_into(times: Array, starts: Array, ends: Array) -> Array:
    """A sensor's OFF can come after the end of the activity that caused it."""
    span = (np.searchsorted(starts, times, "right") - 1).clip(0)
    moved = times.clip(starts[span], ends[span] - 1)
    return np.where(abs(moved - times) < _EPISODE_OFFSET // 2, moved, times)
