"""When residents are out: work, outings and nights away, with no child left alone."""

from collections.abc import Sequence
from functools import reduce
from random import Random

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.randomness import poisson
from dwellsim.behaviour.diary import Diary
from dwellsim.behaviour.persona import ADULT, Persona
from dwellsim.behaviour.time_use import quantile

Interval = tuple[float, float]

_DAYS_OFF = 0.04  # The share of working days.
_SHORTEST_STAY = 10 * MINUTE  # At home. Absences that are closer are one.
_HOLIDAYS = 0.15  # The share of trips that last 4 to 14 nights.
_SHORT_TRIPS = (0.7, 0.22, 0.08)  # Of the others: those of one, two and three nights.
NIGHTS_A_TRIP = _HOLIDAYS * 9 + (1 - _HOLIDAYS) * 1.38


def is_free_day(person: Persona, weekday: int) -> bool:
    return weekday >= (5 if person.works == "no" else person.work_days)


def usual_shift(person: Persona, day: int, first_weekday: int) -> Interval | None:
    """The hours of work on a day. Those that start just after midnight count to the day before."""
    week, weekday = divmod(first_weekday + day, 7)
    if person.works == "no" or is_free_day(person, weekday):
        return None
    starts, ends = person.shifts[week % len(person.shifts)] if person.shifts else person.work_hours
    start = day * DAY + starts + DAY * (starts < 1.5 * HOUR)
    return start, start + (ends - starts) % DAY


def draw_shift(diary: Diary, day: int, first_weekday: int) -> Interval | None:
    usual = usual_shift(diary.person, day, first_weekday)
    if usual is None or diary.random.random() < _DAYS_OFF:
        return None
    start = diary.around(usual[0], 0.25)
    return start, max(diary.around(usual[1]), start + 30 * MINUTE)


def draw_outings(
    diary: Diary, bedtime: float, work: Interval | None, is_free: bool
) -> list[Interval]:
    """Trips out for someone who is up from now until `bedtime`. An evening out runs on past it."""
    person, usual, random = diary.person, diary.usual, diary.random
    rate = person.outings
    if person.works == "away" and (is_free or work is None):
        rate *= usual.outings / usual.workday_outings
    spread = 0.55 if person.typical else usual.outing.spread
    earliest = diary.now + 25 * MINUTE
    latest = bedtime - (HOUR if person.age < ADULT else 20 * MINUTE)
    spans = [work] if work else []
    for _ in range(poisson(random, rate)):
        length = person.outing_minutes * MINUTE * random.lognormvariate(0, spread)
        for _ in range(6):
            middle = diary.now + quantile(usual.outing_middle, random.random()) * (
                bedtime - diary.now
            )
            start = max(min(middle - length / 2, latest - length), earliest)
            span = (start, min(start + length, latest))
            if start < latest - 5 * MINUTE and not overlaps(span, spans, _SHORTEST_STAY):
                spans.append(span)
                break
    if random.random() < person.evenings_out:
        start = max(bedtime - random.uniform(0.5, 4.5) * HOUR, earliest)
        spans.append((start, max(start, bedtime - HOUR) + random.uniform(1, 4) * HOUR))
    return spans[bool(work) :]


def draw_nights(random: Random) -> int:
    """The length of a trip."""
    if random.random() < _HOLIDAYS:
        return random.randint(4, 14)
    return random.choices([1, 2, 3], _SHORT_TRIPS)[0]


def overlaps(span: Interval, others: Sequence[Interval], margin: float = 0) -> bool:
    return any(span[0] < end + margin and start < span[1] + margin for start, end in others)


def merged(spans: Sequence[Interval]) -> list[Interval]:
    found: list[Interval] = []
    for start, end in sorted(spans):
        if found and start < found[-1][1] + _SHORTEST_STAY:
            found[-1] = (found[-1][0], max(found[-1][1], end))
        else:
            found.append((start, end))
    return found


def all_out(absences: Sequence[Sequence[Interval]]) -> list[Interval]:
    """The times that are among everyone's absences."""

    def both(first: Sequence[Interval], second: Sequence[Interval]) -> list[Interval]:
        pairs = ((max(a[0], b[0]), min(a[1], b[1])) for a in first for b in second)
        return [(start, end) for start, end in pairs if start < end]

    return reduce(both, map(merged, absences))
