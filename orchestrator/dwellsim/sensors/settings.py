"""Sensors as users ask for them, in a config, a home file or Python."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator, model_validator

from dwellsim._base.errors import InputError, at_key
from dwellsim._base.yamlfile import Section, plain_key
from dwellsim.home.model import Home, HomeObject, Room, Sensor
from dwellsim.home.plan import Coordinate
from dwellsim.sensors.consumer import consumer_sensors
from dwellsim.sensors.devices import as_device, devices, model_named
from dwellsim.sensors.faults import Faults
from dwellsim.sensors.kinds import extra_pulses, find_kind
from dwellsim.sensors.layouts import (
    Layout,
    above,
    area_sensor,
    corner_sensors,
    install,
    objects_named,
    spot_over,
    spot_sensor,
    standard_sensors,
    zones_in,
)
from dwellsim.sensors.sensing import MotionModel, Sensing

MOST_SENSORS = 2000

STANDARD_KINDS = ("motion", "door", "device", "pressure")
# Keys that only some kinds take.
_ONLY_FOR = {
    **dict.fromkeys(("sees", "patchiness", "walking_sensitivity", "blind"), ("motion",)),
    **dict.fromkeys(("holds", "recoveries"), ("motion", "pressure")),
    "interval": ("power", "water"),
}
_ON_THE_WALL = 1.5  # Metres up.


def _known_kind(name: str) -> str:
    name = name.strip().lower()
    try:
        find_kind(name)
    except InputError as error:
        raise ValueError(error.cause) from None
    return name


SensorKind = Annotated[str, AfterValidator(_known_kind)]
_Seconds = Annotated[float, Field(ge=0.05, le=3600)]
_Chance = Annotated[float, Field(ge=0, le=100)]


class SensorEntry(Section):
    kind: SensorKind
    model: Annotated[str, AfterValidator(model_named)] | None = None  # It implies the kind.
    name: str = Field(default="", max_length=100)
    room: str | None = None
    object: str | None = None  # A kind of object, or "front door".
    number: int = Field(default=1, ge=1)  # Which, among several such objects.
    at: tuple[Coordinate, Coordinate] | None = None
    range: float | None = Field(default=None, gt=0, le=50)
    heading: float | None = None
    field_of_view: float | None = Field(default=None, gt=0, le=360)
    hold: float | None = Field(default=None, ge=0.001, le=3600)
    holds: tuple[_Seconds, ...] | None = Field(default=None, min_length=1, max_length=100)
    recoveries: tuple[_Seconds, ...] | None = Field(default=None, min_length=1, max_length=100)
    sensitivity: float | None = Field(default=None, ge=0, le=100)
    walking_sensitivity: float | None = Field(default=None, ge=0, le=1000)
    sees: dict[str, _Chance] | None = Field(default=None, max_length=100)
    patchiness: float | None = Field(default=None, ge=0, le=100)
    blind: float | None = Field(default=None, ge=0, le=3600)
    interval: float | None = Field(default=None, ge=0, le=86_400)
    resolution: float | None = Field(default=None, ge=0, le=3600)
    threshold: float | None = None

    @model_validator(mode="before")
    @classmethod
    def _kind_of_model(cls, data: Any) -> Any:
        keys = (
            {plain_key(key): value for key, value in data.items()} if isinstance(data, dict) else {}
        )
        if keys.get("model") and "kind" not in keys:
            return {**data, "kind": devices()[model_named(str(keys["model"]))].kind}
        return data

    @field_validator("field_of_view")
    @classmethod
    def _convex(cls, degrees: float | None) -> float | None:
        if degrees and 180 < degrees < 360:
            raise ValueError("should be at most 180, or 360")
        return degrees


class SensorSettings(Section):
    motion: MotionModel = "pir"
    # By default: the sensors that are listed, if any; else `corners` for the radius model, as in
    # AgentSense, and `dense` for the other.
    layout: Layout | None = None
    sensor_kinds: tuple[SensorKind, ...] = STANDARD_KINDS
    sensors: tuple[SensorEntry, ...] = Field(default=(), max_length=MOST_SENSORS)
    faults: Faults = Faults()

    def open_sensing(
        self, home: Home, seed: int, ends: int, pet_roams: tuple[float, ...] = ()
    ) -> Sensing:
        """For an episode that ends at `ends`, in a home that has its sensors."""
        if not (self.faults or pet_roams or any(map(extra_pulses, home.sensors))):
            return Sensing(home, self.motion, seed)
        from dwellsim.sensors.faulty import FaultySensing

        return FaultySensing(home, self.motion, seed, self.faults, ends, pet_roams)

    def fit(self, home: Home) -> Home:
        """The home with these sensors added to any that it has."""
        if self.layout or not (self.sensors or home.sensors):
            layout = self.layout or ("corners" if self.motion == "radius" else "dense")
            home = install(home, _usual_sensors(home, layout, self.sensor_kinds))
        return add_sensors(home, self.sensors)


def add_sensors(home: Home, entries: Iterable[SensorEntry]) -> Home:
    for number, entry in enumerate(entries):
        with at_key("sensors", number):
            if any(sensor.name == entry.name for sensor in home.sensors):
                raise InputError(f"two sensors are named {entry.name!r}")
            home = install(home, [sensor_for(home, entry)])
    return home


def sensor_for(home: Home, entry: SensorEntry) -> Sensor:
    return _sensor(home, entry, _object(home, entry))


def _usual_sensors(home: Home, layout: Layout, kinds: tuple[str, ...]) -> list[Sensor]:
    if layout == "consumer":  # Its plugs take the place of `device` sensors.
        wanted = {*kinds, "power" if "device" in kinds else ""}
        sensors = [sensor for sensor in consumer_sensors(home) if sensor.kind in wanted]
        kinds = tuple(kind for kind in kinds if kind != "power")
    else:
        sensors = standard_sensors(home, layout, kinds)
    for name in dict.fromkeys(kind for kind in kinds if kind not in STANDARD_KINDS):
        kind = find_kind(name)
        things = [
            thing
            for thing in home.objects
            if thing.kind in kind.usual_on and kind.needs in (None, *thing.properties)
        ]
        sensors += [_sensor(home, SensorEntry(kind=name), thing) for thing in things]
        if not kind.usual_on and not kind.needs:
            sensors += [_sensor(home, SensorEntry(kind=name, room=r.name)) for r in home.rooms]
    lamps = {sensor.object for sensor in sensors if sensor.kind == "light"}
    return [s for s in sensors if s.kind != "device" or s.object not in lamps]


def _sensor(home: Home, entry: SensorEntry, thing: HomeObject | None = None) -> Sensor:
    kind = find_kind(entry.kind)
    if entry.threshold is not None and not kind.measures:
        raise InputError(f"a {entry.kind} sensor measures nothing, so it takes no `threshold`")
    for key, kinds in _ONLY_FOR.items():
        if getattr(entry, key) and entry.kind not in kinds:
            raise InputError(f"`{key}` is for {' and '.join(kinds)} sensors")
    if entry.model and (made_as := devices()[entry.model].kind) != entry.kind:
        raise InputError(f"{entry.model} is a {made_as} sensor, not a {entry.kind} sensor")
    if entry.hold and entry.holds:
        raise InputError("give a sensor `hold` or `holds`, not both")
    if thing is None and kind.needs:
        raise InputError(f"a {entry.kind} sensor needs an `object`")
    if thing is None and entry.room is None:
        raise InputError(f"a {entry.kind} sensor needs a `room` or an `object`")
    if thing and kind.needs not in (None, *thing.properties):
        cause = f"the {thing.kind} lacks {kind.needs}"
        raise InputError(f"a {entry.kind} sensor would never fire: {cause}")
    if thing and kind.only_on and thing.kind not in kind.only_on:
        cause = f"goes on a {', '.join(kind.only_on)}, not on a {thing.kind}"
        raise InputError(f"a {entry.kind} sensor {cause}")
    if kind.watches:
        sensor = _watcher(home, entry, thing)
    elif thing:
        x, z = entry.at or thing.centre[::2]
        room = home.room(entry.room or thing.room)
        sensor = Sensor("", "", room.name, (x, thing.centre[1], z), thing.id)
    else:
        room = home.room(entry.room or "")
        sensor = Sensor("", "", room.name, above(room, *_inside(room, entry), _ON_THE_WALL))
    given = entry.model_dump(exclude={"room", "object", "number", "at", "sees"}, exclude_none=True)
    zones = zones_in(home, sensor.room, entry.sees or {})
    sensor = as_device(sensor, entry.model) if entry.model else sensor
    usual: dict[str, Any] = {} if entry.kind == "motion" else {"sensitivity": 1.0, **kind.defaults}
    sensor = replace(sensor, zones=zones, **(usual | given))
    if sensor.blind > sensor.hold or (sensor.blind and sensor.holds):
        raise InputError(
            f"it is blind for {sensor.blind:g} s, so it needs a `hold` of at least that"
        )
    return sensor


def _inside(room: Room, entry: SensorEntry) -> tuple[float, float]:
    if entry.at and not room.bounds.contains(*entry.at):
        raise InputError(
            f"{list(entry.at)} is outside {room.name!r}; "
            "positions are in the coordinates of the whole plan"
        )
    return entry.at or room.bounds.centre


def _watcher(home: Home, entry: SensorEntry, thing: HomeObject | None) -> Sensor:
    if entry.at is None and thing is not None:
        return spot_over(home, thing)
    room = home.room(entry.room or (thing.room if thing else ""))
    if entry.at is None:
        return _in_free_corner(home, room)
    if entry.field_of_view not in (None, 360):
        return area_sensor(room, *_inside(room, entry))
    return spot_sensor(room, *_inside(room, entry), thing)


def _in_free_corner(home: Home, room: Room) -> Sensor:
    x0, _, z0 = corner_sensors(home, room)[0].position
    x1, z1 = 2 * room.bounds.centre[0] - x0, 2 * room.bounds.centre[1] - z0
    corners = [area_sensor(room, x, z) for x, z in [(x0, z0), (x1, z1), (x0, z1), (x1, z0)]]
    used = [sensor.position for sensor in home.sensors]
    return min(corners, key=lambda corner: used.count(corner.position))


def _object(home: Home, entry: SensorEntry) -> HomeObject | None:
    if entry.object is None:
        return None
    options = objects_named(home, entry.object, entry.room)
    if entry.number > len(options):
        raise InputError(f"there is no {entry.object} number {entry.number}, only {len(options)}")
    return options[entry.number - 1]
