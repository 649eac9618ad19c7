"""The whole job of `dwellsim recognize`: read, choose a recogniser, label, write and score."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError, needs_extra, unknown
from dwellsim._base.files import PathLike, writing
from dwellsim._base.yamlfile import validated
from dwellsim.dataset.manifest import is_dataset
from dwellsim.dataset.reader import Dataset
from dwellsim.har.description import Description, describe
from dwellsim.har.periods import DAY, Period, numbered, observe, whole_seconds
from dwellsim.har.recognizer.model import Recognizer
from dwellsim.har.timeline_scores import UNANSWERED, right_causes, score, segments, true_spans
from dwellsim.recording import ACTIVE_VALUES, Recording, read_recording
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.timeline import Timeline, read_timeline, write_timeline

_log = logging.getLogger(__name__)


def recognize(
    real: Recording | Dataset | PathLike,
    sensors: PathLike | None = None,
    *,
    out: PathLike | None = None,
    home: PathLike | None = None,
    residents: int | None = None,
    labels: LabelSet | PathLike | None = None,
    train_on: Timeline | PathLike | None = None,
    model: PathLike | None = None,
    save: PathLike | None = None,
    days: range | None = None,
    timezone: str | None = None,
    seed: int = 0,
    method: Literal["pretrained", "twin", "lahar"] | None = None,
    llm: Mapping[str, Any] | None = None,
    labelled_segments: bool = False,
    force: bool = False,
) -> Timeline:
    """Work out each resident's activities from a recording. No labels are needed.

    Args:
        real: A recording with times, or a dataset.
        sensors: A table of `sensor,type,room,place`, where the recording does not name places.
        out: A CSV file to write the timeline to.
        home: A home file, which describes the sensors, the residents and their habits.
        residents: How many. By default, as the home file, the labels or the dataset say, or one.
        labels: The label set. By default, the home file's, or the labels' own classes, or `adl`.
        train_on: A timeline of some of the recording's time, to adapt to.
        model: A model that `save` wrote, to use in place of the pretrained one.
        save: A file to write the adapted model to.
        days: The days to label, counted from 1.
        timezone: The home's, such as "Europe/Berlin", where times carry a zone.
        seed: For adapting.
        method: "pretrained", "twin" or "lahar". "twin" adapts to simulations of `home`, and is the
            default if that is given. "lahar" asks a language model.
        llm: For "lahar", the keys of a config's `llm` section.
        labelled_segments: For "lahar", tell it who is at home, from the recording's labels.
        force: Replace files that dwellsim did not write.

    Returns:
        The timeline. If the recording has labels, `timeline.attrs["scores"]` scores it on the time
        that `train_on` does not cover.

    Example:
        >>> timeline = dwellsim.recognize("recording.csv", "sensors.csv", labels="adl")
        >>> timeline["activity"].iloc[0]
        'sleeping'
    """
    method = method or ("twin" if home else "pretrained")
    _check_choices(method, home, model, bool(llm or labelled_segments), (train_on, model, save))
    with writing(out, save, reads=[real, sensors, home, labels, train_on, model], force=force):
        taught = None if train_on is None else read_timeline(train_on, timezone)
        source = _opened(real, sensors, timezone)
        if model:
            recognizer = Recognizer.load(model, residents, labels)
        else:
            labels = describe(home, labels, residents, _naming(source, taught)).labels
            recognizer = Recognizer(residents, labels, home, seed)
        is_count_known = bool(home or model or residents or taught is not None)
        if isinstance(source, Recording) and not is_count_known:
            _log.warning("labelled as one resident's; if more live there, give --residents")
        parts: list[_Part] = []
        for recording in _recordings(source, recognizer.description_.labels):
            if isinstance(source, Dataset) and not is_count_known:
                people = source.episode(int(recording.events["episode"].iloc[0])).people
                recognizer = Recognizer(len(people), labels)
            if not parts and (method == "twin" or taught is not None):
                recognizer.fit(recording, taught, simulate=method == "twin")
            description = recognizer.description_
            whole, gaps = observe(recording, recognizer.sensors_for(recording))
            periods = list(_on_days(whole, days, description.facts.separate_days))
            truth = true_spans(recording, description)
            if method == "lahar":
                known = truth if labelled_segments else None
                timeline = _with_lahar(periods, description, llm or {}, known)
            else:
                timeline = _within(recognizer.predict_periods(whole, gaps), periods, days)
            parts.append(_part(source, timeline, truth, _untaught(periods, taught), description))
        timeline = pd.concat([part.timeline for part in parts], ignore_index=True)
        if out:
            write_timeline(timeline, out)
        if save:
            recognizer.sensors_ = whole[0].sensors
            recognizer.save(save)
    if scores := _scores(timeline, parts, description):
        timeline.attrs["scores"] = scores
    return timeline


class _Part(NamedTuple):
    """One recording's timeline, and what it is scored against."""

    timeline: Timeline
    truth: pd.DataFrame
    segments: list[Period]
    right_causes: Array


def _opened(
    real: Recording | Dataset | PathLike, sensors: PathLike | None, timezone: str | None
) -> Recording | Dataset:
    if isinstance(real, Dataset) or (not isinstance(real, Recording) and is_dataset(real)):
        return Dataset.of(real)
    return read_recording(real, sensors, timezone)


def _naming(source: Recording | Dataset, taught: Timeline | None) -> Timeline | None:
    """The labels whose class names are used by default."""
    if taught is None and isinstance(source, Recording) and len(source.activities):
        return source.activities
    return taught


def _recordings(source: Recording | Dataset, labels: LabelSet) -> Iterable[Recording]:
    if isinstance(source, Dataset) and not source.count("events"):
        raise InputError("holds no events", source.name)
    return source.recordings(labels) if isinstance(source, Dataset) else [source]


def _part(
    source: Recording | Dataset,
    timeline: Timeline,
    truth: pd.DataFrame,
    periods: Sequence[Period],
    description: Description,
) -> _Part:
    scored = segments(periods, truth, description) if len(truth) else []
    causes = np.empty(0, bool)
    if isinstance(source, Dataset) and len(timeline) and scored:
        causes = _right_causes(source, periods, numbered(timeline, description.names))
    return _Part(timeline, truth, scored, causes)


def _scores(timeline: Timeline, parts: Sequence[_Part], description: Description) -> dict[str, Any]:
    if not (scored := [segment for part in parts for segment in part.segments]):
        return {}
    truth = pd.concat(part.truth for part in parts if len(part.truth))
    scores = score(numbered(timeline, description.names), truth, scored, description)
    if len(causes := np.concatenate([part.right_causes for part in parts])):
        scores["right_cause"] = round(100 * float(causes.mean()), 2)
    return scores


def _check_choices(
    method: str, home: object, model: object, has_llm_options: bool, learning: Sequence[object]
) -> None:
    if method not in (methods := ("pretrained", "twin", "lahar")):
        raise InputError(unknown("method", method, methods))
    if method != "pretrained" and not home:
        raise InputError(f"--method {method} needs --home")
    if method != "lahar" and has_llm_options:
        raise InputError("--labelled-segments and the --llm options go with --method lahar")
    if method == "lahar" and any(option is not None for option in learning):
        raise InputError("--train-on, --model and --save do not go with --method lahar")
    if model and home:
        raise InputError("--model is adapted already, so it does not go with --home")


def _on_days(periods: Sequence[Period], days: range | None, separately: bool) -> Iterator[Period]:
    day_zero, last = periods[0].start // DAY - 1, (periods[-1].end - 1) // DAY
    if days:
        start, end = (day_zero + days.start) * DAY, (day_zero + days.stop) * DAY
        periods = [p.cut(start, end) for p in periods if p.start < end and p.end > start]
    if not periods:
        raise InputError(
            f"the recording has nothing on those days; its last is day {last - day_zero}"
        )
    for period in periods:
        yield from period.days() if separately else [period]


def _within(timeline: Timeline, periods: Sequence[Period], days: range | None) -> Timeline:
    if not days:
        return timeline
    start, end = np.array([periods[0].start, periods[-1].end], "M8[s]")
    timeline = timeline[(timeline["end"] > start) & (timeline["start"] < end)]
    starts, ends = (timeline[edge].to_numpy().clip(start, end) for edge in ("start", "end"))
    return timeline.assign(start=starts, end=ends)


def _untaught(periods: Sequence[Period], taught: Timeline | None) -> Sequence[Period]:
    """The days on which no label was learned from, since only those can test the model."""
    if taught is None:
        return periods
    firsts, lasts = whole_seconds(taught["start"]) // DAY, (whole_seconds(taught["end"]) - 1) // DAY
    days = (day for period in periods for day in period.days())
    return [d for d in days if not ((firsts <= d.start // DAY) & (d.start // DAY <= lasts)).any()]


def _with_lahar(
    periods: Sequence[Period],
    description: Description,
    options: Mapping[str, Any],
    truth: pd.DataFrame | None,
) -> Timeline:
    """`truth` tells the model who is at home."""
    if truth is not None:
        if truth.empty:
            raise InputError("--labelled-segments needs a recording with labels")
        periods = segments(periods, truth, description)
    with needs_extra("llm"):
        from dwellsim.behaviour.llm.client import Llm
        from dwellsim.behaviour.llm.settings import LlmSettings
        from dwellsim.har.lahar.recognizer import LaharRecognizer

    llm = Llm(validated(LlmSettings, {"temperature": 0, **options}))
    _log.warning("asking %s at %s", llm.settings.model, llm.settings.server())
    try:
        timeline = LaharRecognizer(description, llm).predict_periods(periods)
    finally:
        _log.warning("%s", llm.usage)
    if failed := (timeline["activity"] == UNANSWERED).sum():
        _log.warning("%d spans got no usable answer, and are marked %s", failed, UNANSWERED)
    return timeline


def _right_causes(dataset: Dataset, periods: Sequence[Period], spans: pd.DataFrame) -> Array:
    episode = periods[0].episode
    events = dataset.table("events", episode, ["time", "sensor", "value", "resident"])
    names = pd.Index([person.name for person in dataset.episode(episode).people])
    events = events.assign(
        start=whole_seconds(events["time"]),
        resident=names.get_indexer(pd.Index(events["resident"])),
    )
    is_counted = events["value"].isin(ACTIVE_VALUES) & (events["resident"] >= 0)
    return right_causes(
        spans, events[is_counted & events["start"].between(periods[0].start, periods[-1].end)]
    )
