"""Giving every activity a span and every step a start of its own, in the order written."""

from dataclasses import replace
from itertools import groupby, zip_longest

from dwellsim._base.clock import MINUTE, SECOND, clock_text
from dwellsim.behaviour.llm.grounding.draft import Draft, DraftActivity, DraftStep
from dwellsim.behaviour.llm.grounding.report import GroundingReport

_BRIEF = 15 * SECOND  # Between steps that were written for the same minute.


def settle_times(draft: Draft, report: GroundingReport) -> list[DraftActivity]:
    """Activities that follow each other, whose steps all have rising starts within them."""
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
            report.note(activity.line, f"ends at {clock_text(activity.end)}, when the next starts")
        _spread(activity, report)
    return activities


def _spread(activity: DraftActivity, report: GroundingReport) -> None:
    assert activity.start is not None and activity.end is not None
    starts, latest = [], activity.start
    for step in activity.steps:
        latest = min(max(latest, step.start or 0), activity.end)
        starts.append(latest)
        if step.start not in (None, latest):
            report.note(step.line, f"{step}: moved to {clock_text(latest)}, to keep the order")
    spread: list[DraftStep] = []
    for start, group in groupby(zip(starts, activity.steps, strict=True), lambda pair: pair[0]):
        steps = [step for _, step in group]
        following = len(spread) + len(steps)
        until = starts[following] if following < len(starts) else activity.end
        pause = max(until - start, MINUTE) // len(steps)
        if until == start or any(step.end is not None for step in steps):
            pause = min(pause, _BRIEF) if until > start else 0
        if len(steps) > 1 and steps[0].start is not None:
            report.note(steps[0].line, f"spread the {len(steps)} steps of {clock_text(start)}")
        spread += [replace(step, start=start + n * pause) for n, step in enumerate(steps)]
    activity.steps = spread
