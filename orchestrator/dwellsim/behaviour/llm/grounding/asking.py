"""What grounding asks a language model: to rewrite a step, and to label an activity."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import pydantic

from dwellsim._base.clock import clock_text
from dwellsim.behaviour.llm.errors import BadReplyError
from dwellsim.behaviour.llm.grounding.draft import DraftActivity
from dwellsim.behaviour.llm.grounding.intents import Intent, Interpreter, NotGroundedError
from dwellsim.behaviour.llm.schemas import one_of
from dwellsim.engine.script import NONE, VERBS, Verb
from dwellsim.home.graph import STRUCTURE
from dwellsim.home.model import Home, plain

if TYPE_CHECKING:
    from dwellsim.behaviour.llm.client import Llm

WRITABLE_VERBS = [
    name
    for name, verb in VERBS.items()
    if verb <= Verb.FALL and verb not in (Verb.CROSS, Verb.WALKTOWARDS)
]
_CONTEXT = 3  # Steps on each side.
_RELATED = 0.45  # The least similarity of a thing and one that may take its place.


class WrittenStep(pydantic.BaseModel):
    verb: str
    object: str = ""
    target: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name[:80] for name in (self.object, self.target) if name.strip())


def kinds_in(home: Home, room: int) -> list[str]:
    things = home.objects if room == NONE else home.contents[list(home.room_index)[room]]
    return sorted({thing.kind for thing in things} - STRUCTURE)


def step_schema(base: type[WrittenStep], verbs: list[str], kinds: list[str]) -> type[WrittenStep]:
    objects = (one_of([*kinds, ""]), "")
    return pydantic.create_model(
        "Step", __base__=base, verb=one_of(verbs), object=objects, target=objects
    )


def ask_again(
    llm: "Llm", interpreter: Interpreter, activity: DraftActivity, number: int, problem: str
) -> Intent:
    """Have the model rewrite step `number` of the activity, and return what it then means."""
    step, things = activity.steps[number], interpreter.lexicon.things
    kinds = kinds_in(interpreter.home, interpreter.room(step.room))

    def understand(answer: WrittenStep) -> Intent | None:
        if answer.verb.lower() == "none":
            return None
        for old, new in zip(step.names, answer.names, strict=False):
            # The model may rescue a name that we do not know, but not swap a pen for a pan.
            if old != new and things.match(old) and things.similarity(old, new) < _RELATED:
                raise ValueError(f'a {new} is not a {old}; give the verb "none" if nothing is')
        if len(answer.names) < len(step.names[:1]):
            raise ValueError("the object is missing")
        intent = interpreter.understand(replace(step, verb=answer.verb, names=answer.names, ids=()))
        return replace(intent, written=step)

    around = activity.steps[max(number - _CONTEXT, 0) : number + _CONTEXT + 1]
    values = {
        "verbs": ", ".join(WRITABLE_VERBS),
        "room": step.room or "home",
        "objects": ", ".join(kinds),
        "activity": activity.name or "not named",
        "context": "\n".join(map(str, around)),
        "step": step,
        "problem": problem,
    }
    schema = step_schema(WrittenStep, [*WRITABLE_VERBS, "none"], kinds)
    try:
        answer = llm.ask(
            "reground", values, schema, check=understand, max_tokens=100, remember_failure=True
        )
    except BadReplyError as error:
        raise NotGroundedError(f"{problem}, and {error.cause}") from None
    if (intent := understand(answer)) is None:
        raise NotGroundedError(f"{problem}, and the LLM found nothing to use instead")
    return intent


class _Label(pydantic.BaseModel):
    label: str


def ask_for_label(llm: "Llm", activity: DraftActivity, labels: Collection[str], other: str) -> str:
    """The paper's way: the model sees the name, the steps and the whole list."""
    by_plain = {plain(label): label for label in (*labels, other)}
    schema = pydantic.create_model("Label", __base__=_Label, label=one_of(by_plain.values()))

    def check(answer: _Label) -> None:
        if plain(answer.label) not in by_plain:
            raise ValueError("the label is not in the list")

    values = {
        "activity": activity.name,
        "room": activity.room or "not given",
        "time": f"{clock_text(activity.start or 0)} to {clock_text(activity.end or 0)}",
        "steps": " ".join(map(str, activity.steps[:30])) or "not given",
        "labels": "\n".join(by_plain.values()),
        "other": other,
    }
    return by_plain[plain(llm.ask("label", values, schema, check=check, max_tokens=60).label)]
