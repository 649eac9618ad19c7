"""The vocabulary, made searchable: the verbs, things and activities that free text can mean."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from dwellsim._base.clock import DAY, HOUR
from dwellsim.behaviour.llm.grounding.draft import DraftActivity
from dwellsim.behaviour.llm.grounding.embeddings import local_embeddings
from dwellsim.behaviour.llm.grounding.matching import Matcher, split
from dwellsim.behaviour.llm.grounding.vocabulary import vocabulary
from dwellsim.behaviour.llm.settings import GroundingSettings
from dwellsim.home.model import plain

if TYPE_CHECKING:
    from dwellsim.behaviour.llm.client import Llm

BODY = "body"
# English names end in what they are: a "toilet brush" is a brush. Embeddings do not know that.
_HEAD_BONUS = 0.2
_ACTIVITY_THRESHOLD = 0.5  # The least cosine between a name and a phrase. It was not fitted.
_SHORTEST_NIGHT = 3 * HOUR


class Lexicon:
    """It serves any number of homes."""

    def __init__(
        self,
        settings: GroundingSettings,
        activities: Collection[str] = (),
        llm: "Llm | None" = None,
    ) -> None:
        known, local = vocabulary(), local_embeddings(settings.model_folder)
        is_remote = settings.embeddings == "openai"
        embed = (
            partial(llm.embed, model=settings.openai_model) if llm and is_remote else local.embed
        )
        matcher = partial(Matcher, embed=embed, is_english=local.is_word)
        verb_threshold, object_threshold = settings.thresholds()
        things = {plain(name): (name,) for name in known.other_things} | known.things
        self.verbs = matcher(known.verbs, verb_threshold)
        self.things = matcher(
            things | {BODY: known.body},
            object_threshold,
            portions=known.portions,
            parts=known.parts,
            head_bonus=_HEAD_BONUS,
        )
        self.activities = activities
        phrases = {name: (name,) for name in activities} | {
            name: (name.replace("*", ""), *said) for name, said in known.activities.items()
        }
        self._phrases = matcher(phrases, _ACTIVITY_THRESHOLD)

    def nearest_activity(self, activity: DraftActivity) -> str | None:
        """One of dwellsim's own, which every label set knows how to class."""
        if activity.name in self.activities:
            return activity.name
        match = self._phrases.match(activity.name or "")
        if match is None:
            return None
        label, start = match.meanings[0], activity.start or 0
        hour, length = start % DAY / HOUR, (activity.end or 0) - start
        if label == "go_to_sleep" and length > HOUR:
            label = "sleep"
        if label == "sleep" and 9 < hour < 19 and length < _SHORTEST_NIGHT:
            return "nap"
        if label == "*_medicine":
            return "morning_medicine" if 3 < hour < 15 else "evening_medicine"
        meals = ("breakfast", "lunch", "dinner")
        named = [meal for meal in meals if meal in split(activity.name or "")]
        return label.replace("*", named[0] if named else meals[(hour > 11) + (hour > 16)])
