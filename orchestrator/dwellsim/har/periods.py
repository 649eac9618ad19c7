"""A recording as a recogniser sees it: unbroken periods, and when each sensor was on.

Times in this package are seconds since 1970 on the home's own clock. A sensor's `changes` are the
times at which it came on and went off, in turn.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError
from dwellsim.recording import ACTIVE_VALUES, Recording, mend
from dwellsim.recording.names import ACTIVITY_KINDS, FINE_KINDS, MEASURING_KINDS
from dwellsim.recording.timeline import Timeline, as_timeline

CONTACTS = ("door", "photocell")
_BRIEF = (*CONTACTS, "motion")
ON_OFF_KINDS = {*ACTIVITY_KINDS, *FINE_KINDS} - {*MEASURING_KINDS}
_PULSE, _HOUR = 1.0, 3600  # Seconds.
_log = logging.getLogger(__name__)


class SensorRow(NamedTuple):
    """A row of a sensor table, in an installer's own words."""

    sensor: str
    kind: str
    room: str
    place: str


@dataclass(frozen=True)
class Period:
    """A time in which the sensors were being recorded throughout."""

    episode: int
    start: int
    end: int
    sensors: Sequence[SensorRow]
    changes: Sequence[Array]  # By sensor, over the whole episode.
    recorded: int  # The seconds that all the episode's periods last together.
    at_home: tuple[int, ...] | None = None  # The residents, where that is known.

    def cut(self, start: int, end: int) -> "Period":
        return replace(self, start=max(start, self.start), end=min(end, self.end))

    def activations(self) -> pd.DataFrame:
        """`sensor`, `start` and `end` in whole seconds, in order of start."""
        starts, ends = np.concatenate(self.changes).astype(np.int64).reshape(-1, 2).T
        names = np.repeat([s.sensor for s in self.sensors], [len(own) // 2 for own in self.changes])
        rows = pd.DataFrame({"sensor": names, "start": starts, "end": np.maximum(ends, starts + 1)})
        rows = rows[(rows["end"] > self.start) & (rows["start"] < self.end)]
        rows[["start", "end"]] = rows[["start", "end"]].clip(self.start, self.end)
        return rows.sort_values("start", kind="stable", ignore_index=True)

    def days(self, count: int = 1) -> Iterator["Period"]:
        """In pieces of that many calendar days."""
        for midnight in range(
            self.start // DAY_SECONDS * DAY_SECONDS, self.end, count * DAY_SECONDS
        ):
            yield self.cut(midnight, midnight + count * DAY_SECONDS)


def observe(
    recording: Recording, sensors: Sequence[SensorRow] | None = None
) -> tuple[list[Period], pd.DataFrame]:
    """Mend a recording, and return its periods and the gaps between them. No label is read.

    `sensors` takes the place of the recording's own table, and other sensors are left out.
    """
    if not recording.has_times:
        raise InputError("the recording has no times, so it cannot have a timeline")
    recording = _with_sensors(recording.unlabelled(), sensors) if sensors else recording
    checked = mend(recording.unlabelled())
    if not sensors:
        # Those that never fired are kept: that the front door is dead is worth knowing.
        table = pd.concat([checked.mended.sensors, recording.sensors]).drop_duplicates("sensor")
        is_reporting = table["sensor"].isin(checked.mended.switching().events["sensor"].unique())
        sensors = sensor_rows(table[is_reporting | table["kind"].isin(ON_OFF_KINDS)])
    gaps = checked.gaps
    gaps = gaps.assign(start=whole_seconds(gaps["start"]) + 1, end=whole_seconds(gaps["end"]))
    periods = []
    for episode, events in checked.mended.switching().events.groupby("episode"):
        whole = period_of(events, sensors, int(str(episode)))
        breaks = gaps[gaps["episode"] == episode][["start", "end"]].to_numpy()
        edges = np.concatenate([[whole.start], breaks.ravel(), [whole.end]])
        edges = edges.clip(whole.start, whole.end).reshape(-1, 2)
        whole = replace(whole, recorded=int(np.diff(edges).sum()))
        periods += [whole.cut(start, end) for start, end in edges.tolist() if end > start]
    if not periods:
        raise InputError("the recording has no on-off events")
    return periods, gaps


def period_of(events: pd.DataFrame, sensors: Sequence[SensorRow], episode: int) -> Period:
    """From the first of one episode's on-off events to the last."""
    times = events["time"].to_numpy("M8[ms]").astype(np.int64) / 1000
    is_on = events["value"].isin(ACTIVE_VALUES).to_numpy()
    rows = events.groupby("sensor", observed=True).indices
    start, end = int(times.min()), int(times.max()) + 1
    own = [rows.get(sensor.sensor, np.empty(0, int)) for sensor in sensors]
    changes = [
        changes_of(times[found], is_on[found], sensor.kind, end)
        for sensor, found in zip(sensors, own, strict=True)
    ]
    return Period(episode, start, end, sensors, changes, end - start)


def sensor_rows(table: pd.DataFrame) -> list[SensorRow]:
    return [SensorRow(*row) for row in table[list(SensorRow._fields)].itertuples(index=False)]


def _with_sensors(recording: Recording, sensors: Sequence[SensorRow]) -> Recording:
    table = pd.DataFrame(sensors)
    spelling = {name.lower(): name for name in table["sensor"]} | {n: n for n in table["sensor"]}
    reporting = recording.switching().events["sensor"].unique()
    names = {name: spelling.get(name) or spelling.get(name.lower()) for name in reporting}
    if strays := sorted(name for name in names if not names[name]):
        if len(strays) == len(names):
            raise InputError(
                f"none of the recording's on-off sensors, such as {strays[0]!r}, is among those "
                f"of the home or model, such as {sensors[0].sensor!r}"
            )
        _log.warning("sensors that the home or model lacks, ignored: %s", ", ".join(strays))
    renamed = {name: known for name, known in names.items() if known and known != name}
    events = recording.events[~recording.events["sensor"].isin(strays)]
    if renamed:
        events = events.assign(sensor=events["sensor"].astype("str").replace(renamed))
    others = recording.sensors[~recording.sensors["sensor"].isin([*names, *table["sensor"]])]
    return replace(recording, events=events, sensors=pd.concat([table, others], ignore_index=True))


def changes_of(times: Array, is_on: Array, kind: str, end: float, past: float = np.inf) -> Array:
    """One sensor's changes, from its events up to `end`.

    A contact counts as on in its rarer state, so it does not matter how it is wired. A sensor that
    never reports off gives pulses. Such things are judged from the events before `past` alone.
    """
    order = times.argsort(kind="stable")  # The clock runs back once a year.
    times, is_on = times[order], is_on[order]
    lengths = np.diff(times, append=end)
    known, seen = is_on[times < past], np.diff(times[times < past], append=min(end, past))
    if len(known) > 2 and known.all():
        lengths = lengths.clip(max=_PULSE)
    elif kind in CONTACTS and seen[known].sum() > seen[~known].sum() + _HOUR:
        is_on = ~is_on
    # A repeated value means that the change between was lost. It is taken to have been brief.
    repeats = np.flatnonzero((is_on[1:] == is_on[:-1]) & (lengths[:-1] > _PULSE) & (kind in _BRIEF))
    lengths[repeats[times[repeats + 1] < past]] = _PULSE
    lost = times[repeats[~is_on[repeats]] + 1]
    starts, ends = times[is_on], (times + lengths.clip(_PULSE / 2))[is_on]
    return union(np.append(starts, lost - _PULSE), np.append(ends, lost))


def union(starts: Array, ends: Array) -> Array:
    """The changes of a sensor that is on whenever any of these spans lasts."""
    order = starts.argsort()
    starts, ends = starts[order], np.maximum.accumulate(ends[order])
    is_new = np.append(True, starts[1:] > ends[:-1])[: len(starts)]
    return np.column_stack([starts[is_new], ends[np.roll(is_new, -1)]]).ravel()


def whole_seconds(times: pd.Series) -> Array:
    return times.to_numpy("M8[s]").astype(np.int64)


def in_episodes(labels: Timeline, recording: Recording) -> Timeline:
    """A diary names no episodes. Where they follow each other, the time tells which is meant."""
    times = recording.events.groupby("episode")["time"].agg(["min", "max"]).sort_values("min")
    starts, ends = times["min"].to_numpy(), times["max"].to_numpy()
    if len(times) == 1 or labels["episode"].any() or (starts[1:] < ends[:-1]).any():
        return labels
    return labels.assign(episode=times.index[ends[:-1].searchsorted(labels["start"].to_numpy())])


def numbered(timeline: Timeline, residents: Sequence[str]) -> pd.DataFrame:
    """The residents' spans, with times in seconds. Residents, by name or as R1, count from 0."""
    numbers = {f"R{n + 1}": n for n in range(9)} | {name: n for n, name in enumerate(residents)}
    spans = timeline[timeline["resident"].isin(numbers)]
    return spans.assign(
        resident=spans["resident"].map(numbers).astype(int),
        start=whole_seconds(spans["start"]),
        end=whole_seconds(spans["end"]),
    )


def named(spans: pd.DataFrame, residents: Sequence[str]) -> Timeline:
    """The reverse of `numbered`."""
    times = {edge: spans[edge].to_numpy(np.int64).astype("M8[s]") for edge in ("start", "end")}
    names = np.array(residents)[spans["resident"].to_numpy(int)]
    timeline = as_timeline(spans.assign(resident=names, **times))
    return timeline.sort_values(["episode", "start", "resident"], ignore_index=True)
