"""The pretrained network. The same code runs on numpy arrays, and on torch tensors in training."""

from collections.abc import Mapping
from typing import Any

from dwellsim.har.recognizer.descriptors import WIDTH
from dwellsim.har.recognizer.signals import CLOCKS, SIGNALS

HIDDEN, EMBEDDING = 96, 96
DILATIONS = (1, 2, 4, 9, 27, 81, 3)
REACH = 2 * sum(DILATIONS)  # Slots, on either side, beyond which nothing is seen.
COUNTS = 3  # Of residents: one, two, or more.


def layer_sizes(activities: int) -> dict[str, tuple[int, int]]:
    """The inputs and outputs of each dense layer."""
    sizes = {
        "sensor": (WIDTH, EMBEDDING),
        "home": (EMBEDDING + COUNTS, EMBEDDING),
        "in_home": (2 * EMBEDDING, EMBEDDING),
        "mixing": (EMBEDDING, SIGNALS * HIDDEN),
        "offset": (EMBEDDING, HIDDEN),
        "clock": (CLOCKS, HIDDEN),
        "activity": (HIDDEN, activities),
        "count": (HIDDEN, COUNTS),
    }
    for block in range(len(DILATIONS)):
        sizes |= {f"taps{block}": (3 * HIDDEN, HIDDEN), f"out{block}": (HIDDEN, HIDDEN)}
        sizes |= {f"context{block}": (EMBEDDING, HIDDEN)}
    return sizes


class Network:
    """A set encoder over the sensors, then dilated convolutions over time.

    Each sensor's descriptor is turned into the weights with which its signals are read, so that
    one network fits any number of sensors. `xp` is the module numpy or torch.
    """

    def __init__(self, weights: Mapping[str, Any], xp: Any, is_causal: bool) -> None:
        self._weights, self._xp, self._is_causal = weights, xp, is_causal

    def read(self, descriptors: Any, residents: Any, signals: Any) -> tuple[Any, Any]:
        """For one home: its sensors' evidence in each slot, and a vector that describes it.

        `residents` is their number as a one-hot vector, or zeros if that is unknown.
        """
        xp = self._xp
        sensors = self._dense("sensor", descriptors).clip(0)
        home = self._dense("home", xp.concatenate([xp.amax(sensors, 0), residents])).clip(0)
        in_home = xp.concatenate([sensors, xp.broadcast_to(home, sensors.shape)], 1)
        mixing = self._dense("mixing", self._dense("in_home", in_home).clip(0))
        return signals.reshape(len(signals), -1) @ mixing.reshape(-1, HIDDEN), home

    def features(self, evidence: Any, clocks: Any, homes: Any) -> Any:
        """By home, slot and feature."""
        xp, homes = self._xp, homes[:, None]
        x = evidence + self._dense("clock", clocks) + self._dense("offset", homes)
        x = x / (1 + abs(x) / 4)  # Many sensors at once must not swamp the rest.
        for block, dilation in enumerate(DILATIONS):
            shifts = (2 * dilation, dilation) if self._is_causal else (dilation, -dilation)
            taps = xp.concatenate([x, *(self._shifted(x, shift) for shift in shifts)], 2)
            hidden = self._dense(f"taps{block}", taps) + self._dense(f"context{block}", homes)
            x = x + self._dense(f"out{block}", hidden.clip(0))
        return x

    def activities(self, features: Any) -> Any:
        """Logits for what a resident, picked at random, is doing."""
        return self._dense("activity", features)

    def counts(self, features: Any) -> Any:
        """Logits for the number of residents, where `read` was not told it."""
        return self._dense("count", features)

    def _dense(self, name: str, x: Any) -> Any:
        return x @ self._weights[name] + self._weights[f"{name}_bias"]

    def _shifted(self, x: Any, shift: int) -> Any:
        zeros = self._xp.zeros_like(x[:, : abs(shift)])
        parts = [zeros, x[:, :-shift]] if shift > 0 else [x[:, -shift:], zeros]
        return self._xp.concatenate(parts, 1)
