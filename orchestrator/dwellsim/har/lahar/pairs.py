"""LAHAR's input: activations without flicker or noise. No label is consulted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dwellsim.har.periods import SensorRow

_FLICKER = 60  # Seconds off after which a sensor's next activation is a new one.
_BLIP, _LONELY = 10, 120  # A blip this short, with nothing else changing for this long, is noise.
_DELIBERATE = ("door", "photocell", "pressure", "item", "light")  # These do not fire by themselves.


def event_pairs(activations: pd.DataFrame, sensors: Sequence[SensorRow]) -> pd.DataFrame:
    """`sensor`, `start` and `end`, in order of start."""
    jumpy = [sensor.sensor for sensor in sensors if sensor.kind not in _DELIBERATE]
    is_noise = _is_lone_blip(activations) & activations["sensor"].isin(jumpy)
    return _without_flicker(activations[~is_noise])


def _is_lone_blip(activations: pd.DataFrame) -> pd.Series:
    """Someone who trips a sensor in passing has come from another, or is on the way to one."""
    starts, ends = activations["start"], activations["end"]
    is_quiet = _others_between(activations, starts - _LONELY, ends + _LONELY) == 0
    return is_quiet & (ends - starts < _BLIP)


def _without_flicker(activations: pd.DataFrame) -> pd.DataFrame:
    """Keep the first and last event of a sensor that goes off and on with none other between."""
    starts = activations["start"]
    last_off = activations.groupby("sensor")["end"].shift(fill_value=-_FLICKER - 1)
    is_new = (starts - last_off > _FLICKER) | (_others_between(activations, last_off, starts) > 0)
    numbered = activations.assign(run=is_new.groupby(activations["sensor"]).cumsum())
    pairs = numbered.groupby(["sensor", "run"], as_index=False).agg(
        {"start": "first", "end": "last"}
    )
    return pairs.drop(columns="run").sort_values(["start", "sensor"], ignore_index=True)


def _others_between(activations: pd.DataFrame, after: pd.Series, before: pd.Series) -> pd.Series:
    """For each activation, how many events of other sensors lie in a period, its ends included."""

    def count(rows: pd.DataFrame) -> pd.Series:
        times = np.sort(rows[["start", "end"]].to_numpy(np.int64), axis=None)
        upto = np.searchsorted(times, before[rows.index], side="right")
        return pd.Series(upto - np.searchsorted(times, after[rows.index]), rows.index)

    counts = count(activations)
    for _, own in activations.groupby("sensor"):
        counts.loc[own.index] -= count(own)
    return counts
