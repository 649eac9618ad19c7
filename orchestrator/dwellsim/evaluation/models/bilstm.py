"""AgentSense's classifier: a Bi-LSTM of 64 units over sentence vectors, then a linear layer."""

import copy
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.func import functional_call

HIDDEN = 64
GATES = 4 * HIDDEN
BATCH = 16
_POOL = 4  # This many batches are sorted by length together, so that there is less padding.

Rows = NDArray[np.int64]  # A segment a row: the number of each event's sentence, padded with 0.
Classes = NDArray[np.int64]


@dataclass(frozen=True)
class Schedule:
    """Adam for up to `epochs`, slowed on plateaus, until `patience` epochs bring no better loss."""

    learning_rate: float
    epochs: int
    patience: int
    keeps_best: bool = True  # The epoch with the least validation loss, or else the last.


class BiLstm(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.directions = nn.ModuleList(nn.LSTM(width, HIDDEN) for _ in range(2))
        self.output = nn.Linear(2 * HIDDEN, classes)

    def forward(self, rows: Tensor, vectors: Tensor) -> Tensor:
        last = (rows > 0).sum(dim=1) - 1
        steps = torch.arange(int(last.max()) + 1)
        onward = rows[:, : len(steps)]
        backward = onward.gather(1, (last[:, None] - steps).clamp(min=0))
        states = [
            _run(lstm, order.T, vectors)[last, torch.arange(len(rows))]
            for lstm, order in zip(self.directions, (onward, backward), strict=True)
        ]
        logits: Tensor = self.output(torch.cat(states, dim=1))
        return logits


def _run(lstm: nn.Module, rows: Tensor, vectors: Tensor) -> Tensor:
    """What `lstm(vectors[rows])` gives, with each distinct sentence projected only once."""
    distinct, index = torch.unique(rows, return_inverse=True)
    parameters: dict[str, Tensor] = dict(lstm.named_parameters())
    projected = vectors[distinct] @ parameters["weight_ih_l0"].T
    if len(distinct) < GATES:
        # The kernel is compiled for each shape, so the width is rounded up to a few sizes.
        width = -(-len(distinct) // 16) * 16
        inputs = torch.eye(width)[index]
        weights = nn.functional.pad(projected.T, (0, width - len(distinct))).contiguous()
    else:
        inputs, weights = projected[index], torch.eye(GATES)
    parameters["weight_ih_l0"] = weights
    states: Tensor = functional_call(_blank_lstm(weights.shape[1]), parameters, inputs)[0]
    return states


@cache
def _blank_lstm(width: int) -> nn.LSTM:
    """One without storage, to be called with another's parameters."""
    return nn.LSTM(width, HIDDEN, device="meta")


def train(
    start: BiLstm | None,
    vectors: NDArray[np.float32],
    classes: int,
    training: tuple[Rows, Classes],
    validation: tuple[Rows, Classes] | None,
    schedule: Schedule,
    seed: int,
) -> BiLstm:
    """Train a new model, or a copy of `start`."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = copy.deepcopy(start) if start else BiLstm(vectors.shape[1], classes)
    table = torch.from_numpy(vectors)
    rows, labels = map(torch.from_numpy, training)
    optimiser = torch.optim.Adam(model.parameters(), schedule.learning_rate, fused=True)
    plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser)
    shuffle = torch.Generator().manual_seed(seed)
    best, best_loss, best_epoch = model, np.inf, 0
    for epoch in range(schedule.epochs):
        for batch in _batches((rows > 0).sum(dim=1), shuffle):
            optimiser.zero_grad()
            loss = nn.functional.cross_entropy(model(rows[batch], table), labels[batch])
            torch.autograd.backward(loss)
            optimiser.step()
        if validation is None:
            continue
        logits = _logits(model, validation[0], table)
        held_out = nn.functional.cross_entropy(logits, torch.from_numpy(validation[1])).item()
        plateau.step(held_out)
        if held_out < best_loss:
            best, best_loss, best_epoch = copy.deepcopy(model), held_out, epoch
        elif epoch - best_epoch >= schedule.patience:
            break
    return best if schedule.keeps_best else model


def _batches(lengths: Tensor, shuffle: torch.Generator) -> list[Tensor]:
    pools = torch.split(torch.randperm(len(lengths), generator=shuffle), _POOL * BATCH)
    batches = [
        batch for pool in pools for batch in torch.split(pool[lengths[pool].argsort()], BATCH)
    ]
    return [batches[n] for n in torch.randperm(len(batches), generator=shuffle).tolist()]


def predict_proba(model: BiLstm, vectors: NDArray[np.float32], rows: Rows) -> NDArray[np.float64]:
    return _logits(model, rows, torch.from_numpy(vectors)).double().softmax(dim=1).numpy()


@torch.no_grad()
def _logits(model: BiLstm, rows: Rows, vectors: Tensor) -> Tensor:
    return torch.cat([model(batch, vectors) for batch in torch.split(torch.from_numpy(rows), 256)])
