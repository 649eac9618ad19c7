"""How large the viewer's pages are, and the CPU time that they take to write, open and play.

Run `python -m benchmarks.viewer_speed`. It needs Chromium, which `make browsers` installs.
"""

import tempfile
import time
from pathlib import Path

from selenium.webdriver.support.select import Select
from tests.viewer.browser import Browser

import dwellsim

CASES = {
    "1 home, 30 days": {"homes": 1, "days": 30},
    "1 home, 300 days": {"homes": 1, "days": 300},
    "1,000 homes, 7 days": {"homes": 1000, "days": 7},
}
FRAMES = 120
# Waits for so many frames. With keys, one is pressed in each.
DRAW_FRAMES = """return (async (frames, keys) => {
  for (let frame = 0; frame < frames; frame++) {
    const key = keys[frame % keys.length];
    if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
})(...arguments)"""


def cpu_clock(page):
    """The CPU seconds of the page's process, which other work on the machine barely changes."""
    page.driver.execute_cdp_cmd("Performance.enable", {})
    metrics = page.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


def frame_time(page, keys=""):
    started = cpu_clock(page)
    page.run(DRAW_FRAMES, FRAMES, keys)
    return f"{(cpu_clock(page) - started) / FRAMES * 1000:.0f} ms"


def measure(path):
    page = Browser("chromium")
    try:
        page.driver.set_script_timeout(300)
        opening = f"{cpu_clock(page.open(path, 1366, 768)):.1f} s"
        Select(page.one("#speed")).select_by_value("300")
        page.click("#play")
        playing = frame_time(page)
        page.click("#play")
        page.button("All")
        return opening, playing, frame_time(page, "++++----")
    finally:
        page.quit()


def main():
    print("| Dataset | Writing | Page | Opening | Playing | Zooming |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for number, (name, size) in enumerate(CASES.items()):
            dataset = dwellsim.generate(Path(scratch, str(number)), residents=2, workers=1, **size)
            path, started = Path(scratch, f"{number}.html"), time.process_time()
            dwellsim.view(dataset, path)
            seconds, megabytes = time.process_time() - started, path.stat().st_size / 1e6
            opening, playing, zooming = measure(path)
            print(
                f"| {name} | {seconds:.1f} s | {megabytes:.1f} MB | {opening} "
                f"| {playing} | {zooming} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
