"""Who a resident is, and the habits that they keep from day to day."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer

from dwellsim._base.clock import DAY, HOUR, MINUTE, clock_text, time_of_day
from dwellsim._base.errors import InputError
from dwellsim._base.randomness import stream
from dwellsim._base.yamlfile import Section
from dwellsim.engine.script import MOST_RESIDENTS

TimeOfDay = Annotated[
    int,
    BeforeValidator(lambda value: time_of_day(value) if isinstance(value, str) else value),
    Field(ge=0, le=DAY),
    PlainSerializer(clock_text, when_used="json"),
]
Health = Literal["good", "fair", "frail"]
Lifestyle = Literal["homebody", "active", "sociable", "tidy"]
_Stretch = Annotated[float, Field(ge=0.1, le=5)]
_Factor = Annotated[float, Field(ge=0, le=100)]


class Persona(Section):
    """In a user's file every key is optional: `invent_household` fills in the rest to suit."""

    name: str = Field(default="R1", min_length=1, max_length=60)
    age: int = Field(default=40, ge=5, le=110)
    occupation: str = "retired"
    health: Health = "good"
    lifestyle: Lifestyle = "homebody"
    description: str | None = Field(default=None, max_length=2000)  # For the LLM planner.

    works: Literal["no", "home", "away"] = "no"
    work_hours: tuple[TimeOfDay, TimeOfDay] = (9 * HOUR, 17 * HOUR)
    work_days: int = Field(default=5, ge=0, le=7)  # Counted from Monday.
    wakes: TimeOfDay = 7 * HOUR
    bedtime: TimeOfDay = 23 * HOUR
    lunch: TimeOfDay = 12 * HOUR + 30 * MINUTE
    dinner: TimeOfDay = 18 * HOUR + 30 * MINUTE  # The first resident's sets the household's.
    weekend_lie_in: float = Field(default=45, ge=0, le=300)  # Minutes.
    irregularity: float = Field(
        default=25, ge=0, le=180
    )  # Minutes by which times vary between days.
    outings: float = Field(default=1.2, ge=0, le=10)  # A day, apart from work.
    outing_minutes: float = Field(default=80, ge=5, le=720)
    night_trips: float = Field(default=0.7, ge=0, le=10)
    takes_medicine: bool = False
    pace: float = Field(default=1.0, ge=0.2, le=2.5)  # Metres a second, indoors.
    liveliness: float = Field(default=1.0, ge=0.05, le=10)  # Scales the small movements.
    restlessness: float = Field(default=1.0, ge=0.05, le=20)  # Scales them further in sleep.
    fidgeting: float = Field(default=1.0, ge=0.05, le=20)  # And on a seat.
    patience: float = Field(default=1.0, ge=0.1, le=10)  # Scales how long pastimes last.
    shuts_doors: bool = False  # Of the bathroom, and of the bedroom at night.
    # For someone of whom little is known: average habits, and every activity now and then.
    typical: bool = False
    bedroom: str | None = None
    likes: dict[str, _Factor] = Field(default={})  # Scales how often each activity is done.
    haunts: dict[str, _Factor] = Field(default={})  # Scales how often each room is chosen.
    seats: dict[str, _Factor] = Field(default={})  # Takes the place of that for pastimes.
    lingers: dict[str, _Stretch] = Field(default={})  # Scales how long tasks in each room take.
    places: dict[str, str] = Field(default={})  # The room in which an activity is always done.


def check_times(person: Persona) -> Persona:
    """Refuse times that contradict each other: most often 6:30 typed for the evening."""
    given, hint = person.model_fields_set, "times are on the 24-hour clock, or end in am or pm"
    if person.typical:  # A twin's times are measured one by one, and need not agree.
        return person
    if {"bedtime", "wakes"} <= given:
        if not 7 * HOUR <= (awake := (person.bedtime - person.wakes) % DAY) <= 23 * HOUR:
            raise ValueError(f"`wakes` to `bedtime` is a day of {awake / HOUR:.3g} hours; {hint}")
    elif 5 * HOUR <= person.bedtime < 16 * HOUR:
        raise ValueError(f"a `bedtime` of {clock_text(person.bedtime)} needs `wakes` too; {hint}")
    for meal, time in (("lunch", person.lunch), ("dinner", person.dinner)):
        if time < min(person.wakes + 3 * HOUR, 10 * HOUR):
            raise ValueError(f"`{meal}` at {clock_text(time)} is too early in the day; {hint}")
    starts, shift = person.work_hours[0], _shift(person.work_hours)
    if not 0 < shift <= 16 * HOUR:
        raise ValueError(f"`work_hours` make a shift of {shift / HOUR:.3g} hours; {hint}")
    is_overslept = 1.5 * HOUR < (person.wakes - starts) % DAY < shift
    if is_overslept and {"wakes", "work_hours"} <= given:
        raise ValueError(f"`wakes` at {clock_text(person.wakes)} falls within `work_hours`")
    return person


# How each works, the hour at which they leave or start, and for how many hours.
_OCCUPATIONS = {
    "retired": ("no", 9, 8),
    "homemaker": ("no", 9, 8),
    "unemployed": ("no", 9, 8),
    "student": ("away", 9.5, 5.5),
    "pupil": ("away", 7.9, 7.5),
    "office worker": ("away", 8.2, 9.3),
    "teacher": ("away", 7.5, 8.7),
    "nurse": ("away", 6.6, 9),
    "builder": ("away", 7, 9.3),
    "shop assistant": ("away", 10, 7),
    "part-time clerk": ("away", 8.7, 4.8),
    "cook": ("away", 13, 8.3),
    "programmer": ("home", 9.2, 8),
    "translator": ("home", 9, 6.5),
    "designer": ("home", 10, 7.5),
}


def invent_household(seed: int, given: int | Sequence[Persona]) -> tuple[Persona, ...]:
    """That many residents, or the given ones with whatever they leave out filled in."""
    outlines = [Persona()] * given if isinstance(given, int) else given
    if not 1 <= len(outlines) <= MOST_RESIDENTS:
        raise InputError(f"a home has 1 to {MOST_RESIDENTS} residents, not {len(outlines)}")
    people: list[Persona] = []
    for number, outline in enumerate(outlines):
        facts = {key: getattr(outline, key) for key in outline.model_fields_set}
        facts.setdefault("name", f"R{number + 1}")
        if any(person.name == facts["name"] for person in people):
            raise InputError(
                f"two residents are named {facts['name']!r}", key=("residents", number)
            )
        people.append(_invent(stream(seed, "persona", number), facts, people))
    return tuple(people)


def _invent(random: Random, facts: dict[str, Any], housemates: list[Persona]) -> Persona:
    # Each value is drawn even where it is given, so that giving one changes no other's draw.
    fill = facts.setdefault
    has_hours = "work_hours" in facts
    age = fill("age", _age(random, facts.get("occupation", ""), housemates))
    old = max(age - 55, 0) / 35
    occupation = fill("occupation", _occupation(random, age, facts.get("works")))
    health = fill("health", random.choices(["good", "fair", "frail"], [1, 0.15 + old, old**2])[0])
    lifestyle = fill("lifestyle", random.choice(["homebody", "active", "sociable", "tidy"]))
    frailty = {"good": 0, "fair": 0.4, "frail": 1}[health]

    usual = "retired" if age > 66 or "retire" in occupation.lower() else "office worker"
    works, starts, hours = _OCCUPATIONS.get(occupation.lower(), _OCCUPATIONS[usual])
    works = fill("works", "away" if has_hours and works == "no" else works)
    starts += random.gauss(0, 0.3)
    starts = fill("work_hours", (_time(starts), _time(starts + hours + random.gauss(0, 0.3))))[0]
    wakes = random.gauss(8.0 - age / 80, 0.7)
    if works != "no" and starts > 4 * HOUR:
        wakes = min(wakes + 0.5, starts / HOUR - random.gauss(1.2, 0.15))
    if has_hours and works != "no" and "wakes" not in facts:
        wakes = _around_night_shift(wakes, starts / HOUR, _shift(facts["work_hours"]) / HOUR)
    wakes = fill("wakes", _time(wakes)) / HOUR
    fill("bedtime", _time(wakes - random.gauss(8.0, 0.55)))
    fill("lunch", _time(random.gauss(12.5, 0.45)))
    fill("dinner", _time(random.gauss(19.0 - old, 0.6)))
    fill("weekend_lie_in", round(random.uniform(0, 30) + 60 * (works != "no")))
    fill("irregularity", round(random.uniform(15, 45) - 8 * min(old, 1)))
    outings = random.uniform(0.9, 2.2) * (0.6 if lifestyle == "homebody" else 1) * (1 - frailty / 2)
    fill("outings", round(outings * (0.5 if works == "away" else 1), 2))
    fill("outing_minutes", round(random.uniform(55, 110)))
    fill("night_trips", round(random.uniform(0.1, 0.7) + 1.1 * old + 0.4 * frailty, 2))
    fill("takes_medicine", random.random() < 0.2 + 0.7 * old + frailty)
    fill("pace", round(max(random.gauss(1.12, 0.08) - 0.2 * old - 0.22 * frailty, 0.55), 2))
    fill("liveliness", round(random.uniform(0.85, 1.2) * (1 - 0.15 * frailty), 2))
    fill("shuts_doors", random.random() < (0.7 if housemates else 0.35))
    fill("restlessness", round(random.lognormvariate(0, 0.4), 2))
    return Persona(**facts)


def _around_night_shift(wakes: float, starts: float, hours: float) -> float:
    """The hour of getting up, moved if the shift would take the night's sleep."""
    if 1.5 <= starts <= 4:
        return starts - 1.2
    if starts < 1.5 or starts + hours > 24:
        return (starts + min(hours + 9, 23)) % 24  # An hour to get to bed, and eight asleep.
    return wakes


def _shift(work_hours: tuple[int, int]) -> int:
    return (work_hours[1] - work_hours[0]) % DAY


def _age(random: Random, occupation: str, housemates: list[Persona]) -> int:
    draw = random.random()
    by_occupation = {"retired": (66, 92), "student": (18, 27), "pupil": (11, 17)}
    low, high = by_occupation.get(occupation.lower(), (22, 64) if occupation else (20, 92))
    if housemates and not occupation:
        first = housemates[0].age
        are_parents = len(housemates) >= 2 and first >= 35
        middle = max(first - 28, 14) if are_parents else max(first, 23)
        low, high = middle - 4, min(middle + 4, 100)
    return round(low + draw * (high - low))


def _occupation(random: Random, age: int, works: str | None) -> str:
    adult = [name for name in _OCCUPATIONS if name not in ("retired", "pupil", "student")]
    options = ["pupil"] if age < 18 else ["student"] * 12 * (age < 26) + adult
    options = ["retired"] if age > 65 else options
    fitting = [name for name in options if works in (None, _OCCUPATIONS[name][0])]
    pool = fitting or [name for name in adult if _OCCUPATIONS[name][0] == works]
    return pool[int(random.random() * len(pool))]


def _time(hours: float) -> int:
    return round(hours * 60) * MINUTE % DAY
