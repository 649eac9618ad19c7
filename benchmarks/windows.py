"""How quickly fresh homes become windows, and what a plain model learns from them.

`python benchmarks/windows.py` prints the rates. With folders of real recordings as arguments, it
also trains the tutorial's model on simulated homes alone and scores it on each.
"""

import sys
import time
from itertools import islice

import numpy as np

import dwellsim

CUTS = {"60 seconds": {}, "30 events": {"events": 30}, "30, sliding": {"events": 30, "step": 1}}


def seconds_for(homes: int, days: int, cut: dict[str, int] | None) -> float:
    started = time.process_time()
    for home in islice(dwellsim.stream_homes(days=days), homes):
        if cut is not None:
            for _ in home.windows(labels="adl", batch_size=1024, **cut):  # type: ignore[arg-type]
                pass
    return time.process_time() - started


def rates() -> None:
    seconds_for(2, 1, {})
    for homes, days in ((60, 1), (30, 7), (12, 30)):
        alone = min(seconds_for(homes, days, None) for _ in range(2))
        shares = (
            f"{name} {alone / seconds_for(homes, days, cut):.0%}" for name, cut in CUTS.items()
        )
        print(f"{days} days a home: {homes * days / alone:.0f} days/s alone;", ", ".join(shares))


def scores(folders: list[str]) -> None:
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.metrics import f1_score

    X, y, _ = dwellsim.simulate(homes=20, days=7).windows(60, step=300, labels="adl")
    model = ExtraTreesClassifier(30, min_samples_leaf=3, class_weight="balanced", random_state=0)
    model.fit(X, y)
    for folder in folders:
        X, y, _ = dwellsim.read_recording(folder).windows(60, labels="adl")
        classes, counts = np.unique(y[y != "Other"], return_counts=True)
        commonest = np.full(len(y), classes[counts.argmax()])
        ours, trivial = (
            100 * f1_score(y, guess, labels=classes, average="macro")
            for guess in (model.predict(X), commonest)
        )
        print(f"{folder}: macro-F1 {ours:.1f}, and {trivial:.1f} for always the commonest class")


if __name__ == "__main__":
    rates()
    if sys.argv[1:]:
        scores(sys.argv[1:])
