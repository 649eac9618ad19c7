"""Moving about the page, in real browsers."""

import re

import pandas as pd
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.select import Select


def ticks(page):
    return page.texts("#axis .tick")


def choose_episode(page, number):
    Select(page.one("#episode")).select_by_index(number)
    page.until(lambda: page.all(f'body[data-episode="{number}"]'))


def test_plays_and_pauses_by_mouse_and_keyboard(page):
    before = page.clock
    page.click("#play")
    page.until(lambda: page.clock > before)
    page.press("SPACE")
    assert page.text("#play") == "Play"
    paused = page.clock
    page.press(".")
    assert (page.one("#speed").get_property("value"), page.clock) == ("60", paused)
    page.press("END", "LEFT")
    Select(page.one("#speed")).select_by_value("10800")
    page.click("#play")
    page.until(lambda: page.text("#play") == "Play")
    assert page.clock == pd.Timestamp("2024-01-09")


def test_scrubs_by_slider_axis_and_keys(page):
    page.click("#scrub")
    assert abs(page.clock - pd.Timestamp("2024-01-05")) < pd.Timedelta(hours=2)
    page.button("All")
    axis = page.box("#axis")
    y = axis["top"] + 5
    page.drag((axis["left"] + 5, y), (axis["left"] + axis["width"] * 0.75, y))
    assert abs(page.clock - pd.Timestamp("2024-01-07")) < pd.Timedelta(minutes=30)
    page.press("HOME")
    assert page.clock == pd.Timestamp("2024-01-01")
    page.press("RIGHT")
    assert page.clock == pd.Timestamp("2024-01-01 01:55:12")  # A hundredth of the view.


def test_zooms_from_a_week_to_seconds(page):
    page.button("Week")
    assert "Wed 3 Jan" in ticks(page)
    rows = ScrollOrigin.from_viewport(700, round(page.box("#rows")["top"]) + 10)
    ActionChains(page.driver).scroll_from_origin(rows, 0, -3000).perform()
    page.until(lambda: re.search(r"\d\d:\d\d", " ".join(ticks(page))))
    page.button("Minute")
    page.press("++")
    assert any(re.fullmatch(r"\d\d:\d\d:\d\d", tick) for tick in ticks(page))


def test_skips_to_the_next_activity_and_event(page, household):
    noon = pd.Timestamp("2024-01-02 12:00")
    starts = household.table("activities", 0)["start"]
    page.go_to(noon)
    page.press("a")
    assert page.clock == starts[starts > noon].min().floor("s")
    page.click("#previous-activity")
    assert page.clock == starts[starts <= noon].max().floor("s")
    events = household.table("events", 0)
    page.go_to(noon)
    for event in events[events["time"] > noon].head(5).itertuples():
        page.press("e")
        assert page.text("#why h3").startswith(f"{event.sensor} {event.value}")


def test_back_reload_and_a_link_return_to_the_same_episode_and_time(page, household_page, tmp_path):
    time = pd.Timestamp("2024-01-03 07:30")
    choose_episode(page, 1)
    page.go_to(time)
    page.button("Hour")
    page.until(lambda: page.driver.current_url.endswith("time=2024-01-03T07:30:00&seconds=3600"))
    link, before = page.driver.current_url, ticks(page)
    (tmp_path / "other.html").write_text("<!doctype html><meta charset=utf-8>Another page")

    def back():
        page.driver.get((tmp_path / "other.html").as_uri())
        page.driver.back()

    def follow():
        page.open(household_page, address=link[link.index("#") :])

    for come_back in (back, page.driver.refresh, follow):
        come_back()
        page.until(lambda: page.all('body[data-episode="1"]'))
        assert page.clock == time
        assert "07:30" in set(before) & set(ticks(page))
    page.click("#play")
    page.until(lambda: page.clock > time)


def test_an_address_that_makes_no_sense_opens_the_first_episode(browse, household_page):
    page = browse(household_page, address="#episode=7&time=soon&seconds=-1&tab=<b>")
    assert page.all('body[data-episode="0"]')
    assert page.clock.date().isoformat() == "2024-01-01"


def test_a_time_can_be_typed(page):
    for typed, meant in [
        ("2024-01-03 07:30", "2024-01-03 07:30"),
        ("9:05", "2024-01-03 09:05"),
        ("5 jan 2pm", "2024-01-05 14:00"),
        ("Wed 4 Jan 2024, 08:00:05", "2024-01-04 08:00:05"),
    ]:
        page.go_to(typed)
        assert page.clock == pd.Timestamp(meant)
    for typed, answer in [("25:00", "Type a time"), ("2030-01-01", "This runs from Mon 1 Jan")]:
        page.go_to(typed)
        assert page.one("#clock").get_property("validationMessage").startswith(answer)
        page.run("document.activeElement.blur()")
        assert page.clock == pd.Timestamp("2024-01-04 08:00:05")


@pytest.mark.parametrize("menu", ["#episode", "#speed"])
def test_keys_move_the_time_after_a_menu_was_used(page, menu):
    chosen = page.one(menu).get_property("value")
    for key in ("e", "RIGHT"):
        before = page.one("#scrub").get_attribute("aria-valuetext"), page.text("#why")
        page.run("arguments[0].focus()", page.one(menu))
        page.press(key)
        assert (page.one("#scrub").get_attribute("aria-valuetext"), page.text("#why")) != before
        assert page.one(menu).get_property("value") == chosen


def test_play_brings_the_playhead_back_into_view(page):
    y = page.box("#rows")["top"] + 10
    page.drag((1300, y), (800, y), (200, y))
    assert not page.one("#playhead").is_displayed()
    page.click("#play")
    assert page.one("#playhead").is_displayed()


def test_the_plan_can_be_enlarged(page):
    before = page.box("#plan .floor")["width"]
    page.click("#enlarge-plan")
    page.click("#enlarge-plan")
    assert page.box("#plan .floor")["width"] > 2 * before
    page.click("#shrink-plan")
    page.click("#shrink-plan")
    assert page.box("#plan .floor")["width"] == pytest.approx(before)


def test_an_answer_is_in_sight_however_far_down_the_click_was(page):
    page.click("#every-sensor")
    page.press("e")
    sensor = page.text("#why h3").split()[0]
    page.press("ESCAPE")
    page.run("scrollTo(0, document.getElementById('transport').offsetTop)")
    page.click_row(sensor)
    assert page.text("#why h3").startswith(sensor)
    assert page.is_in_sight("#why")
    page.click("#close-why")
    assert not page.is_in_sight("#why")


def test_works_on_a_phone(browse, household_page):
    page = browse(household_page, 360, 740)
    for tab in ("overview", "replay"):
        page.click(f"#show-{tab}")
        assert page.run("return document.documentElement.scrollWidth") == 360
    assert page.is_in_sight("#play")
    page.click("#every-sensor")
    cut = "return [...document.querySelectorAll('#row-names > *')].some((e) => e.scrollWidth > e.clientWidth)"  # noqa: E501
    assert not page.run(cut)
    page.scroll_to("#axis")
    y = page.box("#rows")["top"] + 27
    page.drag((200, y), pointer="touch")
    page.until(lambda: "Lasts" in page.text("#why"))
    assert page.is_in_sight("#why")
    before = page.playhead
    page.drag((250, y), (220, y), (190, y), (150, y), pointer="touch")
    assert page.playhead == pytest.approx(before - 100, abs=2)
