import json
import re

import numpy as np
import pandas as pd
import pytest
from tests.behaviour.llm.fake_server import FakeServer, failure

from dwellsim._base.clock import DAY_SECONDS
from dwellsim.behaviour.llm.client import Llm
from dwellsim.har.lahar.pairs import event_pairs
from dwellsim.har.lahar.recognizer import LaharRecognizer
from dwellsim.har.periods import Period, numbered
from dwellsim.har.timeline_scores import UNANSWERED

TIME = r"D\d+ [\d:]{8}"


def activations(*rows):
    return pd.DataFrame(rows, columns=["sensor", "start", "end"])


def is_stage_one(request):
    return "actions" in request.schema["properties"]


def sensible(request, **changes):
    """Bob is in bed and Ann does the rest; every action is an activity."""
    own = request.question.rpartition("\nNow ")[2]
    if is_stage_one(request):
        actions = [
            {
                "events": [int(number)],
                "last_states": "",
                "location": "kitchen",
                "resident": "Bob" if sensor == "bed" else "ann",
                "description": f"uses {sensor} {number}",
            }
            for number, sensor in re.findall(rf"^(\d+)\. {TIME} to {TIME}, (\w+)", own, re.M)
        ]
        return {"actions": actions}
    activities = [
        {
            "start": start,
            "end": end,
            "minutes": 1,
            "reasoning": f"=because {sensor}",
            "activity": "Sleeping" if sensor == "bed" else "Having Snack",
        }
        | changes
        for start, end, sensor in re.findall(rf"^- ({TIME}) to ({TIME}).*uses (\w+)", own, re.M)
    ]
    return {"activities": activities}


@pytest.fixture
def run(description, tmp_path):
    def run(respond, rows, at_home=None):
        with FakeServer(respond) as server:
            recognizer = LaharRecognizer(description, Llm(server.settings(tmp_path)))
            sensors = description.sensors
            changes = [np.ravel([r[1:] for r in rows if r[0] == s.sensor]) for s in sensors]
            period = Period(0, 0, 2 * DAY_SECONDS, sensors, changes, 2 * DAY_SECONDS, at_home)
            spans = numbered(recognizer.predict_periods([period]), description.names)
            return spans.drop(columns="confidence"), server.requests

    return run


def test_flicker_keeps_its_first_and_last_event_unless_another_sensor_comes_between(description):
    rows = [("sofa", 0, 5), ("sofa", 7, 9), ("sofa", 12, 20), ("fridge", 22, 23), ("sofa", 25, 30)]
    pairs = event_pairs(activations(*rows, ("sofa", 500, 510)), description.sensors)
    assert pairs.values.tolist() == [
        ["sofa", 0, 20],
        ["fridge", 22, 23],
        ["sofa", 25, 30],
        ["sofa", 500, 510],
    ]


def test_a_motion_blip_is_noise_only_when_nothing_else_happens(description):
    rows = [
        ("cooking", 0, 2),
        ("cooking", 1000, 1002),
        ("fridge", 1030, 1031),
        ("front", 5000, 5002),
    ]
    assert event_pairs(activations(*rows), description.sensors)["start"].tolist() == [
        1000,
        1030,
        5000,
    ]


def test_chunks_of_20_and_15_carry_the_last_state_over(run):
    rows = [("bed", 100, DAY_SECONDS + 600)] + [
        ("fridge", 1000 * n, 1000 * n + 9) for n in range(1, 25)
    ]
    spans, requests = run(sensible, rows)
    assert [is_stage_one(request) for request in requests] == [True, True, False, False, False]
    assert "- Ann: D1 05:16:40 to D1 05:16:49, kitchen: uses fridge 20" in requests[1].question
    assert "- Bob: D1 00:01:40 to D2 00:10:00" in requests[1].question
    assert "last activity was: D1 04:10:00 to D1 04:10:09, Having Snack" in requests[3].question
    assert "Bob: gets up at about 09:30" in requests[0].question
    assert (spans["resident"] == 0).sum() == 24
    assert spans.iloc[0].tolist() == [0, 1, "Sleeping", 100, DAY_SECONDS + 600, "=because bed"]


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"activity": "Juggling"}, "unknown activity 'Juggling'"),
        ({"end": "D1 00:00:01"}, "must end after"),
        ({"end": "D1 09:00:00"}, "outside the time of the actions"),
        ({"start": "D1 25:61:00"}, "not a time of day"),
        ({"start": "noon"}, "not a time of the form"),
    ],
)
def test_an_impossible_answer_is_asked_for_again_and_then_marked(run, fault, complaint):
    spans, requests = run(lambda request: sensible(request, **fault), [("fridge", 50, 90)])
    assert len(requests) == 4
    assert complaint in requests[-1].body["messages"][-1]["content"]
    (span,) = spans.itertuples()
    assert (span.activity, span.start, span.end) == (UNANSWERED, 50, 90)
    assert complaint in span.reason


def test_a_corrected_answer_is_used(run):
    def respond(request):
        return sensible(request) if len(request.body["messages"]) > 1 else "no idea"

    assert run(respond, [("fridge", 50, 90)])[0]["activity"].tolist() == ["Having Snack"]


def test_blaming_someone_who_is_out_marks_the_chunk(run):
    spans, _ = run(sensible, [("bed", 50, 90)], at_home=(0,))
    assert spans[["resident", "activity"]].values.tolist() == [[0, UNANSWERED]]


def test_a_period_without_events_costs_nothing(run):
    spans, requests = run(sensible, [])
    assert spans.empty
    assert not requests


@pytest.fixture
def ask(recognize, tmp_path):
    def ask(server, label, *options):
        real = tmp_path / "real.csv"
        real.write_text(
            f"time,sensor,value,label\n2024-05-01 08:00:00,fridge,OPEN,{label}\n"
            f"2024-05-01 08:00:30,fridge,CLOSE,{label}\n"
        )
        llm = ["--llm-url", server.url, "--llm-cache", tmp_path / "cache"]
        return recognize(real, "--method", "lahar", "--labels", "aras", *llm, "--json", *options)

    return ask


def test_the_command_scores_keeps_reasons_as_text_and_never_shows_the_labels(ask, tmp_path):
    with FakeServer(sensible) as server:
        assert json.loads(ask(server, "Sleeping").stdout)["macro_f1"]["multi"] == 0
        assert json.loads(ask(server, "Having Snack").stdout)["macro_f1"]["multi"] == 100
        assert ask(server, "Having Snack", "--labelled-segments").exit_code == 0
    # Other labels left the questions as they were, so the cache answered.
    assert ["Only these" in request.question for request in server.requests] == [False, False, True]
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "episode,resident,activity,start,end,reason,confidence",
        "0,Ann,Having Snack,2024-05-01 08:00:00,2024-05-01 08:00:30,'=because fridge,",
    ]


def test_a_refused_key_stops_the_run_and_writes_nothing(ask, tmp_path):
    with FakeServer(lambda request: failure(401)) as server:
        assert ask(server, "Sleeping").exit_code == 1
    assert not (tmp_path / "out.csv").exists()
