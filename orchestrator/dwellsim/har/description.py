"""What a recogniser is told: the residents, the classes, and a home file if there is one."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, model_validator

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import PathLike
from dwellsim._base.yamlfile import YamlFile, plain_key
from dwellsim.behaviour.habits import Habits
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.population import invent_household
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.engine.script import MOST_RESIDENTS
from dwellsim.har.periods import SensorRow
from dwellsim.home.model import OUTSIDE, Home, Sensor
from dwellsim.recording import OTHER, Recording
from dwellsim.recording.cleaning import UNLABELLED
from dwellsim.recording.labels import LabelSet, as_label_set, label_set_for, load_label_set
from dwellsim.recording.timeline import NO_DATA, Timeline
from dwellsim.sensors.kinds import reports_numbers
from dwellsim.sensors.settings import SensorSettings
from dwellsim.simulation.homefile import read_home_file

_DEFAULT_LABELS = "adl"
_VISITOR = re.compile(r"(?i)visitor|guest|carer|caregiver")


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
    residents: tuple[Persona, ...]  # What they leave out is unknown.
    names: Sequence[str]
    labels: LabelSet
    path: Path | None = None
    home: Home | None = None
    facts: Facts = field(default_factory=Facts)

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
    def sensors(self) -> list[SensorRow] | None:
        """The home file's on-off sensors."""
        home = self.home
        if home is None:
            return None
        return [sensor_row(home, sensor) for sensor in home.sensors if not reports_numbers(sensor)]

    def sensors_in(self, recording: Recording) -> list[SensorRow] | None:
        """Those, as the recording describes them wherever it knows their rooms."""
        table = recording.sensors[list(SensorRow._fields)]
        stated = {row[0]: SensorRow(*row) for row in table[table["room"] != ""].to_numpy()}
        return self.sensors and [stated.get(row.sensor, row) for row in self.sensors]


def sensor_row(home: Home, sensor: Sensor) -> SensorRow:
    exits = {
        d.object: "back door" if OUTSIDE in d.rooms else "balcony door" for d in home.outer_doors
    }
    exits[home.front_door.object] = "front door"
    place = (
        "" if sensor.object is None else exits.get(sensor.object, home.object(sensor.object).kind)
    )
    return SensorRow(sensor.name, sensor.kind, sensor.room, place)


def describe(
    home: PathLike | None = None,
    labels: LabelSet | PathLike | None = None,
    residents: int | None = None,
    known: Timeline | None = None,
) -> Description:
    """What is not given comes from the home file, or else from the `known` labels, or is usual."""
    if residents is not None and not 1 <= residents <= MOST_RESIDENTS:
        raise InputError(f"a home has 1 to {MOST_RESIDENTS} residents, not {residents}")
    classes = _classes_in(known)
    if home is None:
        names = [] if known is None else residents_in(known, residents)
        names += [f"R{number + 1}" for number in range(len(names), residents or 1)]
        people = (Persona(),) * len(names)
        return Description(people, names, as_label_set(labels) or _label_set(None, classes))
    path = Path(home)
    plan, given, source = read_home_file(path)
    described = given if isinstance(given, tuple) else (Persona(),) * (given or 1)
    everyone = (*described, *[Persona()] * ((residents or 0) - len(described)))
    names = [person.name for person in invent_household(0, everyone)]
    plan = SensorSettings().fit(plan)
    if source is None:
        whole = Description(
            everyone, names, _label_set(None, [] if labels else classes), path, plan
        )
    else:
        facts = source.read(_File).recognize
        with source.at("recognize", "labels"):
            beside = path.parent / (facts.labels or "")
            own = _label_set(beside if beside.is_file() else facts.labels, classes)
        whole = Description(everyone, names, _merged(own, facts, source), path, plan, facts)
        _check_names(whole, plan, source)
    labels = as_label_set(labels) or whole.labels
    return replace(whole, residents=everyone[:residents], names=names[:residents], labels=labels)


def residents_in(labels: Timeline, most: int | None = None) -> list[str]:
    """Beside R1, R2 and so on, any other name is a visitor's.

    Without those, the residents are the people with the most labelled time.
    """
    times = (labels["end"] - labels["start"]).groupby(labels["resident"], sort=False).sum()
    names, most = [str(name) for name in times.index], most or MOST_RESIDENTS
    if numbers := [int(name[1:]) for name in names if re.fullmatch(r"R[1-9]", name)]:
        return [f"R{number + 1}" for number in range(max(numbers))][:most]
    chosen = times[[not _VISITOR.match(name) for name in names]].nlargest(most).index
    return [name for name in names if name in chosen]


def _classes_in(labels: Timeline | None) -> list[str]:
    if labels is None:
        return []
    own = labels["activity"][labels["resident"].isin(residents_in(labels))]
    return [name for name in own.unique() if name != NO_DATA]


def _label_set(name: PathLike | None, classes: Sequence[str]) -> LabelSet:
    chosen = load_label_set(str(name or _DEFAULT_LABELS))
    if name or all(c.lower() in UNLABELLED or chosen.class_of(c) in chosen.names for c in classes):
        return chosen
    return label_set_for(classes)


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


def _check_names(description: Description, home: Home, source: YamlFile) -> None:
    """Refuse a name that stands for nothing, which would silently change nothing."""
    facts = description.facts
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
    activities = facts.applied_to(built_in_recipes())
    for number, person in enumerate(description.residents):
        check("activity", person.likes, activities, "residents", number)
