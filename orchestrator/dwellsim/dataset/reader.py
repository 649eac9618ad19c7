"""Reading a dataset folder."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from dwellsim._base.clock import DAY
from dwellsim._base.display import Drawable
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import note_read, read_text
from dwellsim.dataset.decoding import TRACE_TABLES, sensed_stretches, whole_trace
from dwellsim.dataset.location import Location
from dwellsim.dataset.parts import StoredPart, survey
from dwellsim.dataset.store import FORMAT_VERSION, MANIFEST
from dwellsim.dataset.tables import HOME_JSON, PEOPLE_JSON, Episode, with_plain_text
from dwellsim.engine.trace import UNLABELLED, Trace

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class StoredEpisode(Episode, Drawable):
    dataset: "Dataset" = field(compare=False, repr=False)


class Dataset:
    def __init__(self, folder: str | PathLike[str], partial: bool = False) -> None:
        self.folder = Path(folder)
        note_read(self.folder)
        if not (self.folder / MANIFEST).is_file():
            raise InputError(f"is not a dwellsim dataset: it has no {MANIFEST}", self.folder)
        try:
            self.manifest: dict[str, Any] = json.loads(read_text(self.folder / MANIFEST, 50))
            is_newer = self.manifest["format_version"] > FORMAT_VERSION
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError("is not a dwellsim manifest", self.folder / MANIFEST) from None
        if is_newer:
            raise InputError(
                f"has format version {self.manifest['format_version']}, and this dwellsim reads up "
                f"to {FORMAT_VERSION}; upgrade dwellsim",
                self.folder,
            )
        parts = survey(Location(self.folder.resolve().as_posix()))
        if not partial:
            self._require_whole(parts)
        whole = [part for part in parts if not part.damage]
        self.episodes = sorted(number for part in whole for number in part.episodes)
        if not self.episodes:
            raise InputError("holds no finished episode", self.folder)
        self._tables: dict[str, list[Path]] = {}
        for name in (name for part in whole for name in part.sizes):
            self._tables.setdefault(name.partition("/")[0], []).append(self.folder / name)
        self._indexes: dict[str, dict[int, list[tuple[Path, int]]]] = {}
        self._footers: dict[str, tuple[Path, pq.FileMetaData]] = {}  # The latest of each table.

    @property
    def tables(self) -> list[str]:
        return sorted(self._tables)

    def table(
        self, name: str, episode: int | None = None, columns: Sequence[str] | None = None
    ) -> "pd.DataFrame":
        """A table such as "events", for one episode or for all."""
        frame: pd.DataFrame = self.arrow(name, episode, columns).to_pandas()
        return frame

    def arrow(
        self, name: str, episode: int | None = None, columns: Sequence[str] | None = None
    ) -> pa.Table:
        if episode is None:
            with self._reading(name):
                return pq.read_table(
                    self._files(name),
                    columns=columns,
                    partitioning=None,
                    page_checksum_verification=True,
                )
        return with_plain_text(pa.concat_tables(self.batches(name, episode, columns)))

    def count(self, name: str) -> int:
        with self._reading(name):
            return sum(pq.read_metadata(file).num_rows for file in self._files(name))

    def batches(
        self, name: str, episode: int, columns: Sequence[str] | None = None
    ) -> Iterator[pa.Table]:
        """An episode's rows in order, about a month at a time, with text as dictionaries."""
        if episode not in self._whole:
            raise InputError(f"has no episode {episode}", self.folder)
        with self._reading(name):
            groups: Sequence[tuple[Path, int | None]] = self._index(name).get(episode, [])
            for file, group in groups or [(self._files(name)[0], None)]:
                footer = self._footer(name, file)
                schema = footer.schema.to_arrow_schema()
                for column in {*(columns or ())} - {*schema.names}:
                    raise InputError(unknown("column", column, schema.names), self.folder / name)
                texts = [column.name for column in schema if column.type == pa.string()]
                wanted = columns and list(dict.fromkeys(["episode", *columns]))
                with pq.ParquetFile(
                    file, metadata=footer, read_dictionary=texts, page_checksum_verification=True
                ) as parquet:
                    rows = parquet.read_row_groups([] if group is None else [group], wanted)
                if not (is_own := rows["episode"].to_numpy() == episode).all():
                    rows = rows.filter(is_own)
                yield rows.select(columns or rows.column_names)

    def times(self, number: int) -> tuple[int, int]:
        """When an episode starts and ends, in milliseconds from its first midnight."""
        row = self.arrow("episodes", number, ["start", "end"])
        start, end = (column.cast(pa.int64())[0].as_py() for column in row.columns)
        return start % DAY, end - start + start % DAY

    def episode(self, number: int) -> Episode:
        row = self.arrow("episodes", number).to_pylist()[0]
        home, people = (
            HOME_JSON.validate_json(row["home"]),
            PEOPLE_JSON.validate_json(row["personas"]),
        )
        return StoredEpisode(number, home, people, row["seed"], row["start"].date(), self)

    def trace(self, number: int) -> Trace:
        """An episode's whole trace, as the engine gave it."""
        tables = {name: self.arrow(name, number) for name in TRACE_TABLES}
        return whole_trace(self.episode(number), tables)

    def stretches(self, number: int) -> Iterator[Trace]:
        """An episode's spans and changes, which are all that sensors need, in bounded pieces."""
        found = (rows["activity"].unique() for rows in self.batches("steps", number, ["activity"]))
        names = sorted({UNLABELLED, *(name for some in found for name in some.to_pylist())})
        states, positions = self.arrow("states", number), self.batches("positions", number)
        return sensed_stretches(self.episode(number), self.times(number), names, states, positions)

    def _require_whole(self, parts: list[StoredPart]) -> None:
        found = sum(len(part.episodes) for part in parts if not part.damage)
        is_generated = "generator" in self.manifest
        # Release 0.1 kept no count, but its episodes are numbered from 0.
        homes = self.manifest["config"]["homes"] if is_generated else 0
        last = max((number for part in parts for number in part.episodes), default=-1)
        wanted = self.manifest.get("episodes", max(homes, last + 1) if is_generated else found)
        if not self.manifest.get("complete", True):
            cause = f"is unfinished, with {found:,} whole episode(s)"
        elif damage := next((part.damage for part in parts if part.damage), None):
            cause = f"is damaged: {damage}"
        elif found != wanted:
            cause = f"is damaged: it has {found:,} of its {wanted:,} episodes"
        else:
            return
        mend = "Run the same `dwellsim generate` again" if is_generated else "Make it again"
        raise InputError(
            f"{cause}. {mend}, or read only its whole episodes with --partial (partial=True)",
            self.folder,
        )

    @cached_property
    def _whole(self) -> set[int]:
        return set(self.episodes)

    @contextmanager
    def _reading(self, name: str) -> Iterator[None]:
        if name not in self._tables:
            raise InputError(unknown("table", name, self.tables), self.folder)
        try:
            yield
        except (pa.ArrowInvalid, OSError) as error:
            raise InputError(f"cannot be read: {error}", self.folder / name) from None

    def _files(self, name: str) -> list[Path]:
        return self._tables[name]

    def _footer(self, name: str, file: Path) -> pq.FileMetaData:
        if name not in self._footers or self._footers[name][0] != file:
            self._footers[name] = (file, pq.read_metadata(file))
        return self._footers[name][1]

    def _index(self, name: str) -> dict[int, list[tuple[Path, int]]]:
        """The row groups that hold each episode, so that reading one does not open every file."""
        if name not in self._indexes:
            index: dict[int, list[tuple[Path, int]]] = {}
            for file in self._files(name):
                footer = self._footer(name, file)
                for group in range(footer.num_row_groups):
                    if footer.row_group(group).num_rows:
                        span = footer.row_group(group).column(0).statistics  # That of `episode`.
                        for episode in range(span.min, span.max + 1):
                            index.setdefault(episode, []).append((file, group))
            self._indexes[name] = index
        return self._indexes[name]
