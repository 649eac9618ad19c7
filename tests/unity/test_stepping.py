import gc
import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

import dwellsim
from dwellsim._base.errors import DwellsimError, InputError
from dwellsim.unity.conformance.probe import Probe
from dwellsim.unity.protocol import SimulatorLost, grpc, wire
from dwellsim.unity.remote import grpc_link, http_link
from dwellsim.unity.remote.channel import Channel
from dwellsim.unity.remote.scene import Scene
from dwellsim.unity.serve.dial import serve_once
from dwellsim.unity.serve.game import EmbeddedGame
from dwellsim.unity.serve.scenes import sample_scene
from dwellsim.unity.settings import EngineSettings


def fetch_the_milk(sim):
    sim.add_sensor("door", object="fridge", name="fridge")
    sim.do("walk", "fridge")
    sim.do("open", "fridge")
    assert "OPEN" in sim.states("fridge")
    sim.do("grab", "milk")
    sim.do("close", "fridge")
    sim.do("walk", "sofa")
    sim.do("sit", "sofa")
    sim.wait(600)
    assert (sim.resident().posture, sim.resident().holding) == ("sitting", ("milk",))
    with pytest.raises(InputError, match="cannot"):
        sim.do("open", "sofa")
    assert sim.events()["value"].tolist() == ["OPEN", "CLOSE"]


@pytest.mark.parametrize(
    ("engine", "version"),
    [("embedded", ""), ("unity", "2.3"), ("virtualhome", "2.3"), ("virtualhome", "2.2")],
)
def test_one_program_runs_on_every_engine(standin, monkeypatch, capsys, engine, version):
    monkeypatch.setenv("DWELLSIM_ENGINE", engine)
    monkeypatch.setenv("DWELLSIM_BUILD", str(standin))
    monkeypatch.setenv("STANDIN_VERSION", version)
    manual = (Path(__file__).parents[2] / "docs/virtualhome.md").read_text("utf-8")
    exec(manual.split("```python")[1].split("```")[0], names := {})
    assert capsys.readouterr().out.startswith("kitchen {")
    assert names["sim"].events()["value"].tolist() == ["OPEN", "CLOSE"]
    with dwellsim.Simulation() as sim:
        assert (sim.home.name == "virtualhome:0") == (engine != "embedded")
        fetch_the_milk(sim)


def test_it_runs_on_serve_too(free_address):
    address, done = free_address(), threading.Event()

    def serve():
        while not done.wait(0.05):
            with suppress(grpc.RpcError):
                serve_once(EmbeddedGame(sample_scene), address, "")

    threading.Thread(target=serve, daemon=True).start()
    try:
        with dwellsim.Simulation("virtualhome:3", engine="unity", address=address) as sim:
            fetch_the_milk(sim)
    finally:
        done.set()


def test_a_player_started_elsewhere_dials_in_with_its_token(
    standin, tmp_path, monkeypatch, free_address
):
    monkeypatch.setenv("DWELLSIM_TOKEN", "a-secret-of-some-length")
    monkeypatch.setenv("DWELLSIM_ADDRESS", address := free_address())
    http = free_address().split(":")
    with subprocess.Popen([standin / "standin.x86_64", f"-http-port={http[1]}"]) as player:
        try:
            for number in range(2):  # It stays for the next run.
                with dwellsim.Simulation(engine="unity", address=address) as sim:
                    fetch_the_milk(sim)
                saved = sim.save(tmp_path / str(number))
            assert "secret" not in str(saved.manifest)
            with pytest.raises(ConnectionRefusedError):  # The plugin has closed the stock port.
                socket.create_connection(http)
        finally:
            player.kill()


def test_a_player_started_elsewhere_exits_when_its_game_hangs(standin, monkeypatch, free_address):
    monkeypatch.setenv("DWELLSIM_ADDRESS", address := free_address())
    monkeypatch.setenv("STANDIN_HANG_ON", "[standup]")
    command = [standin / "standin.x86_64", f"-http-port={free_address().split(':')[1]}"]
    link = grpc_link.GrpcLink(None, address, 120)
    with (
        closing(Channel(lambda _: link, EngineSettings())) as channel,
        subprocess.Popen(command) as player,
    ):
        try:
            Probe(Scene(channel, 0))
            hang = wire.Request(deadline_ms=100, execute=wire.Execute(verb=wire.VERB_STAND_UP))
            with suppress(SimulatorLost):  # Both ends reach the deadline together.
                link.exchange(hang)
            assert player.wait(timeout=120) != 0
        finally:
            player.kill()


@pytest.mark.parametrize("engine", ["unity", "virtualhome"])
def test_a_refused_step_is_recorded_with_its_reason(standin, monkeypatch, engine):
    monkeypatch.setenv("STANDIN_REFUSE", "[grab] <milk>")
    with dwellsim.Simulation(engine=engine, build=standin) as sim:
        sim.run("[walk] <fridge>\n[open] <fridge>")
        sim.run("[grab] <milk>\n[putin] <milk> <fridge>\n[close] <fridge>")
        steps = sim.table("steps")
    assert steps["outcome"].tolist() == ["done", "done", "refused_by_simulator", "not_held", "done"]
    assert "Can not select object: milk. REASON: No interaction" in steps["reason"][2]


@pytest.mark.parametrize("engine", ["unity", "virtualhome"])
def test_a_step_that_always_hangs_is_given_up_and_the_rest_goes_on(standin, monkeypatch, engine):
    link = grpc_link.GrpcLink if engine == "unity" else http_link.HttpLink
    exchange = link.exchange

    def impatient(self, request):  # Only about the step that hangs, so that a slow machine passes.
        request.deadline_ms = (
            200 if request.execute.verb == wire.VERB_TOUCH else request.deadline_ms
        )
        return exchange(self, request)

    monkeypatch.setattr(link, "exchange", impatient)
    monkeypatch.setenv("STANDIN_HANG_ON", "[touch]")
    with dwellsim.Simulation(engine=engine, build=standin) as sim:
        sim.run("[walk] <fridge>\n[open] <fridge>\n[touch] <fridge>\n[close] <fridge>")
        steps = sim.table("steps")
    assert steps["outcome"].tolist() == ["done", "done", "refused_by_simulator", "done"]
    assert "stopped the simulator 3 times" in steps["reason"][2]


@pytest.mark.parametrize("engine", ["unity", "virtualhome"])
def test_what_unity_cannot_act_still_happens(standin, engine):
    with dwellsim.Simulation(engine=engine, build=standin) as sim:
        sim.run("[walk] <bed>\n[lie] <bed>")
        sim.wait(8 * 3600)
        assert sim.resident().posture == "lying"
        sim.do("walk", "outside")
        assert sim.resident().room == "outside"
        sim.run("[walk] <fridge>\n[open] <fridge>")
        steps, positions = sim.table("steps"), sim.table("positions")
    assert set(steps["outcome"]) == {"done"}
    assert 8 * 3600 < (steps["end"].max() - steps["start"].min()).total_seconds() < 8 * 3600 + 120
    assert positions["at_home"].diff().sum() == 2


def test_a_door_on_the_way_is_opened_first(standin):
    with dwellsim.Simulation(engine="unity", build=standin) as sim:
        route = sim.home.routes_from("bathroom")[sim.home.find("fridge")[0].room]
        sim.run(f"[walk] <bathroom>\n[close] <door> ({route[0].object})\n[walk] <fridge>")
        assert sim.table("states")["state"].tolist() == ["CLOSED", "OPEN"]
        assert set(sim.table("steps")["outcome"]) == {"done"}


def test_bones_follow_the_resident(standin):
    with dwellsim.Simulation(engine="unity", build=standin, bones=["Hips", "Head"]) as sim:
        sim.do("walk", "fridge")
        (poses,) = sim.poses()
    assert (poses.rate, poses.rotations.shape[1:]) == (30, (2, 4))
    assert poses.positions[-1, 0, ::2] == pytest.approx((sim.resident().x, sim.resident().z))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"engine": "unity", "home": "flat.yaml"}, "loads its own apartments"),
        ({"home": "virtualhome:0"}, "needs the engine unity or virtualhome"),
        ({"build": "somewhere"}, "need the engine unity or virtualhome"),
        ({"engine": "unity", "build": "nowhere"}, "does not exist"),
        ({"engine": "unity", "build": "a", "address": "127.0.0.1:1"}, "not both"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(keys, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        dwellsim.Simulation(**keys)
    with pytest.raises(DwellsimError, match=cause):
        dwellsim.generate(tmp_path / "out", **keys)


def test_a_build_without_the_plugin_is_refused_at_once(own_build):
    subprocess.check_call([sys.executable, "-m", "dwellsim", "plugin", "uninstall", own_build])
    with pytest.raises(InputError, match="dwellsim plugin install"):
        dwellsim.Simulation(engine="unity", build=own_build)


def test_a_scene_that_does_not_exist_is_named(standin):
    with pytest.raises(InputError, match="there is no scene 50"):
        dwellsim.Simulation("virtualhome:50", engine="unity", build=standin)


def test_episodes_take_the_apartments_in_turn(standin):
    with closing(EngineSettings(engine="unity", build=standin).open_engine(episode=53)) as engine:
        assert engine.home.name == "virtualhome:3"


def test_the_readmes_program_ends_though_it_never_closes_its_simulator(standin, tmp_path):
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    program = readme.split("```python")[1].split("```")[0]
    settings = {"DWELLSIM_ENGINE": "unity", "DWELLSIM_BUILD": standin, "TMPDIR": tmp_path}
    done = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | settings, capture_output=True, timeout=300
    )
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, b"", [])
    assert b"D001" in done.stdout


def test_a_forgotten_simulation_lets_its_simulator_go(standin):
    before = set(psutil.Process().children())
    sim = dwellsim.Simulation(engine="unity", build=standin)
    sim.do("walk", "fridge")
    assert set(psutil.Process().children()) > before
    del sim  # As when a notebook's cell is run again.
    gc.collect()
    assert set(psutil.Process().children()) <= before


def outcomes_on(build, script, residents=1, engine="unity"):
    with dwellsim.Simulation(engine=engine, build=build, residents=residents) as sim:
        for line in script.split("; "):
            sim.run(line)
        steps = sim.table("steps")
    return steps.query("outcome != 'done'")[["verb", "reason"]].to_numpy().tolist(), sim


@pytest.mark.parametrize("engine", ["unity", "virtualhome"])
def test_a_step_writes_nothing_into_the_build(own_build, engine):
    """Which may be read-only, and VirtualHome would then hang."""
    shutil.rmtree(own_build / "Output", ignore_errors=True)
    before = sorted(own_build.rglob("*"))
    assert outcomes_on(own_build, "[walk] <fridge>", engine=engine)[0] == []
    assert sorted(own_build.rglob("*")) == before


def test_touches_and_looks_are_prepared_as_unity_needs(standin):
    script = (
        "[walk] <fridge>; [touch] <stove>; [lookat] <bed>; [walk] <sofa>; [sit] <sofa>; "
        "[lookat] <tv>; [touch] <coffeetable>; [walk] <bed>; [grab] <pillow>; [grab] <book>; "
        "[touch] <bed>; [put] <pillow> <bed>; [open] <book>"
    )
    assert outcomes_on(standin, script)[0] == []


def test_a_resident_closes_what_a_housemate_has_opened_again(standin):
    script = (
        "[walk] <fridge> | <char1> [walk] <fridge>; [open] <fridge>; [close] <fridge>; "
        "<char1> [open] <fridge>; [close] <fridge>"
    )
    assert outcomes_on(standin, script, residents=2)[0] == []


def test_the_executors_verbs_are_played_as_unitys_nearest(standin):
    script = (
        "[find] <fridge>; [open] <fridge>; [grab] <apple>; [eat] <apple>; [putobjback] <apple>; "
        "[grab] <milk>; [find] <sink>; [pour] <milk> <sink>; [wipe] <stove>; [drop] <milk>; "
        "[find] <closet>; [open] <closet>; [grab] <clothesshirt>; [puton] <clothesshirt>; "
        "[grab] <book>; [grab] <pillow>; [lie] <bed>; [read] <book>; [sleep]; [wakeup]; "
        "[putoff] <clothesshirt>; [drop] <pillow>; [find] <kitchen>; [find] <tv>; [plugout] <tv>"
    )
    refused, sim = outcomes_on(standin, script)
    assert refused == []
    assert sim.resident().holding == ("book",)
    assert "CLEAN" in sim.states("stove") and "PLUGGED_OUT" in sim.states("tv")


def test_someone_who_comes_home_shuts_the_door_from_inside(standin):
    script = "[walk] <outside>; [close] <frontdoor>; [open] <frontdoor>; [cross] <frontdoor>"
    _, sim = outcomes_on(standin, f"{script}; [close] <frontdoor>; [walk] <fridge>")
    assert sim.table("states")["state"].tolist() == ["OPEN", "CLOSED"] * 2
