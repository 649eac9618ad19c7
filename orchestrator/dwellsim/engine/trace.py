"""What happened in a home, in enough detail to feed every sensor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from dwellsim._base.compiled import Array, joined, record_type


class Posture(IntEnum):
    STANDING = 0
    WALKING = 1
    RUNNING = 2
    SITTING = 3
    LYING = 4
    FALLEN = 5


class State(IntEnum):
    OPEN = 0
    CLOSED = 1
    ON = 2
    OFF = 3
    GRABBED = 4
    PUT_DOWN = 5
    PLUGGED_IN = 6
    PLUGGED_OUT = 7
    CLEAN = 8


class Outcome(IntEnum):
    """How a step ended. All from NOT_GRABBABLE on are refusals."""

    DONE = 0
    ALREADY_SO = 1
    STILL_IN_USE = 2
    CUT_SHORT = 3  # By the end of the episode.
    NOT_GRABBABLE = 4
    NOT_OPENABLE = 5
    NO_SWITCH = 6
    NOT_A_SEAT = 7
    NOT_A_BED = 8
    NOT_A_DRINK = 9
    NOT_A_CONTAINER = 10
    NOT_A_DOORWAY = 11
    HANDS_FULL = 12
    NOT_HELD = 13
    ALREADY_HELD = 14
    HELD_BY_ANOTHER = 15
    SHUT_AWAY = 16
    CONTAINER_SHUT = 17
    ONTO_ITSELF = 18
    SEAT_TAKEN = 19
    ANOTHER_ROOM = 20
    UNSUITABLE = 21
    NOT_A_RECIPIENT = 22
    NOT_WORN = 23
    NOT_RESTING = 24
    HANDS_EMPTY = 25
    NO_KNIFE = 26
    UNPLUGGED = 27
    # Only a strict script is refused for asking what is so already.
    ALREADY_OPEN = 28
    ALREADY_CLOSED = 29
    ALREADY_ON = 30
    ALREADY_OFF = 31
    ALREADY_PLUGGED_IN = 32
    ALREADY_PLUGGED_OUT = 33
    REFUSED_BY_SIMULATOR = 34  # `Report.refusals` says why.


# A resident moves straight and evenly through a span, within one room. Their spans join end to
# end, and their last has no length. `seat` is the object that they sit or lie on.
SPAN = record_type(
    start="i8",
    end="i8",
    x0="f4",
    y0="f4",
    z0="f4",
    x1="f4",
    y1="f4",
    z1="f4",
    heading="f4",
    exertion="f4",
    seat="i4",
    step="i4",
    activity="i2",
    room="i2",
    resident="i1",
    posture="i1",
)
CHANGE = record_type(
    time="i8", object="i4", step="i4", activity="i2", room="i2", resident="i1", state="i1"
)
EXECUTED = record_type(
    start="i8",
    end="i8",
    step="i4",
    target="i4",
    onto="i4",
    line="i4",
    activity="i2",
    room="i2",  # Where the resident was at its end.
    resident="i1",
    verb="i1",
    outcome="i1",
)
ACTIVITY = record_type(start="i8", end="i8", activity="i2", room="i2", resident="i1")

# The activities that no script has to name. `WAITING` is the number of the second.
UNLABELLED, WAIT = "other", "wait"
WAITING = 1

LOGS = {"spans": SPAN, "changes": CHANGE, "steps": EXECUTED, "activities": ACTIVITY}


# A time during which a simulator's own motion sensor saw a resident move.
SIGHTING = record_type(start="i8", end="i8", step="i4", sensor="i2", activity="i2", resident="i1")


@dataclass(frozen=True)
class Poses:
    """A resident's bones during one action, in Unity's left-handed axes."""

    resident: int
    start: int
    rate: int  # Frames a second.
    names: tuple[str, ...]
    positions: Array  # By frame, bone and x, y, z.
    rotations: Array  # By frame, bone and x, y, z, w.


@dataclass(frozen=True)
class Report:
    """What only a simulator in another process has to tell about a chunk."""

    refusals: Mapping[int, str] = field(default_factory=dict)  # By the step's number.
    sightings: Array | None = None  # None if the simulator hosts no sensors.
    poses: tuple[Poses, ...] = ()


@dataclass(frozen=True)
class Trace:
    """A chunk of an episode.

    With the chunks before it, it holds every span and change that starts before `end`. A step
    or an activity comes in the chunk in which it finishes.
    """

    start: int
    end: int
    spans: Array
    changes: Array
    steps: Array
    activities: Array
    activity_names: tuple[str, ...]
    report: Report = field(default_factory=Report)


def join_traces(chunks: Sequence[Trace]) -> Trace:
    """Consecutive chunks from one driver, as one."""
    logs = {name: joined(*(getattr(trace, name) for trace in chunks)) for name in LOGS}
    last = chunks[-1]
    # Sightings are left out: sensors may have been added since, and the trace gives the same.
    report = Report(
        {step: why for trace in chunks for step, why in trace.report.refusals.items()},
        poses=tuple(poses for trace in chunks for poses in trace.report.poses),
    )
    names = last.activity_names
    return Trace(chunks[0].start, last.end, **logs, activity_names=names, report=report)
