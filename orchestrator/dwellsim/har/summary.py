"""A row for each resident and day, from a timeline in any label set."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.errors import InputError
from dwellsim._base.files import PathLike, without_formula, write_file, writing
from dwellsim.dataset.manifest import is_dataset
from dwellsim.dataset.reader import Dataset
from dwellsim.har.departures import flags
from dwellsim.recording import NO_DATA, Recording, Timeline, read_timeline
from dwellsim.recording.labels import activity_like, load_label_set
from dwellsim.recording.names import words

MAX_DAYS = 36_600
ENOUGH_DATA = 0.9  # The share of a day without which its totals are unknown.
_LONGEST_UNLABELLED = 12 * HOUR  # A longer hole in a timeline is time without data.

Spans = NDArray[np.int64]  # A row of a start and an end, in milliseconds, for each.


def summarize(
    source: Timeline | Dataset | Recording | PathLike,
    out: PathLike | None = None,
    timezone: str | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Sum up each resident's days, and flag those that depart from their own earlier weeks.

    Args:
        source: A timeline in any label set, or a dataset or a labelled recording for its true
            activities, or the path of a timeline or a dataset.
        out: A CSV file to write the table to.
        timezone: The home's, such as "Europe/Berlin". It is needed where times carry a zone.
        force: Replace `out` even if dwellsim did not write it.

    Returns:
        A table of `episode`, `resident`, `date`, `sleep_minutes`, `bedtime`, `rising`,
        `night_trips`, `bathroom_visits`, `showers`, `meals`, `away_minutes`, `coverage` and
        `flags`. Totals run from midnight to midnight. `bedtime` is that evening's, and `rising` and
        `night_trips` are of the night before. `coverage` is the share of the day with data, and
        below 0.9 the totals are NaN. `flags` is text, such as "meals low, showers falling".

    Example:
        >>> days = dwellsim.summarize("homes")
        >>> days["coverage"].tolist()
        [1.0, 1.0, 1.0]
    """
    with writing(out, reads=[source], force=force):
        parts = [
            _days(own).assign(episode=own["episode"].iloc[0], resident=own["resident"].iloc[0])
            for timeline in _timelines(source, timezone)
            for _, own in timeline.groupby(["episode", "resident"])
        ]
        if not parts:
            raise InputError("there are no activities to summarize")
        days = pd.concat(parts, ignore_index=True)
        days = days[[*days.columns[-2:], *days.columns[:-2]]]
        if out:
            table = days.assign(resident=days["resident"].map(without_formula))
            table["date"] = days["date"].dt.date
            write_file(
                out, table.to_csv(index=False, date_format="%Y-%m-%d %H:%M", float_format="%g")
            )
    return days


def _timelines(
    source: Timeline | Dataset | Recording | PathLike, timezone: str | None
) -> Iterator[Timeline]:
    if isinstance(source, Recording):
        yield read_timeline(source.activities)
    elif isinstance(source, pd.DataFrame) or not (
        isinstance(source, Dataset) or is_dataset(source)
    ):
        yield read_timeline(source, timezone)
    else:
        dataset = Dataset.of(source)
        for number in dataset.episodes:  # Without the visitors.
            spans, people = dataset.table("activities", number), dataset.episode(number).people
            yield read_timeline(spans[spans["resident"].isin([person.name for person in people])])


@cache
def _class_of(name: str) -> str:
    """Its class in `adl`, or "" for none. The way in and out have their own."""
    adl, plain = load_label_set("adl"), words(name).replace(" ", "_")
    if plain in (*adl.classes, NO_DATA):
        return plain
    if (like := activity_like(name)) in ("leave_home", "enter_home"):
        return like
    return next(
        (own for own, rules in adl.classes.items() if any(r.among([like]) for r in rules)), ""
    )


def _days(timeline: Timeline) -> pd.DataFrame:
    """One resident's."""
    timeline = timeline.sort_values("start", kind="stable")
    spans = timeline[["start", "end"]].to_numpy("M8[ms]").astype(np.int64)
    names = timeline["activity"].map(_class_of).to_numpy(str)
    # Some label sets mark only the leaving and the coming back.
    is_out = np.flatnonzero((names[:-1] == "leave_home") & (names[1:] == "enter_home"))
    spans[is_out, 1] = spans[is_out + 1, 0]
    names[np.isin(names, ["leave_home", "enter_home"])] = "away"
    first, last = spans.min() // DAY, max(spans.max() - 1, spans.min()) // DAY
    if last - first >= MAX_DAYS:
        raise InputError(f"the timeline covers more than the limit of {MAX_DAYS:,} days")
    midnights = np.arange(first, last + 2) * DAY
    known = _bouts(spans, _LONGEST_UNLABELLED)
    unknown = _bouts(spans[names == NO_DATA], 0)
    coverage = (_time_in(known, midnights) - _time_in(unknown, midnights)) / DAY
    visits = _bouts(spans[names == "toileting"], 5 * MINUTE)
    meals = _bouts(spans[names == "eating"], 30 * MINUTE)
    totals = {
        "sleep_minutes": _time_in(_bouts(spans[names == "sleeping"], 0), midnights) / MINUTE,
        "bathroom_visits": _begun(visits, midnights),
        "showers": _begun(_bouts(spans[names == "bathing"], 30 * MINUTE), midnights),
        "meals": _begun(meals[meals[:, 1] - meals[:, 0] >= 2 * MINUTE], midnights),
        "away_minutes": _time_in(_bouts(spans[names == "away"], 0), midnights) / MINUTE,
    }
    days = pd.DataFrame(totals, dtype=float).round().where(pd.Series(coverage >= ENOUGH_DATA))
    if (coverage >= ENOUGH_DATA).sum() >= 7:  # Never, in a week, means that nothing tells it.
        days = days.mask(
            days.eq(0)
            & ~days.any()
            & days.columns.isin(["sleep_minutes", "bathroom_visits", "showers", "meals"])
        )
    edges = np.concatenate([known.ravel(), unknown.ravel()])
    nights = _nights(_bouts(spans[names == "sleeping"], 90 * MINUTE), visits, np.sort(edges))
    nights = nights.reindex(range(first - 1, last + 1))
    days.insert(0, "date", midnights[:-1].astype("M8[ms]"))
    days.insert(2, "bedtime", nights["bedtime"].to_numpy()[1:])
    days.insert(3, "rising", nights["rising"].to_numpy()[:-1])
    days.insert(4, "night_trips", nights["trips"].to_numpy()[:-1] if len(visits) else np.nan)
    days["coverage"] = coverage.round(3)
    return days.assign(flags=flags(days))


def _nights(sleeps: Spans, visits: Spans, edges: NDArray[np.int64]) -> pd.DataFrame:
    """The longest sleep from each noon to the next, by the number of the day of that first noon.

    Where the data begin or end, at `edges`, a sleep may have been longer.
    """
    start, end = sleeps[sleeps[:, 1] - sleeps[:, 0] >= 2 * HOUR].T

    def is_clear(since: Any, until: Any) -> Any:
        return edges.searchsorted(since - MINUTE) == edges.searchsorted(until + MINUTE, "right")

    trips = visits[:, 0].searchsorted(end) - visits[:, 0].searchsorted(start)
    nights = pd.DataFrame(
        {
            "bedtime": pd.Series(start.astype("M8[ms]")).where(is_clear(start, start)),
            "rising": pd.Series(end.astype("M8[ms]")).where(is_clear(end, end)),
            "trips": pd.Series(trips, dtype=float).where(is_clear(start, end)),
        }
    ).set_axis(((start + end) // 2 - 12 * HOUR) // DAY)
    nights = nights.iloc[np.argsort(end - start)]
    return nights[~nights.index.duplicated(keep="last")]


def _bouts(spans: Spans, pause: int) -> Spans:
    """Join spans, in order of their starts, that overlap or that less than `pause` parts."""
    ends = np.maximum.accumulate(spans[:, 1])
    is_first = np.append(True, spans[1:, 0] - ends[:-1] >= max(pause, 1))[: len(spans)]
    return np.column_stack([spans[is_first, 0], ends[np.roll(is_first, -1)]])


def _time_in(bouts: Spans, midnights: NDArray[np.int64]) -> NDArray[np.float64]:
    if not len(bouts):
        return np.zeros(len(midnights) - 1)
    so_far = np.append(0, np.cumsum(bouts[:, 1] - bouts[:, 0])).repeat(2)[1:-1]
    return np.asarray(np.diff(np.interp(midnights, bouts.ravel(), so_far)))


def _begun(bouts: Spans, midnights: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.diff(bouts[:, 0].searchsorted(midnights))
