"""The messages of protos/dwellsim/v1/simulator.proto, as `wire`, and what both ends agree on."""

import copyreg
from typing import Any

from dwellsim._base.errors import DwellsimError, needs_extra

with needs_extra("unity"):
    import grpc

    from dwellsim.unity.protocol import simulator_pb2 as wire

__all__ = ["grpc", "wire"]

SERVICE, METHOD = "dwellsim.v1.Orchestrator", "Attach"
SAMPLE_MS = 200
KEEPALIVE_MS = 60_000  # Between a simulator's pings. GrpcStream.cs has the same.
GRPC_OPTIONS = (
    ("grpc.max_receive_message_length", 64 << 20),
    ("grpc.enable_http_proxy", 0),  # Or even a loopback call, and its token, would go to a proxy.
    ("grpc.so_reuseport", 0),  # Or two runs could share a port, and each other's simulators.
)


class Rejected(DwellsimError):
    """A simulator answers a request with an Error, and does nothing."""

    def __init__(self, code: wire.Error.Code.ValueType, message: str) -> None:
        super().__init__(f"the simulator refused: {message}")
        self.error = wire.Error(code=code, message=message)


class SimulatorLost(DwellsimError):
    """The simulator died, hung or never came. Connecting again may help."""


# The generated classes claim a module that follows the .proto's path, so pickle cannot find them.
def _unpickled(name: str, data: bytes) -> Any:
    return getattr(wire, name).FromString(data)


def _pickled(message: Any) -> Any:
    return _unpickled, (message.DESCRIPTOR.name, message.SerializeToString())


for _name in wire.DESCRIPTOR.message_types_by_name:
    copyreg.pickle(getattr(wire, _name), _pickled)
