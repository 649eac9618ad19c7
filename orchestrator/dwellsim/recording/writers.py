"""Events as the field's tables and logs. The readers beside this module read them back."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.files import without_formula
from dwellsim.recording.casas import CLASSIC_IDS
from dwellsim.recording.columns import readings, recoded, text_bytes
from dwellsim.recording.model import OTHER, Recording, run_numbers
from dwellsim.recording.names import kind_by_values
from dwellsim.recording.sentences import MAX_EVENTS, basic_sentences, temporal_sentences

_EVENTS_AT_ONCE = 100_000
# What would split a CASAS line, run as a formula, or be taken for a remark, a value or an escape.
_UNSAFE = re.compile(r"[\s,;\"%:]|^[-=+@#`']|^\d(?=\d*$)")


def pieces(recording: Recording) -> Iterator[Recording]:
    """Whole segments, so few at a time that their text takes little memory."""
    segments = recording.events["segment"].to_numpy()
    cuts = np.unique(np.searchsorted(segments, segments[::_EVENTS_AT_ONCE]))
    for start, stop in pairwise([*cuts, len(segments)]):
        yield replace(recording, events=recording.events.iloc[start:stop])


def casas_ids(recording: Recording) -> dict[str, str]:
    """Each sensor as one word, from which the CASAS reader gets its name and kind back."""
    said: dict[str, set[str]] = {}
    for name, value in readings(recording.events)[1]:
        said.setdefault(name, set()).add(value)
    kinds = dict(zip(recording.sensors["sensor"], recording.sensors["kind"], strict=True))
    return {
        name: _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), name)
        + ("" if kind_by_values(name, values) == kinds[name] else f"::{kinds[name]}")
        for name, values in said.items()
    }


def casas_bytes(recording: Recording, ids: dict[str, str], *, commas: bool) -> bytes:
    """A line an event. The first and last event of each run of a label carry its marks."""
    events = recording.events if commas else _for_classic_loaders(recording.events, ids)
    between, begin, end = (",", '="begin"', '="end"') if commas else ("\t", " begin", " end")
    changes = np.diff(events["segment"].to_numpy(), prepend=-1, append=-1) != 0
    codes, labels = pd.factorize(events["label"])
    # For an event in the middle, the first, the last, and one that is alone and so has no mark.
    marks = [
        "\n" if label == OTHER or edge is None else f"{between}{without_formula(label)}{edge}\n"
        for label in labels
        for edge in (None, begin, end, "")
    ]
    mark = pa.array(marks, pa.string()).take(4 * codes + changes[:-1] + 2 * changes[1:])
    stamp = _stamps(events["time"], "us")
    stamp = pc.replace_substring(stamp, " ", ",") if commas else stamp
    sensor = _texts(events["sensor"], ids.__getitem__)
    lines = pc.binary_join_element_wise(stamp, sensor, _texts(events["value"], str), between)
    return text_bytes(pc.binary_join_element_wise(lines, mark, ""))


def _for_classic_loaders(events: pd.DataFrame, ids: dict[str, str]) -> pd.DataFrame:
    """Give a loader whole pairs of marks, whether it reads every line or only some sensors'.

    The lines of other sensors at either end of a run become runs of their own. A labelled run of
    one event is written twice, since such loaders take one mark from a line.
    """
    segments = events["segment"].to_numpy()
    read = events["sensor"].isin([n for n, text in ids.items() if text.startswith(CLASSIC_IDS)])
    so_far = np.append(0, np.cumsum(read))
    first, stop = (np.searchsorted(segments, segments, side) for side in ("left", "right"))
    part = (so_far[1:] > so_far[first]).astype(int) + (so_far[:-1] == so_far[stop])
    runs = run_numbers(pd.Series(3 * segments + part))
    is_alone = (np.bincount(runs)[runs] == 1) & (events["label"] != OTHER).to_numpy()
    return events.assign(segment=runs).iloc[np.repeat(np.arange(len(runs)), 1 + is_alone)]


def plain_table(recording: Recording) -> pd.DataFrame:
    events, sensors = recording.events, recording.sensors.set_index("sensor")
    kind, room = (recoded(events["sensor"], sensors[name].__getitem__) for name in ("kind", "room"))
    table = events.assign(kind=kind, room=room)
    return table.filter(["episode", "time", "sensor", "kind", "room", "value", "label", "resident"])


def segment_table(recording: Recording) -> pd.DataFrame:
    return recording.events[["segment", "sensor", "value", "label"]]


def tdost_table(recording: Recording) -> pd.DataFrame:
    starts = replace(recording, events=recording.events.groupby("segment").head(MAX_EVENTS))
    basic, temporal = basic_sentences(starts), temporal_sentences(starts)
    return segment_table(starts).assign(basic=basic, temporal=temporal)


def csv_bytes(table: pd.DataFrame, *, header: bool) -> bytes:
    """Each distinct value is quoted once, which is several times as quick as `to_csv`."""
    cells = pc.binary_join_element_wise(*(_cells(table[name]) for name in table), ",")
    titles = ",".join(table.columns) + "\n" if header else ""
    return titles.encode() + text_bytes(pc.binary_join_element_wise(cells, "", "\n"))


def _cells(column: pd.Series) -> pa.Array:
    if column.name == "time":
        return _stamps(column, "ms")
    # A value may be a negative number.
    return _texts(
        column, _quoted if column.name == "value" else lambda text: _quoted(without_formula(text))
    )


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",\r\n]', text) else text


def _texts(column: pd.Series, spell: Callable[[str], str]) -> pa.Array:
    codes, values = pd.factorize(column)
    return pa.array([spell(str(value)) for value in values], pa.string()).take(codes)


def _stamps(times: pd.Series, unit: str) -> pa.Array:
    return pa.array(times.to_numpy(f"datetime64[{unit}]")).cast(pa.string())
