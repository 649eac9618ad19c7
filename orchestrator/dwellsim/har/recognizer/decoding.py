"""From each slot's probabilities to one class a slot for each resident."""

from collections.abc import Callable, Sequence

import numpy as np

from dwellsim._base.compiled import Array, kernel

# Chosen on the three tuning homes that docs/validation.md names.
# At 0 the likeliest class wins, and at 1 every class is as likely beforehand. This much is added
# each time that the classes double in number, since rare ones then seldom come first.
_RARITY = 0.1
_SWITCH = 0.15  # Scales the seconds of evidence that it takes to start a class.
_OWN_WEIGHT = 0.5  # How far a resident's own probabilities count against the household's.
_HYSTERESIS = 1.3  # Live, by how much another class must lead to take over.


def decode(probabilities: Array, lengths: Array, shares: Array, durations: Array) -> Array:
    """Classes by slot and resident, from probabilities by slot, resident and class.

    `lengths` are those of the slots. `shares` and `durations` say how much of the time each class
    takes, and for how many seconds it usually lasts. A class that lasts longer needs more
    evidence to start.
    """
    costs = _SWITCH * np.sqrt(60 * durations)
    back = np.empty(probabilities.shape[::2], np.int16)

    def choose(resident: int, gains: Array, path: Array) -> None:
        _viterbi(gains * lengths[:, None], costs, np.zeros(len(costs)), back, path)

    return _in_turn(probabilities, shares, choose)


def decode_live(probabilities: Array, shares: Array, current: Sequence[int]) -> Array:
    """Like `decode`, but each slot is decided from the past alone, starting from `current`."""
    return _in_turn(probabilities, shares, lambda n, gains, path: _follow(gains, current[n], path))


def _in_turn(
    probabilities: Array, shares: Array, choose: Callable[[int, Array, Array], None]
) -> Array:
    """Decode each resident from the expected number of people in each class, less the housemates
    who have it already. So a meal whose cook is in doubt is cooked once."""
    slots, residents, _ = probabilities.shape
    worth = (shares + 0.001) ** -(_RARITY * np.log2(len(shares)))
    worth /= worth @ shares
    expected = probabilities.sum(axis=1, dtype=float)
    left, paths = expected.copy(), np.empty((residents, slots), np.int64)
    for resident, path in enumerate(paths):
        own = (residents * probabilities[:, resident] / (expected + 1e-9)) ** _OWN_WEIGHT
        choose(resident, left.clip(0) * own * worth, path)
        left[np.arange(slots), path] -= 1
    return paths.T


def without_swaps(paths: Array, before: Sequence[int]) -> Array:
    """Share out each slot's classes so that whoever can carry on as `before` does."""
    firsts = np.flatnonzero(np.append(True, (paths[1:] != paths[:-1]).any(axis=1)))
    rows = []
    for classes in paths[firsts].tolist():
        kept = [classes.pop(classes.index(own)) if own in classes else None for own in before]
        before = [classes.pop(0) if own is None else own for own in kept]
        rows.append(before)
    return np.repeat(rows, np.diff(firsts, append=len(paths)), axis=0)


def confidences(probabilities: Array, paths: Array) -> Array:
    """By slot and resident: the chance that so many people are in the class that was decoded."""
    expected = np.take_along_axis(probabilities.sum(axis=1), paths, axis=1)
    decoded = (paths[:, :, None] == paths[:, None, :]).sum(axis=2)
    return np.asarray((expected - decoded + 1).clip(0, 1))


@kernel
def _viterbi(gains: Array, costs: Array, totals: Array, back: Array, path: Array) -> None:
    """The path whose gains, less the cost of each class that it starts, are greatest."""
    for slot in range(len(gains)):
        leader = totals.argmax()
        lead = totals[leader]
        for state in range(len(totals)):
            switches = lead - costs[state] > totals[state]
            back[slot, state] = leader if switches else state
            totals[state] = max(totals[state], lead - costs[state]) + gains[slot, state]
    state = int(totals.argmax())
    for slot in range(len(gains) - 1, -1, -1):
        path[slot] = state
        state = back[slot, state]


@kernel
def _follow(gains: Array, state: int, path: Array) -> None:
    for slot in range(len(gains)):
        leader = int(gains[slot].argmax())
        if state < 0 or gains[slot, leader] > _HYSTERESIS * gains[slot, state]:
            state = leader
        path[slot] = state
