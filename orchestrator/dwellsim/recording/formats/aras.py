"""ARAS: DAY_N.txt has a line a second, of sensor states and then each resident's activity id.

The README beside the days names the columns and the activities.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.errors import InputError
from dwellsim.recording.columns import milliseconds, spread
from dwellsim.recording.formats.sources import Source
from dwellsim.recording.model import ACTIVITY_COLUMNS, OTHER, SENSOR_COLUMNS, Log, Repairs
from dwellsim.recording.names import FINE_KINDS, kind_of_type
from dwellsim.recording.spans import LabelLookup

_FIRST_DAY = np.datetime64("2000-01-03", "us")  # The format has no dates. This is a Monday.
_DAY_FILE = re.compile(r"day_(\d{1,5})")
_NUMBERS = r"[ \t]*(?:\d{1,4}[ \t,;]+){2,}\d{1,4}[ \t,;]*"

Grid = NDArray[np.int16]


@dataclass(frozen=True)
class _Legend:
    sensors: list[list[str]] = field(default_factory=list)  # Name, type, place and room.
    activities: dict[int, str] = field(default_factory=dict)
    first_day: np.datetime64 = _FIRST_DAY

    def sensors_in(self, grid: Grid) -> int:
        """Without a README there are two residents, as in both real houses."""
        return len(self.sensors) or grid.shape[1] - 2


def aras_days(sources: list[Source]) -> list[Source]:
    """There are none where files with such names hold another format, a day in each."""
    days = [source for source in sources if _DAY_FILE.fullmatch(source.stem)]
    return days if days and re.search(f"(?m)^{_NUMBERS}$", days[0].read()[:5000]) else []


def read_aras(days: list[Source], repairs: Repairs) -> Log:
    readme = days[0].beside("readme")
    legend = _read_legend(readme.read(), readme.path) if readme else _Legend()
    seconds, columns, values, end, count = _changes(days, legend, repairs)
    times = legend.first_day + seconds.astype("m8[s]")
    spans = []
    for column in np.unique(columns[columns >= count]):
        starts, codes = times[columns == column], values[columns == column].tolist()
        labels = [legend.activities.get(code, OTHER if code <= 1 else str(code)) for code in codes]
        ends = np.append(starts[1:], legend.first_day + np.timedelta64(end, "s"))
        rows = zip(labels, starts, ends, strict=True)
        spans += [(0, f"R{column - count + 1}", *row) for row in rows if row[0] != OTHER]
    table = pd.DataFrame(spans, columns=ACTIVITY_COLUMNS)
    listed = legend.sensors or [[f"S{number:02}", "", "", ""] for number in range(1, count + 1)]
    sensors = pd.DataFrame(listed, columns=["sensor", "kind", "place", "room"])[SENSOR_COLUMNS]
    sensed = columns < count
    events, classes = pd.DataFrame({"time": times[sensed]}), [OTHER, *table["activity"].unique()]
    codes = LabelLookup.of(table, classes).codes(milliseconds(events["time"]))
    events["label"] = spread(classes, codes, events.index)
    events["sensor"] = spread(sensors["sensor"].tolist(), columns[sensed], events.index)
    events["value"] = spread(["OFF", "ON"], values[sensed].astype(np.intp), events.index)
    kinds = [kind_of_type(kind, FINE_KINDS) for kind in sensors["kind"]]
    return Log(days[0].path, events, table, sensors.assign(kind=kinds))


def _read_legend(text: str, path: Path) -> _Legend:
    sensor_part, *activity_part = re.split("(?i)ACTIVITY EXPLANATIONS", text, maxsplit=1)
    sensors: list[list[str]] = []
    for number, line in enumerate(sensor_part.split("\n"), start=1):
        if re.match(r"\s*\d+\s", line) and re.search("(?i)SENSOR EXPLANATIONS", sensor_part):
            column, *cells = re.split(r"\s*\t\s*|  +", line.strip())
            if column != str(len(sensors) + 1) or len(cells) < 2:
                cause = f"expected column {len(sensors) + 1}, a sensor and a type, split by tabs"
                raise InputError(cause, path, number)
            sensors.append([cell if cell != "-" else "" for cell in [*cells, "", ""][:4]])
    named = re.findall(r"(?m)^[ \t]*(\d{1,4})[ \t]+(.+?)\s*$", "".join(activity_part))
    first_day = _FIRST_DAY
    if dated := re.search(r"DAY_1 is (\d{4}-\d\d-\d\d)", text):
        try:
            first_day = np.datetime64(dated[1], "us")
        except ValueError:
            raise InputError(f"{dated[1]!r} is not a date", path) from None
    return _Legend(sensors, {int(code): name for code, name in named}, first_day)


def _changes(
    days: list[Source], legend: _Legend, repairs: Repairs
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int16], int, int]:
    """The second, column and new value of each change; the last second; the number of sensors."""
    found, previous, end = [], None, None
    for day in days:
        lines, grid, length = _read_grid(day.read(), day.path)
        if previous is None:
            previous = np.zeros_like(grid[:1])
        if grid.shape[1] != previous.shape[1] or grid.shape[1] <= len(legend.sensors):
            cause = f"has {grid.shape[1]} columns, unlike the README or the day before"
            raise InputError(cause, day.path, 1)
        _check_numbers(grid, lines, legend, day.path)
        start = (int(day.stem.removeprefix("day_")) - 1) * DAY_SECONDS
        if end is not None and start < end:
            raise InputError("is a second file for that day", day.path)
        gap = 0 if end is None else start - end
        repairs.add("missing seconds, in which nothing changes", f"{day.path.name}, line 1", gap)
        rows, columns = np.nonzero(np.diff(grid, axis=0, prepend=previous))
        found.append((start + lines[rows], columns, grid[rows, columns]))
        previous, end = grid[-1:], start + length
    seconds, columns, values = (np.concatenate(part) for part in zip(*found, strict=True))
    return seconds, columns, values, start + length, legend.sensors_in(grid)


def _read_grid(text: str, path: Path) -> tuple[NDArray[np.int64], Grid, int]:
    """The lines that differ from the one before, from 0; their cells; how many lines in all."""
    lines = pc.split_pattern(pa.array([text.rstrip()], pa.large_string()), "\n").values
    if len(lines) > DAY_SECONDS:
        raise InputError(f"has {len(lines):,} lines; a day has {DAY_SECONDS:,}", path)
    news = np.flatnonzero(np.append(True, pc.not_equal(lines[1:], lines[:-1])))
    coded = lines.take(news).dictionary_encode()
    codes, texts = coded.indices.to_numpy(), coded.dictionary
    is_sound = np.array(pc.match_substring_regex(texts, f"^{_NUMBERS}$"))
    for separator in ",;":
        texts = pc.replace_substring(texts, separator, " ")
    cells = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(texts))
    widths = pc.list_value_length(cells).to_numpy()
    width = np.bincount(widths[codes], np.diff(news, append=len(lines))).argmax()
    if len(bad := news[~(is_sound & (widths == width))[codes]]):
        raise InputError(f"expected {max(width, 3)} small whole numbers", path, int(bad[0]) + 1)
    return news, cells.flatten().cast(pa.int16()).to_numpy().reshape(-1, width)[codes], len(lines)


def _check_numbers(grid: Grid, lines: NDArray[np.int64], legend: _Legend, path: Path) -> None:
    """So that a README with a sensor too few or too many does not shift the residents."""
    count = legend.sensors_in(grid)
    is_wrong = grid > 1
    is_wrong[:, count:] = ~np.isin(grid[:, count:], [*legend.activities]) & bool(legend.activities)
    for row, column in np.argwhere(is_wrong)[:1]:
        wanted = "a sensor's 0 or 1" if column < count else "an activity id of the README"
        cause = f"column {column + 1} has {grid[row, column]}, which is not {wanted}"
        raise InputError(cause, path, int(lines[row]) + 1)
