"""A build of VirtualHome, running headless."""

import os
import signal
import socket
import subprocess
import tempfile
import time
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from dwellsim._base.errors import InputError
from dwellsim.unity.protocol import SimulatorLost

_Result = TypeVar("_Result")
_LOG_LINES_SHOWN = 8
# A hung build never ends by itself. If Python is killed, this shell reads EOF and cleans up. It
# leaves our family of processes, since loky and Ray kill a worker's children along with it.
_GUARD = 'exec 3<&0; { read _ <&3 || { kill -9 -"$0"; rm -rf "$1"; }; } &'


class Player:
    def __init__(self, executable: Path, environment: Mapping[str, str]) -> None:
        # VirtualHome makes folders in its working directory, and the plugin in TMPDIR.
        self._folder = tempfile.TemporaryDirectory(prefix="dwellsim-player-")
        self.folder = self._folder.name
        self._log = Path(self._folder.name, "player.log")
        self.http_port = _free_port()
        flags = ["-batchmode", "-nographics", f"-http-port={self.http_port}", "-logFile"]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("DWELLSIM_")}
        try:
            with self._log.open("ab") as log:
                self.process = subprocess.Popen(
                    [executable, *flags, self._log],
                    cwd=self._folder.name,
                    env={**inherited, **environment, "TMPDIR": self.folder},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,  # So that a wrapper script's children end with it.
                )
        except OSError as error:
            self._folder.cleanup()
            raise InputError(f"cannot be started: {error.strerror}", executable) from None
        guard = subprocess.Popen(
            ["sh", "-c", _GUARD, str(self.process.pid), self._folder.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        guard.wait()  # What stays is its child, which reads the same pipe.
        # Also called when the player is forgotten, and when Python exits.
        self.stop = weakref.finalize(self, _stop, self.process, guard, self._folder)

    def log_tail(self) -> str:
        lines = self._log.read_text("utf-8", errors="replace").strip().splitlines()
        return "".join(f"\n  {line[:200]}" for line in lines[-_LOG_LINES_SHOWN:])


def await_start(
    attempt: Callable[[], _Result | None], player: Player | None, seconds: float, advice: str
) -> _Result:
    """Repeat `attempt`, which waits a little, until it gives something."""
    deadline = time.monotonic() + seconds
    while (result := attempt()) is None:
        if player and (status := player.process.poll()) is not None:
            raise SimulatorLost(f"the build ended with status {status}{player.log_tail()}")
        if time.monotonic() > deadline:
            log = player.log_tail() if player else ""
            raise SimulatorLost(f"no simulator answered in {seconds:g} s. {advice}{log}")
    return result


def _stop(
    process: subprocess.Popen[bytes],
    guard: subprocess.Popen[bytes],
    folder: tempfile.TemporaryDirectory[str],
) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    folder.cleanup()
    guard.communicate(b"done\n")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])
