"""Acting out whole activities, with what their writer left unsaid between them.

A model writes each activity on its own. It leaves the stove on, carries a towel about all day, and
is in the kitchen at nine and again at five without ever using the front door.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from dwellsim._base.clock import DAY, HOUR, MINUTE, SECOND
from dwellsim.behaviour.llm.grounding.choosing import find, putting, surface
from dwellsim.behaviour.llm.grounding.dryrun import DryRun
from dwellsim.behaviour.llm.grounding.intents import Intent
from dwellsim.behaviour.llm.grounding.result import GroundingReport
from dwellsim.behaviour.llm.grounding.steps import StepRepairer
from dwellsim.engine.script import NONE, TOGGLES, WALKS, Step, Verb
from dwellsim.engine.trace import Outcome
from dwellsim.home.model import OUTSIDE

_SHORTEST_OUTING = 15 * MINUTE  # A gap between activities this long is spent away from home.
_NIGHT = 3 * HOUR  # A gap that includes this time of day is spent in bed instead.
_LONGEST_NIGHT = 14 * HOUR
_ASLEEP = 20 * MINUTE  # During a sleep, this long without a step means lying down.
_WINDING_UP = 20 * SECOND
_ACTIVITIES_AHEAD = 3
_STEPS_AHEAD = 100
_LIGHTS = ("lightswitch", "tablelamp")
_SWITCHING = (Verb.SWITCHON, Verb.SWITCHOFF)
_OPENING = (Verb.OPEN, Verb.CLOSE)
_HANDLING = (Verb.GRAB, Verb.PUT, Verb.PUTOBJBACK, Verb.DRINK)
_IMPLIES = {Verb.SWITCHOFF: (Verb.SWITCHON, _SWITCHING), Verb.OPEN: (Verb.CLOSE, _OPENING)}


@dataclass(frozen=True)
class Activity:
    line: int
    label: str
    like: str | None  # Which of dwellsim's own activities it is.
    room: int
    start: int
    end: int
    intents: tuple[Intent, ...]


class ActivityRepairer:
    def __init__(self, dry_run: DryRun, bed: int, report: GroundingReport) -> None:
        self.labels: dict[str, int] = {}
        self._dry_run, self._bed = dry_run, bed
        self._repairer = StepRepairer(dry_run, report)
        self._outside = dry_run.home.room_index[OUTSIDE]
        self._left_on: dict[int, None] = {}  # Dicts, as sets that keep their order.
        self._left_open: dict[int, None] = {}
        self._origins: dict[int, int] = {}
        self._intended: set[int] = set()

    def act(self, activities: Sequence[Activity]) -> None:
        indoors = [activity for activity in activities if activity.room != self._outside]
        outings = [activity.start for activity in activities if activity.room == self._outside]
        previous_end = None
        for number, activity in enumerate(indoors):
            self._repairer.line = activity.line
            if previous_end is None:
                self._spend_night_before(activities[0])
                previous_end = activities[0].start
            goes_out = any(previous_end <= start < activity.start for start in outings)
            later = indoors[number + 1 : number + 1 + _ACTIVITIES_AHEAD]
            if goes_out or activity.start - previous_end >= _SHORTEST_OUTING:
                self._fill_gap(previous_end, activity.start, goes_out)
            self._perform(activity, later)
            previous_end = activity.end
        if activities[-1].room == self._outside:
            self._leave(previous_end or activities[0].start)
        if (rest := activities[-1].end - self._dry_run.now) > 0:
            self._repairer.time = 0
            self._repairer.insert(Step(Verb.STAY, duration=rest), "until the end")

    def _perform(self, activity: Activity, later: Sequence[Activity]) -> None:
        repairer, dry_run, intents = self._repairer, self._dry_run, activity.intents
        self._begin(activity.label, activity.room, activity.start)
        repairer.forget_seat()
        first = len(dry_run.steps)
        if intents and intents[0].verb == Verb.STANDUP:  # Before any walk that is inserted.
            repairer.perform(intents[0])
            intents = intents[1:]
        leads_there = bool(intents) and (bool(intents[0].things) or intents[0].verb in WALKS)
        if activity.room not in (NONE, dry_run.room) and not leads_there:
            repairer.insert(Step(Verb.WALK, room=activity.room), "to be where it happens")
        self._prepare(intents[:_STEPS_AHEAD])
        for number, intent in enumerate(intents):
            rest = intents[number + 1 : number + _STEPS_AHEAD]
            self._sleep_until(intent.written.start or 0, activity)
            self._shut_cupboards((intent, *rest))
            repairer.wanted_later = {k for i in rest[:4] for n in i.things[:1] for k in n.kinds}
            done = len(dry_run.steps)
            origins = dry_run.things["holder"].copy()
            repairer.perform(intent)
            self._keep_track(dry_run.steps[done:], origins, intent.written.intended)
        self._sleep_until(activity.end, activity)
        if repairer.begins:
            repairer.insert(Step(Verb.STAY), "to begin the activity")
        if activity.room == NONE:  # As in a script, it is then the room in which it ends.
            dry_run.steps[first] = dry_run.steps[first]._replace(activity_room=dry_run.room)
        if activity.like not in ("sleep", "nap"):
            repairer.time = max(repairer.time, activity.end - _WINDING_UP)
            self._wind_up(activity, later)

    def _keep_track(self, steps: Iterable[Step], origins: np.ndarray, intended: bool) -> None:
        for step in steps:
            thing = self._dry_run.things[step.target]
            if step.verb == Verb.GRAB:
                self._origins.setdefault(step.target, int(origins[step.target]))
            elif step.verb == Verb.SWITCHON:
                self._left_on[step.target] = None
            elif step.verb == Verb.OPEN and thing["container"] and not thing["grabbable"]:
                self._left_open[step.target] = None
            if step.verb in TOGGLES:
                self._intended.discard(step.target)
                self._intended.update([step.target] * intended)

    def _prepare(self, intents: Sequence[Intent]) -> None:
        """Switch on what a later step switches off, and shut a door that a later step opens."""
        dry_run = self._dry_run
        for number, intent in enumerate(intents[2:], 2):
            if intent.verb not in _IMPLIES:
                continue
            earlier, verbs = _IMPLIES[intent.verb]
            index = find(intent.things[0], intent.room, dry_run, intent.verb)
            if index == NONE or self._next(index, verbs, intents[:number]):
                continue
            if earlier == Verb.CLOSE:
                if dry_run.kind(index) != "door" or intent.room == NONE:
                    continue
                if dry_run.outcome(Step(earlier, index)) == Outcome.ALREADY_CLOSED:
                    continue
                if dry_run.room != intent.room:
                    self._repairer.insert(Step(Verb.WALK, room=intent.room), "to be inside")
            self._repairer.insert(
                Step(earlier, index), f"as line {intent.written.line} undoes that"
            )

    def _shut_cupboards(self, coming: Sequence[Intent]) -> None:
        if not coming or coming[0].verb not in (Verb.GRAB, Verb.PUT, Verb.PUTIN, Verb.LOOKAT):
            for container in list(self._left_open):
                if self._next(container, _OPENING, coming) != Verb.CLOSE:
                    self._undo(container, Verb.CLOSE)

    def _wind_up(self, activity: Activity, later: Sequence[Activity]) -> None:
        dry_run = self._dry_run
        following = later[0] if later and later[0].start - activity.end < _SHORTEST_OUTING else None
        next_steps = following.intents if following else ()
        stays = following is not None and following.room == activity.room
        # A plan without times is one task, such as fetching a drink, which may end with it in hand.
        for item in dry_run.held if later or activity.end else ():
            if self._next(item, _HANDLING, next_steps) in (None, Verb.GRAB):
                self._put_away(item)
        self._shut_cupboards(())
        if dry_run.things[self._front_door()]["is_open"]:
            self._undo(self._front_door(), Verb.CLOSE)
        for device in list(self._left_on):
            if dry_run.kind(device) in _LIGHTS:
                coming = [intent for other in later for intent in other.intents]
                wanted = self._next(device, _SWITCHING, coming) if following else None
                is_needed = wanted == Verb.SWITCHOFF or (
                    stays and not self._next(device, _SWITCHING, next_steps)
                )
            else:
                is_needed = self._next(device, _SWITCHING, next_steps) == Verb.SWITCHOFF
            if not is_needed:
                self._undo(device, Verb.SWITCHOFF)

    def _put_away(self, item: int) -> None:
        dry_run = self._dry_run
        origin = self._origins.get(item, NONE)
        is_here = origin != NONE and dry_run.is_in(origin, dry_run.room)
        if is_here and not dry_run.things[origin]["grabbable"]:
            self._repairer.insert(putting(item, origin, dry_run), "to put it back")
        else:
            self._repairer.insert(Step(Verb.PUT, item, surface(dry_run)), "to put it down")

    def _undo(self, index: int, verb: Verb) -> None:
        (self._left_open if verb == Verb.CLOSE else self._left_on).pop(index, None)
        if index not in self._intended:
            left = "open" if verb == Verb.CLOSE else "on"
            self._repairer.insert(Step(verb, index), f"as it was left {left}")

    def _next(self, index: int, verbs: Sequence[Verb], intents: Iterable[Intent]) -> Verb | None:
        """The first of these verbs that the intents do to an object."""
        dry_run = self._dry_run
        for intent in intents:
            names_it = any(named.may_be(dry_run.kind(index)) for named in intent.things[:1])
            is_about_it = names_it and (intent.room == NONE or dry_run.is_in(index, intent.room))
            if is_about_it and intent.verb in verbs:
                return intent.verb
        return None

    def _spend_night_before(self, first: Activity) -> None:
        if self._bed != NONE and 5 * MINUTE < first.start < 12 * HOUR:
            # VirtualHome's apartments start with every light on.
            lit = np.flatnonzero(self._dry_run.things["is_on"]).tolist()
            self._left_on |= dict.fromkeys(i for i in lit if self._dry_run.kind(i) in _LIGHTS)
            self._go_to_bed(0)

    def _fill_gap(self, start: int, end: int, goes_out: bool) -> None:
        is_night = (_NIGHT - start) % DAY < end - start < _LONGEST_NIGHT
        if is_night and not goes_out and self._bed != NONE:
            self._go_to_bed(start)
            return
        self._leave(start)
        door, why = self._front_door(), "to come home"
        self._begin("enter_home", int(self._dry_run.things[door]["room"]), end - _WINDING_UP)
        for verb in (Verb.OPEN, Verb.CROSS, Verb.CLOSE):
            self._repairer.insert(Step(verb, door), why)

    def _leave(self, time: int) -> None:
        repairer, door, why = self._repairer, self._front_door(), "to go out"
        repairer.time = time
        repairer.insert(Step(Verb.WALK, door), why)
        self._begin("leave_home", self._dry_run.room, time)
        repairer.insert(Step(Verb.OPEN, door), why)
        repairer.insert(Step(Verb.WALK, room=self._outside), why)
        repairer.insert(Step(Verb.CLOSE, door), why)
        self._begin("away", self._outside, time)
        repairer.insert(Step(Verb.STAY), "while out")

    def _go_to_bed(self, time: int) -> None:
        room = int(self._dry_run.things[self._bed]["room"])
        self._begin("go_to_sleep", room, time)
        self._lie_down(self._bed)
        self._begin("sleep", room, time)
        self._repairer.insert(Step(Verb.STAY), "to sleep")

    def _sleep_until(self, time: int, activity: Activity) -> None:
        """Models often write a night's sleep as sitting on the bed."""
        dry_run = self._dry_run
        if activity.like == "sleep" and time - max(dry_run.now, activity.start) > _ASLEEP:
            seat = dry_run.seat
            bed = seat if seat != NONE and dry_run.kind(seat) in ("bed", "sofa") else self._bed
            if bed != NONE:
                self._lie_down(bed)

    def _lie_down(self, bed: int) -> None:
        dry_run = self._dry_run
        for item in dry_run.held:
            self._put_away(item)
        for device in sorted(self._left_on, key=lambda index: -dry_run.distance(index, bed)):
            self._undo(device, Verb.SWITCHOFF)
        self._repairer.settle(Step(Verb.LIE, bed), "to sleep")

    def _begin(self, label: str, room: int, time: int) -> None:
        self._repairer.begins = self.labels.setdefault(label, len(self.labels)), room
        self._repairer.time = time

    def _front_door(self) -> int:
        home = self._dry_run.home
        return home.object_index[home.front_door.object]
