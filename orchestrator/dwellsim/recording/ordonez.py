"""Ordonez: intervals in NAME_Sensors.txt (location, type, room) and NAME_ADLs.txt (activity)."""

import re

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.cleaning import label_speller
from dwellsim.recording.columns import blocks
from dwellsim.recording.model import ACTIVITY_COLUMNS, OTHER, Recording, Repairs, no_activities
from dwellsim.recording.sensor_table import describe_sensors
from dwellsim.recording.sources import Source
from dwellsim.recording.spans import shared_labels
from dwellsim.recording.times import parse_times

_HEADER = re.compile(r"start.?time\W+end.?time\W+(location\W+type\W+place|activity)", re.IGNORECASE)
_REMARK = re.compile(r"$|#|```|---")
_GAP = re.compile(r"\s*[\t,;][\s,;]*|\s\s+")


def is_ordonez(text: str) -> bool:
    return bool(_HEADER.search(text, 0, 2000))


def read_ordonez(source: Source, repairs: Repairs) -> Recording:
    if source.stem.endswith("_adls"):
        raise InputError("has only the activities; name the _Sensors file", source.path)
    firings = _read_intervals(source, ["place", "kind", "room"], repairs)
    in_many_rooms = firings.groupby("place")["room"].transform("nunique") > 1
    firings["sensor"] = firings["place"].mask(
        in_many_rooms, firings["place"] + "_" + firings["room"]
    )
    # Each interval's two events stay in order even where it has no length.
    events = pd.DataFrame(
        {
            "time": firings[["start", "end"]].to_numpy().ravel(),
            "sensor": np.repeat(firings["sensor"].to_numpy(), 2),
            "value": np.tile(["ON", "OFF"], len(firings)),
        }
    )
    spans = _read_activities(source, repairs)
    # Times are whole seconds, and an activity holds its last second.
    inclusive = spans.assign(end=spans["end"] + pd.Timedelta(seconds=1)) if len(spans) else spans
    events["label"] = shared_labels(events["time"].to_numpy(), inclusive)
    return Recording(events, describe_sensors(firings.drop_duplicates("sensor")), spans)


def _read_activities(sensors: Source, repairs: Repairs) -> pd.DataFrame:
    source = sensors.beside(sensors.stem.removesuffix("_sensors") + "_adls")
    if source is None:
        return no_activities()
    spans = _read_intervals(source, ["activity"], repairs)
    spans["activity"] = spans["activity"].map(label_speller())
    return spans.assign(episode=0, resident="R1")[ACTIVITY_COLUMNS][spans["activity"] != OTHER]


def _read_intervals(source: Source, columns: list[str], repairs: Repairs) -> pd.DataFrame:
    text = "".join(blocks(source.read())).replace('"', "")
    header = _HEADER.search(text)
    first = text.count("\n", 0, header.start()) + 1 if header else 0
    lines = [line.strip().strip(",;") for line in text.split("\n")]
    width = max(2 + len(columns), len(_GAP.split(lines[first - 1])) if header else 0)
    rows: dict[int, list[str]] = {}
    for number, line in enumerate(lines[first:], start=first + 1):
        if _REMARK.match(line):
            continue
        if not 2 + len(columns) <= len(fields := _GAP.split(line)) <= width:
            spaced = line.split(maxsplit=3 + len(columns))
            fields = [" ".join(spaced[:2]), " ".join(spaced[2:4]), *spaced[4:]]
        if len(fields) < 2 + len(columns) or _GAP.search(fields[-1]):
            raise InputError(f"expected start, end, {', '.join(columns)}", source.path, number)
        rows[number] = fields[: 2 + len(columns)]
    table = pd.DataFrame(list(rows.values()), list(rows), ["start", "end", *columns], dtype="str")
    if table.empty:
        raise InputError("holds no intervals", source.path)
    for edge in ("start", "end"):
        table[edge] = parse_times(table[edge], source.path, None)
    backward = table["end"] < table["start"]
    repairs.add_lines(
        "intervals that end before they start dropped", source.path, table.index[backward]
    )
    return table[~backward]
