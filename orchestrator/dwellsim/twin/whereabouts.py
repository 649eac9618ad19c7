"""Where the residents most likely were, by a hidden Markov model whose states are a twin's spots.

A simulation of the twin, in which the spots are known, gives the order in which they follow each
other, their hours and their rhythm of firings and silences. The recording then gives the sensors of
each spot, by the Baum-Welch algorithm. So the bed gets the sensors that fire as a bed's would: now
and then, at night, and before the bathroom's. No label comes in here.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from dwellsim._base.compiled import Array
from dwellsim.home.model import PRIVATE_ROOMS
from dwellsim.twin.firings import Firings
from dwellsim.twin.names import room_kinds
from dwellsim.twin.spots import Spot
from dwellsim.twin.symbols import PERIODS, SILENCE, Symbols

_ROW = 200  # Symbols that are decoded in one piece. All rows are decoded side by side.
# Neighbouring symbols share their period and their visit, so those count for less than a full one.
_PERIOD_WEIGHT, _VISIT_WEIGHT = 0.3, 0.6
_ELSEWHERE = 0.5  # The weight of sensors in other rooms, and their most firings for each own one.
_NEXT = 0.5  # At the start, the weight of the sensors that fire next after those of the room.
_PRIOR = 30  # Firings' worth of trust in the simulation's sensors.
_BRIEF = 5  # Symbols in a row, on average. A longer stay had better be explained by a seat.
_SAME_STAY = 25  # Firings elsewhere, perhaps a housemate's, that do not end a stay.
_SAME_WALK = 4
_A_SITTING = 15  # Firings in a row at one spot.
_A_NIGHT = 0.3  # Of the usual stay in bed. A shorter one may be a nap, or a mistake of the model.
_ENOUGH_SENSORS = 3  # In a room, for someone on the move to set off one after another.
_UNLIKELY = 0.03


class Usage(NamedTuple):
    """How each spot was used."""

    firings: Array  # By spot and sensor.
    stays: Array
    amounts: Array  # Minutes or, without times, long stays and single walks.
    days: float  # Without times, they are counted by the nights in bed.


class Whereabouts:
    def __init__(self, spots: list[Spot], real: Firings, in_reach: Array) -> None:
        """`in_reach` says for each sensor which spots it may see."""
        self._real, self._has_times = Symbols.of(real), real.has_times
        self._seat_pairs = list(_unnamed_pairs("sofa", "armchair", spots, real))
        self._bed_pairs = [] if real.has_times else list(_unnamed_pairs("bed", "desk", spots, real))
        self._places = np.array([spot.place for spot in spots])
        self._by_repeats = np.column_stack([_by_repeats(spot, real) for spot in spots])
        self._longest = np.array([_BRIEF if _is_brief(spot) else np.inf for spot in spots])
        is_own = np.array([[s.room == room for room, _ in spots] for s in real.sensors])
        pairs = np.zeros((2 * len(is_own), len(is_own)))
        np.add.at(pairs, (real.sensor[1:], real.sensor[:-1]), 1)
        # These four are by a symbol's sensor and by spot.
        self._is_own = np.vstack([is_own, is_own])
        self._in_reach = np.vstack([in_reach, in_reach])
        self._following = _shares(self._in_reach * (pairs @ is_own) + 1e-3) * is_own.any(axis=0)
        self._emissions = np.empty(0)

    def learn(self, simulated: Symbols, spots: Array, iterations: int) -> Usage:
        """Learn from a simulation with its true spots, then from the recording. Return its use."""
        usual = self._learn_simulation(simulated, spots)
        if not len(self._emissions):  # Sensors that see into a room must have a start there.
            self._emissions = _shares(usual + _NEXT * self._following)
        for _ in range(iterations):
            counts = self._counts(self._real, self._posterior(self._real))
            own, other = ((counts * side).sum(axis=0) + 1 for side in (self._is_own, ~self._is_own))
            weights = np.where(self._is_own.any(axis=0), _ELSEWHERE * own / other, 1)
            weights = np.where(self._is_own, 1, self._in_reach * weights.clip(max=_ELSEWHERE))
            self._emissions = _shares(weights * counts + _PRIOR * usual)
        for bed, desk in self._bed_pairs:
            if _are_swapped(self._posterior(self._real).argmax(axis=1), bed, desk):
                self._emissions[:, [bed, desk]] = self._emissions[:, [desk, bed]]
        use = self.usage(self._real)
        for sofa, armchair in self._seat_pairs:  # A twin's residents prefer the sofa.
            if use.amounts[armchair] > 1.2 * use.amounts[sofa]:
                self._emissions[:, [sofa, armchair]] = self._emissions[:, [armchair, sofa]]
                use = self.usage(self._real)
        return use

    def usage(self, symbols: Symbols, spots: Array | None = None) -> Usage:
        """By the symbols' true `spots`, or else by their likely ones."""
        size = len(self._moves)
        chances = self._posterior(symbols) if spots is None else np.eye(size)[spots]
        likeliest = chances.argmax(axis=1)
        places = [np.flatnonzero(likeliest == spot) for spot in range(size)]
        if self._has_times:
            stays = [len(_runs(symbols.times[own], SILENCE + 1)) for own in places]
            amounts, days = symbols.seconds @ chances / 60, symbols.days
        else:
            stays = [int((_runs(own, _SAME_STAY // 3) > 2).sum()) for own in places]
            walks = [len(_runs(own, _SAME_WALK)) for own in places]
            long_stays = [_long_stays(_runs(own, _SAME_STAY)) for own in places]
            amounts = np.where(self._places == "walking", walks, long_stays)
            days = _nights((self._places == "bed")[likeliest])
        firings = self._counts(symbols, chances)[: len(self._is_own) // 2].T
        return Usage(firings, np.array(stays), amounts, days)

    def _learn_simulation(self, simulated: Symbols, spots: Array) -> Array:
        """Set all but the emissions, and return the simulation's own."""
        sensors, size = self._is_own.shape

        def table(codes: Array, count: int) -> Array:
            return np.bincount(codes * size + spots, minlength=count * size).reshape(count, size)

        moves = table(np.roll(spots, 1), size) + 0.02 + 2 * np.eye(size)
        leaving = moves.sum(axis=1) - moves.diagonal()
        np.fill_diagonal(moves, np.minimum(moves.diagonal(), self._longest * leaving))
        self._moves = _shares(moves, axis=1).astype(np.float32)
        self._start = _shares(moves.sum(axis=1)).astype(np.float32)
        rhythm = _shares(table(simulated.rhythm, 9).reshape(3, 3, size) + 0.5, axis=1)
        rhythm = rhythm.reshape(9, 1, 1, size) ** self._has_times
        period = (_shares(table(simulated.period, PERIODS) + 1) + 0.02) ** _PERIOD_WEIGHT
        visit = (_shares(table(simulated.visit, 3) + 1) + 0.02) ** _VISIT_WEIGHT
        self._contexts = (rhythm * period[:, None] * visit).astype(np.float32)
        fired = table(simulated.sensor + 1, sensors + 1)[1:]
        return _shares(fired + np.where(self._is_own, 1e-2, 1e-4))

    def _counts(self, symbols: Symbols, chances: Array) -> Array:
        """The expected firings, by sensor and spot."""
        count = len(symbols.sensor)
        cells = np.ones(count, np.float32), (symbols.sensor + 1, np.arange(count))
        return np.asarray(csr_array(cells, (len(self._is_own) + 1, count)) @ chances)[1:]

    def _posterior(self, symbols: Symbols) -> Array:
        """For each symbol, the chance of each spot, by the forward-backward algorithm."""
        count, size = len(symbols.sensor), len(self._moves)
        rows = np.resize(np.arange(count), (-(-count // _ROW), _ROW)).T
        emissions = np.vstack([self._emissions, np.ones(size)]).astype(np.float32)
        fits = self._contexts[symbols.rhythm[rows], symbols.period[rows], symbols.visit[rows]]
        fits *= self._by_repeats[symbols.repeats[rows]]
        fits *= emissions[symbols.sensor[rows]]  # By place in the row, row and spot.
        chances, ones = np.empty_like(fits), np.ones((size, 1), np.float32)
        ahead = self._start
        for place, fit in enumerate(fits):
            here = ahead * fit
            chances[place] = here / (here @ ones)
            ahead = chances[place] @ self._moves
        behind = np.ones_like(fits[0])
        for place in reversed(range(_ROW)):
            behind /= (chances[place] * behind) @ ones
            chances[place] *= behind
            behind = (behind * fits[place]) @ self._moves.T
        return np.asarray(chances.swapaxes(0, 1).reshape(-1, size)[:count])


def _unnamed_pairs(one: str, other: str, spots: list[Spot], real: Firings) -> Iterator[list[int]]:
    """The pairs that no sensor is named after. The model can get them the wrong way round."""
    unnamed = {*spots} - {Spot(sensor.room, sensor.object) for sensor in real.sensors}
    for room in real.rooms:
        if {*(pair := [Spot(room, one), Spot(room, other)])} <= unnamed:
            yield [*map(spots.index, pair)]


def _are_swapped(spots: Array, bed: int, desk: int) -> bool:
    """People go straight from a desk to bed, but wash and eat before they go back to the desk."""
    at = np.flatnonzero((spots == bed) | (spots == desk))
    lengths = _runs(np.diff(spots[at], prepend=0).astype(bool).cumsum(), 0)
    at = at[(lengths >= _A_SITTING).repeat(lengths.astype(int))]
    gaps, steps = np.log(np.diff(at)), np.diff(1 * (spots[at] == bed))
    to_bed, to_desk = gaps[steps > 0], gaps[steps < 0]
    return min(len(to_bed), len(to_desk)) >= 4 and bool(to_bed.mean() > to_desk.mean() + 0.3)


def _is_brief(spot: Spot) -> bool:
    """Beside cooking, even a meal makes few firings."""
    kind = room_kinds(spot.room, [])[0]
    if spot.place == "standing":
        return kind not in ("kitchen", "laundry", *PRIVATE_ROOMS)
    return spot.place == "walking" or kind == "kitchen"


def _by_repeats(spot: Spot, real: Firings) -> Array:
    """A weight for each number of `Firings.repeats`.

    Without it, walking and standing take over a part of the many firings at a seat.
    """
    weights = np.ones(9, np.float32)
    sensors = sum(s.room == spot.room and s.kind == "motion" for s in real.sensors)
    if sensors >= _ENOUGH_SENSORS and _is_brief(spot):
        weights[3 if spot.place == "walking" else 6 :] = _UNLIKELY
    return weights


def _runs(values: Array, gap: float) -> Array:
    """The lengths of their runs. A step of more than `gap` ends one."""
    return np.bincount((np.diff(values, prepend=values[:1]) > gap).cumsum()).astype(float)


def _long_stays(lengths: Array) -> float:
    """Their number, in which brief ones hardly count, so that keen sensors do not raise it."""
    return float(np.sqrt(lengths.sum() ** 3 / max((lengths**3).sum(), 1)))


def _nights(is_in_bed: Array) -> float:
    """How many the symbols span, by the usual distance from one long stay in bed to the next."""
    own = np.flatnonzero(is_in_bed)
    lengths = _runs(own, _SAME_STAY)
    is_long = lengths * lengths.sum() >= _A_NIGHT * (lengths**2).sum()
    gaps = np.diff(own[is_long.repeat(lengths.astype(int))], prepend=-1, append=len(is_in_bed)) - 1
    # Each gap is weighted by its length, so that a trip in the night hardly counts.
    return float(gaps.sum() ** 2 / max((gaps**2).sum(), 1))


def _shares(counts: Array, axis: int = 0) -> Array:
    return np.asarray(counts / counts.sum(axis=axis, keepdims=True))
