"""The command line, with small parts and a fault planted in one episode.

Usage: faulty.py FAULT:EPISODE MARKER PART_DAYS ARGUMENTS...

Both faults strike once the episode's engine is open. "stall" waits for ever, the first
time only, and leaves its process id in MARKER. "die" kills its process every time.
"""

import os
import signal
import sys
import time
from pathlib import Path

from dwellsim.cli import main
from dwellsim.simulation.farm import plan, pools, work

(fault, episode), marker, part_days = sys.argv[1].split(":"), Path(sys.argv[2]), int(sys.argv[3])


def make(task):
    from dwellsim.simulation.episode import EpisodeRun

    def faulty(scenario, number):
        run = EpisodeRun(scenario, number)
        if number == int(episode):
            strike()
        return run

    work.EpisodeRun = faulty
    return work.make(task)


def strike():
    if fault == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if not marker.exists():
        marker.with_suffix(".new").write_text(str(os.getpid()))
        marker.with_suffix(".new").rename(marker)
        time.sleep(3600)


if __name__ == "__main__":
    if any(word.startswith("--ray") for word in sys.argv):
        from dwellsim.simulation.farm import cluster

        cluster.make = make
    pools.make, plan._LEAST_PART_DAYS = make, part_days
    sys.argv[1:4] = []
    main()
