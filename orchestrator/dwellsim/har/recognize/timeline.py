"""What a recogniser gives back: each resident's activities, and who set off each sensor."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim._base.files import write_file
from dwellsim.recording.writers import csv_bytes

UNANSWERED = "Unanswered"  # In place of an activity, where a language model gave nothing usable.
NOBODY = -1
SPAN_COLUMNS = ["episode", "resident", "activity", "start", "end", "reason"]


@dataclass(frozen=True)
class Recognition:
    spans: pd.DataFrame  # SPAN_COLUMNS. Residents count from 0, and their spans do not overlap.
    causes: pd.Series  # A resident or NOBODY, by the index of an event that activates a sensor.


def joined_spans(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    spans = pd.concat([pd.DataFrame(columns=SPAN_COLUMNS), *tables], ignore_index=True)
    return spans.astype(dict.fromkeys(("episode", "resident", "start", "end"), "int64"))


def joined_recognitions(parts: Sequence[Recognition]) -> Recognition:
    causes = pd.concat([pd.Series(dtype=int), *(part.causes for part in parts)])
    # An activation that runs on into the next stretch is in both.
    return Recognition(joined_spans([p.spans for p in parts]), causes[~causes.index.duplicated()])


def write_timelines(spans: pd.DataFrame, names: Sequence[str], path: Path) -> None:
    """With names and dates, as a dataset's `activities` has them."""
    table = spans.sort_values(["episode", "start", "resident"], ignore_index=True)
    table["resident"] = [names[number] for number in table["resident"]]
    for edge in ("start", "end"):
        table[edge] = table[edge].to_numpy(np.int64).astype("datetime64[s]")
    write_file(path, csv_bytes(table[SPAN_COLUMNS], header=True))


def covering(spans: pd.DataFrame, times: Array) -> Array:
    """For each of the sorted times, the position of the span that holds it, or -1.

    Where spans overlap, the later one interrupts the earlier, which then goes on.
    """
    starts, ends = spans["start"].to_numpy(np.int64), spans["end"].to_numpy(np.int64)
    firsts, stops = np.searchsorted(times, starts), np.searchsorted(times, ends)
    found = np.full(len(times), -1)
    for row in np.lexsort((-ends, starts)):
        found[firsts[row] : stops[row]] = row
    return found


def runs(values: Array, edges: Array) -> tuple[Array, Array, Array]:
    """The value, start and end of each run, where value n holds from edge n to edge n + 1."""
    firsts = np.flatnonzero(np.append(True, values[1:] != values[:-1])[: len(values)])
    return values[firsts], edges[firsts], edges[np.append(firsts, len(values))[1:]]


def without_overlaps(spans: pd.DataFrame) -> pd.DataFrame:
    """One resident's spans, cut where they are interrupted."""
    edges = np.unique(spans[["start", "end"]].to_numpy(np.int64))
    rows, starts, ends = runs(covering(spans, edges[:-1]), edges)
    kept = rows >= 0
    return spans.iloc[rows[kept]].assign(start=starts[kept], end=ends[kept])
