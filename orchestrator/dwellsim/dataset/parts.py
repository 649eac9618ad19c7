"""Which files a dataset should have, and whether it has them.

A part is the files that were written together. They share the number of their first episode, and
the file in `episodes`, which is the last to appear, lists the others with their rows and bytes.
"""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.parquet as pq

from dwellsim.dataset.location import Location

EPISODES = "episodes"
RECORD = b"dwellsim._base.files"  # The key of that list in the Parquet footer.

_IN_EVERY_PIECE = {"activities", "events", "positions", "states", "steps"}
TABLES = {*_IN_EVERY_PIECE, EPISODES, "faults", "incidents", "sensors", "sweep"}

_FILE = re.compile(rf"(?:{'|'.join(TABLES)})/part-(\d+)-\d+\.parquet")


@dataclass
class StoredPart:
    sizes: dict[str, int] = field(default_factory=dict)  # In bytes, by "table/file".
    episodes: list[int] = field(default_factory=list)
    damage: str | None = None


def file_name(table: str, episode: int, day: int) -> str:
    return f"{table}/part-{episode:08}-{day:05}.parquet"


def count_rows(file: Location) -> int:
    return int(pq.read_metadata(file.path, filesystem=file.filesystem).num_rows)


def survey(dataset: Location) -> list[StoredPart]:
    """Every part of which any file is there, in order, each with its episodes or its damage."""
    parts: dict[int, StoredPart] = {}
    for name, size in sorted(dataset.sizes().items()):
        if match := _FILE.fullmatch(name):
            parts.setdefault(int(match[1]), StoredPart()).sizes[name] = size
    tables = {name.partition("/")[0] for part in parts.values() for name in part.sizes}

    def check(first: int) -> StoredPart:
        parts[first].damage = _damage(dataset, first, parts[first], tables)
        return parts[first]

    with ThreadPoolExecutor(16 if dataset.is_s3 else 1) as threads:
        return list(threads.map(check, sorted(parts)))


def _damage(dataset: Location, first: int, part: StoredPart, tables: set[str]) -> str | None:
    name = next((name for name in part.sizes if name.startswith(f"{EPISODES}/")), None)
    if name is None:
        return f"{EPISODES}/part-{first:08}-*.parquet is missing"
    try:
        with pq.ParquetFile((dataset / name).path, filesystem=dataset.filesystem) as file:
            part.episodes = file.read(["episode"], use_threads=False)["episode"].to_pylist()
            record = (file.metadata.metadata or {}).get(RECORD)
        listed = json.loads(record) if record else _implied(part, tables)
        for stray in sorted(part.sizes.keys() - listed.keys() - {name}):
            return f"{stray} does not belong to it"
        for name, (rows, size) in listed.items():
            if name not in part.sizes:
                return f"{name} is missing"
            if part.sizes[name] != size and rows not in (found := count_rows(dataset / name), None):
                return f"{name} has {found:,} of its {rows:,} rows"
    except (pa.ArrowInvalid, ValueError, KeyError):
        return f"{name} is cut short or damaged"
    return None


def _implied(part: StoredPart, tables: set[str]) -> dict[str, tuple[None, None]]:
    """The files of a part from release 0.1, which kept no list. Each implies its fellows."""
    files = sorted({name.partition("/")[2] for name in part.sizes})
    implied = [f"{table}/{file}" for table in sorted(tables & _IN_EVERY_PIECE) for file in files]
    for table in sorted(tables & {"sensors", "sweep"}):
        if not any(name.startswith(f"{table}/") for name in part.sizes):
            implied.append(f"{table}/{files[-1]}")
    return dict.fromkeys([*implied, *part.sizes], (None, None))
