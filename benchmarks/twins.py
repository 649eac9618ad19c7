"""How well twins match homes: python benchmarks/twins.py residents | simulated | real | untimed

`residents` counts the people in simulated homes. `simulated` scores trees in simulated homes with
data from their twins. `real` fits a twin to the first 15 days of each public home in
../shared/data/homes, and compares 30 simulated days with the days after those. `untimed` gives the
events a day of Kyoto7's twin.
"""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import pandas as pd

import dwellsim
from dwellsim.evaluation.report import statistics_table
from dwellsim.recording import ACTIVE_VALUES, Recording
from dwellsim.twin.firings import Firings
from dwellsim.twin.residents import count_residents
from dwellsim.twin.rooms import find_rooms
from dwellsim.twin.table import usable_sensors

_FITTED_DAYS, _SIMULATED_DAYS = 15, 30
_HOME_DAYS = 28


@click.group(help=__doc__)
def main() -> None:
    logging.disable(logging.WARNING)


@main.command()
@click.option("--homes", default=100, show_default=True)
def residents(homes: int) -> None:
    """One or two residents for 14 days; a pet in a quarter; three layouts of sensors."""
    rows = []
    for number in range(homes):
        keys: dict[str, Any] = {"layout": ("dense", "corners", "consumer")[number % 3]}
        keys |= {"faults": {"pet": {}}} if number % 8 < 2 else {}
        people = 1 + number % 2
        dataset = dwellsim.simulate(residents=people, days=14, seed=5000 + number, **keys)
        timed = next(dataset.recordings()).unlabelled()
        for times, recording in (("with times", timed), ("without", _without_times(timed))):
            checked = dwellsim.check(recording)
            sensors = usable_sensors(checked.mended.sensors, checked.mended.events)[0]
            firings = Firings.of(checked, sensors)
            count, _ = count_residents(find_rooms(sensors, firings), firings, checked.mended)
            rows.append((times, keys["layout"], count == people))
    table = pd.DataFrame(rows, columns=["times", "layout", "right"])
    for groups in (["times"], ["times", "layout"]):
        click.echo((100 * table.groupby(groups).mean(numeric_only=True)).round())


@main.command()
@click.option("--homes", default=6, show_default=True)
def simulated(homes: int) -> None:
    """Four weeks in homes whose tables name only rooms; a pet in a third, a couple in a third."""
    scores = []
    for number in range(homes):
        people, labels = 1 + (number % 3 == 2), ("milan", "aruba")[number % 2]
        keys: dict[str, Any] = {"faults": {"pet": {}}} if number % 3 == 1 else {}
        keys |= {"residents": [{"occupation": "retired"}] * people, "sensor_kinds": ["motion"]}
        keys |= {"layout": "dense", "sensors": [{"kind": "door", "object": "front door"}]}
        dataset = dwellsim.simulate(
            days=_HOME_DAYS, seed=6000 + number, bedrooms=1 + number % 3, **keys
        )
        timed = next(dataset.recordings(labels))
        timed = replace(timed, sensors=timed.sensors.assign(place=""))
        both = timed, _without_times(timed)
        scores.append([n for own in both for n in _scores(own, people, labels)])
    columns = pd.MultiIndex.from_product([["with times", "without"], ["trees", "rate"]])
    table = pd.DataFrame(scores, columns=columns)
    click.echo(pd.concat([table, table.agg(["mean"])]).round(1))


def _without_times(recording: Recording) -> Recording:
    return replace(recording, events=recording.events.assign(time=pd.NaT))


def _scores(recording: Recording, people: int, labels: str) -> tuple[float, float]:
    """The macro-F1 of trees, and the twin's events a day over the home's."""
    twin = dwellsim.fit_twin(recording.unlabelled(), residents=people)
    dataset = dwellsim.simulate(home=twin.home, residents=twin.residents, homes=12, days=7)
    options: dict[str, Any] = {"models": "trees", "data": "real", "budgets": "none", "seeds": 1}
    evaluation = dwellsim.evaluate(
        recording, labels=labels, synthetic=dataset, min_segments=12, workers=1, **options
    )
    rate = dataset.count("events") / (12 * 7) / (len(recording.events) / _HOME_DAYS)
    return float(evaluation.results[0]["macro_f1"]), rate


@main.command()
@click.argument("names", nargs=-1)
@click.option("--data", type=Path, default=Path(__file__).parents[2] / "shared/data/homes")
def real(names: tuple[str, ...], data: Path) -> None:
    for name in names or ("casas_al", "aras_b", "kasteren_a"):
        recording = dwellsim.read_recording(data / name)
        time = recording.events["time"]
        is_early = (time < time.min().normalize() + pd.Timedelta(days=_FITTED_DAYS)).to_numpy()
        early, late = recording.select(is_early), recording.select(~is_early)
        twin = dwellsim.fit_twin(early, residents=recording.activities["resident"].nunique())
        dataset = dwellsim.simulate(home=twin.home, residents=twin.residents, days=_SIMULATED_DAYS)
        comparison = dwellsim.compare(late, dataset, labels="adl")
        ratios = (
            (_rates(next(dataset.recordings())) / _rates(early))
            .reindex(_rates(early).index)
            .fillna(0)
        )
        click.echo(
            f"## {name}: AUC {comparison.auc}\n\n{statistics_table(comparison.statistics)}\n"
        )
        click.echo(f"Firings a day, twin over real: {ratios.round(2).to_dict()}\n")


@main.command()
@click.option("--data", type=Path, default=Path(__file__).parents[2] / "shared/data/ambient")
def untimed(data: Path) -> None:
    twin = dwellsim.fit_twin(data / "kyoto7", residents=2)
    dataset = dwellsim.simulate(home=twin.home, residents=twin.residents, homes=12, days=7)
    click.echo(f"{dataset.count('events') / (12 * 7):,.0f} events a day")


def _rates(recording: Recording) -> pd.Series:
    events = recording.events
    fired = events["sensor"][events["value"].isin(ACTIVE_VALUES)].astype(str)
    return fired.value_counts() / events["time"].dt.normalize().nunique()


if __name__ == "__main__":
    main()
