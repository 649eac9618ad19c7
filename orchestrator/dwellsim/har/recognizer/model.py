"""The recogniser, as users call it."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import PathLike
from dwellsim.har.base import Model
from dwellsim.har.description import Description, describe
from dwellsim.har.periods import (
    ON_OFF_KINDS,
    Period,
    SensorRow,
    in_episodes,
    named,
    numbered,
    observe,
    sensor_rows,
)
from dwellsim.har.recognizer.adaptation import Examples, fit_adapter
from dwellsim.har.recognizer.classifier import SlotClassifier
from dwellsim.har.recognizer.decoding import confidences, decode, without_swaps
from dwellsim.har.recognizer.descriptors import descriptors, is_placed
from dwellsim.har.recognizer.inference import encode, in_one_thread, softmax
from dwellsim.har.recognizer.live import Change, follow
from dwellsim.har.recognizer.network import Network
from dwellsim.har.recognizer.signals import HORIZONS
from dwellsim.har.recognizer.weights import Weights, pretrained, read_weights, write_weights
from dwellsim.recording import Recording, read_recording, read_sensor_table, read_timeline
from dwellsim.recording.cleaning import UNLABELLED
from dwellsim.recording.labels import LabelSet, load_label_set
from dwellsim.recording.timeline import NO_DATA, Timeline, runs

MOST_SENSORS = 300
_DAYS_AT_ONCE = 32  # That are decoded, so that memory does not grow with the recording.
_log = logging.getLogger(__name__)
_SIMULATED_WEIGHT = 0.3  # Of a home's simulations, where there are real labels too.


class Recognizer(Model[Recording, Timeline]):
    """Labels the activities in any home, with no training on that home.

    It was pretrained on simulated homes alone. It knows sensors by their kind, room and object.

    Args:
        residents: How many people live there. By default, the home file's number, or one.
        labels: A built-in label set's name, or a file of class names or rules. By default, the
            home file's set, or the classes of the timeline that `fit` is given, or `adl`.
        home: A home file. `fit` then also learns from simulations of that home and its habits.
        seed: For `fit`.

    Example:
        >>> recording = dwellsim.read_recording("recording.csv", "sensors.csv")
        >>> timeline = dwellsim.Recognizer().predict(recording)
        >>> timeline["activity"].iloc[0]
        'sleeping'
    """

    def __init__(
        self,
        residents: int | None = None,
        labels: LabelSet | PathLike | None = None,
        home: PathLike | None = None,
        seed: int = 0,
    ) -> None:
        self._settings, self._seed = (home, labels, residents), seed
        self.description_: Description = describe(*self._settings)
        self.sensors_: Sequence[SensorRow] | None = None  # An adapted model knows its own.
        self._weights = pretrained()

    def fit(
        self,
        recording: Recording | PathLike,
        labels: Timeline | PathLike | None = None,
        simulate: bool = True,
    ) -> Self:
        """Adapt to one home, from any labels that you have and from its home file.

        Args:
            recording: The home's recording. Labels that it carries are not read.
            labels: A timeline of some of its time. A pause of over four hours counts as not
                labelled, and a class that is never named as not noted.
            simulate: Whether to learn from simulations of the home file, if there is one.

        Example:
            >>> recording = dwellsim.read_recording("recording.csv", "sensors.csv")
            >>> adapted = dwellsim.Recognizer().fit(recording, recording.activities[:40])
        """
        truth = None if labels is None else read_timeline(labels)
        self.adapt(read_recording(recording), truth, simulate, HORIZONS)
        return self

    @in_one_thread
    def adapt(
        self, recording: Recording, truth: Timeline | None, simulate: bool, modes: Iterable[str]
    ) -> tuple[list[Period], pd.DataFrame]:
        # As `fit`, for some of the `modes`. It returns the periods and gaps, for use again.
        from dwellsim.har.recognizer.examples import examples_of, simulated_households

        truth = None if truth is None else truth[truth["activity"] != NO_DATA]
        self.description_ = description = describe(*self._settings, truth)
        periods, gaps = observe(recording, description.sensors_in(recording))
        sensors, sources = periods[0].sensors, []
        # The networks know the classes of `adl` better than one home's simulations can teach them.
        is_adl = {*description.labels.names} <= {*load_label_set("adl").names}
        if description.path and simulate and not (is_adl and len(description.names) == 1):
            households = list(simulated_households(description, sensors, self._seed))
            sources.append((households, _SIMULATED_WEIGHT))
        if truth is not None:
            spans = self._numbered(in_episodes(truth, recording))
            real = [(period, spans[spans["episode"] == period.episode]) for period in periods]
            sources.append((real, 1 - _SIMULATED_WEIGHT))
        arrays = {name: own for name, own in self._weights.arrays.items() if "_adapter" not in name}
        self._weights = Weights(arrays, self._weights.facts)
        for mode in modes if sources else ():
            classifier = self._classifier(mode, sensors)
            parts = [examples_of(labelled, classifier, self._seed) for labelled, _ in sources]
            if not len(parts[-1].inputs):
                raise InputError(
                    "none of the labels names a resident's activity in the recording's time"
                )
            parts = [
                p._replace(weights=p.weights * w) for p, (_, w) in zip(parts, sources, strict=True)
            ]
            examples = Examples(*map(np.concatenate, zip(*parts, strict=True)))
            adapter = fit_adapter(examples, self._seed)
            if is_adl and truth is None:
                adapter = adapter._replace(kept=np.ones(1, np.float32))
            arrays |= {f"{mode}_adapter.{name}": own for name, own in adapter._asdict().items()}
        self.sensors_ = sensors
        return periods, gaps

    def predict(self, recording: Recording | PathLike) -> Timeline:
        """Each resident's activities, from the recording's first event to its last.

        Faulty sensors are mended first, as `check` finds them. Time in which the hub was down is
        `no_data`.

        Args:
            recording: A recording with times. Labels that it carries are not read.

        Returns:
            A timeline, with a `confidence` for each span.
        """
        recording = read_recording(recording)
        return self.predict_periods(*observe(recording, self.sensors_for(recording)))

    @in_one_thread
    def count_residents(self, recording: Recording | PathLike) -> list[float]:
        """The chances that one, two, or three or more people live in the recorded home."""
        networks, logits = self._weights.networks("offline"), list[Array]()
        for period, described in _in_pieces(observe(read_recording(recording))[0]):
            for part in encode(networks, period, described, None, HORIZONS["offline"]):
                logits += map(Network.counts, networks, part.features)
        return [float(chance) for chance in softmax(np.concatenate(logits)).mean(axis=0)]

    def stream(
        self,
        events: Iterable[Mapping[str, Any] | str],
        sensors: pd.DataFrame | PathLike | None = None,
        timezone: str | None = None,
    ) -> Iterator[Change]:
        """Label events as they arrive, at most two minutes late.

        The events are read ahead in a thread. While none comes, time passes by the clock.

        Args:
            events: Each has a `time`, `sensor` and `value`, as a mapping or a line of JSON.
            sensors: The table of the home's sensors. An adapted model needs none.
            timezone: The home's, where times carry a zone.

        Returns:
            Each change of activity: its `episode`, `resident` and `activity`, the `time` at which
            that began, the time at which it was `decided`, and a `confidence`.

        Example:
            >>> events = dwellsim.Dataset("homes").replay()
            >>> next(dwellsim.Recognizer().stream(events, "sensors.csv"))["resident"]
            'R1'
        """
        rows = self.sensors_
        if rows is None and sensors is not None:
            table = (
                sensors if isinstance(sensors, pd.DataFrame) else read_sensor_table(Path(sensors))
            )
            rows = sensor_rows(table[table["kind"].isin(ON_OFF_KINDS)])
        if not (rows := rows or self.description_.sensors):
            raise InputError("live labels need the on-off sensors: give a table, a home or a model")
        return follow(events, self._classifier("live", rows), rows, self.description_, timezone)

    def save(self, path: PathLike, force: bool = False) -> None:
        """Write the model, with its classes, residents and sensors, to one .npz file."""
        facts = {
            "labels": self.description_.labels.model_dump(mode="json"),
            "residents": self.description_.names,
            "sensors": self.sensors_,
        }
        write_weights(
            Weights(self._weights.arrays, {**self._weights.facts, **facts}), Path(path), force
        )

    @classmethod
    def load(
        cls, path: PathLike, residents: int | None = None, labels: LabelSet | PathLike | None = None
    ) -> "Recognizer":
        """Read what `save` or `pretrain` wrote. An adapted model keeps its residents and labels."""
        weights = read_weights(Path(path))
        saved = weights.facts
        names = saved.get("residents", ())
        own = LabelSet.model_validate(saved["labels"]) if "labels" in saved else None
        model = cls(residents or len(names) or None, labels or own)
        model._weights = weights
        model.sensors_ = [SensorRow(*row) for row in saved.get("sensors") or ()] or None
        if is_same_count := len(names) == len(model.description_.names):
            model.description_ = replace(model.description_, names=names)
        is_unchanged = is_same_count and own and own.names == model.description_.labels.names
        if model.is_adapted and not is_unchanged:
            cause = "is adapted to its own residents and classes, which cannot change"
            raise InputError(cause, path)
        return model

    @property
    def is_adapted(self) -> bool:
        """Whether it has learned from one home's labels or simulations."""
        return bool(self._weights.under("offline_adapter"))

    def sensors_for(self, recording: Recording) -> Sequence[SensorRow] | None:
        return self.sensors_ or self.description_.sensors_in(recording)

    @in_one_thread
    def predict_periods(self, periods: Sequence[Period], gaps: pd.DataFrame) -> Timeline:
        classifier, description = self._classifier("offline", periods[0].sensors), self.description_
        classes, tables = np.array([*description.labels.names, description.labels.other]), []
        if not classifier.shares[:-1].all() and not self.is_adapted:
            unseen = ", ".join(classes[:-1][classifier.shares[:-1] == 0])
            _log.warning("without labels to learn from, these classes are never given: %s", unseen)
        for period, described in _in_pieces(periods):
            parts = (
                (slots.bounds[:-1], own)
                for slots, own in classifier.probabilities(period, described)
            )
            starts, probabilities = map(np.concatenate, zip(*parts, strict=True))
            bounds = np.append(starts, period.end)
            paths = decode(probabilities, np.diff(bounds), classifier.shares, classifier.durations)
            if not classifier.knows_residents:
                paths = without_swaps(paths, paths[0])
            sure = np.cumsum(confidences(probabilities, paths) * np.diff(bounds)[:, None], axis=0)
            for resident, path in enumerate(paths.T):
                activities, starts, ends = runs(path, bounds)
                totals = np.diff(sure[bounds.searchsorted(ends) - 1, resident], prepend=0)
                spans = {"activity": classes[activities], "start": starts, "end": ends}
                spans |= {"confidence": totals / (ends - starts)}
                tables.append(
                    pd.DataFrame({"episode": period.episode, "resident": resident, **spans})
                )
        return named(
            pd.concat([*tables, *self._unrecorded(gaps)]).fillna({"reason": ""}), description.names
        )

    def _unrecorded(self, gaps: pd.DataFrame) -> list[pd.DataFrame]:
        spans = gaps[["episode", "start", "end"]].assign(
            activity=NO_DATA, reason="nothing was recorded"
        )
        if away := self.description_.away:
            doubt = "no sensor fired, though the hub may have been down"
            maybe = spans[~gaps["certain"]].assign(activity=away, reason=doubt, confidence=0.5)
            spans = pd.concat([spans[gaps["certain"]], maybe])
        return [spans.assign(resident=n) for n in range(len(self.description_.names))]

    def _classifier(self, mode: str, sensors: Sequence[SensorRow]) -> SlotClassifier:
        if len(sensors) > MOST_SENSORS:
            raise InputError(f"the home has {len(sensors)} sensors; the limit is {MOST_SENSORS}")
        if 2 * sum(map(is_placed, sensors)) < len(sensors):
            example = next(sensor.sensor for sensor in sensors if not is_placed(sensor))
            raise InputError(
                f"the rooms of most sensors, such as {example!r}, are unknown; "
                "give a table of sensor,type,room,place as --sensors"
            )
        description = self.description_
        return SlotClassifier(
            self._weights, mode, description.labels, sensors, len(description.names)
        )

    def _numbered(self, truth: Timeline) -> pd.DataFrame:
        names, labels = self.description_.names, self.description_.labels
        spans = numbered(truth, names)
        spans = spans[spans["resident"] < len(names)]
        residents = {*names, *(f"R{number + 1}" for number in range(len(names)))}
        if strangers := ", ".join(sorted(set(truth["resident"]) - residents)):
            _log.warning("labels of people who are not residents, ignored: %s", strangers)
        positions = {}
        for name in spans["activity"].unique():
            if (own := labels.class_of(name)) in labels.names:
                positions[name] = labels.names.index(own)
            elif own.lower() in UNLABELLED:
                positions[name] = len(labels.names)
            else:
                raise InputError(f"the labels have an {unknown('class', name, labels.names)}")
        return spans.assign(activity=spans["activity"].map(positions).astype(int))


def _in_pieces(periods: Sequence[Period]) -> Iterator[tuple[Period, Array]]:
    """Each piece, with its sensors' descriptors from the whole episode."""
    for period in periods:
        described = descriptors(period.sensors, period.changes, period.recorded)
        yield from ((piece, described) for piece in period.days(_DAYS_AT_ONCE))
