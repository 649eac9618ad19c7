"""CPU time and peak memory of each command and Python call, at a usual size and at ten times that.

It prints a table of docs/validation.md. Name rows to time only those, as in `view 'export*'`.
"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from fnmatch import fnmatch
from pathlib import Path
from subprocess import DEVNULL
from typing import NamedTuple

import dwellsim

SCALES = (1, 10)
# Listed here, since what this process imports would count in its children's peak memory.
KINDS = """motion presence proximity pressure door photocell device light item remote water power
temperature humidity illuminance"""
FAULTS = {
    **{"missed": 0.05, "false_trigger": 1, "stuck": 0.01, "dead": 0.001, "outage": 0.05},
    **{"delay": 0.02, "duplicate": 0.01, "drift": 2, "pet": 12},
}
RARE = """fall night_wandering stove_left_on tap_left_on missed_medicine missed_meal frequent_toilet
staying_indoors visitor"""
RARE_EVENTS = dict.fromkeys(RARE.split(), 0.05) | {"slowing_gait": {}}


class Row(NamedTuple):
    name: str  # Empty for one that only writes another's input.
    size: int  # The usual one. It stands for {n} in `line`.
    unit: str
    line: str  # The arguments of dwellsim, or a Python program.
    is_python: bool = False


def python(name: str, size: int, unit: str, program: str) -> Row:
    # Only what it uses, since importing everything would load PyTorch.
    used = ", ".join(sorted({*re.findall(r"\w+", program)} & {*dwellsim.__all__}))
    return Row(name, size, unit, f"from dwellsim import {used}\n{program}", is_python=True)


def days(name: str, line: str) -> Row:
    return Row(name, 30, "days", line)


QUICK = "--labels aruba --models default --seeds 1 --budgets none,all --workers 1"
SCENE = "sim = Simulation('flat.yaml'); sim.add_sensor('motion', room='kitchen')\n"
WALKS = SCENE + "for n in range({n}):\n sim.do('walk', ['fridge', 'bed'][n % 2])\n"
# A row that reads another's --out comes after it.
ROWS = [
    days("generate", "generate --days {n} --seed 11 --config two.yaml --workers 1 --out data"),
    days("generate radius", "generate --days {n} --motion radius --residents 2 --out radius"),
    days("generate faults", "generate --days {n} --config mishaps.yaml --workers 1 --out faulty"),
    days("generate kinds", "generate --days {n} --config kinds.yaml --workers 1 --out kinds"),
    Row("generate homes", 20, "homes", "generate --homes {n} --seed 12 --workers 1 --out many"),
    Row("generate plan", 5, "rooms", "generate --home rooms.yaml --out planned"),
    days("generate six", "generate --days {n} --residents 6 --workers 1 --out six"),
    Row("generate sensors", 30, "sensors", "generate --days 30 --config dense.yaml --out dense"),
    Row("generate years", 73, "days", "generate --days {n} --config two.yaml --out years"),
    Row("run", 1000, "steps", "run script.txt --home flat.yaml --out ran"),
    Row("ground", 200, "steps", "ground day.txt --home flat.yaml --quiet"),
    days("sense", "sense data --layout corners --out sensed"),
    days("export csv", "export data --format csv --out real.csv"),
    days("export casas", "export data --format casas --labels aruba --out real.txt"),
    days("export casas-csv", "export data --format casas-csv --labels casas-al --out al.csv"),
    days("export segments", "export data --format segments --labels milan --out segments.csv"),
    days("export aras", "export data --format aras --out house"),
    days("export tdost", "export data --format tdost --labels aruba --out tdost.out"),
    Row("export homes", 20, "homes", "export many --format segments --out all.csv"),
    days("view", "view data --out page.html"),
    Row("view homes", 20, "homes", "view many --out homes.html"),
    days("view recording", "view real.csv --out real.html"),
    days("view drawing", "view data --out week.png"),
    Row("view plan", 5, "rooms", "view rooms.yaml --out plan.png"),
    days("replay", "replay data"),
    days("score alarms", "score faulty alarms.csv"),
    days("score predictions", "score data predictions.csv --labels aruba"),
    Row("place", 5, "rooms", "place --home rooms.yaml --budget 6 --out placed.yaml"),
    Row("place budget", 4, "sensors", "place --home flat.yaml --budget {n} --out full.yaml"),
    days("twin", "twin --real real.csv --out twin.yaml"),
    days("compare", "compare real.csv data"),
    days("recognize", "recognize real.csv --out timelines.csv"),
    Row("", 4, "days", "generate --days {n} --seed 13 --workers 1 --out brief"),
    Row("", 4, "days", "export brief --format csv --labels aruba --out brief.csv"),
    Row("evaluate", 4, "days", f"evaluate brief.csv {QUICK} --data real,twin --save model.npz"),
    Row("", 30, "days", "generate --days {n} --seed 13 --workers 1 --out longer"),
    Row("", 30, "days", "export longer --format csv --labels aruba --out longer.csv"),
    days("apply", "apply model.npz longer.csv --out labelled.csv"),
    Row("imu synthesize", 3600, "seconds", "imu synthesize --activity walking:{n} --out walk.csv"),
    Row("imu clip", 6000, "frames", "imu synthesize --clip clip.bvh --out clip.csv"),
    Row("", 1, "days", "generate --days {n} --seed 14 --out worn"),
    Row("imu record", 1, "day", "imu record worn --out worn.parquet"),
    days("imu record hour", "imu record data --end 2024-01-01T01:00 --out hour.parquet"),
    days("plugin episode", "plugin episode data --day 20 --out day.bin"),
    python("load_home", 5, "rooms", "load_home('rooms.yaml')"),
    python("generate_home", 20, "homes", "for seed in range({n}): generate_home(seed)"),
    python("Simulation.do", 300, "steps", WALKS + "sim.save('scene')"),
    python("Simulation.events", 30, "steps and calls", WALKS + " sim.events()"),
    python("Simulation.wait", 30, "days", SCENE + "sim.wait({n} * 86400); sim.events()"),
    python("Dataset.table", 30, "days", "Dataset('data').table('events', 0)"),
    python(
        "Dataset.windows", 30, "days", "for _ in Dataset('data').windows(batch_size=1024): pass"
    ),
    python("Dataset.trace", 30, "days", "Dataset('data').trace(0)"),
    python(
        "Dataset.episode",
        20,
        "homes",
        "dataset = Dataset('many')\n"
        "for n in dataset.episodes: dataset.episode(n), dataset.table('events', n)",
    ),
    python(
        "read_recording",
        30,
        "days",
        "from pathlib import Path\nfrom dwellsim.recording import read_recording\n"
        "read_recording(Path('real.csv'))",
    ),
]


def write_inputs(folder: Path, scale: int) -> None:
    chore = "[walk] <fridge>\n[open] <fridge>\n[close] <fridge>\n[walk] <sofa>\n[sit] <sofa>\n"
    sloppy = ["[put] <milk> <counter>", "[turn on] <oven>", "[sit] <couch>", "[grab] <novel>"]
    day = [f"Step {n + 1}: {sloppy[n % 4]}" for n in range(200 * scale)]
    minutes = range(0, 30 * scale * 1440, 5)
    times = [datetime(2024, 1, 1) + timedelta(minutes=minute) for minute in minutes]
    guesses = [f"{time},{['Sleeping', 'Relax'][time.minute % 2]}" for time in times]
    watchers = [{"kind": "motion", "room": room} for room in ("kitchen", "bedroom", "bathroom")]
    files = {
        "two.yaml": "bedrooms: 2",
        "mishaps.yaml": json.dumps({"faults": FAULTS, "rare_events": RARE_EVENTS}),
        "kinds.yaml": json.dumps({"sensor_kinds": KINDS.split()}),
        "dense.yaml": json.dumps({"bedrooms": 2, "sensors": watchers * 10 * scale}),
        "flat.yaml": corridor(5),
        "rooms.yaml": corridor(5 * scale),
        "script.txt": chore * 200 * scale,
        "day.txt": "\n".join(["18:00 - 23:00, kitchen: making dinner", *day]),
        "alarms.csv": "\n".join(["time", *map(str, times[::12])]),
        "predictions.csv": "\n".join(["time,activity", *guesses]),
        "clip.bvh": clip(6000 * scale),
    }
    for name, text in files.items():
        (folder / name).write_text(text)


def corridor(rooms: int) -> str:
    """A floor plan of rooms in rows of five, each of which opens into its neighbours."""
    kinds = ["kitchen", "living room", "hall", "bedroom", "bathroom"]
    names = [f"{kinds[n % 5]} {n // 5 or ''}".strip() for n in range(rooms)]
    plan = {name: {"at": [n % 5 * 4, n // 5 * 4], "size": [4, 4]} for n, name in enumerate(names)}
    doors = [[names[n - 1], names[n]] for n in range(rooms) if n % 5]
    doors += [[names[n - 5], names[n]] for n in range(7, rooms, 5)]
    return json.dumps({"rooms": plan, "doors": [*doors, ["hall", "outside"]]})


def clip(frames: int) -> str:
    """Two legs that swing, at 100 frames a second."""
    lines = ["HIERARCHY", "ROOT Hips {", "OFFSET 0 0 0", "CHANNELS 1 Zposition"]
    for side, x in (("Left", 9), ("Right", -9)):
        for bone, offset in (("UpLeg", f"{x} 0 0"), ("Leg", "0 -43 0"), ("Foot", "0 -43 0")):
            lines += [f"JOINT {side}{bone} {{", f"OFFSET {offset}", "CHANNELS 1 Xrotation"]
        lines += ["}"] * 3
    lines += ["}", "MOTION", f"Frames: {frames}", "Frame Time: 0.01"]
    return "\n".join(
        [*lines, *(f"{n}{f' {20 * math.sin(n / 16):.3f}' * 6}" for n in range(frames))]
    )


def measure(row: Row, folder: Path, scale: int) -> str:
    line = row.line.replace("{n}", str(row.size * scale))
    arguments = ["-c", line] if row.is_python else ["-m", "dwellsim", *line.split()]
    # One thread, since idle ones spin; and bytecode kept, as it is after installing.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    with tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, env=environment, stdout=DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"failed: {line}\n{errors.read()}")
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1000:,.0f} MB"


def with_inputs(wanted: list[Row]) -> list[Row]:
    """Those rows, and the ones that write what they read."""
    needed: list[Row] = []
    for row in reversed(ROWS):
        written = set(re.findall(r"--(?:out|save) (\S+)", row.line))
        if row in wanted or any(written & {*re.split(r"[ ']", r.line)} for r in needed):
            needed.insert(0, row)
    return needed


def measure_warm(row: Row, folder: Path, scale: int) -> str:
    """Measure again if kernels had to be compiled."""
    files, kernels = {*folder.iterdir()}, compiled()
    cell = measure(row, folder, scale)
    if compiled() == kernels:
        return cell
    subprocess.run(["rm", "-rf", *({*folder.iterdir()} - files)], check=True)
    return measure(row, folder, scale)


def compiled() -> set[Path]:
    return {*Path(dwellsim.__file__).parent.rglob("*.nbc")}


def main() -> None:
    patterns = sys.argv[1:] or ["*"]
    wanted = [row for row in ROWS if row.name and any(fnmatch(row.name, p) for p in patterns)]
    if not wanted:
        sys.exit(f"The rows are: {', '.join(row.name for row in ROWS if row.name)}")
    print("| Command or call | Usual size | At that size | At ten times |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        folders = dict(zip(SCALES, (Path(small), Path(large)), strict=True))
        for scale, folder in folders.items():
            write_inputs(folder, scale)
        for row in with_inputs(wanted):
            cells = [measure_warm(row, folder, scale) for scale, folder in folders.items()]
            if row in wanted:
                print(
                    f"| `{row.name}` | {row.size:,} {row.unit} | {' | '.join(cells)} |", flush=True
                )
    spent = os.times()
    print(f"{spent.children_user + spent.children_system:.0f} CPU seconds in all", file=sys.stderr)


if __name__ == "__main__":
    main()
