"""A resident's hours, outings and meals, read off the timeline that the recogniser gives."""

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY, HOUR, MINUTE, clock_text
from dwellsim._base.compiled import Array
from dwellsim.recording.timeline import NO_DATA, Timeline
from dwellsim.twin.floor_plan import Entry

_FEWEST = 3  # Observations that make a habit. With fewer, its key is left open.
_MEALS = {"breakfast": (4, 11), "lunch": (11, 16), "dinner": (16, 23)}  # Between these hours.
_RARE = 0.4  # Of the days, on which a meal is cooked.


def read_habits(timeline: Timeline) -> Entry:
    """Keys of a persona, from one resident's spans in the label set `adl`."""
    recorded = timeline[timeline["activity"] != NO_DATA]
    days = max((recorded["end"] - recorded["start"]).sum() / pd.Timedelta(days=1), 1)
    nights = _spells(timeline, "sleeping", pause=90, least=180)
    return (
        _sleep(nights, _spells(timeline, "toileting", 10, 0))
        | _outings(timeline, days)
        | _meals(timeline, days)
    )


def _sleep(nights: pd.DataFrame, toilet: pd.DataFrame) -> Entry:
    if len(nights) < _FEWEST:
        return {}
    wakes, late = _usual_hour(nights["end"])
    is_weekend = (nights["end"].dt.day_of_week >= 5).to_numpy()
    lie_in = (
        np.median(late[is_weekend]) - np.median(late[~is_weekend])
        if min(is_weekend.sum(), (~is_weekend).sum()) >= _FEWEST
        else 0
    )
    begun, over = (
        nights[edge].sort_values().searchsorted(toilet["start"]) for edge in ("start", "end")
    )
    trips = np.count_nonzero(np.greater(begun, over))
    return {
        "wakes": _clock(wakes),
        "bedtime": _clock(_usual_hour(nights["start"])[0]),
        "weekend_lie_in": float(np.clip(60 * lie_in, 0, 180)),
        "irregularity": float(np.clip(60 * 1.48 * np.median(np.abs(late)), 15, 120)),
        "night_trips": float(np.clip(trips / len(nights), 0.2, 6)),
    }


def _outings(timeline: Timeline, days: float) -> Entry:
    away = _spells(timeline, "away", pause=3, least=10)
    if len(away) < _FEWEST:
        return {}
    is_overnight = (away["start"] - pd.Timedelta(hours=4)).dt.date < (
        away["end"] - pd.Timedelta(hours=4)
    ).dt.date
    is_work = (away["start"].dt.day_of_week < 5) & away["minutes"].between(300, 840)
    habits: Entry = {}
    if is_work.sum() >= max(0.35 * days, _FEWEST):
        hours = [_clock(_usual_hour(away[edge][is_work])[0]) for edge in ("start", "end")]
        habits = {"works": "away", "work_hours": hours}
        away, is_overnight = away[~is_work], is_overnight[~is_work]
    is_a_night_away = is_overnight & (away["minutes"] > 480)
    if is_a_night_away.any():
        nights = np.ceil(away["minutes"][is_a_night_away] / 1440).sum()
        habits["nights_away"] = float(min(nights / days, 0.5))
    if len(outings := away["minutes"][~is_a_night_away]):
        habits["outing_minutes"] = float(np.clip(outings.mean() / 1.15, 10, 600))  # As a median.
    return habits | {"outings": float(np.clip(len(outings) / days, 0.2, 8))}


def _meals(timeline: Timeline, days: float) -> Entry:
    cooking, habits = _spells(timeline, "cooking", pause=20, least=3), Entry(likes={})
    if len(cooking) < _FEWEST:
        return {}
    hours = cooking["end"].dt.hour
    for meal, (opens, closes) in _MEALS.items():
        ends = cooking["end"][(hours >= opens) & (hours < closes)]
        if meal != "breakfast" and len(ends) >= _FEWEST:
            habits[meal] = _clock(_usual_hour(ends)[0])
        # Meals that fall while someone is out are skipped anyway, so only a rare one is made rarer.
        if (share := ends.dt.date.nunique() / days) < _RARE:
            habits["likes"][f"cook_{meal}"] = max(share / _RARE, 0.3)
    return habits


def _spells(timeline: Timeline, activity: str, pause: float, least: float) -> pd.DataFrame:
    """Its spans, joined over pauses of so many minutes, that then last at least `least` minutes."""
    spans = timeline[timeline["activity"] == activity]
    is_new = ~(spans["start"] - spans["end"].shift()).between(
        pd.Timedelta(0), pd.Timedelta(minutes=pause)
    )
    spells = spans.groupby(is_new.cumsum()).agg(start=("start", "first"), end=("end", "last"))
    spells["minutes"] = (spells["end"] - spells["start"]).to_numpy("m8[s]").astype(float) / 60
    return spells[spells["minutes"] >= least]


def _usual_hour(times: pd.Series) -> tuple[float, Array]:
    """The median round the clock, and how many hours after it each time is."""
    hours = ((times - times.dt.normalize()) / pd.Timedelta(hours=1)).to_numpy()
    middle = np.angle(np.exp(2j * np.pi * hours / 24).mean()) * 24 / (2 * np.pi)
    late = (hours - middle + 12) % 24 - 12
    return float(middle + np.median(late)), late - np.median(late)


def _clock(hour: float) -> str:
    return clock_text(round(hour * HOUR / (5 * MINUTE)) * 5 * MINUTE % DAY)
