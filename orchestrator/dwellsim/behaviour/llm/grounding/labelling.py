"""From a free-text activity to one of a fixed list of labels, with a language model or without."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import pydantic

from dwellsim._base.clock import DAY, HOUR, clock_text
from dwellsim.behaviour.llm.grounding.draft import DraftActivity
from dwellsim.behaviour.llm.grounding.lexicon import Lexicon
from dwellsim.behaviour.llm.grounding.matching import Matcher, split
from dwellsim.behaviour.llm.grounding.vocabulary import vocabulary
from dwellsim.behaviour.llm.schemas import one_of
from dwellsim.home.model import plain

if TYPE_CHECKING:
    from dwellsim.behaviour.llm.client import Llm

THRESHOLD = 0.5  # The least cosine between an activity's name and a phrase. It was not fitted.
_SHORTEST_NIGHT = 3 * HOUR


class Labeller:
    """Finds the nearest of dwellsim's activities, which every label set knows how to class."""

    def __init__(self, lexicon: Lexicon, activities: Collection[str]) -> None:
        self._activities = activities
        phrases = {name: (name,) for name in activities} | {
            name: (name.replace("*", ""), *said) for name, said in vocabulary().activities.items()
        }
        self._matcher = Matcher(phrases, lexicon.language, THRESHOLD)

    def label(self, activity: DraftActivity) -> str | None:
        if activity.name in self._activities:
            return activity.name
        match = self._matcher.match(activity.name or "")
        if match is None:
            return None
        label, start = match.meanings[0], activity.start or 0
        hour = start % DAY / HOUR
        if label == "go_to_sleep" and (activity.end or 0) - start > HOUR:
            label = "sleep"
        if label == "sleep" and 9 < hour < 19 and (activity.end or 0) - start < _SHORTEST_NIGHT:
            return "nap"
        if label == "*_medicine":
            return "morning_medicine" if 3 < hour < 15 else "evening_medicine"
        meals = ("breakfast", "lunch", "dinner")
        named = [meal for meal in meals if meal in split(activity.name or "")]
        return label.replace("*", named[0] if named else meals[(hour > 11) + (hour > 16)])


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
