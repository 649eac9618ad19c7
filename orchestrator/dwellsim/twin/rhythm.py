"""A household's daily rhythm, as far as a timed recording shows it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim.behaviour.territory import PRIVATE_ROOMS
from dwellsim.twin.rooms import Space
from dwellsim.twin.signals import REST_MINUTES, Signals, hour_of_day

_NIGHT_ROOMS = ("bedroom", "bathroom", "toilet", "hall", "stairs", "storage", "studio")
_DAY_BEGINS = 4  # Hours after midnight.
_EVENING_BEGINS = 17
_STEP = 0.25  # Hours.
_ABSENCE_MINUTES = 10
_LEAVING = np.timedelta64(20, "s")  # For which other sensors may fire after an exit.
_WORKDAY_HOURS = 5
_FEWEST = 3  # Observations that make a habit.


@dataclass(frozen=True)
class Rhythm:
    """Times are hours from midnight, and counts are for a day. NaN where nothing was seen."""

    wakes: float
    bedtime: float
    lunch: float
    dinner: float
    irregularity: float  # Minutes.
    outings: float
    outing_minutes: float
    night_trips: float
    stirrings: float  # Spells of movement in the night.
    rests: float  # Silences by day, with someone at home.
    work_hours: tuple[float, float] | None


def observe_rhythm(
    signals: Signals, spaces: list[Space], exits: list[str], is_sparse: bool
) -> Rhythm:
    """`exits` are the sensors that fire as someone goes out."""

    def is_in(*kinds: str) -> Array:
        return signals.is_in(*(space.name for space in spaces if space.kind in kinds))

    is_exit = np.isin(signals.names, exits)[signals.fired]
    latest_exit = signals.times[np.maximum.accumulate(np.arange(len(is_exit)) * is_exit)]
    at_the_door = is_exit.cumsum().astype(bool) & (signals.times - latest_exit <= _LEAVING)
    shifted = signals.times - np.timedelta64(_DAY_BEGINS, "h")
    firings = pd.DataFrame(
        {"day": shifted.astype("datetime64[D]"), "hour": hour_of_day(shifted) + _DAY_BEGINS}
    )
    days, minutes = signals.days, signals.pauses
    # A little movement at either end of the day is a trip in the night, not the day itself.
    by_day = firings[~is_in(*_NIGHT_ROOMS)]
    spells = by_day.groupby(["day", by_day["hour"] // _STEP])["hour"].agg(["size", "mean"])
    up = spells["mean"][spells["size"] >= min(3, spells["size"].median())].groupby("day")
    starts = up.quantile(0.03)
    if is_sparse:  # An evening on the sofa leaves no trace, but the night is the longest silence.
        longest = pd.Series(minutes * ~at_the_door).groupby(firings["day"]).idxmax()
        bedtime = _median(firings["hour"][longest])
    else:
        bedtime = _bedtime(by_day)
    is_night = (firings["hour"] < starts.median() - 1) | (firings["hour"] > bedtime + 1.5)
    trips = signals.times[is_in(*PRIVATE_ROOMS) & is_night.to_numpy()]
    cooking = firings["hour"][is_in("kitchen")]

    left = np.flatnonzero((minutes > _ABSENCE_MINUTES) & at_the_door)
    is_weekday = np.is_busday(signals.times[left].astype("datetime64[D]"))
    at_work = is_weekday & (minutes[left] > 60 * _WORKDAY_HOURS) & (minutes[left] < 60 * 14)
    work_hours = None
    if at_work.sum() > 0.4 * days and at_work.sum() >= _FEWEST:
        leaves, returns = (hour_of_day(signals.times[left[at_work] + n]) for n in (0, 1))
        work_hours, left = (_median(leaves), _median(returns)), left[~at_work]
    return Rhythm(
        wakes=_median(starts),
        bedtime=bedtime,
        lunch=_median(cooking[cooking.between(11, 15)]),
        dinner=_median(cooking[cooking.between(16.5, 22)]),
        irregularity=90 * _median((starts - starts.median()).abs()),
        outings=len(left) / days if exits else np.nan,
        outing_minutes=_median(minutes[left]),
        night_trips=(len(trips) and 1 + (np.diff(trips) > np.timedelta64(20, "m")).sum()) / days,
        stirrings=float((is_night & (minutes > REST_MINUTES)).sum() / days),
        rests=float((~is_night & (minutes > REST_MINUTES) & ~at_the_door).sum() / days),
        work_hours=work_hours,
    )


def _bedtime(by_day: pd.DataFrame) -> float:
    """When the living rooms go from their evening's use to their night's, over all the days.

    On any one day, a trip through them in the night would look like the end of a late evening.
    """
    if by_day["day"].nunique() < _FEWEST:
        return np.nan
    hours = np.arange(_EVENING_BEGINS, _DAY_BEGINS + 24, _STEP)
    days_up = by_day.groupby(by_day["hour"] // _STEP * _STEP)["day"].nunique()
    use = days_up.reindex(hours, fill_value=0).to_numpy()
    evening, night = use[hours < _EVENING_BEGINS + 4].mean(), np.median(use[hours >= 24])
    return float(hours[(use - night - 0.4 * (evening - night)).cumsum().argmax()] + _STEP)


def _median(values: Array | pd.Series) -> float:
    return float(np.median(values)) if len(values) >= _FEWEST else np.nan
