"""Configs, floor plans and activity files, as people type them."""

import copy
import json
from pathlib import Path

import pytest
import yaml
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from dwellsim import InputError
from dwellsim.behaviour.recipes import load_recipes
from dwellsim.simulation.config import load_config
from dwellsim.simulation.homefile import load_home
from dwellsim.simulation.scenario import Scenario

CONFIGS = Path(__file__).parents[2] / "configs"
FLAT = CONFIGS / "homes" / "flat.yaml"
STUDIO = "rooms:\n  studio: {at: [0, 0], size: [6, 5], furniture: [{kind: bed, facing: north}]}\n"


def read_config(path):
    return Scenario(load_config(path)).config.model_dump()


SAMPLES = [
    (read_config, "elderly_couple.yaml"),
    (read_config, "sweep.yaml"),
    (read_config, "no_movement/falls.yaml"),
    (load_home, "homes/flat.yaml"),
    (load_recipes, "activities/knitting.yaml"),
]


@pytest.mark.parametrize(
    ("read", "clean", "typed"),
    [
        (read_config, "motion: radius", "Motion: RADIUS"),
        (read_config, "days: 2\nseed: 3", "\ufeffdays:\xa02\r\nseed: '3'\r\n"),
        (read_config, "residents: [{health: good}]", "residents: [{Health: Good}]"),
        (read_config, "residents: [{dinner: 18:30}]", "residents: [{dinner: 6.30 PM}]"),
        (read_config, "sweep: {layout: [dense]}", "sweep: {layout: [Dense]}"),
        (load_home, STUDIO, STUDIO.replace("[6, 5]", "6x5")),
        (load_home, STUDIO, STUDIO.replace("[6, 5]", "6.0 m \u00d7 5 m")),
        (load_home, STUDIO, STUDIO.replace("north", "North")),
        (load_home, STUDIO, json.dumps(yaml.safe_load(STUDIO))),
        (load_recipes, "watch_tv: {minutes: 25}", "Watch TV: {Minutes: 25}"),
        (load_recipes, "nap: {needs: {a: bed|sofa}}", "nap: {needs: {A: Bed | Sofa}}"),
        (load_recipes, "nap: {suits: [tidy]}", "nap: {suits: [Tidy]}"),
    ],
)
def test_another_spelling_gives_the_same_result(saved, read, clean, typed):
    assert read(saved(clean)) == read(saved(typed))


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_config, "seed: 1\ndays:", "line 2: days: has no value"),
        (read_config, "start: 01/02/2024", "line 1: start: should be a date, such as"),
        (read_config, "residents: {age: 80}", "line 1: residents: should be a list"),
        (read_config, "residents:\n- {helth: good}", "line 2: .*did you mean 'health'"),
        (read_config, "name: \u00e9\u00e9\nresidents:\n\t- age: 30", "line 3: .*spaces, not tabs"),
        (read_config, "```yaml\ndays: 2\n```", "line 1: .*nothing may start with '`'"),
        (read_config, "days: 2\nseed: \x1b[0m", "line 2: .*control characters"),
        (read_config, "days: !!timestamp soon", "line 1: not valid YAML"),
        (read_config, f"home: {FLAT}\nsensors:\n- {{kind: motion, room: hal}}", "line 3: .*'hall'"),
        (read_config, f"home: {FLAT}\nresidents:\n- {{bedroom: attic}}", "line 3: unknown room"),
        (load_home, STUDIO.replace("[6, 5]", "[6,5, 5]"), "line 2: .*limit of 2 items"),
        (load_home, STUDIO.replace("at:", "up: east, at:"), "line 2: `up` is for stairs"),
        (load_home, STUDIO + "doors:\n- studio, outside", "line 4: .*should be a list"),
        (load_home, STUDIO + "doors:\n- {between: [a, b], width: 85}", "line 4: .*width"),
        (load_recipes, "", "is empty"),
        (load_recipes, "nap: {}\nwach_tv: {minutes: 5}", "line 2: .*did you mean 'watch_tv'"),
        (load_recipes, "knit: {minutes: 5}", "line 1: .*never done without `per_day`"),
        (load_recipes, "sleep:\n  minutes: 300", "line 2: .*`bedtime` and `wakes`"),
        (load_recipes, "nap: {begin: ['700%: lie bed']}", "line 1: .*1% to 100%"),
    ],
)
def test_a_mistake_is_named_with_its_line(saved, read, text, message):
    with pytest.raises(InputError, match=rf"file\.yaml[,:] {message}"):
        read(saved(text))


def _slots(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from _slots(data[key])


def _read_or_refuse(read, path):
    try:
        read(path)
    except InputError as error:
        assert error.file, error


_WORDS = ["", "0", "-1", "0.9", "30", "1e9", "nan", "7:30", "4x3", "hall", "outside", "bed", "no"]
_VALUES = st.recursive(
    st.none() | st.sampled_from(_WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_WORDS), inner),
    max_leaves=4,
)
_FUZZ = settings(max_examples=60, phases=[Phase.generate])


@pytest.mark.parametrize(("read", "sample"), SAMPLES)
def test_any_value_anywhere_is_read_or_refused(saved, read, sample):
    original = yaml.load((CONFIGS / sample).read_text(), yaml.BaseLoader)
    if "home" in original:
        original["home"] = str((CONFIGS / sample).parent / original["home"])

    @_FUZZ
    @given(st.data(), _VALUES)
    def check(data, value):
        changed = copy.deepcopy(original)
        slots = list(_slots(changed))
        holder, key = slots[data.draw(st.integers(0, len(slots) - 1))]
        holder[key] = value
        _read_or_refuse(read, saved(yaml.safe_dump(changed, sort_keys=False)))

    check()


@pytest.mark.parametrize(("read", "sample"), SAMPLES)
@_FUZZ
@given(
    st.floats(0, 1), st.integers(0, 8), st.text("[]{}:,-?!&*<|>%@`'\"#\t\n a1\u00e9", max_size=4)
)
def test_any_slip_of_the_keys_is_read_or_refused(saved, read, sample, where, lost, typed):
    text = (CONFIGS / sample).read_text()
    at = int(where * len(text))
    _read_or_refuse(read, saved(text[:at] + typed + text[at + lost :]))
