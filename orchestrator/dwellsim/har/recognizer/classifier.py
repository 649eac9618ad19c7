"""The probabilities of a label set's classes in one home: the network, its classes, an adapter."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import softmax

from dwellsim._base.compiled import Array
from dwellsim.har.periods import DAY, Period, SensorRow
from dwellsim.har.recognizer.adaptation import Adapter, inputs_of
from dwellsim.har.recognizer.classes import class_table, summed
from dwellsim.har.recognizer.inference import Encoded, encode
from dwellsim.har.recognizer.network import Network
from dwellsim.har.recognizer.signals import HORIZONS
from dwellsim.har.recognizer.weights import Weights
from dwellsim.recording.labels import LabelSet

# The share of the pretrained answer that stays after adapting, since a few days' labels can
# mislead. Chosen on the three tuning homes.
_KEPT = 0.25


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
        self.horizon, self._residents = HORIZONS[mode], residents
        self._network = Network(weights.under(mode), np, is_causal=mode == "live")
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

    def encode(
        self, period: Period, descriptors: Array, since: float = -np.inf
    ) -> Iterator[Encoded]:
        return encode(self._network, period, descriptors, self._residents, self.horizon, since)

    def priors(self, encoded: Encoded) -> Array:
        """The pretrained probabilities, by slot, resident and class."""
        activities, slots = softmax(self._network.activities(encoded.features), 1), encoded.slots
        rooms, hours = self._room_of[slots.latest], (slots.bounds[:-1] % DAY // 3600).astype(int)
        own = [summed(activities, table[rooms, hours], self._count) for table in self._table]
        return np.stack(own, axis=1, dtype=np.float32)

    def probabilities(self, encoded: Encoded) -> Array:
        priors = self.priors(encoded)
        if not self._adapter:
            return priors
        return _KEPT * priors + (1 - _KEPT) * self._adapter.corrected(inputs_of(encoded), priors)
