"""How many of VirtualHome's crowd-written programs run strictly and end in its executor's states.

    python benchmarks/programs.py ../shared/data/virtualhome/programs.tar.xz

The archive, or a folder, holds NAME.txt and NAME.json with `init_graph` and `final_graph`.
"""

import json
import sys
import tarfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dwellsim import InputError, Simulation
from dwellsim.home.virtualhome import home_from_graph

OPPOSITES = [{"OPEN", "CLOSED"}, {"ON", "OFF"}, {"PLUGGED_IN", "PLUGGED_OUT"}, {"CLEAN", "DIRTY"}]


def programs(source: Path, every: int = 1) -> Iterator[tuple[str, str, str]]:
    """The name, text and graphs of every so-manyth program."""
    if source.is_dir():
        for path in sorted(source.glob("*.txt"))[::every]:
            yield path.stem, path.read_text(), path.with_suffix(".json").read_text()
        return
    with tarfile.open(source) as archive:
        names = sorted(name[:-4] for name in archive.getnames() if name.endswith(".txt"))[::every]
        wanted = {name + suffix for name in names for suffix in (".txt", ".json")}
        texts = {
            member.name: file.read().decode()
            for member in archive
            if member.name in wanted and (file := archive.extractfile(member))
        }
    for name in names:
        yield name, texts[f"{name}.txt"], texts[f"{name}.json"]


def difference(text: str, graphs: str) -> str | None:
    """Why a program does not end as its `final_graph` says, if it does not."""
    parsed = json.loads(graphs)
    simulation = Simulation(home_from_graph(parsed, "program"))
    try:
        simulation.run(text)
    except InputError as error:
        return str(error)
    states = {node["id"]: set(node["states"]) for node in parsed["init_graph"]["nodes"]}
    for id, state in simulation.table("states")[["object_id", "state"]].itertuples(index=False):
        for pair in (pair for pair in OPPOSITES if state in pair):
            states[id] = states[id] - pair | {state}
    for node in parsed["final_graph"]["nodes"]:
        ours, theirs = states[node["id"]], set(node["states"])
        if node["class_name"] != "character" and ours != theirs:
            return f"{node['class_name']} ends as {sorted(ours)}, not {sorted(theirs)}"
    return None


if __name__ == "__main__":
    counts: Counter[bool] = Counter()
    for name, *program in programs(Path(sys.argv[1])):
        if why := difference(*program):
            print(f"{name}: {why}")
        counts[why is None] += 1
    print(f"{counts[True]} of {counts.total()} run strictly and end in the executor's states")
