"""The places in a room at which people stay, each known by the sensors that it sets off."""

from dataclasses import dataclass

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.twin.signals import QUIET, SAME_VISIT, Signals, visit_numbers

# For each sensor, its share of the firings.
Shares = dict[str, float]

_WINDOW = 8  # Firings that are taken to come from one spot.
_MOST_HAUNTS = 6
_FEWEST_WINDOWS = 10


@dataclass(frozen=True, eq=False)
class Haunt:
    shares: Shares
    signature: Array  # The same, less what a wide sensor adds to every haunt of the room.
    firings: int
    stays: int
    night_share: float | None  # Of the small hours' firings in its room.
    starts: Array  # The position of each of its windows among all firings.

    @property
    def stay_length(self) -> float:
        return self.firings / max(self.stays, 1)

    def share_nearby(self, is_counted: Array, reach: int) -> float:
        """The share of the firings around this haunt's that are counted."""
        running = np.append(0, is_counted.cumsum())
        low, high = (np.clip(self.starts + side, 0, len(is_counted)) for side in (-reach, reach))
        return float((running[high] - running[low]).sum() / (high - low).sum())


def find_haunts(signals: Signals, room: str) -> list[Haunt]:
    """The busiest first. None where the recording shows too little of the room."""
    members = signals.motion_sensors(room)
    positions = np.flatnonzero(np.isin(signals.fired, members) & signals.is_staying)
    visit = visit_numbers(positions, SAME_VISIT)
    rank = np.arange(len(visit)) - np.searchsorted(visit, visit)
    firsts = np.flatnonzero(rank % _WINDOW == 0)
    firsts = firsts[np.append(visit, [-1] * _WINDOW)[firsts + _WINDOW - 1] == visit[firsts]]
    if len(firsts) < _FEWEST_WINDOWS:
        return []
    windows = signals.fired[positions[firsts[:, None] + np.arange(_WINDOW)]]
    bags = np.zeros((len(firsts), len(members)))
    np.add.at(bags, (np.arange(len(firsts))[:, None], np.searchsorted(members, windows)), 1)
    labels = _cluster(bags)
    begins_stay = np.append(True, (labels[1:] != labels[:-1]) | (np.diff(visit[firsts]) != 0))
    at_night = signals.in_small_hours[positions[firsts]]
    groups = [labels == label for label in np.unique(labels)]
    shares = np.array([bags[own].mean(axis=0) / _WINDOW for own in groups])
    common = np.quantile(shares, 0.2, axis=0) * (len(groups) > 2)
    haunts = [
        Haunt(
            _named(signals, members, share),
            (share - common).clip(min=0),
            int(own.sum()) * _WINDOW,
            int(begins_stay[own].sum()),
            float(own[at_night].mean()) if at_night.sum() >= _FEWEST_WINDOWS else None,
            positions[firsts[own]],
        )
        for own, share in zip(groups, shares, strict=True)
    ]
    return sorted(haunts, key=lambda haunt: -haunt.firings)


def short_and_long_visits(signals: Signals, room: str) -> tuple[Shares, Shares]:
    """The sensors that mark out the shorter half of the visits to a room, and the longer."""
    members = signals.motion_sensors(room)
    positions = np.flatnonzero(np.isin(signals.fired, members))
    visit = visit_numbers(positions, SAME_VISIT)
    lengths = np.bincount(visit)
    is_short = lengths[visit] <= np.median(lengths[lengths >= QUIET])
    short, long = (
        1 + np.bincount(signals.fired[own], signals.is_staying[own], len(signals.names))[members]
        for own in (positions[is_short], positions[~is_short])
    )
    # Either kind of visit takes in some of the other's places, so the contrast is raised.
    contrast = short / long
    return _named(signals, members, short * contrast**2), _named(signals, members, long / contrast)


def _named(signals: Signals, members: Array, weights: Array) -> Shares:
    shares = (weights / weights.sum()).tolist()
    return {signals.names[member]: share for member, share in zip(members, shares, strict=True)}


def _cluster(bags: Array) -> Array:
    """Fit a mixture of multinomials, started from the sensors that most often lead a window."""
    # A wide sensor fires everywhere, so a lead is measured against a sensor's usual share.
    leads = (bags / np.sqrt(bags.mean(axis=0) + 0.5)).argmax(axis=1)
    seeds = np.argsort(-np.bincount(leads), kind="stable")[:_MOST_HAUNTS]
    belief = (leads[:, None] == seeds).astype(float) + 1e-3
    for _ in range(25):
        shares = belief.T @ bags + 0.1
        shares /= shares.sum(axis=1, keepdims=True)
        fit = bags @ np.log(shares.T) + np.log(belief.mean(axis=0) + 1e-12)
        belief = np.exp(fit - fit.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)
    return np.asarray(belief.argmax(axis=1))
