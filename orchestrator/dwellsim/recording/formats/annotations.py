"""The annotations of a CASAS log, as a label for each event and a span for each activity.

They are marks (`Sleep begin`, `Sleep="end"`), a label on each line, or pairs of resident and task
numbers.
"""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim.recording.cleaning import label_speller
from dwellsim.recording.columns import recoded, spread
from dwellsim.recording.model import OTHER, Repairs
from dwellsim.recording.spans import labelled_spans, spans_of_runs

TASKS = r"\d+ \d+( \d+ \d+)*"

Mark = tuple[str, bool]  # An activity, and whether it begins.
Bout = tuple[int, int, str]  # An activity's first row, its last row and its name.


def read_annotations(
    annotations: pd.Series, times: pd.Series, path: Path, repairs: Repairs
) -> tuple[pd.Series, pd.DataFrame]:
    texts = list(annotations.unique())
    has_tasks = annotations.isin([text for text in texts if re.fullmatch(TASKS, text)])
    if has_tasks.mean() > 0.5:
        unread = times.index[~has_tasks]
        repairs.add_lines("unreadable resident and task numbers ignored", path, unread)
        return _read_tasks(annotations[has_tasks].astype("str"), times)
    return _read_marks(annotations, texts, times, path, repairs)


def _read_marks(
    annotations: pd.Series, texts: list[str], times: pd.Series, path: Path, repairs: Repairs
) -> tuple[pd.Series, pd.DataFrame]:
    """An inner activity covers the outer one, which goes on when the inner one ends."""
    spell, pattern = label_speller(), _mark_pattern(texts)
    marks: dict[str, list[Mark]] = {}
    for text in texts:
        *pieces, remainder = pattern.split(text)
        if pieces and not remainder:
            edges = zip(pieces[::2], pieces[1::2], strict=True)
            marks[text] = [
                (spell(name.strip().rstrip(" =")), edge.lower() != "end") for name, edge in edges
            ]
    bare = recoded(annotations, lambda text: OTHER if text in marks else spell(text))
    bouts = _paired(annotations, marks, path, repairs)
    bouts = [bout for bout in bouts if bout[2] != OTHER]
    names = list(dict.fromkeys([OTHER, *(name for _, _, name in bouts), *bare.cat.categories]))
    codes = {name: code for code, name in enumerate(names)}
    painted = np.zeros(len(bare), np.intp)
    for first, last, name in bouts:
        painted[first : last + 1] = codes[name]
    own = bare.cat.set_categories(names).cat.codes.to_numpy()
    is_inner = (own > 0) & (own != painted)
    inner = spread(names, own * is_inner, times.index)
    spans = spans_of_runs(pd.DataFrame({"time": times, "label": inner}))
    if bouts:
        starts, ends = times.to_numpy()[np.array([bout[:2] for bout in bouts]).T]
        spans = pd.concat([labelled_spans(pd.Series([b[2] for b in bouts]), starts, ends), spans])
    return spread(names, np.where(is_inner, own, painted), times.index), spans


def _mark_pattern(texts: list[str]) -> re.Pattern[str]:
    """Week_end is a label, unless the file also has a mark such as Week_begin."""
    joints = " =_" if any(text.lower().endswith("_begin") for text in texts) else " ="
    return re.compile(rf"[{joints}](begin|start|end)(?: |$)", re.IGNORECASE)


def _paired(
    annotations: pd.Series, marks: dict[str, list[Mark]], path: Path, repairs: Repairs
) -> list[Bout]:
    """The activities in the order in which they begin."""
    rows = np.flatnonzero(annotations.isin(marks))
    bouts, never_ended, never_begun = [], [], []
    begun: dict[str, int] = {}
    for row, text in zip(rows.tolist(), annotations.iloc[rows], strict=True):
        for name, begins in marks[text]:
            if begins:
                if name in begun:
                    never_ended.append((begun[name], name))
                begun[name] = row
            elif name in begun:
                bouts.append((begun.pop(name), row, name))
            else:
                never_begun.append(row)
    never_ended = sorted(never_ended + [(row, name) for name, row in begun.items()])
    next_marks = np.append(rows, len(annotations))
    for row, name in never_ended:
        bouts.append((row, next_marks[np.searchsorted(rows, row, side="right")] - 1, name))
    lines = annotations.index[[row for row, _ in never_ended]]
    repairs.add_lines("activities with no end closed at the next mark", path, lines)
    repairs.add_lines("end marks with no begin ignored", path, annotations.index[never_begun])
    return sorted(bouts)


def _read_tasks(annotations: pd.Series, times: pd.Series) -> tuple[pd.Series, pd.DataFrame]:
    pairs = annotations.str.extractall(r"(?P<resident>\d+) (?P<task>\d+)").droplevel("match")
    pairs = pairs.assign(label="Task_" + pairs["task"], time=times)
    spans = [
        spans_of_runs(own).assign(resident=f"R{resident}")
        for resident, own in pairs.groupby("resident")
    ]
    labels = pairs["label"][~pairs.index.duplicated()].reindex(times.index, fill_value=OTHER)
    return labels, pd.concat(spans)
