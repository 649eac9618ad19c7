"""Progress on standard error: a bar on a terminal, and a plain line now and then in a log."""

import sys
import time
from typing import Never

from tqdm import tqdm

from dwellsim.simulation.farm.dispatch import Tally

LINE_SECONDS = 10.0


class Progress:
    def __init__(self) -> None:
        self._started = self._last_line = 0.0
        self._bar: tqdm[Never] | None = None
        self._failures_told = 0

    def show(self, tally: Tally) -> None:
        now = time.monotonic()
        if not self._started:
            self._started = self._last_line = now
            if tally.days_found:
                self._print(f"Resuming: {tally.days_found:,} of {tally.days:,} days are done")
            if sys.stderr.isatty():
                layout = "{percentage:3.0f}%|{bar}| {desc}"
                self._bar = tqdm(total=tally.days, bar_format=layout, leave=False)
        for failure in list(tally.failures.values())[self._failures_told :]:
            self._print(f"Episode {failure.episode} failed: {failure.cause}")
        self._failures_told = len(tally.failures)
        line = status(tally, now - self._started)
        if self._bar is not None:
            self._bar.n = tally.days_found + tally.days_made
            self._bar.set_description_str(line)
        elif now - self._last_line >= LINE_SECONDS:
            self._last_line = now
            self._print(line)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _print(self, text: str) -> None:
        (print if self._bar is None else tqdm.write)(text, file=sys.stderr)


def status(tally: Tally, seconds: float) -> str:
    done = tally.days_found + tally.days_made
    fields = [f"{done:,} of {tally.days:,} days"]
    if tally.days_made and seconds:
        rate = tally.days_made / seconds
        left = tqdm.format_interval((tally.days - done - tally.days_lost) / rate)
        fields.append(f"{rate:,.0f} days/s" if rate >= 10 else f"{rate * 3600:,.0f} days/h")
        fields.append(f"{left} left")
    return ", ".join([*fields, f"{len(tally.failures):,} failed"])
