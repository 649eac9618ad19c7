"""The one seam between the orchestrator and any simulator."""

from typing import Protocol

from dwellsim._base.errors import DwellsimError
from dwellsim.unity.protocol import wire


class SimulatorLost(DwellsimError):
    """The simulator died, hung or never came. Another `connect` may help."""


class Link(Protocol):
    def connect(self) -> wire.Hello:
        """Give up the present simulator, if any, and start or await a fresh one."""

    def exchange(self, request: wire.Request) -> wire.Response:
        """Raises SimulatorLost when the request's deadline passes."""

    def close(self) -> None: ...
