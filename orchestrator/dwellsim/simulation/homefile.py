"""A home from a VirtualHome graph, or from our YAML with its sensors and residents."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, Discriminator, Field, Tag, model_validator

from dwellsim._base.errors import InputError, at_key
from dwellsim._base.files import read_text
from dwellsim._base.yamlfile import Section, YamlFile, plain_key
from dwellsim.behaviour.habits import Habits
from dwellsim.behaviour.persona import Persona, check_times
from dwellsim.behaviour.population import invent_household
from dwellsim.engine.script import MOST_RESIDENTS
from dwellsim.home.model import Home
from dwellsim.home.plan import FloorPlan, build_home
from dwellsim.home.virtualhome import MAX_MEGABYTES, read_graph
from dwellsim.sensors.settings import MOST_SENSORS, SensorEntry, add_sensors

_DRAWINGS = {".sh3d", ".dwg", ".dxf", ".ifc", ".skp", ".pdf", ".png", ".jpg", ".jpeg"}
_FORMATS = (
    "is not a home that dwellsim reads. It takes a floor plan in YAML, which lists `rooms` and "
    "`doors` (see docs/homes.md), or a VirtualHome graph in JSON"
)
_People = Annotated[
    tuple[Annotated[Persona, AfterValidator(check_times)], ...],
    Field(min_length=1, max_length=MOST_RESIDENTS),
]
# How many, or what is known of each.
Residents = Annotated[
    Annotated[int, Field(ge=1, le=MOST_RESIDENTS), Tag("[count]")]
    | Annotated[_People, Tag("[list]")],
    Discriminator(lambda value: "[list]" if isinstance(value, list | tuple | dict) else "[count]"),
]


class _SensorsAndResidents(Section):
    sensors: tuple[SensorEntry, ...] = Field(default=(), max_length=MOST_SENSORS)
    residents: Residents | None = None
    recognize: dict[str, Any] | None = None  # `Contents.habits` and the recogniser check this.


class HomeFile(_SensorsAndResidents, FloorPlan):
    """A home file that draws its own floor plan."""


class _GraphFile(_SensorsAndResidents):
    graph: Path  # A VirtualHome graph, in place of `rooms` and `doors`.


class _HabitsFile(BaseModel):
    recognize: Habits = Habits()

    @model_validator(mode="before")
    @classmethod
    def _habits_alone(cls, data: dict[str, Any]) -> dict[str, Any]:
        section = {plain_key(key): value for key, value in data.items()}.get("recognize") or {}
        keys = {k: value for k, value in section.items() if plain_key(k) in Habits.model_fields}
        return {"recognize": keys}


class Contents(NamedTuple):
    """What a home's file holds."""

    home: Home  # With the sensors that the file lists.
    residents: int | tuple[Persona, ...] | None = None
    source: YamlFile | None = None  # None for a graph.

    def habits(self) -> Habits:
        if self.source is None:
            return Habits()
        habits = self.source.read(_HabitsFile).recognize
        if habits.model_fields_set:
            people = invent_household(0, self.residents or MOST_RESIDENTS)
            with self.source.at("recognize"):
                habits.check(self.home, [person.name for person in people])
        return habits


def load_home(home: Home | str | PathLike[str]) -> Home:
    """Read a home, with any sensors that its file lists.

    Args:
        home: A floor plan in YAML, or a VirtualHome graph in JSON. A `Home` is returned as it is.

    Returns:
        The furnished home. The same file always gets the same furniture.

    Example:
        >>> home = dwellsim.load_home("configs/homes/flat.yaml")
        >>> home.find("fridge")[0].room
        'kitchen'
    """
    return home if isinstance(home, Home) else read_home_file(Path(home)).home


def read_home_file(path: Path) -> Contents:
    if is_graph(path):
        return Contents(read_graph(path))
    source = YamlFile(path)
    if isinstance(source.data, str):  # YAML takes almost any text for one long value.
        raise InputError(_FORMATS, path)
    with source.at():
        if isinstance(source.data, dict) and "graph" in map(plain_key, source.data):
            graph_file = source.read(_GraphFile)
            home = read_graph(path.parent / graph_file.graph)
            return Contents(_fitted(home, graph_file), graph_file.residents, source)
        contents = source.read(HomeFile)
        named = contents.model_copy(update={"name": contents.name or path.stem})
        return Contents(home_from(named), contents.residents, source)


def home_from(contents: HomeFile) -> Home:
    return _fitted(build_home(contents), contents)


def check_rooms(home: Home, people: Sequence[Persona]) -> None:
    """Refuse a resident who names a room that the home lacks."""
    for number, person in enumerate(people):
        rooms = [
            person.bedroom,
            *person.haunts,
            *person.seats,
            *person.lingers,
            *person.places.values(),
        ]
        with at_key("residents", number):
            for room in filter(None, rooms):
                home.room(room)


def _fitted(home: Home, contents: _SensorsAndResidents) -> Home:
    if isinstance(contents.residents, tuple):
        check_rooms(home, contents.residents)
    return add_sensors(home, contents.sensors)


def is_graph(path: Path) -> bool:
    """Any JSON but a floor plan, which can be written in JSON since that is also YAML.

    A drawing, or a file in XML, is neither and is refused.
    """
    is_drawing = path.suffix.lower() in _DRAWINGS
    if is_drawing or (text := read_text(path, MAX_MEGABYTES)).lstrip().startswith("<"):
        raise InputError(_FORMATS, path)
    is_json = path.suffix.lower() == ".json" or bool(re.match(r"\s*[\[{]", text))
    return is_json and not re.search(r'rooms"?:|\bgraph"?: *"?[^\s"{\[]', text)
