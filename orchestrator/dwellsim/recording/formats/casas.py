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
from dwellsim.recording.cleaning import is_value
from dwellsim.recording.columns import Codes, recoded, spread
from dwellsim.recording.formats.annotations import TASKS
from dwellsim.recording.model import Repairs
from dwellsim.recording.names import kind_by_values, kind_in, kind_of_type, room_and_place, words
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
    room: str = ""
    place: str = ""


def read_casas(
    text: str, path: Path, timezone: str | None, repairs: Repairs
) -> pd.DataFrame | None:
    """The events as written, with their times parsed; None where the text is no such log."""
    if not (sample := _EVENT.findall(text, 0, 20_000)):
        return None
    separator = next((s for s in ";," if median(line.count(s) for line in sample) >= 2), None)
    stamps, codes, rests = _split_off_times(text, separator)
    fields = [_fields(rest, separator) for rest in rests]
    if (layout := _Layout.of(fields, np.bincount(codes).tolist())) is None:
        return None
    messages = [layout.read(own) for own in fields]
    is_timed = (stamps != "").to_numpy()
    is_event = np.array([bool(message.value) for message in messages])[codes] & is_timed
    is_remark = np.array([rest.strip(' \t,;"')[:1] in ("", "#", "`") for rest in rests])[codes]
    first = int(np.argmax(is_timed))  # A title may stand above it.
    damaged = stamps.index[first:][(~is_event & (~is_remark | is_timed))[first:]]
    if not is_event.any() or len(damaged) > max(1, _MAX_DAMAGED * is_event.sum()):
        raise InputError(_EXPECTED, path, int(damaged[0]) if len(damaged) else None)
    repairs.add_lines("incomplete lines dropped", path, damaged)
    times = parse_times(stamps if is_event.all() else stamps[is_event], path, timezone, repairs)
    events, codes = pd.DataFrame({"time": times}), codes[is_event]
    described = [_described(message) for message in messages]
    for name, texts in zip(_Message._fields, zip(*described, strict=True), strict=True):
        if any(texts):
            events[name] = spread(list(texts), codes, events.index)
    return _rejoined(events) if "annotation" in events else events


def kind_of_id(name: str, values: set[str]) -> str:
    """In the CASAS homes, an on-off sensor that is named only for a place senses motion there."""
    is_word = re.fullmatch(r"[A-Z][a-z]\D*\d?", name) and kind_in(name) != "device"
    is_place = is_word and (room_and_place(name)[0] or "Room" in name)
    if values & {"ON", "OFF"} and is_place and not kind_in(name.removeprefix("OutsideDoor"), False):
        return "motion"
    return kind_by_values(name, values)


def _described(message: _Message) -> _Message:
    """Undo `writers.casas_ids`, and put the type and the location into our words."""
    text, _, kind = message.sensor.partition("::")
    name, stated = unquote(text), "illuminance" if message.kind == "LightSensor" else message.kind
    kind = kind or kind_of_type(stated)
    if not kind and kind_of_id(name, {message.value.upper()}) == "motion":
        kind = "motion"
    room, place = room_and_place(message.place)
    room = room or words(message.place.partition(" ")[0])
    return message._replace(sensor=name, kind=kind, room=room, place=place)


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


def _split_off_times(text: str, separator: str | None) -> tuple[pd.Series, Codes, list[str]]:
    """Each line's time or "", and which of the distinct rests of a line it has."""
    fraction = "" if separator == "," else r"(?:,\d+)?"
    zone = r"[AaPp][Mm]|(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|UTC|GMT|[CEW]ES?T|(?:A[CEW]|NZ|[A-Z])[SD]T"
    clock = rf'\d\d?:[^\s,;"]*{fraction}(?: (?:{zone})\b)*'
    pattern = rf'^[\s"]*(?:(?P<date>{_DATE})[\s,;T"]+(?P<clock>{clock})"?\s*[,;]?)?(?P<rest>.*)'
    gap = separator or r"[ \t]"
    plain = rf"^{_DATE}{gap}[\d:.]+{gap}[A-Z]\w*?[\d_a-z]"
    stamps, rests, start = [], [], 0
    while start < len(text):  # A megabyte at a time, to save memory.
        end = text.find("\n", start + 1_000_000) + 1 or len(text)
        lines = pc.split_pattern(pa.array([text[start:end].removesuffix("\n")]), "\n").values
        if pc.all(pc.match_substring_regex(lines, plain)).as_py():  # Then splitting is quicker.
            parts = (
                pc.split_pattern(lines, separator, max_splits=2)
                if separator
                else pc.ascii_split_whitespace(lines, max_splits=2)
            )
            date, time, rest = (pc.list_element(parts, at) for at in range(3))
        else:
            date, time, rest = pc.extract_regex(lines, pattern).flatten()
        stamps.append(pc.ascii_trim_whitespace(pc.binary_join_element_wise(date, time, " ")))
        rests.append(rest.dictionary_encode())
        start = end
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
        votes: Counter[_Layout | None] = Counter()
        for own, count in zip(fields, counts, strict=True):
            # "Motion" is a value in some logs, and part of the name in others.
            found = [at for at, field in enumerate(own[1:4], 1) if is_value(field)]
            at = min(found, key=lambda at: bool(kind_in(own[at], False)), default=0)
            after = " ".join(own[at + 1 :])
            # More values after the first mean a table of readings, unless they number tasks.
            is_table = after and is_value(own[at + 1]) and not re.fullmatch(TASKS, after)
            is_event = at and not is_table and re.search(r"\w", own[0]) and own[0] not in ("0", "1")
            votes[cls(at, after.startswith(_TYPE)) if is_event else None] += count * len(own[:2])
        return votes.most_common(1)[0][0]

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
            return _Message(names[0], value, annotation, kind, place=location)
        return _Message("_".join(names).replace(" ", "_"), value, annotation, kind)
