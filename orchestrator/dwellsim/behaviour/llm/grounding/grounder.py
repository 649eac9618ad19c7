"""The whole of grounding: a draft goes in, and a script that executes comes out with its report."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, TypeVar

from dwellsim.behaviour.llm.grounding.activities import Activity, ActivityRepairer
from dwellsim.behaviour.llm.grounding.asking import ask_again
from dwellsim.behaviour.llm.grounding.draft import Draft, DraftActivity
from dwellsim.behaviour.llm.grounding.dryrun import DryRun
from dwellsim.behaviour.llm.grounding.intents import Intent, Interpreter, NotGroundedError
from dwellsim.behaviour.llm.grounding.labelling import Labeller, ask_for_label
from dwellsim.behaviour.llm.grounding.lexicon import Lexicon
from dwellsim.behaviour.llm.grounding.report import GroundingReport
from dwellsim.behaviour.llm.grounding.result import Grounded
from dwellsim.behaviour.llm.grounding.settings import GroundingSettings
from dwellsim.behaviour.llm.grounding.timing import settle_times
from dwellsim.engine.script import NONE, Script
from dwellsim.engine.trace import UNLABELLED
from dwellsim.home.model import OUTSIDE, Home

if TYPE_CHECKING:
    from dwellsim.behaviour.llm.client import Llm

Item = TypeVar("Item")
Result = TypeVar("Result")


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
        self._classes = classes
        self._settings, self._activities, self._llm = settings, activities, llm
        self.lexicon = Lexicon(settings, llm)
        self._labeller = Labeller(self.lexicon, activities)

    def ground(
        self, draft: Draft, home: Home, bed: int | None = None, pace: float = 1.0
    ) -> Grounded:
        """For one resident, who starts at midnight in the room with the front door."""
        report = GroundingReport()
        for line, text in draft.ignored:
            report.note(line, f"ignored {text}")
        if bed is None:
            bed = next((i for i, thing in enumerate(home.objects) if thing.kind == "bed"), NONE)
        interpreter = Interpreter(
            home, self.lexicon, home.objects[bed].room if bed != NONE else None
        )
        written = settle_times(draft, report)
        understood = self._map(lambda activity: self._understand(activity, interpreter), written)

        activities = []
        for activity, (label, results) in zip(written, understood, strict=True):
            if activity.name and label != activity.name:
                report.note(activity.line, f"{activity.name!r} is labelled {label}")
            for step, result in zip(activity.steps, results, strict=False):
                if isinstance(result, str):
                    report.drop(step, result)
            intents = tuple(result for result in results if isinstance(result, Intent))
            room = interpreter.room(activity.room)
            if activity.is_outside:
                room, intents = home.room_index[OUTSIDE], ()
                for step in activity.steps:
                    report.drop(step, "it happens away from home")
            assert activity.start is not None and activity.end is not None
            like = self.nearest_activity(activity) if self._classes else label
            activities.append(
                Activity(activity.line, label, like, room, activity.start, activity.end, intents)
            )
        dry_run = DryRun(home, pace)
        repairer = ActivityRepairer(dry_run, bed, report)
        repairer.act(activities)
        return Grounded(
            Script.of(dry_run.steps, tuple(repairer.labels)), report, home, draft.weekday
        )

    def label(self, activity: DraftActivity) -> str:
        """The activity keeps its own name if no label is like it."""
        if activity.is_outside:
            return "away"
        own = "_".join(re.findall(r"[^\W_]+", activity.name or "")) or UNLABELLED
        if self._llm and self._settings.labels == "llm" and activity.name:
            label = ask_for_label(
                self._llm, activity, self._classes or self._activities, UNLABELLED
            )
            return own if label == UNLABELLED and not self._classes else label
        return self.nearest_activity(activity) or own

    def nearest_activity(self, activity: DraftActivity) -> str | None:
        return self._labeller.label(activity)

    def _understand(
        self, activity: DraftActivity, interpreter: Interpreter
    ) -> tuple[str, list[Intent | str]]:
        """The activity's label, and for each step its intent or why it has none."""
        results: list[Intent | str] = []
        for number, step in enumerate([] if activity.is_outside else activity.steps):
            try:
                try:
                    results.append(interpreter.understand(step))
                except NotGroundedError as error:
                    if not (self._llm and self._settings.ask_llm):
                        raise
                    results.append(ask_again(self._llm, interpreter, activity, number, str(error)))
            except NotGroundedError as error:
                results.append(str(error))
        return self.label(activity), results

    def _map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return self._llm.map(work, items) if self._llm else list(map(work, items))
