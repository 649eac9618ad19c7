"""The training loop."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from dwellsim._base.compiled import Array
from dwellsim._base.randomness import key
from dwellsim.har.recognizer.classes import class_table
from dwellsim.har.recognizer.network import Network, layer_sizes
from dwellsim.har.recognizer.pretraining.batches import Installation, Window
from dwellsim.har.recognizer.pretraining.households import simulate_household
from dwellsim.har.recognizer.signals import HORIZONS
from dwellsim.har.recognizer.weights import NETWORKS, Weights
from dwellsim.recording.labels import load_label_set

_log = logging.getLogger(__name__)
_BATCH, _NEW_A_STEP = 12, 3  # Windows, and installations.
_HOUSEHOLDS_KEPT, _INSTALLATIONS_KEPT = 3000, 1500
_LEARNING_RATE, _WARM_UP = 4e-3, 30
_CLASS_WEIGHTS = {"bathing": 5, "toileting": 2.5, "cooking": 2, "eating": 2.2}
_CLASS_WEIGHTS |= {"sleeping": 0.6, "away": 0.6}
# Most of the loss is on the classes of `adl`, and the rest on the activities within them.
_ACTIVITY_LOSS, _COUNT_LOSS = 0.3, 0.3


def train(network: str, numbers: range, steps: int, seed: int) -> Weights:
    """One of `NETWORKS`, from the households of those numbers, which arrive at an even rate.

    The latest are kept, and installed again and again.
    """
    torch.set_num_threads(1)  # More are no quicker at this size, and would change the result.
    torch.manual_seed(own_seed := key(seed, network) % 2**63)
    mode = next(mode for mode, names in NETWORKS.items() if network in names)
    households = (simulate_household(seed, number) for number in numbers)
    random, kept = np.random.default_rng(own_seed), [next(households)]
    names, adl = kept[0].activity_names, load_label_set("adl")
    classes = class_table(adl, names, ["bathroom"], 1)[0, 0, 12]
    weights = np.array([_CLASS_WEIGHTS.get(name, 1) for name in [*adl.names, ""]])[classes]
    trainer = _Trainer(classes, weights, steps, is_causal=mode == "live")
    installations: list[Installation] = []
    seen, totals = 1, np.zeros((2, len(names)))
    for step in range(steps):
        while seen < min(100 + len(numbers) * step / steps, len(numbers)):
            kept, seen = [*kept[-_HOUSEHOLDS_KEPT:], next(households)], seen + 1
            for starts, ends, activities in (own.T for own in kept[-1].activities):
                totals += [
                    np.bincount(activities.astype(int), w, len(names))
                    for w in (ends - starts, None)
                ]
        for number in random.integers(len(kept), size=_NEW_A_STEP if step else 100):
            installations.append(Installation(kept[number], classes, random))
        del installations[:-_INSTALLATIONS_KEPT]
        batch = (installations[n] for n in random.integers(len(installations), size=_BATCH))
        trainer.step([one.window(HORIZONS[mode], random) for one in batch])
        if (step + 1) % max(steps // 10, 1) == 0:
            _log.warning(
                "%s: step %d of %d, loss %.3f", network, step + 1, steps, trainer.mean_loss()
            )
    facts = {
        "activities": list(names),
        "shares": (totals[0] / totals[0].sum()).round(6).tolist(),
        "durations": ((totals[0] + 60) / (totals[1] + 1)).round().clip(1).tolist(),
    }
    return Weights({f"{network}.{name}": array for name, array in trainer.arrays()}, facts)


class _Trainer:
    """One network and its optimisers. It computes in bfloat16, which is quick on recent CPUs."""

    def __init__(self, classes: Array, weights: Array, steps: int, is_causal: bool) -> None:
        self._is_causal, self._losses = is_causal, list[float]()
        self._grouping = torch.eye(classes.max() + 1)[classes]
        self._activity_weights = torch.tensor(weights, dtype=torch.float32)
        self._weights: dict[str, torch.Tensor] = {}
        for name, (inputs, outputs) in layer_sizes(len(classes)).items():
            scale = 0.15 if name == "mixing" else 0.3 if name.startswith(("out", "context")) else 1
            self._weights[name] = (
                torch.randn(inputs, outputs) * scale / inputs**0.5
            ).requires_grad_()
            self._weights[f"{name}_bias"] = torch.zeros(outputs, requires_grad=True)
        # Muon suits the matrices between hidden layers, and learns far more from each step.
        inner = {n for n, own in self._weights.items() if own.ndim == 2} - {
            "clock",
            "activity",
            "count",
        }
        matrices, others = (
            [w for n, w in self._weights.items() if (n in inner) == is_in]
            for is_in in (True, False)
        )
        self._optimisers = [
            torch.optim.Muon(
                matrices, _LEARNING_RATE, 0.03, 0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"
            ),
            torch.optim.AdamW(others, _LEARNING_RATE, weight_decay=0, fused=True),
        ]
        self._schedules = [
            torch.optim.lr_scheduler.LambdaLR(
                own, lambda step: min((step + 1) / _WARM_UP, 1 - step / steps)
            )
            for own in self._optimisers
        ]

    def step(self, windows: Sequence[Window]) -> None:
        network = Network(
            {n: own.bfloat16() for n, own in self._weights.items()}, torch, self._is_causal
        )
        read = [network.read(*(torch.from_numpy(own).bfloat16() for own in w[:3])) for w in windows]
        evidence, homes = map(torch.stack, zip(*read, strict=True))
        clocks, targets, counts = (
            torch.from_numpy(np.stack(own)) for own in list(zip(*windows, strict=True))[3:]
        )
        features = network.features(evidence, clocks.bfloat16(), homes)
        logs = network.activities(features).float().log_softmax(2)
        targets = targets * self._activity_weights
        targets /= targets.sum()
        loss = -(targets @ self._grouping * (logs.exp() @ self._grouping + 1e-6).log()).sum()
        self._losses.append(loss.item())
        loss = loss - _ACTIVITY_LOSS * (targets * logs).sum()
        counted = network.counts(features).float().log_softmax(2) * counts[:, None]
        loss = loss - _COUNT_LOSS * counted.sum(2).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        for optimiser, schedule in zip(self._optimisers, self._schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()

    def mean_loss(self) -> float:
        """Since it was last asked for."""
        losses, self._losses = self._losses, []
        return float(np.mean(losses or np.nan))

    def arrays(self) -> Iterator[tuple[str, Array]]:
        """With the class weights taken out again, so that the outputs are true probabilities."""
        for name, own in self._weights.items():
            offset = self._activity_weights.log() if name == "activity_bias" else 0
            yield name, (own - offset).detach().numpy()
