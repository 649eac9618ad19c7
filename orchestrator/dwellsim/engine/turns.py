"""The clock that every engine shares: whose turn it is, and when each step starts and ends."""

from dwellsim._base.clock import NEVER
from dwellsim._base.compiled import Array, Record, kernel
from dwellsim.engine.rules import note_use
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import WAITING, Outcome
from dwellsim.engine.tracing import record_activity, record_move, record_stay
from dwellsim.engine.world import World
from dwellsim.home.navigation import Navigation


@kernel
def next_turn(world: World, navigation: Navigation, steps: Array, until: int) -> int:
    """Who acts next, with the clock moved on to then. NONE if nobody does before `until`."""
    chosen, soonest = NONE, until
    for resident in range(len(world.people)):
        time = _ready_time(world, steps, resident)
        if time < soonest:
            chosen, soonest = resident, time
    for other in range(len(world.people)):
        due = _due_time(world, steps, other)
        if due < soonest:  # They would have been chosen, but are queueing for a room.
            record_stay(world, navigation, other, due)
            _begin_waiting(world, other, world.people[other].activity_room)
    if chosen != NONE:
        world.tally[0].now = soonest
        record_stay(world, navigation, chosen, soonest)
    return chosen


@kernel
def _due_time(world: World, steps: Array, resident: int) -> int:
    person = world.people[resident]
    if person.next == person.stop:
        return NEVER
    return int(max(person.time, steps[person.next].start, world.tally[0].now))


@kernel
def _ready_time(world: World, steps: Array, resident: int) -> int:
    """When the next step is due and the room that it claims is free."""
    person, time = world.people[resident], _due_time(world, steps, resident)
    if time == NEVER:
        return NEVER
    step = steps[person.next]
    if step.claims != NONE and person.claims != step.claims:
        for other in world.people:
            if other.claims == step.claims:
                if other.next < other.stop and steps[other.next].claims == step.claims:
                    return NEVER  # Until they reach a step that is not in there.
                time = max(time, other.time)
    return int(time)


@kernel
def _begin_waiting(world: World, resident: int, room: int) -> None:
    """Label the time until the next step as a wait, since the activity itself is not being done.

    `room` is where the activity has taken place so far.
    """
    person = world.people[resident]
    if person.activity != WAITING:
        person.paused, person.paused_room = person.activity, person.activity_room
        person.activity_room = room
        record_activity(world, resident, person.time)
        person.activity, person.activity_room, person.exertion = WAITING, NONE, NONE


@kernel
def begin_step(world: World, resident: int, step: Record) -> None:
    person, tally = world.people[resident], world.tally[0]
    stays_put = max(step.begins, step.target, step.room, step.claims) == NONE
    if person.activity == WAITING and not stays_put:
        record_activity(world, resident, person.time)
        person.activity, person.activity_room = person.paused, person.paused_room
    if step.begins != NONE:
        record_activity(world, resident, person.time)
        person.activity, person.activity_room = step.begins, step.activity_room
    person.in_step, person.step, person.step_start = True, tally.started, person.time
    person.claims, person.exertion = step.claims, step.exertion
    tally.started += 1


@kernel
def finish_step(
    world: World, navigation: Navigation, resident: int, step: Record, outcome: Outcome
) -> None:
    """Stay for the step's duration, log it, and move on to the next."""
    person, tally = world.people[resident], world.tally[0]
    if outcome <= Outcome.STILL_IN_USE:
        note_use(world, resident, step)
    activity = person.activity
    if outcome == Outcome.SEAT_TAKEN and not tally.strict:
        _begin_waiting(world, resident, person.room)  # A host may still be at the front door.
    record_stay(world, navigation, resident, person.time + step.duration)
    row = world.steps[tally.steps]
    tally.steps += 1
    row.start, row.end, row.step = person.step_start, person.time, person.step
    row.verb, row.target, row.onto, row.line = step.verb, step.target, step.onto, step.line
    row.activity, row.room, row.resident = activity, person.room, resident
    row.outcome = outcome.value
    person.in_step = False
    person.next += 1


@kernel
def stop_clock(world: World, navigation: Navigation, steps: Array, end: int, is_last: bool) -> None:
    """Write everyone's trace up to `end`. `is_last` also closes their steps and activities."""
    world.tally[0].now = end
    for resident in range(len(world.people)):
        record_stay(world, navigation, resident, end)
    for resident in range(len(world.people) if is_last else 0):
        person = world.people[resident]
        if person.in_step:
            finish_step(world, navigation, resident, steps[person.next], Outcome.CUT_SHORT)
        record_activity(world, resident, end)
        record_move(world, navigation, resident, person.x, person.z, 0, 0.0)
