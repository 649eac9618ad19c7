"""What a recogniser gives back: each resident's activities, and who set off each sensor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dwellsim.recording.timeline import Timeline, as_timeline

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


def named_timeline(spans: pd.DataFrame, names: Sequence[str]) -> Timeline:
    """With the residents' names, and dates for seconds."""
    edges = {edge: spans[edge].to_numpy(np.int64).astype("M8[s]") for edge in ("start", "end")}
    return as_timeline(spans.assign(resident=[names[n] for n in spans["resident"]], **edges))
