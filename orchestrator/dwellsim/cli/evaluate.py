import json
import os
from pathlib import Path
from typing import Any

import click

from dwellsim._base.errors import InputError, needs_extra, unknown
from dwellsim.cli._options import json_option, writes
from dwellsim.cli._recording import labels_option, load_labelled, recording_options

MODELS = (
    *("default", "trees", "tdost", "tdost-converged"),
    *("tdost-temporal", "tdost-temporal-converged"),
)
DATA = (
    *("real", "trivial", "twin", "twin-unfitted", "twin-radius", "generic", "generic-radius"),
    *("vary-nothing", "vary-homes", "vary-homes-days", "vary-homes-days-personas"),
)


@click.command("evaluate")
@click.argument("real", type=Path)
@recording_options
@labels_option("worked out from the recording's classes")
@click.option("--synthetic", type=Path, metavar="DIR", help="Your dataset, in place of a twin's.")
@click.option("--residents", type=click.IntRange(1, 4), help="People in the simulated homes.")
@click.option(
    "--models",
    default=",".join(MODELS[:4]),
    show_default=True,
    help=f"Any of {', '.join(MODELS)}.",
)
@click.option("--data", help=f"Any of {', '.join(DATA)}.  [default: real,trivial,twin]")
@click.option(
    "--budgets", help="How many real labels.  [default: none,one,5%,all; for tdost, none,all]"
)
@click.option(
    "--split",
    type=click.Choice(["stratified", "time"]),
    help="[default: time, or stratified where the recording has no times]",
)
@click.option("--seeds", type=click.IntRange(1, 100), default=3, show_default=True)
@click.option("--min-segments", type=click.IntRange(1), default=1, help="Leave out rarer classes.")
@click.option("--first-half", is_flag=True, help="Leave the recording's second half untouched.")
@click.option(
    "--encoder",
    metavar="MODEL",
    default="sentence-transformers/all-distilroberta-v1",
    show_default=True,
    help="The sentence encoder for tdost: a name or a folder.",
)
@click.option("--workers", type=click.IntRange(1), help="Folds at once.  [default: one a core]")
@click.option("--save", type=Path, metavar="MODEL", help="Also train on everything, for `apply`.")
@json_option
@writes("save")
def command(
    real: Path,
    sensors: Path | None,
    timezone: str | None,
    labels: str | None,
    synthetic: Path | None,
    residents: int | None,
    models: str,
    data: str | None,
    budgets: str | None,
    first_half: bool,
    workers: int | None,
    save: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Measure what synthetic data does for activity recognition in a real home."""
    from functools import partial

    with needs_extra("har"):
        from dwellsim.dataset.reader import Dataset
        from dwellsim.evaluation.evaluation import Plan, evaluate
        from dwellsim.evaluation.report import evaluation_text
        from dwellsim.evaluation.saved import save_model, train
        from dwellsim.evaluation.sources import Simulator, fixed
        from dwellsim.evaluation.synthetic import read_synthetic
        from dwellsim.recording import OTHER

    by_model = {model: _budgets(model, budgets) for model in _names("model", models, MODELS)}
    usual = "real,trivial" if synthetic else "real,trivial,twin"
    kinds = _names("data", usual if data is None else data, DATA)
    recording, label_set = load_labelled(real, sensors, timezone, labels)
    has_labels = recording.classes != [OTHER]
    if label_set is None or not (has_labels or save):
        cause = "has no labels to score against; to train without any, give --labels and --save"
        raise InputError(cause, real)
    recording = recording.halves()[0] if first_half else recording
    simulator = Simulator(label_set, residents)
    sources = {name: simulator.named(name) for name in kinds}
    if synthetic:
        sources["synthetic"] = partial(fixed, read_synthetic(Dataset(synthetic), label_set))
    if has_labels:
        plan = Plan(by_model, sources, **settings)
        with needs_extra("har"):
            report = evaluate(recording, plan, workers or os.cpu_count() or 1)
        click.echo(json.dumps(report) if as_json else evaluation_text(report))
    elif as_json:
        click.echo(json.dumps({"results": []}))
    if save:
        source = sources.get("synthetic", simulator.twin)
        save_model(train(recording, source, label_set), save)
        click.echo(f"Saved the default model as {save}", err=True)


def _names(what: str, text: str, known: tuple[str, ...]) -> list[str]:
    names = [name.strip().lower() for name in text.split(",") if name.strip()]
    for name in (name for name in names if name not in known):
        raise InputError(unknown(what, name, known))
    return names


def _budgets(model: str, text: str | None) -> tuple[str, ...]:
    from dwellsim.evaluation.folds import BUDGETS, share_of

    if text:
        return tuple(sorted({part.strip().lower() for part in text.split(",")}, key=share_of))
    return ("none", "all") if model.startswith("tdost") else BUDGETS
