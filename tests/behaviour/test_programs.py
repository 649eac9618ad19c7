"""A folder of VirtualHome's programs in generated days."""

from pathlib import Path

import pytest

import dwellsim
from dwellsim.behaviour.programs import with_programs
from dwellsim.behaviour.recipes import built_in_recipes

FLAT = Path(__file__).parents[2] / "configs" / "homes" / "flat.yaml"
WATCHING = """[WALK] <home_office> (1.319)
[FIND] <remote_control> (1.1000)
[GRAB] <remote_control> (1.1000)
[FIND] <television> (1.410)
[SWITCHON] <television> (1.410)
[SIT] <couch> (1.352)
[WATCH] <television> (1.410)
"""


def folder_of(tmp_path, programs):
    for name, text in programs.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def gaining_ways(tmp_path, programs):
    usual = built_in_recipes()
    recipes = with_programs(usual, folder_of(tmp_path, programs))
    return {name for name, recipe in recipes.items() if recipe != usual.get(name)}


def test_programs_are_acted_in_whole_days_and_leave_nothing_on(tmp_path):
    programs = {
        "a.txt": f"Watch TV\nI sit down and watch.\n\n\n{WATCHING}",
        "b.txt": "Polish the taps\n\n[FIND] <faucet>\n[SWITCHON] <faucet>\n[SCRUB] <faucet>",
    }
    dataset = dwellsim.simulate(home=FLAT, homes=4, days=10, programs=folder_of(tmp_path, programs))
    steps = dataset.table("steps")
    assert set(steps.query("verb == 'watch'")["activity"]) == {"watch_tv"}
    assert set(steps.query("verb == 'scrub'")["activity"]) == {"polish_the_taps"}
    remote = steps.query("object == 'remotecontrol'")
    assert set(remote["outcome"]) <= {"done", "cut_short"}
    assert abs((remote["verb"] == "grab").sum() - (remote["verb"] == "put").sum()) <= 4
    taps = steps.query("activity == 'polish_the_taps' and object == 'faucet'")["verb"]
    assert (taps == "switchon").sum() == (taps == "switchoff").sum() > 0


@pytest.mark.parametrize(
    ("name", "title", "activities"),
    [
        ("a.txt", "Watching television", {"watch_tv"}),
        (
            "a.txt",
            "Wash dishes by hand",
            {f"wash_{m}_dishes" for m in ("breakfast", "lunch", "dinner")},
        ),
        ("relax/a.txt", "Watch TV", {"relax"}),
        ("a.txt", "Tune the aerial", {"tune_the_aerial"}),
    ],
)
def test_its_folder_or_title_names_a_programs_activity(tmp_path, name, title, activities):
    assert gaining_ways(tmp_path, {name: f"{title}\n{WATCHING}"}) == activities


def test_programs_that_cannot_be_used_are_named(tmp_path, caplog):
    with pytest.raises(dwellsim.InputError, match="1 to 20,000 programs"):
        gaining_ways(tmp_path, {})
    with pytest.raises(dwellsim.InputError, match=r"cat\.txt: too few of its steps"):
        gaining_ways(tmp_path, {"cat.txt": "Pet cat\n[FIND] <cat>\n[TOUCH] <cat>"})
    assert gaining_ways(tmp_path, {"a.txt": "Hop\n[HOP]", "b.txt": f"Watch TV\n{WATCHING}"})
    assert "Left out 2 of 3 programs" in caplog.text
    assert "a.txt, line 2: unknown verb" in caplog.text
