"""Labelling events as they arrive."""

import json
import logging
import queue
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from time import monotonic
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError
from dwellsim.har.description import Description
from dwellsim.har.periods import Period, SensorRow, changes_of
from dwellsim.har.recognizer.classifier import SlotClassifier
from dwellsim.har.recognizer.decoding import confidences, decode_live, without_swaps
from dwellsim.har.recognizer.descriptors import descriptors, is_on_way_out
from dwellsim.har.recognizer.inference import in_one_thread
from dwellsim.har.recognizer.signals import STEP
from dwellsim.recording import ACTIVE_VALUES, IDLE_VALUES
from dwellsim.recording.cleaning import spelled
from dwellsim.recording.timeline import NO_DATA
from dwellsim.recording.times import local_times, zone_named

Change: TypeAlias = dict[str, Any]

_log = logging.getLogger(__name__)
_EPOCH = datetime(1970, 1, 1)
_TICK = 2.0  # Seconds by the clock after which a silence is looked at again.
_READ_AHEAD = 20_000  # Events.
_MEMORY = 7 * DAY_SECONDS  # Of events, from which the sensors' habits are taken.
_MOST_EVENTS = 1_000_000  # In that memory.
_CONTEXT = 2 * DAY_SECONDS  # More than the network can reach.
# After this silence, someone who was not seen to leave is not being recorded.
_LONGEST_REST = 16 * 3600
_JUMP = (
    DAY_SECONDS  # A time this far from the last is believed only if the next event agrees with it.
)
_NEW_START = 90 * DAY_SECONDS  # After a longer gap, nothing that came before is kept.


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
    parse, follower = _Parser(sensors, timezone), _Follower(classifier, sensors, description)
    for batch in _batches(messages):
        for event in filter(None, map(parse, batch)):
            yield from follower.take(event)
        yield from follower.advance()
    yield from follower.finish()


class _Follower:
    """Decides which events to believe, and what time it is."""

    def __init__(
        self, classifier: SlotClassifier, sensors: Sequence[SensorRow], description: Description
    ) -> None:
        self._new_home = partial(
            _Home, classifier=classifier, sensors=sensors, description=description
        )
        self._home: _Home | None = None
        self._doubted: _Event | None = None
        self._heard: float | None = None  # By the clock: since when there has been nothing newer.
        self._warn = _Warnings()

    def take(self, event: _Event) -> Iterator[Change]:
        home, doubted, self._doubted = self._home, self._doubted, None
        if home is None:
            home = self._home = self._new_home(event)
        elif doubted and doubted != event and _leads_to(doubted, event, home.latest):
            if not _goes_on(home.latest, doubted):
                if doubted.episode <= home.latest.episode:
                    self._warn("starting afresh, as the events jumped to another time or episode")
                yield from home.finish()
                home = self._home = self._new_home(doubted)
            home.add(doubted)
            self._heard = None
        elif doubted and doubted != event:
            self._warn("ignored: a lone event from another time or episode")
        if not _agree(event, home.latest):
            self._doubted = event
            return
        if event.time > home.latest.time:  # A late or repeated one must not set the clock back.
            self._heard = None
        home.add(event)

    def advance(self) -> Iterator[Change]:
        if self._home:
            silence = 0 if self._heard is None else monotonic() - self._heard
            yield from self._home.advance(self._home.latest.time + silence * (silence >= _TICK))
            if self._heard is None:
                self._heard = monotonic()

    def finish(self) -> Iterator[Change]:
        return self._home.finish() if self._home else iter(())


def _leads_to(doubted: _Event, event: _Event, latest: _Event) -> bool:
    """Whether the next event bears out a doubted one, rather than the latest that was believed."""
    is_in_order = _goes_on(latest, doubted) and _goes_on(doubted, event)
    return is_in_order or (_agree(doubted, event) and not _agree(event, latest))


def _goes_on(event: _Event, later: _Event) -> bool:
    return event.episode == later.episode and 0 < later.time - event.time < _NEW_START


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


class _Warnings:
    """Says each thing once."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def __call__(self, text: str) -> None:
        if (text := text[:200]) not in self._said and len(self._said) < 100:
            self._said.add(text)
            _log.warning("%s", text)


class _Parser:
    """Gives None for what cannot be used."""

    def __init__(self, sensors: Sequence[SensorRow], timezone: str | None) -> None:
        numbers = {sensor.sensor: number for number, sensor in enumerate(sensors)}
        self._numbers = {name.lower(): number for name, number in numbers.items()} | numbers
        self._states = dict.fromkeys(ACTIVE_VALUES, True) | dict.fromkeys(IDLE_VALUES, False)
        self._zone = zone_named(timezone) if timezone else None
        self._warn = _Warnings()

    def __call__(self, message: Mapping[str, Any] | str) -> _Event | None:
        try:
            fields = json.loads(message) if isinstance(message, str | bytes) else message
            name, value = str(fields["sensor"]), spelled(str(fields["value"]))
            seconds, episode = self._seconds(fields["time"]), int(fields.get("episode", 0))
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
            if str(message).strip():
                self._warn("ignored: a line that is not JSON with an ISO time, sensor and value")
            return None
        if (number := self._numbers.get(name, self._numbers.get(name.lower()))) is None:
            self._warn(f"ignored: sensor {name!r}")
        elif value not in self._states:
            self._warn(f"ignored: a value of {name!r} that is not on or off")
        else:
            return _Event(seconds, number, self._states[value], episode)
        return None

    def _seconds(self, time: datetime | str) -> float:
        when = datetime.fromisoformat(time) if isinstance(time, str) else time
        if when.utcoffset() is not None:
            if not self._zone:
                raise InputError("the events' times carry a zone; give the home's as --timezone")
            when = when.astimezone(self._zone)
            if when.utcoffset() != when.replace(fold=1 - when.fold).utcoffset():  # Shown twice.
                utc = pd.Series([when.astimezone(UTC).replace(tzinfo=None)])
                when = local_times(utc, self._zone).iloc[0]
        return (when.replace(tzinfo=None) - _EPOCH).total_seconds()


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
        self._last = {first.sensor: first}
        self._current = self._shown = [-1] * len(description.names)
        self._said = [""] * len(description.names)

    def add(self, event: _Event) -> None:
        if event != self._last.get(event.sensor):
            self._new.append(event[:3])
        self._last[event.sensor] = event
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
                self._review_at += int(np.clip(age / 2, 1800, DAY_SECONDS))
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
        changes = self._changes(
            self._reviewed - _MEMORY + DAY_SECONDS, stop + classifier.horizon + STEP
        )
        period = Period(0, max(self._start, self._done - _CONTEXT), stop, self._sensors, changes, 0)
        times = np.sort(np.append(self._events[:, 0], self._start))
        for slots, probabilities in classifier.probabilities(period, self._descriptors, self._done):
            starts = slots.bounds[:-1]
            paths = decode_live(probabilities, classifier.shares, self._current)
            self._current = paths[-1].tolist()
            if not classifier.knows_residents:
                paths = without_swaps(paths, self._shown)
            self._shown, sure = paths[-1].tolist(), confidences(probabilities, paths)
            names = np.array(self._classes, object)[paths]
            heard = times[times.searchsorted(starts + classifier.horizon, "right") - 1]
            has_left = (names == away) & self._are_on_way_out[slots.latest, None]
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
