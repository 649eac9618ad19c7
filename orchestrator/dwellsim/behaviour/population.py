"""Inventing residents: whatever a user leaves out of a persona is drawn to suit the rest.

Hours, outings and employment come from the time-use table. The other ranges are wide guesses,
chosen to take in what three real homes show: ARAS House A, the CASAS sample and Kasteren House A.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from dwellsim._base import yamlfile
from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.errors import InputError
from dwellsim._base.randomness import stream
from dwellsim.behaviour.occupations import Occupation, find_occupation, occupations
from dwellsim.behaviour.persona import ADULT, Persona, Shift
from dwellsim.behaviour.time_use import Group, quantile, time_use
from dwellsim.engine.script import MOST_RESIDENTS

_FRAILTY = {"good": 0.0, "fair": 0.4, "frail": 1.0}
_AGES = {"retired": (66, 92), "student": (18, 27), "pupil": (11, 17), "infant": (0, 4)}
_AGES |= {"baby": (0, 0), "toddler": (1, 3), "child": (5, 11)}
# The chance that a household keeps the door of such a room shut when nobody is in it.
_KEPT_SHUT = {"toilet": 0.4, "bathroom": 0.3, "storage": 0.4, "laundry": 0.3, "bedroom": 0.15}
_KEPT_SHUT |= {"office": 0.1, "kitchen": 0.05, "livingroom": 0.05}
_LATEST_FAMILY_DINNER = 18 * HOUR + 30 * MINUTE
_NIGHT_WORKERS = _SHIFT_WORKERS = 0.025  # Of those who go out to work.
# Some outings, cooking and housework find no time in a day, and the frail do less of each. These
# factors were fitted so that 1,500 invented adults' days have the diaries' mean minutes even so.
_OUTINGS, _COOKS, _HOUSEWORK = 1.55, 3.8, 1.25

Facts = dict[str, Any]


def invent_household(seed: int, given: int | Sequence[Persona]) -> tuple[Persona, ...]:
    """That many residents, or the given ones with whatever they leave out filled in."""
    outlines = [Persona()] * given if isinstance(given, int) else given
    if not 1 <= len(outlines) <= MOST_RESIDENTS:
        raise InputError(f"a home has 1 to {MOST_RESIDENTS} residents, not {len(outlines)}")
    ages = [outline.age for outline in outlines if "age" in outline.model_fields_set]
    people: list[Persona] = []
    for number, outline in enumerate(outlines):
        facts = yamlfile.given(outline)
        facts.setdefault("name", f"R{number + 1}")
        if any(person.name == facts["name"] for person in people):
            cause = f"two residents are named {facts['name']!r}"
            raise InputError(cause, key=("residents", number))
        # Each value is drawn even where it is given, so that giving one changes no other's draw.
        random = stream(seed, "persona", number)
        known = [*(person.age for person in people), *ages]
        facts.setdefault("age", _age(random, facts.get("occupation", ""), known, len(outlines)))
        _fill_in_health(random, facts)
        _fill_in_work(stream(seed, "work", number), facts)
        usual = time_use().group(facts["age"], facts["works"] != "no")
        if facts["age"] < ADULT and people:  # Children eat when the family does.
            facts.setdefault("lunch", people[0].lunch)
            facts.setdefault("dinner", min(people[0].dinner, _LATEST_FAMILY_DINNER))
        _fill_in_hours(random, facts, usual)
        if not facts.get("typical"):
            _fill_in_variety(random, facts, usual, is_described=bool(outline.model_fields_set))
            _fill_in_doors(stream(seed, "doors"), facts, len(outlines))
        people.append(Persona(**facts))
    return tuple(people)


def check_occupations(outlines: Sequence[Persona]) -> None:
    """Ask for the hours of an occupation that suggests none."""
    for number, person in enumerate(outlines):
        given = person.model_fields_set
        is_clear = {"work_hours", "shifts"} & given or ("works" in given and person.works == "no")
        if not is_clear and find_occupation(person.occupation) is None:
            raise InputError(
                f"the hours of the occupation {person.occupation[:60]!r} are not known; "
                'give `work_hours`, such as ["8:30", "17:00"], or `works: "no"`',
                key=("residents", number, "occupation"),
            )


def _age(random: Random, occupation: str, housemates: Sequence[int], size: int) -> int:
    draw = random.random()
    adults = [age for age in housemates if age >= ADULT]
    if occupation:
        low, high = _AGES.get(occupation.lower(), (22, 64))
    elif not adults:
        is_parent = bool(housemates)
        low = max(housemates, default=0) + 21 if is_parent else 20
        high = low + 18 if is_parent else 92 if size <= 2 else 58
    elif len(adults) >= 2 and 27 <= adults[0] <= 62:  # A couple's child.
        low, high = max(adults[0] - 42, 0), adults[0] - 24
    else:
        low, high = max(adults[0] - 4, 19), min(max(adults[0], 23) + 4, 100)
    return round(low + draw * (high - low))


def _oldness(age: int) -> float:
    """0 up to the age of 55, and 1 at 90."""
    return max(age - 55, 0) / 35


def _fill_in_health(random: Random, facts: Facts) -> None:
    fill, age = facts.setdefault, facts["age"]
    old, is_child = _oldness(age), age < ADULT
    weights = [1, 0, 0] if is_child else [1, 0.15 + old, old**2]
    frailty = _FRAILTY[fill("health", random.choices(list(_FRAILTY), weights)[0])]
    fill("lifestyle", random.choice(["homebody", "active", "sociable", "tidy"]))
    trips = random.gammavariate(1.5, (0.3 + 1.1 * old + 0.4 * frailty) / 1.5)
    fill("night_trips", round(min(trips, 5) * (0 if age < 3 else 0.3 if is_child else 1), 2))
    fill("takes_medicine", random.random() < 0.2 + 0.7 * old + frailty and not is_child)
    pace = random.gauss(1.12, 0.08) - 0.2 * old - 0.22 * frailty - 0.3 * (1 <= age < 4)
    fill("pace", round(max(pace, 0.55), 2))
    likes = {"nap": 3.0, "sleep_out_of_bed": 3.0, "exercise": 0.2} if frailty == 1 else {}
    likes |= {"bathe": 15.0} if 0 < age < 6 else {}
    likes |= {"nap": 8.0} if 0 < age < 4 else {}
    facts["likes"] = likes | facts.get("likes", {})


def _fill_in_work(random: Random, facts: Facts) -> None:
    fill, table, age = facts.setdefault, time_use(), facts["age"]
    start = quantile(table.shift_starts, random.random()) * MINUTE
    length = quantile(table.shift_minutes, random.random(), kept=0.8) * MINUTE
    days = random.choices([2, 3, 4, 5, 6], [2, 3, 3, 6, 0] if age >= 65 else [0, 1, 1, 8, 1])[0]
    earlier, later = random.gauss(0, 18 * MINUTE), random.gauss(0, 25 * MINUTE)
    if facts.get("shifts"):
        fill("work_hours", facts["shifts"][0])
    has_hours, is_named = "work_hours" in facts, "occupation" in facts
    start = facts["work_hours"][0] if has_hours else start
    name = fill("occupation", _occupation(random, facts, start, length))
    job = find_occupation(name) or _job("retired" if age > 66 else "office worker")
    fill("works", "away" if has_hours and job.works == "no" else job.works)
    shifts = [(begins - earlier, ends + later) for begins, ends in job.shifts]
    if not is_named and not job.rare and job.works == "away":
        shifts = [(start, start + length)]
    rounded = tuple((_time(begins), _time(ends)) for begins, ends in shifts)
    fill("work_hours", rounded[0] if rounded else Persona().work_hours)
    fill("shifts", rounded if len(rounded) > 1 and not has_hours else ())
    fill("work_days", 5 if is_named or has_hours or job.rare or facts.get("typical") else days)


def _job(name: str) -> Occupation:
    return next(job for job in occupations() if name in job.words)


def _occupation(random: Random, facts: Facts, start: float, length: float) -> str:
    """A name to suit what is known of someone, and the hours that they would work."""
    table, age, draw = time_use(), facts["age"], random.random()
    is_unfit = facts["health"] == "frail" or facts.get("dementia", "none") != "none"
    is_employed = random.random() < table.share_employed(age) and not is_unfit
    works = "home" if random.random() < table.working_at_home else "away"
    works = facts.get("works", works if is_employed or "work_hours" in facts else "no")
    if age < ADULT:
        return "infant" if age < 5 else "pupil"
    if works == "no":
        if age < 26 and draw < 0.6 and "works" not in facts:
            return "student"
        return "retired" if age >= 62 else "homemaker" if draw < 0.5 else "unemployed"
    if works == "away" and age < 65 and not {"work_hours", "typical"} & facts.keys():
        if draw < _NIGHT_WORKERS:
            return random.choice(["night nurse", "night porter"])
        if draw < _NIGHT_WORKERS + _SHIFT_WORKERS:
            return "shift worker"

    def misfit(job: Occupation) -> float:
        shift: Shift = job.shifts[0]
        error = abs(shift[0] - start) + abs((shift[1] - shift[0]) % DAY - length) / 2
        return error + 2 * HOUR * random.random()

    jobs = [job for job in occupations() if job.works == works and not job.rare]
    return min(jobs, key=misfit).words[0]


def _fill_in_hours(random: Random, facts: Facts, usual: Group) -> None:
    fill, age, draw = facts.setdefault, facts["age"], random.random
    frailty, works = _FRAILTY[facts["health"]], facts["works"] != "no"
    # The shares of the diaries' spread that are kept are assumed: no survey day repeats a person.
    free_day = quantile(usual.wakes, draw(), kept=0.9) * MINUTE
    night = (quantile(usual.night, draw(), kept=0.65) + 25 * frailty) * MINUTE
    getting_ready, lie_in = random.uniform(35, 100) * MINUTE, random.uniform(0, 30)
    if age < ADULT:  # Paediatric advice runs from 11.5 hours a night at one to 8.5 at seventeen.
        free_day = (6.5 + age / 8) * HOUR + (free_day - 7.5 * HOUR) / 5
        night = (11.7 - 0.19 * age) * HOUR + (night - 8.5 * HOUR) / 5
    wakes, starts = free_day, facts["work_hours"][0]
    if works and 1.5 * HOUR <= starts < 16 * HOUR and not facts["shifts"]:
        wakes = min(free_day, starts - getting_ready)
    if "bedtime" in facts and not works:
        wakes = (facts["bedtime"] + night) % DAY
    lie_in += (free_day - wakes) / MINUTE if works and "wakes" not in facts else 45 * works
    wakes = fill("wakes", _time(wakes))
    fill("bedtime", _time(wakes - night))
    fill("weekend_lie_in", round(min(lie_in, 180)))
    late = min(max(wakes - 8 * HOUR, 0), 4 * HOUR)  # Whoever gets up late eats late.
    lunch = fill("lunch", _time(quantile(usual.lunch, draw(), kept=0.6) * MINUTE + 0.8 * late))
    dinner = quantile(usual.dinner, draw(), kept=0.85) * MINUTE + 0.7 * late
    fill("dinner", _time(max(dinner, lunch + 4 * HOUR)))
    fill("irregularity", round(min(random.lognormvariate(0, 0.5), 3) * (15 if age < 12 else 40)))
    outings = usual.workday_outings if facts["works"] == "away" else usual.outings
    outings *= random.gammavariate(4, _OUTINGS / 4) * (1 - 0.4 * frailty)
    fill("outings", round(outings * (0.6 if facts["lifestyle"] == "homebody" else 1.1), 2))
    fill("outing_minutes", round(usual.outing.minutes * random.lognormvariate(0, 0.3)))


def _fill_in_variety(random: Random, facts: Facts, usual: Group, is_described: bool) -> None:
    """What a `typical` resident is left without."""
    fill, age, frailty = facts.setdefault, facts["age"], _FRAILTY[facts["health"]]

    def factor(spread: float, low: float, high: float, median: float = 1) -> float:
        return round(min(max(median * random.lognormvariate(0, spread), low), high), 2)

    def share(mean: float, most: float) -> float:
        return round(min(mean * random.gammavariate(0.7, 1 / 0.7), most), 3)

    goes_far = facts["outings"] > 0 and age >= ADULT and facts.get("dementia", "none") == "none"
    fill("nights_away", share(1.5 * usual.nights_away, 0.4) * goes_far * (1 - 0.8 * frailty))
    fill("evenings_out", share(0.1 if age < 40 else 0.03, 0.5) * goes_far * (1 - frailty))
    fill("bad_nights", share(0.07 + 0.1 * _oldness(age) + 0.08 * frailty, 0.7) * (age >= 12))
    fill("ill_days", share(0.015 + 0.04 * frailty, 0.2) * (age >= 12))
    fill("cooks", factor(1.3, 0, 30, _COOKS * (1 - 0.6 * frailty)))
    fitness = 1 - 0.6 * frailty - 0.25 * min(_oldness(age), 1)
    fill("housework", factor(0.5, 0, 3, _HOUSEWORK * fitness * (1 if age >= ADULT else 0.2)))
    fill("liveliness", factor(0.45, 0.2, 3, 1 - 0.25 * frailty))
    fill("fidgeting", factor(0.8, 0.1, 8))
    fill("restlessness", factor(0.7, 0.1, 8))
    fill("patience", factor(0.5, 0.3, 4, 0.6 if 0 < age < 8 else 1 + 0.6 * frailty))
    fill("leaves_open", share(0.15, 0.8))
    # Someone whom the user describes is expected in the bed that the home has for them.
    fill("sleeps_on_sofa", random.random() < 0.07 and age >= ADULT and not is_described)


def _fill_in_doors(random: Random, facts: Facts, size: int) -> None:
    """`random` is the same for the whole household, which agrees on these."""
    is_given = "shuts_doors" in facts
    weights = [3, 3, 4] if size == 1 else [5, 4, 1]
    facts.setdefault("shuts_doors", random.choices([True, "bathroom", False], weights)[0])
    keenness = random.choice([0, 1, 2])
    kept = [kind for kind, chance in _KEPT_SHUT.items() if random.random() < keenness * chance]
    facts.setdefault("keeps_shut", () if is_given else tuple(kept))


def _time(milliseconds: float) -> int:
    return round(milliseconds / MINUTE) * MINUTE % DAY
