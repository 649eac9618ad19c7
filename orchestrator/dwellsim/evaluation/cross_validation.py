"""Cross-validation of each model with each kind of added data, at each budget of real labels."""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from tqdm import tqdm

from dwellsim._base.errors import InputError
from dwellsim.evaluation.folds import FOLDS, Indices, choose_labelled, fold_numbers, share_of
from dwellsim.evaluation.models import build_models
from dwellsim.evaluation.models.base import TrainingData
from dwellsim.evaluation.models.features import segment_labels
from dwellsim.evaluation.options import DEFAULT_ENCODER
from dwellsim.evaluation.report import Evaluation
from dwellsim.evaluation.sources import Source
from dwellsim.har.metrics import Confusion, confusion, f1_by_class, overall_scores
from dwellsim.recording import Recording

Arm = tuple[str, str, str]  # Model, data, label budget.


@dataclass(frozen=True)
class Experiment:
    models: Mapping[str, tuple[str, ...]]  # The label budgets of each.
    sources: Mapping[str, Source | None]
    encoder: str = DEFAULT_ENCODER
    split: str | None = None  # By time, where there are times.
    seeds: int = 3
    min_segments: int = 1


def cross_validate(real: Recording, experiment: Experiment, workers: int = 1) -> Evaluation:
    real = real.switching()
    classes, truth = scored_classes(real, experiment.min_segments)
    if not real.has_times and any("temporal" in model for model in experiment.models):
        raise InputError("the temporal sentences need a recording with times")
    experiment = replace(
        experiment, split=experiment.split or ("time" if real.has_times else "stratified")
    )
    learns = any(experiment.sources.values()) or any(
        set(own) - {"none"} for own in experiment.models.values()
    )
    if not (experiment.models and experiment.sources and learns):
        raise InputError("nothing to evaluate: name a model, and some data or labels for it")
    starts = real.events["segment"].drop_duplicates().index
    is_late = ~real.in_first_half()[starts]
    rounds = list(product(range(experiment.seeds), range(FOLDS)))
    jobs = (
        delayed(_run_fold)(real, classes, truth, experiment, seed, fold) for seed, fold in rounds
    )
    outcomes = Parallel(min(workers, len(rounds)), return_as="generator")(jobs)
    matrices: dict[tuple[Arm, str, int], list[Confusion]] = defaultdict(list)
    progress = tqdm(outcomes, "folds", len(rounds), disable=None)
    for (seed, _), (test, predictions) in zip(rounds, progress, strict=True):
        for arm, predicted in predictions.items():
            late = is_late[test]
            matrices[arm, "whole", seed].append(confusion(truth[test], predicted, len(classes)))
            matrices[arm, "late", seed].append(
                confusion(truth[test][late], predicted[late], len(classes))
            )
    seeds = range(experiment.seeds)
    results = [
        {
            **dict(zip(("model", "data", "labels"), arm, strict=True)),
            **summarise([matrices[arm, "whole", seed] for seed in seeds], classes),
            # Pooled, since a fold may hold little or none of that half.
            "second_half": summarise(
                [[np.sum(matrices[arm, "late", seed], axis=0)] for seed in seeds], classes
            ),
        }
        for arm in dict.fromkeys(arm for arm, _, _ in matrices)
    ]
    segments = dict(zip(classes, np.bincount(truth[truth >= 0]).tolist(), strict=True))
    return Evaluation(experiment.split, FOLDS, experiment.seeds, list(classes), segments, results)


def scored_classes(real: Recording, min_segments: int) -> tuple[tuple[str, ...], Indices]:
    """The classes with enough segments, and each segment's place among them, or -1."""
    labels = segment_labels(real)
    names, counts = np.unique(labels, return_counts=True)
    enough = counts >= min_segments
    if enough.sum() < 2 or counts[enough].sum() < 2 * FOLDS:
        raise InputError(
            f"the recording needs {2 * FOLDS} labelled segments or more, in two classes or more; "
            f"it has {counts[enough].sum()} in {enough.sum()}"
        )
    return tuple(names[enough].tolist()), pd.Index(names[enough]).get_indexer(pd.Index(labels))


def _run_fold(
    real: Recording,
    classes: tuple[str, ...],
    truth: Indices,
    experiment: Experiment,
    seed: int,
    fold: int,
) -> tuple[Indices, dict[Arm, Indices]]:
    scored = np.flatnonzero(truth >= 0)
    test = scored[fold_numbers(truth[scored], experiment.split, seed) == fold]
    # Segments of unscored classes go with the time around them, or they would be left as scraps.
    held_out = np.arange(test.min(), test.max() + 1) if experiment.split == "time" else test
    training = np.setdiff1d(np.arange(len(truth)), held_out)
    own_seed = seed * FOLDS + fold
    # With one label a class, scikit-learn suspects that the classes are a regression's numbers.
    warnings.filterwarnings("ignore", "The number of unique classes")
    predictions = {}
    for added, source in experiment.sources.items():
        data = training_data(real, training, classes, source, own_seed)
        for name, model in build_models(experiment.models, data, experiment.encoder):
            for budget in experiment.models[name]:
                share = share_of(budget)
                labelled = choose_labelled(truth, np.setdiff1d(scored, test), share, own_seed)
                if source or len(labelled):
                    model.fit(labelled, truth[labelled])
                    predictions[name, added, budget] = model.predict(test)
    return test, predictions


def training_data(
    real: Recording, training: Indices, classes: tuple[str, ...], source: Source | None, seed: int
) -> TrainingData:
    """The one place that decides what sources and models get to see."""
    seen = real.select(real.events["segment"].isin(training).to_numpy()).unlabelled()
    cut = replace(real.unlabelled(), events=real.events.drop(columns="label"))
    data = TrainingData(
        cut, training, source(seen, seed).switching() if source else None, classes, seed
    )
    if source and data.synthetic_classes.max() < 0:
        raise InputError("the synthetic data has none of the recording's classes; check --labels")
    return data


def summarise(by_seed: Sequence[Sequence[Confusion]], classes: Sequence[str]) -> dict[str, Any]:
    """Means over folds and seeds; `_sd` is the standard deviation of the seeds' means."""
    scores = [[overall_scores(matrix) for matrix in folds] for folds in by_seed]
    summary: dict[str, Any] = {}
    for name in scores[0][0]:
        means = [np.mean([fold[name] for fold in folds]) for folds in scores]
        summary[name] = round(float(np.mean(means)), 2)
        summary[f"{name}_sd"] = round(float(np.std(means, ddof=1)), 2) if len(means) > 1 else None
    pooled = np.sum([matrix for folds in by_seed for matrix in folds], axis=0)
    summary["f1_by_class"] = dict(zip(classes, f1_by_class(pooled).round(2).tolist(), strict=True))
    summary["confusion"] = pooled.tolist()
    return summary
