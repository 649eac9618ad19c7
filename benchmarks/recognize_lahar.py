"""LAHAR on the shortest segments of ARAS House A's first ten days, for a model too slow for more.

python benchmarks/recognize_lahar.py URL MODEL [--segments N] [--data SHARED_DATA]
"""

import argparse
from pathlib import Path

from dwellsim.behaviour.llm.client import Llm
from dwellsim.behaviour.llm.settings import LlmSettings
from dwellsim.har.recognize.description import read_description
from dwellsim.har.recognize.lahar import LaharRecogniser
from dwellsim.har.recognize.pairs import event_pairs
from dwellsim.har.recognize.report import score_text
from dwellsim.har.recognize.scoring import score, segments
from dwellsim.har.recognize.task import prepare
from dwellsim.recording import read_recording

ROOT = Path(__file__).parents[1]
SHORTEST = 15 * 60

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("url")
parser.add_argument("model")
parser.add_argument("--segments", type=int, default=2)
parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
arguments = parser.parse_args()

path = arguments.data / "ambient" / "aras" / "house_a.tar.xz"
description = read_description(ROOT / "configs" / "aras_a.yaml")
task = prepare(read_recording(path), path, description, range(1, 11))
found = [
    s for s in segments(task.stretches, task.truth, description) if s.end - s.start >= SHORTEST
]
found.sort(key=lambda segment: len(event_pairs(segment.activations, description.home)))
chosen = found[: arguments.segments]

patient = {"temperature": 0, "concurrency": 1, "timeout": 3600}
llm = Llm(LlmSettings(url=arguments.url, model=arguments.model, **patient))
spans = LaharRecogniser(description, llm).recognize(chosen).spans
print(spans[["resident", "activity", "start", "end", "reason"]].to_string())
print(score_text(score(spans, task.truth, chosen, description)))
print(f"{sum(s.end - s.start for s in chosen) // 60} minutes; {llm.usage}")
