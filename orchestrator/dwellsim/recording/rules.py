"""Which class of a label set each true span of activity belongs to."""

import re
from functools import cache, cached_property

import numpy as np

from dwellsim._base.clock import DAY, MINUTE, length_of
from dwellsim._base.compiled import Array
from dwellsim.home.catalogue import catalogue
from dwellsim.recording.labels import LabelSet, Rule, activity_like
from dwellsim.recording.names import words

_WALKS = ("move_between_rooms", "go_upstairs", "go_downstairs", "wait")

_activity_like = cache(activity_like)  # It is asked about the same few names for every home.


@cache
def room_kind(name: str) -> str:
    return catalogue().room_kind(name) or "other"


@cache
def _matches(patterns: tuple[str, ...], activity: str) -> bool:
    return bool(Rule(activities=patterns).among([activity]))


def classified(
    spans: Array, activities: list[str], rooms: list[str], labels: LabelSet
) -> tuple[Array, list[str]]:
    """The spans that have a class, with that in place of their activity, and the classes' names.

    The spans are records in order of resident and then time.
    """
    classes = list(labels.classes)
    rules = [(code, rule) for code, own in enumerate(labels.classes.values()) for rule in own]
    by_words = {words(name): code for code, name in enumerate(classes)}
    named = {pattern for _, rule in rules for pattern in rule.activities}
    if "step_out" in activities and "step_out" not in named:
        spans, activities = _split_step_outs(spans, activities)
    # A user's own activity keeps its name where the set knows that name.
    names = [
        name if name in named or words(name) in by_words else _activity_like(name)
        for name in activities
    ]
    if labels.leaving == "absence":
        names = ["leave_home" if name in ("away", "enter_home") else name for name in names]
    conditions, found = _Conditions(spans, names, rooms), np.full(len(spans), -1)
    for name in names:
        if (code := by_words.get(words(name))) is not None and not labels.classes[classes[code]]:
            found[conditions.is_one_of([name])] = code
    for code, rule in reversed(rules):  # So that the first rule wins.
        found[conditions.hold(rule)] = code
    spans = spans.compress(found >= 0)
    spans["activity"] = found[found >= 0]
    return spans, classes


def _split_step_outs(spans: Array, activities: list[str]) -> tuple[Array, list[str]]:
    """To a dataset with no class for it, stepping out is leaving and coming back."""
    steps_out = spans["activity"] == activities.index("step_out")
    out = np.flatnonzero(steps_out) + np.arange(steps_out.sum())
    spans = spans.take(np.repeat(np.arange(len(spans)), 1 + steps_out))
    spans["activity"][out], spans["activity"][out + 1] = len(activities), len(activities) + 1
    spans["end"][out] = spans["start"][out + 1] = (spans["start"][out] + spans["end"][out]) // 2
    return spans, [*activities, "leave_home", "enter_home"]


class _Conditions:
    """Tests the conditions of rules on all spans at once."""

    def __init__(self, spans: Array, activities: list[str], rooms: list[str]) -> None:
        self._activities, self._rooms = activities, rooms
        self._episode, self._resident, self._activity, self._room, self._start, self._end = (
            spans[name].copy()
            for name in ("episode", "resident", "activity", "room", "start", "end")
        )

    def is_one_of(self, names: list[str] | tuple[str, ...]) -> Array:
        found: Array = np.array([name in names for name in self._activities], bool)[self._activity]
        return found

    def hold(self, rule: Rule) -> Array:
        taken = self.is_one_of([n for n in self._activities if _matches(rule.activities, n)])
        if rule.longer_than:
            taken &= self._end - self._start >= rule.longer_than * MINUTE
        if rule.rooms:
            uses = ("livingroom" if k == "studio" else k for k in map(room_kind, self._rooms))
            taken &= np.array([use in rule.rooms for use in uses])[self._room]
        if rule.main_room is not None:
            taken &= self._in_main_room == rule.main_room
        if rule.hours:
            taken &= (self._start - rule.hours[0]) % DAY < length_of(rule.hours)
        if rule.resident:
            taken &= self._resident == rule.resident
        if rule.near:
            taken &= self._is_near(self.is_one_of(rule.near), round(rule.within * MINUTE))
        if rule.with_walks:
            walks, goals = self._walks_and_goals
            taken[walks] |= taken[goals]
        return taken

    @cached_property
    def _walks_and_goals(self) -> tuple[Array, Array]:
        is_walk = self.is_one_of(_WALKS)
        walks, stays = np.flatnonzero(is_walk), np.flatnonzero(~is_walk)
        walks = walks[walks < stays.max(initial=0)]
        goals = stays[np.searchsorted(stays, walks)]
        same = self._resident[walks] == self._resident[goals]
        same &= self._episode[walks] == self._episode[goals]
        return walks[same], goals[same]

    @cached_property
    def _in_main_room(self) -> Array:
        """Of each kind of room in a home: the one so named, or else the one most used at night."""
        pairs = self._episode * len(self._rooms) + self._room
        pairs, first_use, pair = np.unique(pairs, return_index=True, return_inverse=True)
        episode, room = np.divmod(pairs, len(self._rooms))
        at_night = np.bincount(pair, self.is_one_of(["sleep", "bed_to_toilet"]), len(pairs))
        is_main, is_spare = (
            np.array([bool(re.search(cue, name, re.IGNORECASE)) for name in self._rooms])[room]
            for cue in ("master|main|suite", "guest|spare")
        )
        kinds = ["bathroom" if k == "toilet" else k for k in map(room_kind, self._rooms)]
        group = episode * len(kinds) + np.array([kinds.index(kind) for kind in kinds])[room]
        order = np.lexsort((first_use, at_night, ~is_spare, is_main, group))
        return np.isin(pair, order[np.diff(group[order], append=-1) != 0])

    def _is_near(self, anchors: Array, reach: int) -> Array:
        near = np.zeros(len(anchors), dtype=bool)
        for resident in np.unique(self._resident[anchors]):
            own = self._resident == resident
            starts = np.append(self._start[own & anchors], np.iinfo(np.int64).max)
            following = np.searchsorted(self._end[own & anchors], self._start[own] - reach)
            near[own] = starts[following] <= self._end[own] + reach
        return near
