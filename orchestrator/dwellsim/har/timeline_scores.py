"""Scoring timelines second by second, as the LAHAR paper does, and by resident besides."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim.har.description import Description, residents_in
from dwellsim.har.metrics import f1_score, percent
from dwellsim.har.periods import Period, numbered
from dwellsim.recording import OTHER, Recording
from dwellsim.recording.timeline import covering, runs

UNANSWERED = "Unanswered"  # In place of an activity, where a language model gave nothing usable.
SCENARIOS = ("single", "multi")


class _Pieces(NamedTuple):
    """Time cut wherever anything changes. Classes have a column for each resident."""

    lengths: Array
    true: Array
    predicted: Array


def true_spans(recording: Recording, description: Description) -> pd.DataFrame:
    """A recording's own labels that are among the description's classes, `numbered`."""
    spans = recording.activities
    if spans.empty:
        return spans
    spans = spans.assign(activity=spans["activity"].astype("str").map(description.labels.class_of))
    is_named_alike = spans["resident"].isin(description.names).any()
    names = description.names if is_named_alike else residents_in(spans)
    return numbered(spans[spans["activity"].isin(description.labels.names)], names)


def segments(
    periods: Sequence[Period], truth: pd.DataFrame, description: Description
) -> list[Period]:
    """Cut wherever someone leaves or comes home, and drop the times when nobody is in."""
    found = []
    for period in periods:
        residents = range(_count_residents(truth[truth["episode"] == period.episode], description))
        away = _within(truth[truth["activity"] == description.away], period)
        edges = _edges(period, away)
        company = sum(
            (covering(away[away["resident"] == resident], edges[:-1]) < 0) << resident
            for resident in residents
        )
        for bits, start, end in zip(*runs(np.asarray(company), edges), strict=True):
            if at_home := tuple(resident for resident in residents if bits >> resident & 1):
                found.append(replace(period.cut(int(start), int(end)), at_home=at_home))
    return found


def scenario_of(segment: Period) -> str:
    return SCENARIOS[len(segment.at_home or ()) > 1]


def score(
    predicted: pd.DataFrame,
    truth: pd.DataFrame,
    scored: Sequence[Period],
    description: Description,
) -> dict[str, Any]:
    """Per cent figures over the segments `scored`. A scenario that has none gets None."""
    classes = [name for name in description.classes if name != description.away]
    residents = _count_residents(truth, description)
    by_scenario: dict[str, dict[str, Any]] = {}
    for scenario in SCENARIOS:
        own = [segment for segment in scored if scenario_of(segment) == scenario]
        if own:
            parts = [_pieces(s, truth, predicted, [*classes, UNANSWERED], residents) for s in own]
            pieces = _Pieces(*map(np.concatenate, zip(*parts, strict=True)))
            by_scenario[scenario] = {"segments": len(own), **_figures(pieces, classes)}
            if truth["resident"].nunique() < 2:  # The labels do not say who.
                by_scenario[scenario] |= {"right_resident": None, "resident_macro_f1": None}
    keys = next(iter(by_scenario.values()), {"macro_f1": None})
    return {key: {name: by_scenario.get(name, {}).get(key) for name in SCENARIOS} for key in keys}


def right_causes(predicted: pd.DataFrame, firings: pd.DataFrame) -> Array:
    """Whether each of an episode's firings is put down to the `resident` who caused it.

    It is put down to the resident in whose predicted class that sensor fires most often.
    """
    times, sensors = firings["start"].to_numpy(), pd.factorize(firings["sensor"])[0]
    codes, classes = pd.factorize(predicted["activity"])
    own = [predicted["resident"] == number for number in range(predicted["resident"].max() + 1)]
    doing = np.array([np.append(codes[rows], -1)[covering(predicted[rows], times)] for rows in own])
    counts = np.zeros((len(classes) + 1, sensors.max() + 1))
    np.add.at(counts, (doing, sensors), 1)
    seconds = np.bincount(codes, predicted["end"] - predicted["start"])
    rates = counts / np.append(seconds + 1, np.inf)[:, None]
    return np.asarray(rates[doing, sensors].argmax(axis=0) == firings["resident"])


def _count_residents(truth: pd.DataFrame, description: Description) -> int:
    return max(len(description.residents), int(truth["resident"].to_numpy().max(initial=0)) + 1)


def _within(spans: pd.DataFrame, period: Period) -> pd.DataFrame:
    overlaps = (spans["end"] > period.start) & (spans["start"] < period.end)
    return spans[overlaps & (spans["episode"] == period.episode)]


def _edges(period: Period, *tables: pd.DataFrame) -> Array:
    times = [table[["start", "end"]].to_numpy(np.int64).ravel() for table in tables]
    edges = np.concatenate([[period.start, period.end], *times])
    return np.unique(edges.clip(period.start, period.end))


def _pieces(
    segment: Period,
    truth: pd.DataFrame,
    predicted: pd.DataFrame,
    classes: list[str],
    residents: int,
) -> _Pieces:
    tables = [_within(table, segment) for table in (truth, predicted)]
    edges = _edges(segment, *tables)
    codes = np.zeros((2, len(edges) - 1, residents), int)
    for side, table in enumerate(tables):
        for resident in range(residents):
            own = table[table["resident"] == resident]
            # Absence and time that no span covers become class 0, Other.
            numbers = np.append(pd.Index(classes).get_indexer(pd.Index(own["activity"])).clip(0), 0)
            codes[side, :, resident] = numbers[covering(own, edges[:-1])]
    return _Pieces(np.diff(edges), *codes)


def _figures(pieces: _Pieces, classes: list[str]) -> dict[str, Any]:
    lengths, named = pieces.lengths, np.arange(1, len(classes))
    # Pieces by residents by classes, then the union over residents.
    true_by, predicted_by = (codes[:, :, None] == named for codes in pieces[1:])
    true, predicted = true_by.any(axis=1), predicted_by.any(axis=1)
    hits, support, claimed = lengths @ (true & predicted), lengths @ true, lengths @ predicted
    present = np.flatnonzero(support)
    f1 = f1_score(hits, support, claimed)
    own_hits = true_by & predicted_by
    own_f1 = f1_score(*(lengths @ flags.sum(axis=1) for flags in (own_hits, true_by, predicted_by)))
    # Who did it is an open question where one resident did it and one was said to.
    disputed = (true_by.sum(axis=1) == 1) & (predicted_by.sum(axis=1) == 1)
    rightly = own_hits.any(axis=1)[disputed]
    return {
        "seconds": int(lengths.sum()),
        "unanswered_seconds": int(lengths @ (pieces.predicted == len(classes)).any(axis=1)),
        "macro_f1": _mean(f1[present], np.ones(len(present))),
        "weighted_f1": _mean(f1, support),
        "resident_macro_f1": _mean(own_f1[present], np.ones(len(present))),
        "right_resident": _mean(100 * rightly, lengths[disputed.nonzero()[0]]),
        "classes": {
            classes[k + 1]: {
                "precision": round(float(percent(hits[k], claimed[k])), 2),
                "recall": round(float(percent(hits[k], support[k])), 2),
                "f1": round(float(f1[k]), 2),
                "seconds": int(support[k]),
            }
            for k in present
        },
        "confusion": {
            "classes": [*classes[1:], OTHER],
            "seconds": _confusion(lengths, true, predicted).round().astype(int).tolist(),
        },
    }


def _mean(values: Array, weights: Array) -> float | None:
    return round(float(np.average(values, weights=weights)), 2) if weights.sum() else None


def _confusion(lengths: Array, true: Array, predicted: Array) -> Array:
    """True classes down. A missed class is shared among those wrongly claimed at the time."""
    missed, spurious = (
        np.column_stack([flags, ~flags.any(axis=1)])
        for flags in (true & ~predicted, predicted & ~true)
    )
    matrix = missed.T @ (spurious * (lengths / spurious.sum(axis=1))[:, None])
    neither = lengths @ ~(true | predicted).any(axis=1)
    np.fill_diagonal(matrix, [*lengths @ (true & predicted), neither])
    return np.asarray(matrix)
