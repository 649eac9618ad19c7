"""Making one step possible, by inserting the steps that its writer took for granted."""

from dwellsim._base.clock import SECOND
from dwellsim.behaviour.llm.grounding.choosing import choose, surface
from dwellsim.behaviour.llm.grounding.dryrun import DryRun
from dwellsim.behaviour.llm.grounding.intents import Intent, NotGroundedError
from dwellsim.behaviour.llm.grounding.result import GroundingReport, StepStatus
from dwellsim.engine.rules import HANDS
from dwellsim.engine.script import NONE, USAGE, WALKS, Step, Verb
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


class StepRepairer:
    def __init__(self, dry_run: DryRun, report: GroundingReport) -> None:
        self.dry_run, self._report = dry_run, report
        self.line = 0  # The line under which inserted steps are reported.
        self.time = 0  # The earliest start of the next step.
        self.begins: tuple[int, int] | None = None  # The activity and room of the next step.
        self.wanted_later: set[str] = set()  # Kinds that are better not put down to free a hand.
        self._posture: Step | None = None  # The sit or lie that the writer believes still holds.

    def perform(self, intent: Intent) -> None:
        """Do what a written step means, or report why not."""
        written = intent.written
        self.line = written.line
        try:
            step, in_hand = choose(intent, self.dry_run)
            outcome = self.dry_run.outcome(step)
            if outcome == Outcome.ONTO_ITSELF:
                raise NotGroundedError("the one is on the other already")
        except NotGroundedError as error:
            self._report.drop(written, str(error))
            return
        self._return_to_seat(step, written.start or 0)
        self.time = max(self.time, written.start or 0)
        if USAGE[Verb(step.verb)].lasts and written.start:
            step = step._replace(duration=SECOND)  # It goes on until the next step's time.
        if step.verb == Verb.PLUGOUT and self.dry_run.things[step.target]["has_switch"]:
            self.insert(Step(Verb.SWITCHOFF, step.target), "before unplugging it")
        if in_hand and step.target != NONE and self.dry_run.things[step.target]["grabbable"]:
            self.insert(Step(Verb.GRAB, step.target), "to have it in hand")
            self._return_to_seat(step, self.time)
        if step.verb in (*_MOVES, Verb.STANDUP, Verb.SIT, Verb.LIE):
            self._posture = step if step.verb in (Verb.SIT, Verb.LIE) else None
        if self.dry_run.outcome(step) in _ALREADY:
            self._report.counts[StepStatus.NEEDLESS] += 1
            self._report.note(self.line, f"{written}: {StepStatus.NEEDLESS}")
            return
        self._achieve(step)
        done = self.dry_run.describe(step)
        if plain(done) == plain(str(written)):
            self._report.counts[StepStatus.KEPT] += 1
        elif step.verb == Verb.TOUCH != intent.verb or (step[:2] == _IDLE and written.names):
            self._report.mime(written, done)
        else:
            self._report.counts[StepStatus.ADAPTED] += 1
            self._report.note(self.line, f"{written}: became {done}")

    def insert(self, step: Step, why: str) -> None:
        """Do a step that nobody wrote, unless it is so already."""
        if self.dry_run.outcome(step) not in _ALREADY:
            self._achieve(step, f"inserted {self.dry_run.describe(step)} {why}")
            self._report.inserted += 1

    def settle(self, step: Step, why: str) -> None:
        """Insert a sit or a lie, to which the resident returns after errands."""
        self.insert(step, why)
        self._posture = step

    def forget_seat(self) -> None:
        if self.dry_run.seat == NONE:
            self._posture = None

    def _return_to_seat(self, step: Step, start: int) -> None:
        """Someone who only got up to fetch a thing sits down again."""
        dry_run, posture = self.dry_run, self._posture
        if posture is None or dry_run.seat != NONE:
            return
        if not dry_run.is_in(posture.target, dry_run.room):
            return
        stays_put = step.verb in (Verb.DRINK, Verb.STAY, Verb.TOUCH, Verb.READ, Verb.EAT) and (
            step.target == NONE or dry_run.is_carried(step.target)
        )
        is_the_same = step[:2] == posture[:2]
        waits = start - dry_run.now > _WORTH_SITTING and step.verb == Verb.STANDUP
        if not is_the_same and (stays_put or step.verb == Verb.LOOKAT or waits):
            self.insert(posture, "to go back to where they were")

    def _achieve(self, step: Step, note: str | None = None) -> None:
        dry_run = self.dry_run
        opened = []
        # Each remedy removes its cause for good, but may bring up one of the later ones.
        while True:
            outcome = dry_run.outcome(step)
            if outcome == Outcome.NOT_HELD:
                self.insert(Step(Verb.GRAB, step.target), "to have it in hand")
            elif outcome == Outcome.UNPLUGGED:
                self.insert(Step(Verb.PLUGIN, step.target), "to switch it on")
            elif outcome == Outcome.HANDS_FULL:
                self._free_a_hand(keep=step.target)
            elif outcome in (Outcome.SHUT_AWAY, Outcome.CONTAINER_SHUT):
                is_inside = outcome == Outcome.SHUT_AWAY
                opened.append(dry_run.shut_holder(step.target) if is_inside else step.onto)
                if len(dry_run.held) == HANDS:
                    self._free_a_hand(keep=step.target)
                self.insert(Step(Verb.OPEN, opened[-1]), "to get inside")
            else:
                break
        self._approach(step)
        self._do(step)
        if note:
            self._report.note(self.line, note)
        for container in reversed(opened):
            if len(dry_run.held) < HANDS:  # Otherwise it is shut when the activity ends.
                self.insert(Step(Verb.CLOSE, container), "to leave it as it was")

    def _approach(self, step: Step) -> None:
        dry_run = self.dry_run
        place = step.target if step.onto == NONE else step.onto
        if step.verb in _MOVES:
            self.insert(Step(Verb.STANDUP), "before walking")
        elif place == NONE or (place == dry_run.seat and dry_run.is_in(place, dry_run.room)):
            return
        elif step.verb == Verb.LOOKAT:
            if not dry_run.is_in(place, dry_run.room):
                self.insert(Step(Verb.WALK, place), "to see it")
        elif not dry_run.is_within_reach(place):
            self.insert(Step(Verb.WALK, place), "to reach it")
        elif step.verb in (Verb.SIT, Verb.LIE):
            self.insert(Step(Verb.STANDUP), "to change seats")

    def _free_a_hand(self, keep: int) -> None:
        dry_run = self.dry_run
        spare = [item for item in dry_run.held if item != keep]
        item = min(spare, key=lambda item: dry_run.kind(item) in self.wanted_later)
        self.insert(Step(Verb.PUT, item, surface(dry_run)), "to free a hand")

    def _do(self, step: Step) -> None:
        activity, room = self.begins or (NONE, NONE)
        self.begins = None
        self.dry_run.do(
            step._replace(start=self.time, line=self.line, begins=activity, activity_room=room)
        )
