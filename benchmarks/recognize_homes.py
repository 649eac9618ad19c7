"""The recogniser in real homes, scored by the outside scorer that lies beside the data.

python benchmarks/recognize_homes.py TABLE... [--homes NAME...] [--model FILE] [--shared FOLDER]

The tables are none, labels, other_days, spoilt, confidence, live and speed.
"""

import argparse
import copy
import json
import logging
import resource
import runpy
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import dwellsim
from dwellsim.recording.cleaning import OPPOSITE

DAY = pd.Timedelta(days=1)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", nargs="+")
parser.add_argument("--homes", nargs="+")
parser.add_argument("--model", type=Path)
parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
arguments = parser.parse_args()
Scorer = runpy.run_path(str(arguments.shared / "bench" / "timeline.py"))["Home"]
logging.disable(logging.WARNING)


class Home:
    def __init__(self, folder):
        self.folder, self.scorer = folder, Scorer(folder)
        self.recording = dwellsim.read_recording(folder / "events.csv.xz", folder / "sensors.csv")
        self.residents = json.loads((folder / "home.json").read_text())["residents"]
        self.truth = dwellsim.read_timeline(folder / "activities.csv.xz")
        self.midnight = self.scorer.midnight

    def recognizer(self):
        if arguments.model:
            return dwellsim.Recognizer.load(arguments.model, self.residents)
        return dwellsim.Recognizer(self.residents)

    def predict(self, events=None):
        changed = self.recording if events is None else replace(self.recording, events=events)
        return self.recognizer().predict(changed)

    def f1(self, timeline, after_days=0):
        return self.scorer.score(self.scorer.raster(timeline), after_days * 8640)["macro_f1"]

    def on_days(self, timeline, keep):
        """The parts of its spans that lie on the days, counted from 0, for which `keep` holds."""
        days = pd.date_range(self.midnight, timeline["end"].max())
        parts = [
            timeline.assign(
                start=timeline["start"].clip(day), end=timeline["end"].clip(None, day + DAY)
            )
            for number, day in enumerate(days)
            if keep(number)
        ]
        return pd.concat(part[part["start"] < part["end"]] for part in parts)


@cache
def unaided(home):
    return home.predict()


def none(home):
    return home.scorer.score(home.scorer.raster(unaided(home)))


def labels(home):
    def taught(keep):
        recognizer = home.recognizer().fit(home.recording, home.on_days(home.truth, keep))
        return home.on_days(recognizer.predict(home.recording), lambda day: not keep(day))

    folds = [taught(lambda day, fold=fold: day % 3 != fold) for fold in range(3)]
    return {
        "none, from day 3": home.f1(unaided(home), 2),
        "first two days": home.f1(taught(lambda day: day < 2), 2),
        "three folds": home.f1(pd.concat(folds)),
    }


def other_days(home):
    """The points that two labelled days add on all the others, by the first of the two."""

    def gain(first):
        days = (first, first + 1)
        taught = home.on_days(home.truth, lambda day: day in days)
        adapted = home.recognizer().fit(home.recording, taught).predict(home.recording)
        scorer = copy.copy(home.scorer)
        scorer.scored = scorer.scored & ~np.isin(np.arange(scorer.size) // 8640, days)
        before, after = (scorer.score(scorer.raster(own)) for own in (unaided(home), adapted))
        return after["macro_f1"] - before["macro_f1"]

    return {f"day {first + 1}": gain(first) for first in (4, 8, 12)}


def spoilt(home):
    """The points that each kind of damage costs, and the share of a silence that is named right."""
    events, sensors = home.recording.events, home.recording.sensors
    random, times = np.random.default_rng(0), events["time"]

    def of_kinds(*kinds):
        return events["sensor"].isin(sensors["sensor"][sensors["kind"].isin(kinds)])

    def with_more(*parts):
        return pd.concat([events, *parts]).sort_values("time", kind="stable", ignore_index=True)

    def cost(changed):
        return round(home.f1(unaided(home)) - home.f1(home.predict(changed)), 1)

    # Half of the changes of contacts and mats bounce three times.
    bouncing = events[of_kinds("door", "pressure") & (random.random(len(events)) < 0.5)]
    values = [bouncing["value"], bouncing["value"].map(OPPOSITE)]
    bounces = [
        bouncing.assign(time=bouncing["time"] + pd.Timedelta(seconds=0.15 * n), value=values[n % 2])
        for n in range(1, 7)
    ]
    flipped = events["value"].mask(of_kinds("door"), events["value"].map(OPPOSITE))
    losses = {name: cost(events[events["sensor"] != name]) for name in sensors["sensor"]}
    worst = max(losses, key=losses.get)
    doors = sensors["sensor"][sensors["place"] == "front door"]

    def named(changed, start, activity):
        timeline = home.predict(changed)
        own = timeline[timeline["activity"] == activity]
        within = own["end"].clip(start, start + 3 * DAY) - own["start"].clip(start, start + 3 * DAY)
        return round(100 * within.sum() / (3 * DAY * home.residents))

    down = home.midnight + 7.85 * DAY
    out = home.scorer.truth[:, home.scorer.classes.index("away")]
    slot = next(n for n in range(5 * 8640, len(out), 360) if out[n - 180 : n + 180].all())
    left = home.midnight + pd.Timedelta(seconds=10 * slot)
    return {
        "reversed": cost(events.assign(value=flipped)),
        "chatter": cost(with_more(*bounces)),
        "doubled": cost(with_more(events)),
        "no front door": max(losses[name] for name in doors),
        "worst loss": losses[worst],
        "of": " ".join(sensors.set_index("sensor").loc[worst, ["room", "place"]]),
        "gap, %": named(events[~times.between(down, down + 3 * DAY)], down, "no_data"),
        "trip, %": named(
            events.assign(time=times.mask(times > left, times + 3 * DAY)), left, "away"
        ),
    }


def confidence(home):
    """The per cent of spans that are right for most of their time, and how many there are."""
    scorer, spans = home.scorer, unaided(home)
    spans = spans.assign(activity=spans["activity"].replace(scorer.merge))
    spans = spans[spans["activity"].isin(scorer.classes)]
    truths = [scorer.raster(own) for _, own in home.truth.groupby("resident")]
    anyone = np.any(truths, axis=0)
    edges = zip(
        spans["activity"], scorer.slot(spans["start"]), scorer.slot(spans["end"]), strict=True
    )
    right = [anyone[a : b + 1, scorer.classes.index(name)].mean() > 0.5 for name, a, b in edges]
    bands = pd.cut(spans["confidence"], [0, 0.5, 0.7, 0.85, 0.95, 1])
    table = pd.Series(right, spans.index).groupby(bands, observed=False).agg(["sum", "size"])
    return {f"{band} {key}": row[key] for band, row in table.iterrows() for key in ("sum", "size")}


def live(home):
    events = home.recording.events[["time", "sensor", "value"]]
    lines = events.to_json(orient="records", lines=True, date_format="iso").splitlines()
    began = time.process_time()
    changes = pd.DataFrame(home.recognizer().stream(lines, home.recording.sensors))
    seconds = time.process_time() - began
    spans = changes.assign(start=pd.to_datetime(changes["time"]))
    spans["end"] = spans.groupby("resident")["start"].shift(-1, fill_value=events["time"].max())
    figures = {"offline": home.f1(unaided(home)), "live": home.f1(spans)}
    return figures | {"events": len(lines), "CPU s": round(seconds, 2)}


def speed(home):
    """The whole command, from a cold process."""
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "recognize",
            home.folder / "events.csv.xz",
            "--sensors",
            home.folder / "sensors.csv",
        ]
        command += ["--residents", str(home.residents), "--out", f"{folder}/timeline.csv"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [sys.executable, "-m", "dwellsim", *command], check=True, capture_output=True
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "CPU s": round(sum(after[:2]) - sum(before[:2]), 1),
        "most MB so far": after.ru_maxrss // 1024,
    }


folders = sorted((arguments.shared / "data" / "homes").glob("*/"))
homes = [Home(folder) for folder in folders if folder.name in (arguments.homes or [folder.name])]
for table in (globals()[name] for name in arguments.tables):
    rows = pd.DataFrame([table(home) for home in homes], [home.folder.name for home in homes])
    rows = pd.concat([rows, rows.mean(numeric_only=True).to_frame("mean").T])
    print(rows.round(1).to_string(), "\n", flush=True)
