"""What the page shows, in real browsers."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select
from tests.sensors.stage import FLAT_FILE

import dwellsim

MARKUP = "</script><img src=x onerror=alert(1)>&amp;$title"
# 7 May 2020 was a Thursday.
LOG = """time,sensor,value,label
2020-05-07 07:00:00,KitchenMotion,ON,Cook
2020-05-07 07:10:00,KitchenMotion,OFF,Cook
2020-05-07 07:20:00,KitchenTemperature,21.5,Other
2020-05-07 08:00:00,BedroomMotion,ON,Dress
2020-05-07 08:30:00,KitchenTemperature,23,Dress
2020-05-07 09:00:00,BedroomMotion,OFF,Dress
"""


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    return tmp_path / "log.csv"


@pytest.fixture(scope="session")
def troubled(tmp_path_factory):
    """A dataset in which much goes wrong at once. Its page lies beside it."""
    folder = tmp_path_factory.mktemp("troubled") / "flat"
    dataset = dwellsim.generate(
        folder,
        home=FLAT_FILE,
        days=3,
        workers=1,
        rare_events={
            "fall": {"on_days": [2]},
            "visitor": {"on_days": [1]},
            "slowing_gait": {"days": 3},
        },
        faults={"stuck": 0.3, "outage": 1, "missed": 0.01, "false_trigger": 1, "pet": 12},
    )
    dwellsim.view(dataset, folder.with_suffix(".html"))
    return dataset


@pytest.fixture
def troubled_page(browse, troubled):
    return browse(troubled.folder.with_suffix(".html"), height=1400)


def facts(page):
    return dict(zip(page.texts("#why dt"), page.texts("#why dd"), strict=True))


def test_a_clicked_event_says_who_did_what_at_which_step(page, household):
    events, steps = household.table("events", 0), household.table("steps", 0)
    sensors = household.table("sensors", 0)
    fridge = sensors[(sensors["object"] == "fridge") & (sensors["kind"] == "door")].iloc[0]
    event = events[(events["sensor"] == fridge["sensor"]) & (events["value"] == "OPEN")].iloc[3]
    page.click("#every-sensor")
    page.go_to(event["time"].ceil("s"))
    page.button("Minute")
    page.click_row(fridge["sensor"])
    assert facts(page)["Who"] == event["resident"]
    assert facts(page)["Doing"] == event["activity"].replace("_", " ")
    assert steps.set_index("step").loc[event["step"], "verb"] == "open"
    assert page.text("#why [aria-current=true]") == f"{event['step']:.0f} [open] <fridge>"
    number = [s.name for s in household.episode(0).home.sensors].index(fridge["sensor"])
    changed = f'.sensor.lit[data-sensor="{number}"], .open[data-object="{fridge["object_id"]:.0f}"]'
    assert len(page.all(changed)) == 2
    page.press("HOME")
    assert page.all(changed) == []


def test_a_click_by_a_long_bar_stays_at_its_time(page, household):
    sensors = household.table("sensors", 0).query("kind == 'pressure' and object == 'bed'")
    events = household.table("events", 0).merge(sensors[["sensor"]])
    lengths = events.groupby("sensor")["time"].diff(-1).where(events["value"] == "ON")
    longest = events.loc[lengths.idxmin()]
    time = (longest["time"] - lengths.min() / 2).floor("s")
    page.go_to(time)
    for down in (0.15, 0.6, 0.9):
        page.click_row(longest["room"], down=down)
        assert abs(page.clock - time) < pd.Timedelta(minutes=5)


def test_a_resident_is_drawn_where_the_dataset_says(page, household):
    walk = household.table("positions", 0).query("resident == 'R1'").reset_index(drop=True)
    following = walk.shift(-1)
    is_long = (following["time"] - walk["time"]).dt.total_seconds().between(2, 10)
    row = walk.index[is_long & (walk["posture"] == "walking") & (following["y"] == walk["y"])][7]
    here, there = walk.loc[row], walk.loc[row + 1]
    time = here["time"].ceil("s")
    share = (time - here["time"]) / (there["time"] - here["time"])
    page.go_to(time)
    figure = '#plan .resident[data-name="R1"]:not([display])'
    x, y = map(float, re.findall(r"-?[\d.]+", page.one(figure).get_dom_attribute("transform")))
    expected = [100 * (here[axis] + share * (there[axis] - here[axis])) for axis in "xz"]
    assert [x, -y] == pytest.approx(expected, abs=1)
    stays_out = ~walk["at_home"] & (following["time"] - walk["time"] > pd.Timedelta(minutes=1))
    page.go_to(walk["time"][stays_out].iloc[0].ceil("min"))
    assert page.all(figure) == []


def test_coverage_shows_on_hover(page, household):
    sensors = household.episode(0).home.sensors
    number = max(
        range(len(sensors)), key=lambda n: sensors[n].kind == "motion" and sensors[n].range
    )
    cover = f'#plan .cover.shown[data-sensor="{number}"]:not([data-doors])'
    assert page.all(cover) == []
    mark = page.one(f'#plan .sensor[data-sensor="{number}"]')
    ActionChains(page.driver, duration=20).move_to_element(mark).perform()
    assert page.one(cover).is_displayed()
    assert page.text("#tip").startswith(sensors[number].name)


def test_every_incident_and_fault_can_be_clicked_whatever_it_overlaps(troubled_page, troubled):
    page, faults = troubled_page, troubled.table("faults")
    page.button("Minute")
    fall = troubled.table("incidents").query("incident == 'fall'").iloc[0]
    page.go_to(fall["start"].ceil("min"))
    for kind in ("fall", "slowing gait"):
        page.click_row(kind)
        assert (page.text("#why h3"), facts(page)["Who"]) == (kind, "R1")
    page.go_to(faults.query("fault == 'outage'")["start"].iloc[0].ceil("min"))
    page.click_row("outage")
    assert facts(page)["Sensor"] == f"{len(troubled.table('sensors'))} sensors"
    for kind in ("missed", "false_trigger"):
        own = faults[faults["fault"] == kind].sort_values("start")
        fault = own[own["start"].diff(-1) < -pd.Timedelta(minutes=1)].iloc[0]
        page.go_to(fault["start"].floor("s"))
        page.button("Hour")
        page.click_row(kind.replace("_", " "), page.playhead + 3)
        assert (page.text("#why h3").replace(" ", "_"), facts(page)["Sensor"]) == (
            kind,
            fault["sensor"],
        )


def test_incidents_are_listed_with_a_jump_to_each(troubled_page, troubled):
    page, incidents = troubled_page, troubled.table("incidents").set_index("incident")
    stuck = (troubled.table("faults")["fault"] == "stuck").sum()
    assert {"fall (1)", "visitor (1)", f"stuck ({stuck})"} <= set(page.texts("#anomalies summary"))
    page.click("#anomalies summary")
    page.click("#anomalies details button")
    assert incidents["start"]["fall"] <= page.clock <= incidents["end"]["fall"]
    assert page.is_in_sight("#plan") and page.one("#playhead").is_displayed()


def test_a_fall_a_visitor_and_a_pet_are_drawn_as_such(troubled_page, troubled):
    page, incidents = troubled_page, troubled.table("incidents").set_index("incident")
    drawn = "#plan g:not([display]) > .caption"
    page.go_to(incidents["start"]["fall"].ceil("min") + pd.Timedelta(minutes=1))
    assert "on the floor" in page.texts(drawn)
    assert not page.one(".fallen .body").is_displayed()
    assert "visitor" not in page.text("#now")
    page.go_to(incidents["start"]["visitor"].ceil("min") + pd.Timedelta(minutes=1))
    assert "visitor" in page.texts(drawn) and "visitor: " in page.text("#now")
    assert page.all(".fallen:not([display])") == []
    noticed = troubled.table("events").query("cause == 'pet' and value == 'ON'").iloc[-1]
    page.go_to(noticed["time"].ceil("s"))
    assert "pet" in page.texts(drawn)
    assert f"last noticed by {noticed['sensor']}" in page.text("#now")


def test_a_black_triangle_explains_its_own_event(troubled_page, troubled):
    page, events = troubled_page, troubled.table("events").query("kind == 'motion'")
    page.button("Day")
    spurious = events[(events["cause"] != "resident") & (events["value"] == "ON")]
    for event in spurious.sample(8, random_state=0).itertuples():
        page.go_to(event.time.floor("s"))
        page.click_row(event.room, page.playhead + 2, down=0.15)
        assert facts(page)["Cause"] in ("pet", "fault", "visitor")


def test_the_overview_describes_the_chosen_episode(page, household):
    page.click("#show-overview")
    page.click("#cards button:nth-child(2)")
    page.until(lambda: page.all('body[data-episode="1"]'))
    for person in household.episode(1).people:
        assert f"{person.name}, {person.age}" in page.text("#personas")
    spans = household.table("activities", 1).query("activity == 'sleep' and resident == 'R1'")
    hours = (spans["end"] - spans["start"]).sum() / pd.Timedelta(hours=8)
    shown = page.driver.find_element("xpath", "//*[@id='by-activity']//tr[th='sleep']/td").text
    assert float(shown.removesuffix(" h")) == pytest.approx(hours, abs=0.5 if hours > 9.9 else 0.06)
    assert page.one("#occupancy .heat").is_displayed()
    page.click("#show-replay")
    page.until(lambda: len(page.all("#axis .tick")) > 3)


def test_the_overview_draws_each_day_and_marks_a_change(browse, view, tmp_path):
    spell = {"frequent_toilet": {"on_days": [20], "extra_visits": 20}}
    dataset = dwellsim.generate(tmp_path / "d", home=FLAT_FILE, days=23, rare_events=spell)
    days = dwellsim.summarize(dataset).query("date >= '2024-01-17'")
    page = browse(view(dataset.folder, "--from", "2024-01-17").out, address="#tab=overview")
    visits = page.texts("[data-measure=bathroom_visits] title")
    assert [float(title.split(" · ")[1]) for title in visits] == days["bathroom_visits"].tolist()
    bedtime = days["bedtime"].dropna().iloc[0].round("min")
    assert f"{bedtime:%H:%M}" in " ".join(page.texts("[data-measure=bedtime] title"))
    is_high = days["flags"].str.contains("bathroom_visits high").tolist()
    assert ["bathroom visits high" in title for title in visits] == is_high
    assert any(is_high)
    page.scroll_to("#day-lines canvas")
    lines = page.box("#day-lines canvas")
    page.drag(((lines["left"] + 74 + lines["right"] - 14) / 2, lines["top"] + lines["height"] / 2))
    assert abs(page.clock - pd.Timestamp("2024-01-20 12:00")) < pd.Timedelta(minutes=10)


def test_a_real_day_without_data_is_not_a_day_without_meals(browse, view, tmp_path):
    (tmp_path / "log.csv").write_text(
        "time,sensor,value\n2020-05-07 00:00,M1,ON\n2020-05-09 23:59,M1,OFF"
    )
    (tmp_path / "guess.csv").write_text(
        "time,activity\n2020-05-07 00:00,sleeping\n2020-05-07 08:00,eating\n"
        "2020-05-07 08:30,leisure\n2020-05-08 00:00,no_data\n"
        "2020-05-09 00:00,leisure\n2020-05-10 00:00,leisure\n"
    )
    shown = view(tmp_path / "log.csv", "--spans", tmp_path / "guess.csv").out
    page = browse(shown, address="#tab=overview")
    meals = ["Thu 7 May · 1", "Fri 8 May · not known", "Sat 9 May · 0"]
    assert page.texts("[data-measure=meals] title") == meals
    Select(page.one("#whose-days")).select_by_visible_text("Sensor events")
    assert page.all("#day-lines canvas") and not page.all("[data-measure]")


def test_events_by_hour_count_each_hour_as_often_as_it_is_shown(browse, view, household):
    page = browse(view(household.folder, "--days", 1.5).out, address="#tab=overview")
    times = household.table("events", 0).query("time < '2024-01-02 12:00'")["time"]
    expected = [(times.dt.hour == hour).sum() / (2 if hour < 12 else 1) for hour in range(24)]
    assert [float(bar.split()[-1]) for bar in page.texts("#by-hour rect title")] == expected


def test_a_recording_opens_with_a_recognisers_spans(browse, view, log, tmp_path):
    spans = tmp_path / "guess.csv"
    spans.write_text("resident,activity,start,end\nR1,Nap,2020-05-07 07:30,2020-05-07 08:30\n")
    page = browse(view(log, "--spans", spans).out)
    page.go_to("08:10")
    assert page.texts("#now .person > div > *") == ["R1: Dress", "", "R1: Nap", "guess"]
    page.click_row("BedroomMotion")
    assert page.text("#why h3") == "BedroomMotion ON for 1 h"
    page.go_to("08:30")
    page.click_row("KitchenTemperature")
    assert page.text("#why h3") == "KitchenTemperature 23"


def test_a_recording_beside_a_dataset_keeps_its_weekday_and_its_say(browse, view, log, household):
    page = browse(view(household.folder, "--real", log, "--days", 1, "--episode", 0).out)
    page.go_to("Thu 4 Jan 2024, 06:00")
    assert page.texts("#now small") == ["ended", "ended", "real home · not begun"]
    assert page.all(".resident:not([display]), .sensor.lit") == []
    page.press("e")
    assert facts(page)["When"] == "Thu 7 May 2020, 07:00:00.000"
    assert page.clock == pd.Timestamp("2024-01-04 07:00")
    assert page.texts("#now b")[-1] == "R1: Cook"
    page.go_to("07:30")
    page.press("a")
    assert page.text("#why h3") == "Dress"
    page.click("#show-overview")
    assert len(page.all("#by-hour rect")) == 48


def test_a_recording_lights_the_sensors_of_its_home(browse, log, household, tmp_path):
    home = household.episode(0).home
    sensor = next(s for s in home.sensors if s.kind == "motion")
    home = replace(home, sensors=(replace(sensor, name="BedroomMotion"),))
    dwellsim.view(log, tmp_path / "page.html", home=home)
    page = browse(tmp_path / "page.html")
    assert page.all(".sensor.lit") == []
    page.go_to("08:10")
    assert len(page.all(".sensor.lit")) == 1


def test_a_recording_without_times_counts_events(browse, view, tmp_path):
    (tmp_path / "log.csv").write_text("segment,sensor,value,label\n0,M1,ON,Cook\n1,M2,ON,Eat\n")
    page = browse(view(tmp_path / "log.csv").out)
    page.press("e")
    assert (page.one("#clock").get_property("value"), page.text("#now b")) == ("Event 1", "R1: Eat")
    page.go_to("0")
    assert page.text("#now b") == "R1: Cook"
    page.click("#show-overview")
    assert not page.one("#by-hour").is_displayed()


def test_other_kinds_of_sensor_are_shown(browse, tmp_path):
    kinds = ["presence", "temperature", "power"]
    dwellsim.view(dwellsim.simulate(days=1, sensor_kinds=kinds), tmp_path / "page.html")
    page = browse(tmp_path / "page.html")
    page.click("#every-sensor")
    page.press("e")
    assert facts(page)["Sensor"].split()[0] in kinds
    assert set(kinds) <= set(page.texts("#sensor-key span"))


def test_names_stay_text_even_inside_a_notebook(browse, tmp_path):
    home = dwellsim.generate_home(1, bedrooms=0)
    person = dwellsim.Persona(name=MARKUP, occupation=MARKUP)
    simulation = dwellsim.Simulation(replace(home, name=MARKUP), (person,))
    simulation.add_sensor("door", room="kitchen", object="fridge")
    simulation.home = replace(
        simulation.home, sensors=(replace(simulation.home.sensors[0], name=MARKUP),)
    )
    simulation.do("walk", "fridge")
    simulation.do("open", "fridge")
    simulation.wait(5)
    html = dwellsim.view(simulation.save(tmp_path / "<img src=x>"))._repr_html_()
    (tmp_path / "notebook.html").write_text(f"<!doctype html><meta charset=utf-8>{html}", "utf-8")
    page = browse(tmp_path / "notebook.html")
    page.click("#next-event")
    assert page.text("#why").count(MARKUP) == 2
    page.click("#show-overview")
    assert page.text("#personas").count(MARKUP) == 2
    assert page.text("h1") == "dwellsim <img src=x>"
    assert page.all("img") == []


def test_the_browser_would_notice_a_request_or_an_error(browser, household_page):
    browser.faults.clear()
    browser.open(household_page)
    browser.run("d3.select('body').append('script').text('fetch(\"data:,\").catch(() => {})')")
    browser.run("d3.select('body').append('script').text('throw new Error(1234)')")
    browser.until(lambda: {"request", "1234"} <= set(re.findall(r"\w+", " ".join(browser.faults))))
