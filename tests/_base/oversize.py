"""For each limit in docs/limits.md, a file just past it. test_limits.py runs this as a program.

It reads them under caps on memory and CPU time, which would harm the other tests in one process.
"""

import gzip
import json
import resource
import sys
import tarfile
import time
import zipfile
from pathlib import Path

from dwellsim import Dataset, generate, place
from dwellsim._base.errors import InputError
from dwellsim._base.files import MEGABYTE, read_text
from dwellsim.behaviour.llm.grounding.dayfile import read_draft
from dwellsim.behaviour.llm.templates import Prompts
from dwellsim.behaviour.recipes import load_recipes
from dwellsim.engine import text
from dwellsim.evaluation.saved import load_model
from dwellsim.har.description import describe
from dwellsim.har.recognition import recognize
from dwellsim.home.navigation import build_navigation
from dwellsim.recording import read_recording, read_sensor_table, read_timeline
from dwellsim.recording.labels import load_label_set
from dwellsim.simulation.config import load_config
from dwellsim.simulation.homefile import read_home_file
from dwellsim.twin import fit_twin
from dwellsim.wearable.bvh import read_bvh
from dwellsim.wearable.imu import Device

SPARE_MEMORY = 500 * MEGABYTE
CPU_SECONDS = 20  # For each file. The slowest takes about two.

FLAT = Path(__file__).parents[2] / "configs" / "homes" / "flat.yaml"
ROOM = "rooms: {studio: {at: [0, 0], size: [6, 5]}}\n"
SKELETON = "HIERARCHY\nROOT hips\n{\nCHANNELS 1 Xrotation\n"


def script(path):
    text.parse_script(read_text(path, text.MAX_MEGABYTES), read_home_file(FLAT)[0], str(path))


def day_file(path):
    read_draft(read_text(path, text.MAX_MEGABYTES), str(path))


def twin(path):
    fit_twin(sensors=path)


def labels(path):
    load_label_set(str(path))


def walkable(path):
    build_navigation(read_home_file(path)[0])


def manifest(path):
    Dataset(path.parent)


def prompts(path):
    Prompts(path.parent)


def recognized(path):
    log = path.with_suffix(".log")
    repeated(301, "2024-01-01 10:00:00 M# ON\n")(log)
    recognize(log, home=path, method="pretrained")


def call(function, *arguments, **keys):
    """For a limit on an argument, which needs no file."""
    return lambda path: function(*arguments, **keys), written("")


def repeated(count, pattern, before="", after=""):
    """Each # in the pattern becomes the number of the repeat."""

    def write(path):
        repeats = (pattern.replace("#", str(number)) for number in range(count))
        path.write_text(before + ("".join(repeats) if "#" in pattern else pattern * count) + after)

    return write


def written(contents):
    return repeated(1, "", contents)


def larger_than(megabytes):
    def write(path):
        with path.open("wb") as file:
            file.truncate(megabytes * MEGABYTE + 1)  # Sparse, so it takes no space.

    return write


def gzip_bomb(path):
    path.write_bytes(gzip.compress(b" " * MEGABYTE) * 5000)


def large_archive(path):
    member = tarfile.TarInfo("data")
    member.size = 1001 * MEGABYTE
    with path.open("wb") as file:
        file.write(member.tobuf())
        file.truncate(1002 * MEGABYTE)


def long_archive(path):
    member = tarfile.TarInfo("log")
    member.size = 2**20  # Whole blocks, so that members can follow each other.
    path.write_bytes(gzip.compress(member.tobuf() + bytes(member.size)) * 1000)


def large_model(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.npy", "")
        archive.filelist[0].file_size = 2001 * MEGABYTE  # The size that its index states.


def crowded_archive(path):
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(20_001):
            archive.writestr(f"{number}.txt", "")


def aliases(pattern, after=""):
    levels = (f"a{n + 1}: &a{n + 1} {pattern}\n".replace("#", f"*a{n}") for n in range(60))
    return written("a0: &a0 {a: b}\n" + "".join(levels) + after)


def graph(count, node):
    return repeated(count, node + ",", '{"nodes": [', '{"id": 99999, "class_name": "bed"}]}')


def node(id, name, metres):
    box = f'"bounding_box": {{"center": [0, 0, 0], "size": [{metres}, 1, {metres}]}}'
    category = "Rooms" if name == "hall" else "Furniture"
    return f'{{"id": {id}, "class_name": "{name}", "category": "{category}", {box}}}'


# The file's name: its reader, its writer, and a part of the refusal.
CASES = {
    "large.yaml": (load_config, larger_than(2), "2 MB"),
    "bomb.yaml.gz": (load_config, gzip_bomb, "2 MB"),
    "deep.yaml": (load_config, repeated(500_000, "[\n"), "deeper than 20"),
    "deep_line.yaml": (load_config, repeated(MEGABYTE, "["), "nest"),
    "wide.yaml": (load_config, repeated(900_000, "1,", "[", "]"), "200,000 values"),
    "aliases.yaml": (load_config, aliases("[#, #]"), "200,000 values"),
    "merges.yaml": (load_config, aliases("{<<: [#, #]}"), "200,000 values"),
    "alias_key.yaml": (load_config, aliases("[#, #]", "? *a60\n: 1"), "a key is a name"),
    "cycle.yaml": (load_config, written("&a [*a]"), "200,000 values"),
    "days.yaml": (load_config, written("days: 36601"), "36600"),
    "homes.yaml": (load_config, written("homes: 10000001"), "10000000"),
    "residents.yaml": (load_config, repeated(7, "- {}\n", "residents:\n"), "limit of 6"),
    "start.yaml": (load_config, written("start: 2150-01-02"), "2150"),
    "bedrooms.yaml": (load_config, written("bedrooms: 5"), "equal to 4"),
    "awake.yaml": (load_config, written("residents: [{wakes: 7, bedtime: 13}]"), "of 6 hours"),
    "shift.yaml": (load_config, written("residents: [{work_hours: [6, 23]}]"), "of 17 hours"),
    "requests.yaml": (load_config, written("llm: {concurrency: 65}"), "equal to 64"),
    "workers": (
        lambda path: generate(path.with_name("out"), workers=10_001),
        written(""),
        "10,000",
    ),
    "sweep.yaml": (load_config, repeated(100_001, "#,", "sweep: {seed: [", "]}"), "100,000"),
    "episodes.yaml": (
        load_config,
        written("homes: 5000001\nsweep: {seed: [1, 2]}"),
        "10,000,000 episodes",
    ),
    "rooms.yaml": (
        read_home_file,
        repeated(61, "  hall #: {at: [#, 0], size: [1, 1]}\n", "rooms:\n"),
        "limit of 60",
    ),
    "doors.yaml": (read_home_file, repeated(181, "- [a, b]\n", ROOM + "doors:\n"), "limit of 180"),
    "furniture.yaml": (
        read_home_file,
        repeated(61, "bed,", "rooms: {hall: {at: [0, 0], size: 9x9, furniture: [", "]}}"),
        "limit of 60",
    ),
    "wall.yaml": (read_home_file, written(ROOM.replace("6", "31")), "equal to 30"),
    "storey.yaml": (read_home_file, written(ROOM.replace("at:", "storey: 11, at:")), "equal to 10"),
    "far.yaml": (read_home_file, written(ROOM.replace("[0,", "[1001,")), "equal to 1000"),
    "waypoints.json": (
        walkable,
        repeated(1500, node("#", "table", 1) + ",", '{"nodes": [', node(9999, "hall", 9) + "]}"),
        "limit is 6,000",
    ),
    "sensor_name.yaml": (
        read_home_file,
        written(f"{ROOM}sensors: [{{kind: motion, name: {'M' * 101}}}]"),
        "100 characters",
    ),
    "sensors.yaml": (
        read_home_file,
        repeated(2001, "- {kind: motion, room: studio}\n", ROOM + "sensors:\n"),
        "limit of 2,000",
    ),
    "activities.yaml": (load_recipes, repeated(1001, "a#: {per_day: 1}\n"), "limit of 1,000"),
    "large.json": (read_home_file, larger_than(20), "20 MB"),
    "bomb.json.gz": (read_home_file, gzip_bomb, "20 MB"),
    "deep.json": (read_home_file, repeated(MEGABYTE, "[", '{"nodes": '), "nested too deeply"),
    "nodes.json": (read_home_file, graph(10_000, '{"id": #, "class_name": "mug"}'), "10,000"),
    "rooms.json": (
        read_home_file,
        graph(61, '{"id": #, "class_name": "hall", "category": "Rooms"}'),
        "1 to 60",
    ),
    "large.txt": (script, larger_than(20), "20 MB"),
    "lines.txt": (script, repeated(19 * MEGABYTE, "\n"), "500,000 lines"),
    "line.txt": (script, repeated(MEGABYTE, "[walk] <"), "2,000 characters"),
    "days.txt": (script, repeated(150, "Monday:\n[stay] (7:00)\n"), "1,000 days"),
    "names.txt": (script, repeated(10_001, "a#:\n[stay]\n"), "10,000 activities"),
    "large_day.txt": (day_file, larger_than(20), "20 MB"),
    "day_lines.txt": (day_file, repeated(19 * MEGABYTE, "\n"), "500,000 lines"),
    "day_line.txt": (day_file, repeated(MEGABYTE, "Step 1: "), "2,000 characters"),
    "day_days.txt": (
        day_file,
        repeated(150, "Monday\n[stay] (7:00)\nFriday\n[stay] (7:00)\n"),
        "1,000 days",
    ),
    "large_table.csv": (read_sensor_table, larger_than(2), "2 MB"),
    "twin_sensors.csv": (twin, repeated(501, "M#,motion,hall\n", "sensor,type,room\n"), "to 500"),
    "twin_rooms.csv": (twin, repeated(55, "M#,motion,hall #\n", "sensor,type,room\n"), "54 rooms"),
    "twin_name.csv": (twin, written(f"sensor,type,room\n{'M' * 101},motion,hall"), "100 char"),
    "recording.txt": (read_recording, larger_than(1000), "1000 MB"),
    "recording.tar": (read_recording, large_archive, "1000 MB"),
    "recording.txt.gz": (read_recording, gzip_bomb, "1000 MB"),
    "recording.tgz": (read_recording, long_archive, "1000 MB"),
    "header.csv": (read_sensor_table, repeated(100, "\n", after="sensor,type,room"), "header"),
    "recognize.yaml": (
        recognized,
        repeated(301, "- {kind: motion, room: studio, name: M#}\n", ROOM + "sensors:\n"),
        "limit is 300",
    ),
    "recognize_activities.yaml": (
        describe,
        repeated(1001, "    a#: {}\n", ROOM + "recognize:\n  activities:\n"),
        "limit of 1,000",
    ),
    "habits.yaml": (
        describe,
        repeated(201, "  - {activity: read}\n", ROOM + "recognize:\n  habits:\n"),
        "limit of 200",
    ),
    "budget": (*call(place, FLAT, 41), "1 to 40"),
    "manifest.json": (manifest, larger_than(50), "50 MB"),
    "model.npz": (load_model, large_model, "2 GB"),
    "persona.txt": (prompts, larger_than(1), "1 MB"),
    "recording.zip": (read_recording, crowded_archive, "20,000 files"),
    "large_labels.txt": (labels, larger_than(1), "1 MB"),
    "classes.txt": (labels, repeated(501, "class #\n"), "500 classes"),
    "timeline.csv": (read_timeline, larger_than(200), "200 MB"),
    "rate": (*call(Device, rate=1001), "1000 Hz"),
    "large.bvh": (read_bvh, larger_than(200), "200 MB"),
    "deep.bvh": (read_bvh, repeated(5000, "JOINT j#\n{\n", SKELETON), "1000 joints"),
    "frames.bvh": (read_bvh, written(SKELETON + "}\nMOTION\nFrames: 10000001"), "10000000 frames"),
}


def refusal(reader, path):
    # Past the CPU cap, the kernel ends this process.
    _cap(resource.RLIMIT_CPU, int(time.process_time()) + CPU_SECONDS)
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    _cap(resource.RLIMIT_AS, pages * resource.getpagesize() + SPARE_MEMORY)
    try:
        reader(path)
    except InputError as error:
        return error.cause
    except MemoryError:
        return "ran out of memory"
    return "was accepted"


def _cap(kind, value):
    resource.setrlimit(kind, (value, resource.getrlimit(kind)[1]))


if __name__ == "__main__":
    for name, (reader, write, _) in CASES.items():
        write(path := Path(sys.argv[1], name))
        started = time.process_time()
        print(json.dumps([name, refusal(reader, path), time.process_time() - started]), flush=True)
        path.unlink()
