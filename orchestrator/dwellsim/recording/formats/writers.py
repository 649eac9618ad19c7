"""Events as the field's tables and logs. The readers beside this module read them back."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from dwellsim._base.files import without_formula
from dwellsim.recording.columns import coded, combined, described, spread
from dwellsim.recording.formats.casas import CLASSIC_IDS, kind_of_id
from dwellsim.recording.lines import Field, joined_lines, text_field, time_fields
from dwellsim.recording.model import OTHER, Recording
from dwellsim.recording.sentences import basic_sentences, temporal_sentences

# What would split a CASAS line, run as a formula, or be taken for a remark, a value or an escape.
_UNSAFE = re.compile(r"[\s,;\"%:]|^[-=+@#`']|^\d(?=\d*$)")


def casas_logs(recording: Recording, *, commas: bool) -> Iterator[tuple[int, pa.Buffer]]:
    """Each episode's lines. The first and last event of each run of a label carry its marks."""
    events = described(recording)
    events = events.assign(sensor=_casas_ids(events))
    events = events if commas else _for_classic_loaders(events)
    between, begin, end = (",", '="begin"', '="end"') if commas else ("\t", " begin", " end")
    changes = np.diff(events["segment"].to_numpy(), prepend=-1, append=-1) != 0
    codes, labels = pd.factorize(events["label"])
    # For an event in the middle, the first, the last, and one that is alone and so has no mark.
    marks = [
        "\n" if label == OTHER or edge is None else f"{between}{without_formula(label)}{edge}\n"
        for label in labels
        for edge in (None, begin, end, "")
    ]
    fields = [
        *time_fields(events["time"], "," if commas else " ", f"000{between}"),
        text_field(events["sensor"], between),
        text_field(events["value"], ""),
        Field(4 * codes + changes[:-1] + 2 * changes[1:], pa.array(marks, pa.string())),
    ]
    episodes, firsts = np.unique(events["episode"], return_index=True)
    return zip(episodes.tolist(), joined_lines(fields, [*firsts, len(events)]), strict=True)


def _casas_ids(events: pd.DataFrame) -> pd.Series:
    """Each event's sensor as one word, from which the CASAS reader gets its name and kind back."""
    codes, readings = combined(events, ["sensor", "kind", "value"])
    values: dict[tuple[str, str], set[str]] = {}
    for name, kind, value in readings:
        values.setdefault((name, kind), set()).add(value)
    ids = {
        (name, kind): _UNSAFE.sub(_escaped, name)
        + ("" if kind_of_id(name, said) == kind else f"::{kind}")
        for (name, kind), said in values.items()
    }
    return spread([ids[name, kind] for name, kind, _ in readings], codes, events.index)


def _escaped(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode())


def _for_classic_loaders(events: pd.DataFrame) -> pd.DataFrame:
    """Give a loader whole pairs of marks, whether it reads every line or only some sensors'.

    The lines of other sensors at either end of a run become runs of their own. A labelled run of
    one event is written twice, since such loaders take one mark from a line.
    """
    segments = events["segment"].to_numpy()
    sensor, ids = coded(events["sensor"])
    read = np.array([text.startswith(CLASSIC_IDS) for text in ids])[sensor]
    so_far = np.append(0, np.cumsum(read))
    edges = np.flatnonzero(np.diff(segments, prepend=-1, append=-1))
    first, stop = (np.repeat(rows, np.diff(edges)) for rows in (edges[:-1], edges[1:]))
    part = (so_far[1:] > so_far[first]).astype(int) + (so_far[:-1] == so_far[stop])
    runs = np.cumsum(np.diff(3 * segments + part, prepend=0) != 0)
    is_alone = (np.bincount(runs)[runs] == 1) & (events["label"] != OTHER).to_numpy()
    return events.assign(segment=runs).iloc[np.repeat(np.arange(len(runs)), 1 + is_alone)]


def plain_table(recording: Recording) -> pd.DataFrame:
    columns = ["episode", "time", "sensor", "kind", "room", "value", "label", "resident"]
    return described(recording).filter(columns)


def segment_table(recording: Recording) -> pd.DataFrame:
    return recording.events[["segment", "sensor", "value", "label"]]


def tdost_table(recording: Recording) -> pd.DataFrame:
    basic, temporal = basic_sentences(recording), temporal_sentences(recording)
    return segment_table(recording).assign(basic=basic, temporal=temporal)
