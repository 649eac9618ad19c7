"""ARAS: segment counts, and the twin beside a time-of-day baseline and trees on real labels.

python benchmarks/recognize_aras.py [--seeds N] [--no-baselines] [--data SHARED_DATA]

The baselines learn from the labels of days 1 to 10. Everything is scored on days 11 to 30.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from dwellsim.har.recognize.description import read_description
from dwellsim.har.recognize.features import Features, by_sensor
from dwellsim.har.recognize.recognition import joined_spans
from dwellsim.har.recognize.scoring import SCENARIOS, scenario_of, score, segments
from dwellsim.har.recognize.stretches import DAY_SECONDS, Stretch, seconds
from dwellsim.har.recognize.task import Task, prepare
from dwellsim.har.recognize.twin import TwinRecogniser
from dwellsim.recording import OTHER, Recording, read_recording
from dwellsim.recording.timeline import covering, runs

ROOT = Path(__file__).parents[1]
STEP = 30
KEYS = ("macro_f1", "weighted_f1", "resident_macro_f1", "right_resident")


def count_segments(recording: Recording, task: Task) -> None:
    found = segments(task.stretches, task.truth, task.description)
    times = seconds(recording.events["time"])
    rules = {
        "all": found,
        "with an event": [s for s in found if ((times >= s.start) & (times < s.end)).any()],
        "30 minutes or more": [s for s in found if s.end - s.start >= 1800],
    }
    for rule, kept in rules.items():
        print(f"  segments, {rule}:", *(sum(scenario_of(s) == x for s in kept) for x in SCENARIOS))


def moments(stretch: Stretch) -> np.ndarray:
    return np.arange(stretch.start, stretch.end, STEP) + STEP // 2


def features(task: Task, stretch: Stretch) -> np.ndarray:
    return Features(by_sensor(stretch.activations, task.sensors)).at(moments(stretch))


def labels(task: Task, resident: int) -> np.ndarray:
    own = task.truth[task.truth["resident"] == resident]
    times = np.concatenate([moments(stretch) for stretch in task.stretches])
    return np.append(own["activity"].to_numpy(str), OTHER)[covering(own, times)]


def time_of_day(training: Task, test: Task, resident: int) -> list[np.ndarray]:
    """The commonest activity at home in each quarter of an hour."""
    quarters = np.concatenate([moments(s) for s in training.stretches]) % DAY_SECONDS // 900
    counts = pd.crosstab(quarters, labels(training, resident))
    usual = counts.drop(columns=training.description.away).idxmax(axis=1).to_numpy()
    return [usual[moments(stretch) % DAY_SECONDS // 900] for stretch in test.stretches]


def trees(training: Task, test: Task, resident: int) -> list[np.ndarray]:
    """On the twin's own features. Long activities are thinned out."""
    rows = np.concatenate([features(training, stretch) for stretch in training.stretches])
    classes = pd.Series(labels(training, resident))
    kept = classes.sample(frac=1, random_state=0).groupby(classes).head(1000).index
    model = HistGradientBoostingClassifier(
        max_iter=60,
        max_leaf_nodes=12,
        max_bins=32,
        l2_regularization=1,
        max_features=0.3,
        early_stopping=False,
        random_state=0,
    )
    model.fit(rows[kept], classes[kept])
    return [model.predict(features(test, stretch)) for stretch in test.stretches]


def as_spans(test: Task, by_resident: list[list[np.ndarray]]) -> pd.DataFrame:
    tables = []
    for resident, predictions in enumerate(by_resident):
        for stretch, classes in zip(test.stretches, predictions, strict=True):
            names, starts, ends = runs(
                classes, np.append(moments(stretch) - STEP // 2, stretch.end)
            )
            columns = {"resident": resident, "activity": names, "start": starts, "end": ends}
            tables.append(pd.DataFrame({"episode": stretch.episode, **columns}))
    return joined_spans(tables)


def report(name: str, spans: pd.DataFrame, test: Task) -> None:
    scored = segments(test.stretches, test.truth, test.description)
    scores = score(spans, test.truth, scored, test.description)
    figures = (f"{key} {scores[key]['single']} / {scores[key]['multi']}" for key in KEYS)
    print(f"  {name}:", "; ".join(figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--no-baselines", action="store_true")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    arguments = parser.parse_args()
    for house in "ab":
        path = arguments.data / "ambient" / "aras" / f"house_{house}.tar.xz"
        recording = read_recording(path)
        description = read_description(ROOT / "configs" / f"aras_{house}.yaml")
        month, training, test = (
            prepare(recording, path, description, days)
            for days in (None, range(1, 11), range(11, 31))
        )
        print(f"House {house.upper()} (single / multi)")
        count_segments(recording, month)
        for method in () if arguments.no_baselines else (time_of_day, trees):
            predictions = [method(training, test, resident) for resident in range(2)]
            report(method.__name__, as_spans(test, predictions), test)
        for seed in range(arguments.seeds):
            began = time.process_time()
            spans = (
                TwinRecogniser(description, month.sensors, seed).recognize(month.stretches).spans
            )
            report(f"twin, seed {seed}, {time.process_time() - began:.0f} s", spans, test)


if __name__ == "__main__":
    main()
