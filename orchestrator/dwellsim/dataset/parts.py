"""Which files a dataset should have, and whether it has them.

A group is the files of one or more whole episodes, named by the first of them. Its file in
`episodes` is the last to appear, and lists the others with their rows and bytes.
"""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.parquet as pq

from dwellsim.dataset.location import Location

EPISODES = "episodes"
RECORD = b"dwellsim.files"  # The key of that list in the Parquet footer.

_IN_EVERY_PART = {"activities", "events", "positions", "states", "steps"}
TABLES = {*_IN_EVERY_PART, EPISODES, "faults", "incidents", "sensors", "sweep"}

_FILE = re.compile(rf"(?:{'|'.join(TABLES)})/part-(\d+)-\d+\.parquet")


@dataclass
class FileGroup:
    sizes: dict[str, int] = field(default_factory=dict)  # In bytes, by "table/file".
    episodes: list[int] = field(default_factory=list)
    damage: str | None = None


def file_name(table: str, episode: int, day: int) -> str:
    return f"{table}/part-{episode:08}-{day:05}.parquet"


def count_rows(file: Location) -> int:
    return int(pq.read_metadata(file.path, filesystem=file.filesystem).num_rows)


def survey(dataset: Location) -> list[FileGroup]:
    """Every group of which any file is there, in order, each with its episodes or its damage."""
    groups: dict[int, FileGroup] = {}
    for name, size in sorted(dataset.sizes().items()):
        if match := _FILE.fullmatch(name):
            groups.setdefault(int(match[1]), FileGroup()).sizes[name] = size
    tables = {name.partition("/")[0] for group in groups.values() for name in group.sizes}

    def check(first: int) -> FileGroup:
        groups[first].damage = _damage(dataset, first, groups[first], tables)
        return groups[first]

    with ThreadPoolExecutor(16 if dataset.is_s3 else 1) as threads:
        return list(threads.map(check, sorted(groups)))


def _damage(dataset: Location, first: int, group: FileGroup, tables: set[str]) -> str | None:
    name = next((name for name in group.sizes if name.startswith(f"{EPISODES}/")), None)
    if name is None:
        return f"{EPISODES}/part-{first:08}-*.parquet is missing"
    try:
        with pq.ParquetFile((dataset / name).path, filesystem=dataset.filesystem) as file:
            group.episodes = file.read(["episode"], use_threads=False)["episode"].to_pylist()
            record = (file.metadata.metadata or {}).get(RECORD)
        listed = json.loads(record) if record else _implied(group, tables)
        for stray in sorted(group.sizes.keys() - listed.keys() - {name}):
            return f"{stray} does not belong to it"
        for name, (rows, size) in listed.items():
            if name not in group.sizes:
                return f"{name} is missing"
            if group.sizes[name] != size:
                found = count_rows(dataset / name)
                if rows not in (found, None):
                    return f"{name} has {found:,} of its {rows:,} rows"
    except (pa.ArrowInvalid, ValueError, KeyError):
        return f"{name} is cut short or damaged"
    return None


def _implied(group: FileGroup, tables: set[str]) -> dict[str, tuple[None, None]]:
    """The files of a group from release 0.1, which kept no list. One file implies the others."""
    files = sorted({name.partition("/")[2] for name in group.sizes})
    implied = [f"{table}/{file}" for table in sorted(tables & _IN_EVERY_PART) for file in files]
    for table in sorted(tables & {"sensors", "sweep"}):
        if not any(name.startswith(f"{table}/") for name in group.sizes):
            implied.append(f"{table}/{files[-1]}")
    return dict.fromkeys([*implied, *group.sizes], (None, None))
