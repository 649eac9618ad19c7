"""How many planted faults `check` finds, how many findings are needless, and how quick it is.

    python benchmarks/check_faults.py [--homes N] [--seed S] [--data FOLDER] [--speed]

The same homes are simulated without faults and with each fault. A fault is evident if the sensors
would have reported 20 events meanwhile, and an outage
only inside the recording; a stuck, reversed or chattering sensor always is.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

import dwellsim

FAULTS = {
    "reversed contact or mat": {"reversed": {"chance": 0.15, "sensors": ["door", "pressure"]}},
    "chatter": {"chatter": {"chance": 0.3, "sensors": ["door", "pressure"]}},
    "duplicates": {"duplicate": 0.01},
    "stuck, 2 to 6 hours": {"stuck": {"per_day": 0.004}},
    "stuck, 1 to 3 days": {"stuck": {"per_day": 0.004, "hours": 48}},
    "dead, 1.5 to 4.5 days": {"dead": {"per_day": 0.004, "hours": 72}},
    "dead for good": {"dead": {"per_day": 0.004}},
    "outage, 2 to 6 hours": {"outage": {"per_day": 0.1}},
    "outage, 1 to 3 days": {"outage": {"per_day": 0.05, "hours": 48}},
}
PROBLEMS = {"outage": "gap", "duplicate": "duplicates"}
HOUSEHOLDS = [(1, "dense"), (2, "dense"), (2, "corners"), (1, "consumer"), (2, "consumer")]


def planted(dataset: dwellsim.Dataset, episode: int, fault: str) -> pd.DataFrame:
    rows = dataset.table("faults", episode).query("fault == @fault").astype({"sensor": object})
    if fault in PROBLEMS:
        rows = rows.assign(sensor=None).drop_duplicates()
    if fault in ("chatter", "duplicate"):  # A row for each pulse or copy.
        rows = rows.drop_duplicates("sensor").assign(end=rows["end"].max())
    return rows


def accuracy(homes: int, seed: int, verbose: bool) -> None:
    counts: dict[str, Counter[str]] = {name: Counter() for name in FAULTS}
    needless: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    sensors = 0
    for number, (residents, layout) in enumerate(HOUSEHOLDS):
        keys = {"homes": homes, "days": 28, "residents": residents, "layout": layout}
        clean = list(dwellsim.simulate(**keys, seed=seed + number).recordings())
        for recording in clean:
            sensors += len(recording.sensors)
            places = dict(zip(recording.sensors["sensor"], recording.sensors["place"], strict=True))
            for found in dwellsim.check(recording).findings:
                needless[f"{found.problem} {places.get(found.sensor, '')}"] += 1
        for name, faults in FAULTS.items():
            (fault,) = faults
            dataset = dwellsim.simulate(**keys, seed=seed + number, faults=faults)
            for episode, recording in enumerate(dataset.recordings()):
                findings, events = dwellsim.check(recording).findings, clean[episode].events
                about = recording.sensors.set_index("sensor")
                for row in planted(dataset, episode, fault).to_dict("records"):
                    own = events[events["sensor"] == row["sensor"]] if row["sensor"] else events
                    if fault in ("reversed", "chatter") and own.empty:
                        continue  # It changed nothing.
                    lost = own["time"].between(row["start"], row["end"]).sum()
                    if fault == "outage":  # At either end, the recording is only shorter.
                        times = recording.events["time"]
                        lost *= times.min() < row["start"] and row["end"] < times.max()
                    is_evident = fault not in ("dead", "outage") or lost >= 20
                    is_found = any(
                        (f.problem, f.sensor) == (PROBLEMS.get(fault, fault), row["sensor"])
                        and (
                            f.start is None
                            or f.end is None
                            or (f.start <= row["end"] and f.end >= row["start"])
                        )
                        for f in findings
                    )
                    counts[name].update(planted=1, found=int(is_found), evident=int(is_evident))
                    counts[name].update({"evident and found": int(is_evident and is_found)})
                    if is_evident and not is_found and row["sensor"]:
                        missed[
                            f"{name}: {' '.join(about.loc[row['sensor'], ['kind', 'place']])}"
                        ] += 1
    table = pd.DataFrame(counts).T
    table.loc["all"] = table.sum()
    print(table.assign(per_cent=(100 * table["evident and found"] / table["evident"]).round()))
    print(f"{needless.total()} needless findings among {sensors} sensors: {dict(needless)}")
    if verbose:
        print(*(f"{count} {what}" for what, count in sorted(missed.items())), sep="\n")


def speed() -> None:
    events = dwellsim.simulate(days=30).table("events")[["time", "sensor", "value"]]
    months = np.arange(3_000_000) // len(events)
    events = events.iloc[np.arange(3_000_000) % len(events)]
    events["time"] += months * np.timedelta64(30, "D")
    with tempfile.TemporaryDirectory() as folder:
        events.to_csv(Path(folder, "events.csv"), index=False)
        Path(folder, "casas.txt").write_text(
            Path(folder, "events.csv").read_text().partition("\n")[2].replace(",", " ")
        )
        for name in ("events.csv", "casas.txt"):
            began = time.process_time()
            dwellsim.check(Path(folder, name))
            print(
                f"{name}: 3,000,000 events read and checked in {time.process_time() - began:.1f} s"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=4, help="Of each of five kinds.")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--missed", action="store_true", help="List the faults that were missed.")
    parser.add_argument("--data", type=Path, help="A folder of real homes, to list their findings.")
    parser.add_argument("--speed", action="store_true", help="Only time three million events.")
    args = parser.parse_args()
    if args.speed:
        speed()
    elif args.data:
        for home in sorted(args.data.glob("*/")):
            checked = dwellsim.check(home)
            print(
                f"{home.name}, {len(checked.recording.sensors)} sensors:",
                *checked.lines(),
                sep="\n  ",
            )
    else:
        accuracy(args.homes, args.seed, args.missed)
