"""Writing a dataset in the formats that the field's training code reads."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from dwellsim._base.errors import InputError
from dwellsim._base.files import replacing
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.recordings import episode_recordings
from dwellsim.recording import OTHER, Recording, writers
from dwellsim.recording.aras_writer import write_aras
from dwellsim.recording.columns import recoded
from dwellsim.recording.labels import LabelSet

_TABLES = {
    "csv": writers.plain_table,
    "segments": writers.segment_table,
    "tdost": writers.tdost_table,
}
_CASAS_SUFFIXES = {"casas": ".txt", "casas-csv": ".csv"}


def export(dataset: Dataset, form: str, labels: LabelSet | None, out: Path) -> Counter[str]:
    """Write `out` whole or not at all, and return the number of segments of each class.

    A table holds all episodes. The other formats have no place for an episode's number, so with
    several episodes `out` is a folder with an entry for each.
    """
    several = len(dataset.episodes) > 1
    counts: Counter[str] = Counter()
    episodes = _counted(episode_recordings(dataset, labels, by_cause=form == "csv"), counts)
    with replacing(out) as staged:
        if form in _TABLES:
            _write_table(episodes, form, labels.other if labels else OTHER, staged)
        else:
            for episode in episodes:
                name = f"episode-{episode.events['episode'].iloc[0]}{_CASAS_SUFFIXES.get(form, '')}"
                _write_episode(episode, form, labels, staged / name if several else staged)
        if not counts:
            raise InputError("holds no events", dataset.name)
    return counts


def _counted(episodes: Iterable[Recording], counts: Counter[str]) -> Iterator[Recording]:
    for episode in episodes:
        firsts = np.flatnonzero(np.diff(episode.events["segment"], prepend=-1))
        counts.update(episode.events["label"].iloc[firsts].tolist())
        yield episode


def _write_table(episodes: Iterable[Recording], form: str, other: str, path: Path) -> None:
    segments, header = 0, True
    with path.open("wb") as file:
        for episode in episodes:
            for piece in writers.pieces(episode):
                table = _TABLES[form](piece)
                table["label"] = recoded(
                    table["label"], lambda name: other if name == OTHER else name
                )
                if "segment" in table:
                    table["segment"] += segments
                file.write(writers.csv_bytes(table, header=header))
                header = False
            segments += episode.events["segment"].iloc[-1] + 1


def _write_episode(episode: Recording, form: str, labels: LabelSet | None, path: Path) -> None:
    if form == "aras":
        path.mkdir(parents=True)
        classes = labels.names if labels else sorted(episode.activities["activity"].unique())
        write_aras(episode, classes, path)
    else:
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as file:
            ids = writers.casas_ids(episode)
            for piece in writers.pieces(episode):
                file.write(writers.casas_bytes(piece, ids, commas=form == "casas-csv"))
