"""The slots of time that the network labels, and what each sensor shows in each slot.

Everything here takes a `horizon`: how many seconds after a slot's start its input may reach.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array

# With the length of a slot, a live label is at most two minutes late.
HORIZONS = {"offline": np.inf, "live": 100.0}
STEP = 20  # Seconds in the shortest slot.
SIGNALS, CLOCKS = 14, 8
_LONGEST_SLOT = 32  # Steps.
_DECAYS = np.array([40, 300, 2400, 20_000], np.float32)[:, None, None]  # Seconds.
_WINDOWS = (60, 600)  # Seconds on either side of a slot, in which changes are counted.
_NEVER = 30.0 * DAY_SECONDS


class Slots(NamedTuple):
    """Consecutive slots, and the network's input for each."""

    bounds: Array  # One more than there are slots.
    signals: Array  # By slot, sensor and signal.
    clocks: Array  # By slot: the time of day, the slot's length and the silence around it.
    latest: Array  # By slot: the sensor that changed last.


def slot_bounds(changes: Sequence[Array], start: float, end: float, horizon: float) -> Array:
    """Slots are short near an event, and grow with the distance from it.

    So a quiet night costs little, and lies within the network's reach as a whole.
    """
    near = [_near(own, start, end) for own in changes]
    times = np.sort(np.concatenate([[start - _NEVER, end + _NEVER], *near]))
    steps = np.arange(start // STEP + 1, -(-end // STEP), dtype=np.int64)
    following = np.searchsorted(times, steps * STEP)
    since, until = steps * STEP - times[following - 1], times[following] - steps * STEP
    distance = np.minimum(since, np.where(until <= horizon, until, _NEVER))
    spacing = 1 << np.log2((distance / (2 * STEP)).clip(1, _LONGEST_SLOT)).astype(int)
    return np.concatenate([[start], steps[steps % spacing == 0] * STEP, [end]])


def slots_of(changes: Sequence[Array], bounds: Array, horizon: float) -> Slots:
    # Live, a slot is labelled at its start, when its length is not yet known.
    is_live = np.isfinite(horizon)
    times = bounds[:-1] if is_live else (bounds[:-1] + bounds[1:]) / 2
    lengths = np.diff(bounds[:-1], prepend=bounds[0]) if is_live else np.diff(bounds)
    # In this order in memory, the network reads them without a copy.
    signals = np.empty((len(changes), SIGNALS, len(times)), np.float32).swapaxes(0, 1)
    since, until = np.empty((2, *signals.shape[1:]), np.float32)
    edges = times + np.array([[-w] for w in _WINDOWS] + [[min(w, horizon)] for w in _WINDOWS])
    for sensor, whole in enumerate(changes):
        own = _near(whole, edges.min(), edges.max())
        padded, index = np.concatenate([[-np.inf], own, [np.inf]]), own.searchsorted(times, "right")
        since[sensor], until[sensor] = times - padded[index], padded[index + 1] - times
        signals[0, sensor] = index & 1
        # Changes within ten seconds count once, so that chatter adds little.
        tens = own // 10
        counts = own[tens != np.append(-1, tens[:-1])].searchsorted(edges)
        signals[1:3, sensor] = counts[2:] - counts[:2]
    until[until > horizon] = np.inf
    quiet, still_quiet = since.min(axis=0), until.min(axis=0)
    signals[1:3] = np.log1p(signals[1:3]) / 2
    signals[3] = np.minimum(since, until) <= STEP / 2
    signals[4], signals[5] = (since == quiet) & (quiet < _NEVER), until == still_quiet
    signals[5] *= still_quiet < _NEVER
    signals[6:10], signals[10:] = (1 / (1 + np.square(gap / _DECAYS)) for gap in (since, until))
    angle = times % DAY_SECONDS * (2 * np.pi / DAY_SECONDS)
    clocks = [np.sin(angle), np.cos(angle), np.sin(2 * angle), np.cos(2 * angle)]
    spans = (lengths, quiet, still_quiet, quiet + still_quiet)
    clocks += [np.log1p(np.minimum(span, DAY_SECONDS) / STEP) / 3 - 0.7 for span in spans]
    return Slots(bounds, signals.T, np.stack(clocks, 1, dtype=np.float32), since.argmin(axis=0))


def _near(changes: Array, start: float, end: float) -> Array:
    """The changes in a time, with one or two on each side, starting with a coming on."""
    first, stop = changes.searchsorted([start, end])
    return changes[max(first - 1, 0) // 2 * 2 : stop + 1]
