"""Where people stay in a room that has several motion sensors, and which sensors see each spot.

The firings of people who stay are clustered, and each cluster is taken for a piece of furniture.
A spot's name is a key of a sensor's `sees`. The constants were chosen on Kyoto7's first half.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.twin.firings import SAME_STAY, Firings, run_numbers, running_sum
from dwellsim.twin.rooms import PASSAGES, PlannedRoom

SEATS = ("sofa", "armchair", "desk", "kitchentable", "chair")

_WINDOW = 8  # Firings that are taken to come from one spot.
_MOST_CLUSTERS = 6
_FEWEST_WINDOWS = 10
_LONG_STAY = 18  # Firings. Walking through makes fewer.
_ALIKE = 0.5  # The cosine from which two clusters are sides of one piece of furniture.
_MINOR = 0.12  # A cluster with a smaller share of its room is not given furniture.


@dataclass(frozen=True, eq=False)
class _Cluster:
    counts: Array  # Of each sensor's firings.
    signature: Array  # Their shares, less what a wide sensor adds to every cluster of the room.
    stay_length: float
    daytime: float  # The share of it that is by day.

    @property
    def size(self) -> float:
        return float(self.counts.sum())

    def is_like(self, other: "_Cluster") -> bool:
        lengths = np.linalg.norm(self.signature) * np.linalg.norm(other.signature)
        return self is other or bool(self.signature @ other.signature > _ALIKE * lengths)


def find_spots(room: PlannedRoom, firings: Firings, daytime: Array) -> dict[str, Array]:
    """Empty if the recording shows too little. `daytime` is each firing's share of day."""
    is_member = np.array([sensor in room.unaimed for sensor in firings.sensors])
    is_divisible = is_member.sum() > 1 and room.kind not in PASSAGES
    every = _clusters(firings, is_member, daytime) if is_divisible else []
    if not every:
        return {}
    left, total = list(every), sum(cluster.size for cluster in every)
    spots: dict[str, Array] = {}

    def take(best: _Cluster) -> Array:
        own = [c for c in left if c is best or (c.is_like(best) and c.stay_length > _WINDOW + 2)]
        left[:] = [cluster for cluster in left if cluster not in own]
        return _pooled(own)

    def lasting(length: float) -> list[_Cluster]:
        return [c for c in left if c.stay_length >= length and c.size > _MINOR * total]

    if {"bedroom", "studio"} & {*room.kinds}:
        likely = [cluster for cluster in left if cluster.size > 0.08 * total]
        spots["bed"] = take(
            max(likely, key=lambda c: (c.size * c.stay_length) ** 0.25 / (0.01 + c.daytime))
        )
        # With a clock, or too few sensors to tell clusters apart, the night itself says more.
        is_own = firings.is_of(room.unaimed) & firings.is_staying
        at_night = firings.tally(is_own & (daytime <= daytime[is_own].min() + 0.02))
        if (firings.has_times or len(room.unaimed) == 2) and at_night.sum() > 5 * _WINDOW:
            spots["bed"] = at_night
        for cluster in lasting(_LONG_STAY)[: room.kind == "bedroom"]:
            spots["desk"] = take(cluster)
    if "kitchen" in room.kinds:
        # Nothing fires more than cooking, however long it keeps someone in one place.
        for cluster in [c for c in lasting(2 * _LONG_STAY) if c is not every[0]][:1]:
            spots["kitchentable"] = take(cluster)
    elif "bathroom" in room.kinds:
        return _toilet_and_basin(firings, is_member)
    elif {"livingroom", "studio", "office"} & {*room.kinds}:
        passing = firings.crossings.sum(axis=0) / (firings.tally() + 1)

        def worth(cluster: _Cluster) -> float:  # People pass through the clusters near a door.
            length = min(cluster.stay_length - _WINDOW + 1, 15)
            return float(cluster.size * length / (0.02 + passing @ cluster.counts / cluster.size))

        least = _MINOR * max(map(worth, left), default=0)
        seats = ["desk"] * ("office" in room.kinds) + ["sofa"] * (room.kinds != ["office"])
        names = [*seats, "armchair 1", "armchair 2"]
        found: list[Array] = []
        while len(found) < len(names) and left and worth(best := max(left, key=worth)) > least:
            found.append(take(best))
        spots |= zip(names, sorted(found, key=np.sum, reverse=True), strict=False)
    elif "diningroom" in room.kinds:
        spots["kitchentable"] = _pooled(every)
    spots["standing"] = _pooled(left or every)
    return {name: counts / counts.sum() for name, counts in spots.items()}


def nearest_spots(room: PlannedRoom, fired: Array) -> Array:
    """For consecutive firings in a room, the spot that best explains each with its neighbours."""
    fits = np.log(np.array([*room.spots.values()]).T + 0.01)[fired]
    return np.asarray(
        np.array([*room.spots], object)[running_sum(fits, _WINDOW // 2).argmax(axis=1)]
    )


def _pooled(clusters: Sequence[_Cluster]) -> Array:
    return np.asarray(np.sum([cluster.counts for cluster in clusters], axis=0))


def _clusters(firings: Firings, is_member: Array, daytime: Array) -> list[_Cluster]:
    """The largest first."""
    positions = np.flatnonzero(is_member[firings.sensor] & firings.is_staying)
    stay = run_numbers(positions, SAME_STAY)
    firsts = np.flatnonzero((np.arange(len(stay)) - np.searchsorted(stay, stay)) % _WINDOW == 0)
    firsts = firsts[np.append(stay, [-1] * _WINDOW)[firsts + _WINDOW - 1] == stay[firsts]]
    if len(firsts) < _FEWEST_WINDOWS:
        return []
    windows = firings.sensor[positions[firsts[:, None] + np.arange(_WINDOW)]]
    bags = (windows[:, :, None] == np.flatnonzero(is_member)).sum(axis=1)
    labels = _mixture(bags)
    begins_stay = np.append(True, (np.diff(labels) != 0) | (np.diff(stay[firsts]) != 0))
    groups = [labels == label for label in np.unique(labels)]
    counts = np.array([np.bincount(windows[own].ravel(), None, len(is_member)) for own in groups])
    shares = counts / counts.sum(axis=1, keepdims=True)
    signatures = (shares - np.quantile(shares, 0.2, axis=0) * (len(groups) > 2)).clip(min=0)
    clusters = [
        _Cluster(
            count,
            signature,
            count.sum() / begins_stay[own].sum(),
            daytime[positions[firsts[own]]].mean(),
        )
        for own, count, signature in zip(groups, counts, signatures, strict=True)
    ]
    return sorted(clusters, key=lambda cluster: -cluster.size)


def _mixture(bags: Array) -> Array:
    """Fit a mixture of multinomials, started from the sensors that most often lead a window."""
    # A wide sensor fires everywhere, so a lead is measured against a sensor's usual share.
    leads = (bags / np.sqrt(bags.mean(axis=0) + 0.5)).argmax(axis=1)
    seeds = np.argsort(-np.bincount(leads), kind="stable")[:_MOST_CLUSTERS]
    belief = (leads[:, None] == seeds).astype(float) + 1e-3
    for _ in range(25):
        shares = belief.T @ bags + 0.1
        shares /= shares.sum(axis=1, keepdims=True)
        fit = bags @ np.log(shares.T) + np.log(belief.mean(axis=0) + 1e-12)
        belief = np.exp(fit - fit.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)
    return np.asarray(belief.argmax(axis=1))


def _toilet_and_basin(firings: Firings, is_member: Array) -> dict[str, Array]:
    """Washing takes longer than the toilet, which is therefore where the short visits go."""
    positions = np.flatnonzero(is_member[firings.sensor] & firings.is_staying)
    stay = run_numbers(positions, SAME_STAY)
    lengths = np.bincount(stay)
    is_short = lengths[stay] <= np.median(lengths)
    short, long = (firings.tally(own) + 1.0 for own in (positions[is_short], positions[~is_short]))
    # Either kind of visit takes in some of the other's places, so the contrast is raised.
    toilet, basin = is_member * short**3 / long**2, is_member * long**2 / short
    return {"toilet": toilet / toilet.sum(), "standing": basin / basin.sum()}
