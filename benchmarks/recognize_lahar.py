"""LAHAR on the shortest segments of ARAS House A's first ten days, for a model too slow for more.

python benchmarks/recognize_lahar.py URL MODEL [--segments N] [--data SHARED_DATA]
"""

import argparse
from pathlib import Path

from dwellsim.behaviour.llm.client import Llm
from dwellsim.behaviour.llm.settings import LlmSettings
from dwellsim.har.description import describe
from dwellsim.har.lahar.pairs import event_pairs
from dwellsim.har.lahar.recognizer import LaharRecognizer
from dwellsim.har.periods import numbered, observe
from dwellsim.har.timeline_report import score_text
from dwellsim.har.timeline_scores import score, segments, true_spans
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
description, recording = describe(ROOT / "configs" / "aras_a.yaml"), read_recording(path)
days = [day for period in observe(recording, description.sensors)[0] for day in period.days()]
truth = true_spans(recording, description)
found = [s for s in segments(days[:10], truth, description) if s.end - s.start >= SHORTEST]
found.sort(key=lambda segment: len(event_pairs(segment.activations(), segment.sensors)))
chosen = found[: arguments.segments]

patient = {"temperature": 0, "concurrency": 1, "timeout": 3600}
llm = Llm(LlmSettings(url=arguments.url, model=arguments.model, **patient))
spans = LaharRecognizer(description, llm).predict_periods(chosen)
print(spans[["resident", "activity", "start", "end", "reason"]].to_string())
print(score_text(score(numbered(spans, description.names), truth, chosen, description)))
print(f"{sum(s.end - s.start for s in chosen) // 60} minutes; {llm.usage}")
