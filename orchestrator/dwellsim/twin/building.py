"""The steps from a sensor table and a recording to the keys of a twin's home file."""

import pandas as pd

from dwellsim._base.errors import InputError, quiet
from dwellsim.engine.script import MOST_RESIDENTS
from dwellsim.har.recognizer.model import Recognizer
from dwellsim.recording import ACTIVE_VALUES, Check, Recording
from dwellsim.sensors.meters import Power
from dwellsim.twin.firings import Firings
from dwellsim.twin.fitting import fit
from dwellsim.twin.floor_plan import Entry, floor_plan
from dwellsim.twin.furniture import furniture_lists
from dwellsim.twin.habits import read_habits
from dwellsim.twin.residents import MAYBE_A_PET, count_residents, outline_residents, read_pet
from dwellsim.twin.rooms import find_rooms
from dwellsim.twin.sensors import sensor_entries
from dwellsim.twin.table import usable_sensors
from dwellsim.twin.writer import rounded

_FEWEST_FIRINGS = 50
_MOST_DAYS = 28  # That the recogniser labels. More would hardly change the hours that it finds.


@quiet(Check.__module__)  # The recogniser checks the recording again, and would repeat its gaps.
def build_twin(
    table: pd.DataFrame, checked: Check | None, residents: int | None
) -> tuple[Entry, list[str]]:
    """Return the keys, and notes on what was left out or is unknown. No label is read."""
    if residents is not None and not 1 <= residents <= MOST_RESIDENTS:
        raise InputError(f"a home has 1 to {MOST_RESIDENTS} residents, not {residents}")
    recording = checked.mended.unlabelled() if checked else None
    sensors, notes = usable_sensors(table, recording.events if recording else None)
    firings = Firings.of(checked, sensors) if checked else None
    if firings and len(firings.sensor) < _FEWEST_FIRINGS:
        raise InputError(
            f"the table's sensors fire {len(firings.sensor)} times in the recording, and a twin "
            f"needs {_FEWEST_FIRINGS}; check that the two use the same names, or leave it out"
        )
    rooms = find_rooms(sensors, firings)
    if recording and recording.has_times:
        days = recording.events["time"].dt.normalize()
        active = days[recording.events["value"].isin(ACTIVE_VALUES)].drop_duplicates()
        recording = recording.select((days >= active.nlargest(_MOST_DAYS).min()).to_numpy())
    if residents is None:
        residents, is_clear = (
            count_residents(rooms, firings, recording) if firings and recording else (1, False)
        )
        if not is_clear:
            notes.append(
                f"the number of residents is unclear, so {residents} is a guess: give --residents"
            )
    twin, home = floor_plan(rooms, furniture_lists(rooms))
    twin["sensors"] = sensor_entries(home, rooms, firings)
    twin["residents"] = outline_residents(residents, rooms, twin["sensors"], firings)
    if firings and recording and recording.has_times:
        timeline = Recognizer(residents).predict(recording)
        for person, (_, own) in zip(twin["residents"], timeline.groupby("resident"), strict=True):
            person |= read_habits(own)
        twin["residents"][0] |= read_pet(timeline, rooms, firings)
    elif firings and any(room.motion for room in rooms):
        twin["residents"][0] |= MAYBE_A_PET
    if firings and checked:
        ratios = zip(sensors, fit(twin, home, firings), strict=True)
        if firings.has_times and (off := [s.name for s, ratio in ratios if not 0.4 < ratio < 2.5]):
            notes.append(f"these fire much more or less often than the real ones: {', '.join(off)}")
        _restore_meters(twin["sensors"], checked.recording)
    return rounded(twin), notes


def _restore_meters(entries: list[Entry], read: Recording) -> None:
    """A plug that reports watts is fitted as a switch, but its twin reports watts too."""
    values = pd.Series(read.events["value"].unique())
    is_number = read.events["value"].isin(values[pd.to_numeric(values, errors="coerce").notna()])
    by_name = {entry["name"]: entry for entry in entries}
    for name, own in read.events[is_number].groupby("sensor"):
        entry = by_name.get(name, {})
        if entry.get("kind") == "device" and entry["object"] in Power.LOADS:
            entry["kind"] = "power"
            entry.pop("sensitivity", None)
        gaps = own["time"].diff().dt.total_seconds()
        is_regular = 0 < gaps.quantile(0.75) <= 1.2 * gaps.quantile(0.25)
        if entry.get("kind") in ("power", "water") and is_regular:
            entry["interval"] = min(gaps.median(), 86_400)
