"""The whole job of `dwellsim recognize`: read, choose a recogniser, label, write and score."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError, needs_extra, unknown
from dwellsim._base.files import PathLike, writing
from dwellsim._base.yamlfile import validated
from dwellsim.dataset.manifest import is_dataset
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.recordings import joined_recording
from dwellsim.har.description import Description, describe
from dwellsim.har.periods import Period, in_episodes, numbered, observe, whole_seconds
from dwellsim.har.recognizer.model import Recognizer
from dwellsim.har.recognizer.signals import HORIZONS
from dwellsim.har.timeline_scores import UNANSWERED, right_causes, score, segments, true_spans
from dwellsim.recording import ACTIVE_VALUES, Recording, read_recording
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.timeline import NO_DATA, Timeline, covering, read_timeline, write_timeline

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
        source = _opened(real, sensors, timezone)
        taught = None if train_on is None else read_timeline(train_on, timezone)
        if model:
            recognizer = Recognizer.load(model, residents, labels)
        else:
            labels = describe(home, labels, residents, _naming(source, taught)).labels
            recognizer = Recognizer(residents, labels, home, seed)
        if taught is not None and recognizer.is_adapted:
            cause = "is adapted already; to add labels, give all of them without --model"
            raise InputError(cause, model)
        observed = None
        if method == "twin" or taught is not None:
            recording, modes = _to_learn_from(source, taught), HORIZONS if save else ["offline"]
            observed = recognizer.adapt(recording, taught, method == "twin", modes)
        is_count_known = bool(home or model or residents or taught is not None)
        if isinstance(source, Recording) and not is_count_known:
            _log.warning("labelled as one resident's; if more live there, give --residents")
        is_one_home = bool(save or recognizer.sensors_) and not home
        parts: list[_Part] = []
        for recording in _recordings(source, recognizer.description_.labels, is_one_home):
            if isinstance(source, Dataset) and not is_count_known:
                recognizer = Recognizer(len(source.episode(_episode_of(recording)).people), labels)
            description = recognizer.description_
            if not observed or recording is not source:
                observed = observe(recording, recognizer.sensors_for(recording))
            whole, gaps = observed
            start, end = _bounds(whole, days)
            periods = [p.cut(start, end) for p in whole if p.start < end and p.end > start]
            if description.facts.separate_days:
                periods = [day for period in periods for day in period.days()]
            truth = true_spans(recording, description)
            if method == "lahar":
                known = truth if labelled_segments else None
                timeline = _with_lahar(periods, description, llm or {}, known)
            else:
                timeline = _clipped(recognizer.predict_periods(whole, gaps), start, end)
            if taught is not None:
                periods = _untaught(periods, in_episodes(taught, recording))
            parts.append(_part(source, timeline, truth, periods, description))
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
        dataset = Dataset.of(real)
        if sensors:
            raise InputError(
                "is a dataset, which has its own sensors; leave --sensors out", dataset.name
            )
        if not dataset.count("events"):
            raise InputError("holds no events", dataset.name)
        return dataset
    return read_recording(real, sensors, timezone)


def _naming(source: Recording | Dataset, taught: Timeline | None) -> Timeline | None:
    """The labels whose class names are used by default."""
    if taught is None and isinstance(source, Recording) and len(source.activities):
        return source.activities
    return taught


def _recordings(
    source: Recording | Dataset, labels: LabelSet | None, is_one_home: bool
) -> Iterator[Recording]:
    if isinstance(source, Recording):
        yield source
        return
    first: pd.DataFrame | None = None
    for recording in source.recordings(labels and labels.exact):
        first = recording.sensors if first is None else first
        if is_one_home and not recording.sensors.equals(first):
            cause = "holds homes with different sensors, and an adapted or saved model is for one"
            raise InputError(cause, source.name)
        yield recording


def _episode_of(recording: Recording) -> int:
    return int(recording.events["episode"].iloc[0])


def _to_learn_from(source: Recording | Dataset, taught: Timeline | None) -> Recording:
    """Of a dataset, the episodes that have labels, or else the first."""
    if isinstance(source, Recording):
        return source
    numbers = set() if taught is None else set(taught["episode"]) & set(source.episodes)
    if not numbers:
        return next(source.recordings())
    labelled = (own for own in _recordings(source, None, True) if _episode_of(own) in numbers)
    return joined_recording(labelled, source.count("events"))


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


def _bounds(periods: Sequence[Period], days: range | None) -> tuple[int, int]:
    """When those days start and end. Day 1 is that of the earliest event."""
    first, last = min(p.start for p in periods), max(p.end for p in periods)
    if not days:
        return first, last
    day_zero = first // DAY_SECONDS - 1
    start, end = (day_zero + days.start) * DAY_SECONDS, (day_zero + days.stop) * DAY_SECONDS
    if start >= last:
        last_day = (last - 1) // DAY_SECONDS - day_zero
        raise InputError(f"the recording has nothing on those days; its last is day {last_day}")
    return max(start, first), min(end, last)


def _clipped(timeline: Timeline, *bounds: int) -> Timeline:
    start, end = np.array(bounds, "M8[s]")
    starts, ends = (timeline[edge].to_numpy().clip(start, end) for edge in ("start", "end"))
    clipped: Timeline = timeline.assign(start=starts, end=ends)[starts < ends]
    return clipped


def _untaught(periods: Sequence[Period], taught: Timeline) -> list[Period]:
    """The days on which no label was learned from, since only those can test the model."""
    taught = taught[taught["activity"] != NO_DATA]
    firsts, lasts = (
        whole_seconds(taught["start"]) // DAY_SECONDS,
        (whole_seconds(taught["end"]) - 1) // DAY_SECONDS,
    )

    def is_taught(day: Period) -> bool:
        is_touched = (firsts <= day.start // DAY_SECONDS) & (day.start // DAY_SECONDS <= lasts)
        return bool((taught["episode"][is_touched] == day.episode).any())

    return [day for period in periods for day in period.days() if not is_taught(day)]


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
    times = whole_seconds(events["time"])
    events = events.assign(start=times, resident=names.get_indexer(pd.Index(events["resident"])))
    is_counted = events["value"].isin(ACTIVE_VALUES) & (events["resident"] >= 0)
    starts, ends = np.array([(period.start, period.end) for period in periods]).T
    is_counted &= covering(pd.DataFrame({"start": starts, "end": ends}), times) >= 0
    return right_causes(spans, events[is_counted]) if is_counted.any() else np.empty(0, bool)
