from itertools import islice

import pytest
from tests.sensors.stage import FLAT

import dwellsim
from dwellsim.simulation.episode import simulate_episode


@pytest.mark.parametrize(
    "keys",
    [
        {"homes": 2, "faults": {"missed": 0.1}, "rare_events": {"fall": 1}},
        {"home": FLAT, "residents": [dwellsim.Persona(age=80)], "sweep": {"seed": [1, 2]}},
    ],
)
def test_simulating_in_memory_gives_the_rows_that_generate_writes(tmp_path, keys):
    written = dwellsim.generate(tmp_path, days=1, workers=1, **keys)
    held = dwellsim.simulate(days=1, **keys)
    assert held.tables == written.tables
    assert [name for name in held.tables if not held.table(name).equals(written.table(name))] == []


def test_a_stream_goes_on_with_the_homes_of_a_larger_run():
    _, second = islice(dwellsim.stream_homes(homes=2, days=1), 2)
    whole = dwellsim.simulate(homes=4, days=1)
    assert second.episodes == [2, 3]
    assert second.table("events", 3).equals(whole.table("events", 3))


def test_a_stream_refuses_bad_settings_before_it_is_read():
    with pytest.raises(dwellsim.InputError, match="days"):
        dwellsim.stream_homes(days=0)


def test_an_episode_as_arrays_has_the_events_of_its_table():
    dataset = dwellsim.simulate(days=2)
    episode = dataset.episode(0)
    events = simulate_episode(episode.home, 1, 2, episode.seed).events
    times = dataset.table("events")["time"].to_numpy("datetime64[ms]").astype(int)
    assert (events["time"] + episode.midnight).tolist() == times.tolist()
