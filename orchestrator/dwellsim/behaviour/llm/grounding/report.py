"""What became of each written step, and every change that was made."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from dwellsim.behaviour.llm.grounding.draft import DraftStep


class Fate(StrEnum):
    KEPT = "kept as written"
    ADAPTED = "kept with another word or object of the same meaning"
    MIMED = "only mimed"
    NEEDLESS = "left out as already so"
    DROPPED = "dropped"


@dataclass
class Report:
    fates: Counter[Fate] = field(default_factory=Counter)
    changes: list[tuple[int, str]] = field(default_factory=list)  # Each with its line.
    inserted: int = 0

    @property
    def kept(self) -> int:
        """The written steps that do what they say."""
        return self.fates[Fate.KEPT] + self.fates[Fate.ADAPTED]

    def note(self, line: int, change: str) -> None:
        self.changes.append((line, change))

    def drop(self, step: DraftStep, why: str) -> None:
        self.fates[Fate.DROPPED] += 1
        self.note(step.line, f"{step}: dropped, as {why}")

    def summary(self) -> str:
        total = self.fates.total()
        lost = [fate for fate in (Fate.MIMED, Fate.NEEDLESS, Fate.DROPPED) if self.fates[fate]]
        parts = [
            f"kept {self.kept:,} of {total:,} steps ({self.kept / max(total, 1):.1%})",
            *(f"{self.fates[fate]:,} {fate}" for fate in lost),
            f"{self.inserted:,} inserted",
        ]
        return ", ".join(parts)

    def __str__(self) -> str:
        changes = sorted(self.changes, key=lambda change: change[0])
        return "\n".join([*(f"line {line}: {text}" for line, text in changes), self.summary()])
