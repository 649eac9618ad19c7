"""The vocabulary, made searchable."""

from typing import TYPE_CHECKING

from dwellsim.behaviour.llm.grounding.embeddings import ServerEmbeddings, local_embeddings
from dwellsim.behaviour.llm.grounding.matching import Language, Matcher
from dwellsim.behaviour.llm.grounding.settings import GroundingSettings
from dwellsim.behaviour.llm.grounding.vocabulary import vocabulary
from dwellsim.home.model import plain

if TYPE_CHECKING:
    from dwellsim.behaviour.llm.client import Llm

BODY = "body"
# English names end in what they are: a "toilet brush" is a brush. Embeddings do not know that.
_HEAD_BONUS = 0.2


class Lexicon:
    """Says which verbs and kinds of object a name can mean. It serves any number of homes."""

    def __init__(self, settings: GroundingSettings, llm: "Llm | None" = None) -> None:
        local = local_embeddings(settings.model_folder)
        if settings.embeddings == "local":
            self.language = Language(local, local.is_word)
        else:
            assert llm is not None
            self.language = Language(ServerEmbeddings(llm, settings.openai_model), local.is_word)
        known = vocabulary()
        verb_threshold, object_threshold = settings.thresholds()
        things = {plain(name): (name,) for name in known.other_things} | known.things
        self.verbs = Matcher(known.verbs, self.language, verb_threshold)
        self.things = Matcher(
            things | {BODY: known.body},
            self.language,
            object_threshold,
            known.portions,
            known.parts,
            _HEAD_BONUS,
        )
