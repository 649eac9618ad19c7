"""A folder of VirtualHome's programs as ways of doing activities.

A program opens its activity. What it leaves on, open or out of place is put right at the end.
"""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from fnmatch import filter as matching_names
from functools import cache
from pathlib import Path

from dwellsim._base.errors import InputError
from dwellsim._base.files import read_text
from dwellsim.behaviour.llm.grounding.vocabulary import vocabulary
from dwellsim.behaviour.recipes import MOST_ACTIVITIES, Recipe
from dwellsim.engine.script import USAGE, WALKS, Verb, suitable_verbs
from dwellsim.engine.text import read_program
from dwellsim.home.catalogue import catalogue
from dwellsim.home.graph import ROOM_KINDS
from dwellsim.home.model import plain

MOST_PROGRAMS = 20_000
MOST_WAYS = 200  # Of one activity. The commonest are kept.

_NEW_PER_DAY, _ALL_NEW_PER_DAY = 0.5, 5.0  # For activities that only the programs have.
_AS_WRITTEN = (
    *(Verb.TOUCH, Verb.PUSH, Verb.WATCH, Verb.DRINK, Verb.EAT, Verb.READ, Verb.TYPE),
    *(Verb.WASH, Verb.RINSE, Verb.SCRUB),
)
_UNDONE_BY = {Verb.SWITCHON: "switchoff", Verb.OPEN: "close", Verb.PLUGOUT: "plugin"}
_UNDOING = (Verb.SWITCHOFF, Verb.CLOSE, Verb.PLUGIN)
# The planner switches the lights itself, and our homes have no water that can be picked up.
_PASSED_OVER = ("light", "lightswitch", "water")
_BODY_PARTS = re.compile(r"(hands|arms|legs|feet|eyes)\w*|teeth|face|hair")

_log = logging.getLogger(__name__)


def with_programs(recipes: Mapping[str, Recipe], folder: Path) -> dict[str, Recipe]:
    """The recipes, with the programs as half of the ways of doing their activities.

    A program's activity is the one that its folder is named after, or else the one that its title
    names. Any other title becomes a new activity.
    """
    paths = sorted(folder.rglob("*.txt"))
    if not 1 <= len(paths) <= MOST_PROGRAMS:
        cause = f"should be a folder of 1 to {MOST_PROGRAMS:,} programs (*.txt), not {len(paths):,}"
        raise InputError(cause, folder)
    found: dict[str, Counter[_Translation]] = defaultdict(Counter)
    left_out = []
    for path in paths:
        try:
            title, steps = read_program(read_text(path, 1), str(path))
            program = _Translation(steps, path)
            for name in _activities(path.parent.name, title, recipes, path):
                found[name][program] += 1
        except InputError as error:
            left_out.append(error)
    if not found:
        raise InputError(f"has no program that can be used. The first: {left_out[0]}", folder)
    if left_out:
        counts = f"{len(left_out):,} of {len(paths):,}"
        _log.warning("Left out %s programs. The first: %s", counts, left_out[0])
    new = found.keys() - recipes.keys()
    if len(recipes) + len(new) > MOST_ACTIVITIES:
        raise InputError(f"its titles would make over {MOST_ACTIVITIES:,} activities", folder)
    per_day = min(_NEW_PER_DAY, _ALL_NEW_PER_DAY / max(len(new), 1))
    changed = dict(recipes)
    for name, programs in found.items():
        usual = recipes.get(name) or Recipe.model_validate({"per_day": per_day, "minutes": 2})
        share = usual.weight + sum(way.weight for way in usual.ways)
        commonest = dict(programs.most_common(MOST_WAYS))
        scale = share / sum(commonest.values())
        ways = [program.as_way(usual, count * scale) for program, count in commonest.items()]
        if name in new:  # It has no usual way, so it is done only where a program can be.
            usual = usual.changed_by(ways.pop(0))
        changed[name] = usual.model_copy(update={"ways": (*usual.ways, *ways)})
    return changed


def _activities(
    folder: str, title: str | None, recipes: Mapping[str, Recipe], path: Path
) -> list[str]:
    """Several for a title such as "Cook some food", which suits every meal."""
    if folder not in recipes and not title:
        raise InputError("has no title, and its folder is not named after an activity", path)
    names = [folder] if folder in recipes else _named_by(title or "", tuple(recipes))
    for recipe in (recipes[name] for name in names if name in recipes):
        if recipe.outside or recipe.at_front_door or "own_bed" in recipe.needs.values():
            raise InputError("sleep, and going out, are the planner's own to do", path)
    return names


@cache
def _named_by(title: str, activities: tuple[str, ...]) -> list[str]:
    """The activities whose phrase has most of the title's words, and the earliest of them."""
    words = _stems(title)
    phrases = [(name, name) for name in activities]
    phrases += [(p, name) for name, said in vocabulary().activities.items() for p in said]
    fits = [
        (-len(stems), sorted(map(words.index, stems)), number)
        for number, (phrase, _) in enumerate(phrases)
        if (stems := _stems(phrase)) and {*stems} <= {*words}
    ]
    return matching_names(activities, phrases[min(fits)[2]][1]) if fits else [title]


def _stems(phrase: str) -> list[str]:
    """Enough to tell that "setting the table" is "set table"."""
    words = [word for word in re.findall(r"[^\W_]+", phrase) if word not in ("a", "an", "the")]
    return [re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=\w\w)(ing|es|s|e)$", "", word)) for word in words]


class _Translation:
    """A program as the tasks of a recipe. Two are equal if their tasks are."""

    def __init__(self, steps: list[tuple[Verb, list[str]]], path: Path) -> None:
        self._tasks: list[str] = []
        self._rooms: dict[str, float] = {}
        self._needs: dict[str, str] = {}
        self._to_undo: dict[str, None] = {}
        self._held: list[str] = []
        self._moved: dict[str, None] = {}
        self._is_seated = False
        results = [self._add(verb, list(map(plain, names))) for verb, names in steps]
        if results.count(True) < max(results.count(False), 1):
            raise InputError("too few of its steps can be done with what our homes have", path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Translation) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(self._tasks))

    def as_way(self, usual: Recipe, weight: float) -> Recipe:
        needs = dict(self._needs)
        if "chair" in needs and "computer" in needs:
            needs = {"desk": "desk|kitchentable", **needs, "chair": "chair|bench near desk"}
        now = [task for task in self._to_undo if task.startswith("close") or "faucet" in task]
        # With both hands full nobody can open a cupboard, so one thing is first put down.
        end = [f"drop {word}" for word in self._held[1:]] + [f"return {w}" for w in self._held[:1]]
        end += [f"grab {w}, return {w}" for w in self._moved if w not in self._held[:1]]
        end += [task for task in self._to_undo if task not in now]
        keys = {"begin": self._tasks + now, "end": end, "weight": min(weight, 1000)}
        # Someone who has sat down stays there. Anyone else goes on as in the usual way.
        keys |= (
            {"needs": needs, "during": {}} if self._is_seated else {"needs": usual.needs | needs}
        )
        return Recipe.model_validate(keys | ({"rooms": self._rooms} if self._rooms else {}))

    def _add(self, verb: Verb, names: list[str]) -> bool | None:
        """Whether the step could be kept. None for one that only leads up to others."""
        if verb in WALKS and names[0] in _room_names():
            self._rooms = self._rooms or dict.fromkeys(_room_names()[names[0]], 1.0)
            return None
        if verb == Verb.STANDUP:
            self._tasks.append("standup")
            self._is_seated = False
        if not names or names[0] in _PASSED_OVER:
            return None
        word = _kinds(names[0], verb)
        if verb in WALKS or verb == Verb.LOOKAT:
            if word and word not in self._held:
                self._tasks.append(f"{'lookat' if verb == Verb.LOOKAT else 'find'} {word}")
            return None
        if word:
            self._add_use(verb, word, _kinds(names[-1], Verb.TOUCH))
            return True
        self._tasks.append(_busy(verb))
        return bool(_BODY_PARTS.fullmatch(names[0]))

    def _add_use(self, verb: Verb, word: str, place: str) -> None:
        name = verb.name.lower()
        if verb in (Verb.SIT, Verb.LIE, Verb.SWITCHON, Verb.OPEN):
            self._needs[word] = word
            self._is_seated |= verb in (Verb.SIT, Verb.LIE)
        if verb == Verb.GRAB and word not in self._held:
            self._tasks.append(f"grab {word}" if word in self._moved else f"fetch {word}")
            self._held.append(word)
            self._moved[word] = None
        elif verb in (Verb.PUT, Verb.PUTIN, Verb.PUTOBJBACK, Verb.DROP) and word in self._held:
            is_placed = verb in (Verb.PUT, Verb.PUTIN) and place not in ("", word)
            self._tasks.append(f"{name} {word} {place}" if is_placed else f"putobjback {word}")
            self._held.remove(word)
        elif verb in _UNDONE_BY or verb in _UNDOING or verb in (Verb.SIT, Verb.LIE):
            self._tasks.append(f"{name} {word}")
            self._to_undo.pop(f"{name} {word}", None)
            self._to_undo |= {f"{_UNDONE_BY[verb]} {word}": None} if verb in _UNDONE_BY else {}
        elif verb in _AS_WRITTEN and (word in self._held or verb not in (Verb.READ, Verb.DRINK)):
            exertion = USAGE[verb].exertion
            self._tasks.append(f"{name} {word}" + (f" @{exertion}" if exertion >= 0 else ""))
        else:
            self._tasks.append(_busy(verb))


def _busy(verb: Verb) -> str:
    usage = USAGE[verb]
    exertion = usage.exertion if usage.lasts else 0.5
    return f"stay {round(usage.lasts or usage.seconds) or 1}s @{exertion}"


@cache
def _kinds(name: str, verb: Verb) -> str:
    """The kinds of our catalogue that a program's name may mean, as a word of a task."""
    said = [kind for kind, phrases in vocabulary().things.items() if name in map(plain, phrases)]
    known = catalogue().kinds
    kinds = [name] if name in known else [*said, catalogue().also.get(name, "")]
    kinds = [kind for kind in dict.fromkeys(kinds) if kind in known]
    fits = any(suitable_verbs(kind, known[kind].properties) >> verb & 1 for kind in kinds)
    return "|".join(kinds) if fits else ""


@cache
def _room_names() -> dict[str, tuple[str, ...]]:
    """The kinds of room that each of VirtualHome's names stands for."""
    names: dict[str, tuple[str, ...]] = {
        k: (k,) for k in ("bathroom", "bedroom", "kitchen", "livingroom")
    }
    return names | {
        name: (kind, catalogue().room_kind(name) or kind) for name, kind in ROOM_KINDS.items()
    }
