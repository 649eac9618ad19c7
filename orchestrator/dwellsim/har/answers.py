"""Reading what a user's system said: alarms, or predicted activities."""

from collections.abc import Collection, Iterable
from pathlib import Path

import pandas as pd

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import read_text
from dwellsim.dataset.reader import Dataset
from dwellsim.recording.names import words
from dwellsim.recording.table import read_table, require_filled
from dwellsim.recording.times import parse_times

MAX_MEGABYTES = 200

_DAY = pd.Timedelta(days=1)
_MIDNIGHT = r"[ T]24:00(?::00)?$"

_TITLES = {
    "episode": ("episode",),
    "start": ("time", "start", "timestamp", "datetime", "date time", "start time", "alarm time"),
    "end": ("end", "end time"),
    "date": ("date",),
    "activity": ("activity", "prediction", "predicted", "class"),
    "label": ("label",),  # Either an activity, or what an alarm is about.
    "alarm": ("alarm", "incident", "alert"),
}


def episode_times(dataset: Dataset) -> pd.DataFrame:
    return dataset.table("episodes", columns=["episode", "start", "end"]).set_index("episode")


def read_answers(
    path: Path, dataset: Dataset, incidents: Collection[str], timezone: str | None = None
) -> pd.DataFrame:
    """`episode` and `start`, indexed by line. Predictions also have `end` and `activity`.

    Alarms have `about`: the one of `incidents` that each names, or else an empty text.
    """
    table = read_table(read_text(path, MAX_MEGABYTES), path, _TITLES, ["start"])
    if table is None:
        raise InputError("needs a header with a `time` or `start` column", path)
    require_filled(table, path, *table.columns.drop("alarm", errors="ignore"))
    bounds = episode_times(dataset)
    answers = pd.DataFrame({"episode": _episodes(table, bounds.index, path)})
    opens, closes = (answers["episode"].map(bounds[edge]) for edge in ("start", "end"))
    for edge in {"start", "end"} & {*table}:
        texts = table["date"] + " " + table[edge] if "date" in table else table[edge]
        next_day = texts.str.contains(_MIDNIGHT)
        texts = texts.str.replace(_MIDNIGHT, " 00:00", regex=True)
        times = parse_times(texts, path, timezone) if len(texts) else opens
        answers[edge] = times.mask(next_day, times + _DAY)
    if "date" in table and "end" in table:  # The date is the start's, so the row crosses midnight.
        answers["end"] = answers["end"].mask(
            answers["end"] < answers["start"], answers["end"] + _DAY
        )
    for line in answers.index[(answers["start"] < opens) | (answers["start"] > closes)]:
        cause = f"is outside its episode, which runs from {opens[line]} to {closes[line]}"
        raise InputError(f"{answers['start'][line]} {cause}", path, line)
    title = next((name for name in ("activity", "alarm", "label") if name in table), None)
    names = table[title] if title else pd.Series("", table.index)
    about = names.map(dict.fromkeys(names.unique(), "") | spellings(names.unique(), incidents))
    if _are_alarms(title, names, about != "", "end" in table):
        return answers[["episode", "start"]].assign(about=about)
    if "end" not in answers:  # Each holds until the next.
        in_order = answers.sort_values("start", kind="stable")
        answers["end"] = in_order.groupby("episode")["start"].shift(-1)
    for line in answers.index[answers["end"] < answers["start"]]:
        raise InputError("it ends before it starts", path, line)
    end = answers["end"].where(answers["end"] < closes, closes)
    return answers.assign(activity=names, end=end)


def _are_alarms(title: str | None, names: pd.Series, is_incident: pd.Series, spans: bool) -> bool:
    """Rows that only name incidents are alarms, and so are moments that all have one label."""
    if title == "activity":
        return not spans and len(names) > 0 and bool(is_incident.all())
    return title != "label" or bool(is_incident.all()) or (not spans and names.nunique() == 1)


def spellings(names: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """The spelling in `known` of each name that is there, whatever its case and spacing."""
    by_words = {words(name): name for name in known}
    return {name: by_words[words(name)] for name in names if words(name) in by_words}


def spelled_as(names: pd.Series, known: Collection[str], path: Path, hint: str) -> pd.Series:
    spelled = names.map(spellings(names.unique(), known))
    for line, name in names[spelled.isna()].items():
        raise InputError(unknown("activity", name, known) + hint, path, int(str(line)))
    return spelled


def _episodes(table: pd.DataFrame, known: pd.Index, path: Path) -> pd.Series:
    if "episode" not in table:
        if len(known) > 1:
            raise InputError(f"needs an `episode` column: the dataset has {len(known)}", path)
        return pd.Series(known[0], index=table.index)
    numbers = pd.to_numeric(table["episode"], errors="coerce")
    for line in table.index[~numbers.isin(known)]:
        raise InputError(f"the dataset has no episode {table['episode'][line][:20]!r}", path, line)
    return numbers.astype(int)
