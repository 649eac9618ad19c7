"""What a recogniser is told: a home file, and the `recognize` section in it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, model_validator

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.yamlfile import YamlFile, plain_key
from dwellsim.behaviour.habits import Habits
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.population import invent_household
from dwellsim.behaviour.recipes import Recipe, built_in_recipes
from dwellsim.home.model import Home
from dwellsim.recording import OTHER
from dwellsim.recording.labels import LabelSet, label_set_for, load_label_set
from dwellsim.sensors.settings import SensorSettings
from dwellsim.simulation.homefile import is_graph, read_home_file

_DEFAULT_LABELS = "aras"


class Facts(Habits):
    labels: str | None = None
    merge: dict[str, str] = Field(default={})  # The class that a class is counted as.
    separate_days: bool = False
    inverted: tuple[str, ...] = ()  # Sensors that are on while their door is shut.
    # For a language model, by the name of a sensor, a class or a resident.
    notes: dict[str, Annotated[str, Field(max_length=500)]] = Field(default={})


class _File(BaseModel):
    """The one key of a home file that `read_home_file` leaves unread."""

    recognize: Facts = Facts()

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {plain_key(key): value for key, value in data.items()}


@dataclass(frozen=True)
class Description:
    home: Home
    residents: tuple[Persona, ...]  # What they leave out is unknown.
    labels: LabelSet
    facts: Facts

    @cached_property
    def names(self) -> list[str]:
        return [person.name for person in invent_household(0, self.residents)]

    @property
    def classes(self) -> list[str]:
        return [OTHER, *self.labels.names]

    @cached_property
    def away(self) -> str | None:
        """The class of someone who is not at home, if there is one."""
        for name, rules in self.labels.classes.items():
            if self.labels.leaving == "absence" and any(r.among(["leave_home"]) for r in rules):
                return self.labels.merged[name]
        return None

    @cached_property
    def recipes(self) -> dict[str, Recipe]:
        return self.facts.applied_to(built_in_recipes())


def read_description(
    path: Path,
    labels: str | None = None,
    residents: int | None = None,
    recorded_classes: Sequence[str] = (),
) -> Description:
    """The classes are those of `labels`, or else the file's, or else the recording's."""
    home, given = read_home_file(path)
    home = SensorSettings().fit(home)
    described = given if isinstance(given, tuple) else (Persona(),) * (given or 1)
    count = residents or len(described)
    people = (*described, *[Persona()] * count)[:count]
    if is_graph(path):
        return Description(home, people, _label_set(labels, recorded_classes), Facts())
    source = YamlFile(path)
    facts = source.read(_File).recognize
    with source.at("recognize", "labels"):
        beside = path.parent / (facts.labels or "")
        own = _label_set(str(beside) if beside.is_file() else facts.labels, recorded_classes)
    as_written = Description(
        home, max(described, people, key=len), _merged(own, facts, source), facts
    )
    _check_names(as_written, source)
    return Description(home, people, load_label_set(labels) if labels else as_written.labels, facts)


def _label_set(name: str | None, recorded_classes: Sequence[str]) -> LabelSet:
    if not name and set(recorded_classes) - {OTHER}:
        return label_set_for(recorded_classes)
    return load_label_set(name or _DEFAULT_LABELS)


def _merged(labels: LabelSet, facts: Facts, source: YamlFile) -> LabelSet:
    for name in facts.merge:
        with source.at("recognize", "merge", name):
            if name not in labels.names:
                raise InputError(unknown("class", name, labels.names))
    groups: dict[str, tuple[str, ...]] = {}
    for part, name in labels.merged.items():
        if (into := facts.merge.get(name, name)) != OTHER:
            groups[into] = (*groups.get(into, ()), part)
    if not groups:
        raise source.error(f"every class is merged into {OTHER}", "recognize", "merge")
    return labels.model_copy(update={"merge": groups})


def _check_names(description: Description, source: YamlFile) -> None:
    """Refuse a name that stands for nothing, which would silently change nothing."""
    facts, home = description.facts, description.home
    sensors = [sensor.name for sensor in home.sensors]

    def check(what: str, given: Iterable[str], known: Collection[str], *where: str | int) -> None:
        for name in given:
            if name not in known:
                raise source.error(unknown(what, name, known), *where)

    check("sensor", facts.inverted, sensors, "recognize", "inverted")
    for name in facts.notes:
        subjects = [*sensors, *description.classes, *description.names]
        check("sensor, class or resident", [name], subjects, "recognize", "notes", name)
    with source.at("recognize"):
        facts.check(home, description.names)
    for number, person in enumerate(description.residents):
        check("activity", person.likes, description.recipes, "residents", number)
