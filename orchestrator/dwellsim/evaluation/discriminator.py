"""Whether a classifier can tell simulated hours from real ones, and by what."""

from typing import Any

import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from dwellsim.recording import Recording

_FEWEST_EVENTS = 10  # In an hour that is used.
_MOST_DAYS = 60  # Of each side.
_FOLDS = 5
_GIVEAWAYS = 5
_GAPS = {0.1: "short", 0.5: "median", 0.9: "long", 1.0: "longest"}


def tell_apart(real: Recording, synthetic: Recording) -> tuple[float | None, list[dict[str, Any]]]:
    """The cross-validated AUC, and the features that differ most. None with too few days."""
    sides = [_hours(side) for side in (real, synthetic)]
    if min(side.index.get_level_values("day").nunique() for side in sides) < _FOLDS:
        return None, []
    hours = pd.concat(sides, keys=[0, 1], names=["is_synthetic"]).fillna(0)
    is_synthetic = hours.index.get_level_values("is_synthetic").to_numpy()
    # The hours of a day resemble each other, so a day is never split between folds.
    days = 2 * hours.index.get_level_values("day") + is_synthetic
    trees = ExtraTreesClassifier(200, min_samples_leaf=3, random_state=0)
    folds = StratifiedGroupKFold(_FOLDS, shuffle=True, random_state=0)
    chances = cross_val_predict(
        trees, hours, is_synthetic, groups=days, cv=folds, method="predict_proba"
    )
    alone = pd.Series({name: roc_auc_score(is_synthetic, own) for name, own in hours.items()})
    alone = alone.where(alone >= 0.5, 1 - alone).nlargest(_GIVEAWAYS)
    means = hours.groupby("is_synthetic").mean()
    giveaways = [
        {"feature": name, "real": means[name][0], "synthetic": means[name][1], "auc": auc}
        for name, auc in alone.items()
    ]
    return float(roc_auc_score(is_synthetic, chances[:, 1])), giveaways


def _hours(recording: Recording) -> pd.DataFrame:
    """A row for each busy hour: its events, their gaps, and the shares of moves between rooms."""
    events, time = recording.events, recording.events["time"]
    day = events.groupby(["episode", time.dt.normalize()]).ngroup()
    room = events["sensor"].map(recording.sensors.set_index("sensor")["room"])
    table = pd.DataFrame({"day": day, "hour": time.dt.hour, "time": time, "room": room})
    table = table[day % -(-(day.max() + 1) // _MOST_DAYS) == 0]
    before = table.groupby(["day", "hour"]).shift()
    table["gap"] = (table["time"] - before["time"]).dt.total_seconds()
    table["move"] = "share of events in " + table["room"] + " after one in " + before["room"]
    table["minute"] = table["time"].dt.minute
    by_hour = table.groupby(["day", "hour"])
    rows = pd.DataFrame(
        {"events": by_hour.size(), "minutes with an event": by_hour["minute"].nunique()}
    )
    rows["hour of the day"] = rows.index.get_level_values("hour")
    for share, word in _GAPS.items():
        rows[f"{word} gap between events, s"] = by_hour["gap"].quantile(share).round(1)
    moves = by_hour["move"].value_counts().unstack().div(rows["events"], axis=0)
    return rows.join(moves)[rows["events"] >= _FEWEST_EVENTS]
