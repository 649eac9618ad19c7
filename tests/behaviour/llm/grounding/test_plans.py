"""Plans in plain English, and the verbs of VirtualHome's executor."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.behaviour.llm.grounding.test_repair import acts, performed

import dwellsim
from dwellsim.behaviour.llm.grounding.dayfile import read_draft
from dwellsim.behaviour.llm.grounding.sentences import read_sentence

CASES = Path(__file__).parents[3] / "data" / "scripts"


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("plugout", ["walk", "walk tv", "plugout tv"]),
        (
            "putobjback",
            ["walk", "walk towel", "grab towel", "put towel bathroomcounter", "walk bed"],
        ),
        ("plain_english", ["walk", "walk fridge", "open fridge", "grab milk", "close fridge"]),
    ],
)
def test_a_plan_keeps_its_meaning(flat, with_model, case, expected):
    grounded = dwellsim.ground(CASES / f"{case}.txt", flat)
    assert acts(grounded, flat, walks=True) == expected
    assert grounded.report.kept == len(expected)


@pytest.mark.parametrize(
    ("sentence", "actions"),
    [
        ("Turn the TV off before bed.", [("turn off", ("tv",))]),
        ("Put the milk back in the fridge", [("put back", ("milk", "fridge"))]),
        ("Take the milk out of the fridge", [("take out", ("milk",))]),
        ("Open the fridge, then close it", [("open", ("fridge",)), ("close", ("fridge",))]),
        ("Grab bread and milk from the fridge", [("grab", ("bread",)), ("grab", ("milk",))]),
        ("Sit down on the sofa", [("sit down", ("sofa",))]),
    ],
)
def test_a_sentence_gives_its_verbs_and_names(sentence, actions):
    assert list(read_sentence(sentence)) == actions


WORDS = "turn put it on off the and , then to of milk 1. ("


@given(st.lists(st.sampled_from(WORDS.split())))
def test_any_sentence_is_read(words):
    assert all(verb and all(names) for verb, names in read_sentence(" ".join(words)))


@pytest.mark.parametrize("marker", ["{}. ", "- ", "", "**Step {}:** "])
def test_a_list_in_any_style_is_a_plan(marker):
    steps = ["Walk to the sofa.", "Sit on it"]
    text = "\n".join(marker.format(number) + step for number, step in enumerate(steps, 1))
    assert [step.verb for step in read_draft(f"Here is the plan:\n{text}").steps] == [
        "walk to",
        "sit on",
    ]


@pytest.mark.parametrize(
    "verb", ["plugout", "unplug", "plug out", "switchof", "disable", "flick off", "depower", "kill"]
)
def test_no_word_for_off_switches_on(grounder, flat, with_model, verb):
    grounded = grounder.ground(read_draft(f"[{verb}] <tv>\n[{verb}] <faucet>"), flat)
    assert not [act for act in acts(grounded, flat) if act.startswith(("switchon", "plugin"))]


def test_plugs_and_switches_go_in_order(grounder, flat):
    grounded = grounder.ground(read_draft("[switchon] <tv>\n[plugout] <tv>\n[switchon] <tv>"), flat)
    verbs = [act.split()[0] for act in acts(grounded, flat)]
    assert verbs[:5] == ["switchon", "switchoff", "plugout", "plugin", "switchon"]
    performed(grounded.script, flat)


def test_a_routine_of_which_little_is_kept_is_refused(flat):
    with pytest.raises(dwellsim.InputError, match=r"(?s)kept 1 of 3.*line 2: .*no piano"):
        dwellsim.ground(["[walk] <sofa>", "[play] <piano>", "[grab] <pen>"], flat)
