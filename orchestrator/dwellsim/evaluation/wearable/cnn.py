"""A small 1D CNN that classifies a window. Needs the `har` extra."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from dwellsim._base.errors import needs_extra
from dwellsim.har.base import Classifier, Probabilities
from dwellsim.wearable.motion import G

with needs_extra("har"):
    import torch
    from torch import nn

_BATCH = 64
_TURN = 0.35  # radians about each axis; 0.2 and 0.5 did equally well on the tuning people
_SCALE = np.array([G] * 3 + [3.0] * 3, np.float32)[:, None]
Values = NDArray[np.float32]  # window, channel, time
Labels = NDArray[np.int64]


@dataclass
class Cnn(Classifier[Values]):
    """Trains for a fixed number of steps, whatever the amount of data, and keeps the last."""

    classes: int
    crop: int  # Training sees so many samples of each window, which makes few windows go further.
    channels: int = 3  # 6 adds the gyroscope
    augment: bool = False
    steps: int = 600
    seed: int = 0

    def fit(self, inputs: Values, labels: Labels, /, source: Labels | None = None) -> Self:
        """Every batch draws equally from each source of windows, and evenly from the classes."""
        rng = np.random.default_rng(self.seed)
        with torch.random.fork_rng():
            torch.manual_seed(self.seed)
            self.layers_ = _layers(self.channels + 1, self.classes)
        optimiser = torch.optim.AdamW(self.layers_.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=self.steps)
        source = 0 * labels if source is None else source
        groups = [np.flatnonzero(source == number) for number in np.unique(source)]
        shape = self.steps, _BATCH // len(groups)
        for rows in np.hstack([group[_draw(labels[group], shape, rng)] for group in groups]):
            start = rng.integers(inputs.shape[-1] - self.crop + 1)
            values, truth = inputs[rows, :, start : start + self.crop], torch.tensor(labels[rows])
            scores = self._scores(_rotate_and_jitter(values, rng) if self.augment else values)
            loss = nn.functional.cross_entropy(scores, truth, label_smoothing=0.05)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
        self.layers_.eval()
        return self

    def predict_proba(self, inputs: Values, /) -> Probabilities:
        with torch.no_grad():
            return self._scores(inputs).softmax(dim=1).numpy().astype(float)

    def _scores(self, values: Values) -> torch.Tensor:
        values = (values / _SCALE)[:, : self.channels]
        # The size of the acceleration is an input too: it is the same however the sensor is turned.
        size = np.linalg.norm(values[:, :3], axis=1, keepdims=True)
        scores: torch.Tensor = self.layers_(torch.tensor(np.hstack([values, size])))
        return scores


def _layers(channels: int, classes: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in ((channels, 24), (24, 32), (32, 48), (48, 48)):
        convolution = nn.Conv1d(inputs, outputs, 5, stride=2, padding=2, bias=False)
        layers += [convolution, nn.BatchNorm1d(outputs), nn.ReLU()]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Linear(48, classes))


def _draw(labels: Labels, shape: tuple[int, int], rng: np.random.Generator) -> Labels:
    weights = 1 / np.bincount(labels)[labels]
    return rng.choice(len(weights), shape, p=weights / weights.sum())


def _rotate_and_jitter(values: Values, rng: np.random.Generator) -> Values:
    """Ordinary augmentation: turn the sensor at random and add noise."""
    turns = Rotation.from_rotvec(rng.normal(0, _TURN, (len(values), 3))).as_matrix()
    turned = turns[:, None] @ values.reshape(len(values), 2, 3, -1)
    jitter = 0.02 * _SCALE * rng.standard_normal(values.shape, np.float32)
    return np.asarray(turned.reshape(values.shape) + jitter, np.float32)
