"""Flags for the days and trends that depart from a person's own earlier weeks.

A flag uses no later day. The limits were set on simulated homes, by benchmarks/summary_flags.py.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd


class _Measure(NamedTuple):
    spread: float  # The least standard deviation that a day is taken to have.
    day: dict[str, float]  # The directions in which a day is flagged, and how many deviations out.
    trend: tuple[str, ...]  # The directions in which a trend is.
    decline: int  # The way in which it moves as health fails.


# More visits may be an infection that cannot wait, so they get most of the false flags.
_MEASURES = {
    "sleep_minutes": _Measure(40, {"high": 5, "low": 5}, ("rising", "falling"), 1),
    "night_trips": _Measure(0.6, {"high": 4}, ("rising",), 1),
    "bathroom_visits": _Measure(1.5, {"high": 2.55}, ("rising",), 0),
    "showers": _Measure(0.35, {}, ("falling",), -1),
    "meals": _Measure(0.5, {"low": 4.5}, ("falling",), -1),
    "away_minutes": _Measure(45, {}, ("falling",), -1),
}
_SIGNS = {"high": 1, "rising": 1, "low": -1, "falling": -1}
_USUAL_DAYS, _FEWEST_DAYS = 28, 7
_RECENT_DAYS, _EARLIER_DAYS = 14, 84
_TREND_LIMIT = 3.2  # Standard errors.
_MOSTLY_OUT = 16 * 60  # Minutes away, above which a day says nothing of life at home.


def flags(days: pd.DataFrame) -> pd.Series:
    """For one resident's consecutive days, texts such as "bathroom_visits high, meals falling"."""
    at_home = ~(days["away_minutes"] > _MOSTLY_OUT)
    found, trends = {}, {}
    for name, measure in _MEASURES.items():
        values = days[name].where(at_home)
        daily = values
        if name == "bathroom_visits":  # A visit by night says more than one by day.
            daily = values + 2 * days["night_trips"].ffill().fillna(0)
        for word, limit in measure.day.items():
            found[f"{name} {word}"] = _excess(_SIGNS[word] * daily, measure.spread) > limit
        trends[name] = _trend(values, measure.spread)
        for word in measure.trend:
            found[f"{name} {word}"] = _SIGNS[word] * trends[name] > _TREND_LIMIT
    # Several small changes for the worse are as unlikely as one large one.
    signs = pd.DataFrame(
        {name: m.decline * trends[name] for name, m in _MEASURES.items() if m.decline}
    )
    found["decline"] = (
        signs.sum(axis="columns") / np.sqrt(signs.count(axis="columns")) > _TREND_LIMIT
    )
    table = pd.DataFrame(found)
    return pd.Series([", ".join(table.columns[row]) for row in table.to_numpy()], days.index, "str")


def _excess(values: pd.Series, least_spread: float) -> pd.Series:
    """By how many deviations each day, or it and the day before, is above the weeks before them."""
    scores = []
    for length in (1, 2):
        usual = values.shift(length).rolling(_USUAL_DAYS, _FEWEST_DAYS)
        spread = np.maximum(usual.std(), least_spread) * np.sqrt(1 / length + 3 / usual.count())
        scores.append((values.rolling(length).mean() - usual.median()) / spread)
    # An ordinary day is not flagged for the sake of the one before.
    return pd.Series(np.fmax(scores[0], scores[1].where(scores[0] > 1)), values.index)


def _trend(values: pd.Series, least_spread: float) -> pd.Series:
    """How many standard errors the last two weeks lie above the weeks before them."""
    recent = values.rolling(_RECENT_DAYS, 10)
    earlier = values.shift(_RECENT_DAYS).rolling(_EARLIER_DAYS, 10)
    spread = np.maximum(np.sqrt((earlier.var() + recent.var()) / 2), least_spread)
    error = spread * np.sqrt(1 / recent.count() + 1 / earlier.count())
    return pd.Series((recent.mean() - earlier.mean()) / error)
