"""Derive the planner's table, behaviour/time_use.yaml, from time-use diaries.

    python benchmarks/derive_time_use.py DIARIES.csv.xz > time_use.yaml

The diaries are those of the American Time Use Survey, one row for each episode, with the columns
diary, age, employed, weight, start_minute, end_minute, activity and at_home. A diary runs from
04:00 to 04:00. Every figure is weighted, and only adults count.
"""

import sys

import numpy as np
import pandas as pd
import yaml

HEADER = """\
# How adults spend their days. Made by benchmarks/derive_time_use.py: do not edit it by hand.
# Source: U.S. Bureau of Labor Statistics, American Time Use Survey, 2014 microdata files
# (public domain), {count:,} diaries. A list holds the quantiles at 2.5%, 7.5%, ... 97.5%.
"""
LEVELS = (np.arange(20) + 0.5) / 20
FIRST, LAST = 240, 1680  # The minutes at which a diary starts and ends.
# For each meal: the minutes in which eating counts as it, and those for which one must be at home.
MEALS = {
    "breakfast": ((FIRST, 630), (FIRST, FIRST + 1)),
    "lunch": ((630, 930), (690, 840)),
    "dinner": ((930, 1380), (1050, 1230)),
}
CHORES = ("housework", "care", "errands", "other")
WORKDAY = 120  # The fewest minutes of work that make one.


def quantiles(values: pd.Series, weights: pd.Series, digits: int = 0) -> list[float]:
    values = values.dropna().sort_values()
    found = np.quantile(values, LEVELS, weights=weights[values.index], method="inverted_cdf")
    return [round(float(value), digits or None) for value in found]


def mean(values: pd.Series, weights: pd.Series) -> float:
    values = values.dropna()
    return round(float(np.average(values, weights=weights[values.index])), 3)


def lognormal(minutes: pd.Series, weights: pd.Series) -> dict[str, float]:
    """The median, and the spread of the logarithm that then gives the observed mean."""
    median = float(np.mean(quantiles(minutes, weights, 1)[9:11]))
    spread = np.sqrt(2 * max(np.log(mean(minutes, weights) / median), 0.08))
    return {"minutes": round(median), "spread": round(float(spread), 2)}


def runs(rows: pd.DataFrame, gap: int = 0) -> pd.DataFrame:
    """Join each diary's episodes that follow on within `gap` minutes."""
    is_new = (rows.diary != rows.diary.shift()) | (rows.start - rows.end.shift() > gap)
    joined = rows.groupby(is_new.cumsum()).agg(
        diary=("diary", "first"),
        start=("start", "first"),
        end=("end", "last"),
        work=("work", "sum"),
    )
    return joined.assign(minutes=joined.end - joined.start).set_index("diary")


def total(rows: pd.DataFrame, people: pd.DataFrame) -> pd.Series:
    return rows.groupby("diary").minutes.sum().reindex(people.index, fill_value=0)


def describe_days(rows: pd.DataFrame, days: pd.DataFrame, absences: pd.DataFrame) -> pd.DataFrame:
    """Add each diary's times and totals. Those that it does not show are NaN."""
    home = rows[rows.at_home == 1]
    sleeps = runs(home[home.activity == "sleep"], gap=60)
    days["wakes"] = sleeps[sleeps.start < FIRST + 60].end.groupby("diary").first()
    days["bedtime"] = sleeps[sleeps.end > LAST - 60].start.groupby("diary").last()
    days["night"] = (1440 - (days.bedtime - days.wakes)).where(days.bedtime > days.wakes)
    naps = sleeps[(sleeps.start >= FIRST + 60) & (sleeps.end <= LAST - 60)]
    days["nap"] = total(naps, days).where(days.night.notna())
    slept_out = rows[(rows.at_home == 0) & (rows.activity == "sleep") & (rows.start == FIRST)]
    days["slept_out"] = days.index.isin(slept_out.diary)
    days["at_work"] = days.index.isin(absences.index[absences.work >= WORKDAY])
    days["home_work"] = total(home[home.activity == "work_study"], days)
    days["chores"] = total(home[home.activity.isin(CHORES)], days).where(~days.slept_out)
    for meal, ((opens, closes), (early, late)) in MEALS.items():
        out = absences.index[(absences.start < late) & (absences.end > early)]
        within = home[home.start.between(opens, closes, "left")]
        eating = within[within.activity == "eat"]
        days[meal] = eating.groupby("diary").start.first()
        days[f"eat_{meal}"] = total(eating, days).where(~days.index.isin(out))
        cooking = total(within[within.activity == "cook"], days)
        days[f"cook_{meal}"] = cooking.where(days[f"eat_{meal}"] > 0)
    return days


def describe_group(days: pd.DataFrame, outings: pd.DataFrame) -> dict[str, object]:
    weight, free = days.weight, days[~days.at_work]
    outings = outings.join(days[["wakes", "bedtime", "weight"]], how="inner").dropna()
    counts = outings.groupby("diary").size().reindex(days.index, fill_value=0)
    counts = counts.where(days.night.notna())
    outings = outings.reset_index()
    middle = (outings.start + outings.end) / 2
    through_day = (middle - outings.wakes) / (outings.bedtime - outings.wakes)
    meals = [f"{step}_{meal}" for meal in MEALS for step in ("eat", "cook")]
    return {
        "wakes": quantiles(free.wakes, weight),
        "night": quantiles(days.night, weight),
        "lunch": quantiles(days.lunch, weight),
        "dinner": quantiles(days.dinner, weight),
        "nights_away": mean(days.slept_out, weight),
        "outings": mean(counts[~days.at_work], weight),
        "workday_outings": mean(counts[days.at_work], weight),
        "outing": lognormal(outings.minutes, outings.weight),
        "outing_middle": quantiles(through_day.clip(0, 1), outings.weight, 2),
        "chores": quantiles(free.chores, weight),
        "workday_chores": quantiles(days.chores[days.at_work], weight),
        "desk_work": round(mean(days.home_work, weight)),
        "chances": {name: mean(days[name].dropna() > 0, weight) for name in meals},
        "per_day": {"nap": mean(days.nap.dropna() > 0, weight)},
    }


def derive(rows: pd.DataFrame) -> dict[str, object]:
    rows = rows[rows.age >= 18].rename(columns={"start_minute": "start", "end_minute": "end"})
    rows["minutes"] = rows.end - rows.start
    rows["work"] = rows.minutes * (rows.activity == "work_study")
    absences = runs(rows[rows.at_home == 0])
    days = rows.groupby("diary")[["age", "employed", "weight"]].first()
    days, weight = describe_days(rows, days, absences), days.weight
    outings = absences[(absences.work < WORKDAY) & (absences.start > FIRST) & (absences.end < LAST)]
    group = np.where(days.age >= 65, "older", np.where(days.employed, "employed", "other"))
    shifts = absences[(absences.work >= WORKDAY) & (absences.start > FIRST)].join(weight)
    shifts = shifts[~shifts.index.duplicated()]
    workers = days[(days.employed == 1) & (days.at_work | (days.home_work >= 2 * WORKDAY))]
    lengths = [f"{step}_{meal}" for step in ("cook", "eat") for meal in MEALS] + ["nap"]
    bands = days.groupby((days.age // 5 * 5).clip(20))
    return {
        "lengths": {name: lognormal(days[name][days[name] > 0], weight) for name in lengths},
        "employed_from_age": {int(age): mean(band.employed, weight) for age, band in bands},
        "working_at_home": mean(~workers.at_work, weight),
        "shift_starts": quantiles(shifts.start % 1440, weight),
        # A shift that runs past the end of its diary has no known length.
        "shift_minutes": quantiles(shifts.minutes[shifts.end < LAST], weight),
        "groups": {name: describe_group(own, outings) for name, own in days.groupby(group)},
    }


if __name__ == "__main__":
    diaries = pd.read_csv(sys.argv[1])
    print(HEADER.format(count=diaries.diary[diaries.age >= 18].nunique()), end="")
    print(
        yaml.safe_dump(derive(diaries), default_flow_style=None, sort_keys=False, width=200), end=""
    )
