"""Scores as text."""

from typing import Any

from dwellsim.har.timeline_scores import SCENARIOS

_SUMMARY = {
    "segments": "Segments",
    "macro_f1": "Macro-F1",
    "weighted_f1": "Weighted F1",
    "resident_macro_f1": "Macro-F1 by resident",
    "right_resident": "Right resident, %",
    "unanswered_seconds": "Seconds unanswered",
}
_MEASURES = ("precision", "recall", "f1")


def score_text(scores: dict[str, Any]) -> str:
    """A column for the time when one resident is at home, and one for when several are."""
    if "classes" not in scores:
        return "Nothing to score: by the labels, nobody was at home."
    scenarios = [scenario for scenario in SCENARIOS if scores["segments"][scenario]]
    by_class = [scores["classes"][scenario] for scenario in scenarios]
    rows = [["", *(heading for s in scenarios for heading in (f"{s}: P", "R", "F1"))]]
    for name in dict.fromkeys(name for classes in by_class for name in classes):
        figures = [classes.get(name, {}).get(m) for classes in by_class for m in _MEASURES]
        rows.append([name, *map(_cell, figures)])
    rows.append([""] * len(rows[0]))
    for key, title in _SUMMARY.items():
        if any(scores[key][s] is not None for s in scenarios):
            rows.append([title, *(c for s in scenarios for c in ("", "", _cell(scores[key][s])))])
    margin = max(len(row[0]) for row in rows)
    lines = (row[0].ljust(margin) + "".join(f"{cell:>10}" for cell in row[1:]) for row in rows)
    text = "\n".join(line.rstrip() for line in lines)
    if "right_cause" in scores:
        text += f"\nEvents put down to the right resident, %: {_cell(scores['right_cause'])}"
    return text


def _cell(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:,}" if isinstance(figure, int) else f"{figure:.1f}"
