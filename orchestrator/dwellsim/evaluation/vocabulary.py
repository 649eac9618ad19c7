"""Events from other homes, put into the sensor names and rooms of the home under study."""

from dataclasses import replace

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.home.catalogue import catalogue
from dwellsim.recording import Recording

_SAME_USE = {"toilet": "bathroom", "studio": "livingroom"}


def room_kinds(sensors: pd.DataFrame) -> pd.Series:
    kinds = {room: catalogue().room_kind(room) or "other" for room in sensors["room"].unique()}
    return sensors["room"].map(kinds).replace(_SAME_USE)


def is_twin(sensors: pd.DataFrame, synthetic: Recording) -> bool:
    """Whether the names mean the same on both sides; any home may have an M01."""
    ours, theirs = (
        set(zip(s["sensor"], room_kinds(s), strict=True)) for s in (sensors, synthetic.sensors)
    )
    return len(ours & theirs) > len(theirs) / 2


def in_vocabulary_of(sensors: pd.DataFrame, synthetic: Recording, seed: int) -> Recording:
    """In each episode, each sensor stands for a random real one of its kind and kind of room.

    A twin's sensors stand for themselves. Events with no counterpart are dropped.
    """
    events = synthetic.events
    if not is_twin(sensors, synthetic):
        random = np.random.default_rng(seed)
        real = sensors.groupby([sensors["kind"], room_kinds(sensors)])["sensor"].agg(list).to_dict()
        sorts = zip(synthetic.sensors["kind"], room_kinds(synthetic.sensors), strict=True)
        choices = dict(zip(synthetic.sensors["sensor"], map(real.get, sorts), strict=True))
        number, pairs = pd.MultiIndex.from_frame(events[["episode", "sensor"]]).factorize()
        names = np.array([random.choice(choices[sensor] or [""]) for _, sensor in pairs])
        events = events.assign(sensor=names[number])
    known = events["sensor"].isin(sensors["sensor"]).to_numpy()
    if not known.any():
        raise InputError("no synthetic sensor is like a real one; give the rooms with --sensors")
    return replace(synthetic, events=events, sensors=sensors).select(known)
