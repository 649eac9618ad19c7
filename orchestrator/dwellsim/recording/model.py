"""A recording of a home's sensors, in one shape whatever format it came in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

if TYPE_CHECKING:
    from dwellsim._base.files import PathLike
    from dwellsim.recording.labels import LabelSet
    from dwellsim.recording.windows import Windows

OTHER = "Other"
ACTIVE_VALUES = ("ON", "OPEN", "ABSENT", "START")  # An item sensor says ABSENT while in use.
IDLE_VALUES = ("OFF", "CLOSE", "PRESENT", "END")
SENSOR_COLUMNS = ["sensor", "kind", "room", "place"]
ACTIVITY_COLUMNS = ["episode", "resident", "activity", "start", "end"]


@dataclass
class Repairs:
    """What a reader put right: how often, and where each kind of fault was first seen."""

    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)

    def add(self, what: str, where: str, count: int = 1) -> None:
        if count:
            self.counts[what] += int(count)
            self.first.setdefault(what, where)

    def add_lines(self, what: str, path: Path, lines: pd.Index) -> None:
        if len(lines):
            self.add(what, f"{path.name}, line {lines[0]}", len(lines))

    def report(self) -> list[str]:
        return [f"{what}: {n:,} (first at {self.first[what]})" for what, n in self.counts.items()]


def no_activities() -> pd.DataFrame:
    return pd.DataFrame(columns=ACTIVITY_COLUMNS)


class Log(NamedTuple):
    """One episode as its file has it. The events are indexed by line."""

    path: Path
    events: pd.DataFrame
    activities: pd.DataFrame
    sensors: pd.DataFrame | None = None  # Where the format lists them apart from the events.


@dataclass(frozen=True)
class Recording:
    """Sensor events with what is known about the sensors and the residents' activities.

    Attributes:
        events: In time order within an episode. `episode` numbers each unbroken recording. `time`
            is local, or NaT throughout where the format has none. `sensor` is a name in `sensors`.
            `value` is ON, OFF, OPEN, CLOSE, another state in capitals, or a number as text. `label`
            is the activity or "Other", and `segment` numbers each run of a label, from 0.
        sensors: `sensor`, `kind` (such as motion, door, device, pressure, light, item, temperature
            or unknown), `room`, and `place`: what it is on or watches, such as "fridge". Room and
            place are "" where unknown.
        activities: The timeline of the labelled time. It is empty where there are no times.
        repairs: Counts of the slips that the reader put right.
    """

    events: pd.DataFrame
    sensors: pd.DataFrame
    activities: pd.DataFrame = field(default_factory=no_activities)
    repairs: Repairs = field(default_factory=Repairs)

    @property
    def has_times(self) -> bool:
        """False for a table of segments."""
        return bool(self.events["time"].notna().any())

    @property
    def classes(self) -> list[str]:
        """The labels that occur, "Other" among them."""
        return sorted(self.events["label"].unique())

    def unlabelled(self) -> "Recording":
        """The same events without the `label` and `segment` columns, and with no activities."""
        events = self.events.drop(columns=["label", "segment"], errors="ignore")
        return replace(self, events=events, activities=no_activities())

    def select(self, keep: NDArray[np.bool_]) -> "Recording":
        """The events where `keep` holds, their segments numbered anew, and the spans in reach."""
        events = self.events[keep].reset_index(drop=True)
        if "segment" in events:
            events["segment"] = run_numbers(events["segment"])
        spans = self.activities
        if len(spans):
            spans = spans[spans["end"] >= events["time"].min()]
            spans = spans[spans["start"] <= events["time"].max()].reset_index(drop=True)
        return replace(self, events=events, activities=spans)

    def switching(self) -> "Recording":
        """Only the on and off events. Numeric readings come on a timer, whatever people do."""
        return self.select(self.events["value"].isin([*ACTIVE_VALUES, *IDLE_VALUES]).to_numpy())

    def windows(
        self,
        seconds: float | None = None,
        *,
        events: int | None = None,
        step: float | None = None,
        labels: "LabelSet | PathLike | None" = None,
        resident: str | None = None,
        sensors: Sequence[str] | None = None,
        batch_size: int | None = None,
    ) -> "Windows | Iterator[Windows]":
        """Cut the events into windows, with the arguments and columns of `Dataset.windows`.

        With `labels`, the recording's labels are put into that set's classes. A label that is no
        class goes to the class of the most similar activity, or to "Other", and that is logged.

        Returns:
            `Windows`, which unpacks as `X, y, groups`. The groups are the days, from 0.

        Example:
            >>> X, y, days = dwellsim.read_recording("recording.csv").windows(60, labels="aruba")
        """
        from dwellsim.recording.labels import as_label_set
        from dwellsim.recording.windows import Windowing, in_classes, recording_windows

        recording, classes = in_classes(self, as_label_set(labels))
        windowing = Windowing(classes, seconds, events, step, resident, sensors)
        return recording_windows(recording, windowing, batch_size)

    def in_first_half(self) -> NDArray[np.bool_]:
        """Which events are in the first half of the days, or without times, of the segments."""
        unit = self.events["time"].dt.normalize() if self.has_times else self.events["segment"]
        rank = pd.factorize(unit, sort=True)[0]
        return np.asarray(rank < (rank.max() + 1) // 2)

    def halves(self) -> tuple["Recording", "Recording"]:
        """The events for which `in_first_half` holds, and the rest."""
        first = self.in_first_half()
        return self.select(first), self.select(~first)


def run_numbers(*columns: pd.Series) -> NDArray[np.int64]:
    """Number the runs of rows in which none of the columns changes."""
    changed = np.zeros(len(columns[0]), dtype=bool)
    for column in columns:
        codes = column.to_numpy() if column.dtype.kind == "i" else pd.factorize(column)[0]
        changed[1:] |= codes[1:] != codes[:-1]
    return np.cumsum(changed)
