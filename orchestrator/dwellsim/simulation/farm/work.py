"""What a worker does with a part. It writes to a staging folder and never to the tables."""

import traceback
from collections.abc import Generator
from contextlib import closing, nullcontext
from dataclasses import dataclass, field

from dwellsim._base.errors import DwellsimError
from dwellsim._base.memory import garbage_uncollected
from dwellsim.dataset.location import Location
from dwellsim.dataset.manifest import MANIFEST
from dwellsim.dataset.staging import PartWriter, StagedPart
from dwellsim.dataset.tables import Tables
from dwellsim.simulation.episode import EpisodeRun
from dwellsim.simulation.farm import checkpoint
from dwellsim.simulation.farm.manifest import generator_version
from dwellsim.simulation.farm.plan import Part, Variant


@dataclass(frozen=True)
class Job:
    """All that a worker needs. The home and the activities have been read already."""

    dataset: Location
    generator: str
    part: Part
    variants: list[Variant]  # One for each episode.
    days: range
    key: bytes = field(repr=False)  # For checkpoints.


@dataclass(frozen=True)
class Written:
    staged: StagedPart
    events: int


@dataclass(frozen=True)
class Failure:
    episode: int
    cause: str
    traceback: str = ""
    exit_code: int | None = None  # If the error was one of ours, written for the user.


Result = Written | Failure | OSError | DwellsimError


class _EpisodeError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def make(job: Job) -> Result:
    """An error is the fault of the storage or the set-up, and not of an episode.

    It is returned, so that whatever a pool raises means that the worker was lost.
    """
    try:
        _check_worker(job)
        is_slow = job.variants[0].scenario.config.is_remote
        with nullcontext() if is_slow else garbage_uncollected():
            return _write(job)
    except _EpisodeError as error:
        return error.failure
    except (OSError, DwellsimError) as error:
        return error


def _check_worker(job: Job) -> None:
    if generator_version() != job.generator:
        raise DwellsimError(
            f"a worker has generator {generator_version()} and this command {job.generator}; "
            "install the same dwellsim on every machine"
        )
    if not (job.dataset / MANIFEST).exists():
        raise DwellsimError(
            f"a worker cannot see {job.dataset}; --out must be on S3, or a folder that has "
            "the same path on every machine"
        )


def _write(job: Job) -> Written:
    saved = checkpoint.read(earlier, job.key) if (earlier := job.part.earlier) else None
    writer = PartWriter(StagedPart.new(job.dataset, job.part.episodes.start, job.days.start))
    try:
        for number, variant in zip(job.part.episodes, job.variants, strict=True):
            with closing(_simulate(variant, number, saved, job.days.stop)) as pieces:
                for piece in pieces:
                    if isinstance(piece, bytes):
                        checkpoint.write(piece, [*earlier, writer.part], job.key)
                    else:
                        writer.add(piece)
        writer.close(earlier)
    except BaseException:
        writer.discard()
        raise
    return Written(writer.part, writer.events)


def _simulate(
    variant: Variant, number: int, saved: bytes | None, until: int
) -> Generator[Tables | bytes, None, None]:
    """Rows up to day `until`, and then a checkpoint if the episode has more days."""
    try:
        scenario = variant.scenario
        run = checkpoint.unpack(saved, scenario.config) if saved else EpisodeRun(scenario, number)
        with closing(run):
            for tables in run:
                yield tables
                if until <= run.days_done < scenario.config.days:
                    yield checkpoint.pack(run)
                    return
    except Exception as error:
        code = error.exit_code if isinstance(error, DwellsimError) else None
        cause = str(error) if code else f"{type(error).__name__}: {error}"
        raise _EpisodeError(Failure(number, cause, traceback.format_exc(), code)) from None
    yield variant.sweep_row(number)
