import subprocess
import sys

import pytest
from click.testing import CliRunner

from dwellsim.cli import main
from dwellsim.unity.conformance import kit
from dwellsim.unity.protocol import SimulatorLost, wire
from dwellsim.unity.remote.channel import Channel
from dwellsim.unity.serve.scenes import sample_scene
from dwellsim.unity.settings import EngineSettings


def conformance(*flags):
    result = CliRunner().invoke(main, ["conformance", *map(str, flags)])
    assert result.exit_code == 0, result.output
    return result.output.splitlines()[-1]


def test_the_embedded_engine_conforms():
    assert conformance() == "12 passed, 2 skipped"


def test_the_plugin_conforms(standin):
    assert conformance("--engine", "unity", "--build", standin) == "14 passed"


def test_an_unmodified_build_conforms(standin):
    assert conformance("--engine", "virtualhome", "--build", standin) == "7 passed, 7 skipped"


def test_serve_conforms(free_address):
    address = free_address()
    with subprocess.Popen(
        [sys.executable, "-m", "dwellsim", "serve", "--address", address]
    ) as serve:
        try:
            assert conformance("--engine", "unity", "--address", address) == "12 passed, 2 skipped"
        finally:
            serve.kill()


def lose_an_event(seen):
    del seen.events[-1:]


def hide_a_refusal(seen):
    seen.refusal = ""


def teleport(seen):
    for track in seen.tracks:
        del track.xyz[3:-3]


def forget_changes(seen):
    seen.ClearField("changes")


def die_on_sensing(seen):
    if not seen.refusal and [list(track.xyz) for track in seen.tracks] == [[1, 0, 0]]:
        raise SimulatorLost("planted")


@pytest.mark.parametrize(
    ("fault", "caught_by"),
    [
        (lose_an_event, "generated cases"),
        (hide_a_refusal, "a refusal has"),
        (teleport, "positions are sampled"),
        (forget_changes, "a restart restores"),
        (die_on_sensing, "fixed cases"),
    ],
)
def test_the_kit_catches_a_faulty_simulator(fault, caught_by):
    class FaultyLink(kit.EmbeddedLink):
        def exchange(self, request: wire.Request):
            response = super().exchange(request)
            if response.HasField("observation"):
                fault(response.observation)
            return response

    channel = Channel(lambda _: FaultyLink(), EngineSettings())
    statuses = {r.check: r.status for r in kit.run_checks(channel, 0)}
    assert [v for check, v in statuses.items() if check.startswith(caught_by)] == ["FAILED"]


@pytest.mark.parametrize("missing", ["fridge", "tv"])
def test_a_scene_that_cannot_show_conformance_is_no_pass(monkeypatch, missing):
    graph = sample_scene(0)
    kinds = {"fridge": ["fridge"], "tv": ["tv", "lightswitch", "tablelamp", "computer"]}[missing]
    for node in graph.nodes:
        node.class_name = "cabinet" if node.class_name in kinds else node.class_name
    monkeypatch.setattr(kit, "sample_scene", lambda index: graph)
    result = CliRunner().invoke(main, ["conformance"])
    assert result.exit_code == 1
    assert "untested" in result.output.splitlines()[-1]
    assert "--scene" in result.output
