"""The mistakes of someone who labels a recording afterwards, from its events alone.

Sitting and lying hardly show in events. So such an annotator overlooks some of those activities,
mostly brief ones, and marks the others late or ends them early. That time becomes Other.
"""

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.compiled import Array
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.recording.boundaries import Events, events_within
from dwellsim.recording.labels import LabelSet

_HARD_TO_MISS = 30 * MINUTE  # Each such time that an activity lasts divides its risk by e.
_PLAIN_WITHOUT_EVENTS = 2 * HOUR  # So long a silence shows that someone stayed.
_FURTHEST_OUT = 0.45  # The share of an activity that one of its marks can leave out.
_STILL = 0.1  # An exertion. Getting into bed or out of it is plain to see.
_SHIFT = 7 * DAY  # For which an annotator keeps the same care over each class.


def annotated(
    spans: Array, classes: list[str], labels: LabelSet, times: Array, events: Events
) -> Array:
    """The spans as they are marked. `times` are their starts within their own episodes."""

    def draw(purpose: int, keys: Array) -> Array:
        # A hash takes the place of a random draw, so that an export needs no seed.
        keys = pd.util.hash_array(keys + purpose) + spans["activity"].astype(np.uint64)
        return np.asarray(pd.util.hash_array(keys) / 2.0**64)

    shares = np.array([labels.unfinished.get(name, 0) for name in classes])
    is_unfinished = pd.util.hash_array(times) / 2.0**64 < shares[spans["activity"]]
    spans["end"][is_unfinished] = spans["start"][is_unfinished] + 1
    if labels.annotator is None:
        return spans
    shift = spans["episode"] * 100_000 + 10 * (times // _SHIFT)
    missed = np.interp(draw(0, shift), (0, 1), labels.annotator.missed)
    loose = np.interp(draw(1, shift), (0, 1), labels.annotator.loose)
    is_still = np.array([_is_still(name, labels) for name in classes], bool)[spans["activity"]]
    lengths = spans["end"] - spans["start"]
    is_missed = draw(4, times) < missed * np.exp(-lengths / _HARD_TO_MISS)
    still = spans.compress(is_still)
    counts = pd.Series(events_within(still, events))
    usual = counts.groupby([shift[is_still], still["activity"]]).transform("median")
    faint = np.interp(draw(5, shift), (0, 1), labels.annotator.faint)[is_still]
    is_missed[is_still] |= (counts < faint * usual) & (lengths[is_still] < _PLAIN_WITHOUT_EVENTS)
    for purpose, (edge, inwards) in enumerate([("start", 1), ("end", -1)], start=2):
        # Most marks are right, and a few far out. The mean share at each edge is `loose` / 2.
        rank = draw(purpose, times) * _FURTHEST_OUT / np.maximum(loose, 1e-9)
        share = _FURTHEST_OUT * (1 - rank).clip(0) * is_still
        spans[edge] += inwards * (share * np.minimum(lengths, 2 * _HARD_TO_MISS)).astype(int)
    return spans.compress(~(is_still & is_missed))


def _is_still(name: str, labels: LabelSet) -> bool:
    """Whether most of a class's time is spent resting on a seat or a bed."""
    recipes = built_in_recipes()
    own = [recipes[found] for rule in labels.classes.get(name, ()) for found in rule.among(recipes)]
    resting = (recipe for recipe in own if recipe.needs.keys() & {"seat", "bed"})
    still = sum(recipe.minutes for recipe in resting if recipe.exertion < _STILL)
    return 2 * still > sum(recipe.minutes for recipe in own)
