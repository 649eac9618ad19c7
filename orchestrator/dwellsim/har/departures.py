"""Flags for the days and trends that depart from a person's own earlier weeks.

A flag uses no later day. The limits were set on simulated homes, by benchmarks/summary_flags.py.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd


class _Measure(NamedTuple):
    spread: float  # The least standard deviation that a day is taken to have.
    day: tuple[str, ...]  # The directions in which one day is worth a flag,
    trend: tuple[str, ...]  # and a trend.
    decline: int  # The way in which it moves as health fails.


_MEASURES = {
    "sleep_minutes": _Measure(40, ("high", "low"), ("rising", "falling"), 1),
    "night_trips": _Measure(0.6, ("high",), ("rising",), 1),
    "bathroom_visits": _Measure(1.2, ("high",), ("rising",), 0),
    "showers": _Measure(0.35, (), ("falling",), -1),
    "meals": _Measure(0.5, ("low",), ("falling",), -1),
    "away_minutes": _Measure(45, ("high",), ("falling",), -1),
}
_SIGNS = {"high": 1, "rising": 1, "low": -1, "falling": -1}
_USUAL_DAYS, _FEWEST_DAYS = 28, 7
_RECENT_DAYS, _EARLIER_DAYS = 14, 84
_DAY_LIMIT, _TREND_LIMIT = 3.5, 3.3  # In standard deviations, and in standard errors.
_MOSTLY_OUT = 16 * 60  # Minutes away, above which a day says nothing of life at home.


def flags(days: pd.DataFrame) -> pd.Series:
    """For one resident's consecutive days, texts such as "bathroom_visits high, meals falling"."""
    at_home = ~(days["away_minutes"] > _MOSTLY_OUT)
    found, trends = {}, {}
    for name, measure in _MEASURES.items():
        values = days[name].where(at_home)
        today = days[name] if name == "away_minutes" else values
        for word in measure.day:
            found[f"{name} {word}"] = _is_odd(_SIGNS[word] * today, measure.spread)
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


def _is_odd(values: pd.Series, least_spread: float) -> pd.Series:
    """Whether each day, or it and the day before, is far above the weeks before them."""
    is_odd = pd.Series(False, values.index)
    for length in (1, 2):
        usual = values.shift(length).rolling(_USUAL_DAYS, _FEWEST_DAYS)
        middle = usual.median()
        # From the upper half only, and by a quantile, so that an earlier spell does not widen it.
        spread = np.maximum((usual.quantile(0.8) - middle) / 0.84, least_spread)
        spread *= np.sqrt(1 / length + 3 / usual.count())
        is_odd |= (values.rolling(length).min() - middle) / spread > _DAY_LIMIT
    return is_odd


def _trend(values: pd.Series, least_spread: float) -> pd.Series:
    """How many standard errors the last two weeks lie above the weeks before them."""
    recent = values.rolling(_RECENT_DAYS, 10)
    earlier = values.shift(_RECENT_DAYS).rolling(_EARLIER_DAYS, 10)
    spread = np.maximum(np.sqrt((earlier.var() + recent.var()) / 2), least_spread)
    error = spread * np.sqrt(1 / recent.count() + 1 / earlier.count())
    return pd.Series((recent.mean() - earlier.mean()) / error)
