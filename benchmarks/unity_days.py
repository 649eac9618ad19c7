"""AgentSense's LLM days through the plugin and the stand-in, in each real apartment.

make standin
python benchmarks/unity_days.py ../shared/data [APARTMENT ...]
"""

import lzma
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import dwellsim

STANDIN = Path(__file__).parents[1] / ".tools/unity/standin"


def main(data: Path, apartments: list[str]) -> None:
    days = sorted(data.glob("llm_routines/days/*.txt"))
    for graph in sorted(data.glob("virtualhome/apartments/*.json.xz")):
        name = graph.name.partition(".")[0]
        if apartments and name not in apartments:
            continue
        steps: Counter[str] = Counter()
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "0.json").write_bytes(lzma.decompress(graph.read_bytes()))
            os.environ["STANDIN_SCENES"] = scratch
            for day in days:
                out = Path(scratch, day.stem)
                dataset = dwellsim.run(day, "virtualhome:0", out, engine="unity", build=STANDIN)
                table = dataset.table("steps")
                for verb, target, outcome in table[["verb", "object", "outcome"]].to_numpy():
                    steps["done" if outcome == "done" else f"{verb} {target}: {outcome}"] += 1
        total, done = steps.total(), steps.pop("done")
        print(f"{name}: {total - done} of {total:,} steps not done", *steps.items(), sep="\n  ")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
