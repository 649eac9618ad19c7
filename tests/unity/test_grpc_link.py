import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import pytest

from dwellsim._base.errors import DwellsimError, InputError
from dwellsim.unity.protocol import SimulatorLost, grpc, wire
from dwellsim.unity.protocol.address import is_loopback, split
from dwellsim.unity.remote.grpc_link import GrpcLink
from dwellsim.unity.remote.http_link import HttpLink
from dwellsim.unity.serve import dial
from dwellsim.unity.serve.dial import serve_once

TOKEN = "sixteen-or-more-characters"
LOAD = wire.Request(id=7, deadline_ms=120_000, load_scene=wire.LoadScene(frame_rate=30))


class EmptyGame:
    def __init__(self, version=wire.VERSION_CURRENT):
        self.hello = wire.Hello(protocol_version=version, simulator="empty")
        self.may_load = threading.Event()
        self.may_load.set()

    def load(self, scene):
        self.may_load.wait()

    def graph(self):
        return wire.Graph(nodes=[wire.Node(id=5)])


@pytest.fixture
def threads():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.fixture
def link(threads, monkeypatch):
    monkeypatch.setenv("DWELLSIM_TOKEN", TOKEN)
    with closing(GrpcLink(None, "127.0.0.1:0", 120)) as link:
        yield link


@contextmanager
def cable(address):
    """Another address for the same server, and a way to lose all that is sent from then on."""
    is_cut, ends = threading.Event(), []

    def carry(source, target):
        with suppress(OSError):
            while (data := source.recv(1 << 16)) and not is_cut.is_set():
                target.sendall(data)

    def plug_in():
        ends.extend([server.accept()[0], socket.create_connection(split(address))])
        threading.Thread(target=carry, args=ends, daemon=True).start()
        carry(*reversed(ends))

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=plug_in, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.getsockname()[1]}", is_cut.set
        finally:
            for end in ends:
                end.close()


def status_of_dialling(link, token):
    with pytest.raises(grpc.RpcError) as refusal:
        serve_once(EmptyGame(), link.address, token)
    return refusal.value.code()


def test_a_request_is_answered_and_the_stream_ends_well(link, threads):
    served = threads.submit(serve_once, EmptyGame(), link.address, TOKEN)
    assert link.connect().simulator == "empty"
    assert link.exchange(LOAD) == wire.Response(id=7, graph=EmptyGame().graph())
    link.close()
    assert served.exception() is None


@pytest.mark.parametrize("token", ["", TOKEN[:-1]])
def test_a_wrong_token_is_turned_away_and_reported_once(link, token, caplog):
    for _ in range(20):  # More than may call at once.
        assert status_of_dialling(link, token) == grpc.StatusCode.UNAUTHENTICATED
    assert caplog.text.count("another DWELLSIM_TOKEN") == 1


def test_a_simulator_gives_up_on_an_orchestrator_that_has_gone_silent(link, threads, monkeypatch):
    monkeypatch.setitem(dial._OPTIONS, "grpc.keepalive_time_ms", 1000)
    monkeypatch.setitem(dial._OPTIONS, "grpc.http2.ping_timeout_ms", 1000)
    with cable(link.address) as (address, cut):
        served = threads.submit(serve_once, EmptyGame(), address, TOKEN)
        link.connect()
        cut()
        assert served.exception(timeout=120).code() == grpc.StatusCode.UNAVAILABLE


def test_a_second_simulator_is_turned_away(link, threads):
    threads.submit(serve_once, EmptyGame(), link.address, TOKEN)
    link.connect()
    assert status_of_dialling(link, TOKEN) == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert link.exchange(LOAD).id == 7


def test_both_ends_learn_of_another_version(link, threads):
    served = threads.submit(serve_once, EmptyGame(version=2), link.address, TOKEN)
    with pytest.raises(DwellsimError, match="speaks protocol 2"):
        link.connect()
    assert served.exception().code() == grpc.StatusCode.FAILED_PRECONDITION


def test_a_late_simulator_gives_way_to_the_next(link, threads):
    stuck = EmptyGame()
    stuck.may_load.clear()
    threads.submit(serve_once, stuck, link.address, TOKEN)
    link.connect()
    try:
        with pytest.raises(SimulatorLost, match="did not answer"):
            link.exchange(wire.Request(deadline_ms=50, load_scene=LOAD.load_scene))
        arrival = threads.submit(link.connect)
        threads.submit(dial_until_admitted, link.address)
        assert arrival.result().simulator == "empty"
    finally:
        stuck.may_load.set()
    assert link.exchange(LOAD).id == 7


def dial_until_admitted(address):
    try:
        serve_once(EmptyGame(), address, TOKEN)
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
            dial_until_admitted(address)


def test_two_runs_cannot_share_a_port(link):
    with pytest.raises(DwellsimError, match="another run"):
        GrpcLink(None, link.address, 1)


def test_waiting_ends_with_advice():
    with (
        closing(GrpcLink(None, "127.0.0.1:0", 0.01)) as link,
        pytest.raises(SimulatorLost, match="dwellsim serve"),
    ):
        link.connect()


def test_a_build_that_dies_shows_its_log(tmp_path):
    broken = tmp_path / "broken.x86_64"
    broken.write_text("#!/bin/sh\necho no UnityPlayer.so\nexit 3\n")
    broken.chmod(0o755)
    with (
        closing(GrpcLink(broken, "127.0.0.1:0", 120)) as link,
        pytest.raises(SimulatorLost, match=r"status 3\s+no UnityPlayer\.so"),
    ):
        link.connect()


@pytest.mark.parametrize(
    ("address", "loopback"),
    [("127.0.0.2:1", True), ("[::1]:1", True), ("localhost:1", True), ("[::]:1", False)],
)
def test_which_addresses_are_loopback(address, loopback):
    assert is_loopback(address) == loopback


@pytest.mark.parametrize("kind", [GrpcLink, HttpLink])
@pytest.mark.parametrize(("address", "cause"), [("0.0.0.0:0", "token"), ("8080", "HOST:PORT")])
def test_an_address_is_checked_before_any_socket_is_opened(kind, address, cause, monkeypatch):
    monkeypatch.setattr(grpc, "server", None)
    with pytest.raises(InputError, match=cause):
        kind(None, address, 1)
