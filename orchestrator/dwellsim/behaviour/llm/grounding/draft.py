"""A routine as it was written, before anything in it is known to make sense.

Times are milliseconds since the midnight that begins its first day.
"""

from dataclasses import dataclass, field

from dwellsim._base.clock import DAY
from dwellsim.home.model import OUTSIDE, plain


@dataclass(frozen=True)
class DraftStep:
    line: int
    verb: str
    names: tuple[str, ...] = ()
    start: int | None = None
    end: int | None = None
    room: str | None = None
    ids: tuple[int | None, ...] = ()  # One for each name, where the writer gave any.
    intended: bool = False  # What it leaves on or open is meant to stay so.

    def __str__(self) -> str:
        return " ".join([f"[{self.verb}]", *(f"<{name}>" for name in self.names)])


@dataclass
class DraftActivity:
    line: int
    name: str | None
    start: int | None = None
    end: int | None = None
    room: str | None = None
    steps: list[DraftStep] = field(default_factory=list)

    @property
    def is_outside(self) -> bool:
        return plain(self.room or "") == OUTSIDE


@dataclass
class Draft:
    activities: list[DraftActivity] = field(default_factory=list)
    weekday: int | None = None  # Of the first day. Monday is 0.
    ignored: list[tuple[int, str]] = field(default_factory=list)  # A line, and what of it.

    @property
    def steps(self) -> list[DraftStep]:
        return [step for activity in self.activities for step in activity.steps]


def nearest_time(time_of_day: int, start: int, end: int) -> int:
    """The moment with this time of day that lies in the span, or closest to it."""
    after = start + (time_of_day - start) % DAY
    return after if after - end <= start - (after - DAY) else after - DAY
