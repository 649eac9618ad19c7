"""CASAS logs: date, time, sensor, value and an annotation, split by white space or commas.

Between the time and the annotation may stand:

    M003 ON                               the classic homes, and the CSV release
    Bedroom Closet ON                     the activity learner's input: an area and a place
    M021 ON Control4-Motion               raw logs
    M021 Bedroom Bed ON Control4-Motion   the homes hh101 and up, as UCI has them
"""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.errors import InputError
from dwellsim.recording.annotations import read_annotations
from dwellsim.recording.cleaning import clean_values, drop_repeated_blocks, is_value
from dwellsim.recording.columns import Codes, blocks, recoded, spread
from dwellsim.recording.model import SENSOR_COLUMNS, Recording, Repairs
from dwellsim.recording.names import FINE_KINDS, room_and_place, words
from dwellsim.recording.sensor_table import describe_sensors
from dwellsim.recording.times import parse_times

_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_EVENT = re.compile(rf'^[ \t"]*{_DATE}[ \xa0\t,;T"]+\d\d?:\d\d.*', re.MULTILINE)
_TYPE = "Control4-"
CLASSIC_IDS = ("M", "D", "T")  # Loaders such as deep-casas skip the lines of other sensors.
_MAX_DAMAGED = 0.01  # Above this share of lines, the file is something else.
_EXPECTED = "expected a date, a time, a sensor and a value"


class _Message(NamedTuple):
    """What a line says after its time."""

    sensor: str = ""
    value: str = ""
    annotation: str = ""
    kind: str = ""
    location: str = ""


def is_casas(text: str) -> bool:
    return bool(_EVENT.search(text, 0, 5000))


def read_casas(text: str, path: Path, repairs: Repairs, timezone: str | None) -> Recording:
    events, messages = _read_lines(text, path, repairs)
    events["time"] = parse_times(events["time"], path, timezone)
    sensors = _stated_sensors(messages)
    events = drop_repeated_blocks(clean_values(_rejoined(events), path, repairs), path, repairs)
    events["sensor"] = recoded(events["sensor"], lambda text: _name_and_kind(text)[0])
    events["label"], spans = read_annotations(
        events.pop("annotation"), events["time"], path, repairs
    )
    goes_back = events["time"].diff() < pd.Timedelta(0)
    repairs.add_lines("lines out of time order", path, events.index[goes_back])
    return Recording(events, sensors, spans)


def _name_and_kind(text: str) -> tuple[str, str]:
    """Undo the escapes and `::KIND` of `writers.casas_logs`."""
    name, _, kind = text.partition("::")
    return unquote(name), kind


def _rejoined(events: pd.DataFrame) -> pd.DataFrame:
    """Undo the splitting of runs and the doubling of lines that `writers.casas_logs` does."""
    notes = events["annotation"]
    rows = np.flatnonzero(notes.isin([n for n in notes.unique() if n.endswith((" begin", " end"))]))
    marked = events.iloc[rows].astype({"sensor": "str", "value": "str", "annotation": "str"})
    marks, before = marked["annotation"], marked.shift()
    swapped = marks.str.replace(" end$", " begin", regex=True).where(
        marks.str.endswith(" end"), marks.str.replace(" begin$", " end", regex=True)
    )
    follows = (np.diff(rows, prepend=-2) == 1) & (before["annotation"] == swapped)
    is_same = (marked == before)[["time", "sensor", "value"]].all(axis="columns")
    doubled = follows & marks.str.endswith(" end") & is_same
    is_classic = marked["sensor"].str.startswith(CLASSIC_IDS)
    split = follows & marks.str.endswith(" begin") & (is_classic != is_classic.shift())
    if not (doubled | split).any():
        return events
    marks = marks.mask(split | split.shift(-1, fill_value=False), "")
    marks = marks.mask(doubled.shift(-1, fill_value=False), marks + " " + marks.shift(-1))
    notes = notes.astype("str")
    notes.iloc[rows] = marks.str.strip()
    return events.assign(annotation=recoded(notes, str)).drop(marked.index[doubled])


def _read_lines(text: str, path: Path, repairs: Repairs) -> tuple[pd.DataFrame, list[_Message]]:
    """The events, indexed by line, and the distinct messages."""
    sample = _EVENT.findall(text, 0, 20_000)
    separator = next((s for s in ";," if median(line.count(s) for line in sample) >= 2), None)
    stamps, codes, rests = _split_off_times(text, separator)
    fields = [_fields(rest, separator) for rest in rests]
    layout = _Layout.of(fields, np.bincount(codes).tolist())
    messages = [layout.read(own) if layout else _Message() for own in fields]
    is_event = np.array([bool(message.value) for message in messages])[codes]
    is_event &= (stamps != "").to_numpy()
    is_remark = np.array([rest.strip(' \t,;"')[:1] in ("", "#", "`") for rest in rests])[codes]
    first = int(np.argmax(stamps != ""))  # A title may stand above it.
    is_damaged = ~is_event & (~is_remark | (stamps != "").to_numpy())
    damaged = stamps.index[first:][is_damaged[first:]]
    if not is_event.any() or len(damaged) > max(1, _MAX_DAMAGED * is_event.sum()):
        raise InputError(_EXPECTED, path, int(damaged[0]) if len(damaged) else None)
    repairs.add_lines("incomplete lines dropped", path, damaged)
    events = pd.DataFrame({"time": stamps if is_event.all() else stamps[is_event]})
    for name in ("sensor", "value", "annotation"):
        texts = [getattr(message, name) for message in messages]
        events[name] = spread(texts, codes[is_event], events.index)
    return events, messages


def _split_off_times(text: str, separator: str | None) -> tuple[pd.Series, Codes, list[str]]:
    """Each line's time or "", and which of the distinct rests of a line it has."""
    fraction = "" if separator == "," else r"(?:,\d+)?"
    clock = rf'\d\d?:[^\s,;"]*{fraction}(?: (?:[AaPp][Mm]|UTC|[+-]\d\d:?\d\d)\b)?'
    pattern = rf'^[\s"]*(?:(?P<date>{_DATE})[\s,;T"]+(?P<clock>{clock})"?\s*[,;]?)?(?P<rest>.*)'
    stamps, rests = [], []
    for block in blocks(text):
        lines = block.removesuffix("\n").split("\n")
        date, time, rest = pc.extract_regex(pa.array(lines), pattern).flatten()
        stamps.append(pc.utf8_trim(pc.binary_join_element_wise(date, time, " "), " "))
        rests.append(rest.dictionary_encode())
    coded = pa.chunked_array(rests).unify_dictionaries().combine_chunks()
    times = pa.chunked_array(stamps).to_pandas()
    times.index += 1
    return times, coded.indices.to_numpy(), coded.dictionary.to_pylist()


def _fields(rest: str, separator: str | None) -> list[str]:
    return [" ".join(field.split()) for field in rest.replace('"', "").split(separator)]


@dataclass(frozen=True)
class _Layout:
    value_at: int
    has_types: bool

    @classmethod
    def of(cls, fields: list[list[str]], counts: list[int]) -> "_Layout | None":
        """The layout of most lines. None where they are not events, as in a table of readings."""
        votes: Counter[_Layout] = Counter()
        for own, count in zip(fields, counts, strict=True):
            at = next((at for at, field in enumerate(own[1:4], 1) if is_value(field)), 0)
            if at and own[0] not in ("0", "1"):
                votes[cls(at, " ".join(own[at + 1 :]).startswith(_TYPE))] += count
        return votes.most_common(1)[0][0] if votes else None

    def read(self, fields: list[str]) -> _Message:
        at = self.value_at
        if len(fields) <= at or not is_value(fields[at]):
            # A name such as "Living Room" has more words than the others.
            at = next((n for n in range(1, min(len(fields), 4)) if fields[n] in ("ON", "OFF")), at)
        if len(fields) <= at or not fields[0]:
            return _Message()
        names, value, after = fields[:at], fields[at], fields[at + 1 :]
        kind = after.pop(0).removeprefix(_TYPE) if self.has_types and after else ""
        annotation = re.sub(r"^'(?=[=+\-@])", "", " ".join(filter(None, after)))
        if self.value_at == 3:
            location = " ".join(name for name in names[1:] if name != "Ignore")
            return _Message(names[0], value, annotation, kind, location)
        return _Message("_".join(names).replace(" ", "_"), value, annotation, kind)


def _stated_sensors(messages: list[_Message]) -> pd.DataFrame:
    rows = {}
    for text, value, _, stated, location in messages:
        sensor, kind = _name_and_kind(text)
        kind = kind or stated
        # "OutsideDoor" is an area: a sensor there that says ON and OFF senses motion.
        if not kind and sensor.startswith("OutsideDoor") and value in ("ON", "OFF"):
            kind = "motion"
        kind = "illuminance" if kind == "LightSensor" else kind
        if (kind or location) and sensor not in rows:
            room, place = room_and_place(location)
            rows[sensor] = (sensor, kind, room or words(location.partition(" ")[0]), place)
    return describe_sensors(pd.DataFrame(list(rows.values()), columns=SENSOR_COLUMNS), FINE_KINDS)
