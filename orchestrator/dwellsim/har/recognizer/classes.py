"""From the network's activities to the classes of a label set."""

from collections.abc import Sequence

import numpy as np

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.compiled import Array
from dwellsim.recording.labelling import SPAN
from dwellsim.recording.labels import LabelSet
from dwellsim.recording.rules import classified

_HOURS = 24


def class_table(
    labels: LabelSet, activities: Sequence[str], rooms: Sequence[str], residents: int
) -> Array:
    """Each activity's class, by resident, room, hour and activity.

    Classes are positions in `labels.names`, and the unlabelled class comes last. The label set's
    own rules decide, on one invented span for each case. The spans are days apart, so a rule that
    asks for another activity `near` takes none.
    """
    shape = (residents, len(rooms), _HOURS, len(activities))
    resident, room, hour, activity = np.indices(shape).reshape(4, -1)
    spans = np.zeros(len(hour), SPAN)
    spans["resident"], spans["room"], spans["activity"] = resident + 1, room, activity
    spans["start"] = 3 * DAY * np.arange(len(spans)) + hour * HOUR + 30 * MINUTE
    spans["end"] = spans["start"] + 20 * MINUTE
    # A walk is not followed by its goal here, so it cannot take that one's class.
    rules = {
        name: tuple(rule.model_copy(update={"with_walks": False}) for rule in own)
        for name, own in labels.classes.items()
    }
    taken, classes = classified(
        spans, list(activities), list(rooms), labels.model_copy(update={"classes": rules})
    )
    names, merged = labels.names, labels.merged
    positions = [names.index(merged[c]) if merged[c] in names else len(names) for c in classes]
    table = np.full(len(spans), len(names))
    table[taken["start"] // (3 * DAY)] = np.array(positions)[taken["activity"]]
    return table.reshape(shape)


def summed(probabilities: Array, classes: Array, count: int) -> Array:
    """Add up each slot's probabilities of activities into those of their `classes` in that slot."""
    cells = np.arange(len(classes))[:, None] * count + classes
    return np.bincount(cells.ravel(), probabilities.ravel(), len(classes) * count).reshape(
        -1, count
    )
