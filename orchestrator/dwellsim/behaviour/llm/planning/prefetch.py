"""Making all of a run's LLM calls before it starts, under one budget and one rate limit."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import TypeVar

from dwellsim._base.files import write_atomic
from dwellsim.behaviour.llm.client import Llm
from dwellsim.behaviour.llm.errors import BudgetSpentError, LlmError
from dwellsim.behaviour.llm.grounding.report import GroundingReport
from dwellsim.behaviour.llm.planning.planner import Author

FOLDER = "routines"
_AT_A_TIME = 64

Outline = TypeVar("Outline")


def prefetch_answers(
    llm: Llm, households: Iterable[Outline], write: Callable[[Outline], Author], out: Path
) -> str:
    """Fill the cache, save the texts under `out`, and say what it cost."""
    files: dict[str, str] = {}
    total, number, remaining = GroundingReport(), 0, iter(households)
    while batch := list(islice(remaining, _AT_A_TIME)):
        try:
            with llm.progress():
                authors = llm.map(write, batch)
        except LlmError as error:
            if llm.usage.calls and not isinstance(error, BudgetSpentError):
                raise type(error)(f"{error.cause}, after {llm.usage}") from None
            raise
        for author in authors:
            files |= {f"episode{number}-{name}": text for name, text in author.files.items()}
            for report in author.reports:
                total.counts += report.counts
                total.inserted += report.inserted
            number += 1
    # Only now, so that a run that stops at its budget leaves `out` free for the next.
    for name, text in files.items():
        write_atomic(out / FOLDER / name, text)
    grounding = [f"Grounding {total.summary()}"] if total.counts else []
    return "\n".join([str(llm.usage), *grounding, f"What the LLM wrote is in {out / FOLDER}"])
