"""From features to each resident's class, and to whether anyone at all is doing each."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from dwellsim._base.compiled import Array

_HIDDEN = (256, 128)
_BATCH, _UPDATES = 256, 4500
_LEARNING_RATE = 4e-3


class Network:
    def __init__(self, features: Array, classes: Array, count: int, seed: int) -> None:
        """Train it. `classes` has a column for each resident, of numbers below `count`."""
        self._shape = (-1, classes.shape[1] + 1, count)
        inputs, targets = torch.from_numpy(features), torch.from_numpy(classes)
        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # More are no quicker at this size, and would change the result.
        try:
            with torch.random.fork_rng():
                torch.manual_seed(seed)
                self._layers = nn.Sequential(
                    nn.Linear(features.shape[1], _HIDDEN[0]),
                    nn.ReLU(),
                    nn.Linear(*_HIDDEN),
                    nn.ReLU(),
                    nn.Linear(_HIDDEN[1], self._shape[1] * count),
                )
                self._train(inputs, targets)
        finally:
            torch.set_num_threads(threads)

    def _train(self, inputs: torch.Tensor, targets: torch.Tensor) -> None:
        optimiser = torch.optim.AdamW(self._layers.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, _LEARNING_RATE, _UPDATES, pct_start=0.1
        )
        for rows in torch.randint(len(inputs), (_UPDATES, _BATCH)):
            scores = self._layers(inputs[rows].float()).view(self._shape)
            own, anyone = scores[:, :-1], scores[:, -1]
            union = torch.zeros_like(anyone).scatter(1, targets[rows], 1.0)
            loss = functional.cross_entropy(own.flatten(0, 1), targets[rows].flatten())
            loss += functional.binary_cross_entropy_with_logits(anyone, union, reduction="sum") / (
                2 * _BATCH
            )
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()

    def predict(self, features: Array) -> tuple[Array, Array]:
        """Log probabilities by time, resident and class; and the log odds of anyone, by class."""
        with torch.no_grad():
            scores = self._layers(torch.from_numpy(features)).view(self._shape)
            return np.asarray(scores[:, :-1].log_softmax(2)), np.asarray(scores[:, -1])
