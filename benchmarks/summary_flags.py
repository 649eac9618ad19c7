"""How often the flags of `summarize` are right, on simulated homes with consumer sensors.

    python benchmarks/summary_flags.py [--homes N] [--seed S]

Each home has one retired resident. Its events are recognised with no label and then summarised, and
so are its true activities. A run of days with flags counts as one false flag.
"""

import argparse
from typing import Any

import pandas as pd

import dwellsim

ONSET = 42  # Days before the spell or the decline.
CASES: dict[str, tuple[int, dict[str, Any]]] = {
    "ordinary": (120, {}),
    "frequent_toilet": (ONSET + 4, {"frequent_toilet": {"on_days": [ONSET + 1]}}),
    "decline over 30 days": (ONSET + 30, {"decline": {"from_day": ONSET + 1, "days": 30}}),
}


def summaries(case: str, homes: int, seed: int) -> dict[str, pd.DataFrame]:
    days, rare_events = CASES[case]
    parts: dict[str, list[pd.DataFrame]] = {"recognised": [], "true": []}
    for number, kind in enumerate(["frailty", "dementia"]):
        events = {k: v | {"kind": kind} if k == "decline" else v for k, v in rare_events.items()}
        dataset = dwellsim.simulate(
            homes=homes // 2,
            days=days,
            seed=seed + number,
            layout="consumer",
            residents=[{"occupation": "retired"}],
            rare_events=events,
        )
        recognizer = dwellsim.Recognizer(residents=1)
        timeline = pd.concat(recognizer.predict(r.unlabelled()) for r in dataset.recordings())
        for name, table in zip(parts, (timeline, dataset), strict=True):
            summary = dwellsim.summarize(table)
            parts[name].append(summary.assign(episode=2 * summary["episode"] + number))
    return {name: pd.concat(own, ignore_index=True) for name, own in parts.items()}


def outcome(case: str, days: pd.DataFrame) -> str:
    day, flags = days.groupby("episode").cumcount(), days["flags"]
    if case == "ordinary":
        flagged, months = flags != "", (day >= 14).sum() / 30
        runs = (flagged & ~flagged.shift(fill_value=False))[day >= 14].sum()
        marked = flagged[day >= 14].sum()
        return f"{runs / months:.2f} false flags a month, on {marked / months:.2f} days"
    if case == "frequent_toilet":
        hits = flags.str.contains("bathroom_visits|night_trips") & day.between(ONSET, ONSET + 1)
    else:
        hits = flags.str.contains("decline|rising|falling") & (day >= ONSET)
    found = hits.groupby(days["episode"]).any()
    return f"{found.sum()} of {len(found)} flagged"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=30, help="For each case.")
    parser.add_argument("--seed", type=int, default=100)
    args = parser.parse_args()
    for case in CASES:
        for name, days in summaries(case, args.homes, args.seed).items():
            print(f"{case}, {name}: {outcome(case, days)}", flush=True)
