"""Does synthetic data help a classifier on real people that it has not seen? Needs `har`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from tqdm import tqdm

from dwellsim._base.errors import InputError, needs_extra, unknown
from dwellsim.wearable.crowd import crowd
from dwellsim.wearable.mount import Mount
from dwellsim.wearable.network import Classifier, Values
from dwellsim.wearable.recordings import ACTIVITIES, Windows

with needs_extra("har"):
    from sklearn import metrics

FOLDS = 3
METRICS = ["accuracy", "precision", "recall", "f1", "auc"]
# What each adds to the real people's windows: which synthetic ones, and whether it augments.
CONDITIONS = {
    "real": (None, False),
    "augmented": (None, True),
    "raw": ("raw", False),
    "synthetic": ("processed", False),
    "synthetic+augmented": ("processed", True),
}


@dataclass(frozen=True)
class Protocol:
    people: Sequence[int] = ()  # numbers of real people to train on; by default 0, 2 and the most
    conditions: Sequence[str] = ()  # by default all
    seeds: int = 3
    bodies: int = 300
    steps: int = 600
    gyroscope: bool = False
    tuning: bool = False  # score the tuning people and not the test folds


def split(people: Sequence[int]) -> tuple[list[int], list[list[int]]]:
    """Set every fourth person aside for tuning, and deal the rest into the test folds."""
    tuning = sorted(people)[3::4]
    rest = sorted(set(people) - set(tuning))
    return tuning, [rest[fold::FOLDS] for fold in range(FOLDS)]


def evaluate(real: Windows, mount: Mount, protocol: Protocol) -> pd.DataFrame:
    """Train and score once for each seed, fold, number of people and condition: a row for each."""
    everyone = np.unique(real.person).tolist()
    tuning, folds = split(everyone)
    if not tuning:
        raise InputError(f"folds need at least 4 people, and the data has {len(everyone)}")
    folds = [tuning] if protocol.tuning else folds
    most = len(everyone) - len(folds[0])
    if not all(0 <= count <= most for count in protocol.people):
        raise InputError(f"can train on 0 to {most} people; the others are needed for testing")
    for name in protocol.conditions:
        if name not in CONDITIONS:
            raise InputError(unknown("condition", name, CONDITIONS))
    cells = [
        (count, name)
        for count in dict.fromkeys(protocol.people or (0, 2, most))
        for name in dict.fromkeys(protocol.conditions or CONDITIONS)
        if count or CONDITIONS[name][0]
    ]
    if not cells:
        raise InputError("with no real people, only a synthetic condition has data to train on")
    rows = (
        row
        for seed in range(protocol.seeds)
        for row in _one_seed(real, mount, protocol, folds, cells, seed)
    )
    total = protocol.seeds * len(cells) * len(folds)
    return pd.DataFrame(list(tqdm(rows, "training", total, unit="run", disable=None)))


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """Means over folds and seeds, with the standard deviation of the seeds' accuracies."""
    by_seed = runs.groupby(["people", "condition", "seed"], sort=False)[METRICS].mean()
    cells = by_seed.groupby(["people", "condition"], sort=False)
    return cells.mean().assign(accuracy_sd=cells["accuracy"].std()).reset_index()


def _one_seed(
    real: Windows,
    mount: Mount,
    protocol: Protocol,
    folds: list[list[int]],
    cells: list[tuple[int, str]],
    seed: int,
) -> Iterator[dict[str, object]]:
    kinds = {CONDITIONS[name][0] for _, name in cells}
    synthetic = {kind: crowd(mount, protocol.bodies, seed, kind == "raw") for kind in kinds if kind}
    channels = 6 if protocol.gyroscope else 3
    for count, name in cells:
        kind, augment = CONDITIONS[name]
        model = None
        for fold, tested in enumerate(folds):
            # Every condition trains on the same people.
            others = np.setdiff1d(real.person, tested)
            trained = sorted(
                np.random.default_rng([seed, fold]).permutation(others)[:count].tolist()
            )
            if count or model is None:  # With no real people, one model serves every fold.
                sources = [real.of(trained)] if count else []
                sources += [synthetic[kind]] if kind else []
                model = Classifier(sources, channels, augment, protocol.steps, seed)
            test = real.of(tested)
            run = {"people": count, "condition": name, "seed": seed, "fold": fold}
            scores = score(test, model.probabilities(test))
            yield {**run, "trained_on": trained, "tested_on": tested, **scores}


def score(test: Windows, probabilities: Values) -> dict[str, float]:
    """All but accuracy are unweighted means over the activities that the windows hold."""
    present, guesses = np.unique(test.activity), probabilities.argmax(axis=1)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        test.activity, guesses, labels=present, average="macro", zero_division=0
    )
    truth = np.eye(len(ACTIVITIES))[test.activity]
    auc = metrics.roc_auc_score(truth[:, present], probabilities[:, present])
    values = (np.mean(guesses == test.activity), precision, recall, f1, auc)
    return dict(zip(METRICS, map(float, values), strict=True))
