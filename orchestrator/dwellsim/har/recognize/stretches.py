"""A recording without its labels: unbroken stretches of time, and when each sensor was active.

Times in this package are whole seconds since 1970, by the home's own clock.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim.recording.model import ACTIVE_VALUES, IDLE_VALUES

DAY_SECONDS = 86_400
_LONGEST_SILENCE = 7 * DAY_SECONDS  # After which the recording is taken to have stopped.


@dataclass(frozen=True)
class Stretch:
    episode: int
    start: int
    end: int
    # `sensor`, `start` and `end`, in order of start. The index is that of the opening event.
    activations: pd.DataFrame
    at_home: tuple[int, ...] | None = None  # The residents, where that is known.

    def cut(self, start: int, end: int) -> "Stretch":
        start, end = max(start, self.start), min(end, self.end)
        rows = self.activations
        rows = rows[(rows["end"] > start) & (rows["start"] < end)]
        rows = rows.assign(start=rows["start"].clip(lower=start), end=rows["end"].clip(upper=end))
        return replace(self, start=start, end=end, activations=rows)


def seconds(times: pd.Series) -> Array:
    return times.to_numpy("datetime64[s]").astype(np.int64)


def stretches_of(events: pd.DataFrame, separate_days: bool) -> list[Stretch]:
    """Each runs from its first event to its last. Readings that are numbers are left out."""
    events = events[events["value"].isin([*ACTIVE_VALUES, *IDLE_VALUES])]
    found: list[Stretch] = []
    for episode, own in events.groupby("episode"):
        times = seconds(own["time"])
        breaks = np.flatnonzero(np.diff(times) > _LONGEST_SILENCE) + 1
        for first, stop in pairwise([0, *breaks, len(own)]):
            start, end = int(times[first]), int(times[stop - 1]) + 1
            whole = Stretch(int(str(episode)), start, end, activations_of(own[first:stop], end))
            found += _days(whole) if separate_days else [whole]
    return found


def activations_of(events: pd.DataFrame, end: int) -> pd.DataFrame:
    """Pair each ON with the next event of its sensor, which may be another ON."""
    rows = pd.DataFrame({"sensor": events["sensor"], "start": seconds(events["time"])})
    following = rows.groupby("sensor")["start"].shift(-1, fill_value=end)
    rows["end"] = np.maximum(following, rows["start"] + 1)
    return rows[events["value"].isin(ACTIVE_VALUES)]


def _days(whole: Stretch) -> Iterator[Stretch]:
    for midnight in range(whole.start // DAY_SECONDS * DAY_SECONDS, whole.end, DAY_SECONDS):
        yield whole.cut(midnight, midnight + DAY_SECONDS)
