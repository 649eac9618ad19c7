"""How real a recording looks: its statistics, and their distance from a real recording's."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import jensenshannon

from dwellsim._base.compiled import Array
from dwellsim.recording import ACTIVE_VALUES, OTHER, Recording
from dwellsim.recording.columns import as_text, recoded

SPLITS = 101
_SHORTEST_SECONDS = 0.01  # Keeps the log of a gap of zero finite.
_UNTIMED_PARTS = 30  # Without times, this many runs of segments stand in for days.
_MAX_SPLIT_SAMPLE = 100_000

# A statistic's observations: `day` and `value`, and `label` where it is an activity's.
Observations = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Statistic:
    title: str
    unit: str
    is_profile: bool = False


STATISTICS = {
    "events_per_day": Statistic("events a day", "events"),
    "gaps": Statistic("gaps between events", "s"),
    "on_durations": Statistic("ON durations", "s"),
    "hour_profile": Statistic("hour-of-day profile", "hour", is_profile=True),
    "room_moves": Statistic("room-to-room moves", "move", is_profile=True),
    "activity_length": Statistic("activity length", "s"),
    "activity_rate": Statistic("activity event rate", "events/min"),
    "activity_events": Statistic("events in an activity", "events"),
}


def observe(recording: Recording, *, timed: bool) -> Observations:
    """Without `timed`, only the statistics that need no clock."""
    events = recording.events
    if recording.has_times:
        day = events.groupby(["episode", events["time"].dt.normalize()]).ngroup()
    else:
        day = events["segment"] * _UNTIMED_PARTS // (events["segment"].max() + 1)
    events = events.assign(day=day.astype(np.int32))
    runs = events.loc[events["label"] != OTHER, ["segment", "day", "label", "time"]].groupby(
        "segment"
    )
    activities = runs.agg(day=("day", "first"), label=("label", "first"), value=("day", "size"))
    found = {"room_moves": _moves(events, recording.sensors)}
    if timed:
        length = (runs["time"].max() - runs["time"].min()).dt.total_seconds().clip(lower=1)
        gaps = events.groupby("episode")["time"].diff().dt.total_seconds()
        found |= {
            "events_per_day": events.groupby("day").size().reset_index(name="value"),
            "gaps": events[["day"]].assign(value=gaps).dropna(),
            "on_durations": _on_durations(events),
            "hour_profile": events[["day"]].assign(value=events["time"].dt.hour),
            "activity_length": activities.assign(value=length),
            "activity_rate": activities.assign(value=60 * activities["value"] / length),
        }
    else:
        found["activity_events"] = activities
    return {name: found[name] for name in STATISTICS if name in found and len(found[name])}


def _moves(events: pd.DataFrame, sensors: pd.DataFrame) -> pd.DataFrame:
    fired = events.loc[events["value"].isin(ACTIVE_VALUES), ["episode", "day", "sensor"]]
    room = recoded(fired["sensor"], sensors.set_index("sensor")["room"].__getitem__)
    before = room.groupby(fired["episode"]).shift()
    moved = before.notna() & (before != room)
    names = as_text(before[moved]) + " > " + as_text(room[moved])
    return fired.loc[moved, ["day"]].assign(value=names)


def _on_durations(events: pd.DataFrame) -> pd.DataFrame:
    """How long each activation lasted, where its sensor's next event ends it."""
    events = events.assign(active=events["value"].isin(ACTIVE_VALUES))
    following = events.groupby(["episode", "sensor"])[["time", "active"]].shift(-1)
    is_ended = events["active"] & following["active"].eq(False)
    seconds = (following["time"] - events["time"])[is_ended].dt.total_seconds()
    return events.loc[is_ended, ["day"]].assign(value=seconds)


def logs(values: pd.Series | pd.Index) -> NDArray[np.float64]:
    return np.asarray(np.log(values.to_numpy(float).clip(min=_SHORTEST_SECONDS)))


def distance(name: str, one: pd.Series, other: pd.Series) -> float:
    """Jensen-Shannon distance (base 2) between profiles; Wasserstein between natural logs."""
    counts = pd.concat([one.value_counts(), other.value_counts()], axis=1).fillna(0).sort_index()
    return _between_counts(name, counts.index, *counts.to_numpy().T)


def _between_counts(name: str, values: pd.Index, one: Array, other: Array) -> float:
    """From how often each of the sorted `values` occurs, so that a split needs no sorting."""
    if STATISTICS[name].is_profile:
        return float(np.nan_to_num(jensenshannon(one, other, base=2)))
    gap = one.cumsum() / one.sum() - other.cumsum() / other.sum()
    return float(np.abs(gap[:-1]) @ np.diff(logs(values)))


def distance_between_halves(name: str, observed: pd.DataFrame) -> float | None:
    """The median distance between two random halves of the days; None with under two days."""
    if len(observed) > _MAX_SPLIT_SAMPLE:
        observed = observed.sample(_MAX_SPLIT_SAMPLE, random_state=0)
    day, days = pd.factorize(observed["day"])
    if len(days) < 2:
        return None
    codes, values = pd.factorize(observed["value"], sort=True)
    random, whole, found = np.random.default_rng(0), np.bincount(codes), []
    for _ in range(SPLITS):
        is_chosen = np.zeros(len(days))
        is_chosen[random.permutation(len(days))[: len(days) // 2]] = 1
        half = np.bincount(codes, is_chosen[day])
        found.append(_between_counts(name, values, half, whole - half))
    return float(np.median(found))


def compare_statistics(real: Observations, synthetic: Observations) -> dict[str, dict[str, object]]:
    """Each statistic's typical value and distance, beside that between the real halves."""
    rows: dict[str, dict[str, object]] = {}
    for name in (name for name in real if name in synthetic):
        apart = distance(name, real[name]["value"], synthetic[name]["value"])
        halves = distance_between_halves(name, real[name])
        typical = _commonest if STATISTICS[name].is_profile else _median
        rows[name] = {
            "real": typical(real[name]["value"]),
            "synthetic": typical(synthetic[name]["value"]),
            "distance": apart,
            "between_real_halves": halves,
            "ratio": apart / halves if halves else None,
        }
    return rows


def compare_activities(real: Observations, synthetic: Observations) -> dict[str, dict[str, object]]:
    """For each class, its count a day and its median length and event rate on both sides."""
    columns = {}
    for side, observed in (("real", real), ("synthetic", synthetic)):
        for name in (name for name in observed if name.startswith("activity_")):
            values = observed[name].groupby("label")["value"]
            columns[f"{side}_{name.removeprefix('activity_')}"] = values.median()
            if "events_per_day" in observed:
                columns[f"{side}_per_day"] = values.size() / len(observed["events_per_day"])
    table = pd.DataFrame(columns).sort_index()
    return {
        str(label): {str(k): None if pd.isna(v) else float(v) for k, v in row.items()}
        for label, row in table.iterrows()
    }


def _median(values: pd.Series) -> object:
    return float(values.median())


def _commonest(values: pd.Series) -> object:
    return str(values.mode().iloc[0])
