import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Outline
from PIL import Image, ImageColor

import dwellsim
from dwellsim.sensors.views import build_views, distance_in_view
from dwellsim.viewer import draw_episode, draw_home, palette
from dwellsim.viewer.coverage import covered
from dwellsim.viewer.heat_map import occupancy
from dwellsim.viewer.names import tag_sensors
from dwellsim.viewer.plan import extent_of, place_marks
from dwellsim.viewer.track import stored_track

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def lab(colour, eye):
    rgb = np.array(ImageColor.getrgb(colour)) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    xyz = to_xyz @ (EYES[eye] @ linear).clip(0, 1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("bedrooms", range(5))
def test_a_plan_has_every_room_door_and_storey(bedrooms):
    home = dwellsim.generate_home(3, bedrooms)
    svg = home._repr_svg_()
    assert {room.name for room in home.rooms if not room.up} <= set(texts(svg))
    assert svg.count('class="door"') == len(home.find("door"))
    assert svg.count("data-storey") == len({room.storey for room in home.rooms})


def test_a_virtualhome_apartment_is_drawn(shared_data):
    home = dwellsim.load_home(shared_data / "virtualhome/apartments/scene1.json.xz")
    assert {"kitchen", "bathroom", "bedroom"} <= set(texts(draw_home(home).svg))


@given(st.text(min_size=1, max_size=30))
def test_any_name_stays_text(household, name):
    home = household.episode(0).home
    sensor = replace(home.sensors[0], name=name, kind=name)
    written = texts(draw_home(replace(home, sensors=(sensor,))).svg)
    assert re.sub("[\x00-\x1f\ufffe\uffff]", " ", name) in written


def test_long_names_hide_nothing_and_are_all_given(household):
    home = household.episode(0).home
    kitchen = [sensor for sensor in home.sensors if sensor.room == "kitchen"][:12]
    named = [replace(s, name=f"binary_sensor.kitchen_contact_{n}") for n, s in enumerate(kitchen)]
    home = replace(home, sensors=tuple(named))
    tags = tag_sensors(home, place_marks(home, 0), extent_of(home).grown(0.4))
    assert len(tags) == len(named) > 8
    assert not any(a.box.overlaps(b.box) for a, b in combinations(tags.values(), 2))
    written = texts(draw_home(home).svg)
    for number, sensor in enumerate(named, 1):
        assert sensor.name in written or {f"{number}", f"{number}: {sensor.name}"} <= {*written}


@pytest.mark.parametrize("label", ["Morning_Meds", "Eve_Meds", "Changing Clothes", "toileting"])
def test_real_labels_get_their_family(label):
    assert palette.family_of(label).name == "self-care"


def test_coverage_is_what_the_sensors_see(household):
    home = household.episode(0).home
    views, patches = build_views(home).views, list(covered(home, "pir"))
    random, agreed = np.random.default_rng(0), []
    for number, room in enumerate(home.rooms):
        for x, z in random.uniform(room.bounds[:2], room.bounds[2:], (30, 2)):
            own = np.flatnonzero(views["room"] == number)
            seen = {views["sensor"][n] for n in own if distance_in_view(views, n, x, z) <= 1}
            on_storey = (patch for patch in patches if patch.storey == room.storey)
            drawn = {p.sensor for p in on_storey if Outline(p.outline).contains_point((x, z))}
            agreed.append(seen == drawn)
    assert np.mean(agreed) > 0.98  # A polygon is not quite a circle.


def test_the_radius_rule_covers_a_circle_through_walls(household):
    home = household.episode(0).home
    patch = next(patch for patch in covered(home, "radius") if patch.storey == 0)
    sensor = home.sensors[patch.sensor].position
    distances = [np.linalg.norm(np.subtract((x, 0, z), sensor)) for x, z in patch.outline]
    assert distances == pytest.approx([5] * len(distances))


def test_the_heat_map_holds_all_the_time_at_home(household):
    track = stored_track(household, 0).excerpt("2024-01-02 03:00", days=1)
    at_home = 0
    for _, walk in household.table("positions", 0).groupby("resident"):
        times = walk["time"].clip(track.start, track.end)
        at_home += (times.shift(-1) - times)[walk["at_home"]].sum() / pd.Timedelta(seconds=1)
    assert occupancy(track).sum() == pytest.approx(at_home)


def test_an_episode_saves_as_svg_and_png(household, tmp_path):
    drawing = draw_episode(household, 1, start="2024-01-03", days=1)
    drawing.save(tmp_path / "day.svg")
    drawing.save(tmp_path / "day.PNG")
    assert {"R1", "R2", "kitchen", "Wed 06:00"} <= set(texts((tmp_path / "day.svg").read_bytes()))
    image = Image.open(tmp_path / "day.PNG").convert("RGB")
    asleep = ImageColor.getrgb(palette.family_of("sleep").colour)
    assert image.width == 2700
    assert (np.asarray(image) == asleep).all(axis=2).sum() > 20_000
    with pytest.raises(dwellsim.InputError, match=r"\.svg or \.png"):
        drawing.save(tmp_path / "day.pdf")


def test_a_stored_episode_draws_itself(household):
    assert {"R1", "R2", "03 Jan"} <= set(texts(household.episode(1)._repr_svg_()))


def test_a_simulation_is_drawn_before_and_after_its_first_step():
    simulation = dwellsim.Simulation(dwellsim.generate_home(1, bedrooms=0))
    assert "R1" in texts(simulation._repr_svg_())
    simulation.add_sensor("door", room="kitchen", object="fridge")
    simulation.do("walk", "fridge")
    simulation.do("open", "fridge")
    simulation.wait(5)
    assert texts(simulation._repr_svg_()).count("kitchen") == 2  # The plan, and a row.


@pytest.mark.parametrize("eye", EYES)
def test_colours_stay_apart_for_colour_blind_eyes(eye):
    colours = [lab(family.colour, eye) for family in palette.FAMILIES]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 14
    lightness = [lab(colour, eye)[0] for colour in palette.HEAT]
    assert lightness == sorted(lightness, reverse=True)


@pytest.mark.parametrize(
    ("activity", "family"),
    [
        ("R2_Sleep", "sleep"),
        ("sleep_out_of_bed", "sleep"),
        ("wash_dinner_dishes", "chores"),
        ("Bed_to_Toilet", "self-care"),
        ("Meal_Preparation", "cooking"),
        ("cook_breakfast", "cooking"),
        ("Having Lunch", "eating"),
        ("WatchTV", "leisure"),
        ("Going Out", "away"),
        ("knitting", "other"),
    ],
)
def test_activities_fall_into_families(activity, family):
    assert palette.family_of(activity).name == family


def test_a_chair_that_can_be_picked_up_is_drawn(shared_data):
    home = dwellsim.load_home(shared_data / "virtualhome/apartments/scene1.json.xz")
    chairs = home.find("chair")
    assert all("GRABBABLE" in chair.properties for chair in chairs)
    assert draw_home(home).svg.count('aria-label="chair"') == len(chairs)


def test_each_episode_of_a_sweep_shows_its_own_motion_model(tmp_path):
    swept = dwellsim.generate(tmp_path / "swept", days=1, sweep={"motion": ["pir", "radius"]})
    assert [stored_track(swept, number).motion for number in (0, 1)] == ["pir", "radius"]
    again = dwellsim.sense(swept, tmp_path / "again", motion="radius")
    assert stored_track(again, 0).motion == "radius"
