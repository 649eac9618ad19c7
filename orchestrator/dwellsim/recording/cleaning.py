"""Putting right the faults that real logs have. Events are indexed by their line in the file."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim.recording.columns import readings, spread
from dwellsim.recording.model import ACTIVE_VALUES, IDLE_VALUES, OTHER, Repairs, run_numbers
from dwellsim.recording.names import MEASURING_KINDS, kind_in

UNLABELLED = {"", "other", "others", "other_activity", "idle", "none", "unlabelled", "unlabeled"}

_STATES = (*ACTIVE_VALUES, *IDLE_VALUES)
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?")
_SYNONYMS = {
    "CLOSED": "CLOSE",
    "OPENED": "OPEN",
    "TRUE": "ON",
    "FALSE": "OFF",
    "DETECTED": "ON",
    "CLEAR": "OFF",
    **dict.fromkeys(("UNAVAILABLE", "UNKNOWN", "NONE", "NULL", "NAN", "NA", "N/A"), ""),
}
_BITS = {"0": "OFF", "1": "ON", "0.0": "OFF", "1.0": "ON", "": ""}
_NOT_SLIPS = ("OPENING", "CLOSING", "OK")  # A cover on its way, and a CASAS radio's sign of life.


def label_speller() -> Callable[[str], str]:
    """Gives each label one spelling: the first that it is shown, and "Other" for no label."""
    first: dict[str, str] = dict.fromkeys(UNLABELLED, OTHER)
    return lambda label: first.setdefault(label.lower(), label)


def is_value(text: str) -> bool:
    return _is_sound(_spelled(text))


def clean_values(events: pd.DataFrame, path: Path, repairs: Repairs) -> pd.DataFrame:
    """Correct slips such as ONc and OF by what else the sensor says. Hopeless ones become ""."""
    codes, pairs = readings(events)
    spelled = [(sensor, _spelled(value)) for sensor, value in pairs]
    said: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (sensor, value), count in zip(spelled, np.bincount(codes).tolist(), strict=True):
        said[sensor][value] += count
    meanings = {sensor: _meanings(sensor, values) for sensor, values in said.items()}
    mended = [meanings[sensor][value] for sensor, value in spelled]
    faults = [
        _fault(old, new, said[name]) for (name, old), new in zip(spelled, mended, strict=True)
    ]
    for fault in filter(None, dict.fromkeys(faults)):
        repairs.add_lines(fault, path, events.index[(np.array(faults) == fault)[codes]])
    return events.assign(value=spread(mended, codes, events.index))


def _fault(written: str, meant: str, said: Counter[str]) -> str:
    if not meant:
        return "events without a readable value dropped"
    if _is_sound(written):
        return ""
    if written != meant:
        return "mistyped values corrected"
    is_switching = 2 * sum(said[state] for state in _STATES) > said.total()
    return "unknown states kept as written" if is_switching else ""


def _spelled(value: str) -> str:
    value = re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", value.upper())
    return _SYNONYMS.get(value, value)


def _is_sound(value: str) -> bool:
    return value in _STATES or bool(_NUMBER.fullmatch(value))


def _meanings(sensor: str, said: Counter[str]) -> dict[str, str]:
    if said.keys() <= _BITS.keys() and kind_in(sensor) not in MEASURING_KINDS:
        return _BITS
    sound = {value: value for value in said if _is_sound(value)}
    mostly_sound = 2 * sum(said[value] for value in sound) >= said.total()
    measures = bool(sound.keys() - _STATES)
    return sound | {value: _meant(value, measures, mostly_sound) for value in said.keys() - sound}


def _meant(value: str, measures: bool, mostly_sound: bool) -> str:
    if value in _NOT_SLIPS:
        return value
    for state in ("ON", "OFF", "OPEN", "CLOSE", "PRESENT", "ABSENT"):
        if value.startswith(state) and (mostly_sound or len(value) <= len(state) + 1):
            return state
    if near := difflib.get_close_matches(value[:20], _STATES, n=1, cutoff=0.8):
        return near[0]
    if measures and (number := _NUMBER.match(value)):
        return number[0]
    # Longer words are states of their own, such as PLAYING or START_INSTRUCT.
    return "" if mostly_sound and len(value) <= 2 else value


def drop_repeated_blocks(events: pd.DataFrame, path: Path, repairs: Repairs) -> pd.DataFrame:
    """Drop runs of lines that go back in time to say again what the file already said."""
    if events["time"].is_monotonic_increasing:
        return events
    goes_back = events["time"] < events["time"].cummax()
    seen = events.duplicated(["time", "sensor", "value"])
    repeated = seen & goes_back.groupby(run_numbers(seen)).transform("any")
    repairs.add_lines("repeated lines dropped", path, events.index[repeated])
    return events[~repeated]


def in_time_order(events: pd.DataFrame) -> pd.DataFrame:
    """Sorting copies every column, so it is done only where it is needed."""
    is_sorted = not (events["time"].diff() < pd.Timedelta(0)).any()
    return events if is_sorted else events.sort_values("time", kind="stable")
