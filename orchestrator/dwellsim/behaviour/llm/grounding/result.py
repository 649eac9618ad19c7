"""What grounding gives: a script, which prints as text that `dwellsim run` reads strictly."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from dwellsim._base.clock import DAY, HOUR, SECOND
from dwellsim.behaviour.llm.grounding.report import GroundingReport
from dwellsim.engine.script import NONE, Script, Step, Verb
from dwellsim.engine.text import WEEKDAYS
from dwellsim.engine.trace import UNLABELLED
from dwellsim.home.model import Home

_LONG_GAP = 17 * HOUR  # After which a time of day no longer says which day it is.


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
