"""A routine as it was written, before anything in it is known to make sense.

Times are milliseconds since the midnight that begins its first day.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest

from dwellsim._base.clock import MINUTE, SECOND, clock_text
from dwellsim.home.model import OUTSIDE, plain

_BRIEF = 15 * SECOND  # Between steps that were written for the same minute.


@dataclass(frozen=True)
class DraftStep:
    line: int
    verb: str
    names: tuple[str, ...] = ()
    start: int | None = None
    end: int | None = None
    room: str | None = None
    ids: tuple[int | None, ...] = ()  # One for each name, where the writer gave any.
    intended: bool = False  # What it leaves on or open is meant to stay so.

    def __str__(self) -> str:
        return " ".join([f"[{self.verb}]", *(f"<{name}>" for name in self.names)])


@dataclass
class DraftActivity:
    line: int
    name: str | None
    start: int | None = None
    end: int | None = None
    room: str | None = None
    steps: list[DraftStep] = field(default_factory=list)

    @property
    def is_outside(self) -> bool:
        return plain(self.room or "") == OUTSIDE


@dataclass
class Draft:
    activities: list[DraftActivity] = field(default_factory=list)
    weekday: int | None = None  # Of the first day. Monday is 0.
    ignored: list[tuple[int, str]] = field(default_factory=list)  # A line, and what of it.

    @property
    def steps(self) -> list[DraftStep]:
        return [step for activity in self.activities for step in activity.steps]


def settle_times(draft: Draft, note: Callable[[int, str], None]) -> list[DraftActivity]:
    """Give every activity a span, and every step a start within it, in the order written."""
    activities: list[DraftActivity] = []
    for activity in draft.activities:
        times = [t for step in activity.steps for t in (step.start, step.end) if t is not None]
        start = activity.start
        if start is None:
            start = min(times, default=(activities[-1].end or 0) if activities else 0)
        activities.append(replace(activity, start=start, end=activity.end or max([start, *times])))
    activities.sort(key=lambda activity: activity.start or 0)
    for activity, following in zip_longest(activities, activities[1:]):
        if following and following.start is not None and following.start < (activity.end or 0):
            activity.end = following.start
            note(activity.line, f"ends at {clock_text(activity.end)}, when the next starts")
        _spread(activity, note)
    return activities


def _spread(activity: DraftActivity, note: Callable[[int, str], None]) -> None:
    assert activity.start is not None and activity.end is not None
    starts, latest = [], activity.start
    for step in activity.steps:
        latest = min(max(latest, step.start or 0), activity.end)
        starts.append(latest)
        if step.start not in (None, latest):
            note(step.line, f"{step}: moved to {clock_text(latest)}, to keep the order")
    spread: list[DraftStep] = []
    for start, group in groupby(zip(starts, activity.steps, strict=True), lambda pair: pair[0]):
        steps = [step for _, step in group]
        following = len(spread) + len(steps)
        until = starts[following] if following < len(starts) else activity.end
        pause = max(until - start, MINUTE) // len(steps)
        if until == start or any(step.end is not None for step in steps):
            pause = min(pause, _BRIEF) if until > start else 0
        if len(steps) > 1 and steps[0].start is not None:
            note(steps[0].line, f"spread the {len(steps)} steps of {clock_text(start)}")
        spread += [replace(step, start=start + n * pause) for n, step in enumerate(steps)]
    activity.steps = spread
