"""A script: for each resident, timed steps on a home's objects, grouped into activities."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array, record_type

MOST_RESIDENTS = 6
NONE = -1  # In a field that holds an index.


class Verb(IntEnum):
    WALK = 0
    RUN = 1
    WALKTOWARDS = 2
    WALKFORWARD = 3
    TURNLEFT = 4
    TURNRIGHT = 5
    SIT = 6
    STANDUP = 7
    GRAB = 8
    OPEN = 9
    CLOSE = 10
    PUT = 11
    PUTIN = 12
    SWITCHON = 13
    SWITCHOFF = 14
    DRINK = 15
    TOUCH = 16
    LOOKAT = 17
    # VirtualHome lacks the rest.
    LIE = 18
    STAY = 19  # Keep busy, at an object or where one is.
    CROSS = 20  # Step through a doorway.
    FALL = 21  # And lie on the floor, until a step that needs the resident up.


VERBS = {verb.name.lower(): verb for verb in Verb}
WALKS = (Verb.WALK, Verb.RUN, Verb.WALKTOWARDS)  # These may go to a room.


def object_counts(verb: Verb) -> tuple[int, ...]:
    """How many objects a verb can take."""
    if verb in (Verb.WALKFORWARD, Verb.TURNLEFT, Verb.TURNRIGHT, Verb.STANDUP, Verb.FALL):
        return (0,)
    return {Verb.PUT: (2,), Verb.PUTIN: (2,), Verb.STAY: (0, 1)}.get(verb, (1,))


class Step(NamedTuple):
    """One row of a script. Objects and rooms are indexes into the home's."""

    verb: int
    target: int = NONE
    onto: int = NONE  # The second object of put and putin.
    room: int = NONE  # Where a walk without a target goes.
    resident: int = 0
    start: int = 0  # It starts then, or when the step before it ends if that is later.
    duration: int = 0  # How long the resident then stays, at least.
    exertion: float = NONE  # While staying: 0 is motionless, 1 never still. NONE goes by posture.
    begins: int = NONE  # The activity that starts with this step.
    activity_room: int = NONE  # That activity's room. NONE takes the room in which it ends.
    claims: int = NONE  # A room to have to oneself. The step waits until it is free.
    line: int = 0  # In the file that it came from.


STEP = record_type(
    verb="i1",
    target="i8",
    onto="i8",
    room="i8",
    resident="i1",
    start="i8",
    duration="i8",
    exertion="f4",
    begins="i2",
    activity_room="i2",
    claims="i2",
    line="i4",
)


@dataclass(frozen=True)
class Script:
    steps: Array  # STEP records, each resident's in order.
    activities: tuple[str, ...] = ()  # The names that `begins` refers to.
    # A strict script stops at an impossible step. Any other records the refusal and goes on, as
    # people do who find the chair taken, and leaves on what a housemate is still using.
    strict: bool = True
    source: str | None = None  # The file to name in errors.
    ends: int = 0  # If its steps finish sooner, residents stay where they are until then.

    @property
    def starts(self) -> int:
        """When the first resident's first step is due."""
        _, firsts = np.unique(self.steps["resident"], return_index=True)
        return int(self.steps["start"][firsts].min()) if len(firsts) else 0

    @classmethod
    def of(
        cls,
        steps: list[Step],
        activities: tuple[str, ...] = (),
        strict: bool = True,
        source: str | None = None,
        ends: int = 0,
    ) -> "Script":
        return cls(
            np.array([tuple(step) for step in steps], STEP), activities, strict, source, ends
        )
