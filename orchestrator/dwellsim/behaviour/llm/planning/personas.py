"""Residents as a language model describes them."""

from collections.abc import Sequence

import pydantic
from pydantic import Field

from dwellsim._base.clock import clock_text
from dwellsim._base.randomness import key
from dwellsim.behaviour.llm.client import Llm
from dwellsim.behaviour.llm.schemas import one_of
from dwellsim.behaviour.persona import LEFT_ALONE, Persona
from dwellsim.behaviour.population import invent_household

_HEALTH = ("good", "fair", "frail")


class _Portrait(pydantic.BaseModel):
    age: int = Field(ge=0, le=110)
    occupation: str = Field(min_length=1, max_length=80)
    health: one_of(_HEALTH)  # type: ignore[valid-type]
    habits: str = Field(min_length=1, max_length=1200)


def write_personas(llm: Llm, outlines: Sequence[Persona], seed: int) -> tuple[Persona, ...]:
    """Left alone, a model invents the same graphic designer again and again.

    So the facts are drawn by the built-in generator, and the model adds the habits. For a resident
    whom the user has described, it reads the facts from the description instead.
    """
    outlines = [  # A model's day is that of someone who can be left alone.
        outline.model_copy(update={"age": LEFT_ALONE + person.age // 2})
        if person.age < LEFT_ALONE and not {"age", "description"} & outline.model_fields_set
        else outline
        for outline, person in zip(outlines, invent_household(seed, outlines), strict=True)
    ]
    drawn, filled = invent_household(seed, outlines), []
    for number, (outline, person) in enumerate(zip(outlines, drawn, strict=True)):
        given = outline.model_dump(include=outline.model_fields_set)
        others = [
            other.description or f"someone of {other.age}" for other in drawn if other is not person
        ]
        values = {"outline": _outline(person, given), "housemates": "; ".join(others) or "nobody"}
        portrait = llm.ask("persona", values, _Portrait, seed=key(seed, number), max_tokens=400)
        facts = {"age": person.age, "occupation": person.occupation, "health": person.health}
        if outline.description:
            facts = portrait.model_dump(include={"age", "occupation"})
            facts |= {"health": portrait.health} if portrait.health in _HEALTH else {}
        description = " ".join(f"{outline.description or ''} {portrait.habits}".split())
        filled.append(Persona.model_validate(facts | given | {"description": description[:2000]}))
    return invent_household(seed, filled)


def describe(person: Persona) -> str:
    facts = f"{person.name}, aged {person.age}, {person.occupation}, in {person.health} health."
    return " ".join(f"{facts} {person.description}".split())  # It becomes one line of a day file.


def _outline(person: Persona, given: dict[str, object]) -> str:
    facts: dict[str, object] = {
        "description": person.description,
        "age": person.age,
        "occupation": person.occupation,
        "health": person.health,
        "lifestyle": person.lifestyle,
        "works": {"no": "no", "home": "from home", "away": "away from home"}[person.works],
        "wakes": clock_text(person.wakes),
        "bedtime": clock_text(person.bedtime),
    }
    shown = [name for name in facts if (name in given if person.description else facts[name])]
    return "\n".join(f"{name}: {facts[name]}" for name in shown)
