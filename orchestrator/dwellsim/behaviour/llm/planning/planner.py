"""Planning households with a language model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from itertools import islice, pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from dwellsim._base.clock import DAY, HOUR, WEEKDAYS, clock_text
from dwellsim._base.compiled import Array
from dwellsim._base.files import write_atomic
from dwellsim._base.randomness import key
from dwellsim.behaviour.llm.client import Llm
from dwellsim.behaviour.llm.errors import BudgetSpentError, LlmError
from dwellsim.behaviour.llm.grounding.dayfile import read_draft
from dwellsim.behaviour.llm.grounding.draft import DraftActivity
from dwellsim.behaviour.llm.grounding.grounder import Grounder
from dwellsim.behaviour.llm.grounding.intents import Interpreter
from dwellsim.behaviour.llm.grounding.result import GroundingReport
from dwellsim.behaviour.llm.planning.personas import describe, write_personas
from dwellsim.behaviour.llm.planning.schedules import Entry, Scheduler, WrittenDay
from dwellsim.behaviour.llm.planning.steps import write_activity
from dwellsim.behaviour.llm.planning.week import WeekPlanner
from dwellsim.behaviour.llm.planning.written import WrittenPlanner
from dwellsim.behaviour.llm.settings import GroundingSettings
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.territory import Household
from dwellsim.engine.script import NONE
from dwellsim.home.model import PRIVATE_ROOMS, Home

FOLDER = "routines"
_AT_A_TIME = 64

Outline = TypeVar("Outline")


class Author:
    """Has one household's life written, and gives it as a `planner`.

    `files` gathers the texts, for people to read and edit.
    """

    def __init__(
        self,
        llm: Llm,
        grounding: GroundingSettings,
        writes: str,
        recipes: Mapping[str, Recipe],
        first_day: date,
        days: int,
        household: tuple[Home, Sequence[Persona], int],
    ) -> None:
        self.files: dict[str, str] = {}
        self.reports: list[GroundingReport] = []
        self._home, outlines, self._seed = household
        self._llm, self._recipes, self._first_day = llm, recipes, first_day
        asking = grounding.model_copy(update={"ask_llm": grounding.ask_llm is not False})
        self._grounder = Grounder(asking, recipes, llm)
        self._people = write_personas(llm, outlines, self._seed)
        self._beds = Household(self._home, self._people, recipes, self._seed).beds
        self.planner = self._one_week(days) if writes == "week" else self._every_day(days)

    def _every_day(self, days: int) -> WrittenPlanner:
        """The paper's way: the model writes every day and every step."""
        scripts, schedules = [], self._schedules(days)
        for resident, schedule in enumerate(schedules):
            person, bed = self._people[resident], self._beds[resident]
            text = self._day_file(resident, schedule)
            grounded = self._grounder.ground(
                read_draft(text), self._home, self._home.object_index[bed.id], person.pace
            )
            self.files[f"resident{resident + 1}.txt"] = text
            grounded.report.require_mostly_kept(f"the LLM's days for {person.name}")
            self.files[f"resident{resident + 1}.report.txt"] = f"{grounded.report}\n"
            self.reports.append(grounded.report)
            steps = grounded.script.steps
            steps["resident"], steps["claims"] = resident, self._claims(steps)
            scripts.append(grounded.script)
        mornings = [[day[0].start for day in schedule] for schedule in schedules]
        return WrittenPlanner(
            self._home, self._people, self._recipes, self._seed, scripts, mornings
        )

    def _one_week(self, days: int) -> WeekPlanner:
        """The model writes seven schedules, however many days there are."""
        weeks = []
        for resident, week in enumerate(self._schedules(min(days, 7))):
            labelled = [
                self._llm.map(self._labelled, list(pairwise(day))) + day[-1:] for day in week
            ]
            lines = [f"# {describe(self._people[resident])}"]
            for number, (day, labels) in enumerate(zip(week, labelled, strict=True)):
                lines += ["", self._heading(number)]
                lines += [
                    f"{clock_text(entry.start)}, {entry.room}: {entry.activity} -> {label.activity}"
                    for entry, label in zip(day, labels, strict=True)
                ]
            self.files[f"resident{resident + 1}.week.txt"] = "\n".join(lines) + "\n"
            weeks.append(labelled)
        return WeekPlanner(self._home, self._people, weeks, self._recipes, self._seed)

    def _schedules(self, days: int) -> list[list[WrittenDay]]:
        def is_sleep(name: str) -> bool:
            return (
                self._grounder.lexicon.nearest_activity(DraftActivity(0, name, 0, DAY)) == "sleep"
            )

        bedrooms = [bed.room for bed in self._beds]
        scheduler = Scheduler(self._llm, self._home, self._people, bedrooms, is_sleep, self._seed)
        return scheduler.write(days, self._first_day.weekday())

    def _labelled(self, pair: tuple[Entry, Entry]) -> Entry:
        entry, following = pair
        activity = DraftActivity(0, entry.activity, entry.start, following.start, entry.room)
        return entry._replace(activity=self._grounder.label(activity))

    def _day_file(self, resident: int, schedule: list[WrittenDay]) -> str:
        person = self._people[resident]
        interpreter = Interpreter(self._home, self._grounder.lexicon, self._beds[resident].room)
        entries = [entry for day in schedule for entry in day]
        ends = [entry.start for entry in entries[1:]] + [entries[-1].start + 8 * HOUR]

        def write(pair: tuple[Entry, int]) -> str:
            seed = key(self._seed, resident, pair[0].start)
            return write_activity(self._llm, interpreter, person, *pair, seed)

        texts = iter(self._llm.map(write, zip(entries, ends, strict=True)))
        parts = [f"# Resident: {describe(person)}"[:1500]]
        for number, day in enumerate(schedule):
            parts += [self._heading(number), *(next(texts) for _ in day)]
        return "\n\n".join(parts) + "\n"

    def _heading(self, day: int) -> str:
        return f"{WEEKDAYS[(self._first_day.weekday() + day) % 7].title()}:"

    def _claims(self, steps: Array) -> Array:
        """An activity in a bathroom waits until that is free."""
        rooms = self._home.rooms
        private = [number for number, room in enumerate(rooms) if room.kind in PRIVATE_ROOMS]
        begun = np.maximum.accumulate(np.where(steps["begins"] == NONE, 0, np.arange(len(steps))))
        room = steps["activity_room"][begun]
        return np.where(np.isin(room, private), room, NONE)


def prefetch_answers(
    llm: Llm, households: Iterable[Outline], write: Callable[[Outline], Author], out: Path
) -> str:
    """Make all of a run's calls under one budget, save the texts, and say what it cost."""
    files: dict[str, str] = {}
    total, number, remaining = GroundingReport(), 0, iter(households)
    while batch := list(islice(remaining, _AT_A_TIME)):
        try:
            with llm.progress():
                authors = llm.map(write, batch)
        except LlmError as error:
            if llm.usage.calls and not isinstance(error, BudgetSpentError):
                raise type(error)(f"{error.cause}, after {llm.usage}") from None
            raise
        for author in authors:
            files |= {f"episode{number}-{name}": text for name, text in author.files.items()}
            for report in author.reports:
                total.counts += report.counts
                total.inserted += report.inserted
            number += 1
    # Only now, so that a run that stops at its budget leaves `out` free for the next.
    for name, text in files.items():
        write_atomic(out / FOLDER / name, text)
    grounding = [f"Grounding {total.summary()}"] if total.counts else []
    return "\n".join([str(llm.usage), *grounding, f"What the LLM wrote is in {out / FOLDER}"])
