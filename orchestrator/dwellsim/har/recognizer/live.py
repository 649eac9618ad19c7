"""Labelling events as they arrive."""

import json
import logging
import queue
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from time import monotonic
from typing import Any, NamedTuple, TypeAlias
from zoneinfo import ZoneInfo

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError
from dwellsim.har.description import Description
from dwellsim.har.periods import DAY, Period, SensorRow, changes_of
from dwellsim.har.recognizer.classifier import SlotClassifier
from dwellsim.har.recognizer.decoding import confidences, decode_live, without_swaps
from dwellsim.har.recognizer.descriptors import descriptors, is_on_way_out
from dwellsim.har.recognizer.inference import in_one_thread
from dwellsim.har.recognizer.signals import STEP
from dwellsim.recording import ACTIVE_VALUES, IDLE_VALUES
from dwellsim.recording.cleaning import spelled
from dwellsim.recording.timeline import NO_DATA

Change: TypeAlias = dict[str, Any]

_log = logging.getLogger(__name__)
_EPOCH = datetime(1970, 1, 1)
_TICK = 2.0  # Seconds by the clock after which a silence is looked at again.
_READ_AHEAD = 20_000  # Events.
_MEMORY = 7 * DAY  # Of events, from which the sensors' habits are taken.
_MOST_EVENTS = 1_000_000  # In that memory.
_CONTEXT = 2 * DAY  # More than the network can reach.
_LONGEST_REST = (
    16 * 3600
)  # After this silence, someone who was not seen to leave is not being recorded.
_JUMP = DAY  # A time this far from the last is believed only if the next event agrees with it.
_NEW_START = 90 * DAY


class _Event(NamedTuple):
    time: float
    sensor: int
    is_on: bool
    episode: int


def follow(
    messages: Iterable[Mapping[str, Any] | str],
    classifier: SlotClassifier,
    sensors: Sequence[SensorRow],
    description: Description,
    timezone: str | None,
) -> Iterator[Change]:
    parse, home, doubted, heard = _Parser(sensors, timezone), None, None, monotonic()
    for batch in _batches(messages):
        for event in filter(None, map(parse, batch)):
            if home is None or not _agree(event, home.latest):
                if home and not (doubted and _agree(event, doubted)):
                    doubted = event
                    continue
                first, last = doubted or event, home and home.latest
                if not (
                    last
                    and last.episode == first.episode
                    and 0 < first.time - last.time < _NEW_START
                ):
                    yield from home.finish() if home else ()
                    home = _Home(first, classifier, sensors, description)
                assert home
                home.add(first)
            doubted, heard = None, monotonic()
            home.add(event)
        if home:
            yield from home.advance(home.latest.time + (0 if batch else monotonic() - heard))
    yield from home.finish() if home else ()


def _agree(event: _Event, other: _Event) -> bool:
    return event.episode == other.episode and abs(event.time - other.time) < _JUMP


def _batches(messages: Iterable[Any]) -> Iterator[list[Any]]:
    """All that has arrived, which is nothing after a tick of silence."""
    waiting: queue.Queue[Any] = queue.Queue(_READ_AHEAD)
    is_closed = threading.Event()

    def read() -> None:
        try:
            for message in messages:
                waiting.put(message)
                if is_closed.is_set():
                    return
            waiting.put(StopIteration())
        except BaseException as error:
            waiting.put(error)

    threading.Thread(target=read, daemon=True).start()
    try:
        while True:
            try:
                batch = [waiting.get(timeout=_TICK)]
            except queue.Empty:
                batch = []
            batch += [waiting.get() for _ in range(waiting.qsize())]
            ending = batch.pop() if batch and isinstance(batch[-1], BaseException) else None
            yield batch
            if isinstance(ending, StopIteration):
                return
            if ending:
                raise ending
    finally:
        is_closed.set()
        while not waiting.empty():  # So that the reader is not left waiting for room.
            waiting.get()


class _Parser:
    """Gives None for what cannot be used, and says so once for each cause."""

    def __init__(self, sensors: Sequence[SensorRow], timezone: str | None) -> None:
        self._numbers = {sensor.sensor: number for number, sensor in enumerate(sensors)}
        self._states = dict.fromkeys(ACTIVE_VALUES, True) | dict.fromkeys(IDLE_VALUES, False)
        self._zone = ZoneInfo(timezone) if timezone else None
        self._said: set[str] = set()

    def __call__(self, message: Mapping[str, Any] | str) -> _Event | None:
        try:
            fields = json.loads(message) if isinstance(message, str | bytes) else message
            when, name, value = fields["time"], fields["sensor"], spelled(str(fields["value"]))
            when = datetime.fromisoformat(when) if isinstance(when, str) else when
            if when.tzinfo and not self._zone:
                raise InputError("the events' times carry a zone; give the home's as --timezone")
            when = when.astimezone(self._zone).replace(tzinfo=None) if when.tzinfo else when
            if name not in self._numbers or value not in self._states:
                is_known = name in self._numbers
                self._ignore(
                    f"a value of {name!r} that is not on or off" if is_known else f"sensor {name!r}"
                )
                return None
            seconds, episode = (when - _EPOCH).total_seconds(), int(fields.get("episode", 0))
            return _Event(seconds, self._numbers[name], self._states[value], episode)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            if str(message).strip():
                self._ignore("a line that is not JSON with a time, sensor and value")
            return None

    def _ignore(self, what: str) -> None:
        if what not in self._said and len(self._said) < 100:
            self._said.add(what)
            _log.warning("ignored: %s", what[:200])


class _Home:
    """One episode's recent events, and how far it has been labelled.

    The sensors' habits are worked out again at set times, from the events before each. So the
    labels do not depend on how the events were batched.
    """

    def __init__(
        self,
        first: _Event,
        classifier: SlotClassifier,
        sensors: Sequence[SensorRow],
        description: Description,
    ) -> None:
        self.latest, self._sensors = first, sensors
        self._classifier, self._description = classifier, description
        self._are_on_way_out = np.array([is_on_way_out(sensor) for sensor in sensors])
        self._classes = [*description.labels.names, description.labels.other]
        self._start = self._done = self._review_at = int(first.time)
        self._reviewed, self._descriptors = self._start, np.empty(0)
        self._events, self._new = np.empty((0, 3)), [first[:3]]
        self._current = self._shown = [-1] * len(description.names)
        self._said = [""] * len(description.names)

    def add(self, event: _Event) -> None:
        self._new.append(event[:3])
        if event.time > self.latest.time:
            self.latest = event

    def finish(self) -> Iterator[Change]:
        return self.advance(self.latest.time + self._classifier.horizon)

    def advance(self, now: float) -> Iterator[Change]:
        """Label the slots whose horizon has passed."""
        until = int((now - self._classifier.horizon) // STEP * STEP)
        if until <= self._done:
            return
        events = np.concatenate([self._events, np.reshape(self._new, (-1, 3))])
        self._events, self._new = events[events[:, 0] > self._done - _MEMORY][-_MOST_EVENTS:], []
        while self._done < until:
            if self._done == self._review_at:
                age, self._reviewed = self._done - self._start, self._done
                self._review_at += int(np.clip(age / 2, 1800, DAY))
                known = self._changes(self._done - _MEMORY, self._done)
                self._descriptors = descriptors(self._sensors, known, min(age, _MEMORY))
            stop = min(until, self._review_at)
            yield from self._label(stop)
            self._done = stop

    def _changes(self, start: float, end: float) -> list[Array]:
        events = self._events[(self._events[:, 0] >= start) & (self._events[:, 0] < end)]
        own = (events[events[:, 1] == number] for number in range(len(self._sensors)))
        return [
            changes_of(rows[:, 0], rows[:, 2] == 1, sensor.kind, end, self._reviewed)
            for sensor, rows in zip(self._sensors, own, strict=True)
        ]

    @in_one_thread
    def _label(self, stop: int) -> list[Change]:
        found = []
        classifier, away = self._classifier, self._description.away
        changes = self._changes(self._reviewed - _MEMORY + DAY, stop + classifier.horizon + STEP)
        period = Period(0, max(self._start, self._done - _CONTEXT), stop, self._sensors, changes, 0)
        times = np.sort(np.append(self._events[:, 0], self._start))
        for encoded in classifier.encode(period, self._descriptors, self._done):
            probabilities, starts = classifier.probabilities(encoded), encoded.slots.bounds[:-1]
            paths = decode_live(probabilities, classifier.shares, self._current)
            self._current = paths[-1].tolist()
            if not classifier.knows_residents:
                paths = without_swaps(paths, self._shown)
            self._shown, sure = paths[-1].tolist(), confidences(probabilities, paths)
            names = np.array(self._classes, object)[paths]
            heard = times[times.searchsorted(starts + classifier.horizon, "right") - 1]
            has_left = (names == away) & self._are_on_way_out[encoded.slots.latest, None]
            names[(starts - heard > _LONGEST_REST)[:, None] & ~has_left] = NO_DATA
            for slot, resident in np.argwhere(names != np.vstack([self._said, names[:-1]])):
                activity = names[slot, resident]
                change = {
                    "episode": self.latest.episode,
                    "resident": self._description.names[resident],
                    "activity": activity,
                    "time": _text(starts[slot]),
                    "decided": _text(starts[slot] + classifier.horizon + STEP),
                    "confidence": None
                    if activity == NO_DATA
                    else round(float(sure[slot, resident]), 3),
                }
                found.append(change)
            self._said = names[-1].tolist()
        return found


def _text(seconds: float) -> str:
    return (_EPOCH + timedelta(seconds=int(seconds))).isoformat()
