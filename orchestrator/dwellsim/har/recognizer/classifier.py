"""The probabilities of a label set's classes in one home: the network, its classes, an adapter."""

from collections.abc import Iterator, Sequence

import numpy as np

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim.har.periods import Period, SensorRow
from dwellsim.har.recognizer.adaptation import Adapter, inputs_of
from dwellsim.har.recognizer.classes import class_table, summed
from dwellsim.har.recognizer.inference import Encoded, encode, softmax
from dwellsim.har.recognizer.network import Network
from dwellsim.har.recognizer.signals import HORIZONS, Slots
from dwellsim.har.recognizer.weights import Weights
from dwellsim.recording.labels import LabelSet


class SlotClassifier:
    """`mode` is "offline" or "live". The unlabelled class comes last."""

    def __init__(
        self,
        weights: Weights,
        mode: str,
        labels: LabelSet,
        sensors: Sequence[SensorRow],
        residents: int,
    ) -> None:
        self.horizon, self._weights, self._residents = HORIZONS[mode], weights, residents
        adapter = weights.under(f"{mode}_adapter")
        self._adapter = Adapter(**adapter) if adapter else None
        rooms, self._room_of = np.unique([sensor.room for sensor in sensors], return_inverse=True)
        self._table = class_table(labels, weights.facts["activities"], rooms.tolist(), residents)
        # Otherwise nothing tells one resident from another.
        self.knows_residents = bool(adapter) or bool((self._table != self._table[0]).any())
        self._count = len(labels.names) + 1
        # Each activity counts in equal parts for the classes that it can be in.
        parts = np.eye(self._count)[self._table.reshape(-1, self._table.shape[-1])].mean(axis=0)
        times, seconds = (np.array(weights.facts[key]) for key in ("shares", "durations"))
        self.shares: Array = times @ parts
        self.durations: Array = (self.shares + 1e-6) / ((times / seconds) @ parts + 1e-8)

    def probabilities(
        self, period: Period, descriptors: Array, since: float = -np.inf
    ) -> Iterator[tuple[Slots, Array]]:
        """A few thousand slots at a time, with probabilities by slot, resident and class."""
        for encoded, priors in self.priors(period, descriptors, since):
            if self._adapter:
                priors = self._adapter.corrected(inputs_of(encoded), priors)
            yield encoded.slots, priors

    def priors(
        self, period: Period, descriptors: Array, since: float = -np.inf
    ) -> Iterator[tuple[Encoded, Array]]:
        """The probabilities before any adapting.

        Offline they are a geometric mean with the live network's, which errs differently.
        """
        live = self._run("live", period, descriptors, since)
        if self.horizon == HORIZONS["live"]:
            yield from live
            return
        parts = ((encoded.slots.bounds[:-1], own) for encoded, own in live)
        starts, second = map(np.concatenate, zip(*parts, strict=True))
        for encoded, own in self._run("offline", period, descriptors, since):
            middles = (encoded.slots.bounds[1:] + encoded.slots.bounds[:-1]) / 2
            both = np.sqrt(own * second[starts.searchsorted(middles, "right") - 1])
            yield encoded, both / both.sum(axis=2, keepdims=True)

    def _run(
        self, mode: str, period: Period, descriptors: Array, since: float
    ) -> Iterator[tuple[Encoded, Array]]:
        networks, horizon = self._weights.networks(mode), HORIZONS[mode]
        for encoded in encode(networks, period, descriptors, self._residents, horizon, since):
            logits = list(map(Network.activities, networks, encoded.features))
            activities, slots = softmax(np.mean(logits, axis=0)), encoded.slots
            rooms, hours = (
                self._room_of[slots.latest],
                (slots.bounds[:-1] % DAY_SECONDS // 3600).astype(int),
            )
            own = [summed(activities, table[rooms, hours], self._count) for table in self._table]
            yield encoded, np.stack(own, axis=1, dtype=np.float32)
