import json
import os
import re
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from tests.dataset.test_replay import MOSQUITTO, mosquitto

from dwellsim import InputError, Recognizer
from dwellsim.cli import main
from dwellsim.har.recognizer import live
from dwellsim.recording.timeline import covering, read_timeline


@pytest.fixture(scope="module")
def events(simulated):
    return [event for event in simulated.replay() if str(event["time"]) < "2024-01-04"]


@pytest.fixture(scope="module")
def label(recording):
    return lambda events: list(Recognizer().stream(events, recording.sensors))


def by_minute(changes):
    spans = pd.DataFrame(changes).assign(start=lambda rows: pd.to_datetime(rows["time"]))
    spans = spans.assign(end=spans["start"].shift(-1, fill_value=pd.Timestamp("2024-01-04")))
    return sampled(read_timeline(spans))


def sampled(timeline):
    times = pd.date_range("2024-01-01 12:00", "2024-01-03 20:00", freq="min").to_numpy("M8[us]")
    return np.append(timeline["activity"].to_numpy(str), "other")[covering(timeline, times)]


def test_live_labels_are_mostly_right(events, label, recording):
    assert (by_minute(label(events)) == sampled(recording.activities)).mean() > 0.7


def test_a_label_depends_on_nothing_after_it_was_decided(events, label, monkeypatch):
    whole = label(events)
    monkeypatch.setattr(live, "_READ_AHEAD", 7)
    early = events[: len(events) // 2]
    last = pd.Timestamp(early[-1]["time"]).isoformat()

    def until_then(changes):
        return [(c["activity"], c["time"]) for c in changes if c["decided"] <= last]

    assert until_then(label(early)) == until_then(whole)
    assert len(until_then(whole)) > 20
    delays = [pd.Timestamp(c["decided"]) - pd.Timestamp(c["time"]) for c in whole]
    assert max(delays) <= pd.Timedelta(minutes=2)


def test_late_repeated_unknown_and_broken_events_do_no_harm(events, label):
    spoilt = []
    for number, event in enumerate(events):
        spoilt += [event, event, {**event, "sensor": "attic"}, "not json", {"time": 3}]
        if number % 50 == 49:
            spoilt += [events[number - 40], {**event, "time": "2099-01-01T00:00:00"}, event]
    assert (by_minute(label(spoilt)) == by_minute(label(events))).mean() > 0.98


def test_after_a_restart_the_labels_soon_agree(events, label):
    first, second = by_minute(label(events)), by_minute(label(events[len(events) // 3 :]))
    assert (first == second)[-len(first) // 3 :].mean() > 0.85


def test_time_passes_while_no_event_comes(recording, monkeypatch):
    seconds, ended = count(step=3600), threading.Event()
    monkeypatch.setattr(live, "_TICK", 0.01)
    monkeypatch.setattr(live, "monotonic", lambda: next(seconds))

    def then_silent():
        yield {"time": "2024-01-01T23:00:00", "sensor": "bed", "value": "ON"}
        ended.wait(60)

    changes = Recognizer().stream(then_silent(), recording.sensors)
    assert any(change["time"] > "2024-01-02T05:00" for change in changes)
    ended.set()


def test_a_hub_that_is_down_becomes_no_data(label):
    times = ["2024-01-01T23:00:00", "2024-01-04T08:00:00", "2024-01-04T08:10:00"]
    said = label(
        [
            {"time": t, "sensor": "bed", "value": v}
            for t, v in zip(times, ["on", "off", "on"], strict=True)
        ]
    )
    assert said[0]["activity"] == "sleeping"
    assert "no_data" in [c["activity"] for c in said if "2024-01-02" < c["time"] < "2024-01-03"]


def test_a_zone_is_never_ignored(recording):
    event = {"time": "2024-01-01T22:00:00Z", "sensor": "bed", "value": "ON"}
    with pytest.raises(InputError, match="--timezone"):
        list(Recognizer().stream([event], recording.sensors))
    later = {**event, "time": "2024-01-01T22:30:00Z", "value": "OFF"}
    changes = Recognizer().stream([event, later], recording.sensors, "Europe/Berlin")
    assert next(changes)["time"] == "2024-01-01T23:00:00"


def test_the_manuals_subscriber_labels_what_a_broker_sends(simulated, recording, label, tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "recognize.md").read_text()
    (example,) = re.findall(r"^mosquitto_sub .*", page, re.M)
    recording.sensors.to_csv(tmp_path / "sensors.csv", index=False)
    folder = simulated.save(tmp_path / "days").folder
    lines = CliRunner().invoke(main, ["replay", str(folder)]).stdout.splitlines()
    path = os.pathsep.join(
        [str(MOSQUITTO / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    with mosquitto(tmp_path, "allow_anonymous true") as (port, _):
        # A session that is opened beforehand keeps the messages until the subscriber is ready.
        session = f"mosquitto_sub -p {port} -c -i flat"
        options = {
            "shell": True,
            "cwd": tmp_path,
            "env": os.environ | {"PATH": path},
            "timeout": 300,
        }
        subprocess.run(f"{session} -h 127.0.0.1 -q 1 -t 'dwellsim/#' -E", check=True, **options)
        CliRunner().invoke(main, ["replay", str(folder), "--mqtt", f"127.0.0.1:{port}"])
        said = subprocess.check_output(
            example.replace("mosquitto_sub", f"{session} -C {len(lines)}"), **options
        )
    assert [json.loads(line)["time"] for line in said.splitlines()] == [
        c["time"] for c in label(lines)
    ]
