"""Making one step possible, by inserting the steps that its writer took for granted."""

from dwellsim._base.clock import SECOND
from dwellsim.behaviour.llm.grounding.choosing import choose, surface
from dwellsim.behaviour.llm.grounding.intents import Intent, NotGroundedError
from dwellsim.behaviour.llm.grounding.rehearsal import Rehearsal
from dwellsim.behaviour.llm.grounding.report import Fate, Report
from dwellsim.engine.rules import HANDS
from dwellsim.engine.script import NONE, WALKS, Step, Verb
from dwellsim.engine.trace import Outcome
from dwellsim.home.model import plain

_ALREADY = {
    Outcome.ALREADY_SO,
    Outcome.ALREADY_HELD,
    *(o for o in Outcome if o >= Outcome.ALREADY_OPEN),
}
_MOVES = (*WALKS, Verb.WALKFORWARD, Verb.CROSS)
_IDLE = (Verb.STAY, NONE)
_WORTH_SITTING = 20 * SECOND


class Repairer:
    def __init__(self, rehearsal: Rehearsal, report: Report) -> None:
        self.rehearsal, self._report = rehearsal, report
        self.line = 0  # That inserted steps are reported under.
        self.time = 0  # Before which nothing is done.
        self.begins: tuple[int, int] | None = None  # The activity and room of the next step.
        self.wanted_later: set[str] = set()  # Kinds that are better not put down to free a hand.
        self._posture: Step | None = None  # The sit or lie that the writer believes still holds.

    def perform(self, intent: Intent) -> None:
        """Do what a written step means, or report why not."""
        written = intent.written
        self.line = written.line
        try:
            step = choose(intent, self.rehearsal)
            outcome = self.rehearsal.outcome(step)
            if outcome == Outcome.ONTO_ITSELF:
                raise NotGroundedError("the one is on the other already")
        except NotGroundedError as error:
            self._report.drop(written, str(error))
            return
        self._return_to_seat(step, written.start or 0)
        self.time = max(self.time, written.start or 0)
        in_hand = step.target != NONE and (intent.in_hand or intent.verb == Verb.DRINK)
        if in_hand and self.rehearsal.things[step.target]["grabbable"]:
            self.insert(Step(Verb.GRAB, step.target), "to have it in hand")
            self._return_to_seat(step, self.time)
        if step.verb in (*_MOVES, Verb.STANDUP, Verb.SIT, Verb.LIE):
            self._posture = step if step.verb in (Verb.SIT, Verb.LIE) else None
        if self.rehearsal.outcome(step) in _ALREADY:
            self._report.fates[Fate.NEEDLESS] += 1
            self._report.note(self.line, f"{written}: {Fate.NEEDLESS}")
            return
        self._achieve(step)
        done = self.rehearsal.describe(step)
        if plain(done) == plain(str(written)):
            self._report.fates[Fate.KEPT] += 1
        elif step.verb == Verb.TOUCH != intent.verb or (step[:2] == _IDLE and written.names):
            self._report.fates[Fate.MIMED] += 1
            self._report.note(
                self.line, f"{written}: cannot be done in this home, so is mimed as {done}"
            )
        else:
            self._report.fates[Fate.ADAPTED] += 1
            self._report.note(self.line, f"{written}: became {done}")

    def insert(self, step: Step, why: str) -> None:
        """Do a step that nobody wrote, unless it is so already."""
        if self.rehearsal.outcome(step) not in _ALREADY:
            self._achieve(step, f"inserted {self.rehearsal.describe(step)} {why}")
            self._report.inserted += 1

    def settle(self, step: Step, why: str) -> None:
        """Insert a sit or a lie, to which the resident returns after errands."""
        self.insert(step, why)
        self._posture = step

    def forget_seat(self) -> None:
        if self.rehearsal.seat == NONE:
            self._posture = None

    def _return_to_seat(self, step: Step, start: int) -> None:
        """Someone who only got up to fetch a thing sits down again."""
        rehearsal, posture = self.rehearsal, self._posture
        if posture is None or rehearsal.seat != NONE:
            return
        if not rehearsal.is_in(posture.target, rehearsal.room):
            return
        stays_put = step.verb in (Verb.DRINK, Verb.STAY, Verb.TOUCH) and (
            step.target == NONE or rehearsal.is_carried(step.target)
        )
        is_the_same = step[:2] == posture[:2]
        waits = start - rehearsal.now > _WORTH_SITTING and step.verb == Verb.STANDUP
        if not is_the_same and (stays_put or step.verb == Verb.LOOKAT or waits):
            self.insert(posture, "to go back to where they were")

    def _achieve(self, step: Step, note: str | None = None) -> None:
        rehearsal = self.rehearsal
        opened = []
        # Each remedy removes its cause for good, but may bring up one of the later ones.
        while True:
            outcome = rehearsal.outcome(step)
            if outcome == Outcome.NOT_HELD:
                self.insert(Step(Verb.GRAB, step.target), "to have it in hand")
            elif outcome == Outcome.HANDS_FULL:
                self._free_a_hand(keep=step.target)
            elif outcome in (Outcome.SHUT_AWAY, Outcome.CONTAINER_SHUT):
                is_inside = outcome == Outcome.SHUT_AWAY
                opened.append(rehearsal.shut_holder(step.target) if is_inside else step.onto)
                if len(rehearsal.held) == HANDS:
                    self._free_a_hand(keep=step.target)
                self.insert(Step(Verb.OPEN, opened[-1]), "to get inside")
            else:
                break
        self._approach(step)
        self._do(step)
        if note:
            self._report.note(self.line, note)
        for container in reversed(opened):
            if len(rehearsal.held) < HANDS:  # Otherwise it is shut when the activity ends.
                self.insert(Step(Verb.CLOSE, container), "to leave it as it was")

    def _approach(self, step: Step) -> None:
        rehearsal = self.rehearsal
        place = step.target if step.onto == NONE else step.onto
        if step.verb in _MOVES:
            self.insert(Step(Verb.STANDUP), "before walking")
        elif place == NONE or (place == rehearsal.seat and rehearsal.is_in(place, rehearsal.room)):
            return
        elif step.verb == Verb.LOOKAT:
            if not rehearsal.is_in(place, rehearsal.room):
                self.insert(Step(Verb.WALK, place), "to see it")
        elif not rehearsal.is_within_reach(place):
            self.insert(Step(Verb.WALK, place), "to reach it")
        elif step.verb in (Verb.SIT, Verb.LIE):
            self.insert(Step(Verb.STANDUP), "to change seats")

    def _free_a_hand(self, keep: int) -> None:
        rehearsal = self.rehearsal
        spare = [item for item in rehearsal.held if item != keep]
        item = min(spare, key=lambda item: rehearsal.kind(item) in self.wanted_later)
        self.insert(Step(Verb.PUT, item, surface(rehearsal)), "to free a hand")

    def _do(self, step: Step) -> None:
        activity, room = self.begins or (NONE, NONE)
        room = self.rehearsal.room if self.begins and room == NONE else room
        self.begins = None
        self.rehearsal.do(
            step._replace(start=self.time, line=self.line, begins=activity, activity_room=room)
        )
