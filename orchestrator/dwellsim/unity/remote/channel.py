"""Requests to whichever simulator is attached now."""

import math
import weakref
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from dwellsim.unity.protocol import Rejected, SimulatorLost, wire
from dwellsim.unity.protocol.address import DEFAULT_ADDRESS
from dwellsim.unity.remote.builds import find_executable
from dwellsim.unity.remote.grpc_link import GrpcLink
from dwellsim.unity.remote.http_link import STOCK_ADDRESS, HttpLink
from dwellsim.unity.settings import EngineSettings


class Link(Protocol):
    def connect(self) -> wire.Hello:
        """Give up the present simulator, if any, and start or await a fresh one."""

    def exchange(self, request: wire.Request) -> wire.Response:
        """Raises SimulatorLost when the request's deadline passes."""

    def close(self) -> None: ...


def open_link(settings: EngineSettings) -> Link:
    executable = find_executable(settings)
    if settings.engine == "virtualhome":
        return HttpLink(executable, settings.address or STOCK_ADDRESS, settings.start_timeout)
    address = "127.0.0.1:0" if executable else settings.address or DEFAULT_ADDRESS
    return GrpcLink(executable, address, settings.start_timeout)


class Channel:
    """Numbers requests, gives each a deadline, and raises the errors that come back."""

    def __init__(
        self, open_link: Callable[[EngineSettings], Link], settings: EngineSettings
    ) -> None:
        self._open_link, self._settings, self._sent = open_link, settings, 0
        self._link: Link | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """A copy has no simulator, so its scene starts one and restores it, as after a crash."""
        return Channel, (self._open_link, self._settings)

    @property
    def is_open(self) -> bool:
        return self._link is not None

    def connect(self) -> wire.Hello:
        if self._link is None:
            self._link = self._open_link(self._settings)
            # Also called when a program forgets its simulation, and when Python exits.
            self._close_link = weakref.finalize(self, self._link.close)
        return self._link.connect()

    def close(self) -> None:
        if self._link:
            self._close_link()
        self._link = None

    def ask(self, **command: Any) -> wire.Response:
        assert self._link is not None
        self._sent += 1
        deadline = round(self._settings.step_timeout * 1000)
        request = wire.Request(id=self._sent, deadline_ms=deadline, **command)
        response = self._link.exchange(request)
        if response.error.code == wire.Error.CODE_BROKEN:
            raise SimulatorLost(response.error.message)
        if response.HasField("error"):
            raise Rejected(response.error.code, response.error.message)
        if request.HasField("execute") and not _is_one_track(response.observation.tracks):
            raise SimulatorLost("its character has no valid position")
        return response


def _is_one_track(tracks: Sequence[wire.Track]) -> bool:
    xyz = tracks[0].xyz if len(tracks) == 1 else ()
    return len(xyz) >= 3 and len(xyz) % 3 == 0 and math.isfinite(sum(xyz))
