import json
from pathlib import Path

import numpy as np
import pytest
import yaml
from tests.sensors.stage import FLAT, FLAT_FILE

from dwellsim import generate_home, load_home
from dwellsim.har.description import describe
from dwellsim.har.placement.candidates import candidates
from dwellsim.har.placement.search import _search, place
from dwellsim.sensors.settings import STANDARD_KINDS, SensorEntry, add_sensors, sensor_for


def test_the_sensor_goes_where_the_activity_is():
    placement = place(FLAT_FILE, 1, "Watch TV", kinds=["device", "Door"])
    assert placement.sensors[0].object == "tv"
    assert placement.macro_f1[0] < 60 and placement.by_class["watch_tv"] > 85


def test_a_layout_that_leaves_the_front_door_unwatched_is_pointed_out(caplog):
    home = add_sensors(FLAT, [SensorEntry(kind="pressure", object="bed")])
    place(home, 1, kinds="remote")
    assert "No sensor is on the front door, which" in caplog.text


def test_a_swap_undoes_a_first_choice_that_others_make_needless():
    sees = [{1, 2, 3, 4}, {1, 2, 5}, {3, 4, 6}, {5}, {6}]

    def score(own):
        return len({spot for n in own for spot in sees[n]})

    chosen = _search(score, lambda own, more: np.array([score([*own, n]) for n in more]), 5, 2, 0)
    assert sorted(chosen) == [1, 2]


@pytest.mark.parametrize("seed", range(6))
def test_every_candidate_can_be_installed(seed):
    home = generate_home(seed)
    sensors = [sensor_for(home, entry) for entry in candidates(home, [*STANDARD_KINDS, "item"])]
    assert {s.room for s in sensors if s.kind == "motion"} == {room.name for room in home.rooms}


def test_the_file_holds_the_same_home_with_the_sensors_chosen(tmp_path, cli):
    source, out = tmp_path / "flat.yaml", tmp_path / "placed.yaml"
    source.write_text(FLAT_FILE.read_text() + "sensors: [{kind: pressure, object: bed}]")
    arguments = ("--home", source, "--budget", 2, "--kinds", "door", "--out", out, "--json")
    result, home = json.loads(cli("place", *arguments).stdout), load_home(out)
    assert (home.rooms, home.objects) == (FLAT.rooms, FLAT.objects)
    assert (
        [s.name for s in home.sensors] == [s["name"] for s in result["sensors"]] == ["D001", "D002"]
    )
    assert result["macro_f1"][2] > result["macro_f1"][0]
    assert "D002" in (tmp_path / "placed.svg").read_text()


def test_a_floor_plan_in_json_is_not_taken_for_a_graph(tmp_path, cli):
    source, out = tmp_path / "flat.json", tmp_path / "placed.yaml"
    source.write_text(json.dumps(yaml.safe_load(FLAT_FILE.read_text())))
    cli("place", "--home", source, "--budget", 1, "--kinds", "remote", "--out", out)
    assert load_home(out).rooms == FLAT.rooms


def test_a_virtualhome_apartment_gets_a_home_file_that_can_be_added_to(shared_data, tmp_path, cli):
    graph = shared_data / "virtualhome" / "apartments" / "scene1.json.xz"
    first, second = tmp_path / "first.yaml", tmp_path / "more" / "second.yaml"
    options = ("--budget", 1, "--keep", "--residents", 2, "--kinds")
    cli("place", "--home", graph, "--out", first, *options, "remote")
    cli("place", "--home", first, "--out", second, *options, "proximity")
    assert [sensor.kind for sensor in load_home(second).sensors] == ["remote", "proximity"]
    assert describe(second).names == ["R1", "R2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--budget", 0], "from 1 to 40"),
        (["--budget", 30, "--kinds", "remote"], "only 1 place"),
        (["--budget", 1, "--kinds", "humidity"], "reports numbers"),
        (["--budget", 1, "--activities", "cookin"], "did you mean 'cooking'"),
        (["--budget", 1, "--activities", "washing,shower"], "overlap"),
        (["--budget", 1, "--activities", "go_upstairs", "--kinds", "door"], "too rare"),
        (["--budget", 1, "--out", "mine.yaml"], "already exists"),
    ],
)
def test_what_cannot_be_done_is_refused(tmp_path, monkeypatch, cli, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("mine.yaml").write_text("# Mine")
    out = [] if "--out" in arguments else ["--out", "new.yaml"]
    result = cli("place", "--home", FLAT_FILE, *out, *arguments, exit_code=2)
    assert message in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["# Mine"]
