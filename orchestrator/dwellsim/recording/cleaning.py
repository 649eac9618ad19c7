"""Putting events' values and order right. Events are indexed by their line in the file."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError
from dwellsim.recording.columns import readings, spread
from dwellsim.recording.model import ACTIVE_VALUES, IDLE_VALUES, OTHER, Repairs, run_numbers
from dwellsim.recording.names import MEASURING_KINDS, kind_in
from dwellsim.recording.times import share_repeated_hour

UNLABELLED = {"", "other", "others", "other_activity", "idle", "none", "unlabelled", "unlabeled"}
STATES = (*ACTIVE_VALUES, *IDLE_VALUES)
OPPOSITE = dict(zip(STATES, IDLE_VALUES + ACTIVE_VALUES, strict=True))
NUMBER = re.compile(r"[-+]?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?")

_WORDS = {
    "ON": "true yes active occupied detected motion movement pressure pressed triggered running "
    "playing paused buffering",
    "OFF": "false no clear cleared vacant idle standby released still",
    "OPEN": "opened",
    "CLOSE": "closed shut",
    "": "unavailable unknown none null nan na n/a online offline",
}
_SYNONYMS = {word.upper(): state for state, own in _WORDS.items() for word in own.split()}
_SYNONYMS |= {state: state for state in STATES} | {"IN BED": "ON", "OUT OF BED": "OFF"}
_NOT_SLIPS = ("OPENING", "CLOSING", "OK")  # A cover on its way, and a CASAS radio's sign of life.
_NOT_ON = {"OFF": "OFF", "0": "OFF", "0.0": "OFF", "": ""}
_WITH_UNIT = re.compile(rf"({NUMBER.pattern}) ?[^\d:,.-]+\d?$")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


def label_speller() -> Callable[[str], str]:
    """Gives each label one spelling: the first that it is shown, and "Other" for no label."""
    first: dict[str, str] = dict.fromkeys(UNLABELLED, OTHER)
    return lambda label: first.setdefault(label.lower(), label)


def spelled(value: str) -> str:
    """Our word for a state, such as OFF for "no motion"; "" for no value; or else in capitals."""
    value = value.upper()
    word = re.sub(r"[ _](DETECTED)$", "", value)
    if word in _SYNONYMS:
        return _SYNONYMS[word]
    if negated := _SYNONYMS.get(re.sub(r"^(NOT?[ _-]?|UN|IN)", "", word)):
        return OPPOSITE[negated]
    return value if _GROUPED.fullmatch(value) else re.sub(r"^(-?\d+),(\d+)", r"\1.\2", value)


def is_value(text: str) -> bool:
    return _is_sound(spelled(text)) or bool(_GROUPED.fullmatch(text))


def clean_values(events: pd.DataFrame, paths: list[Path], repairs: Repairs) -> pd.DataFrame:
    """Correct slips such as ONc and OF by what else the sensor says. Hopeless ones are dropped.

    `paths` has the file of each episode.
    """
    codes, pairs = readings(events)
    spellings = {value: spelled(value) for value in events["value"].cat.categories}
    pairs = [(sensor, spellings[value]) for sensor, value in pairs]
    said: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (sensor, value), count in zip(pairs, np.bincount(codes).tolist(), strict=True):
        said[sensor][value] += count
    meanings = {sensor: _meanings(sensor, values) for sensor, values in said.items()}
    for code, (sensor, value) in enumerate(pairs):
        if value not in meanings[sensor]:
            cause = f"cannot tell whether the comma in {value!r} marks thousands or decimals"
            path, lines = lines_where(codes == code, events, paths)
            raise InputError(f"{cause}; write 1250 or 1.25", path, lines[0])
    cleaned = [meanings[sensor][value] for sensor, value in pairs]
    switches = {name for name, own in said.items() if 2 * sum(own[s] for s in STATES) > own.total()}
    faults = np.array([_fault(old, meanings[name][old], name in switches) for name, old in pairs])
    for fault in filter(None, dict.fromkeys(faults.tolist())):
        repairs.add_lines(fault, *lines_where((faults == fault)[codes], events, paths))
    events = events.assign(value=spread(cleaned, codes, events.index))
    return events[events["value"] != ""] if "" in cleaned else events


def lines_where(holds: Array, events: pd.DataFrame, paths: list[Path]) -> tuple[Path, pd.Index]:
    """The file of the first of these events, and their lines."""
    return paths[events["episode"].iloc[holds.argmax()]], events.index[holds]


def _fault(written: str, meant: str, is_switching: bool) -> str:
    if not meant:
        return "events without a readable value dropped"
    if _is_sound(written) or "," in written:
        return ""
    if written != meant:
        return "mistyped values corrected"
    return "unknown states kept as written" if is_switching else ""


def _is_sound(value: str) -> bool:
    return value in STATES or bool(NUMBER.fullmatch(value))


def _meanings(sensor: str, said: Counter[str]) -> dict[str, str]:
    """What each of a sensor's values stands for. One that is ambiguous is left out."""
    for on in ("1", "255"):
        bits = dict.fromkeys(("ON", on, f"{on}.0"), "ON") | _NOT_ON
        if said.keys() <= bits.keys() and kind_in(sensor) not in MEASURING_KINDS:
            return bits
    sound = {value: value for value in said if _is_sound(value)}
    grouped = {value for value in said if _GROUPED.fullmatch(value)}
    mostly_sound = 2 * sum(said[value] for value in sound) >= said.total()
    measures = not sound.keys() & set(STATES)
    others = {v: _meant(v, measures, mostly_sound) for v in said.keys() - sound.keys() - grouped}
    numbers = [float(value) for value in sound if value not in STATES]
    # The sensor's other readings tell 1,250 watts from 21,375 degrees.
    comma = "" if max(numbers, default=0) >= 100 else "." if any(n % 1 for n in numbers) else None
    for value in grouped:
        if "." in value or value.count(",") > 1:
            others[value] = value.replace(",", "")
        elif comma is not None:
            others[value] = value.replace(",", comma)
    return sound | others


def _meant(value: str, measures: bool, mostly_sound: bool) -> str:
    if value in _NOT_SLIPS:
        return value
    for state in ("ON", "OFF", "OPEN", "CLOSE", "PRESENT", "ABSENT"):
        rest = value.removeprefix(state)
        is_stray = len(rest) <= 1 + mostly_sound or (mostly_sound and rest[-1].isdigit())
        if rest != value and is_stray:
            return state
    if near := difflib.get_close_matches(value[:20], STATES, n=1, cutoff=0.8):
        return near[0]
    if measures and (number := _WITH_UNIT.match(value)):
        return number[1]
    # Longer words are states of their own, such as HEAT or START_INSTRUCT.
    return "" if mostly_sound and len(value) <= 2 else value


def oldest_first(events: pd.DataFrame, path: Path, repairs: Repairs) -> pd.DataFrame:
    """Turn a newest-first file round, undo the autumn clock change, and drop repeated blocks."""
    if events["time"].is_monotonic_increasing:
        return events
    steps = events["time"].diff().dt.total_seconds()
    if (steps < 0).sum() > (steps > 0).sum():
        return oldest_first(events[::-1], path, repairs)
    times, hour = events["time"], events["time"].dt.floor("h")
    # Clocks go back early on a Sunday, in March or April south of the equator.
    changes = times[(steps < -60) & (hour == hour.shift())]
    changes = changes[(changes.dt.day_of_week == 6) & changes.dt.hour.between(1, 3)]
    changes = changes[changes.dt.month.isin([3, 4, 10, 11])]
    changes = changes[~changes.dt.date.duplicated(keep=False)]
    seen = events.duplicated(["time", "sensor", "value"])
    if len(changes := changes[~seen[changes.index]]):
        is_second = pd.Series(events.index.isin(changes.index), events.index).groupby(hour).cummax()
        times = share_repeated_hour(times, hour.isin(changes.dt.floor("h")), is_second)
        repairs.add_lines("hours that the clock change repeats put in order", path, changes.index)
    repeated = seen & (times < times.cummax()).groupby(run_numbers(seen)).transform("any")
    repairs.add_lines("repeated lines dropped", path, events.index[repeated])
    return events.assign(time=times)[~repeated]
