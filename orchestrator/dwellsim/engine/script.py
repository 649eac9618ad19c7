"""A script: for each resident, timed steps on a home's objects, grouped into activities."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array, record_type

MOST_RESIDENTS = 6
NONE = -1  # In a field that holds an index.


class Verb(IntEnum):
    # Those that VirtualHome's Unity build animates.
    WALK = 0
    RUN = auto()
    WALKTOWARDS = auto()
    WALKFORWARD = auto()
    TURNLEFT = auto()
    TURNRIGHT = auto()
    SIT = auto()
    STANDUP = auto()
    GRAB = auto()
    OPEN = auto()
    CLOSE = auto()
    PUT = auto()
    PUTIN = auto()
    SWITCHON = auto()
    SWITCHOFF = auto()
    DRINK = auto()
    TOUCH = auto()
    LOOKAT = auto()
    LIE = auto()
    # Our own.
    STAY = auto()  # Keep busy, at an object or where one is.
    CROSS = auto()  # Step through a doorway.
    FALL = auto()  # And lie on the floor, until a step that needs the resident up.
    # The rest of those that VirtualHome's graph executor has.
    FIND = auto()  # A walk, except for someone who sits or lies in the same room.
    WATCH = auto()
    GREET = auto()
    PUTOBJBACK = auto()
    DROP = auto()
    POUR = auto()
    PUTON = auto()
    PUTOFF = auto()
    PLUGIN = auto()
    PLUGOUT = auto()
    PUSH = auto()
    PULL = auto()
    MOVE = auto()
    SQUEEZE = auto()
    WASH = auto()
    RINSE = auto()
    SCRUB = auto()
    WIPE = auto()
    CUT = auto()
    EAT = auto()
    READ = auto()
    TYPE = auto()
    SLEEP = auto()
    WAKEUP = auto()


class Usage(NamedTuple):
    """What a verb needs, and how long it takes. `rules.py` has the needs that fit no column."""

    # Its first object has one of these properties, or is of one of these kinds.
    needs: str = ""
    objects: tuple[int, ...] = (1,)  # How many it can take.
    held: bool = False  # Its first object is in the resident's hand.
    free_hand: bool = False
    seconds: float = 0.0  # Of a single movement.
    # Something that goes on instead lasts until the step's end time, or else this many seconds.
    lasts: float = 0.0
    exertion: float = NONE


_MOVABLE = "MOVABLE GRABBABLE chair curtain curtains button"
_SQUEEZABLE = (
    "CLOTHES cleaningsolution toothpaste shampoo foodpeanutbutter dishsoap soap towel rag paper "
    "sponge foodlemon check barsoap washingsponge dishwashingliquid"
)
# The needs are those of VirtualHome's graph executor. The seconds of sit, grab, put, open and drink
# follow its animations, as timed in the KGRC4SI dataset. Other times and exertions are estimates.
USAGE = {
    Verb.WALK: Usage(),
    Verb.RUN: Usage(),
    Verb.FIND: Usage(),
    Verb.WALKTOWARDS: Usage(),
    Verb.WALKFORWARD: Usage(objects=(0,)),
    Verb.TURNLEFT: Usage(objects=(0,), seconds=0.6),
    Verb.TURNRIGHT: Usage(objects=(0,), seconds=0.6),
    Verb.CROSS: Usage(),
    Verb.STAY: Usage(objects=(0, 1)),
    Verb.SIT: Usage("SITTABLE", seconds=3.6),
    Verb.LIE: Usage("LIEABLE", seconds=4.5),
    Verb.STANDUP: Usage(objects=(0,)),
    Verb.FALL: Usage(objects=(0,), seconds=1.0),
    Verb.SLEEP: Usage(objects=(0,), lasts=1800, exertion=0.0035),
    Verb.WAKEUP: Usage(objects=(0,), lasts=15, exertion=0.3),
    Verb.GRAB: Usage("GRABBABLE water child", free_hand=True, seconds=1.5),
    Verb.PUT: Usage(objects=(2,), held=True, seconds=1.5),
    Verb.PUTIN: Usage(objects=(2,), held=True, seconds=1.5),
    Verb.PUTOBJBACK: Usage(held=True, seconds=1.5),
    Verb.DROP: Usage(held=True, seconds=1.0),
    Verb.POUR: Usage("POURABLE DRINKABLE", objects=(2,), held=True, seconds=4.0),
    Verb.PUTON: Usage("CLOTHES", held=True, lasts=15, exertion=0.7),
    Verb.PUTOFF: Usage("CLOTHES", lasts=10, exertion=0.7),
    Verb.OPEN: Usage("CAN_OPEN", free_hand=True, seconds=1.8),
    Verb.CLOSE: Usage("CAN_OPEN", seconds=1.8),
    Verb.SWITCHON: Usage("HAS_SWITCH", seconds=1.6),
    Verb.SWITCHOFF: Usage("HAS_SWITCH", seconds=1.6),
    Verb.PLUGIN: Usage("HAS_PLUG", free_hand=True, seconds=3.0),
    Verb.PLUGOUT: Usage("HAS_PLUG", free_hand=True, seconds=2.5),
    Verb.TOUCH: Usage(seconds=1.5),
    Verb.PUSH: Usage(free_hand=True, seconds=1.5),
    Verb.PULL: Usage(_MOVABLE, free_hand=True, seconds=2.0),
    Verb.MOVE: Usage(_MOVABLE, free_hand=True, seconds=3.0),
    Verb.SQUEEZE: Usage(_SQUEEZABLE, free_hand=True, seconds=3.0),
    Verb.LOOKAT: Usage(seconds=2.0),
    Verb.GREET: Usage("PERSON", seconds=3.0),
    Verb.WATCH: Usage(lasts=120, exertion=0.03),
    Verb.READ: Usage("READABLE", held=True, lasts=120, exertion=0.04),
    Verb.TYPE: Usage("HAS_SWITCH keyboard", lasts=45, exertion=0.1),
    Verb.DRINK: Usage("DRINKABLE RECIPIENT", seconds=5.1),
    Verb.EAT: Usage("EATABLE", lasts=90, exertion=0.2),
    Verb.CUT: Usage("CUTTABLE", free_hand=True, lasts=30, exertion=0.45),
    Verb.WASH: Usage(lasts=20, exertion=0.45),
    Verb.RINSE: Usage(lasts=8, exertion=0.4),
    Verb.SCRUB: Usage(lasts=20, exertion=0.6),
    Verb.WIPE: Usage(lasts=12, exertion=0.6),
}
VERBS = {verb.name.lower(): verb for verb in Verb}
WALKS = (Verb.WALK, Verb.RUN, Verb.WALKTOWARDS, Verb.FIND)  # These may go to a room.
TOGGLES = (Verb.OPEN, Verb.CLOSE, Verb.SWITCHON, Verb.SWITCHOFF)


def usage_column(field: str) -> Array:
    """One field of `USAGE` by verb, for kernels."""
    return np.array([getattr(USAGE[verb], field) for verb in Verb])


def step_text(verb: int, names: Iterable[str]) -> str:
    """Such as "[putin] <milk> <fridge>"."""
    return f"[{Verb(verb).name.lower()}]" + "".join(f" <{name}>" for name in names)


@cache
def suitable_verbs(kind: str, properties: tuple[str, ...]) -> int:
    """A bit for each verb that can be done to such an object."""
    words = {kind, *properties}
    fitting = (v for v, usage in USAGE.items() if not usage.needs or words & {*usage.needs.split()})
    return sum(1 << verb for verb in fitting)


class Step(NamedTuple):
    """One row of a script. Objects and rooms are indexes into the home's."""

    verb: int
    target: int = NONE
    onto: int = NONE  # The second object of put, putin and pour.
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
