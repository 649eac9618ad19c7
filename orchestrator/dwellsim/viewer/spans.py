"""A CSV of activity spans, such as a recogniser's output."""

from pathlib import Path

import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim._base.files import read_text
from dwellsim.recording.table import read_table, require_filled
from dwellsim.recording.times import parse_times

MAX_MEGABYTES = 20
MAX_BANDS = 20
_TITLES = {
    "activity": ("activity", "label"),
    "start": ("start", "start time", "begin"),
    "end": ("end", "end time"),
    "resident": ("resident", "person"),
    "episode": ("episode",),
}


def read_spans(path: Path, timezone: str | None = None) -> pd.DataFrame:
    """resident, activity, start and end, and `episode` if the file has it."""
    required = ("activity", "start", "end")
    spans = read_table(read_text(path, MAX_MEGABYTES), path, _TITLES, required)
    if spans is None:
        raise InputError("needs a header with the columns activity, start and end", path, 1)
    if spans.empty:
        raise InputError("lists no activities", path)
    if "resident" not in spans:
        spans["resident"] = "R1"
    require_filled(spans, path, *spans.columns)
    if spans["resident"].nunique() > MAX_BANDS:
        raise InputError(f"names more than {MAX_BANDS} residents", path)
    if "episode" in spans:
        numbers = pd.to_numeric(spans["episode"], errors="coerce")
        for line in spans.index[numbers % 1 != 0]:
            raise InputError(f"{spans['episode'][line][:20]!r} is no episode's number", path, line)
        spans["episode"] = numbers.astype(int)
    for column in ("start", "end"):
        spans[column] = parse_times(spans[column], path, timezone)
    if len(backwards := spans.index[spans["end"] < spans["start"]]):
        raise InputError("the activity ends before it starts", path, int(backwards[0]))
    return spans
