"""Requests to whichever simulator is attached now."""

import math
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from dwellsim._base.errors import DwellsimError
from dwellsim.unity.protocol import wire
from dwellsim.unity.remote.link import Link, SimulatorLost
from dwellsim.unity.settings import EngineSettings


class Rejected(DwellsimError):
    """The simulator answered with an Error and did nothing."""

    def __init__(self, error: wire.Error) -> None:
        super().__init__(f"the simulator refused: {error.message}")
        self.error = error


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
            raise Rejected(response.error)
        if request.HasField("execute") and not _is_one_track(response.observation.tracks):
            raise SimulatorLost("its character has no valid position")
        return response


def _is_one_track(tracks: Sequence[wire.Track]) -> bool:
    xyz = tracks[0].xyz if len(tracks) == 1 else ()
    return len(xyz) >= 3 and len(xyz) % 3 == 0 and math.isfinite(sum(xyz))
