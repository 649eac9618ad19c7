"""One writer at a time for a dataset, with a lock that a killed writer does not keep."""

import logging
import threading
from contextlib import suppress
from time import sleep
from uuid import uuid4

from dwellsim._base.errors import DwellsimError, InputError
from dwellsim.dataset.location import Location

LEASE_SECONDS = 60.0

_log = logging.getLogger(__name__)
_BEATS_IN_A_LEASE = 6


class Busy(InputError):
    def __init__(self, dataset: Location) -> None:
        super().__init__("is being written by another run", str(dataset))


class FolderLock:
    """The operating system's lock on a file, which ends with its process."""

    def __init__(self, dataset: Location, place: Location) -> None:
        import filelock  # Slow to import, and readers of datasets do not need it.

        self._lock = filelock.FileLock(place.path, thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            raise Busy(dataset) from None

    def check(self) -> None:
        """Nobody can take this lock from a process that lives."""

    def stop_renewing(self) -> None:
        """It needs no renewing."""

    def release(self) -> None:
        self._lock.release()


class Lease:
    """S3 has no locks, so a writer leaves a claim and keeps leaving new marks beside it.

    A writer claims first and looks for others after. S3 lists whatever has been written, so of
    two that start together at least one sees the other. No two clocks need to agree.
    """

    def __init__(self, dataset: Location, place: Location) -> None:
        self._dataset, self._place, self._token = dataset, place, uuid4().hex
        self._stopped = threading.Event()
        (place / self._token).write(b"")
        self._heart = threading.Thread(target=self._beat, daemon=True)
        self._heart.start()
        try:
            self._outwait_others()
        except BaseException:
            self.release()
            raise

    def check(self) -> None:
        if not (self._place / self._token).exists():
            raise DwellsimError(f"{self._dataset}: another run took over while this one stalled")

    def stop_renewing(self) -> None:
        self._stopped.set()
        self._heart.join()

    def release(self) -> None:
        self.stop_renewing()
        for mark in self._place.children():
            if mark.name.startswith(self._token):
                mark.remove()

    def _beat(self) -> None:
        beats = 0
        while not self._stopped.wait(LEASE_SECONDS / _BEATS_IN_A_LEASE):
            with suppress(OSError):  # If it goes on failing, `check` finds the lease gone.
                (self._place / f"{self._token}.{beats + 1}").write(b"")
                beats += 1
                if beats > 1:
                    (self._place / f"{self._token}.{beats - 1}").remove()

    def _outwait_others(self) -> None:
        if not (others := self._others()):
            return
        _log.warning("Waiting up to %g s to see whether another run is alive", LEASE_SECONDS)
        for _ in range(_BEATS_IN_A_LEASE):
            sleep(LEASE_SECONDS / _BEATS_IN_A_LEASE)
            if self._others() - others:
                raise Busy(self._dataset)
        for other in others:
            other.remove()

    def _others(self) -> set[Location]:
        return {mark for mark in self._place.children() if not mark.name.startswith(self._token)}
