"""What grounding gives: a script that executes, and a report of every change that was made."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from dwellsim._base.clock import DAY, HOUR, SECOND, WEEKDAYS
from dwellsim._base.errors import InputError
from dwellsim.behaviour.llm.budget import Usage
from dwellsim.behaviour.llm.grounding.draft import DraftStep
from dwellsim.engine.script import NONE, Script, Step, Verb
from dwellsim.engine.trace import UNLABELLED
from dwellsim.home.model import Home

_LONG_GAP = 17 * HOUR  # After which a time of day no longer says which day it is.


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


@dataclass(frozen=True)
class Grounded:
    """A routine after grounding. As text, it is the script with one step on each line.

    Attributes:
        script: The steps, all of which execute in `home`.
        report: What became of each written step, and every change that was made.
        home: The home that the script's objects belong to.
        weekday: The day on which the routine says that it starts, from 0 for Monday.
    """

    script: Script = field(repr=False)
    report: GroundingReport = field(repr=False)
    home: Home = field(repr=False)
    weekday: int | None

    def __str__(self) -> str:
        return "\n".join(_lines(self.script, self.home, self.weekday or 0))


def _lines(script: Script, home: Home, weekday: int) -> Iterator[str]:
    steps = [Step(*row) for row in script.steps.tolist()]
    rooms = list(home.room_index)
    names_days = np.diff(script.steps["start"]).max(initial=0) > _LONG_GAP
    ends = [step.start for step in steps[1:]] + [steps[-1].start + steps[-1].duration]
    label, room, day = UNLABELLED, NONE, None
    for step, end in zip(steps, ends, strict=True):
        if names_days and step.start // DAY != day:
            day = step.start // DAY
            yield f"{WEEKDAYS[(weekday + day) % 7].title()}:"
        if step.begins != NONE:
            label, room = script.activities[step.begins], step.activity_room
        things = [home.objects[index] for index in (step.target, step.onto) if index != NONE]
        words = [f"[{Verb(step.verb).name.lower()}]", *(f"<{o.kind}> ({o.id})" for o in things)]
        if step.room != NONE:
            is_indoors = step.room < len(home.rooms)
            words.append(
                f"<{rooms[step.room]}>" + (f" ({home.rooms[step.room].id})" if is_indoors else "")
            )
        words.append(f"({_clock(step.start)} - {_clock(min(end, step.start + _LONG_GAP))})")
        if room != NONE:
            words.append(f"({rooms[room]}) ({label})")
        yield " ".join(words)


def _clock(time: int) -> str:
    minutes, seconds = divmod(time % DAY // SECOND, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
