"""Applying a label set to an episode, the way a dataset's annotators would have."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dwellsim._base.clock import DAY, MINUTE
from dwellsim._base.compiled import Array
from dwellsim.home.catalogue import catalogue
from dwellsim.recording import OTHER, Recording
from dwellsim.recording.labels import LabelSet, Rule, activity_like
from dwellsim.recording.marking import marked
from dwellsim.recording.model import ACTIVITY_COLUMNS, run_numbers
from dwellsim.recording.names import words
from dwellsim.recording.spans import shared_labels

_WALKS = ("move_between_rooms", "go_upstairs", "go_downstairs", "wait")
# Spans are records here: with thousands of short episodes, pandas' cost for each call would rule.
_SPAN = np.dtype(
    [
        ("episode", "i4"),
        ("resident", "O"),
        ("activity", "O"),
        ("start", "datetime64[ms]"),
        ("end", "datetime64[ms]"),
        ("room", "O"),
    ]
)

Mask = NDArray[np.bool_]


def labelled(episode: Recording, labels: LabelSet | None) -> Recording:
    """Give an episode's events their labels and segments. Its activities need a `room` column.

    Without a label set, the classes are the activities' own names.
    """
    spans = np.empty(len(episode.activities), _SPAN)
    for name in _SPAN.names or ():
        spans[name] = episode.activities[name].to_numpy()
    spans = _in_order(spans)
    merged = labels.merged if labels else {}
    if labels:
        spans = marked(_classified(spans, labels), episode, labels)
    # Merging comes last, so that a class that merges into Other still ends another's run.
    codes, classes = pd.factorize(shared_labels(episode.events["time"].to_numpy(), spans))
    label = pd.Series(pd.array(_renamed(classes, merged), "str").take(codes))
    events = episode.events.assign(label=label, segment=run_numbers(label))
    spans["activity"] = _renamed(spans["activity"], merged)
    spans = spans[spans["activity"] != OTHER]
    spans = spans[spans["start"].argsort()]
    activities = pd.DataFrame({name: spans[name] for name in ACTIVITY_COLUMNS})
    return replace(episode, events=events, activities=activities)


def _in_order(spans: Array) -> Array:
    return spans[np.lexsort((spans["start"], spans["resident"].astype(str)))]


def _renamed(names: Array, new: Mapping[str, str]) -> Array:
    return np.array([new.get(name, name) for name in names.tolist()], object)


def _classified(spans: Array, labels: LabelSet) -> Array:
    rules = [(name, rule) for name, own in labels.classes.items() for rule in own]
    by_words = {words(name): name for name in labels.classes}
    named = {pattern for _, rule in rules for pattern in rule.activities}
    if "step_out" not in named:
        spans = _split_step_outs(spans)
    # A user's own activity keeps its name where the set knows that name.
    names = {
        name: name if name in named or words(name) in by_words else _activity_like(name)
        for name in set(spans["activity"])
    }
    if labels.leaving == "absence":
        names |= {n: "leave_home" for n, like in names.items() if like in ("away", "enter_home")}
    spans["activity"] = _renamed(spans["activity"], names)
    facts = _Facts(spans)
    classes = np.full(len(spans), OTHER, dtype=object)
    free = np.ones(len(spans), dtype=bool)
    for name, rule in rules:
        taken = facts.taken_by(rule) & free
        classes[taken], free[taken] = name, False
    for name in (name for name in facts.names if words(name) in by_words):
        if not labels.classes[by_words[words(name)]]:
            classes[free & facts.is_one_of([name])] = by_words[words(name)]
    spans["activity"] = classes
    return spans


_activity_like = cache(activity_like)


def _split_step_outs(spans: Array) -> Array:
    """To a dataset with no class for it, stepping out is leaving and coming back."""
    steps_out = spans["activity"] == "step_out"
    out, back = spans[steps_out], spans[steps_out]
    out["activity"], back["activity"] = "leave_home", "enter_home"
    out["end"] = back["start"] = out["start"] + (out["end"] - out["start"]) // 2
    return _in_order(np.concatenate([spans[~steps_out], out, back]))


class _Facts:
    """What rules can ask about each span. The spans are in order of resident, then time."""

    def __init__(self, spans: Array) -> None:
        self._codes, names = pd.factorize(spans["activity"])
        self.names: list[str] = list(names)
        self._resident = np.array([int(name.removeprefix("R")) for name in spans["resident"]], int)
        self._start, self._end = (spans[edge].astype(np.int64) for edge in ("start", "end"))
        room, rooms = pd.factorize(spans["room"])
        kinds = {name: catalogue().room_kind(name) or "other" for name in rooms}
        uses = ["livingroom" if kind == "studio" else kind for kind in kinds.values()]
        self._kind = np.array(uses, str)[room]
        at_night = Counter(spans["room"][self.is_one_of(["sleep", "bed_to_toilet"])])
        self._in_main_room = np.isin(rooms, _main_rooms(kinds, at_night))[room]

    def is_one_of(self, names: list[str] | tuple[str, ...]) -> Mask:
        return np.array([name in names for name in self.names], dtype=bool)[self._codes]

    def taken_by(self, rule: Rule) -> Mask:
        taken = self.is_one_of(rule.among(self.names))
        taken &= self._end - self._start >= rule.longer_than * MINUTE
        if rule.rooms:
            taken &= np.isin(self._kind, rule.rooms)
        if rule.main_room is not None:
            taken &= self._in_main_room == rule.main_room
        if rule.hours:
            opens, closes = rule.hours
            taken &= (self._start - opens) % DAY < ((closes - opens) % DAY or DAY)
        if rule.resident:
            taken &= self._resident == rule.resident
        if rule.near:
            taken &= self._is_near(self.is_one_of(rule.near), rule.within * MINUTE)
        if rule.with_walks:
            stays = np.flatnonzero(~self.is_one_of(_WALKS))
            goal = stays[np.searchsorted(stays, np.arange(len(taken))).clip(max=len(stays) - 1)]
            taken |= taken[goal] & (self._resident == self._resident[goal])
        return taken

    def _is_near(self, anchors: Mask, reach: float) -> Mask:
        near = np.zeros(len(anchors), dtype=bool)
        for resident in np.unique(self._resident[anchors]):
            own = self._resident == resident
            starts = np.append(self._start[own & anchors], np.inf)
            following = np.searchsorted(self._end[own & anchors], self._start[own] - reach)
            near[own] = starts[following] <= self._end[own] + reach
        return near


def _main_rooms(kinds: dict[str, str], at_night: Counter[str]) -> list[str]:
    """Of each kind of room: the one so named, or else the one most used at night."""

    def standing(room: str) -> tuple[bool, bool, int]:
        named_main = re.search("master|main|suite", room, re.IGNORECASE)
        named_spare = re.search("guest|spare", room, re.IGNORECASE)
        return bool(named_main), not named_spare, at_night[room]

    washrooms = {room: "bathroom" if kind == "toilet" else kind for room, kind in kinds.items()}
    return list({washrooms[room]: room for room in sorted(kinds, key=standing)}.values())
