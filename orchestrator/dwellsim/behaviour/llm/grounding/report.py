"""What became of each written step, and every change that was made."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from dwellsim._base.errors import InputError
from dwellsim.behaviour.llm.budget import Usage
from dwellsim.behaviour.llm.grounding.draft import DraftStep


class StepStatus(StrEnum):
    KEPT = "kept as written"
    ADAPTED = "kept with another word or object of the same meaning"
    MIMED = "only mimed"
    NEEDLESS = "left out as already so"
    DROPPED = "dropped"


LOST = (StepStatus.MIMED, StepStatus.NEEDLESS, StepStatus.DROPPED)
_LOSSES_SHOWN = 10


@dataclass
class GroundingReport:
    counts: Counter[StepStatus] = field(default_factory=Counter)
    changes: list[tuple[int, str]] = field(default_factory=list)  # Each with its line.
    losses: list[tuple[int, str]] = field(default_factory=list)  # Those that drop or mime a step.
    inserted: int = 0
    llm_usage: Usage | None = None

    @property
    def kept(self) -> int:
        """The written steps that do what they say."""
        return self.counts[StepStatus.KEPT] + self.counts[StepStatus.ADAPTED]

    def note(self, line: int, change: str) -> None:
        self.changes.append((line, change))

    def drop(self, step: DraftStep, why: str) -> None:
        self._lose(StepStatus.DROPPED, step, f"dropped, as {why}")

    def mime(self, step: DraftStep, done: str) -> None:
        self._lose(StepStatus.MIMED, step, f"cannot be done in this home, so is mimed as {done}")

    def _lose(self, status: StepStatus, step: DraftStep, how: str) -> None:
        self.counts[status] += 1
        self.note(step.line, f"{step}: {how}")
        self.losses.append(self.changes[-1])

    def require_mostly_kept(self, source: str | None) -> None:
        """Refuse a result that would no longer be the routine that was written."""
        if 2 * len(self.losses) > self.counts.total():
            lost = [f"line {line}: {text}" for line, text in sorted(self.losses)]
            cause = f"most of its steps cannot be done here ({self.summary()}). The first are:"
            raise InputError("\n".join([cause, *lost[:_LOSSES_SHOWN]]), source)

    def summary(self) -> str:
        total = self.counts.total()
        lost = [status for status in LOST if self.counts[status]]
        parts = [
            f"kept {self.kept:,} of {total:,} steps ({self.kept / max(total, 1):.1%})",
            *(f"{self.counts[status]:,} {status}" for status in lost),
            f"{self.inserted:,} inserted",
        ]
        return ", ".join(parts) + (f"; {self.llm_usage}" if self.llm_usage else "")

    def __str__(self) -> str:
        changes = sorted(self.changes, key=lambda change: change[0])
        return "\n".join([*(f"line {line}: {text}" for line, text in changes), self.summary()])
