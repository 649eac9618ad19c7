"""`place` against other layouts, judged by a classifier and on households that it never saw.

    python benchmarks/placement.py [--homes 10] [--first-seed 0]

Each layout trains a random forest on 12 new households and is tested on 8 more, a week of each.
The forest sees the hour and, for each sensor, its state, the time since its last event and its
counts over the last 1, 5 and 30 minutes. `place`, `even` and `random` have half as many motion
sensors as `corners`. Needs scikit-learn.
"""

import argparse
import sys
import time
from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score

from dwellsim import generate_home
from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim.har.placement.candidates import candidates
from dwellsim.har.placement.samples import INTERVAL, classes_of, labels_at
from dwellsim.har.placement.search import place
from dwellsim.sensors.layouts import install, standard_sensors
from dwellsim.sensors.settings import sensor_for
from dwellsim.sensors.views import build_views, distance_in_view
from dwellsim.simulation.episode import simulate_episode

TRAIN, TEST, DAYS, PER_CLASS = 12, 8, 7, 150
CLASSES = classes_of([])


def even_coverage(home, options, count):
    """In turn, the sensor that sees the most floor that none sees yet."""
    views = build_views(replace(home, sensors=tuple(options))).views
    sees = [set() for _ in options]
    for index, view in enumerate(views[views["room"] < len(home.rooms)]):
        x0, z0, x1, z1 = home.rooms[view["room"]].bounds
        sees[view["sensor"]] |= {
            (view["room"], x, z)
            for x in np.arange(x0 + 0.25, x1, 0.5)
            for z in np.arange(z0 + 0.25, z1, 0.5)
            if distance_in_view(views, index, x, z) <= 1
        }
    chosen, covered = [], set()
    for _ in range(count):
        best = max(range(len(options)), key=lambda n: (n not in chosen, len(sees[n] - covered)))
        chosen.append(best)
        covered |= sees[best]
    return [options[n] for n in chosen]


def features(events, times):
    own = np.append(-DAY, events["time"])
    last = np.searchsorted(own, times, side="right") - 1
    counts = [last - np.searchsorted(own, times - n * MINUTE) + 1 for n in (1, 5, 30)]
    return [times - own[last], np.append(1, events["value"])[last] % 2, *counts]


def judge(home, layouts, seed):
    sensors = list(dict.fromkeys(replace(s, name="") for own in layouts.values() for s in own))
    random, households = np.random.default_rng(seed), []
    for number in range(TRAIN + TEST):
        _, trace, events, _ = simulate_episode(install(home, sensors), 1, DAYS, 100 * seed + number)
        times = np.arange(HOUR, trace.end, INTERVAL)
        labels = labels_at(trace, times, CLASSES)
        weights = np.maximum(np.bincount(labels) / PER_CLASS, 1)[labels]
        kept = random.random(len(times)) * weights < 1
        seen = [features(events[events["sensor"] == n], times[kept]) for n in range(len(sensors))]
        households.append((np.array(seen, "f4"), times[kept] % DAY, labels[kept], weights[kept]))
    train, test = (
        [np.concatenate(column, axis=-1) for column in zip(*part, strict=True)]
        for part in (households[:TRAIN], households[TRAIN:])
    )
    classes, scores = [n for n in range(len(CLASSES)) if n in test[2]], {}
    for name, layout in layouts.items():
        own = [sensors.index(replace(sensor, name="")) for sensor in layout]
        # The time since each sensor's event, less that of the latest, says which fired last.
        inputs = [
            np.vstack([*seen[own], seen[own, 0] - seen[own, 0].min(axis=0), hours]).T
            for seen, hours, _, _ in (train, test)
        ]
        forest = RandomForestClassifier(30, min_samples_leaf=3, max_samples=0.6, random_state=0)
        guesses = forest.fit(inputs[0], train[2], np.sqrt(train[3])).predict(inputs[1])
        scores[name] = 100 * f1_score(
            test[2], guesses, labels=classes, average="macro", sample_weight=test[3]
        )
    return scores


def compare(seed):
    home = generate_home(seed)
    corners = standard_sensors(home, "corners", ["motion"])
    contacts = standard_sensors(home, "corners", ["door", "device"])
    options = [sensor_for(home, entry) for entry in candidates(home, ["motion"])]
    layouts = {("corners", 0): corners, ("corners + contacts", 0): [*corners, *contacts]}
    for half in sorted({len(corners) // 2, -(-len(corners) // 2)}):
        started = time.process_time()
        placed = place(home, half, kinds=["motion"]).home.sensors
        seconds = time.process_time() - started
        layouts["place", half], layouts["place + contacts", half] = placed, [*placed, *contacts]
        layouts["even", half] = even_coverage(home, options, half)
        for n in range(2):
            layouts["random", 2 * half + n] = Random(f"{seed} {half} {n}").sample(options, half)
    scores = pd.Series(judge(home, layouts, 1_000_000 + seed)).groupby(level=0).mean()
    row = {"corner sensors": len(corners), **scores, "CPU seconds": seconds}
    print(seed, {name: round(value, 1) for name, value in row.items()}, file=sys.stderr)
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.homes)
    table = pd.DataFrame({seed: compare(seed) for seed in seeds}).T
    table.loc["mean"] = table.mean()
    print(table.round(1).to_string())
