"""Scoring alarms against a dataset's rare events and lasting faults."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betainc

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.compiled import Array
from dwellsim.behaviour.rare.settings import RareEvents
from dwellsim.dataset.reader import Dataset

_LASTING_FAULTS = ("stuck", "dead", "outage")
INCIDENTS = (*RareEvents.model_fields, *_LASTING_FAULTS)
_SIGNIFICANCE = 0.05  # The most often that chance alone may detect a long incident.
# An absence can be noticed only once it is over, and gait stays slow.
_GRACE = {"missed_meal": 3 * HOUR, "missed_medicine": 3 * HOUR, "slowing_gait": 1_000_000 * HOUR}
EPISODE_LENGTH = 1 << 43  # Milliseconds: 278 years, so that episodes laid end to end never meet.


def episode_bounds(dataset: Dataset) -> pd.DataFrame:
    return dataset.table("episodes", columns=["episode", "start", "end"]).set_index("episode")


def end_to_end(rows: pd.DataFrame, column: str, bounds: pd.DataFrame) -> Array:
    """Times in milliseconds on one axis, on which each episode is far from the next."""
    position = bounds.index.get_indexer(pd.Index(rows["episode"]))
    opens = bounds["start"].to_numpy("datetime64[ms]")[position]
    since = (rows[column].to_numpy("datetime64[ms]") - opens).astype(np.int64)
    return np.asarray(position * EPISODE_LENGTH + since)


def score_alarms(
    dataset: Dataset, alarms: pd.DataFrame, against: Sequence[str], grace: float | None
) -> dict[str, Any]:
    """`alarms` has `episode`, `start` and `about`: the incident that each names, or ""."""
    bounds, truth = episode_bounds(dataset), _incidents(dataset, against)
    alarms = alarms.assign(time=end_to_end(alarms, "start", bounds)).sort_values("time")
    raised, about = alarms["time"].to_numpy(), alarms["about"].to_numpy()
    starts, ends = (end_to_end(truth, edge, bounds) for edge in ("start", "end"))
    names = truth["incident"].to_numpy()
    usual = np.array([_GRACE.get(name, 0) for name in names], int)
    is_long = ends - starts + usual > DAY
    ends = np.minimum(
        ends + (usual if grace is None else round(grace * MINUTE)),
        end_to_end(truth.assign(end=truth["episode"].map(bounds["end"])), "end", bounds),
    )
    explained, delays = np.zeros(len(raised), bool), np.full(len(truth), np.nan)
    for row in np.lexsort((starts, is_long)):  # Brief incidents explain their alarms first.
        start, end = starts[row], ends[row]
        during = np.arange(raised.searchsorted(start), raised.searchsorted(end, side="right"))
        named, unnamed = during[about[during] == names[row]], during[about[during] == ""]
        if is_long[row]:
            opens = start - start % EPISODE_LENGTH
            before = np.arange(*raised.searchsorted([opens, start]))
            before = before[(about[before] == "") & ~explained[before]]
            unnamed = unnamed[~explained[unnamed]]
            unnamed = unnamed[_above_usual_rate(raised[before], raised[unnamed], opens, start, end)]
        if len(hits := np.concatenate([named, unnamed])):
            explained[hits], delays[row] = True, (raised[hits.min()] - start) / MINUTE
    truth, false = truth.assign(delay=delays), int((~explained).sum())
    weeks = (bounds["end"] - bounds["start"]).sum() / pd.Timedelta(weeks=1)
    return {
        **_detection(truth["delay"]),
        "alarms": len(raised),
        "false_alarms": false,
        "weeks": weeks,
        "false_alarms_a_week": false / weeks,
        "by_incident": {name: _detection(d) for name, d in truth.groupby("incident")["delay"]},
    }


def _above_usual_rate(before: Array, during: Array, opens: int, start: int, end: int) -> Array:
    """Which alarms `during` an incident are more than those `before` it would lead one to expect.

    At a steady rate, the share of all the time so far that the k-th alarm comes after `start` is
    Beta(k, n + 1), with n alarms before. Each k gets a part of the significance, and the parts sum
    to the whole. Alarms in one hour count once, since they are seldom independent.
    """
    firsts = np.unique(during // HOUR, return_index=True)[1]
    k, waited = np.arange(1, len(firsts) + 1), during[firsts] - start + 1
    chance = betainc(k, len(np.unique(before // HOUR)) + 1, waited / (waited + start - opens))
    if not len(significant := firsts[chance < _SIGNIFICANCE / (k * (k + 1))]):
        return np.asarray(significant)
    expected = round(len(before) * (end - start) / (start - opens))
    return np.arange(significant[0], len(during))[: max(len(during) - expected, 1)]


def _detection(delays: pd.Series) -> dict[str, Any]:
    detected = int(delays.count())
    return {
        "incidents": len(delays),
        "detected": detected,
        "detection_rate": detected / len(delays) if len(delays) else None,
        "median_delay_minutes": float(delays.median()) if detected else None,
    }


def _incidents(dataset: Dataset, against: Sequence[str]) -> pd.DataFrame:
    columns = ["episode", "incident", "start", "end"]
    parts = [dataset.table("episodes", columns=["episode", "start", "end"])[:0].assign(incident="")]
    if "incidents" in dataset.tables:
        parts.append(dataset.table("incidents", columns=columns))
    if "faults" in dataset.tables and {*against} & {*_LASTING_FAULTS}:
        faults = dataset.table("faults").rename(columns={"fault": "incident"})
        parts.append(faults[columns].drop_duplicates())  # An outage has a row for each sensor.
    truth = pd.concat(parts, ignore_index=True)
    return truth[truth["incident"].isin(against)] if against else truth
