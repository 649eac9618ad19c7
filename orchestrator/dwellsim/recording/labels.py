"""Label sets: which of a dataset's classes each simulated activity belongs to."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, RootModel, field_validator

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import PathLike, read_text
from dwellsim._base.yamlfile import Section, YamlFile
from dwellsim.behaviour.persona import TimeOfDay
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.home.catalogue import catalogue
from dwellsim.recording import OTHER
from dwellsim.recording.cleaning import UNLABELLED
from dwellsim.recording.names import words

MAX_CLASSES = 500
_FOLDER = Path(__file__).with_name("label_sets")
_HEADERS = {"label", "labels", "class", "classes", "activity", "activities", "name"}


class Rule(Section):
    """Takes the activities for which all of its conditions hold."""

    activities: tuple[str, ...] = Field(min_length=1)  # Names, or patterns such as cook_*.
    rooms: tuple[str, ...] = ()
    main_room: bool | None = None  # The master bathroom or bedroom, or any other.
    hours: tuple[TimeOfDay, TimeOfDay] | None = None
    resident: int | None = Field(default=None, ge=1)
    longer_than: float = Field(default=0, ge=0)  # Minutes.
    near: tuple[str, ...] = ()  # The same resident does one of these within `within` minutes.
    within: float = Field(default=0.1, ge=0, le=1440)
    with_walks: bool = False  # The walk that leads to the activity belongs to it.

    @field_validator("rooms")
    @classmethod
    def _known_rooms(cls, rooms: tuple[str, ...]) -> tuple[str, ...]:
        for room in rooms:
            if catalogue().room_kind(room) is None:
                raise ValueError(unknown("room type", room, catalogue().rooms))
        return tuple(catalogue().room_kind(room) or "" for room in rooms)

    def among(self, activities: Iterable[str]) -> list[str]:
        return _matching(self.activities, activities)


def _matching(patterns: Collection[str], activities: Iterable[str]) -> list[str]:
    return [name for name in activities if any(fnmatchcase(name, p) for p in patterns)]


_Share = Annotated[float, Field(ge=0, le=1)]


class Annotator(Section):
    """The ranges from which an annotator's mistakes are drawn. `annotator.py` makes them."""

    missed: tuple[_Share, _Share] = (0.1, 0.9)  # The chance of overlooking a brief activity.
    # The share of its class's usual events, with fewer than which an activity is not seen at all.
    faint: tuple[_Share, _Share] = (0.2, 0.7)
    loose: tuple[_Share, _Share] = (0, 0.05)  # The share of an activity that its marks leave out.


class LabelSet(Section):
    leaving: Literal["crossing", "absence"] = "crossing"
    other: str = OTHER
    # Seconds of pause that do not end a class's run.
    bridge: float = Field(default=45, ge=0, le=3600)
    # An activity goes to the first class with a rule that takes it.
    classes: dict[str, tuple[Rule, ...]] = Field(default={}, max_length=MAX_CLASSES)
    snap: bool = False  # A run starts and ends on events in its activity's room.
    # For each class, the share of runs whose end was never marked, so that one event carries it.
    unfinished: dict[str, _Share] = Field(default={})
    annotator: Annotator | None = None  # Without one, every label is true.
    based_on: str | None = None
    merge: dict[str, tuple[str, ...]] = Field(default={})

    @field_validator("classes", "merge")
    @classmethod
    def _plain_names(cls, classes: dict[str, object]) -> dict[str, object]:
        for name in classes:
            if not name.isprintable() or re.search(r'[,;"]|^\W*$', name):
                raise ValueError(f"{name!r} cannot be a class: no commas, semicolons or quotes")
        return classes

    @property
    def names(self) -> list[str]:
        """The classes that come out, apart from the unlabelled one."""
        return [name for name in self.merge or self.classes if name != self.other]

    @property
    def merged(self) -> dict[str, str]:
        """What each of `classes` comes out as."""
        groups = self.merge or {name: (name,) for name in self.classes}
        into = {part: name for name in self.names for part in groups[name]}
        return {name: into.get(name, OTHER) for name in self.classes}

    @property
    def crossings(self) -> list[str]:
        """Those of `classes` that are only going out or coming in, without the time away."""
        return [
            name
            for name, rules in self.classes.items()
            if self.leaving == "crossing"
            and all({*rule.activities} <= {"leave_home", "enter_home"} for rule in rules)
        ]

    @property
    def exact(self) -> "LabelSet":
        """The same classes without an annotator's mistakes, for where the truth is wanted."""
        return self.model_copy(update={"annotator": None, "unfinished": {}})

    def class_of(self, label: str) -> str:
        """A real recording's label in this set's spelling, and merged where the set merges it."""
        known = self.merged | {name: name for name in self.names} | {self.other: OTHER}
        return {words(name): merged for name, merged in known.items()}.get(words(label), label)


class _Cue(Section):
    cue: str
    means: tuple[str, ...]
    spare: tuple[str, ...] = ()


def built_in_sets() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def load_label_set(name: str) -> LabelSet:
    """A built-in set, a YAML file of rules, or a text file with a class name on each line."""
    path = Path(name)
    if (plain := name.lower().replace("_", "-")) in built_in_sets() and not path.is_file():
        return _built_in_set(plain)
    if not path.exists():
        cause = unknown("label set", name, built_in_sets())
        raise InputError(f"{cause} (nor is there such a file)")
    if path.suffix.lower() in (".yaml", ".yml"):
        return _read_rules(path)
    text = unicodedata.normalize("NFKC", read_text(path, 1))  # As a recording's labels are.
    lines = (line.strip(' \t,;"') for line in text.splitlines())
    names = [line for line in lines if line and not line.startswith("#")]
    if names and names[0].lower() in _HEADERS:
        del names[0]
    try:
        return label_set_for(names)
    except InputError as error:
        raise InputError(error.cause, path) from None


def as_label_set(labels: LabelSet | PathLike | None) -> LabelSet | None:
    return labels if labels is None or isinstance(labels, LabelSet) else load_label_set(str(labels))


@cache
def _built_in_set(name: str) -> LabelSet:
    return _read_rules(_FOLDER / f"{name}.yaml")


def _read_rules(path: Path) -> LabelSet:
    source = YamlFile(path)
    if isinstance(source.data, list):
        return label_set_for(source.read(RootModel[list[str]]).root)
    labels = source.read(LabelSet)
    if labels.based_on:
        if labels.based_on not in built_in_sets():
            raise source.error(unknown("label set", labels.based_on, built_in_sets()), "based_on")
        base = _built_in_set(labels.based_on)
        given = {key: getattr(labels, key) for key in labels.model_fields_set}
        labels = base.model_copy(update=given | {"classes": base.classes | labels.classes})
    if not labels.classes:
        raise source.error("needs `classes`, or a set to be `based_on`")
    for name in (name for name in labels.unfinished if name not in labels.classes):
        raise source.error(unknown("class", name, labels.classes), "unfinished", name)
    for name, parts in labels.merge.items():
        for part in (part for part in parts if part not in labels.classes):
            raise source.error(unknown("class", part, labels.classes), "merge", name)
    return labels


def label_set_for(classes: Sequence[str]) -> LabelSet:
    """The built-in set that these class names come from, or else a set made from their words."""
    wanted = [name for name in dict.fromkeys(classes) if name.lower() not in UNLABELLED]
    other = next((name for name in classes if name not in wanted), None)
    if not 0 < len(wanted) <= MAX_CLASSES:
        raise InputError(f"a label set needs 1 to {MAX_CLASSES} classes, not {len(wanted)}")
    sets = (load_label_set(name) for name in built_in_sets())
    for known in sorted(sets, key=lambda known: len(known.names)):
        # A recording may lack a few of its dataset's classes.
        if set(wanted) <= set(known.names) and len(wanted) >= 0.75 * len(known.names):
            merge = {name: known.merge.get(name, (name,)) for name in known.names if name in wanted}
            return known.model_copy(update={"merge": merge, "other": other or known.other})
    cues = {name: cue for name in wanted if (cue := _cue_for(name))}
    ordered = sorted(cues, key=lambda name: (_cues().index(cues[name]), not _conditions(name)))
    claimed = {pattern for cue in cues.values() for pattern in cue.means}
    taken = set(_matching(claimed, built_in_recipes()))
    rules: dict[str, tuple[Rule, ...]] = {}
    for name in ordered:
        spare = set(_matching(cues[name].spare, built_in_recipes())) - taken
        fields = {"activities": (*cues[name].means, *sorted(spare)), **_conditions(name)}
        rules[name] = (Rule.model_validate(fields),)
    try:
        return LabelSet(
            leaving="crossing" if "enter_home" in claimed else "absence",
            other=other or OTHER,
            classes=rules | {name: () for name in wanted if name not in rules},
        )
    except ValueError:
        raise InputError("expected one class name a line, without commas or quotes") from None


def activity_like(name: str) -> str:
    """The built-in activity that a freely worded one, such as an LLM's, comes closest to."""
    cue = None if name in built_in_recipes() else _cue_for(name)
    return _matching(cue.means[:1], built_in_recipes())[0] if cue else name


def _cue_for(name: str) -> _Cue | None:
    return next((cue for cue in _cues() if re.search(cue.cue, words(name))), None)


def _conditions(name: str) -> dict[str, object]:
    """What a class name says of who and where, as in R2_Work or "Guest bathroom"."""
    text = words(name)
    conditions: dict[str, object] = {}
    if resident := re.match(r"r ?([1-9])\b", text):
        conditions["resident"] = int(resident[1])
    if room := re.search(r"\b(kitchen|bedroom|bathroom|living ?room|office)\b", text):
        conditions["rooms"] = [room[0], "toilet"] if room[0] == "bathroom" else [room[0]]
    if which := re.search(r"(master|main|guest|second) b[ae]|toilet (upstairs|downstairs)", text):
        conditions["main_room"] = (which[1] or which[2]) in ("master", "main", "upstairs")
    return conditions


@cache
def _cues() -> list[_Cue]:
    return YamlFile(Path(__file__).with_name("cues.yaml")).read(RootModel[list[_Cue]]).root
