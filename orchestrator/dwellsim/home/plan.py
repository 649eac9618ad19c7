"""A floor plan as a user writes it: the `rooms` and `doors` of a home file."""

import re
from typing import Annotated, Any

from pydantic import Field, field_validator, model_validator

from dwellsim._base.errors import InputError, at_key, unknown
from dwellsim._base.randomness import stream
from dwellsim._base.yamlfile import Section
from dwellsim.home.builder import NARROWEST_DOOR, HomeBuilder
from dwellsim.home.catalogue import catalogue
from dwellsim.home.furnish import Furnisher
from dwellsim.home.model import HEADINGS, OUTSIDE, Compass, Home, Rect, Room, plain

MOST_ROOMS = 60
LONGEST_WALL = 30

Coordinate = Annotated[float, Field(ge=-1000, le=1000)]
_Length = Annotated[float, Field(ge=0.8, le=LONGEST_WALL)]


class FurnitureEntry(Section):
    kind: str
    at: tuple[Coordinate, Coordinate] | None = None
    facing: Compass | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"kind": data} if isinstance(data, str) else data


class RoomEntry(Section):
    at: tuple[Coordinate, Coordinate]  # Its south-west corner.
    size: tuple[_Length, _Length]
    type: str | None = None
    storey: int = Field(default=0, ge=-3, le=10)
    up: Compass | None = None
    furniture: list[FurnitureEntry] | None = Field(default=None, max_length=60)

    @field_validator("size", mode="before")
    @classmethod
    def _width_by_depth(cls, size: Any) -> Any:
        """Also "4x3" and "4.2 m x 3 m"."""
        pattern = r"([\d.]+) ?m? ?[x\u00d7] ?([\d.]+) ?m?"
        match = re.fullmatch(pattern, size, re.I) if isinstance(size, str) else None
        return match.groups() if match else size


class DoorEntry(Section):
    between: tuple[str, str]
    width: float | None = Field(default=None, ge=NARROWEST_DOOR, le=LONGEST_WALL)
    open_plan: bool = False
    at: Coordinate | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_pair(cls, data: Any) -> Any:
        return data if isinstance(data, dict | DoorEntry) else {"between": data}


class FloorPlan(Section):
    name: str | None = None
    rooms: dict[str, RoomEntry] = Field(min_length=1, max_length=MOST_ROOMS)
    doors: list[DoorEntry] = Field(default=[], max_length=3 * MOST_ROOMS)


def build_home(plan: FloorPlan) -> Home:
    """The same plan always gets the same furniture, so that sensors stay where they were put."""
    builder = HomeBuilder(plan.name or "home", stream("floor plan"))
    names = {OUTSIDE: OUTSIDE}
    storeys = {entry.storey for entry in plan.rooms.values()}
    for name, entry in plan.rooms.items():
        with at_key("rooms", name):
            if plain(name) in names:
                raise InputError(f"the name {name!r} is taken by {names[plain(name)]!r}")
            names[plain(name)] = name
            _add_room(builder, name, entry, has_upper=entry.storey + 1 in storeys)
    for number, door in enumerate(plan.doors):
        with at_key("doors", number):
            for name in door.between:
                if plain(name) not in names:
                    raise InputError(unknown("room", name, names.values()))
            first, second = (names[plain(name)] for name in door.between)
            if first == second:
                raise InputError(f"a door needs two different rooms, not {first!r} twice")
            builder.add_door(first, second, door.width, door.open_plan, door.at)
    with at_key("doors"):
        builder.ensure_front_door()
    for name in builder.shell().unreachable_rooms():
        with at_key("rooms", name):
            raise InputError(f"{name!r} cannot be reached: no doors lead to it")
    for name, entry in plan.rooms.items():
        if entry.furniture is not None:
            furnisher = builder.furnisher(name)
            # What has a position goes first, so that the rest is placed around it.
            for number, item in sorted(enumerate(entry.furniture), key=lambda pair: not pair[1].at):
                with at_key("rooms", name, "furniture", number):
                    _add_furniture(furnisher, item)
    return builder.build()


def _add_room(builder: HomeBuilder, name: str, entry: RoomEntry, has_upper: bool) -> None:
    kind = catalogue().room_kind(entry.type or name)
    if kind is None and entry.type:
        raise InputError(unknown("room type", entry.type, catalogue().rooms))
    if kind is None:
        guess = unknown("room type", name, catalogue().rooms)
        raise InputError(f"{name!r} needs a `type`, such as `type: other` ({guess})")
    if entry.up and kind != "stairs":
        raise InputError(f"`up` is for stairs; give {name!r} `type: stairs`")
    (x, z), (width, depth) = entry.at, entry.size
    up = entry.up
    if kind == "stairs" and has_upper and not up:
        up = "east" if width > depth else "north"
    builder.add_room(name, kind, Rect(x, z, x + width, z + depth), entry.storey, up)


def _add_furniture(furnisher: Furnisher, item: FurnitureEntry) -> None:
    name, room = catalogue().canonical(item.kind), furnisher.room
    if name == "sink" and room.kind in ("bathroom", "toilet"):
        name = "washbasin"
    if item.at is None:
        if not furnisher.add(name):
            raise InputError(f"no space for {item.kind!r} in {room.name!r}; give it an `at`")
    elif room.bounds.contains(*item.at):
        heading = HEADINGS[item.facing or _away_from_wall(room, *item.at)]
        furnisher.add_at(name, *item.at, heading)
    else:
        raise InputError(
            f"{item.kind!r} at {list(item.at)} is outside {room.name!r}; "
            "positions are in the coordinates of the whole plan"
        )


def _away_from_wall(room: Room, x: float, z: float) -> Compass:
    x0, z0, x1, z1 = room.bounds
    gaps: dict[Compass, float] = {"north": z - z0, "east": x - x0, "south": z1 - z, "west": x1 - x}
    return min(gaps, key=gaps.__getitem__)
