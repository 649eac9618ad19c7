"""One episode as the viewer needs it, whether simulated or recorded."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa

from dwellsim._base.clock import DAY, date_and_time
from dwellsim._base.errors import InputError
from dwellsim.behaviour.persona import Persona
from dwellsim.dataset.decoding import rows_around
from dwellsim.dataset.reader import Dataset
from dwellsim.home.model import Home
from dwellsim.recording import Recording
from dwellsim.recording.spans import spans_of_runs
from dwellsim.simulation.scripted import Simulation
from dwellsim.viewer.anomalies import ANOMALY_TABLES, anomalies_in

MAX_ROWS = 1_200_000  # Of one episode. They take about 6 MB, and a browser opens them in a second.
ONE_DAY = pd.Timedelta(days=1)
_EVER = 100_000  # Days.
_SECOND = pd.Timedelta(seconds=1)
_TABLES = ("events", "activities", "positions", "steps", "states")
# A row of these tables holds until the next one with the same key.
_KEYS = {"events": "sensor", "positions": "resident", "states": "object_id"}


@dataclass(frozen=True)
class EpisodeTrack:
    """`tables` are a dataset's. A recording has only events and activities."""

    title: str
    start: pd.Timestamp
    end: pd.Timestamp
    sensors: pd.DataFrame  # sensor, kind, room, place
    tables: dict[str, pd.DataFrame]
    home: Home | None = None
    people: tuple[Persona, ...] = ()
    motion: str = "pir"
    has_clock: bool = True  # Without one, event n stands at second n.
    timelines: dict[str, pd.DataFrame] = field(default_factory=dict)  # By the name of their source.
    notes: tuple[str, ...] = ()
    number: int = 0  # The episode's, in its dataset or recording.

    def excerpt(
        self, start: str | datetime | None = None, days: float | None = None
    ) -> "EpisodeTrack":
        """That part of it, or as much of that part as MAX_ROWS allows."""
        if days is not None and not days > 0:
            raise InputError(f"days must be more than 0, not {days}")
        first = _no_earlier(start, self.start)
        if first >= self.end and not self.has_clock:
            raise InputError(f"{self.title} has no times, so it has no part from {first}")
        if first >= self.end:
            raise InputError(f"{self.title} ends at {self.end:%Y-%m-%d %H:%M}, before {first}")
        last = (
            self.end
            if days is None or days >= (self.end - first) / ONE_DAY
            else first + days * ONE_DAY
        )
        times = np.concatenate([_starts(table).to_numpy() for table in self.tables.values()])
        times = times[(times >= first) & (times < last)]
        if is_too_large := len(times) > MAX_ROWS:
            last = pd.Timestamp(np.partition(times, MAX_ROWS)[MAX_ROWS])
            last = last.normalize() if last.normalize() > first else last
        if (first, last) == (self.start, self.end):
            return self
        note = f"Only {_period(first, last)} of {_period(self.start, self.end)} is shown."
        if is_too_large:
            note += " More would not fit; --from chooses another part."
        return replace(
            self,
            start=first,
            end=last,
            tables={name: _cut(t, first, last, _KEYS.get(name)) for name, t in self.tables.items()},
            notes=(*self.notes, note),
        )


def stored_track(
    dataset: Dataset, number: int, start: str | datetime | None = None, days: float | None = None
) -> EpisodeTrack:
    """An excerpt of an episode. Little else is read, so memory does not grow with its length."""
    opens = dataset.table("episodes", number, ["start"])["start"][0]
    since = _no_earlier(start, opens).value // 10**6
    until = since + round(DAY * (min(days, _EVER) if days and days > 0 else _EVER))

    def read(name: str) -> pd.DataFrame:
        batches = dataset.batches(name, number)
        if name in _TABLES:
            batches = iter([rows_around(_enough(batches, since), since, until, _KEYS.get(name))])
        frame: pd.DataFrame = pa.concat_tables(batches).to_pandas()
        return frame

    episode = dataset.episode(number)
    config = dataset.manifest.get("config", {})
    is_swept = config.get("sweep", {}).get("motion") and "sensed_from" not in config
    motion = read("sweep")["motion"][0] if is_swept else config.get("motion", "pir")
    title = f"episode {number}, {episode.home.name}"
    track = _simulated(title, read, episode.home, episode.people, motion)
    anomalies = [anomalies_in(read(n), n) for n in ANOMALY_TABLES if n in dataset.tables]
    bands = {"anomalies": pd.concat(anomalies, ignore_index=True)} if anomalies else {}
    return replace(track, number=number, tables=track.tables | bands).excerpt(start, days)


def _enough(batches: Iterable[pa.Table], since: int) -> Iterator[pa.Table]:
    """Stop once they hold more rows from that time on than an excerpt may."""
    count = 0
    for rows in batches:
        yield rows
        starts = rows["time" if "time" in rows.column_names else "start"]
        count += (starts.to_numpy().view(np.int64) >= since).sum()
        if count > MAX_ROWS:
            return


def live_track(simulation: Simulation) -> EpisodeTrack:
    home = simulation.home
    return _simulated(home.name, simulation.table, home, simulation.people, "pir")


def recorded_tracks(recording: Recording, title: str) -> Iterator[EpisodeTrack]:
    """Each episode of a recording."""
    episodes = recording.events.groupby("episode", sort=False).indices
    labelled = recording.activities.groupby("episode").indices
    has_clock = recording.has_times
    for number, rows in episodes.items():
        events = recording.events.iloc[rows]
        spans = recording.activities.iloc[labelled.get(number, [])]
        notes: tuple[str, ...] = ()
        if not has_clock:
            events = events.assign(time=pd.to_datetime(np.arange(len(events)), unit="s"))
            spans = spans_of_runs(events)
            spans["end"] += _SECOND
            notes = (f"{title} has no times, so its events are evenly spaced.",)
        spans = spans.astype({"start": "datetime64[ms]", "end": "datetime64[ms]"})
        start = pd.concat([events["time"], spans["start"]]).min()
        end = pd.concat([events["time"], spans["end"]]).max() + _SECOND
        tables = {"events": events.rename(columns={"label": "activity"}), "activities": spans}
        name = f"{title}, episode {number}" if len(episodes) > 1 else title
        track = EpisodeTrack(
            name, start, end, recording.sensors, tables, has_clock=has_clock, notes=notes
        )
        yield replace(track, number=int(str(number)))


def _simulated(
    title: str,
    read: Callable[[str], pd.DataFrame],
    home: Home,
    people: tuple[Persona, ...],
    motion: str,
) -> EpisodeTrack:
    start, end = read("episodes").iloc[0][["start", "end"]]
    sensors = read("sensors").rename(columns={"object": "place"})
    tables = {name: read(name) for name in _TABLES}
    return EpisodeTrack(
        title, start, max(end, start + _SECOND), sensors, tables, home, people, motion
    )


def _no_earlier(start: str | datetime | None, earliest: pd.Timestamp) -> pd.Timestamp:
    return max(pd.Timestamp(date_and_time(start) or earliest), earliest)


def _starts(table: pd.DataFrame) -> pd.Series:
    return table["time" if "time" in table else "start"]


def _cut(
    table: pd.DataFrame, start: pd.Timestamp, end: pd.Timestamp, key: str | None = None
) -> pd.DataFrame:
    """The rows in a period. With a key, also the nearest on each side, which say how things are."""
    if key is None:
        return table[(table["end"] >= start) & (table["start"] < end)]
    times = table.groupby(key, observed=True)["time"]
    return table[~((times.shift(-1) < start) | (times.shift(1) >= end))]


def _period(start: pd.Timestamp, end: pd.Timestamp) -> str:
    return f"{start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M}".replace(" 00:00", "")
