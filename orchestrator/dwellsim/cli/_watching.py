"""What the user sees of `generate`, and how they stop it."""

import shlex
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from dwellsim.simulation.farm.dispatch import Tally
from dwellsim.simulation.farm.progress import Progress
from dwellsim.simulation.farm.run import EpisodesFailed


class Watcher:
    def __init__(self, out: str, progress: Progress) -> None:
        self._out, self._progress, self._started = out, progress, time.monotonic()
        self.signal = 0

    def stop(self, number: int, frame: object) -> None:
        self.signal = number
        raise KeyboardInterrupt

    def report(self, tally: Tally) -> None:
        if self.signal:  # Compiled code can swallow the exception, or turn it into another.
            raise KeyboardInterrupt
        self._progress.show(tally)

    def say(self, text: str) -> None:
        click.echo(text, err=True)

    def summary(self, tally: Tally) -> str:
        missing = tally.days - tally.days_found - tally.days_made
        if not tally.days_made:
            state = "has that episode" if missing else "is complete"
            return f"{self._out} {state} already; nothing was changed"
        whole = f"{tally.episodes:,} home(s), {tally.days:,} days"
        if tally.days_made < tally.days:
            whole = f"{tally.days_made:,} more of {tally.days:,} days ({missing:,} to go)"
        return (
            f"Wrote {self._out}: {whole}, {tally.events:,} events "
            f"({tally.events // tally.days_made:,} a day), "
            f"in {time.monotonic() - self._started:.1f} s"
        )


@contextmanager
def watch(out: str, episode: int | None) -> Iterator[Watcher]:
    progress = Progress()
    watcher = Watcher(out, progress)
    before = {n: signal.signal(n, watcher.stop) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        with closing(progress):
            yield watcher
    except KeyboardInterrupt:
        watcher.say("Stopped. The same command continues from here.")
        sys.exit(128 + watcher.signal)
    except EpisodesFailed as error:
        first = error.failures[0]
        if episode is None:
            command = shlex.join(["dwellsim", *sys.argv[1:], "--episode", str(first.episode)])
            error.args = (f"{error}\nTo reproduce one, with its traceback:\n  {command}",)
        else:
            watcher.say(first.traceback)
        raise
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
