"""The whole of grounding: a draft goes in, and a script that executes comes out with its report."""

import re
from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from dwellsim.behaviour.llm.grounding.activities import Activity, ActivityRepairer
from dwellsim.behaviour.llm.grounding.asking import ask_again, ask_for_label
from dwellsim.behaviour.llm.grounding.draft import Draft, DraftActivity, DraftStep, settle_times
from dwellsim.behaviour.llm.grounding.dryrun import DryRun
from dwellsim.behaviour.llm.grounding.intents import Intent, Interpreter, NotGroundedError
from dwellsim.behaviour.llm.grounding.lexicon import Lexicon
from dwellsim.behaviour.llm.grounding.result import Grounded, GroundingReport
from dwellsim.behaviour.llm.settings import GroundingSettings
from dwellsim.engine.script import NONE, Script
from dwellsim.engine.trace import UNLABELLED
from dwellsim.home.model import Home

if TYPE_CHECKING:
    from dwellsim.behaviour.llm.client import Llm


class Grounder:
    def __init__(
        self,
        settings: GroundingSettings,
        activities: Collection[str],
        llm: "Llm | None" = None,
        classes: Collection[str] = (),
    ) -> None:
        """Labels are dwellsim's `activities`, or else `classes` for the LLM to choose from.

        `llm` is asked only as far as `settings` say.
        """
        self._settings, self._llm, self._classes = settings, llm, classes
        self.lexicon = Lexicon(settings, activities, llm)

    def ground(
        self, draft: Draft, home: Home, bed: int | None = None, pace: float = 1.0
    ) -> Grounded:
        """For one resident, who starts at midnight in the room with the front door."""
        report = GroundingReport()
        for line, text in draft.ignored:
            report.note(line, f"ignored {text}")
        if bed is None:
            bed = next((i for i, thing in enumerate(home.objects) if thing.kind == "bed"), NONE)
        bedroom = home.objects[bed].room if bed != NONE else None
        understand = partial(self._understand, Interpreter(home, self.lexicon, bedroom))
        written, activities = settle_times(draft, report.note), []
        understood = self._llm.map(understand, written) if self._llm else map(understand, written)
        for own, (activity, dropped) in zip(written, understood, strict=True):
            if own.name and activity.label != own.name:
                report.note(own.line, f"{own.name!r} is labelled {activity.label}")
            for step, why in dropped:
                report.drop(step, why)
            activities.append(activity)
        dry_run = DryRun(home, pace)
        repairer = ActivityRepairer(dry_run, bed, report)
        repairer.act(activities)
        script = Script.of(dry_run.steps, tuple(repairer.labels))
        return Grounded(script, report, home, draft.weekday)

    def label(self, activity: DraftActivity) -> str:
        """The activity keeps its own name if no label is like it."""
        if activity.is_outside:
            return "away"
        own = "_".join(re.findall(r"[^\W_]+", activity.name or "")) or UNLABELLED
        if self._llm and self._settings.labels == "llm" and activity.name:
            labels = self._classes or self.lexicon.activities
            label = ask_for_label(self._llm, activity, labels, UNLABELLED)
            return own if label == UNLABELLED and not self._classes else label
        return self.lexicon.nearest_activity(activity) or own

    def _understand(
        self, interpreter: Interpreter, written: DraftActivity
    ) -> tuple[Activity, list[tuple[DraftStep, str]]]:
        """The activity, and the steps that it leaves out, each with the reason."""
        intents, dropped = [], []
        for number, step in enumerate(written.steps):
            try:
                intents.append(self._intent(interpreter, written, number))
            except NotGroundedError as error:
                dropped.append((step, str(error)))
        label, room = self.label(written), interpreter.room(written.room)
        like = self.lexicon.nearest_activity(written) if self._classes else label
        start, end = written.start or 0, written.end or 0
        return Activity(written.line, label, like, room, start, end, tuple(intents)), dropped

    def _intent(self, interpreter: Interpreter, activity: DraftActivity, number: int) -> Intent:
        if activity.is_outside:
            raise NotGroundedError("it happens away from home")
        try:
            return interpreter.understand(activity.steps[number])
        except NotGroundedError as error:
            if not (self._llm and self._settings.ask_llm):
                raise
            return ask_again(self._llm, interpreter, activity, number, str(error))
