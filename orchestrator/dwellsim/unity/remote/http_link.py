"""An unmodified build of VirtualHome, reached over its own HTTP protocol."""

import http.client
import json
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from dwellsim._base.errors import InputError
from dwellsim.unity.protocol import Rejected, SimulatorLost, wire
from dwellsim.unity.protocol.address import is_loopback, split
from dwellsim.unity.protocol.graphs import parse_graph
from dwellsim.unity.protocol.session import Session
from dwellsim.unity.remote.player import Player, await_start

STOCK_ADDRESS = "127.0.0.1:8080"
# For a build that was started elsewhere.
_OUTPUT_FOLDER = str(Path(tempfile.gettempdir(), "dwellsim-output"))
# Numbers in a line are graph ids. Nobody could sample a walk, so it need not be animated.
_SCRIPT_CONFIG = {
    "find_solution": False,
    "skip_animation": True,
    "recording": False,
    "file_name_prefix": "script",
}


class StockGame:
    """VirtualHome's own commands."""

    hello = wire.Hello(protocol_version=wire.VERSION_CURRENT, simulator="VirtualHome over HTTP")

    def __init__(self, address: str, output_folder: str) -> None:
        """Every step makes the output folder. The default is in the build, maybe read-only."""
        self._config = json.dumps(_SCRIPT_CONFIG | {"output_folder": output_folder})
        self._host, self._port = split(address)
        self._graph: wire.Graph | None = None
        self.deadline = 0.0

    def load(self, scene: int) -> None:
        # Version 2.3 answers `clear` with a failure even when it works. 2.2 knows only `reset`.
        self.post("clear", intParams=[scene])
        loaded, message = self.post("environment", intParams=[scene])
        if not loaded and message.startswith("Unknown action"):
            loaded, message = self.post("reset", intParams=[scene])
        _check(loaded, f"scene {scene} did not load: {message}")

    def graph(self) -> wire.Graph:
        graph = self._graph or parse_graph(self.post("environment_graph")[1])
        self._graph = graph
        return graph

    def add_character(self, add: wire.AddCharacter) -> None:
        config = {"character_resource": add.resource, "mode": "fix_position", **_at(add.position)}
        added, _ = self.post("add_character", stringParams=[json.dumps(config)])
        _check(added, f"{add.resource} cannot be placed there")

    def move_character(self, move: wire.MoveCharacter) -> None:
        config = {"char_index": move.character, **_at(move.position)}
        moved, _ = self.post("move_character", stringParams=[json.dumps(config)])
        _check(moved, "that place is outside every room")

    def act(self, step: wire.Execute, line: str) -> tuple[str, Sequence[float]]:
        done, message = self.post("render_script", stringParams=[self._config, line])
        if message.startswith("{"):
            report = json.loads(message)[str(step.character)]["message"]
            refusal = "" if report == "Success" else report.strip()
        else:
            refusal = "" if done else f"refused: {message}".strip()
        # Characters have the ids from 1. Their box is up to date, unlike their transform.
        body = next(node for node in self.graph().nodes if node.id == step.character + 1)
        x, _, z = body.bounding_box.center
        return refusal, (x, 0.0, z)

    def post(self, action: str, **parameters: Any) -> tuple[bool, str]:
        self._graph = None
        body = json.dumps({"id": "dwellsim", "action": action, **parameters})
        seconds = max(self.deadline - time.monotonic(), 0.001)
        try:
            with closing(
                http.client.HTTPConnection(self._host.strip("[]"), self._port, seconds)
            ) as server:
                server.request("POST", "/", body, {"Content-Type": "application/json"})
                reply = server.getresponse()
                answer = json.load(reply)
            success, message = answer["success"], answer["message"] or ""
        except (OSError, http.client.HTTPException, ValueError, KeyError, TypeError) as error:
            raise SimulatorLost(f"VirtualHome did not answer {action}: {error}") from None
        if reply.status != http.HTTPStatus.OK:
            raise SimulatorLost(f"VirtualHome answered {reply.status}: {message}")
        return success, message


class HttpLink:
    """Launches `executable` or, without one, uses the build that serves at `address`."""

    def __init__(self, executable: Path | None, address: str, start_seconds: float) -> None:
        if not is_loopback(address):
            raise InputError(
                f"{address} is not a loopback address, and VirtualHome's own protocol takes no "
                "token. Forward its port with `ssh -L`, or use --engine unity"
            )
        self._executable, self._address, self._start_seconds = executable, address, start_seconds
        self.player: Player | None = None

    def connect(self) -> wire.Hello:
        self.close()
        if self._executable:
            self.player = Player(self._executable, {})
            self._address = f"127.0.0.1:{self.player.http_port}"
        self._game = StockGame(self._address, self.player.folder if self.player else _OUTPUT_FOLDER)
        self._game.deadline = time.monotonic() + self._start_seconds
        self._session = Session(self._game)
        advice = f"Nothing serves at {self._address}; give --build, or start VirtualHome there."
        return await_start(self._probe, self.player, self._start_seconds, advice)

    def exchange(self, request: wire.Request) -> wire.Response:
        self._game.deadline = time.monotonic() + request.deadline_ms / 1000
        return self._session.answer(request)

    def close(self) -> None:
        if self.player:
            self.player.stop()
        self.player = None

    def _probe(self) -> wire.Hello | None:
        try:
            self._game.post("idle")
        except SimulatorLost:
            time.sleep(0.1)
            return None
        return self._game.hello


def _at(point: wire.Point) -> dict[str, Any]:
    return {"character_position": {"x": point.x, "y": point.y, "z": point.z}}


def _check(success: bool, otherwise: str) -> None:
    if not success:
        raise Rejected(wire.Error.CODE_REFUSED, otherwise)
