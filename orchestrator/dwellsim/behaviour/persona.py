"""Who a resident is, and the habits that they keep from day to day."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer

from dwellsim._base.clock import DAY, HOUR, MINUTE, clock_text, time_of_day
from dwellsim._base.errors import unknown
from dwellsim._base.yamlfile import Section, Share
from dwellsim.home.catalogue import catalogue

ADULT = 18
LEFT_ALONE = 12  # The age from which a child stays at home, or goes out, without an adult.

TimeOfDay = Annotated[
    int,
    BeforeValidator(lambda value: time_of_day(value) if isinstance(value, str) else value),
    Field(ge=0, le=DAY),
    PlainSerializer(clock_text, when_used="json"),
]
Shift = tuple[TimeOfDay, TimeOfDay]
Health = Literal["good", "fair", "frail"]
Lifestyle = Literal["homebody", "active", "sociable", "tidy"]
_TimeFactor = Annotated[float, Field(ge=0.1, le=5)]
_Factor = Annotated[float, Field(ge=0, le=100)]


def _room_type(word: str) -> str:
    if (kind := catalogue().room_kind(word)) is None:
        raise ValueError(unknown("room type", word, catalogue().rooms))
    return kind


class Persona(Section):
    """What is known of a resident: their age, health, hours and habits.

    Every key is optional, and whatever is left out is invented to suit the rest. The keys are those
    of an entry under `residents:` in a config, which docs/residents.md describes.

    Example:
        >>> ada = dwellsim.Persona(name="Ada", age=84, health="frail", wakes="6:30")
        >>> dataset = dwellsim.simulate(residents=[ada], days=1)
        >>> dataset.episode(0).people[0].name
        'Ada'
    """

    name: str = Field(default="R1", min_length=1, max_length=60)
    age: int = Field(default=40, ge=0, le=110)
    occupation: str = "retired"
    health: Health = "good"
    dementia: Literal["none", "mild", "moderate", "severe"] = "none"
    lifestyle: Lifestyle = "homebody"
    description: str | None = Field(default=None, max_length=2000)  # For the LLM planner.

    works: Literal["no", "home", "away"] = "no"
    work_hours: Shift = (9 * HOUR, 17 * HOUR)
    shifts: tuple[Shift, ...] = Field(default=(), max_length=12)  # Worked in turn, a week each.
    work_days: int = Field(default=5, ge=0, le=7)  # Counted from Monday.
    wakes: TimeOfDay = 7 * HOUR
    bedtime: TimeOfDay = 23 * HOUR
    lunch: TimeOfDay = 12 * HOUR + 30 * MINUTE
    dinner: TimeOfDay = 18 * HOUR + 30 * MINUTE  # The first resident's sets the household's.
    weekend_lie_in: float = Field(default=45, ge=0, le=300)  # Minutes.
    irregularity: float = Field(default=25, ge=0, le=180)  # Minutes by which times vary.
    outings: float = Field(default=1.2, ge=0, le=10)  # A day, apart from work.
    outing_minutes: float = Field(default=80, ge=5, le=720)
    night_trips: float = Field(default=0.7, ge=0, le=10)
    # These four are shares of all nights or days.
    nights_away: float = Field(default=0, ge=0, le=0.7)
    evenings_out: Share = 0
    bad_nights: Share = 0
    ill_days: Share = 0
    cooks: _Factor = 1  # Scales the odds that a meal is cooked.
    housework: float = Field(default=0.3, ge=0, le=5)  # Scales the time that diaries give to it.
    takes_medicine: bool = False
    pace: float = Field(default=1.0, ge=0.2, le=2.5)  # Metres a second, indoors.
    liveliness: float = Field(default=1.0, ge=0.05, le=10)  # Scales the small movements.
    restlessness: float = Field(default=1.0, ge=0.05, le=20)  # Scales them further in sleep.
    fidgeting: float = Field(default=1.0, ge=0.05, le=20)  # Scales them further on a seat.
    patience: float = Field(default=1.0, ge=0.1, le=10)  # Scales how long pastimes last.
    shuts_doors: bool | Literal["bathroom"] = False  # True is also the bedroom's at night.
    # Types of room whose door they shut even when it is empty.
    keeps_shut: tuple[Annotated[str, AfterValidator(_room_type)], ...] = Field(
        default=(), max_length=20
    )
    leaves_open: Share = 0  # Of the cupboards: those that they often do not shut.
    sleeps_on_sofa: bool = False
    # How often their pet roams. Each day draws one of these.
    pet_roams: tuple[_Factor, ...] = Field(default=(), max_length=20)
    # For someone of whom little is known: average habits, and every activity now and then.
    typical: bool = False
    bedroom: str | None = None
    likes: dict[str, _Factor] = Field(default={})  # Scales how often each activity is done.
    haunts: dict[str, _Factor] = Field(default={})  # Scales how often each room is chosen.
    seats: dict[str, _Factor] = Field(default={})  # As `haunts`, but for pastimes.
    lingers: dict[str, _TimeFactor] = Field(default={})  # Scales how long tasks in each room take.
    places: dict[str, str] = Field(default={})  # The room in which an activity is always done.


def time_awake(person: Persona) -> int:
    """From their usual getting up to their usual bedtime."""
    return (person.bedtime - person.wakes) % DAY


def check_times(person: Persona) -> Persona:
    """Refuse times that contradict each other: most often 6:30 typed for the evening."""
    given, hint = person.model_fields_set, "times are on the 24-hour clock, or end in am or pm"
    if person.typical:  # A twin's times are measured one by one, and need not agree.
        return person
    if {"bedtime", "wakes"} <= given:
        if not 7 * HOUR <= (awake := time_awake(person)) <= 23 * HOUR:
            raise ValueError(f"`wakes` to `bedtime` is a day of {awake / HOUR:.3g} hours; {hint}")
    elif 5 * HOUR <= person.bedtime < 16 * HOUR:
        raise ValueError(f"a `bedtime` of {clock_text(person.bedtime)} needs `wakes` too; {hint}")
    for meal, time in (("lunch", person.lunch), ("dinner", person.dinner)):
        if time < min(person.wakes + 3 * HOUR, 10 * HOUR):
            raise ValueError(f"`{meal}` at {clock_text(time)} is too early in the day; {hint}")
    for key, shifts in (("work_hours", [person.work_hours]), ("shifts", person.shifts)):
        for length in map(_shift, shifts):
            if not 0 < length <= 16 * HOUR:
                raise ValueError(f"`{key}` make a shift of {length / HOUR:.3g} hours; {hint}")
    starts, shift = person.work_hours[0], _shift(person.work_hours)
    is_overslept = 1.5 * HOUR < (person.wakes - starts) % DAY < shift
    if is_overslept and {"wakes", "work_hours"} <= given:
        raise ValueError(f"`wakes` at {clock_text(person.wakes)} falls within `work_hours`")
    return person


def _shift(work_hours: Shift) -> int:
    return (work_hours[1] - work_hours[0]) % DAY
