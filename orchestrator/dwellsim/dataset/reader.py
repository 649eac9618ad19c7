"""`Dataset`: simulated homes as tables, and all that can be made from them."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa

from dwellsim._base.clock import DAY
from dwellsim._base.display import Drawable
from dwellsim._base.errors import InputError, needs_extra, unknown
from dwellsim._base.files import PathLike, note_read, writing
from dwellsim.dataset.decoding import TRACE_TABLES, decoded_trace, rows_around, trace_chunks
from dwellsim.dataset.location import Location
from dwellsim.dataset.manifest import new_manifest, read_manifest, require_whole
from dwellsim.dataset.parts import EPISODES, survey
from dwellsim.dataset.storage import StoredTable
from dwellsim.dataset.store import DatasetWriter
from dwellsim.dataset.tables import HOME_JSON, PEOPLE_JSON, Episode, Tables, with_plain_text
from dwellsim.engine.trace import UNLABELLED, Trace

if TYPE_CHECKING:
    import pandas as pd

    from dwellsim.dataset.export import Exported
    from dwellsim.recording import Recording
    from dwellsim.recording.labels import LabelSet
    from dwellsim.recording.windows import Windows


@dataclass(frozen=True)
class StoredEpisode(Episode, Drawable):
    dataset: "Dataset" = field(compare=False, repr=False)


class Dataset:
    """Simulated homes: their sensor events, and the truth behind them.

    An episode is one home and its residents over consecutive days. Rows are read when they are
    asked for, so a dataset may be far larger than memory.

    Args:
        folder: A folder that dwellsim wrote, or `s3://bucket/folder`.
        partial: Read only the whole episodes of a dataset that is unfinished or damaged.

    Attributes:
        episodes: The numbers of the episodes.
        manifest: The seed, the configuration and the versions that made the dataset.
        folder: The folder on this machine, or None for a dataset in memory or on S3.
        name: What messages and pages call the dataset.

    Raises:
        InputError: The folder is no dataset, or is unfinished or damaged and `partial` is not set.

    Example:
        >>> dataset = dwellsim.Dataset("homes")
        >>> dataset.episodes
        [0]
    """

    def __init__(self, folder: PathLike, partial: bool = False) -> None:
        note_read(folder)
        location = Location.to_read(folder)
        self.name: str = str(location) if location.is_s3 else os.fspath(folder)
        try:
            manifest = read_manifest(location)
            groups = survey(location) if manifest else []
        except OSError as error:
            raise InputError(f"cannot be read: {error}", self.name) from None
        if manifest is None:
            raise InputError("is not a dwellsim dataset: it has no manifest.json", self.name)
        if not partial:
            require_whole(manifest, groups, self.name)
        self.manifest: dict[str, Any] = manifest
        self.folder: Path | None = None if location.is_s3 else Path(folder).expanduser()
        whole = [group for group in groups if not group.damage]
        files = ((name.partition("/")[0], location / name) for own in whole for name in own.sizes)
        self._open(files, [number for group in whole for number in group.episodes])

    @classmethod
    def from_tables(cls, chunks: Iterable[Tables], config: dict[str, Any], seed: int) -> Self:
        """Hold Arrow tables in memory as a dataset. `simulate` makes its result with this.

        Args:
            chunks: Rows by the name of their table, with the episodes in order.
            config: The settings to record in the manifest.
            seed: The seed to record in the manifest.
        """
        dataset, parts = cls.__new__(cls), [part for chunk in chunks for part in chunk.items()]
        dataset.name, dataset.folder = "the simulated dataset", None
        dataset.manifest = new_manifest(config, seed) | {"complete": True}
        numbers = (rows["episode"].to_pylist() for name, rows in parts if name == EPISODES)
        dataset._open(parts, [number for some in numbers for number in some])
        return dataset

    def _open(self, parts: Iterable[tuple[str, Location | pa.Table]], episodes: list[int]) -> None:
        if not episodes:
            raise InputError("holds no finished episode", self.name)
        self.episodes: list[int] = sorted(episodes)
        self._numbers, self._tables = set(episodes), dict[str, StoredTable]()
        for name, part in parts:
            self._tables.setdefault(name, StoredTable()).parts.append(part)
        self._episode: StoredEpisode | None = None

    def __repr__(self) -> str:
        return f"<Dataset of {len(self.episodes):,} episode(s): {self.name}>"

    @classmethod
    def of(cls, source: "Dataset | PathLike") -> "Dataset":
        """Open a folder, or return a dataset as it is."""
        return source if isinstance(source, Dataset) else cls(source)

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return sorted(self._tables)

    def table(
        self, name: str, episode: int | None = None, columns: Sequence[str] | None = None
    ) -> "pd.DataFrame":
        """Read a table.

        Args:
            name: One of `tables`, such as "events" or "activities".
            episode: Read only this episode's rows.
            columns: Read only these columns.

        Returns:
            The rows, in order of episode.

        Example:
            >>> events = dwellsim.Dataset("homes").table("events", columns=["time", "sensor"])
        """
        frame: pd.DataFrame = self.arrow(name, episode, columns).to_pandas()
        return frame

    def arrow(
        self, name: str, episode: int | range | None = None, columns: Sequence[str] | None = None
    ) -> pa.Table:
        """Read a table as `table` does, but as an Arrow table."""
        return pa.concat_tables(map(with_plain_text, self.batches(name, episode, columns)))

    def count(self, name: str) -> int:
        """Count a table's rows without reading them."""
        return self._table(name).rows

    def batches(
        self, name: str, episode: int | range | None = None, columns: Sequence[str] | None = None
    ) -> Iterator[pa.Table]:
        """Read a table a bounded part at a time.

        Args:
            name: One of `tables`.
            episode: Read only this episode, or this range of episodes.
            columns: Read only these columns.

        Returns:
            At least one Arrow table, with the rows in order. Text may be dictionary-encoded.

        Example:
            >>> rows = sum(map(len, dwellsim.Dataset("homes").batches("positions")))
        """
        if episode is None:
            episode = range(self.episodes[-1] + 1)
        elif not isinstance(episode, range):
            if episode not in self._numbers:
                raise InputError(f"has no episode {episode}", self.name)
            episode = range(episode, episode + 1)
        known = self._table(name).schema.names
        for column in (column for column in columns or () if column not in known):
            raise InputError(f"{name}: {unknown('column', column, known)}", self.name)
        return self._table(name).read(episode, list(columns or known))

    def times(self, number: int) -> tuple[int, int]:
        """Say when an episode starts and ends, in milliseconds from its first midnight."""
        row = next(self.batches(EPISODES, number, ["start", "end"]))
        start, end = (column.cast(pa.int64())[0].as_py() for column in row.columns)
        return start % DAY, end - start + start % DAY

    def episode(self, number: int) -> Episode:
        """Read an episode's `home`, `people`, `seed` and `first_day`. Jupyter draws the result.

        Example:
            >>> rooms = dwellsim.Dataset("homes").episode(0).home.rooms
        """
        if self._episode is None or self._episode.number != number:
            row = next(self.batches(EPISODES, number)).to_pylist()[0]
            home = HOME_JSON.validate_json(row["home"])
            people = PEOPLE_JSON.validate_json(row["personas"])
            first_day = row["start"].date()
            visitors = tuple(row.get("visitors", ()))
            self._episode = StoredEpisode(
                number, home, people, row["seed"], first_day, self, visitors=visitors
            )
        return self._episode

    def trace(self, number: int, start: int | None = None, end: int | None = None) -> Trace:
        """Read what happened in an episode, as the arrays that the engine gave.

        Args:
            number: The episode.
            start: Leave out what ended before this time, in milliseconds as `times` gives them.
            end: Leave out what began after this time. Memory then depends on the period alone.
        """
        episode, (first, last) = self.episode(number), self.times(number)
        first, last = max(first, start or 0), last if end is None else min(last, end)
        since, until = episode.midnight + first, episode.midnight + last
        tables = {
            name: rows_around(self.batches(name, number), since, until, key)
            for name, key in TRACE_TABLES.items()
        }
        return decoded_trace(episode, tables, first, last)

    def trace_chunks(self, number: int) -> Iterator[Trace]:
        """Read an episode's positions and object states, which sensors need, in bounded chunks."""
        names = sorted({UNLABELLED, *self._names("steps", "activity", number)})
        states, positions = self.arrow("states", number), self.batches("positions", number)
        return trace_chunks(self.episode(number), self.times(number), names, states, positions)

    def recordings(self, labels: "LabelSet | PathLike | None" = None) -> Iterator["Recording"]:
        """Give each episode in the shape of a real recording, one at a time.

        Args:
            labels: A built-in label set's name, or a file of class names or rules. By default the
                classes are dwellsim's own activities.

        Returns:
            A labelled `Recording` for each episode that has events.

        Example:
            >>> recording = next(dwellsim.Dataset("homes").recordings("aruba"))
        """
        from dwellsim.dataset.recordings import labelled_chunks, whole_episodes
        from dwellsim.recording.labels import as_label_set

        return whole_episodes(labelled_chunks(self, as_label_set(labels)))

    def timeline(self, labels: "LabelSet | PathLike | None" = None) -> "pd.DataFrame":
        """Read the residents' true activities under a label set, without holding the events.

        Args:
            labels: A built-in label set's name, or a file of class names or rules. By default the
                classes are dwellsim's own activities.

        Returns:
            A table of `episode`, `resident` (R1, R2 and so on), `activity`, `start` and `end`.
            Time that has no class has no row.

        Example:
            >>> timeline = dwellsim.Dataset("homes").timeline("aruba")
        """
        from dwellsim.dataset.recordings import true_timeline
        from dwellsim.recording.labels import as_label_set

        label_set = as_label_set(labels)
        return true_timeline(self, label_set and label_set.exact)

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
        """Cut the events into labelled windows, to train a model on.

        The columns are the same for every home, and for `Recording.windows`, so a model that is
        trained here can be used on a real recording.

        Args:
            seconds: The length of a time slot. The default is 60, unless `events` is given.
            events: The number of events in a window, in place of `seconds`.
            step: From one window's start to the next, in the same unit. By default they touch.
            labels: A built-in label set's name, or a file of class names or rules. By default the
                classes are dwellsim's own activities.
            resident: Label with this resident's activity, such as "R1". By default the activity
                that began last in the home is the label, as in CASAS.
            sensors: Give each of these named sensors its own columns, in place of the columns for
                types of room. This suits a twin, whose sensors have the real ones' names.
            batch_size: Give this many windows at a time, so that memory stays flat.

        Returns:
            `Windows`, which unpacks as `X, y, groups`. With `batch_size`, an iterator of them.

        Example:
            >>> dataset = dwellsim.Dataset("homes")
            >>> X, y, groups = dataset.windows(60, labels="aruba")
            >>> for X, y, groups in dataset.windows(events=30, step=1, batch_size=1024):
            ...     pass
        """
        from dwellsim.dataset.recordings import by_episode, labelled_chunks
        from dwellsim.recording.labels import as_label_set
        from dwellsim.recording.windows import Windowing, windows

        label_set = as_label_set(labels)
        classes = label_set.names if label_set else self._names("activities", "activity")
        if sensors and not {*sensors} & {*(known := self._names("sensors", "sensor"))}:
            raise InputError(unknown("sensor", sensors[0], known), self.name)
        windowing = Windowing(classes, seconds, events, step, resident, sensors)
        return windows(by_episode(labelled_chunks(self, label_set)), windowing, batch_size)

    def export(
        self,
        format: str,
        out: PathLike,
        labels: "LabelSet | PathLike | None" = None,
        force: bool = False,
    ) -> "Exported":
        """Write the events in the format and the classes of a public dataset.

        Args:
            format: "csv", "segments", "tdost", "casas", "casas-csv" or "aras".
            out: The file to write. It is a folder for "aras", and for CASAS with several homes.
            labels: A built-in label set's name, or a file of class names or rules. By default the
                classes are dwellsim's own activities.
            force: Replace a file that dwellsim did not write, or that was edited.

        Returns:
            The number of `segments` of each class, of `events`, and of events `left_out`.

        Example:
            >>> exported = dwellsim.Dataset("homes").export("casas", "aruba.txt", labels="aruba")
        """
        from dwellsim.dataset.export import export
        from dwellsim.recording.labels import as_label_set

        with writing(out, reads=[self.folder], force=force):
            return export(self, format.lower(), as_label_set(labels), Path(out))

    def replay(
        self,
        episodes: Sequence[int] = (),
        *,
        speed: float | None = None,
        start: datetime | str | None = None,
        end: datetime | str | None = None,
        truth: bool = False,
    ) -> Iterator[dict[str, Any]]:
        """Play the events back one by one, as a hub would report them.

        Args:
            episodes: The episodes to play. By default, each in turn.
            speed: Simulated seconds a second, so 1 is real time. By default nothing waits.
            start: Begin at this time, such as "2024-01-03 07:00".
            end: Stop before this time.
            truth: Add each event's `cause`, `resident` and `activity`.

        Returns:
            The messages of `dwellsim replay`, as dictionaries, each when it is due.

        Example:
            >>> for event in dwellsim.Dataset("homes").replay(end="2024-01-01 08:00"):
            ...     sensor, value = event["sensor"], event["value"]
        """
        from dwellsim.dataset.playback import Playback

        due = Playback(self, episodes, speed, start, end, truth).due()
        return (json.loads(text) for messages in due for text in messages.texts)

    def publish(self, broker: str, topic: str = "dwellsim", **settings: Any) -> int:
        """Replay the events to an MQTT broker. It needs the `mqtt` extra.

        Args:
            broker: `HOST`, `HOST:PORT` or `mqtt[s]://[USER@]HOST[:PORT]`.
            topic: Each event goes to `topic/episode/sensor`.
            settings: Those of `replay`.

        Returns:
            The number of events, all of which the broker has acknowledged.

        Example:
            >>> dwellsim.Dataset("homes").publish("localhost", speed=60)  # doctest: +SKIP
        """
        from dwellsim.dataset.playback import Playback

        with needs_extra("mqtt"):
            from dwellsim.dataset.mqtt import Broker
        playback = Playback(self, **settings)
        with Broker(broker, topic) as connected:
            return sum(map(connected.send, playback.due(connected.wait)))

    def save(self, out: PathLike) -> "Dataset":
        """Write the dataset to a new folder.

        Args:
            out: A folder that is new or empty.

        Returns:
            The dataset in that folder.

        Example:
            >>> copy = dwellsim.Dataset("homes").save("copy")
        """
        config, seed = self.manifest.get("config", {}), self.manifest.get("seed", 0)
        with writing(reads=[self.folder]), DatasetWriter(out, config, seed) as writer:
            for number in self.episodes:
                for name in sorted(self.tables, key=EPISODES.__eq__):
                    for rows in self.batches(name, number):
                        writer.add({name: rows})
        return Dataset(out)

    def _names(self, table: str, column: str, episode: int | None = None) -> list[str]:
        found = (rows[column].unique() for rows in self.batches(table, episode, [column]))
        return sorted({name for some in found for name in some.to_pylist()})

    def _table(self, name: str) -> StoredTable:
        if name not in self._tables:
            raise InputError(unknown("table", name, self._tables), self.name)
        return self._tables[name]
