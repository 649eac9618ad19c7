"""Scoring alarms against incidents and faults, and predictions against activities."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betainc

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.yamlfile import split_names
from dwellsim.behaviour.rare.settings import RareEvents
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.recordings import episode_recordings
from dwellsim.har.answers import episode_times, read_answers, spelled_as, spellings
from dwellsim.recording import OTHER
from dwellsim.recording.labels import load_label_set

_LASTING_FAULTS = ("stuck", "dead", "outage")
_INCIDENTS = (*RareEvents.model_fields, *_LASTING_FAULTS)
_SIGNIFICANCE = 0.05  # The most often that chance alone may detect a long incident.
# An absence can be noticed only once it is over, and gait stays slow.
_GRACE = {"missed_meal": 3 * HOUR, "missed_medicine": 3 * HOUR, "slowing_gait": 1_000_000 * HOUR}
_LONGEST_GRACE = 1_000_000  # Minutes.
_EPISODE = 1 << 43  # Milliseconds: 278 years, so that episodes laid end to end never meet.


def score(
    source: Dataset | str | PathLike[str],
    answers: str | PathLike[str],
    against: str | Sequence[str] | None = None,
    grace: float | None = None,
    labels: str | None = None,
    timezone: str | None = None,
) -> dict[str, Any]:
    """Do what `dwellsim score` does, and return what its --json prints. `grace` is in minutes."""
    dataset, path, against = Dataset.of(source), Path(answers), split_names(against)
    if grace is not None and not 0 <= grace <= _LONGEST_GRACE:
        raise InputError(f"the grace is from 0 to {_LONGEST_GRACE:,} minutes, not {grace:g}")
    said = read_answers(path, dataset, _INCIDENTS, timezone)
    if "activity" in said and grace is not None:
        raise InputError("--grace is for alarms, and this file holds predicted activities", path)
    if "activity" in said:
        return _score_predictions(dataset, said, against, labels, path)
    if labels:
        raise InputError("--labels is for predictions, which need an `activity` column", path)
    return _score_alarms(dataset, said, against, grace)


def _score_alarms(
    dataset: Dataset, alarms: pd.DataFrame, against: Sequence[str], grace: float | None
) -> dict[str, Any]:
    bounds, truth = episode_times(dataset), _incidents(dataset, against)
    alarms = alarms.assign(time=_on_one_line(alarms, "start", bounds)).sort_values("time")
    raised, about = alarms["time"].to_numpy(), alarms["about"].to_numpy()
    starts, ends = (_on_one_line(truth, edge, bounds) for edge in ("start", "end"))
    names = truth["incident"].to_numpy()
    usual = np.array([_GRACE.get(name, 0) for name in names], int)
    is_long = ends - starts + usual > DAY
    ends = np.minimum(
        ends + (usual if grace is None else round(grace * MINUTE)),
        _on_one_line(truth.assign(end=truth["episode"].map(bounds["end"])), "end", bounds),
    )
    explained, delays = np.zeros(len(raised), bool), np.full(len(truth), np.nan)
    for row in np.lexsort((starts, is_long)):  # Brief incidents explain their alarms first.
        start, end = starts[row], ends[row]
        during = np.arange(raised.searchsorted(start), raised.searchsorted(end, side="right"))
        named, unnamed = during[about[during] == names[row]], during[about[during] == ""]
        if is_long[row]:
            opens = start - start % _EPISODE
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
        return significant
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
    against = _chosen("rare event or lasting fault", against, _INCIDENTS)
    columns = ["episode", "incident", "start", "end"]
    parts = [dataset.table("episodes", columns=["episode", "start", "end"])[:0].assign(incident="")]
    if "incidents" in dataset.tables:
        parts.append(dataset.table("incidents", columns=columns))
    if "faults" in dataset.tables and {*against} & {*_LASTING_FAULTS}:
        faults = dataset.table("faults").rename(columns={"fault": "incident"})
        parts.append(faults[columns].drop_duplicates())  # An outage has a row for each sensor.
    truth = pd.concat(parts, ignore_index=True)
    return truth[truth["incident"].isin(against)] if against else truth


def _score_predictions(
    dataset: Dataset, said: pd.DataFrame, against: Sequence[str], labels: str | None, path: Path
) -> dict[str, Any]:
    """By time: a class is true while any resident is at it."""
    if labels:
        label_set = load_label_set(labels)
        recordings = episode_recordings(dataset, label_set)
        truth = pd.concat(r.activities.assign(episode=r.events["episode"][0]) for r in recordings)
        known, unlabelled = set(label_set.names), {OTHER, label_set.other}
    else:
        truth = dataset.table("activities")
        known, unlabelled = {*built_in_recipes(), *truth["activity"].unique()}, {"other"}
    hint = "" if labels else " (classes of a label set need --labels; title alarms' names `alarm`)"
    said = said.assign(activity=spelled_as(said["activity"], known | unlabelled, path, hint))
    against = _chosen("activity", against, known)
    bounds, classes = episode_times(dataset), {}
    seen = {*truth["activity"].unique(), *said["activity"].unique()}
    for name in sorted(against or seen - unlabelled):
        real, guessed = (
            [_on_one_line(rows[rows["activity"] == name], e, bounds) for e in ("start", "end")]
            for rows in (truth, said)
        )
        edges = np.unique(np.concatenate([*real, *guessed]))
        is_real, is_guessed = _within(edges[:-1], *real), _within(edges[:-1], *guessed)
        true, claimed, both = (
            int(np.diff(edges)[mask].sum()) for mask in (is_real, is_guessed, is_real & is_guessed)
        )
        if true + claimed:
            classes[name] = {
                "precision": both / claimed if claimed else 0.0,
                "recall": both / true if true else 0.0,
                "f1": 2 * both / (true + claimed),
                "hours": true / HOUR,
            }
    if not classes:
        raise InputError("none of those activities occurs or is predicted", path)
    return {"macro_f1": float(np.mean([c["f1"] for c in classes.values()])), "by_class": classes}


def _chosen(what: str, names: Sequence[str], known: Collection[str]) -> list[str]:
    spelled = spellings(names, known)
    for name in (name for name in names if name not in spelled):
        raise InputError(f"--against: {unknown(what, name, known)}")
    return list(spelled.values())


def _on_one_line(rows: pd.DataFrame, column: str, bounds: pd.DataFrame) -> Array:
    """Times as numbers, with each episode far from the next."""
    position = bounds.index.get_indexer(pd.Index(rows["episode"]))
    opens = bounds["start"].to_numpy("datetime64[ms]")[position]
    since = (rows[column].to_numpy("datetime64[ms]") - opens).astype(np.int64)
    return np.asarray(position * _EPISODE + since)


def _within(times: Array, starts: Array, ends: Array) -> Array:
    begun, over = (np.searchsorted(np.sort(e), times, side="right") for e in (starts, ends))
    return np.asarray(begun > over)
