"""Handing parts to a pool, committing what comes back, and trying again what does not."""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from textwrap import shorten
from typing import Any

from dwellsim._base.errors import DwellsimError
from dwellsim.dataset.store import Store
from dwellsim.simulation.farm.manifest import generator_version
from dwellsim.simulation.farm.plan import Part, Plan
from dwellsim.simulation.farm.pools import Pool
from dwellsim.simulation.farm.work import Failure, Job, Result, Written

TRIES = 3
GIVE_UP_AFTER = 20  # When this many episodes fail before any is made, the fault is not theirs.

_log = logging.getLogger(__name__)
_COMMITS_AT_ONCE = 32
_REASON_LENGTH = 500


@dataclass
class Tally:
    episodes: int  # In the whole dataset, as are `days`.
    days: int
    days_found: int = 0  # Made by earlier runs.
    days_made: int = 0
    days_lost: int = 0  # Those that failed episodes will not reach.
    events: int = 0  # Made by this run.
    failures: dict[int, Failure] = field(default_factory=dict)


class Dispatcher:
    def __init__(
        self, plan: Plan, store: Store, parts: Iterable[Part], tally: Tally, key: bytes
    ) -> None:
        self._plan, self._store, self._tally, self._key = plan, store, tally, key
        self._waiting = deque(parts)
        self._making: dict[Future[Any], Part] = {}
        self._committing: dict[Future[Any], tuple[Part, Written]] = {}

    def run(self, pool: Pool, report: Callable[[Tally], object]) -> None:
        # Commits wait on a disk or a network, so they go on beside the simulation.
        with ThreadPoolExecutor(_COMMITS_AT_ONCE) as committer:
            while (self._waiting or self._making or self._committing) and not self._gives_up():
                report(self._tally)
                # Stop making when the storage falls behind, since all that waits can be lost.
                room = pool.room() if len(self._committing) <= _COMMITS_AT_ONCE else 0
                while self._waiting and len(self._making) < room:
                    part = self._waiting.popleft()
                    self._making[pool.submit(self._job(part))] = part
                for future in wait([*self._making, *self._committing], 1, FIRST_COMPLETED).done:
                    if future in self._committing:
                        future.result()
                        self._advance(*self._committing.pop(future))
                    elif written := self._review(part := self._making.pop(future), future):
                        commit = committer.submit(self._commit, part, written)
                        self._committing[commit] = part, written

    def _days(self, part: Part) -> range:
        return range(*map(self._plan.days_after, (len(part.earlier), len(part.earlier) + 1)))

    def _job(self, part: Part) -> Job:
        variants = [self._plan.variant(episode) for episode in part.episodes]
        dataset, days = self._store.dataset, self._days(part)
        return Job(dataset, generator_version(), part, variants, days, self._key)

    def _review(self, part: Part, future: Future[Result]) -> Written | None:
        first, count = part.episodes.start, len(part.episodes)
        if loss := future.exception():
            reason = shorten(str(loss), _REASON_LENGTH)
            _log.warning("Lost the worker that had %s: %s", _episodes(part), reason)
            if count > 1:  # Halving finds the episode to blame, if there is one.
                self._put_back(*part.split(first + count // 2))
            else:
                self._retry(part, Failure(first, f"its worker was lost: {reason}", str(loss)))
            return None
        match result := future.result():
            case Written():
                return result
            case Failure() if count > 1:
                self._put_back(*part.split(result.episode, result.episode + 1))
            case Failure():
                self._retry(part, result)
            case OSError() if part.failures + 1 < TRIES:
                self._put_back(replace(part, failures=part.failures + 1))
            case OSError() | DwellsimError():
                raise result
        return None

    def _retry(self, part: Part, failure: Failure) -> None:
        if part.failures + 1 < TRIES:
            self._put_back(replace(part, failures=part.failures + 1))
        else:
            self._tally.failures[failure.episode] = failure
            self._tally.days_lost += self._plan.config.days - self._days(part).start

    def _put_back(self, *parts: Part) -> None:
        self._waiting.extendleft(reversed(parts))

    def _commit(self, part: Part, written: Written) -> None:
        self._store.accept(written.staged)
        if self._days(part).stop == self._plan.config.days:
            self._store.publish([*part.earlier, written.staged])

    def _advance(self, part: Part, written: Written) -> None:
        days = self._days(part)
        self._tally.days_made += len(days) * len(part.episodes)
        self._tally.events += written.events
        if days.stop < self._plan.config.days:
            self._put_back(Part(part.episodes, (*part.earlier, written.staged)))

    def _gives_up(self) -> bool:
        # Judged by the first episodes and not the quickest, since failing is quicker than working.
        # In a sweep they would speak for one combination only.
        failed = self._tally.failures
        return len(self._plan.variants) == 1 and all(n in failed for n in range(GIVE_UP_AFTER))


def _episodes(part: Part) -> str:
    first, last = part.episodes[0], part.episodes[-1]
    return f"episode {first}" if first == last else f"episodes {first} to {last}"
