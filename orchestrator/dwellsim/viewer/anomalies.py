"""A dataset's incidents and faults, laid out in lanes so that none hides another."""

import heapq

import pandas as pd

# For each table, the columns that say what happened, and to whom.
ANOMALY_TABLES = {"incidents": ("incident", "resident"), "faults": ("fault", "sensor")}
# These happen at a moment. Their end is only the time that the sensor reported.
_MOMENTARY = {"missed", "false_trigger", "delay", "queued", "duplicate", "drift"}
_MAX_NAMED = 3


def anomalies_in(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """The rows of one of `ANOMALY_TABLES`, with one row for what befell several sensors at once."""
    kind, whose = (table[column].astype("string").fillna("") for column in ANOMALY_TABLES[name])
    rows = table[["start", "end"]].assign(table=name, activity=kind, whose=whose)
    if "room" in table:
        rows["room"] = table["room"].astype("string")
    rows["end"] = rows["end"].mask(kind.isin(_MOMENTARY), rows["start"])
    keys = ["activity", "start", "end"]
    is_shared = rows.duplicated(keys, keep=False)
    names = rows[is_shared].groupby(keys)["whose"].transform(_listed)
    return rows.assign(whose=names.combine_first(whose)).drop_duplicates(keys)


def _listed(names: pd.Series) -> str:
    return ", ".join(names) if len(names) <= _MAX_NAMED else f"{len(names)} sensors"


def with_lanes(anomalies: pd.DataFrame) -> pd.DataFrame:
    """Number the lanes. Each kind has its own, and as many as it has spans at one time."""
    rows = anomalies.sort_values(["table", "activity", "start"], ascending=[False, True, True])
    lanes: list[int] = []
    for _, own in rows.groupby("activity", sort=False):
        count = max(lanes, default=-1) + 1
        free_from: list[tuple[int, int]] = []  # A heap of each lane's last end.
        for start, end in own[["start", "end"]].astype("int64").to_numpy().tolist():
            if free_from and free_from[0][0] <= start:
                lane = heapq.heappop(free_from)[1]
            else:
                lane, count = count, count + 1
            heapq.heappush(free_from, (end, lane))
            lanes.append(lane)
    return rows.assign(lane=lanes)
