"""ARAS in the LAHAR paper's classes, on days 11 to 30, with more and more said of each house.

python benchmarks/recognize_aras.py [--houses a b] [--days 11 30] [--data SHARED_DATA]
"""

import argparse
import tempfile
from pathlib import Path

import yaml

import dwellsim

ROOT = Path(__file__).parents[1]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--houses", nargs="+", default=["a", "b"])
parser.add_argument("--days", nargs=2, type=int, default=[11, 30])
parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
arguments = parser.parse_args()
days = range(arguments.days[0], arguments.days[1] + 1)

for house in arguments.houses:
    recording = dwellsim.read_recording(arguments.data / f"ambient/aras/house_{house}.tar.xz")
    whole = ROOT / "configs" / f"aras_{house}.yaml"
    # BaseLoader keeps 10:00 as text.
    contents = yaml.load(whole.read_text(), yaml.BaseLoader)
    for key in ("activities", "habits"):
        del contents["recognize"][key]
    with tempfile.TemporaryDirectory() as folder:
        (plain := Path(folder, "home.yaml")).write_text(yaml.dump(contents, sort_keys=False))
        for title, home, method in (
            ("sensors alone", plain, "pretrained"),
            ("plan and usual hours", plain, "twin"),
            ("habits too", whole, "twin"),
        ):
            scores = dwellsim.recognize(recording, home=home, method=method, days=days).attrs[
                "scores"
            ]
            print(
                house,
                title,
                scores["macro_f1"],
                "right resident",
                scores["right_resident"],
                flush=True,
            )
