"""Us beside the `virtualhome` package's own client and executor."""

import json
from contextlib import closing

import pytest
from benchmarks import virtualhome_peer as peer

from dwellsim.unity.protocol import wire
from dwellsim.unity.protocol.graphs import home_of, parse_graph, point
from dwellsim.unity.remote import http_link
from dwellsim.unity.remote.builds import find_build
from dwellsim.unity.remote.channel import Channel
from dwellsim.unity.settings import EngineSettings

pytestmark = pytest.mark.skipif(
    not peer.PACKAGE.is_dir(), reason="needs the virtualhome package, which `make test` fetches"
)


def unpacked(request):
    """Without its id, and with the JSON inside its strings parsed."""
    strings = [json.loads(s) if s[0] == "{" else s for s in request.get("stringParams", [])]
    return request["action"], request.get("intParams"), strings


def test_our_requests_are_the_official_clients(standin, monkeypatch):
    ours, theirs = [], []
    post = http_link.StockGame.post

    def recorded(game, action, **parameters):
        reply = post(game, action, **parameters)
        ours.append({"action": action, **parameters})
        return reply

    monkeypatch.setattr(http_link.StockGame, "post", recorded)
    link = http_link.HttpLink(find_build(standin).executable, "127.0.0.1:0", 120)
    with closing(Channel(lambda _: link, EngineSettings())) as channel:
        channel.connect()
        home = home_of(channel.ask(load_scene=wire.LoadScene(scene=2, frame_rate=30)).graph, "")
        (x, z), fridge = home.rooms[0].bounds.centre, home.find("fridge")[0]
        channel.ask(
            add_character=wire.AddCharacter(resource="Chars/Male1", position=point((x, 0, z)))
        )
        channel.ask(move_character=wire.MoveCharacter(position=point((x, 0, z))))
        channel.ask(execute=wire.Execute(verb=wire.VERB_OPEN, object=fridge.id))

        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        module = peer.their_module("unity_simulator.comm_unity")
        client = module.UnityCommunication(port=str(link.player.http_port), timeout_wait=120)
        send = client.post_command
        client.post_command = lambda request, **keys: (
            theirs.append(request) or send(request, **keys)
        )
        assert client.check_connection()
        assert client.reset(2)
        client.environment_graph()
        assert client.add_character("Chars/Male1", position=[x, 0, z])
        client.environment_graph()
        assert client.move_character(0, [x, 0, z])
        line = f"<char0> [open] <fridge> ({fridge.id})"
        assert client.render_script(
            [line], skip_animation=True, output_folder=link.player.folder
        ) == (
            True,
            {"0": {"message": "Success"}},
        )
        graph = parse_graph(json.dumps(client.environment_graph()[1]))
        assert graph == channel.ask(get_graph=wire.GetGraph()).graph

    left_out = set()
    for our, their in zip(map(unpacked, ours), map(unpacked, theirs), strict=True):
        if our[2]:
            left_out |= their[2][0].keys() - our[2][0].keys()
            their[2][0] = {key: their[2][0][key] for key in our[2][0]}
        assert our == their
    assert left_out == {
        *("initial_room", "randomize_execution", "random_seed", "processing_time_limit"),
        *("skip_execution", "time_scale", "frame_rate", "image_synthesis"),
        *("save_pose_data", "save_scene_states", "camera_mode", "image_width", "image_height"),
    }


def test_every_difference_from_their_executor_is_explained(shared_data):
    written, altered = peer.tally(shared_data / "virtualhome", every=12)
    manual = (peer.PACKAGE.parents[4] / "docs/validation.md").read_text("utf-8")
    reasons = {
        verdict.split("refuse: ")[1] for verdict in written | altered if "refuse: " in verdict
    }
    assert reasons
    assert [reason for reason in reasons if f"`{reason}`" not in manual] == []
    assert altered["both accept"] > 200
    assert altered["both refuse"] > 20
