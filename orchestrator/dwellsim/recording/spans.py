"""Between activity spans and the one label that each event carries."""

import re
from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim.recording.columns import coded
from dwellsim.recording.model import OTHER, run_numbers


def spans_of_runs(events: pd.DataFrame) -> pd.DataFrame:
    """One span for each run of a label in an episode. It holds until the next event.

    Someone who sleeps or is out sets nothing off. Only after a day of silence is the label taken to
    have ended with its last event. So is leaving home, where coming back has a label too, since
    both then mean the crossing.
    """
    firsts = np.flatnonzero(np.diff(run_numbers(events["label"]), prepend=-1))
    times = events["time"].to_numpy()
    activity = events["label"].iloc[firsts].astype("str").reset_index(drop=True)
    starts, lasts = np.minimum.reduceat(times, firsts), np.maximum.reduceat(times, firsts)
    following = np.maximum(np.append(starts[1:], lasts[-1:]), lasts)
    is_over = following - lasts > np.timedelta64(1, "D")
    if activity.str.fullmatch(r"(?i)enter[_ ]home").any():
        is_over |= activity.str.fullmatch(r"(?i)leave[_ ]home").to_numpy(bool)
    ends = np.where(is_over, lasts, following)
    return labelled_spans(activity, starts, ends)[activity != OTHER].reset_index(drop=True)


def labelled_spans(activity: pd.Series, start: Array, end: Array) -> pd.DataFrame:
    """CASAS names the resident in the label, as in R2_Sleep."""
    named = {label: re.match(r"R\d+(?=[_ .])", label) for label in activity.unique()}
    resident = activity.map({label: found[0] if found else "R1" for label, found in named.items()})
    columns = {"resident": resident, "activity": activity, "start": start, "end": end}
    return pd.DataFrame({"episode": 0, **columns})


class LabelLookup:
    """Labels times as CASAS does: the latest activity to begin wins, and any end resets to Other.

    A span holds its start and not its end. Labels are numbers, and `other` is that of Other.
    """

    def __init__(self, labels: Array, start: Array, end: Array, other: int) -> None:
        kept = (labels != other) & (end > start)
        # Ends come first, so that an activity which begins as another ends is not reset.
        marks = np.concatenate([end[kept], start[kept]])
        labels = np.concatenate([np.full(kept.sum(), other), labels[kept]])
        order = np.argsort(marks, kind="stable")
        self._marks, self._after = marks[order], np.append(other, labels[order])

    @classmethod
    def of(cls, spans: pd.DataFrame, classes: Sequence[str], unit: str = "ms") -> Self:
        """For times in that unit since 1970, with positions in `classes` as the labels."""
        codes, names = coded(spans["activity"])
        other = classes.index(OTHER)
        labels = np.array([classes.index(name) if name in classes else other for name in names])
        start, end = (spans[e].to_numpy(f"M8[{unit}]").view(np.int64) for e in ("start", "end"))
        return cls(labels[codes], start, end, other)

    def codes(self, times: Array) -> Array:
        return self._after.take(self._marks.searchsorted(times, side="right"))
