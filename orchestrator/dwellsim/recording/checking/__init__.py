"""What is wrong with a recording's sensors, and the recording with that put right."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.checking.inspection import Finding, Inspection
from dwellsim.recording.cleaning import STATES, is_value
from dwellsim.recording.columns import readings
from dwellsim.recording.model import Recording, run_numbers
from dwellsim.recording.names import ACTIVITY_KINDS, FINE_KINDS, MEASURING_KINDS, kind_in
from dwellsim.recording.reader import read_recording

_log = logging.getLogger(__name__)

_REMEDIES = {
    "duplicates": "dropped",
    "noisy": "left out meanwhile",
    "gap": "not counted",
    "reversed": "turned round",
    "chatter": "merged",
    "stuck": "left out meanwhile",
    "dead": "not relied on meanwhile",
}
_USEFUL_KINDS = {*ACTIVITY_KINDS, *FINE_KINDS, *MEASURING_KINDS} - {"battery"}
_IN_USE = 10  # Watts above standby, at the least.


@dataclass(frozen=True)
class Check:
    """What `check` found.

    Attributes:
        findings: Each fault, with its `problem` and, where they apply, `sensor`, `start` and `end`.
        recording: The recording as it was read.
        mended: The recording without duplicates, chatter and stuck or noisy spells, with reversed
            sensors turned round, and with appliances' watts as ON and OFF. It lacks the sensors in
            `left_out`, and those that never worked.
        left_out: The kind of each sensor that says nothing of what people do, or whose kind or
            states are unknown.
    """

    findings: list[Finding]
    recording: Recording
    mended: Recording
    left_out: dict[str, str]

    @property
    def gaps(self) -> pd.DataFrame:
        """`episode`, `start`, `end` and `certain`, for each time in which nothing was recorded."""
        return self._spells("gap")[["episode", "start", "end", "certain"]]

    @property
    def downtime(self) -> pd.DataFrame:
        """`episode`, `sensor`, `start` and `end`, for each time one was noisy, stuck or dead."""
        return self._spells("noisy", "stuck", "dead")[["episode", "sensor", "start", "end"]]

    def lines(self) -> list[str]:
        """A line for each kind of problem, with what was done about it."""
        groups: dict[str, list[str]] = {}
        for problem, remedy in _REMEDIES.items():
            own = (found for found in self.findings if found.problem == problem)
            groups[f"{problem} ({remedy})"] = [found.sensor or str(found) for found in own]
        groups["left out, as of no or unknown use (--sensors gives types)"] = list(self.left_out)
        return [f"{title}: {_a_few(names)}" for title, names in groups.items() if names]

    def to_dict(self) -> dict[str, Any]:
        """What `dwellsim check --json` prints."""
        events, sensors = self.recording.events, self.recording.sensors
        counts = sensors["sensor"].map(events["sensor"].value_counts()).fillna(0).astype(int)
        start, end = (events["time"].agg(edge) for edge in ("min", "max"))
        read = {
            "events": len(events),
            "episodes": events["episode"].nunique(),
            **({"start": start, "end": end} if self.recording.has_times else {}),
            "labels": self.recording.classes if "label" in events else [],
            "sensors": sensors.assign(events=counts).to_dict("records"),
            "corrected": dict(self.recording.repairs.counts),
            "left_out": self.left_out,
        }
        return _plain(read) | {"findings": [_plain(asdict(found)) for found in self.findings]}

    def _spells(self, *problems: str) -> pd.DataFrame:
        rows = [asdict(found) for found in self.findings if found.problem in problems]
        table = pd.DataFrame(rows, columns=[field.name for field in fields(Finding)])
        return table.astype({"start": "M8[us]", "end": "M8[us]", "episode": int, "certain": bool})


def check(
    recording: Recording | str | PathLike[str],
    sensors: str | PathLike[str] | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str] | str | None = None,
) -> Check:
    """Find and mend reversed, chattering, noisy, stuck and dead sensors, duplicates and gaps.

    No label is looked at. In a recording without times, nothing can be found.

    Args:
        recording: A recording, or the path of one.
        sensors: With a path, the table of its sensors, as for `read_recording`.
        timezone: With a path, the home's time zone, as for `read_recording`.
        columns: With a path, which columns are which, as for `read_recording`.

    Returns:
        The findings, the mended recording and its gaps.

    Example:
        >>> checked = dwellsim.check("recording.csv")
        >>> [finding.problem for finding in checked.findings]
        []
        >>> recording = checked.mended
    """
    read = read_recording(recording, sensors, timezone, columns)
    if not read.has_times:
        return Check([], read, read, {})
    events, listed = _watts_as_switches(read.events, read.sensors)
    pairs = readings(events)[1]
    wordy = {name for name, _ in pairs} - {name for name, value in pairs if is_value(value)}
    is_useful = listed["kind"].isin(_USEFUL_KINDS)
    is_useful &= ~(listed["kind"].isin(ACTIVITY_KINDS) & listed["sensor"].isin(wordy))
    left_out = dict(zip(listed["sensor"][~is_useful], listed["kind"][~is_useful], strict=True))
    listed = listed[is_useful]
    findings, parts, is_one = [], [], events["episode"].nunique() == 1
    for _, own in [(0, events)] if is_one else events.groupby("episode"):
        # Episodes may be different homes, so one's silence says nothing of another's sensors.
        known = listed if is_one else listed[listed["sensor"].isin(own["sensor"].unique())]
        inspection = Inspection(own, known)
        findings += inspection.findings
        parts.append(inspection.mended() if inspection.findings else own)
    if findings or left_out or events is not read.events:
        events = pd.concat(parts)
        events = events[~events["sensor"].isin(list(left_out))].reset_index(drop=True)
        if "segment" in events:
            events["segment"] = run_numbers(events["segment"])
    never_worked = {found.sensor for found in findings} - set(events["sensor"].unique())
    listed = listed[~listed["sensor"].isin(never_worked)].reset_index(drop=True)
    return Check(findings, read, replace(read, events=events, sensors=listed), left_out)


def mend(
    recording: Recording | str | PathLike[str],
    sensors: str | PathLike[str] | None = None,
    timezone: str | None = None,
) -> Check:
    """`check`, for a job that goes on to use the mended recording. It logs what was done."""
    checked = check(recording, sensors, timezone)
    if checked.mended.events.empty:
        cause = f"no sensor is known to tell what people do: {_a_few(list(checked.left_out))}"
        path = None if isinstance(recording, Recording) else recording
        raise InputError(f"{cause}; give their types and rooms with --sensors", path)
    for line in checked.lines():
        _log.warning("%s", line)
    return checked


def _watts_as_switches(
    events: pd.DataFrame, sensors: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A plug on an appliance is ON while it draws clearly more than on standby."""
    is_appliance = (sensors["kind"] == "power") & (sensors["place"].map(kind_in) == "device")
    is_plug = events["sensor"].isin(sensors["sensor"][is_appliance | (sensors["kind"] == "device")])
    plugs = events.loc[is_plug & ~events["value"].isin(STATES), ["episode", "sensor", "value"]]
    if plugs.empty:
        return events, sensors
    watts = pd.to_numeric(plugs["value"].astype("str"), errors="coerce").dropna()
    plug = [plugs["episode"], plugs["sensor"]]
    low, high = (watts.groupby(plug).transform(edge) for edge in ("min", "max"))
    is_on = (watts > low + np.maximum(_IN_USE, 0.1 * (high - low)))[high - low > _IN_USE]
    is_same = is_on == is_on.groupby(plug).shift(fill_value=False)
    states = is_on.map({True: "ON", False: "OFF"}).astype("str").reindex(events.index)
    events = events.assign(value=states.fillna(events["value"])).drop(is_on.index[is_same])
    kinds = sensors["kind"].mask(sensors["sensor"].isin(plugs["sensor"][is_on.index]), "device")
    return events, sensors.assign(kind=kinds)


def _a_few(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """As JSON can hold them, and without those that do not apply."""
    return {
        name: value.isoformat() if isinstance(value, pd.Timestamp) else value
        for name, value in values.items()
        if value is not None
    }
