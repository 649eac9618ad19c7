"""Chromium or Firefox behind WebDriver, with the few actions that a user of the page takes."""

import os
import shutil
from pathlib import Path

import pandas as pd
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.command import Command
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 60  # Seconds.
PATH = f"{Path(__file__).parents[2] / '.tools/geckodriver/bin'}{os.pathsep}{os.environ['PATH']}"
PROGRAMS = {
    "chromium": (("chromium", "google-chrome"), ("chromedriver",)),
    "firefox": (("firefox-esr", "firefox"), ("geckodriver",)),
}
# The page's policy blocks every request, so an attempt shows as a violation of that policy.
WATCH = """() => addEventListener("securitypolicyviolation", () => console.error("a request"))"""


def find_programs(name):
    """The browser and its driver. Selenium would download any that it was not given."""
    found = ([shutil.which(program, path=PATH) for program in names] for names in PROGRAMS[name])
    return [next(filter(None, paths), None) for paths in found]


class Browser:
    def __init__(self, name):
        program, driver = find_programs(name)
        is_firefox = name == "firefox"
        options = webdriver.FirefoxOptions() if is_firefox else webdriver.ChromeOptions()
        options.binary_location, options.enable_bidi = program, True
        options.add_argument("--headless")
        if is_firefox:
            options.set_preference("ui.useOverlayScrollbars", 1)  # As on a phone.
            self.driver = webdriver.Firefox(options, webdriver.FirefoxService(driver))
        else:
            for flag in ("--no-sandbox", "--hide-scrollbars", "--disable-background-networking"):
                options.add_argument(flag)
            self.driver = webdriver.Chrome(options, webdriver.ChromeService(driver))
        self.name, self.faults = name, []
        self.driver.script.add_console_message_handler(lambda m: self.faults.append(m.text))
        self.driver.script.add_javascript_error_handler(lambda m: self.faults.append(m.text))
        self.driver.script.add_preload_script(WATCH)

    def open(self, path, width=1366, height=900, address=""):
        self.driver.get("about:blank")
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )
        self.driver.get(path.as_uri() + address)
        for frame in self.all("iframe"):
            self.driver.switch_to.frame(frame)
        self.until(lambda: self.all("body[data-episode]"))
        return self

    def quit(self):
        """Selenium's own closes its socket first, and then often waits 10 s for the reader."""
        self.driver.execute(Command.QUIT)
        self.driver.service.stop()

    def until(self, condition):
        return WebDriverWait(self.driver, PATIENCE, 0.05).until(lambda _: condition())

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)

    def text(self, selector):
        return self.one(selector).get_property("innerText")

    def box(self, selector):
        """Where it is in the window: left, right, top, bottom, width and height."""
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", self.one(selector))

    def is_in_sight(self, selector):
        box, height = self.box(selector), self.run("return innerHeight")
        return box["height"] > 0 and box["top"] >= 0 and box["bottom"] <= height

    def scroll_to(self, selector):
        if not self.is_in_sight(selector):
            self.run("arguments[0].scrollIntoView({block: 'center'})", self.one(selector))

    def click(self, selector):
        self.scroll_to(selector)
        self.one(selector).click()

    def button(self, text):
        self.driver.find_element("xpath", f"//button[.='{text}']").click()

    def press(self, *keys):
        """Each is text, or the name of one of Selenium's `Keys`."""
        typed = (getattr(Keys, key, key) for key in keys)
        webdriver.ActionChains(self.driver).send_keys(*typed).perform()

    def drag(self, *points, pointer="mouse"):
        """Press at the first point, pass the others and let go. With one point it is a click."""
        actions = ActionBuilder(self.driver, mouse=PointerInput(pointer, pointer), duration=20)
        (x, y), *rest = ((round(x), round(y)) for x, y in points)
        actions.pointer_action.move_to_location(x, y).pointer_down()
        for x, y in rest:
            actions.pointer_action.move_to_location(x, y)
        actions.pointer_action.pointer_up()
        actions.perform()

    @property
    def clock(self):
        return pd.Timestamp(self.one("#clock").get_property("value"))

    def go_to(self, time):
        self.click("#clock")
        self.press(str(time), "ENTER")

    @property
    def playhead(self):
        return self.box("#playhead")["left"] + 1

    def click_row(self, name, x=None, down=0.5):
        """Click in the timeline's row of that name, by default at the playhead."""
        row = f'#row-names > [title^="{name}"]'
        self.scroll_to(row)
        box = self.box(row)
        self.drag((self.playhead if x is None else x, box["top"] + box["height"] * down))
