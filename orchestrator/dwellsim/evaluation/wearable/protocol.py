"""Does synthetic data help a classifier on real people that it has not seen? Needs `har`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from dwellsim._base.errors import InputError, needs_extra, unknown
from dwellsim._base.files import PathLike
from dwellsim.evaluation.wearable.cnn import Cnn, Labels
from dwellsim.evaluation.wearable.datasets import ACTIVITIES, Windows, read
from dwellsim.evaluation.wearable.synthetic import synthetic_falls, synthetic_windows
from dwellsim.har.base import Probabilities
from dwellsim.har.metrics import confusion, overall_scores, percent
from dwellsim.wearable.mount import PLACEMENTS, Mount

with needs_extra("har"):
    from sklearn.metrics import roc_auc_score

FOLDS = 3
METRICS = ["accuracy", "precision", "recall", "f1", "auc"]
FALL_METRICS = ["sensitivity", "specificity"]
# What each adds to the real people's windows: which synthetic ones, and whether it augments.
CONDITIONS = {
    "real": (None, False),
    "augmented": (None, True),
    "raw": ("raw", False),
    "synthetic": ("processed", False),
    "synthetic+augmented": ("processed", True),
}


@dataclass(frozen=True)
class ImuEvaluation:
    """The result of `evaluate_imu`. Scores are in per cent.

    For falls, both tables also have `sensitivity` and `specificity`.

    Attributes:
        placement: Where the real people wore the sensor.
        summary: A row for each number of people and condition, with means over folds and seeds.
        runs: A row for each seed and fold as well, with the people trained and tested on.
    """

    placement: str
    summary: pd.DataFrame
    runs: pd.DataFrame


def evaluate_imu(
    real: PathLike,
    placement: str | None = None,
    *,
    people: Sequence[int] = (),
    conditions: Sequence[str] = (),
    seeds: int = 3,
    bodies: int = 300,
    steps: int = 600,
    gyroscope: bool = False,
    tuning: bool = False,
) -> ImuEvaluation:
    """Score a CNN on real people that it has not seen, trained with and without synthetic data.

    Args:
        real: The folder of MotionSense or of DSADS, or an .npz file of falls and daily activities.
        placement: DSADS's unit: "knee" (the default), "wrist" or "chest".
        people: Numbers of real people to train on. By default 0, 2 and all but the test fold.
        conditions: Any of "real", "augmented", "raw", "synthetic" and "synthetic+augmented".
            By default all.
        seeds: How often to repeat everything.
        bodies: Synthetic people for each activity.
        steps: Batches to train on.
        gyroscope: Use it as well as the accelerometer.
        tuning: Score the tuning people and not the test folds.

    Returns:
        The scores of every run, and their means.

    Example:
        >>> dwellsim.evaluate_imu("motionsense", people=[0]).summary  # doctest: +SKIP
    """
    windows, placement = read(Path(real), placement)
    protocol = Protocol(people, conditions, seeds, bodies, steps, gyroscope, tuning)
    runs = evaluate(windows, PLACEMENTS[placement], protocol)
    return ImuEvaluation(placement, summarise(runs), runs)


@dataclass(frozen=True)
class Protocol:
    """The settings of `evaluate_imu`."""

    people: Sequence[int] = ()
    conditions: Sequence[str] = ()
    seeds: int = 3
    bodies: int = 300
    steps: int = 600
    gyroscope: bool = False
    tuning: bool = False


def split(people: Sequence[int], falls: bool = False) -> tuple[list[int], list[list[int]]]:
    """Set aside for tuning every fourth person, or every second for falls. Deal out the rest."""
    tuning = sorted(people)[::2] if falls else sorted(people)[3::4]
    rest = sorted(set(people) - set(tuning))
    return tuning, [rest[fold::FOLDS] for fold in range(FOLDS)]


def evaluate(real: Windows, mount: Mount, protocol: Protocol) -> pd.DataFrame:
    """Train and score once for each seed, fold, number of people and condition: a row for each."""
    everyone = np.unique(real.person).tolist()
    tuning, folds = split(everyone, real.are_falls)
    if not (tuning and all(folds)):
        raise InputError(f"{len(everyone)} people are too few for tuning and {FOLDS} test folds")
    if real.are_falls and protocol.gyroscope:
        raise InputError("a file of falls has no gyroscope")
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
    metrics = [name for name in (*METRICS, *FALL_METRICS) if name in runs]
    by_seed = runs.groupby(["people", "condition", "seed"], sort=False)[metrics].mean()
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
    make = partial(synthetic_falls, limit=real.limit) if real.are_falls else synthetic_windows
    synthetic = {kind: make(mount, protocol.bodies, seed, kind == "raw") for kind in kinds if kind}
    classes, crop = (2, 90) if real.are_falls else (len(ACTIVITIES), 120)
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
                model = Cnn(classes, crop, channels, augment, protocol.steps, seed).fit(
                    np.concatenate([source.values for source in sources]),
                    np.concatenate([source.activity for source in sources]),
                    np.repeat(range(len(sources)), [len(source.values) for source in sources]),
                )
            test = real.of(tested)
            run = {"people": count, "condition": name, "seed": seed, "fold": fold}
            scores = score(test.activity, model.predict_proba(test.values))
            yield {**run, "trained_on": trained, "tested_on": tested, **scores}


def score(truth: Labels, probabilities: Probabilities) -> dict[str, float]:
    """In per cent. All but accuracy are unweighted means over the classes that truly occur."""
    classes, present = probabilities.shape[1], np.unique(truth)
    matrix = confusion(truth, probabilities.argmax(axis=1), classes)
    overall = overall_scores(matrix)
    precision, recall = (percent(matrix.diagonal(), matrix.sum(axis))[present] for axis in (0, 1))
    auc = np.nan
    if len(present) > 1:
        auc = 100 * roc_auc_score(np.eye(classes)[truth][:, present], probabilities[:, present])
    values = overall["accuracy"], precision.mean(), recall.mean(), overall["macro_f1"], auc
    scores = dict(zip(METRICS, map(float, values), strict=True))
    if classes == 2:  # A fold without falls has no sensitivity.
        found = dict(zip(present.tolist(), recall.tolist(), strict=True))
        scores |= {"sensitivity": found.get(1, np.nan), "specificity": found.get(0, np.nan)}
    return scores
