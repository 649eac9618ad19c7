"""The simulator's end of the gRPC stream."""

import logging
import time
from queue import SimpleQueue
from typing import NoReturn

from dwellsim._base.errors import DwellsimError
from dwellsim.unity.protocol import GRPC_OPTIONS, KEEPALIVE_MS, METHOD, SERVICE, grpc, wire
from dwellsim.unity.protocol.session import Game, Session

_log = logging.getLogger(__name__)
_RETRY_SECONDS = 0.1
_FINAL = (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.FAILED_PRECONDITION)
_OPTIONS = {
    **dict(GRPC_OPTIONS),
    # A shared pool would remember failed calls, and wait ever longer between them.
    "grpc.use_local_subchannel_pool": 1,
    # Without pings, a simulator would wait for ever on a machine that has gone silent.
    "grpc.keepalive_time_ms": KEEPALIVE_MS,
    "grpc.http2.ping_timeout_ms": 20_000,
    "grpc.http2.max_pings_without_data": 0,  # No limit.
}


def serve_once(game: Game, address: str, token: str) -> None:
    """Answer one orchestrator until it ends the stream. Raises grpc.RpcError."""
    session = Session(game)
    outgoing: SimpleQueue[wire.Response | None] = SimpleQueue()
    outgoing.put(wire.Response(hello=game.hello))
    with grpc.insecure_channel(address, list(_OPTIONS.items())) as channel:
        attach = channel.stream_stream(
            f"/{SERVICE}/{METHOD}", wire.Response.SerializeToString, wire.Request.FromString
        )
        try:
            header = (("authorization", f"Bearer {token}"),)
            for request in attach(iter(outgoing.get, None), metadata=header):
                outgoing.put(session.answer(request))
        finally:
            outgoing.put(None)


def serve_forever(game: Game, address: str, token: str) -> NoReturn:
    while True:
        try:
            serve_once(game, address, token)
            _log.warning("Served a run")
        except grpc.RpcError as error:
            if error.code() in _FINAL:
                raise DwellsimError(f"the orchestrator refused: {error.details()}") from None
        time.sleep(_RETRY_SECONDS)
