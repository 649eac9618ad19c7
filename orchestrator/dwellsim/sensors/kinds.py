"""The kinds of sensor: where each can be fitted, and what makes it report."""

import pkgutil
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec

from dwellsim._base.errors import InputError, unknown
from dwellsim.engine.trace import State
from dwellsim.home.model import Sensor
from dwellsim.sensors.climate import Humidity, Illuminance, Temperature
from dwellsim.sensors.events import ABSENT, CLOSE, OFF, ON, OPEN, PRESENT
from dwellsim.sensors.meters import Power, Remote, Water
from dwellsim.sensors.model import Model
from dwellsim.sensors.presence import Presence

_PLUGIN = "dwellsim_"  # The kind `smoke` is the KIND of a module named dwellsim_smoke.


@dataclass(frozen=True)
class Kind:
    model: type[Model] | None = None
    # In place of a model: the value that it reports for each change in its object's state.
    reports: Mapping[State, int] = field(default_factory=dict)
    needs: str | None = None  # It must be fixed to an object with this property.
    only_on: tuple[str, ...] = ()  # If it is fixed to an object, then to one of these.
    measures: bool = False  # It reports numbers.
    watches: bool = False  # It is aimed, as a motion sensor is, and has a range.
    defaults: Mapping[str, float] = field(default_factory=dict)  # For fields of `Sensor`.
    # Where `sensor_kinds` fits it: on these objects, or else in every room.
    usual_on: tuple[str, ...] = ()


_SWITCHING = {State.ON: ON, State.OFF: OFF}
_LAMPS = ("lightswitch", "tablelamp")
KINDS = {
    "motion": Kind(watches=True),
    "door": Kind(reports={State.OPEN: OPEN, State.CLOSED: CLOSE}, needs="CAN_OPEN"),
    "device": Kind(reports=_SWITCHING, needs="HAS_SWITCH"),
    "pressure": Kind(needs="SITTABLE"),
    "light": Kind(reports=_SWITCHING, needs="HAS_SWITCH", usual_on=_LAMPS),
    "item": Kind(
        reports={State.GRABBED: ABSENT, State.PUT_DOWN: PRESENT},
        needs="GRABBABLE",
        usual_on=("painkillers", "mug", "waterglass", "cutleryknife", "milk"),
    ),
    "photocell": Kind(
        reports={State.OPEN: ON, State.CLOSED: OFF},
        needs="CAN_OPEN",
        usual_on=("closet", "kitchencabinet", "bathroomcabinet", "fridge"),
    ),
    "remote": Kind(Remote, needs="HAS_SWITCH", usual_on=("tv",)),
    "presence": Kind(Presence, watches=True, defaults={"hold": 15}),
    "proximity": Kind(
        Presence,
        watches=True,
        defaults={"range": 0.6, "hold": 0.5},
        usual_on=("toilet", "sink", "stove"),
    ),
    "water": Kind(
        Water, measures=True, only_on=(*Water.LOADS,), usual_on=("faucet", "shower", "toilet")
    ),
    "power": Kind(
        Power,
        measures=True,
        only_on=(*Power.LOADS,),
        usual_on=tuple(name for name in Power.LOADS if name not in _LAMPS),
    ),
    "temperature": Kind(Temperature, measures=True),
    "humidity": Kind(Humidity, measures=True),
    "illuminance": Kind(Illuminance, measures=True),
}


def reports_numbers(sensor: Sensor) -> bool:
    return find_kind(sensor.kind).measures and sensor.threshold is None


def reports_per_use(sensor: Sensor) -> float:
    """What `sensitivity` means for a contact, a mat or the like. It is 1 for other sensors."""
    is_other = sensor.kind in ("motion", "presence") or find_kind(sensor.kind).measures
    return 1.0 if is_other else sensor.sensitivity


def extra_pulses(sensor: Sensor) -> float:
    """How many times more it fires after each use, on average."""
    return max(reports_per_use(sensor) - 1, 0.0)


def find_kind(name: str) -> Kind:
    """A built-in kind, or a user's. A file can name no module but one made for dwellsim."""
    if name in KINDS:
        return KINDS[name]
    if not re.fullmatch(r"[a-z]\w{0,40}", name) or find_spec(_PLUGIN + name) is None:
        modules = (module.name for module in pkgutil.iter_modules())
        added = [module.removeprefix(_PLUGIN) for module in modules if module.startswith(_PLUGIN)]
        raise InputError(unknown("kind of sensor", name, [*KINDS, *added]))
    kind = getattr(import_module(_PLUGIN + name), "KIND", None)
    if not isinstance(kind, Kind):
        raise InputError(f"the module {_PLUGIN}{name} must define KIND, a {__name__}.Kind")
    return kind
