import subprocess
import sys
import zlib

import pandas as pd
import pytest
from click.testing import CliRunner
from huggingface_hub.constants import HF_HUB_CACHE
from tests.behaviour.llm.fake_server import FakeServer, Response, in_turn

from dwellsim._base.clock import HOUR, MINUTE
from dwellsim.behaviour.llm.grounding import embeddings, lexicon
from dwellsim.behaviour.llm.grounding.draft import DraftActivity
from dwellsim.cli import main

DAY = """Thursday:
07:10 - 07:30, kitchen: making_a_hearty_breakfast

07:10 - 07:20, kitchen
Step 1: [drink] <milk> (7:10 - 7:12)
Step 2: [turn on] <oven> (7:12 - 7:12)
Step 3: [grab] <pen> (7:12 - 7:13)
Step 4: [grab] <zorb> (7:13 - 7:14)
"""


@pytest.fixture
def dwellsim(tmp_path, flat_file):
    def run(command, text, *options):
        (tmp_path / "day.txt").write_text(text)
        out = ["--out", tmp_path / "out"] * (command == "run")
        arguments = [command, tmp_path / "day.txt", "--home", flat_file, *out, *options]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return run


def llm(server, tmp_path):
    return "--llm-url", server.url, "--llm-cache", tmp_path / "cache"


def test_run_grounds_a_day_file_and_saves_the_report(dwellsim, tmp_path):
    result = dwellsim("run", DAY)
    assert "kept 2 of 4 steps" in result.stderr
    report = (tmp_path / "out" / "grounding.txt").read_text()
    assert "line 7: [grab] <pen>: dropped, as this home has no pen" in report
    assert set(pd.read_parquet(tmp_path / "out" / "events")["time"].dt.day_name()) == {"Thursday"}


def test_a_script_starts_on_its_weekday_too(dwellsim, tmp_path):
    assert dwellsim("run", "Saturday:\n[walk] <fridge> (07:00)").exit_code == 0
    assert set(pd.read_parquet(tmp_path / "out" / "steps")["start"].dt.day_name()) == {"Saturday"}


def test_what_ground_prints_runs_strictly_and_loses_nothing_if_grounded_again(dwellsim):
    script = dwellsim("ground", DAY).stdout
    assert all(line.startswith("[") for line in script.splitlines())
    assert dwellsim("run", script, "--strict").exit_code == 0
    assert "(100.0%)" in dwellsim("ground", script).stderr


def test_a_written_script_is_repaired_only_on_request(dwellsim, tmp_path):
    script = "snack:\n[walk] <kitchen>\n[grab] <milk>\n"
    strict = dwellsim("run", script)
    assert strict.exit_code == 2
    assert "line 3: cannot [grab] <milk>" in strict.stderr
    assert dwellsim("run", DAY, "--strict").exit_code == 2
    assert dwellsim("run", script, "--repair").exit_code == 0
    assert set(pd.read_parquet(tmp_path / "out" / "activities")["activity"]) == {"snack"}


def test_the_llm_may_rescue_an_unknown_name_but_not_make_a_pen_a_pan(dwellsim, tmp_path):
    with FakeServer(in_turn({"verb": "grab", "object": "fryingpan", "target": ""})) as server:
        first = dwellsim("ground", DAY, "--ask-llm", *llm(server, tmp_path))
        second = dwellsim("ground", DAY, "--ask-llm", *llm(server, tmp_path))
    assert "[grab] <zorb>: became [grab] <fryingpan>" in first.stderr
    assert "[grab] <pen>: dropped" in first.stderr
    assert len(server.requests) == 3 + 1
    assert "[turn on] <oven>" in server.requests[0].question
    assert second.stdout == first.stdout


def test_the_llm_labels_with_a_datasets_classes(dwellsim, tmp_path):
    with FakeServer(in_turn({"label": "Cooking"}, {"label": "meal preparation"})) as server:
        dwellsim("run", DAY, "--llm-labels", "aruba", *llm(server, tmp_path))
    assert "Wash_Dishes" in server.requests[0].question
    assert "[drink] <milk>" in server.requests[0].question
    assert "Meal_Preparation" in set(pd.read_parquet(tmp_path / "out" / "activities")["activity"])


@pytest.mark.parametrize(
    ("labels", "label"),
    [("aruba", "Meal_Preparation"), ("milan", "Kitchen_Activity"), ("cairo", "Breakfast")],
)
def test_free_text_reaches_a_datasets_classes_offline(dwellsim, tmp_path, labels, label):
    dwellsim("run", DAY)
    table = tmp_path / "segments.csv"
    export = [
        "export",
        tmp_path / "out",
        "--format",
        "segments",
        "--labels",
        labels,
        "--out",
        table,
    ]
    CliRunner().invoke(main, list(map(str, export)), catch_exceptions=False)
    assert label in set(pd.read_csv(table)["label"])


@pytest.mark.parametrize(
    ("name", "hour", "label"),
    [
        ("trying a new curry recipe", 18, "cook_dinner"),
        ("late_breakfast", 12, "eat_breakfast"),
        ("tidying the kitchen after lunch", 14, "wash_lunch_dishes"),
        ("take heart medication", 21, "evening_medicine"),
        ("sleeping", 14, "nap"),
        ("watching the football on TV", 20, "watch_tv"),
        ("zorbing (fast)", 10, "zorbing_fast"),
    ],
)
def test_activities_are_labelled_offline(grounder, with_model, name, hour, label):
    assert grounder.label(DraftActivity(1, name, hour * HOUR, hour * HOUR + 30 * MINUTE)) == label


def test_embeddings_can_come_from_the_server(dwellsim, tmp_path, with_model):
    def respond(request):
        def vector(text):
            code = zlib.crc32(text.replace("zorb", "mug").encode())
            return [(code >> bit & 1) - 0.5 for bit in range(32)]

        texts = enumerate(request.body["input"])
        return Response({"data": [{"index": n, "embedding": vector(text)} for n, text in texts]})

    with FakeServer(respond) as server:
        result = dwellsim("ground", DAY, "--embeddings", "openai", *llm(server, tmp_path))
    assert "[grab] <zorb>: became [grab] <mug>" in result.stderr
    assert {request.body["model"] for request in server.requests} == {"text-embedding-3-small"}


def test_without_the_model_no_step_is_dropped_for_want_of_it(dwellsim, monkeypatch):
    def unreachable(*names):
        raise ConnectionError

    monkeypatch.setattr(lexicon, "local_embeddings", embeddings.LocalEmbeddings)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *names: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    result = dwellsim("ground", DAY)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "model_folder" in result.stderr
    assert "[switchon] <stove>" in dwellsim("ground", "[turn on] <oven>").stdout


def test_run_refuses_rare_events_that_it_would_not_make(dwellsim, tmp_path):
    (tmp_path / "config.yaml").write_text("rare_events: {fall: {per_day: 1}}")
    result = dwellsim("run", DAY, "--config", tmp_path / "config.yaml")
    assert result.exit_code == 2
    assert "`rare_events` are for `generate`" in result.stderr


def test_the_manuals_day_becomes_the_manuals_script(dwellsim, flat_file, with_model):
    manual = (flat_file.parents[2] / "docs/grounding.md").read_text("utf-8")
    day, script = manual.split("```")[3:6:2]
    printed = dwellsim("ground", day.lstrip())
    assert set(script.strip().splitlines()) - {"..."} <= set(printed.stdout.splitlines())
    assert "line 5: [grab] <pen>: dropped, as this home has no pen" in printed.stderr


def test_the_model_leaves_no_device_id_for_telemetry(tmp_path, monkeypatch, with_model):
    program = f"import {embeddings.__name__} as e; e.LocalEmbeddings().embed(['a'])"
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.setenv("HF_HUB_CACHE", HF_HUB_CACHE)
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    subprocess.check_call([sys.executable, "-c", program])
    assert not list(tmp_path.rglob("Microsoft"))
