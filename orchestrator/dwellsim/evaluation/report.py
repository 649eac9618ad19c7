"""The results of `evaluate` and `compare`, as objects and as text."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from dwellsim.evaluation.statistics import STATISTICS

Result = dict[str, Any]


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` measured. Print it for the tables that the command shows.

    Attributes:
        split: How the folds were cut: "time" or "stratified".
        folds: Their number.
        seeds: How often the whole was repeated.
        classes: The classes that were scored.
        segments: The number of real segments of each.
        results: One for each model, kind of added data and budget of real labels: its `model`,
            `data` and `labels`; its `accuracy`, `macro_f1` and `weighted_f1` in per cent, each with
            an `_sd` over the seeds; `f1_by_class`; `confusion`; and the same for `second_half`.
    """

    split: str | None = None
    folds: int = 0
    seeds: int = 0
    classes: list[str] = field(default_factory=list)
    segments: dict[str, int] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each result, with its overall scores."""
        nested = ["f1_by_class", "confusion", "second_half"]
        return pd.DataFrame(self.results).drop(columns=nested, errors="ignore")

    def __str__(self) -> str:
        return _evaluation_text(self) if self.results else "The recording has no labels to score."


@dataclass(frozen=True)
class Comparison:
    """What `compare` measured. Print it for the tables that the command shows.

    Attributes:
        statistics: For each statistic: its typical `real` and `synthetic` value, the `distance`
            between the two sides, the distance `between_real_halves`, and the `ratio` of those.
        activities: For each class: its count a day, length and event rate on both sides.
        auc: How well a classifier tells the two sides' hours apart, where 0.5 is not at all. It
            needs times, five days on each side and the `har` extra, and is None without them.
        giveaways: The features of an hour that differ most, each with its mean `real` and
            `synthetic` value, and the `auc` that it reaches alone.
    """

    statistics: dict[str, Result]
    activities: dict[str, Result]
    auc: float | None = None
    giveaways: list[Result] = field(default_factory=list)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each statistic."""
        return pd.DataFrame.from_dict(self.statistics, orient="index")

    def __str__(self) -> str:
        return _comparison_text(self)


def _table(rows: list[dict[str, str]]) -> str:
    """Markdown, aligned so that it reads in a terminal too."""
    columns = pd.DataFrame(rows).fillna("")
    cells = [[str(title) for title in columns], *columns.to_numpy().tolist()]
    widths = [max(len(row[n]) for row in cells) for n in range(len(cells[0]))]
    cells.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(map(str.ljust, row, widths)) for row in cells)
    return "\n".join(f"| {line} |" for line in lines)


def _score(result: Result, name: str) -> str:
    spread = result[f"{name}_sd"]
    return f"{result[name]:.1f}" + ("" if spread is None else f" ± {spread:.1f}")


def macro_f1_table(evaluation: Evaluation) -> str:
    rows: dict[tuple[str, str], dict[str, str]] = {}
    # The real-only arm has no zero-shot row, so another arm sets the order.
    for result in sorted(evaluation.results, key=lambda result: result["data"] == "real"):
        rows.setdefault((result["model"], result["labels"]), {})
    for result in evaluation.results:
        late = result["second_half"]["macro_f1"]
        cell = f"{_score(result, 'macro_f1')} ({late:.1f})"
        rows[result["model"], result["labels"]][result["data"]] = cell
    data = dict.fromkeys((result["data"] for result in evaluation.results), "")
    return _table([{"model": m, "real labels": b, **data, **row} for (m, b), row in rows.items()])


def _evaluation_text(evaluation: Evaluation) -> str:
    results, classes = evaluation.results, evaluation.classes
    first, data = results[0]["model"], results[-1]["data"]
    shown = [r for r in results if (r["model"], r["data"]) == (first, data)]
    overall = [
        {"model": r["model"], "data": r["data"], "real labels": r["labels"]}
        | {name: _score(r, name) for name in ("accuracy", "macro_f1", "weighted_f1")}
        for r in results
        if r["labels"] == shown[-1]["labels"]
    ]
    by_class = [
        {"class": name, "segments": str(evaluation.segments[name])}
        | {r["labels"]: f"{r['f1_by_class'][name]:.1f}" for r in shown}
        for name in classes
    ]
    matrix = [
        {"true class": f"{number} {name}"} | {str(n): str(count) for n, count in enumerate(row, 1)}
        for number, (name, row) in enumerate(zip(classes, shown[-1]["confusion"], strict=True), 1)
    ]
    return "\n\n".join(
        [
            f"Macro-F1 by the data added: {evaluation.folds} folds ({evaluation.split}), "
            f"mean ± sd over {evaluation.seeds} seeds. In brackets, the second half alone.\n"
            "The models are given the segments' true boundaries, which a new recording lacks.",
            macro_f1_table(evaluation),
            _table(overall),
            f"F1 by class and real labels: {first} model, {data} data.",
            _table(by_class),
            f"Confusion with real labels {shown[-1]['labels']!r}, summed over folds and seeds.",
            _table(matrix),
        ]
    )


def _number(value: float | str | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def statistics_table(statistics: Result) -> str:
    return _table(
        [
            {"statistic": f"{STATISTICS[name].title} ({STATISTICS[name].unit})"}
            | {key.replace("_", " "): _number(value) for key, value in row.items()}
            for name, row in statistics.items()
        ]
    )


def _comparison_text(comparison: Comparison) -> str:
    activities = [
        {"activity": name} | {key.replace("_", " "): _number(value) for key, value in row.items()}
        for name, row in comparison.activities.items()
    ]
    legend = (
        "Real and synthetic: the median, or a profile's commonest value. Distance: Wasserstein on\n"
        "logs, Jensen-Shannon on profiles. Ratio: to the distance between halves of the real days."
    )
    tables = [statistics_table(comparison.statistics), legend]
    tables += [_table(activities)] if activities else []
    if comparison.auc is None:
        tables.append("No AUC: that needs times, five days on each side and the 'har' extra.")
    else:
        rows = [{key: _number(value) for key, value in row.items()} for row in comparison.giveaways]
        tables += [
            f"A classifier tells the two sides' hours apart with an AUC of {comparison.auc:.2f}, "
            "where 0.5 is not at all.\nThese give the dataset away most:",
            _table(rows),
        ]
    return "\n\n".join(tables)
