"""A small 1D CNN that names the activity in a window. Needs the `har` extra."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from dwellsim._base.errors import needs_extra
from dwellsim.wearable.imu import G
from dwellsim.wearable.recordings import ACTIVITIES, Windows

with needs_extra("har"):
    import torch
    from torch import nn

_BATCH = 64
_CROP = 120  # Training sees a random 6 s of each window, which makes few windows go further.
_TURN = 0.35  # radians about each axis; 0.2 and 0.5 did equally well on the tuning people
_SCALE = np.array([G] * 3 + [3.0] * 3, np.float32)[:, None]
Values = NDArray[np.float32]


class Classifier:
    """Trains for a fixed number of steps, whatever the amount of data, and keeps the last."""

    def __init__(
        self, sources: Sequence[Windows], channels: int, augment: bool, steps: int, seed: int
    ) -> None:
        """Every batch draws equally from each source, and evenly from the activities."""
        self._channels = channels
        rng = np.random.default_rng(seed)
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            self._layers = _layers(channels + 1)
        optimiser = torch.optim.AdamW(self._layers.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
        draws = [_draw(source, (steps, _BATCH // len(sources)), rng) for source in sources]
        for step in range(steps):
            picks = [(source, drawn[step]) for source, drawn in zip(sources, draws, strict=True)]
            values = np.concatenate([source.values[rows] for source, rows in picks])
            labels = np.concatenate([source.activity[rows] for source, rows in picks])
            start = rng.integers(values.shape[-1] - _CROP + 1)
            values = values[..., start : start + _CROP]
            scores = self._scores(_rotate_and_jitter(values, rng) if augment else values)
            loss = nn.functional.cross_entropy(scores, torch.tensor(labels), label_smoothing=0.05)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
        self._layers.eval()

    def probabilities(self, windows: Windows) -> Values:
        with torch.no_grad():
            return self._scores(windows.values).softmax(dim=1).numpy()

    def _scores(self, values: Values) -> torch.Tensor:
        values = (values / _SCALE)[:, : self._channels]
        # The size of the acceleration is an input too: it is the same however the sensor is turned.
        size = np.linalg.norm(values[:, :3], axis=1, keepdims=True)
        scores: torch.Tensor = self._layers(torch.tensor(np.hstack([values, size])))
        return scores


def _layers(channels: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in ((channels, 24), (24, 32), (32, 48), (48, 48)):
        convolution = nn.Conv1d(inputs, outputs, 5, stride=2, padding=2, bias=False)
        layers += [convolution, nn.BatchNorm1d(outputs), nn.ReLU()]
    return nn.Sequential(
        *layers, nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Linear(48, len(ACTIVITIES))
    )


def _draw(source: Windows, shape: tuple[int, int], rng: np.random.Generator) -> NDArray[np.int64]:
    weights = 1 / np.bincount(source.activity)[source.activity]
    return rng.choice(len(weights), shape, p=weights / weights.sum())


def _rotate_and_jitter(values: Values, rng: np.random.Generator) -> Values:
    """Ordinary augmentation: turn the sensor at random and add noise."""
    turns = Rotation.from_rotvec(rng.normal(0, _TURN, (len(values), 3))).as_matrix()
    turned = turns[:, None] @ values.reshape(len(values), 2, 3, -1)
    jitter = 0.02 * _SCALE * rng.standard_normal(values.shape, np.float32)
    return np.asarray(turned.reshape(values.shape) + jitter, np.float32)
