"""Putting a twin together."""

import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.engine.script import MOST_RESIDENTS
from dwellsim.recording import Recording
from dwellsim.simulation.homefile import HomeFile, home_from
from dwellsim.twin.fitting import fit
from dwellsim.twin.fixtures import fitted_sensors
from dwellsim.twin.floor_plan import floor_plan
from dwellsim.twin.furniture import furniture_lists
from dwellsim.twin.motion import motion_sensors
from dwellsim.twin.residents import outline_residents
from dwellsim.twin.rooms import find_spaces
from dwellsim.twin.signals import Signals
from dwellsim.twin.spots import find_spots
from dwellsim.twin.table import usable_sensors

_FEWEST_FIRINGS = 50


def build_twin(
    sensors: pd.DataFrame, recording: Recording | None = None, residents: int | None = None
) -> HomeFile:
    """`sensors` is a table as `read_sensor_table` gives it. Of `recording`, no label is read.

    Sensors of a kind that dwellsim does not simulate, such as battery levels, are left out.
    """
    if residents is not None and not 1 <= residents <= MOST_RESIDENTS:
        raise InputError(f"a home has 1 to {MOST_RESIDENTS} residents, not {residents}")
    events = recording.events[["time", "sensor", "value"]] if recording else None
    sensors = usable_sensors(sensors, events)
    signals = None if events is None else Signals(events, sensors)
    if signals and len(signals.fired) < _FEWEST_FIRINGS:
        raise InputError(
            f"the table's sensors fire {len(signals.fired)} times in the recording, and a twin "
            f"needs {_FEWEST_FIRINGS}; check that the two use the same names, or leave it out"
        )
    spaces = find_spaces(sensors, signals)
    spots = {s.name: find_spots(s, spaces, signals) if signals else {} for s in spaces}
    people = outline_residents(residents, spaces, spots, signals)
    furniture = furniture_lists(spaces, sensors, spots, len(people))
    for room in set(people[0].places.values()):
        if not {"kitchentable", "sofa", "armchair", "desk"} & {*furniture[room]}:
            furniture[room].append("kitchentable")
    twin = floor_plan(spaces, sensors, furniture, signals)

    home, is_motion = home_from(twin), sensors["kind"] == "motion"
    entries = list(
        fitted_sensors(home, spaces, sensors[~is_motion], signals.counts if signals else {})
    )
    for space in spaces:
        own = sensors[is_motion & (sensors["room"] == space.name)]
        entries += motion_sensors(home, space, own, spots[space.name], signals)
    order = {name: number for number, name in enumerate(sensors["sensor"])}
    entries.sort(key=lambda entry: order[entry.name])
    if any(entry.object == "door" for entry in entries):
        people = tuple(person.model_copy(update={"shuts_doors": True}) for person in people)
    twin = twin.model_copy(update={"sensors": tuple(entries), "residents": people})
    return fit(twin, spaces, signals, sensors) if signals else twin
