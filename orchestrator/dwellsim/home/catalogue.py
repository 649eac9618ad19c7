"""The contents of furniture.yaml."""

import re
from functools import cache
from itertools import takewhile
from pathlib import Path

from pydantic import Field

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.yamlfile import Section, YamlFile
from dwellsim.home.model import Point, plain


class ObjectKind(Section):
    size: Point
    lift: float = 0.0
    properties: tuple[str, ...] = Field((), alias="is")


class Piece(Section):
    kind: str
    size: Point | None = None
    at: tuple[float, float] | None = None
    turn: int = 0
    has: tuple[str, ...] = ()  # On top of it.
    holds: tuple[str, ...] = ()  # Inside it.


class Group(Section):
    pieces: tuple[Piece, ...]
    width: float = 0.0  # Of wall to keep for it, where that is more than its pieces take.
    clear: float = 0.6
    corner: bool = False
    free: bool = False
    looks_across: bool = False
    near: str | None = None
    facing: str | None = None
    smaller: str | None = None


class RoomKind(Section):
    words: tuple[str, ...]
    gets: tuple[str, ...]


class Catalogue(Section):
    kinds: dict[str, ObjectKind]
    also: dict[str, str]
    groups: dict[str, Group]
    rooms: dict[str, RoomKind]

    def canonical(self, word: str) -> str:
        """The name of the group or kind that `word` stands for."""
        name = self.also.get(plain(word), plain(word))
        if name not in self.groups and name not in self.kinds:
            raise InputError(unknown("object", word, [*self.groups, *self.kinds, *self.also]))
        return name

    def group(self, name: str) -> Group:
        return self.groups.get(name) or _single(name)

    def room_kind(self, name: str) -> str | None:
        """What a room's name says that it is. The last word decides: a "master bath" is a bath."""
        kinds = {word: kind for kind, room in self.rooms.items() for word in room.words}
        words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
        words = words[:1] + list(takewhile(lambda word: word not in _PREPOSITIONS, words[1:]))
        for end in range(len(words), 0, -1):
            for phrase in ("".join(words[max(end - 2, 0) : end]), words[end - 1]):
                # "Kitchen door" and "office chair" are places in those rooms.
                if phrase in kinds and not (end > 1 and phrase in _PLACES_IN_ROOMS):
                    return kinds[phrase]
        joined = "".join(words)
        endings = [word for word in kinds if joined.endswith(word) and len(word) > 3]
        return kinds[max(endings, key=len)] if endings else None


_PREPOSITIONS = {"to", "near", "by", "beside", "outside", "between", "off"}  # "Hall to bedroom".
_PLACES_IN_ROOMS = {"door", "chair", "desk", "sofa", "couch", "tv", "computer", "cupboard"}


@cache
def _single(kind: str) -> Group:
    return Group(pieces=(Piece(kind=kind),))


@cache
def catalogue() -> Catalogue:
    return YamlFile(Path(__file__).with_name("furniture.yaml")).read(Catalogue)
