"""Running jobs on an existing Ray cluster, which decides where each one goes."""

import logging
import os
import re
import signal
import socket
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from dwellsim._base.errors import DwellsimError, InputError, needs_extra
from dwellsim.simulation.farm.work import Job, Result, make

with needs_extra("farm"):
    import ray

_log = logging.getLogger(__name__)
_CONNECT_SECONDS = 10
# Jobs that wait in Ray's queue keep workers busy, and tell its autoscaler to add nodes.
_JOBS_FOR_A_CPU = 2


class Cluster:
    def __init__(self, address: str, workers: int | None) -> None:
        self._workers = workers
        self._running: dict[Future[Result], Any] = {}
        self._was_connected = ray.is_initialized()
        if not self._was_connected:
            _connect(address)
        if not self._cpus():
            _log.warning("The cluster has no workers yet. Waiting for some to join")
        # The driver retries, since it also has to find which episode kills its worker.
        self._make = ray.remote(num_cpus=1, max_retries=0)(make)

    def room(self) -> int:
        return self._workers or _JOBS_FOR_A_CPU * max(self._cpus(), 1)

    def submit(self, job: Job) -> Future[Result]:
        reference = self._make.remote(job)
        future: Future[Result] = reference.future()
        self._running[future] = reference
        future.add_done_callback(self._running.pop)
        return future

    def close(self) -> None:
        for reference in list(self._running.values()):
            ray.cancel(reference, force=True)
        if not self._was_connected:
            ray.shutdown()

    def _cpus(self) -> int:
        return int(ray.cluster_resources().get("CPU", 0))


def _connect(address: str) -> None:
    ours = signal.getsignal(signal.SIGTERM)
    try:
        _check_head(address)
        ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
        raise DwellsimError(f"cannot join the Ray cluster at {address}: {error}") from None
    finally:
        if signal.getsignal(signal.SIGTERM) != ours:  # Ray has put in its own.
            signal.signal(signal.SIGTERM, ours)


def _check_head(given: str) -> None:
    """Ray itself would go on trying for minutes. `auto` can mean a cluster that is long gone."""
    address = _latest_head() if given == "auto" else given
    head = re.fullmatch(r"\[?([\w.:-]+?)\]?:(\d{1,5})", address)
    if head and int(head[2]) <= 65535:
        try:
            socket.create_connection((head[1], int(head[2])), _CONNECT_SECONDS).close()
        except OSError as error:
            raise DwellsimError(f"no Ray head answers at {address}: {error}") from None
    elif given != "auto":
        raise InputError("the Ray address should be HOST:PORT of the head, or auto")


def _latest_head() -> str:
    """Where `auto` looks first, as the documentation of `ray.init` says."""
    started = Path(os.environ.get("RAY_TMPDIR", "/tmp"), "ray", "ray_current_cluster")
    recorded = started.read_text().strip() if started.exists() else ""
    return os.environ.get("RAY_ADDRESS") or recorded
