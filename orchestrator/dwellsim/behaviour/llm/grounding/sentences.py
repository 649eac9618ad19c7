"""Steps in plain English, as most LLM planners write them: "Put the milk back in the fridge"."""

import re
from collections.abc import Iterator
from functools import cache

from dwellsim.behaviour.llm.grounding.vocabulary import vocabulary

_ARTICLES = {"the", "a", "an", "some", "your", "my", "her", "his", "their"}
_PARTICLES = {"on", "off", "up", "down", "in", "out", "back", "away"}
_PLACES = {"on", "onto", "in", "into", "inside", "to"}
_BEFORE_A_NAME = _PLACES | _PARTICLES | {"at", "towards", "toward", "over", "of", "from", "for"}
# What follows one of these says how, why or from where, and names nothing that the step is done to.
_AFTER_A_NAME = {"from", "with", "using", "for", "until", "so", "by", "near", "while", "out", "off"}
_SWITCHING = ("turn", "switch", "flip", "flick", "power", "shut")
_LONGEST_VERB = 3  # Words.

Action = tuple[str, tuple[str, ...]]  # A verb, and the names of its objects.


def read_sentence(text: str) -> Iterator[Action]:
    """One action for each part between "and", "then" and commas."""
    verb, first = "", ""
    for part in re.split(r"[,;.](?!\S)|\b(?:and|then)\b", text.lower()):
        if not (words := _words(part)):
            continue
        shares_verb = verb and not _verb_length(words)  # As in "grab bread and milk".
        verb, names = _action([*verb.split(), *words] if shares_verb else words)
        names = tuple(first if name in ("it", "them") and first else name for name in names)
        first = names[0] if names else first
        yield verb, names


def starts_with_verb(text: str) -> bool:
    return _verb_length(_words(text)) > 0


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W\d_]+", text.lower()) if word not in _ARTICLES]


def _action(words: list[str]) -> Action:
    length = _verb_length(words) or 1
    verb, rest = words[:length], words[length:]
    # In "turn the light off" and "put the milk back in the fridge", a particle follows the name.
    for at, word in enumerate(rest[1:], 1):
        following = rest[at + 1] if rest[at + 1 :] else None
        ends = following in (None, *_BEFORE_A_NAME, *_AFTER_A_NAME) or verb[0] in _SWITCHING
        if word in _PARTICLES and ends and length == 1:
            verb, rest = [*verb, word], rest[:at] + (rest[at + 1 :] if following in _PLACES else [])
            break
    while rest and rest[0] in _BEFORE_A_NAME:
        # "Flick on" is not listed, and means something else than "flick off".
        verb, rest = verb + rest[:1] * (rest[0] in _PARTICLES and not _verb_length(verb)), rest[1:]
    names: list[list[str]] = [[]]
    for word in rest:
        if word in _AFTER_A_NAME or (word in _PLACES and len(names) == 2 and names[1]):
            break
        if word not in _PLACES:
            names[-1].append(word)
        elif len(names) == 1:
            names.append([])
    return " ".join(verb), tuple(" ".join(name) for name in names if name)


def _verb_length(words: list[str]) -> int:
    """How many of the first words make a verb that the vocabulary lists, at most."""
    lengths = range(min(len(words), _LONGEST_VERB), 0, -1)
    return next((length for length in lengths if "".join(words[:length]) in _verbs()), 0)


@cache
def _verbs() -> frozenset[str]:
    listed = vocabulary().verbs
    phrases = (phrase for said in listed.values() for phrase in said)
    return frozenset(
        ["".join(w for w in p.split() if w not in _ARTICLES) for p in phrases] + [*listed]
    )
