"""One episode gives ambient and wearable data on one clock."""

from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner

import dwellsim
from dwellsim import Simulation, generate_home
from dwellsim.cli import main
from dwellsim.engine.trace import SPAN, Posture
from dwellsim.wearable.animation import Animation
from dwellsim.wearable.body import Body
from dwellsim.wearable.imu import Device, G, record
from dwellsim.wearable.mount import PLACEMENTS
from dwellsim.wearable.resident import Wearer, move_plan, trace_around

SECOND = pd.Timedelta(seconds=1)


def run(folder, out, *options):
    return CliRunner().invoke(main, ["imu", "record", str(folder), "--out", str(out), *options])


def wear(dataset, *options):
    result = run(dataset.folder, out := dataset.folder.parent / "imu.parquet", "--ideal", *options)
    assert result.exit_code == 0, result.output
    table = pd.read_parquet(out).set_index("time")
    return table.assign(force=np.linalg.norm(table[["ax", "ay", "az"]], axis=1) / G)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """In a house of two storeys, someone sits, goes up to bed, comes down and falls."""
    simulation = Simulation(generate_home(1, bedrooms=4))
    simulation.add_sensor("pressure", object="sofa", name="mat")
    for place, step in {"sofa": ["sit", "sofa"], "bed": ["lie", "bed"], "fridge": ["fall"]}.items():
        simulation.do("walk", place)
        simulation.do(*step)
        simulation.wait(20)
    return simulation.save(tmp_path_factory.mktemp("home") / "data")


def test_the_phone_tips_over_as_the_mat_fires_and_back_as_it_stops(dataset):
    events = dataset.table("events")
    on, off = events[events.sensor == "mat"].time
    upright = -wear(dataset).ay / G
    assert upright[on - 2.5 * SECOND : on - 1.5 * SECOND].mean() > 0.85
    assert upright[on + 0.5 * SECOND : off - SECOND].mean() < 0.6
    assert upright[off + 1.5 * SECOND : off + 2.5 * SECOND].mean() > 0.85


def test_a_fall_is_the_greatest_shock_and_comes_when_the_trace_says(dataset):
    positions = dataset.table("positions")
    fell = positions[positions.posture == "fallen"].time.min()
    force = wear(dataset, "--placement", "belt").force
    assert force.max() > 2
    assert abs(force.idxmax() - fell) < 0.1 * SECOND


def test_steps_show_while_walking_and_on_the_stairs(dataset):
    table = wear(dataset, "--placement", "belt")
    shaking = (table.force - 1).abs().groupby(table.move.astype(str)).median()
    assert shaking[["walking", "upstairs", "downstairs"]].min() > 0.04
    assert shaking[["sitting", "lying"]].max() < 0.01


def test_labels_join_to_the_steps_table(dataset):
    table, steps = wear(dataset), dataset.table("steps").set_index("step")
    lying = steps[steps.verb == "lie"].iloc[0]
    assert set(table[lying.start : lying.end - SECOND / 100].step) == {lying.name}


def test_a_window_holds_the_same_samples_as_the_whole(dataset):
    whole = wear(dataset)
    start, end = whole.index[0].ceil("s") + 20 * SECOND, whole.index[0].ceil("s") + 50 * SECOND
    part = wear(dataset, "--start", str(start), "--end", str(end))
    assert len(part) == 30 * 50
    np.testing.assert_allclose(part.force, whole.force[part.index], atol=1e-4)


def test_turning_right_is_a_negative_rate_about_up():
    spans = np.zeros(2, SPAN)
    spans["start"], spans["end"], spans["heading"] = (0, 5000), (5000, 10000), (330, 60)
    spans["posture"] = Posture.STANDING
    readings = record(
        Animation(Body(), move_plan(spans, np.full(2, "none"), 0)),
        PLACEMENTS["belt"],
        Device.ideal(),
    )
    assert np.degrees(readings.values[:, 4].sum() / 50) == pytest.approx(-90, abs=10)


def test_csv_has_no_rows_for_time_away(tmp_path):
    simulation = Simulation(generate_home(1))
    simulation.run("[walk] <fridge>\n[walk] <outside>")
    simulation.wait(60)
    positions = simulation.save(tmp_path / "data").table("positions")
    assert run(tmp_path / "data", tmp_path / "imu.csv").exit_code == 0
    table = pd.read_csv(tmp_path / "imu.csv", parse_dates=["time"])
    left = positions[~positions.at_home].time.min()
    assert left - SECOND / 50 <= table.time.max() < left


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--resident", "R7"], "unknown resident"),
        (["--episode", "3"], "has no episode 3"),
        (["--start", "2030-01-01"], "which runs from 2024-01-01"),
    ],
)
def test_bad_input_exits_with_2(dataset, tmp_path, options, message):
    result = run(dataset.folder, tmp_path / "a.csv", *options)
    assert result.exit_code == 2
    assert message in result.output


def test_it_will_not_write_into_the_dataset(dataset):
    assert run(dataset.folder, dataset.folder / "events" / "imu.csv").exit_code == 2
    assert not (dataset.folder / "events" / "imu.csv").exists()


def test_an_hour_of_a_long_episode_needs_only_its_own_spans(tmp_path):
    data = dwellsim.generate(out=tmp_path / "data", homes=1, residents=1, days=5)
    episode, hour = data.episode(0), (datetime(2024, 1, 3, 19), datetime(2024, 1, 3, 19, 20))
    whole, near = data.trace(0), trace_around(data, episode, *hour)
    assert len(near.spans) < len(whole.spans) / 3
    signals = [
        pa.concat_tables(Wearer(episode, trace).tables(PLACEMENTS["watch"], Device(), 0, *hour))
        for trace in (whole, near)
    ]
    assert len(signals[0]) > 1000
    np.testing.assert_allclose(signals[0]["ax"], signals[1]["ax"], atol=1e-3)


def test_the_activity_in_a_home_sets_what_the_hands_do(dataset):
    episode, trace = dataset.episode(0), dataset.trace(0)

    def shaking(activity):
        renamed = replace(trace, activity_names=(activity,) * len(trace.activity_names))
        parts = Wearer(episode, renamed).tables(PLACEMENTS["watch"], Device())
        table = pa.concat_tables(parts).to_pandas()
        return table[table.move == "sitting"].gx.abs().median()

    assert shaking("brush_teeth") > 10 * shaking("nap")
