"""How `dwellsim generate` scales. The figures are in docs/validation.md.

speedup  two workers against one, by the clock; it needs two idle cores for about a minute
large    100,000 days: memory, disk, and what the driver costs; it needs 5 GB in $TMPDIR
long     one home for ten years against one home for a month
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow.dataset

MEGABYTE = 1_000_000


def start(out: Path, homes: int, days: int, workers: int) -> psutil.Popen:
    flags = [f"--out={out}", f"--homes={homes}", f"--days={days}", f"--workers={workers}"]
    command = [sys.executable, "-m", "dwellsim", "generate", *flags]
    return psutil.Popen(command, stdout=subprocess.DEVNULL)


def timed(homes: int, days: int, workers: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        if start(Path(folder), homes, days, workers).wait():
            sys.exit("generate failed")
        return time.perf_counter() - started


def speedup(homes: int) -> None:
    days, few = 130, 2  # Two such homes are the smallest run that starts two workers.
    timed(1, 1, 1)  # So that the kernels are compiled.
    print(f"{homes} homes of {days} days; the machine is {psutil.cpu_percent(0.5):.0f}% busy")
    whole = [timed(homes, days, workers) for workers in (1, 2)]
    one, two = ((homes - few) * days / (whole[n] - timed(few, days, n + 1)) for n in range(2))
    print(f"whole command: {whole[0]:.1f} s and {whole[1]:.1f} s, {whole[0] / whole[1]:.2f} times")
    print(f"once started: {one:.0f} and {two:.0f} days/s, {two / one:.2f} times")


def large() -> None:
    homes, days = 1000, 100
    timed(1, 1, 1)
    memory: dict[int, list[int]] = defaultdict(list)
    cpu: dict[int, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        driver = start(out, homes, days, workers=2)
        while driver.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for process in [driver, *driver.children()]:
                    if resident := process.memory_info().rss:
                        memory[process.pid].append(resident // MEGABYTE)
                        cpu[process.pid].append(sum(process.cpu_times()[:2]))
            time.sleep(0.25)
        if driver.returncode:
            sys.exit("generate failed")
        events = pyarrow.dataset.dataset(out / "events").count_rows()
        parts, files = len(list(out.glob("events/*"))), list(out.glob("*/*"))
        event_bytes = sum(file.stat().st_size for file in out.glob("events/*"))
        all_bytes = sum(file.stat().st_size for file in files)
    workers = sorted(cpu, key=lambda pid: cpu[pid][-1])[-2:]
    for pid in [driver.pid, *workers]:
        samples, quarter = memory[pid], len(memory[pid]) // 4
        peaks = [max(samples[n * quarter : (n + 1) * quarter + 4]) for n in range(4)]
        print(f"{'worker' if pid in workers else 'driver'}: peak MB in each quarter {peaks}")
    total = homes * days
    print(f"{total:,} days, {events:,} events, {parts} parts, {len(files)} files")
    print(
        f"{event_bytes / events:.2f} bytes an event; {all_bytes / total / 1000:.1f} kB a day in all"
    )
    print(f"{total / sum(cpu[pid][-1] for pid in workers):.0f} days a CPU second in the workers")
    # The second half leaves out the start.
    steady = cpu[driver.pid][-1] - cpu[driver.pid][len(cpu[driver.pid]) // 2]
    print(f"{2 * steady / parts * 1000:.1f} ms of the driver's CPU a part")


def long() -> None:
    from dwellsim.simulation.config import load_config
    from dwellsim.simulation.farm.run import generate

    def cost(days: int, seed: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            started = time.process_time()
            generate(load_config(days=days, seed=seed), folder, workers=1)
            return (time.process_time() - started) / days * 1000

    cost(1, 0)
    for seed in range(3):
        month, decade = min(cost(30, seed) for _ in range(3)), cost(3653, seed)
        print(f"home {seed}: {month:.2f} ms of CPU a day for a month, {decade:.2f} for ten years")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=["speedup", "large", "long"])
    parser.add_argument("--homes", type=int, default=100, help="the size of `speedup`")
    chosen = parser.parse_args()
    {"speedup": lambda: speedup(chosen.homes), "large": large, "long": long}[chosen.benchmark]()
