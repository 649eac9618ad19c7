"""Labelling simulated events under a label set, as the annotators of a public dataset would.

Many episodes are labelled at once, because a call to pandas costs as much as a short episode. To
keep them apart, each episode's times are moved far beyond those of the one before.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY
from dwellsim._base.compiled import Array
from dwellsim.recording.annotator import annotated
from dwellsim.recording.boundaries import Chunk, continues_run, joined_runs, snap
from dwellsim.recording.columns import categorical, coded, milliseconds
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.model import ACTIVE_VALUES, OTHER
from dwellsim.recording.rules import classified
from dwellsim.recording.spans import LabelLookup

MAX_EPISODES = 2000  # The most that are labelled together.

_EPISODE_OFFSET = 100_000 * DAY
# Residents count from 1. Activities and rooms are positions in lists of names.
SPAN = np.dtype(
    [(name, "i8") for name in ("episode", "resident", "activity", "room", "start", "end")]
)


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
        spans = np.empty(len(truth), SPAN)
        spans["episode"], spans["resident"] = truth["episode"], _numbers(truth["resident"])
        spans["activity"], classes = coded(truth["activity"])
        spans["room"], rooms = coded(truth["room"])
        spans["start"], spans["end"] = self._times(truth, "start"), self._times(truth, "end")
        spans = spans.take(np.lexsort((spans["start"], spans["resident"])))
        if labels:
            spans, classes = classified(spans, classes, rooms, labels)
            # By the true times, since moving the edges to events widens the pause between them.
            continues = continues_run(spans, labels.bridge)

            def chunks() -> Iterable[Chunk]:
                return (self._chunk(own, rooms) for own in events())

            if labels.snap and len(spans):
                is_crossing = np.isin(classes, labels.crossings)[spans["activity"]]
                snap(spans, is_crossing, chunks)
            spans = joined_runs(spans, continues)
            times = spans["start"] - self._offsets(spans["episode"])
            spans = annotated(spans, classes, labels, times, chunks)
        self._has_classes = labels is not None
        self._spans, self._classes = spans, list(dict.fromkeys([*classes, OTHER]))
        self._lookups: dict[int, LabelLookup] = {}
        # Merging comes last, so that a class that merges into Other still ends another's run.
        merged = labels.merged if labels else {}
        names = [merged.get(name, name) for name in self._classes]
        self._names = list(dict.fromkeys(names))
        self._merged = np.array([self._names.index(name) for name in names], np.int16)

    @cached_property
    def activities(self) -> pd.DataFrame:
        """The spans that have a class, in order of episode and time."""
        has_class = self._merged != self._names.index(OTHER)
        spans = self._spans.compress(has_class[self._spans["activity"]])
        spans = spans.take(spans["start"].argsort(kind="stable"))
        residents = [f"R{number}" for number in range(spans["resident"].max(initial=0) + 1)]
        offsets = self._offsets(spans["episode"])
        return pd.DataFrame(
            {
                "episode": spans["episode"],
                "resident": categorical(spans["resident"], residents),
                "activity": self._labels(spans["activity"]),
                **{edge: (spans[edge] - offsets).view("M8[ms]") for edge in ("start", "end")},
            },
            copy=False,
        )

    def shared(self, events: pd.DataFrame) -> "pd.Categorical[str]":
        """One label for the whole home, by the rule of CASAS."""
        return self._labels(self._codes(self._times(events, "time"), 0))

    def by_cause(self, events: pd.DataFrame, residents: Array) -> "pd.Categorical[str]":
        """The label of the resident who caused each event, for events with their true `activity`.

        `residents` has a resident's number, 0 for a visitor, or -1 if nobody caused the event,
        which then has the shared label. A label set's class is the resident's at the event's time,
        as an annotator would give it, so a late OFF does not interrupt the next run.
        """
        times, codes = self._times(events, "time"), np.full(len(events), self._classes.index(OTHER))
        if not self._has_classes:  # A late OFF keeps the activity that caused it.
            activity, names = coded(events["activity"])
            known = [self._classes.index(n) if n and n in self._classes else -1 for n in names]
            own = np.array(known)[activity]
            is_told = (own >= 0) & (residents > 0)
            codes, residents = np.where(is_told, own, codes), residents * ~is_told
        for resident in (-1, *range(1, residents.max() + 1)):
            rows = np.flatnonzero(residents == resident)
            codes[rows] = self._codes(times[rows], max(resident, 0))
        return self._labels(codes)

    def _labels(self, codes: Array) -> "pd.Categorical[str]":
        return categorical(self._merged.take(codes), self._names)

    def _codes(self, times: Array, resident: int) -> Array:
        """From that resident's spans, or for 0 from everyone's."""
        if resident not in self._lookups:
            spans = self._spans
            spans = spans.compress(spans["resident"] == resident) if resident else spans
            columns = spans["activity"], spans["start"], spans["end"]
            self._lookups[resident] = LabelLookup(*columns, self._classes.index(OTHER))
        return self._lookups[resident].codes(times)

    def _chunk(self, events: pd.DataFrame, rooms: list[str]) -> Chunk:
        room, names = coded(events["room"])
        known = np.array([rooms.index(name) if name in rooms else -1 for name in names], np.int16)
        value, values = coded(events["value"])
        flags = (np.isin(values, own)[value] for own in (ACTIVE_VALUES, ("OPEN", "CLOSE")))
        return Chunk(self._times(events, "time"), known[room], *flags)

    def _offsets(self, episodes: Array) -> Array:
        offsets: Array = (episodes.astype(np.int64) - self._first) * _EPISODE_OFFSET
        return offsets

    def _times(self, table: pd.DataFrame, column: str) -> Array:
        times: Array = milliseconds(table[column]) + self._offsets(table["episode"].to_numpy())
        return times


def _numbers(residents: pd.Series) -> Array:
    codes, names = coded(residents)
    numbers: Array = np.array([int(name.removeprefix("R") or 0) for name in names])[codes]
    return numbers
