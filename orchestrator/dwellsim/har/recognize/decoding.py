"""The likeliest sequence of classes for each resident, given the network's view of each moment."""

import numpy as np

from dwellsim._base.compiled import Array, kernel

_OWN_WEIGHT, _ANYONE_WEIGHT = 0.4, 0.6
# Neighbouring moments share most of their evidence, so each counts for less than a transition.
_EVIDENCE = 0.6
_ROUNDS = 2


def log_transitions(sequences: list[Array], count: int) -> Array:
    """By resident, class and next class. Each sequence has a column for each resident."""
    classes = np.concatenate(sequences)
    pairs = (classes[:-1] * count + classes[1:]).T
    counts = np.array([np.bincount(own, minlength=count**2) for own in pairs], float)
    counts = counts.reshape(-1, count, count)
    changes = counts * (1 - np.eye(count))
    # Real people go from anything to anything, whatever the simulated ones do.
    counts += (changes.sum(axis=2, keepdims=True) + 1) / count
    return np.asarray(np.log(counts / counts.sum(axis=2, keepdims=True)))


def decode(own: Array, anyone: Array, transitions: Array, idle: list[int]) -> Array:
    """Classes by time and resident. The `idle` classes stand for no activity.

    Residents are decoded in turn. One gains from a class that someone is probably doing only
    while no housemate has it, so a meal whose cook is in doubt is cooked once.
    """
    length, residents, count = own.shape
    paths = own.argmax(axis=2)
    back = np.empty((length, count), np.int16)
    for resident in [*range(residents)] * min(_ROUNDS, residents):
        gains = anyone.copy()
        gains[:, idle] = 0
        np.put_along_axis(gains, np.delete(paths, resident, axis=1), 0, axis=1)
        evidence = _EVIDENCE * (_OWN_WEIGHT * own[:, resident] + _ANYONE_WEIGHT * gains)
        path = np.empty(length, np.int64)
        _viterbi(evidence, transitions[resident], np.zeros((2, count)), back, path)
        paths[:, resident] = path
    return np.asarray(paths)


@kernel
def _viterbi(evidence: Array, transitions: Array, totals: Array, back: Array, path: Array) -> None:
    length, count = evidence.shape
    for time in range(length):
        now, before = time % 2, 1 - time % 2
        for state in range(count):
            best = -np.inf
            for previous in range(count):
                total = totals[before, previous] + transitions[previous, state]
                if total > best:
                    best, back[time, state] = total, previous
            totals[now, state] = best + evidence[time, state]
    state = totals[(length - 1) % 2].argmax()
    for time in range(length - 1, -1, -1):
        path[time] = state
        state = back[time, state]
