"""Scoring a user's system: its timeline against the true one, or its alarms against incidents."""

from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dwellsim._base.clock import HOUR
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import read_text
from dwellsim._base.yamlfile import split_names
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.dataset.manifest import is_dataset
from dwellsim.dataset.reader import Dataset
from dwellsim.har.alarms import INCIDENTS, end_to_end, episode_bounds, score_alarms
from dwellsim.har.metrics import f1_score, overlap, percent
from dwellsim.recording import OTHER, Recording, read_recording
from dwellsim.recording.labels import LabelSet, load_label_set
from dwellsim.recording.names import words
from dwellsim.recording.table import read_table
from dwellsim.recording.timeline import (
    MAX_MEGABYTES,
    NO_DATA,
    TITLES,
    Timeline,
    parse_rows,
    with_ends,
)

_LONGEST_GRACE = 1_000_000  # Minutes.
_TITLES = {
    **TITLES,
    "start": (*TITLES["start"], "alarm time"),
    "activity": tuple(title for title in TITLES["activity"] if title != "label"),
    "label": ("label",),  # Either an activity, or what an alarm is about.
    "alarm": ("alarm", "incident", "alert"),
}


def score(
    source: Dataset | Recording | str | PathLike[str],
    answers: pd.DataFrame | str | PathLike[str],
    against: str | Sequence[str] | None = None,
    grace: float | None = None,
    labels: str | None = None,
    timezone: str | None = None,
) -> dict[str, Any]:
    """Score predicted activities or alarms against the truth.

    Args:
        source: A dataset or a labelled real recording, or the path of either.
        answers: A table, or the path of a CSV file. It is a timeline, or for a dataset it may be
            alarms: a `time` column and optionally `alarm`, the incident that each is about. It
            needs `episode` if the source has several.
        against: The activities or the incidents that count. By default all do, except faults.
        grace: Minutes after an incident in which an alarm still counts.
        labels: The label set that the predictions are in, as a name or a file.
        timezone: The home's, such as "Europe/Berlin". It is needed where times carry a zone.

    Returns:
        For a timeline, `macro_f1`, and under `by_class` each class's `precision`, `recall`, `f1`
        and true `hours`. Scores are in per cent, by time, and a class is true while any resident is
        at it. `unscored` lists the predicted classes that a real recording never labels.
        For alarms, `incidents`, `detected`, `detection_rate` and `median_delay_minutes`, in all
        and under `by_incident`, and `alarms`, `false_alarms` and `false_alarms_a_week`.

    Example:
        >>> truth = dwellsim.Dataset("homes").table("activities")
        >>> dwellsim.score("homes", truth)["macro_f1"]
        100.0
    """
    if grace is not None and not 0 <= grace <= _LONGEST_GRACE:
        raise InputError(f"the grace is from 0 to {_LONGEST_GRACE:,} minutes, not {grace:g}")
    if not isinstance(source, Dataset | Recording):
        source = Dataset(source) if is_dataset(source) else read_recording(source, None, timezone)
    bounds = episode_bounds(source) if isinstance(source, Dataset) else _recorded_bounds(source)
    path = None if isinstance(answers, pd.DataFrame) else Path(answers)
    rows = _in_episodes(_read_answers(answers, timezone), bounds, path, isinstance(source, Dataset))
    title = next((name for name in ("activity", "alarm", "label") if name in rows), None)
    names = rows[title].astype("str") if title else pd.Series("", rows.index)
    about = names.map(dict.fromkeys(names.unique(), "") | _spellings(names.unique(), INCIDENTS))
    if _are_alarms(title, names, about != "", "end" in rows):
        if labels or not isinstance(source, Dataset):
            needing = "--labels" if labels else "a real recording"
            raise InputError(f"{needing} is for predictions, which need an `activity` column", path)
        chosen = _chosen("rare event or lasting fault", split_names(against), INCIDENTS)
        return score_alarms(source, rows[["episode", "start"]].assign(about=about), chosen, grace)
    if grace is not None:
        raise InputError("--grace is for alarms, and this file holds predicted activities", path)
    predicted = with_ends(rows.assign(activity=names), path, rows["episode"].map(bounds["end"]))
    label_set = load_label_set(labels) if labels else None
    return _score_timeline(source, predicted, bounds, split_names(against), label_set, path)


def _recorded_bounds(recording: Recording) -> pd.DataFrame:
    if recording.activities.empty:
        raise InputError("the recording has no labelled times to score against")
    edges = (recording.activities.rename(columns={edge: "time"}) for edge in ("start", "end"))
    times = pd.concat(table[["episode", "time"]] for table in (recording.events, *edges))
    return times.groupby("episode").agg(start=("time", "min"), end=("time", "max"))


def _read_answers(
    answers: pd.DataFrame | str | PathLike[str], timezone: str | None
) -> pd.DataFrame:
    if isinstance(answers, pd.DataFrame):
        rows = answers.rename(columns={} if "start" in answers else {"time": "start"})
        if "start" not in rows:
            raise InputError("the answers need a `time` or `start` column")
        types = dict.fromkeys(rows.filter(["start", "end"]), "M8[us]")
        return rows.astype(types).reset_index(drop=True)
    path = Path(answers)
    table = read_table(read_text(path, MAX_MEGABYTES), path, _TITLES, ["start"])
    if table is None:
        raise InputError("needs a header with a `time` or `start` column", path)
    return parse_rows(table, path, timezone)


def _in_episodes(
    rows: pd.DataFrame, bounds: pd.DataFrame, path: Path | None, is_strict: bool
) -> pd.DataFrame:
    """A real recording has no exact start or end, so only some rows need to lie inside it."""
    if "episode" not in rows:
        if len(bounds) > 1:
            raise InputError(f"needs an `episode` column: there are {len(bounds)}", path)
        rows = rows.assign(episode=bounds.index[0])
    for line in rows.index[~rows["episode"].isin(bounds.index)]:
        raise InputError(
            f"there is no episode {rows['episode'][line]:g}", path, line if path else None
        )
    opens, closes = (rows["episode"].map(bounds[edge]) for edge in ("start", "end"))
    is_outside = (rows["start"] > closes) | (
        rows.get("start" if is_strict else "end", rows["start"]) < opens
    )
    for line in rows.index[is_outside & bool(is_strict or is_outside.all())]:
        cause = f"is outside its episode, which runs from {opens[line]} to {closes[line]}"
        raise InputError(f"{rows['start'][line]} {cause}", path, line if path else None)
    return rows[rows["start"] <= closes]


def _are_alarms(title: str | None, names: pd.Series, is_incident: pd.Series, spans: bool) -> bool:
    """Rows that only name incidents are alarms, and so are moments that all have one label."""
    if title == "activity":
        return not spans and len(names) > 0 and bool(is_incident.all())
    return title != "label" or bool(is_incident.all()) or (not spans and names.nunique() == 1)


def _score_timeline(
    source: Dataset | Recording,
    predicted: Timeline,
    bounds: pd.DataFrame,
    against: Sequence[str],
    labels: LabelSet | None,
    path: Path | None,
) -> dict[str, Any]:
    truth, known = _true_timeline(source, labels)
    unlabelled = {OTHER, NO_DATA, labels.other if labels else OTHER}
    names = predicted["activity"]
    spelled = names.map(_spellings(names.unique(), known | unlabelled))
    unscored = names[spelled.isna()]
    if len(unscored) and (isinstance(source, Dataset) or not spelled.isin(known).any()):
        hint = " (classes of a label set need --labels; title alarms' names `alarm`)" * (not labels)
        cause = unknown("activity", unscored.iloc[0], known) + hint
        raise InputError(cause, path, unscored.index[0] if path else None)
    opens, closes = (predicted["episode"].map(bounds[edge]) for edge in ("start", "end"))
    edges = {edge: predicted[edge].clip(opens, closes) for edge in ("start", "end")}
    timelines = [
        (table["activity"], np.column_stack([end_to_end(table, edge, bounds) for edge in edges]))
        for table in (truth, predicted.assign(activity=spelled, **edges))
    ]
    classes = {}
    for name in sorted(_chosen("activity", against, known) or known):
        hits, true, claimed = overlap(
            *(spans[(own == name).to_numpy()] for own, spans in timelines)
        )
        if true + claimed:
            classes[name] = {
                "precision": float(percent(hits, claimed)),
                "recall": float(percent(hits, true)),
                "f1": float(f1_score(hits, true, claimed)),
                "hours": true / HOUR,
            }
    if not classes:
        raise InputError("none of those activities occurs or is predicted", path)
    macro_f1 = float(np.mean([scores["f1"] for scores in classes.values()]))
    return {"macro_f1": macro_f1, "by_class": classes, "unscored": sorted(unscored.unique())}


def _true_timeline(
    source: Dataset | Recording, labels: LabelSet | None
) -> tuple[pd.DataFrame, set[str]]:
    """And the classes that can be scored."""
    if isinstance(source, Recording):
        truth = source.activities
        if labels:
            classes = {name: labels.class_of(name) for name in truth["activity"].unique()}
            truth = truth.assign(activity=truth["activity"].map(classes))
        return truth, set(truth["activity"].unique()) - {OTHER}
    if labels:
        return source.timeline(labels), {*labels.names}
    truth = source.table("activities")
    return truth, {*built_in_recipes(), *truth["activity"].unique()} - {"other"}


def _spellings(names: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """The spelling in `known` of each name that is there, whatever its case and spacing."""
    by_words = {words(name): name for name in known}
    return {name: by_words[words(name)] for name in names if words(name) in by_words}


def _chosen(what: str, names: Sequence[str], known: Collection[str]) -> list[str]:
    spelled = _spellings(names, known)
    for name in (name for name in names if name not in spelled):
        raise InputError(f"--against: {unknown(what, name, known)}")
    return list(spelled.values())
