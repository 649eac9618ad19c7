"""Mistakes that only the planner or the file system can see."""

import pytest
from click.testing import CliRunner

import dwellsim
from dwellsim.cli import main

PLAN = """\
rooms:
  studio: {at: [0, 0], size: [6, 5]}
  bathroom: {at: [6, 0], size: [2, 3]}
doors: [[studio, bathroom]]
"""


def refusal(tmp_path, *arguments, out="out"):
    words = ["generate", "--days", "1", "--out", tmp_path / out, *arguments]
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == 2
    return result.output


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("likes: {wach_tv: 2}", "resident R2: unknown activity 'wach_tv'; did you mean"),
        ("name: R1", "two residents are named 'R1'"),
        ("bedroom: bathroom", "R2's bedroom, 'bathroom', has no bed"),
    ],
)
def test_a_resident_is_blamed_in_whichever_file_describes_them(tmp_path, saved, keys, cause):
    residents = f"residents:\n- {{age: 70}}\n- {{{keys}}}\n- {{age: 30}}\n"
    home, config = saved(PLAN + residents, "home.yaml"), saved(residents, "config.yaml")
    assert f"home.yaml, line 7: {cause}" in refusal(tmp_path, "--home", home)
    assert f"config.yaml, line 3: {cause}" in refusal(tmp_path, "--config", config)


def test_a_sensor_in_a_room_that_an_invented_home_lacks(tmp_path, saved):
    rooms = ["bathroom", "bathroom", "atic", "bathroom"]
    config = saved("sensors:\n" + "".join(f"- {{kind: motion, room: {r}}}\n" for r in rooms))
    with pytest.raises(dwellsim.InputError, match=r"file\.yaml, line 4: unknown room 'atic'"):
        dwellsim.generate(tmp_path / "out", config, days=1, workers=1)


def test_a_home_without_a_bed_is_named(tmp_path, saved):
    home = saved("rooms: {kitchen: {at: [0, 0], size: [6, 5]}}")
    assert "file.yaml: the home 'file' has no bed" in refusal(tmp_path, "--home", home)


def test_a_file_is_not_blamed_for_what_it_does_not_say(tmp_path, saved):
    config = saved("seed: 1")
    with pytest.raises(dwellsim.InputError, match=r"^two residents"):
        dwellsim.generate(tmp_path / "out", config, residents=[{}, {"name": "R1"}], workers=1)
    assert "file.yaml" not in refusal(tmp_path, "--config", config, "--workers", "0")


def test_an_out_beneath_a_file_is_bad_input(tmp_path):
    (tmp_path / "notes").touch()
    assert "notes is a file, not a folder" in refusal(tmp_path, out="notes/a/b")


def test_a_simulators_apartment_is_not_taken_for_a_file(tmp_path):
    said = refusal(tmp_path, "--home", "virtualhome:2")
    assert said.endswith("error: virtualhome:2 needs the engine unity or virtualhome\n")
