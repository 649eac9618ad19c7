import json
import re

import pandas as pd
import pytest
from click.testing import CliRunner
from tests.behaviour.llm.fake_server import FakeServer, completion, failure

from dwellsim.cli import main

DAY = [
    ("00:00", "sleeping", "bedroom"),
    ("07:00", "getting up", "bedroom"),
    ("07:10", "using the toilet", "bathroom"),
    ("07:20", "brush teeth", "bathroom"),
    ("07:30", "making breakfast", "kitchen"),
    ("07:50", "eating breakfast", "kitchen"),
    ("08:30", "commute", "outside"),
    ("09:00", "at the office", "outside"),
    ("18:00", "making dinner", "kitchen"),
    ("18:45", "eating dinner", "kitchen"),
    ("19:30", "watching television", "living room"),
    ("23:50", "taking a shower", "bathroom"),
    ("00:15", "going to bed", "bedroom"),
]
STEPS = {
    "bedroom": [("standup", "", ""), ("open", "wardrobe", "")],
    "bathroom": [("sit", "toilet", ""), ("switchon", "tap", "")],
    "kitchen": [("switchon", "stove", ""), ("put", "milk", "counter"), ("grab", "zorb", "")],
    "living room": [("switchon", "tv", ""), ("sit", "couch", ""), ("lookat", "tv>\n[open] <x", "")],
}


def author(request):
    question = request.question
    if question.startswith("Invent"):
        return {"age": 81, "occupation": "retired", "health": "frail", "habits": "Likes routine."}
    if question.startswith("Plan one"):
        day = [dict(zip(("start", "activity", "room"), entry, strict=True)) for entry in DAY]
        return f"Here is the day:\n```json\n{json.dumps({'activities': day})}\n```\nEnjoy!"
    if question.startswith("Break one"):
        steps = STEPS.get(re.search(r"Objects in the (.*):", question)[1], STEPS["bedroom"])
        fields = ("verb", "object", "target", "minutes")
        return {"steps": [dict(zip(fields, (*step, 2), strict=True)) for step in steps]}
    return {"verb": "grab", "object": "mug"} if "<zorb>\nWhat" in question else {"verb": "none"}


@pytest.fixture
def generate(tmp_path, pytestconfig):
    config = tmp_path / "config.yaml"
    config.write_text("llm: {requests_per_minute: 600000, cache: cache}")

    def run(server, out, *options):
        home = pytestconfig.rootpath / "configs" / "homes" / "flat.yaml"
        arguments = ["generate", "--planner", "llm", "--llm-url", server.url, "--home", home]
        arguments += ["--config", config, "--out", tmp_path / out, *options]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return run


def questions(server, start):
    return [request.question for request in server.requests if request.question.startswith(start)]


def tokens(result):
    return int(re.search(r"calls, ([\d,]+) tokens", result.stderr)[1].replace(",", ""))


def test_days_are_written_grounded_and_free_the_second_time(generate, tmp_path):
    with FakeServer(author) as server:
        first = generate(server, "a", "--days", 2)
        paid = len(server.requests)
        second = generate(server, "b", "--days", 2)
    assert (first.exit_code, second.exit_code) == (0, 0)
    assert f"{paid} LLM calls" in first.stderr
    assert len(server.requests) == paid
    assert (tmp_path / "cache").is_dir()
    events = [pd.read_parquet(tmp_path / out / "events") for out in "ab"]
    assert events[0].equals(events[1])

    steps = pd.read_parquet(tmp_path / "a" / "steps")
    assert set(steps["outcome"]) <= {"done", "cut_short"}
    spans = pd.read_parquet(tmp_path / "a" / "activities")
    assert spans["activity"].tolist()[2:15] == [
        *("wake_up", "toilet", "brush_teeth", "cook_breakfast", "eat_breakfast"),
        *("leave_home", "away", "enter_home"),
        *("cook_dinner", "eat_dinner", "watch_tv", "shower", "sleep"),
    ]
    routine = (tmp_path / "a" / "routines" / "episode0-resident1.txt").read_text()
    minutes = [int(minute) for minute in re.findall(r"^\d\d:(\d\d) -", routine, re.M)]
    assert sum(minute % 5 == 0 for minute in minutes) < len(minutes) / 2
    assert "[open] <x" not in routine
    report = (tmp_path / "a" / "routines" / "episode0-resident1.report.txt").read_text()
    assert "[grab] <zorb>: became [grab] <mug>" in report


def test_a_day_is_planned_in_sight_of_earlier_days_and_housemates(generate, tmp_path):
    with FakeServer(author) as server:
        generate(server, "a", "--days", 2, "--residents", 2, "--persona", "My frail grandmother")
    first, housemate, second, _ = questions(server, "Plan one")
    assert "Plan Monday" in first
    assert "box room" in first
    assert "aged 81" in first
    assert re.search(r"R1: \d\d:\d\d getting up", housemate)
    assert re.search(r"Monday, day 1: \d\d:\d\d getting up.*Plan Tuesday", second, re.S)
    people = json.loads(pd.read_parquet(tmp_path / "a" / "episodes")["personas"][0])
    assert people[0]["description"] == "My frail grandmother Likes routine."
    toilet = pd.read_parquet(tmp_path / "a" / "steps").query("verb == 'sit' and room == 'bathroom'")
    assert set(toilet["outcome"]) == {"done"}
    assert set(toilet["resident"]) == {"R1", "R2"}


def test_personas_differ_even_if_the_model_repeats_itself(generate, tmp_path):
    with FakeServer(author) as server:
        generate(server, "a", "--homes", 6, "--days", 1, "--llm-writes", "week")
    people = [json.loads(p)[0] for p in pd.read_parquet(tmp_path / "a" / "episodes")["personas"]]
    assert len({(person["age"], person["occupation"]) for person in people}) == 6


def test_one_week_is_varied_over_months_for_a_tenth_of_the_tokens(generate, tmp_path):
    with FakeServer(author) as server:
        every_day = tokens(generate(server, "days", "--days", 2)) / 2
        one_week = tokens(
            generate(server, "week", "--days", 60, "--llm-writes", "week", "--seed", 1)
        )
    assert one_week / 60 < every_day / 10
    spans = pd.read_parquet(tmp_path / "week" / "activities")
    dinners = spans.query("activity == 'eat_dinner'").groupby(spans["start"].dt.date)["start"].min()
    hours = dinners.dt.hour + dinners.dt.minute / 60
    assert len(hours) >= 58
    assert hours.median() == pytest.approx(18.75, abs=0.5)
    assert dinners.dt.time.nunique() == len(dinners)
    away = spans.query("activity == 'away'")
    assert (away["end"] - away["start"]).median().total_seconds() == pytest.approx(34_200, rel=0.1)


def test_a_run_stops_at_its_budget_and_the_same_command_finishes_it(generate, tmp_path):
    with FakeServer(author) as server:
        options = ("--homes", 2, "--days", 1, "--llm-max-calls", 20)
        stopped = generate(server, "a", *options)
        assert stopped.exit_code == 1
        assert "stopped at the budget of 20 calls" in stopped.stderr
        assert len(server.requests) == 20
        assert not (tmp_path / "a" / "events").exists()
        assert generate(server, "a", *options).exit_code == 0
    asked = [json.dumps(request.body) for request in server.requests]
    assert len(asked) == len(set(asked))


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (failure(401, "bad key"), "401"),
        (completion(None, refusal="No."), "'schedule' prompt in 3 attempts: 'the model refused"),
        ({"activities": [{"start": "25:00", "activity": "x", "room": "x"}] * 6}, "not a time"),
    ],
)
def test_a_failure_never_falls_back_to_the_built_in_planner(generate, tmp_path, reply, message):
    def respond(request):
        return reply if request.question.startswith("Plan one") else author(request)

    with FakeServer(respond) as server:
        result = generate(server, "a")
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "a" / "events").exists()
    assert " tokens (" in result.stderr
    assert any("Likes routine" in entry.read_text() for entry in tmp_path.rglob("cache/*/*.json"))


def test_llm_options_without_the_llm_planner_are_refused(tmp_path):
    result = CliRunner().invoke(main, ["generate", "--persona", "x", "--out", str(tmp_path / "a")])
    assert result.exit_code == 2
    assert "need --planner llm" in result.stderr


@pytest.mark.parametrize("writes", ["days", "week"])
def test_rare_events_happen_in_days_that_a_model_wrote(generate, tmp_path, writes):
    names = ["fall", "missed_meal", "night_wandering", "visitor"]
    rare = {name: {"on_days": [1 + n % 2]} for n, name in enumerate(names)}
    with (tmp_path / "config.yaml").open("a") as config:
        config.write(f"\nllm_writes: {writes}\nrare_events: {json.dumps(rare)}")
    with FakeServer(author) as server:
        result = generate(server, "a", "--days", 3)
    assert result.exit_code == 0, result.stderr
    incidents = pd.read_parquet(tmp_path / "a" / "incidents")
    assert sorted(incidents["incident"]) == names
    spans = pd.read_parquet(tmp_path / "a" / "activities")
    after = spans[spans["activity"].shift() == "fall"]
    assert len(after) == 1 and (spans["activity"] == "sleep").sum() >= 4
