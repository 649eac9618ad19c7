"""Running the networks along a period, a few thousand slots at a time so that memory is flat."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from threadpoolctl import ThreadpoolController

from dwellsim._base.compiled import Array
from dwellsim.har.periods import Period
from dwellsim.har.recognizer.network import COUNTS, REACH, Network
from dwellsim.har.recognizer.signals import Slots, slot_bounds, slots_of

_SIGNALS_AT_ONCE = 200_000  # Slots times sensors.
_Function = TypeVar("_Function", bound=Callable[..., Any])


def in_one_thread(function: _Function) -> _Function:
    """The matrices are small, so more threads would double the CPU time and save little."""
    return cast(_Function, ThreadpoolController().wrap(limits=1, user_api="blas")(function))


class Encoded(NamedTuple):
    slots: Slots
    features: list[Array]  # Each network's last hidden layer, by slot.


def softmax(logits: Array) -> Array:
    """Importing scipy's would add a twentieth to the time of `recognize`."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def one_hot_count(residents: int | None) -> Array:
    return np.array(np.arange(1, COUNTS + 1) == min(residents or 0, COUNTS), np.float32)


def encode(
    networks: Sequence[Network],
    period: Period,
    descriptors: Array,
    residents: int | None,
    horizon: float,
    since: float = -np.inf,
) -> Iterator[Encoded]:
    """The period's slots that start at or after `since`. Earlier ones are only context."""
    bounds = slot_bounds(period.changes, period.start, period.end, horizon)
    size = min(_SIGNALS_AT_ONCE // len(period.sensors), 4096) + REACH
    for first in range(int(bounds.searchsorted(since)), len(bounds) - 1, size):
        before = min(first, REACH)
        slots = slots_of(period.changes, bounds[first - before : first + size + REACH + 1], horizon)
        kept, features = slice(before, before + size), []
        for network in networks:
            evidence, home = network.read(descriptors, one_hot_count(residents), slots.signals)
            features.append(
                network.features(evidence[None], slots.clocks[None], home[None])[0, kept]
            )
        inputs = (own[kept] for own in slots[1:])
        yield Encoded(Slots(bounds[first : first + size + 1], *inputs), features)
