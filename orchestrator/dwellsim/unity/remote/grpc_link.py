"""The orchestrator's end of the gRPC stream."""

import hmac
import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from dwellsim._base.errors import DwellsimError
from dwellsim.unity.protocol import (
    GRPC_OPTIONS,
    KEEPALIVE_MS,
    METHOD,
    SERVICE,
    SimulatorLost,
    grpc,
    wire,
)
from dwellsim.unity.protocol.address import TOKEN_VARIABLE, split, token_for
from dwellsim.unity.remote.player import Player, await_start

_log = logging.getLogger(__name__)
_MOST_CALLS = 8  # One simulator is served. The others are being turned away.
# By default gRPC drops a caller that pings more often than every five minutes.
_OPTIONS = (*GRPC_OPTIONS, ("grpc.http2.min_ping_interval_without_data_ms", KEEPALIVE_MS // 2))


class _DaemonThreads(ThreadPoolExecutor):
    """Python joins a pool's threads before anything else at exit, so an open stream would hang."""

    def submit(self, work: Callable[..., Any], /, *args: Any, **keys: Any) -> Future[Any]:
        future: Future[Any] = Future()

        def run() -> None:
            try:
                work(*args, **keys)
            finally:
                future.set_result(None)  # gRPC only counts the calls that have ended.

        threading.Thread(target=run, daemon=True).start()
        return future


class _Stream:
    """Passes messages between the caller's thread and gRPC's. None ends either queue."""

    def __init__(self, hello: wire.Hello, context: grpc.ServicerContext) -> None:
        self.hello, self.context = hello, context
        self.requests: SimpleQueue[wire.Request | None] = SimpleQueue()
        self.responses: SimpleQueue[wire.Response | None] = SimpleQueue()
        self.ended = False

    def end(self) -> None:
        self.ended = True
        self.requests.put(None)
        self.responses.put(None)


class GrpcLink:
    """Launches `executable` or, without one, waits at `address` for a simulator to dial in."""

    def __init__(self, executable: Path | None, address: str, start_seconds: float) -> None:
        self._executable, self._start_seconds = executable, start_seconds
        self._token = secrets.token_hex(16) if executable else token_for(address)
        self._arrivals: SimpleQueue[_Stream] = SimpleQueue()
        self._lock = threading.Lock()
        self._admitted: _Stream | None = None
        self._stream: _Stream | None = None
        self._has_warned = False
        self.player: Player | None = None

        attach = grpc.stream_stream_rpc_method_handler(
            self._attach, wire.Response.FromString, wire.Request.SerializeToString
        )
        self._server = grpc.server(
            _DaemonThreads(),
            [grpc.method_handlers_generic_handler(SERVICE, {METHOD: attach})],
            options=_OPTIONS,
            maximum_concurrent_rpcs=_MOST_CALLS,
        )
        try:
            self.address = f"{split(address)[0]}:{self._server.add_insecure_port(address)}"
        except RuntimeError:
            raise DwellsimError(f"cannot listen on {address}; is another run using it?") from None
        self._server.start()

    def connect(self) -> wire.Hello:
        self._give_up()
        if self._executable:
            self._token = secrets.token_hex(16)  # Shuts out whatever the last player still sends.
            settings = {"DWELLSIM_ADDRESS": self.address, "DWELLSIM_LAUNCHED": "1"}
            self.player = Player(self._executable, {**settings, TOKEN_VARIABLE: self._token})
            advice = "Check the build with `dwellsim plugin doctor`."
        else:
            advice = "Give --build, press Play in the editor, or run `dwellsim serve`."
            _log.warning("Waiting for a simulator to dial %s", self.address)
        self._stream = await_start(self._arrival, self.player, self._start_seconds, advice)
        return self._stream.hello

    def exchange(self, request: wire.Request) -> wire.Response:
        if self._stream is None or self._stream.ended:
            raise SimulatorLost("the simulator has gone")
        self._stream.requests.put(request)
        seconds = request.deadline_ms / 1000
        try:
            response = self._stream.responses.get(timeout=seconds)
        except Empty:
            raise SimulatorLost(f"the simulator did not answer in {seconds:g} s") from None
        if response is None:
            raise SimulatorLost("the simulator has gone")
        if response.id != request.id:
            raise SimulatorLost("the simulator answered another request")
        return response

    def close(self) -> None:
        if self._stream:
            self._stream.end()
        # The garbage collector may call this on gRPC's own thread, which cannot wait for itself.
        self._server.stop(grace=1).wait(timeout=10)
        self._give_up()

    def _give_up(self) -> None:
        if self.player:
            self.player.stop()
        if self._stream:
            self._stream.end()
            self._stream.context.cancel()
        self.player = self._stream = None

    def _arrival(self) -> _Stream | None:
        try:
            stream = self._arrivals.get(timeout=0.1)
        except Empty:
            return None
        if problem := _incompatibility(stream.hello):
            raise DwellsimError(problem)
        return None if stream.ended else stream

    def _attach(
        self, responses: Iterator[wire.Response], context: grpc.ServicerContext
    ) -> Iterator[wire.Request]:
        offered = str(dict(context.invocation_metadata()).get("authorization", "")).encode()
        if self._token and not hmac.compare_digest(offered, f"Bearer {self._token}".encode()):
            if not (self._executable or self._has_warned):  # A player dials twice a second.
                self._has_warned = True
                _log.warning("Turned away a simulator that has another %s", TOKEN_VARIABLE)
            context.abort(grpc.StatusCode.UNAUTHENTICATED, f"wrong {TOKEN_VARIABLE}")
        with suppress(grpc.RpcError, StopIteration):  # Either means that the simulator has gone.
            stream = self._admit(next(responses).hello, context)
            try:
                while (request := stream.requests.get()) is not None:
                    yield request
                    stream.responses.put(next(responses))
            finally:
                stream.end()

    def _admit(self, hello: wire.Hello, context: grpc.ServicerContext) -> _Stream:
        stream = _Stream(hello, context)
        with self._lock:
            if self._admitted and not self._admitted.ended:
                context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "another simulator is attached")
            self._arrivals.put(stream)
            if problem := _incompatibility(hello):
                context.abort(grpc.StatusCode.FAILED_PRECONDITION, problem)
            self._admitted = stream
        if not context.add_callback(stream.end):
            stream.end()
        return stream


def _incompatibility(hello: wire.Hello) -> str | None:
    if hello.protocol_version != wire.VERSION_CURRENT:
        return (
            f"the simulator speaks protocol {hello.protocol_version} and this dwellsim "
            f"{wire.VERSION_CURRENT}; run `dwellsim plugin install` again"
        )
    if hello.missing_members:
        return f"this build of VirtualHome lacks {', '.join(hello.missing_members)}"
    return None
