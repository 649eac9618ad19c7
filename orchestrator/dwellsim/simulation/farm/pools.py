"""Where jobs run on this machine: in this process, or in one process for each core."""

import os
from concurrent.futures import Future
from typing import Any, Protocol

from dwellsim.simulation.farm.watchdog import exit_with_driver
from dwellsim.simulation.farm.work import Job, Result, make


class Pool(Protocol):
    def room(self) -> int:
        """How many jobs to keep submitted."""

    def submit(self, job: Job) -> Future[Result]:
        """The future raises if the worker is lost."""

    def close(self) -> None:
        """Stop the jobs that are still running."""


class ThisProcess:
    def room(self) -> int:
        return 1

    def submit(self, job: Job) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(make(job))
        return future

    def close(self) -> None:
        pass


class Processes:
    """An executor for each worker, because one that loses a process fails all its jobs.

    Loky's, unlike the standard library's, need no `if __name__` guard in the user's script.
    """

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._latest: dict[Any, Future[Result]] = {}

    def room(self) -> int:
        return self._workers

    def submit(self, job: Job) -> Future[Result]:
        import loky

        for executor in [executor for executor, last in self._latest.items() if last.done()]:
            try:
                return self._give(executor, job)
            except loky.BrokenProcessPool:
                del self._latest[executor]
        return self._give(own_process(), job)

    def close(self) -> None:
        for executor in self._latest:
            executor.shutdown(kill_workers=True)

    def _give(self, executor: Any, job: Job) -> Future[Result]:
        self._latest[executor] = executor.submit(make, job)
        return self._latest[executor]


def own_process() -> Any:
    """An executor with one worker, which uses one thread and ends when this process does."""
    import loky

    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    return loky.ProcessPoolExecutor(
        1, initializer=exit_with_driver, initargs=(os.getpid(),), env=one_thread
    )
