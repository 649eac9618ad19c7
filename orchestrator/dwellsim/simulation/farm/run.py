"""Generating a dataset, or the part of it that is missing."""

import logging
import secrets
import tempfile
from collections.abc import Callable
from contextlib import closing
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from pyarrow import fs

from dwellsim._base.errors import DwellsimError, InputError
from dwellsim.dataset.location import Location
from dwellsim.dataset.manifest import read_manifest
from dwellsim.dataset.parts import survey
from dwellsim.dataset.staging import StagedPart
from dwellsim.dataset.store import Store, require_empty
from dwellsim.simulation.compiling import compile_ahead, is_first_run
from dwellsim.simulation.config import Config
from dwellsim.simulation.farm import checkpoint
from dwellsim.simulation.farm.dispatch import GIVE_UP_AFTER, Dispatcher, Tally
from dwellsim.simulation.farm.manifest import describe, differences
from dwellsim.simulation.farm.plan import Part, Plan
from dwellsim.simulation.farm.pools import Pool, Processes, ThisProcess
from dwellsim.simulation.farm.work import Failure
from dwellsim.simulation.silent import warn_of_silent_sensors

MOST_WORKERS = 10_000

_log = logging.getLogger(__name__)
_DAYS_WORTH_A_WORKER = 1000  # They take about twice as long as starting a process does.
_FAILURES_SHOWN = 20


class EpisodesFailed(DwellsimError):
    """Some episodes failed on every try. The dataset holds the others."""

    exit_code = 3

    def __init__(self, tally: Tally) -> None:
        self.failures: list[Failure] = [tally.failures[n] for n in sorted(tally.failures)]
        lines = [f"episode {f.episode}: {f.cause}" for f in self.failures[:_FAILURES_SHOWN]]
        if rest := self.failures[_FAILURES_SHOWN:]:
            lines.append(f"and {len(rest):,} more")
        done = tally.days_found + tally.days_made
        heading = (
            f"{len(self.failures):,} episode(s) failed; {done:,} of {tally.days:,} days are done"
        )
        super().__init__("\n  ".join([heading, *lines]))


def generate(
    config: Config,
    out: str | PathLike[str],
    workers: int | None = None,
    ray: str | None = None,
    episode: int | None = None,
    report: Callable[[Tally], object] = lambda tally: None,
    say: Callable[[str], object] = lambda text: None,
) -> Tally:
    """Make what `out` lacks, or of that only `episode`. `say` gets notes for the user."""
    dataset, plan = Location.of(out), Plan(config)
    manifest = describe(config) | {"episodes": plan.episodes}
    tally = Tally(plan.episodes, plan.days)
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"workers: should be from 1 to {MOST_WORKERS:,}, not {workers}")
    if episode is not None and not 0 <= episode < plan.episodes:
        raise InputError(f"episode: should be from 0 to {plan.episodes - 1}, not {episode}")
    if episode is not None:
        workers, ray = 1, None
    if config.shares_simulator:
        if ray or (workers or 1) > 1:
            raise InputError("each worker launches its own simulator, so several need --build")
        workers = 1
    if _is_complete(dataset, manifest):
        return Tally(plan.episodes, plan.days, plan.days)
    if config.build and not ray:  # Or every episode would fail, and be tried again.
        from dwellsim.unity.remote.builds import find_executable

        find_executable(config)
    store, failed = Store(dataset), False
    try:
        if _is_complete(dataset, manifest):  # Another run may have been here since the first look.
            return Tally(plan.episodes, plan.days, plan.days)
        store.write_manifest(manifest, complete=False)
        # Most runs make no checkpoint, and need not touch the user's key.
        is_long = config.days > plan.part_days
        key = checkpoint.key_of_run(manifest) if is_long else secrets.token_bytes()
        parts = _missing(plan, store, tally, key)
        if episode is not None:
            pieces = (p.split(episode, episode + 1) for p in parts if episode in p.episodes)
            parts = [p for p in chain.from_iterable(pieces) if episode in p.episodes]
        if parts:
            if not ray and is_first_run():
                say("Compiling the simulator. This happens once, and takes several seconds.")
                if not config.is_remote:
                    compile_ahead()
            warn_of_silent_sensors(variant.scenario for variant in plan.variants)
            _prefetch_answers(plan, dataset, say)
            with closing(_open_pool(plan, parts, tally, workers, ray)) as pool:
                Dispatcher(plan, store, parts, tally, key).run(pool, report)
        _raise_failures(plan, tally)
        if tally.days_found + tally.days_made == plan.days:
            store.write_manifest(manifest, complete=True)
        return tally
    except Exception as error:
        failed = not isinstance(error, _Refused)
        if isinstance(error, OSError):
            raise DwellsimError(
                f"cannot write {dataset}: {error}\nThe same command continues from here."
            ) from error
        raise
    finally:
        store.close(failed)


class _Refused(InputError):
    """The folder belongs to another run."""


def _is_complete(dataset: Location, wanted: dict[str, Any]) -> bool:
    if (stored := read_manifest(dataset)) is None:
        require_empty(dataset)
        return False
    if lines := differences(stored, wanted):
        heading = "already holds a different run; choose another --out. The differences:"
        raise _Refused("\n  ".join([heading, *lines]), str(dataset))
    if not stored.get("complete"):
        return False
    whole = sum(len(part.episodes) for part in survey(dataset) if not part.damage)
    return bool(whole == wanted["episodes"])


def _missing(plan: Plan, store: Store, tally: Tally, key: bytes) -> list[Part]:
    whole, begun = store.recover()
    for episode, staged in list(begun.items()):
        if why := _why_not_resumable(staged, plan.config, key):
            _log.warning("Episode %d starts again from its first day: %s", episode, why)
            for part in reversed(begun.pop(episode)):
                part.folder.remove()
    tally.days_found = len(whole) * plan.config.days
    tally.days_found += sum(plan.days_after(len(staged)) for staged in begun.values())
    return list(plan.parts(whole, begun))


def _why_not_resumable(staged: list[StagedPart], config: Config, key: bytes) -> str | None:
    try:
        state = checkpoint.read(staged, key)  # Any other failure of the storage may pass.
    except FileNotFoundError:
        return "it has no checkpoint"
    except DwellsimError as error:
        return str(error)
    try:
        checkpoint.unpack(state, config)
    except Exception as error:  # A library has changed since, and may raise anything.
        return f"its checkpoint no longer opens ({error})"
    return None


def _prefetch_answers(plan: Plan, dataset: Location, say: Callable[[str], object]) -> None:
    """What the LLM wrote is kept with the dataset."""
    if plan.config.planner != "llm":
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch if dataset.is_s3 else dataset.path)
        account = plan.prefetch_answers(folder)
        if dataset.is_s3:
            fs.copy_files(scratch, dataset.path, destination_filesystem=dataset.filesystem)
    say(account.replace(scratch, str(dataset)))


def _open_pool(
    plan: Plan, parts: list[Part], tally: Tally, workers: int | None, ray: str | None
) -> Pool:
    if ray:
        from dwellsim.simulation.farm.cluster import Cluster

        return Cluster(ray, workers)
    if workers is None:
        workers = len(parts)
        if not plan.config.is_remote:
            workers = plan.cost(tally.days - tally.days_found) // _DAYS_WORTH_A_WORKER
        if workers > 1:
            import loky  # It knows the limits of a container.

            workers = min(workers, loky.cpu_count())
    workers = min(workers, len(parts))
    return Processes(workers) if workers > 1 else ThisProcess()


def _raise_failures(plan: Plan, tally: Tally) -> None:
    if not tally.failures:
        return
    first = tally.failures[min(tally.failures)]
    all_failed = len(tally.failures) >= min(plan.episodes, GIVE_UP_AFTER)
    if all_failed and first.exit_code and not tally.days_found + tally.days_made:
        # The settings are at fault, and the first message says how.
        kind = InputError if first.exit_code == InputError.exit_code else DwellsimError
        raise kind(first.cause)
    raise EpisodesFailed(tally)
