"""Cross-validation of each model with each kind of added data, at each budget of real labels."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from tqdm import tqdm

from dwellsim._base.errors import InputError
from dwellsim.evaluation.features import segment_labels
from dwellsim.evaluation.folds import FOLDS, Indices, choose_labelled, fold_numbers, share_of
from dwellsim.evaluation.lesson import Lesson
from dwellsim.evaluation.recogniser import Learner
from dwellsim.evaluation.trees import Trees
from dwellsim.evaluation.vocabulary import in_vocabulary_of
from dwellsim.har.metrics import Confusion, confusion, f1_by_class, overall_scores
from dwellsim.recording import Recording

# Makes labelled data from the training folds, without labels or segments, and a seed.
Source = Callable[[Recording, int], Recording]
# From some real segments, their classes and the segments to test, to those segments' classes.
Predictor = Callable[[Indices, Indices, Indices], Indices]
Arm = tuple[str, str, str]  # Model, data, label budget.

REAL_ONLY = "real"


@dataclass(frozen=True)
class Plan:
    models: Mapping[str, tuple[str, ...]]  # The label budgets of each.
    sources: Mapping[str, Source | None]
    encoder: str
    split: str | None = None  # By time, where there are times.
    seeds: int = 3
    min_segments: int = 1


def evaluate(real: Recording, plan: Plan, workers: int = 1) -> dict[str, Any]:
    real = real.switching()
    classes, truth = scored_classes(real, plan.min_segments)
    if not real.has_times and any("temporal" in model for model in plan.models):
        raise InputError("the temporal sentences need a recording with times")
    plan = replace(plan, split=plan.split or ("time" if real.has_times else "stratified"))
    learns = any(plan.sources.values()) or any(set(own) - {"none"} for own in plan.models.values())
    if not (plan.models and plan.sources and learns):
        raise InputError("nothing to evaluate: name a model, and some data or labels for it")
    starts = real.events["segment"].drop_duplicates().index
    is_late = ~real.in_first_half()[starts]
    rounds = list(product(range(plan.seeds), range(FOLDS)))
    jobs = (delayed(_run_fold)(real, classes, truth, plan, seed, fold) for seed, fold in rounds)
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
    seeds = range(plan.seeds)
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
    settings = {"split": plan.split, "folds": FOLDS, "seeds": plan.seeds}
    return {**settings, "classes": list(classes), "segments": segments, "results": results}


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
    real: Recording, classes: tuple[str, ...], truth: Indices, plan: Plan, seed: int, fold: int
) -> tuple[Indices, dict[Arm, Indices]]:
    scored = np.flatnonzero(truth >= 0)
    test = scored[fold_numbers(truth[scored], plan.split, seed) == fold]
    training = np.setdiff1d(np.arange(len(truth)), test)
    own_seed = seed * FOLDS + fold
    # With one label a class, scikit-learn suspects that the classes are a regression's numbers.
    warnings.filterwarnings("ignore", "The number of unique classes")
    predictions = {}
    for data, source in plan.sources.items():
        lesson = make_lesson(real, training, classes, source, own_seed)
        for model, predict in _predictors(lesson, plan):
            for budget in plan.models[model]:
                share = share_of(budget)
                labelled = choose_labelled(truth, np.setdiff1d(scored, test), share, own_seed)
                if source or len(labelled):
                    predictions[model, data, budget] = predict(labelled, truth[labelled], test)
    return test, predictions


def make_lesson(
    real: Recording, training: Indices, classes: tuple[str, ...], source: Source | None, seed: int
) -> Lesson:
    """The one place that decides what sources and models get to see."""
    seen = real.select(real.events["segment"].isin(training).to_numpy()).unlabelled()
    cut = replace(real.unlabelled(), events=real.events.drop(columns="label"))
    lesson = Lesson(
        cut, training, source(seen, seed).switching() if source else None, classes, seed
    )
    if source and lesson.synthetic_classes.max() < 0:
        raise InputError("the synthetic data has none of the recording's classes; check --labels")
    return lesson


def _predictors(lesson: Lesson, plan: Plan) -> Iterator[tuple[str, Predictor]]:
    by_sensor = lesson
    if lesson.synthetic and {"default", "trees"} & set(plan.models):
        translated = in_vocabulary_of(lesson.real.sensors, lesson.synthetic, lesson.seed)
        by_sensor = replace(lesson, synthetic=translated)
    if "default" in plan.models:
        yield "default", Learner(by_sensor).predict
    if "trees" in plan.models:
        yield "trees", Trees(by_sensor).predict
    for name in ("tdost", "tdost-temporal"):
        if wanted := {name, f"{name}-converged"} & set(plan.models):
            from dwellsim.evaluation import tdost  # Loading torch takes seconds.

            network = tdost.Tdost.prepare(lesson, plan.encoder, temporal="temporal" in name)
            for model in sorted(wanted):
                schedule = tdost.PAPER if model == name else tdost.CONVERGED
                yield model, partial(network.predict, schedule=schedule)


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
