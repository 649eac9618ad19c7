"""What synthetic data does for activity recognition in one real home."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from dwellsim._base.errors import InputError, needs_extra, unknown
from dwellsim._base.files import PathLike, writing
from dwellsim._base.yamlfile import split_names
from dwellsim.dataset.reader import Dataset
from dwellsim.evaluation.classes import read_synthetic, with_label_set
from dwellsim.evaluation.folds import share_of
from dwellsim.evaluation.options import BUDGETS, DATA, DEFAULT_ENCODER, MODELS, SPLITS
from dwellsim.evaluation.report import Evaluation
from dwellsim.evaluation.sources import Simulator, fixed
from dwellsim.recording import OTHER, Recording, mend
from dwellsim.recording.labels import LabelSet

_MOST_SEEDS = 100


def evaluate(
    real: PathLike | Recording,
    *,
    sensors: PathLike | None = None,
    timezone: str | None = None,
    labels: PathLike | LabelSet | None = None,
    synthetic: PathLike | Dataset | None = None,
    residents: int | None = None,
    models: str | Sequence[str] = MODELS[:4],
    data: str | Sequence[str] | None = None,
    budgets: str | Sequence[str] | None = None,
    split: str | None = None,
    seeds: int = 3,
    min_segments: int = 1,
    first_half: bool = False,
    encoder: str = DEFAULT_ENCODER,
    workers: int | None = None,
    save: PathLike | None = None,
    force: bool = False,
) -> Evaluation:
    """Cross-validate models on a labelled recording, with and without synthetic data.

    The models are given the true boundaries of the segments, as in the published protocol. This
    needs the `har` extra. A list of names may also be one string with commas.

    Args:
        real: The recording, or its path.
        sensors: A table of `sensor,type,room`, where the recording does not name places.
        timezone: The home's time zone, where the recording's times carry a zone.
        labels: The label set. By default it is worked out from the recording's classes.
        synthetic: Your own dataset or its folder, in place of a twin's data.
        residents: How many people live in the simulated homes.
        models: Any of "default", "trees", "tdost", "tdost-converged", "tdost-temporal" and
            "tdost-temporal-converged".
        data: What to add to the real labels. By default "real" (nothing), "trivial" and "twin".
        budgets: How many real labels to use: "none", "one" a class, a share such as "5%", "all".
        split: "time" or "stratified". By default it is by time, where there are times.
        seeds: How often to repeat the whole with other random draws.
        min_segments: Classes with fewer segments are left out.
        first_half: Whether to leave the recording's second half untouched.
        encoder: The name or folder of the sentence encoder for "tdost".
        workers: How many folds run at once. By default, one for each core.
        save: A file for the default model, trained on everything, for `apply`. With `labels`, the
            recording then needs no labels of its own.
        force: Whether `save` may replace a file that dwellsim did not write.

    Returns:
        The scores of each model with each kind of data and each budget.

    Example:
        >>> options = {"models": "trees", "data": "trivial", "budgets": "none,all", "seeds": 1}
        >>> evaluation = dwellsim.evaluate("recording.csv", workers=1, **options)
        >>> evaluation.table[["data", "labels", "macro_f1"]]
    """
    with needs_extra("har"):
        from dwellsim.evaluation.cross_validation import Experiment, cross_validate
        from dwellsim.evaluation.saved import save_model, train

    by_model = {model: _budgets(model, budgets) for model in _known("model", models, MODELS)}
    usual = "real,trivial" if synthetic else "real,trivial,twin"
    kinds = _known("data", usual if data is None else data, DATA)
    if split not in (None, *SPLITS):
        raise InputError(unknown("split", str(split), SPLITS))
    if not 1 <= seeds <= _MOST_SEEDS:
        raise InputError(f"seeds should be 1 to {_MOST_SEEDS}, not {seeds}")
    with writing(save, reads=[real, sensors, labels, synthetic], force=force):
        recording, label_set = with_label_set(mend(real, sensors, timezone).mended, labels)
        has_labels = recording.classes != [OTHER]
        if label_set is None or not (has_labels or save):
            cause = "has no labels to score against; to train without any, give --labels and --save"
            raise InputError(cause, "the recording" if isinstance(real, Recording) else real)
        recording = recording.halves()[0] if first_half else recording
        simulator = Simulator(label_set, residents)
        sources = {name: simulator.named(name) for name in kinds}
        if synthetic:
            sources["synthetic"] = partial(fixed, read_synthetic(Dataset.of(synthetic), label_set))
        evaluation = Evaluation()
        if has_labels:
            experiment = Experiment(by_model, sources, encoder, split, seeds, min_segments)
            with needs_extra("har"):
                evaluation = cross_validate(recording, experiment, workers or os.cpu_count() or 1)
        if save:
            source = sources.get("synthetic", simulator.twin)
            save_model(train(recording, source, label_set), Path(save))
    return evaluation


def _known(what: str, given: str | Sequence[str], known: Sequence[str]) -> list[str]:
    names = [name.lower() for name in split_names(given)]
    for name in (name for name in names if name not in known):
        raise InputError(unknown(what, name, known))
    return names


def _budgets(model: str, given: str | Sequence[str] | None) -> tuple[str, ...]:
    if given:
        return tuple(sorted({name.lower() for name in split_names(given)}, key=share_of))
    return ("none", "all") if model.startswith("tdost") else BUDGETS
