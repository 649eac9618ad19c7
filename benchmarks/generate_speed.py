"""How fast `dwellsim generate` is, beside the sensor-modeling package, for docs/validation.md.

peer    days for each CPU second, both timed in turn in this one run
cold    a one-home, one-week run from a new process, by the clock
first   the same, with no kernel compiled yet
memory  the peak for 10 homes and for 1,000
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
PEER = "sensor-modeling==0.2.0"
DAYS, HOMES, ROUNDS = 90, 20, 3


def peer_python() -> Path:
    folder = ROOT / ".venv-peers"
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", PEER], check=True)
        (folder / "installed").touch()
    return folder / "bin/python"


def our_rate(seed: int) -> tuple[float, float]:
    """Building homes, planning, acting, sensing and writing, with default settings."""
    import dwellsim

    with tempfile.TemporaryDirectory() as folder:
        dwellsim.generate(Path(folder, "warm"), days=1, seed=10**6, workers=1)
        started = time.process_time()
        dataset = dwellsim.generate(
            Path(folder, "out"), homes=HOMES, days=DAYS, seed=seed, workers=1
        )
        seconds = time.process_time() - started
        events = len(dataset.arrow("events", columns=["episode"]))
    return HOMES * DAYS / seconds, events / (HOMES * DAYS)


def peer(script: Path) -> None:
    ratios = []
    for seed in range(ROUNDS):
        theirs = json.loads(subprocess.check_output([peer_python(), script, f"--days={DAYS}"]))
        ours, events = our_rate(seed)
        ratios.append(ours / theirs["days_per_cpu_s"])
        print(
            f"days a CPU second: dwellsim {ours:.0f} ({events:.0f} events a day), "
            f"{PEER} {theirs['days_per_cpu_s']:.1f}; ratio {ratios[-1]:.1f}"
        )
    print(f"median ratio {statistics.median(ratios):.1f}")


def run(*flags: str, **variables: str) -> tuple[float, float, float]:
    """The seconds by the clock, peak megabytes and CPU seconds of one command."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "dwellsim", "generate", f"--out={folder}", *flags]
        started = time.perf_counter()
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(command, stdout=quiet, stderr=quiet, env=os.environ | variables)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(command)}")
        return time.perf_counter() - started, usage.ru_maxrss / 1000, sum(usage[:2])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=["peer", "first", "cold", "memory"])
    parser.add_argument(
        "--peer-script", type=Path, default=ROOT.parent / "shared/bench/peer_sensor_modeling.py"
    )
    arguments = parser.parse_args()
    run()  # The first use compiles the kernels.
    if "first" in arguments.parts:
        with tempfile.TemporaryDirectory() as empty:
            seconds, _, cpu_seconds = run(NUMBA_CACHE_DIR=empty)
        print(f"the first run: {seconds:.1f} s, and {cpu_seconds:.1f} CPU s")
    if "cold" in arguments.parts:
        print(f"one home, one week: {statistics.median(run()[0] for _ in range(5)):.2f} s")
    # Before this process grows, since a child's peak starts from its parent's.
    if "memory" in arguments.parts:
        for homes in (10, 1000):
            print(f"{homes} homes of a week: {run(f'--homes={homes}', '--workers=1')[1]:.0f} MB")
    if "peer" in arguments.parts:
        peer(arguments.peer_script)


if __name__ == "__main__":
    main()
