"""Each activity's steps as a language model writes them, in the form of a day file."""

import re
from itertools import accumulate

import pydantic
from pydantic import Field

from dwellsim._base.clock import MINUTE, clock_text
from dwellsim.behaviour.llm.client import Llm
from dwellsim.behaviour.llm.grounding.asking import (
    WRITABLE_VERBS,
    WrittenStep,
    kinds_in,
    step_schema,
)
from dwellsim.behaviour.llm.grounding.intents import Interpreter
from dwellsim.behaviour.llm.planning.personas import describe
from dwellsim.behaviour.llm.planning.schedules import Entry
from dwellsim.behaviour.persona import Persona
from dwellsim.home.model import OUTSIDE

_VERBS = [verb for verb in WRITABLE_VERBS if not verb.startswith(("turn", "walkforward"))]

# Servers with structured output keep to maxItems, which stops a small model that loops.
_HOW_MANY = Field(min_length=1, json_schema_extra={"maxItems": 12})


class _TimedStep(WrittenStep):
    minutes: float = Field(0, ge=0, le=1440)


class _Steps(pydantic.BaseModel):
    steps: list[_TimedStep]


def write_activity(
    llm: Llm, interpreter: Interpreter, person: Persona, entry: Entry, end: int, seed: int
) -> str:
    """A heading and its steps. Sleep and time away need none, and so cost no call."""
    lines = [
        f"{clock_text(entry.start)} - {clock_text(end)}, {_word(entry.room)}: {entry.activity}"
    ]
    if entry.room == OUTSIDE or entry.activity == "sleep":
        return lines[0]
    kinds = kinds_in(interpreter.home, interpreter.room(entry.room))
    step = step_schema(_TimedStep, _VERBS, kinds)
    schema = pydantic.create_model(
        "Steps",
        __base__=_Steps,
        steps=(list[step], _HOW_MANY),  # type: ignore[valid-type]
    )
    values = {
        "persona": describe(person),
        "room": entry.room,
        "objects": ", ".join(kinds),
        "activity": entry.activity,
        "minutes": (end - entry.start) // MINUTE,
        "start": clock_text(entry.start),
    }
    steps = llm.ask("steps", values, schema, seed=seed, max_tokens=1000).steps
    # A model's minutes seldom add up, so they count only as proportions.
    marks = [0, *accumulate(step.minutes + 0.05 for step in steps)]
    times = [clock_text(entry.start + (end - entry.start) * mark / marks[-1]) for mark in marks]
    for number, written in enumerate(steps, 1):
        names = "".join(f" <{_word(name)}>" for name in written.names)
        span = f"({times[number - 1]} - {times[number]})"
        lines.append(f"Step {number}: [{_word(written.verb) or 'none'}]{names} {span}")
    return "\n".join(lines)


def _word(text: str) -> str:
    """Keeps a model's text from being read as the file's own brackets, times and lines."""
    return " ".join(re.findall(r"[^\W_]+", text[:80]))
