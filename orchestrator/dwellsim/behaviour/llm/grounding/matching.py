"""Finding what a free name means: by its spelling, else by the nearest embedding."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import faiss
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from dwellsim.home.model import plain

NEIGHBOURS = 24
_PARTICLES = {"on", "off", "up", "down", "in", "out", "left", "right"}
_REVERSING = ("un", "dis", "de")


@dataclass(frozen=True)
class Match:
    meanings: tuple[str, ...]
    score: float = 1.0


class Matcher:
    def __init__(
        self,
        phrases: Mapping[str, Sequence[str]],
        threshold: float,
        embed: Callable[[list[str]], list[list[float]]],
        is_english: Callable[[str], bool],
        portions: Collection[str] = (),
        parts: Collection[str] = (),
        head_bonus: float = 0.0,
    ) -> None:
        """`phrases` lists, for each meaning, the ways to say it.

        `head_bonus` is added to the similarity of a phrase in which the name ends.
        """
        self._threshold, self._embed, self._is_english = threshold, embed, is_english
        self._portions, self._parts, self._bonus = portions, parts, head_bonus
        phrases = {
            meaning: [" ".join(split(phrase)) for phrase in said]
            for meaning, said in phrases.items()
        }
        self._meanings: dict[str, tuple[str, ...]] = {}
        for meaning, said in phrases.items():
            for key in dict.fromkeys(map(plain, [meaning, *said])):
                self._meanings[key] = (*self._meanings.get(key, ()), meaning)
        self._phrases = list(dict.fromkeys(phrase for said in phrases.values() for phrase in said))
        self._own_words = {word for phrase in self._phrases for word in phrase.split()}
        self._seen: dict[str, Match | None] = {}

    def match(self, name: str) -> Match | None:
        if name not in self._seen:
            best = self._best(name)
            self._seen[name] = best if best and best.score >= self._threshold else None
        return self._seen[name]

    def _best(self, name: str) -> Match | None:
        """The likeliest meaning, however unlikely."""
        words = split(name)
        if not words:
            return None
        if found := self._listed(words) or self._misspelt(words):
            return found
        words = self._words(name)
        return self._listed(words) or self._nearest(words)

    def similarity(self, first: str, second: str) -> float:
        spoken = [" ".join(self._words(name)) for name in (first, second)]
        return float(np.prod(self._vectors(spoken), axis=0).sum())

    def _words(self, name: str) -> list[str]:
        return [piece for word in split(name) for piece in self._separate(word)]

    def _listed(self, words: list[str]) -> Match | None:
        for shorter in self._without_portions(words):
            for form in _forms("".join(shorter)):
                if form in self._meanings:
                    return Match(self._meanings[form])
        return None

    def _without_portions(self, words: list[str]) -> Iterator[list[str]]:
        yield words
        if words[1:2] == ["of"] and set(_forms(words[0])) & set(self._portions):
            yield words[2:]
        if len(words) > 1 and words[-1] in self._parts:
            yield words[:-1]

    def _misspelt(self, words: list[str]) -> Match | None:
        joined = "".join(words)
        if len(joined) < 4 or all(map(self._is_word, words)):
            return None
        edits = 1 if len(joined) < 10 else 2
        alike = [key for key in self._meanings if key[0] == joined[0]]
        near = process.extract(joined, alike, scorer=OSA.distance, score_cutoff=edits)
        if not near or _contradict(words, self._separate(near[0][0])):
            return None
        # "Switchof" is as near to "switchon" as to "switchoff".
        tied = [self._separate(key) for key, distance, _ in near if distance == near[0][1]]
        if any(_contradict(tied[0], other) for other in tied):
            return Match((), 0.0)
        return Match(self._meanings[near[0][0]])

    def _is_word(self, word: str) -> bool:
        return any(form in self._own_words or self._is_english(form) for form in _forms(word))

    def _separate(self, word: str) -> list[str]:
        """Models imitate VirtualHome and run words together: "readinglamp"."""
        if self._is_word(word):
            return [word]
        cuts = [(word[:at], word[at:]) for at in range(3, len(word) - 1)]
        cuts = [cut for cut in cuts if all(map(self._is_word, cut))]
        cuts = [cut for cut in cuts if cut[1] in self._own_words or min(map(len, cut)) > 3]
        return [*max(cuts, key=lambda cut: len(self._own_words & {*cut}), default=[word])]

    def _nearest(self, words: list[str]) -> Match | None:
        scores, rows = self._index.search(self._vectors([" ".join(words)]), NEIGHBOURS)
        heads, found = _heads(words), []
        for score, row in zip(scores[0].tolist(), rows[0].tolist(), strict=True):
            phrase = self._phrases[row]
            if row >= 0 and not _contradict(words, phrase.split()):
                is_qualifier = phrase.split() == words[: phrase.count(" ") + 1]
                bonus = self._bonus if plain(phrase) in heads else -self._bonus / 2 * is_qualifier
                found.append((score + bonus, self._meanings[plain(phrase)]))
        if not found:
            return None
        score, meanings = max(found)
        # A "study table" is a table, and of all tables it is nearest to the desk.
        nearest = [only[0] for _, only in found if len(only) == 1 and only[0] in meanings]
        return Match(tuple(dict.fromkeys([*nearest, *meanings])), score)

    @cached_property
    def _index(self) -> Any:
        vectors = self._vectors(self._phrases)
        index = faiss.IndexFlatIP(vectors.shape[1])
        index.add(vectors)
        return index

    def _vectors(self, texts: list[str]) -> Any:
        vectors = np.array(self._embed(texts), np.float32)
        faiss.normalize_L2(vectors)
        return vectors


def split(name: str) -> list[str]:
    """The words of a name in any style, without articles and numbers: "the tableLamp_2"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|'s\b", " ", name).lower()
    words = re.findall(r"[^\W\d_]+", spaced)
    return [word for word in words if word not in ("the", "a", "an", "her", "his", "my", "their")]


def _forms(word: str) -> list[str]:
    """The word, and what its singular or plural may be."""
    return [word, word.removesuffix("s"), word.removesuffix("es"), word + "s"]


def _heads(words: list[str]) -> set[str]:
    """The phrases that say what kind of thing it is: "cup" and "big cup" in "big cup of tea"."""
    ends = [at for at, word in enumerate(words) if at and word in ("of", "on", "with", "in", "for")]
    head = words[: min(ends, default=len(words))]
    return {form for at in range(len(head)) for form in _forms("".join(head[at:]))}


def _contradict(words: list[str], phrase: list[str]) -> bool:
    """Opposites are close in spelling and in embeddings: "flick on" and "switch off"."""
    ours, theirs = _PARTICLES.intersection(words), _PARTICLES.intersection(phrase)
    undoes = any(prefix + word in words for word in phrase for prefix in _REVERSING)
    return undoes or bool(ours and theirs and ours != theirs)
