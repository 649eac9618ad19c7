"""The control for a simulator: random sensors that fire in each activity's usual room."""

import numpy as np
import pandas as pd

from dwellsim.behaviour.recipes import Recipe, built_in_recipes
from dwellsim.evaluation.vocabulary import room_kinds
from dwellsim.recording import OTHER, Recording
from dwellsim.recording.labels import LabelSet

_SEGMENTS_OF_A_CLASS = 150
_FIRINGS = (3, 100)
_SECONDS_BETWEEN_EVENTS = 5.0
_START = np.datetime64("2024-01-01", "ms")


def trivial_recording(sensors: pd.DataFrame, labels: LabelSet, seed: int) -> Recording:
    """Each segment is in one room of the usual kind. Other, and a room without sensors, is any."""
    random = np.random.default_rng(seed)
    rooms = {str(room): rows for room, rows in sensors.groupby("room").indices.items()}
    kind_of = dict(zip(sensors["room"], room_kinds(sensors), strict=True))
    usual = _usual_rooms(labels) | {OTHER: ""}
    classes = random.permutation(np.repeat(list(usual), _SEGMENTS_OF_A_CLASS))
    fired = []
    for name in classes:
        options = [room for room in rooms if kind_of[room] == usual[name]] or list(rooms)
        firings = int(np.exp(random.uniform(*np.log(_FIRINGS))))
        fired.append(np.repeat(random.choice(rooms[random.choice(options)], firings), 2))
    sensor = np.concatenate(fired)
    segment = np.repeat(np.arange(len(fired)), [len(own) for own in fired])
    value = 2 * (sensors["kind"].to_numpy()[sensor] == "door") + np.arange(len(sensor)) % 2
    gaps = random.exponential(1000 * _SECONDS_BETWEEN_EVENTS, len(sensor))
    events = {
        "episode": 0,
        "time": _START + gaps.cumsum().astype("timedelta64[ms]"),
        "sensor": sensors["sensor"].to_numpy()[sensor],
        "value": np.array(["ON", "OFF", "OPEN", "CLOSE"])[value],
        "label": classes[segment],
        "segment": segment,
    }
    return Recording(pd.DataFrame(events), sensors)


def _usual_rooms(labels: LabelSet) -> dict[str, str]:
    recipes = built_in_recipes()
    usual: dict[str, list[str]] = {}
    for name, rules in labels.classes.items():
        for rule in rules[:1]:
            activity = rule.among(recipes)
            if rule.rooms or activity:
                room = rule.rooms[0] if rule.rooms else _usual_room(recipes[activity[0]])
                usual.setdefault(labels.merged[name], []).append(room)
    return {name: max(rooms, key=rooms.count) for name, rooms in usual.items()}


def _usual_room(recipe: Recipe) -> str:
    if recipe.at_front_door:
        return "entrance"
    if "own_bed" in recipe.needs.values():
        return "bedroom"
    return max(recipe.rooms, key=recipe.rooms.__getitem__).removeprefix("spare_")
