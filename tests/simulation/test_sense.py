import pytest
from tests.sensors.stage import FLAT_FILE

import dwellsim
from dwellsim import Dataset
from dwellsim.simulation.config import load_config
from dwellsim.simulation.resense import sense

# Longer than a chunk, so that the stored trace is read in pieces.
RUN = {"home": FLAT_FILE, "days": 33, "residents": 2}


def same(first, second, name):
    return first.table(name).equals(second.table(name))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return dwellsim.generate(tmp_path_factory.mktemp("plain"), **RUN)


def test_with_nothing_changed_every_table_comes_out_the_same(eventful, tmp_path):
    again = sense(eventful, tmp_path)
    assert again.tables == eventful.tables and "incidents" in again.tables
    assert [name for name in again.tables if not same(again, eventful, name)] == []


@pytest.mark.parametrize(
    "keys",
    [
        {"layout": "corners", "motion": "radius"},
        {"sensor_kinds": ["presence", "power"], "faults": {"missed": 0.1, "pet": 5, "delay": 0.1}},
    ],
)
def test_it_gives_what_simulating_with_those_sensors_would(plain, tmp_path, keys):
    direct = dwellsim.generate(tmp_path / "direct", **RUN, **keys)
    sensed = sense(plain, tmp_path / "sensed", **keys)
    assert same(sensed, direct, "events") and same(sensed, direct, "sensors")
    assert not same(sensed, plain, "events") and same(sensed, plain, "positions")


def test_faults_can_be_taken_away_or_drawn_afresh(eventful, tmp_path, cli):
    (tmp_path / "sound.yaml").write_text("faults: {}")
    cli("sense", eventful.folder, "--config", tmp_path / "sound.yaml", "--out", tmp_path / "a")
    assert "faults" not in Dataset(tmp_path / "a").tables
    cli("sense", eventful.folder, "--seed", 1, "--out", tmp_path / "b")
    assert not same(Dataset(tmp_path / "b"), eventful, "faults")


def test_a_home_file_brings_its_sensors_if_it_is_the_same_home(eventful, tmp_path, cli):
    home = tmp_path / "home.yaml"
    home.write_text(FLAT_FILE.read_text() + "sensors: [{kind: pressure, object: bed}]")
    cli("sense", eventful.folder, "--home", home, "--out", tmp_path / "a")
    assert set(Dataset(tmp_path / "a").table("events")["kind"]) == {"pressure"}
    home.write_text(home.read_text().replace("[desk, bookshelf]", "[desk]"))
    result = cli("sense", eventful.folder, "--home", home, "--out", tmp_path / "b", exit_code=2)
    assert "not those of the dataset's home" in result.stderr


def test_what_would_need_simulating_again_is_refused(eventful, tmp_path, cli):
    (tmp_path / "c.yaml").write_text("motion: pir\ndays: 3")
    arguments = ("--config", tmp_path / "c.yaml", "--out", tmp_path / "a")
    assert (
        "line 2: unknown key 'days'"
        in cli("sense", eventful.folder, *arguments, exit_code=2).stderr
    )
    assert (
        "inside it"
        in cli("sense", eventful.folder, "--out", eventful.folder / "x", exit_code=2).stderr
    )


def test_a_fault_is_added_to_the_others_and_null_removes_one(eventful, tmp_path):
    (tmp_path / "c.yaml").write_text("faults: {missed: 0.1, dead: 0.5}")
    sensed = sense(eventful, tmp_path / "a", tmp_path / "c.yaml", faults={"pet": None, "delay": 1})
    faults = {name: keys for name, keys in sensed.manifest["config"]["faults"].items() if keys}
    assert faults.keys() == {"missed", "dead", "delay"}
    assert (faults["dead"]["per_day"], faults["dead"]["hours"]) == (0.5, 2)


def test_keywords_merge_into_a_config_file_in_the_same_way(tmp_path):
    (tmp_path / "c.yaml").write_text("faults: {missed: 0.1}\nrare_events: {fall: 0.1}")
    config = load_config(tmp_path / "c.yaml", faults={"pet": 3}, rare_events={"visitor": 0.2})
    assert config.faults.missed and config.faults.pet
    assert config.rare_events.fall and config.rare_events.visitor
    assert not load_config(tmp_path / "c.yaml", faults={}).faults


def test_other_kinds_keep_the_layout(tmp_path):
    corners = dwellsim.generate(tmp_path / "a", home=FLAT_FILE, days=1, layout="corners")
    sensed = sense(corners, tmp_path / "b", sensor_kinds=["motion"])
    assert len(sensed.table("sensors")) == (corners.table("sensors")["kind"] == "motion").sum()
