"""Finding and mending the faults of one episode."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY, HOUR, SECOND
from dwellsim._base.compiled import Array
from dwellsim.recording.checking import switching
from dwellsim.recording.checking.gaps import Gap, find_gaps
from dwellsim.recording.checking.switching import SLOT, Switch
from dwellsim.recording.cleaning import OPPOSITE
from dwellsim.recording.columns import milliseconds
from dwellsim.recording.model import ACTIVE_VALUES

_SILENT = "said nothing"


@dataclass(frozen=True)
class Finding:
    """One fault. `sensor` is None if it befell them all, and the times if it lasts throughout."""

    problem: str  # duplicates, noisy, gap, reversed, chatter, stuck or dead.
    detail: str
    sensor: str | None = None
    start: pd.Timestamp | None = None
    end: pd.Timestamp | None = None
    episode: int = 0
    certain: bool = True  # False for a gap that the sensors cannot tell from a trip away.

    def __str__(self) -> str:
        span = self.start and f"from {self.start:%Y-%m-%d %H:%M} to {self.end:%Y-%m-%d %H:%M}"
        doubt = "" if self.certain else "(or nobody was in)"
        return " ".join(map(str, filter(None, [self.sensor, self.detail, span, doubt])))


class Inspection:
    """Tests for the faults in an order in which each test sees the ones before it mended.

    `sensors` are those to test. The events of any others only show that the hub was up.
    """

    def __init__(self, events: pd.DataFrame, sensors: pd.DataFrame) -> None:
        self.findings: list[Finding] = []
        self._events = events
        self._times = milliseconds(events["time"])
        self._kept, self._turned = np.ones(len(events), bool), np.zeros(len(events), bool)
        listed, readings = self._split(sensors)
        self._noise: dict[str, Array] = {}  # By sensor, the times of the events that are noise.
        switches = [own for switch in listed if (own := self._without_noise(switch))]
        readings = np.concatenate([readings, *self._noise.values()])
        # A reversed sensor misleads the search for gaps, so until then any silent day is one.
        silent_days = np.flatnonzero(np.diff(self._times) > DAY)
        self._gaps = [Gap(self._times[at], self._times[at + 1]) for at in silent_days]
        switches = [self._turned_round(self._measured(switch), switches) for switch in switches]
        self._gaps = find_gaps(switches, readings)
        for gap in self._gaps:
            self._add("gap", "nothing was recorded", None, gap.start, gap.end, certain=gap.certain)
        self._switches = [self._steadied(self._measured(switch)) for switch in switches]
        for switch in self._switches:
            self._drop_stuck(switch, switching.stuck(switch, self._switches))
        self._find_dead([switch for switch in listed if not len(switch.rows)])

    def mended(self) -> pd.DataFrame:
        """What was active when a gap began goes idle then, since nobody knows that it stayed so."""
        values = self._events["value"]
        if self._turned.any():
            values = values.mask(self._turned, values[self._turned].map(OPPOSITE))
        events = self._events.assign(value=values)
        cut_off = [
            (switch.rows[at], np.searchsorted(self._times, gap.start, "right") - 1)
            for gap in self._gaps
            for switch in self._switches
            for at in [np.searchsorted(switch.times, gap.start, "right") - 1]
            if at >= 0 and switch.on[at] and self._kept[switch.rows[at]] and switch.returns_to_idle
        ]
        if not cut_off:
            return events[self._kept]
        active, last = np.array(cut_off).T
        idle = events.take(last).assign(
            sensor=events["sensor"].array[active], value=values.iloc[active].map(OPPOSITE).array
        )
        order = np.argsort(np.append(np.flatnonzero(self._kept), last), kind="stable")
        return pd.concat([events[self._kept], idle]).iloc[order]

    def _add(
        self, problem: str, detail: str, switch: Switch | None, *span: int, certain: bool = True
    ) -> None:
        start, end = [pd.Timestamp(int(t) * 1000, unit="us") for t in span] or (None, None)
        name, episode = switch.name if switch else None, int(self._events["episode"].iloc[0])
        self.findings.append(Finding(problem, detail, name, start, end, episode, certain))

    def _split(self, sensors: pd.DataFrame) -> tuple[list[Switch], Array]:
        """Drop the duplicates. Give each sensor's on and off events, and the others' times."""
        codes, names = pd.factorize(self._events["sensor"])
        values, texts = pd.factorize(self._events["value"])
        order = np.argsort(codes.astype(np.min_scalar_type(len(names))), kind="stable")
        steps, again = np.diff(self._times[order]), order[1:]
        same = (np.diff(codes[order]) == 0) & (np.diff(values[order]) == 0)
        is_state = texts.isin(list(OPPOSITE))[values] & names.isin(sensors["sensor"])[codes]
        # A sensor may say ON again while it sees someone, but not within half a second.
        twice = again[same & ((steps == 0) | ((steps < SECOND / 2) & is_state[again]))]
        self._kept[twice] = False
        if len(twice):
            self._add("duplicates", f"{len(twice):,} events came twice", None)
        rows_of = dict(zip(names, np.split(order, np.cumsum(np.bincount(codes))), strict=False))
        on, switches = texts.isin(ACTIVE_VALUES)[values], []
        for name, *about in sensors[["sensor", "kind", "room", "place"]].to_numpy():
            rows = rows_of.get(name, order[:0])
            rows = rows[self._kept[rows] & is_state[rows]]
            if len(rows) or name not in rows_of:
                kind, room, place = (text.lower() for text in about)
                times, lengths = self._times[rows], np.zeros(len(rows))
                switches.append(Switch(name, kind, room, place, rows, times, on[rows], lengths))
        return switches, self._times[~is_state]

    def _without_noise(self, switch: Switch) -> Switch | None:
        """None if no event is left."""
        if (noise := switching.noise(switch)).any():
            edges = np.flatnonzero(np.diff(noise, prepend=False, append=False)).reshape(-1, 2)
            for first, stop in edges:
                span = switch.times[[first, stop - 1]]
                self._add("noisy", "fired round the clock", switch, *span)
            self._kept[switch.rows[noise]], self._noise[switch.name] = False, switch.times[noise]
            return None if noise.all() else switch.keeping(~noise)
        return switch if len(switch.rows) else None

    def _measured(self, switch: Switch) -> Switch:
        """A state that a gap interrupts is known to last only until the gap."""
        stops = np.array([*(gap.start for gap in self._gaps), self._times[-1]])
        next_stop = stops[np.searchsorted(stops, switch.times)]
        until = np.minimum(np.append(switch.times[1:], np.inf), next_stop)
        return replace(switch, lengths=until - switch.times)

    def _turned_round(self, switch: Switch, switches: list[Switch]) -> Switch:
        if not switching.is_reversed(switch, switches):
            return switch
        share = switch.active.sum() / switch.lengths.sum()
        self._add("reversed", f"is {switch.active_word} {share:.0%} of the time", switch)
        self._turned[switch.rows] = True
        return replace(switch, on=~switch.on)

    def _steadied(self, switch: Switch) -> Switch:
        if (noise := switching.chatter(switch)).any():
            detail = f"switched {noise.sum():,} times for nothing"
            self._add("chatter", detail, switch, *switch.times[noise][[0, -1]])
            self._kept[switch.rows[noise]] = False
            switch = switch.keeping(~noise)
        return switch

    def _drop_stuck(self, switch: Switch, is_stuck: Array) -> None:
        # A lamp or a plug that never ends such a state has only stopped reporting.
        is_dead = np.append(switch.on[1:], True) & (not switch.returns_to_idle)
        for at in np.flatnonzero(is_stuck):
            what = ("dead", _SILENT) if is_dead[at] else ("stuck", f"stayed {switch.active_word}")
            self._add(*what, switch, switch.times[at], switch.times[at] + int(switch.lengths[at]))
        is_release = np.append(False, is_stuck[:-1]) & ~switch.on
        self._kept[switch.rows[is_stuck | is_release]] = False

    def _find_dead(self, never_heard: list[Switch]) -> None:
        """A sensor is dead if it is silent through far more use of its room or home than usual."""
        slots = defaultdict(list)
        for switch in self._switches:
            slots[switch.room].append(pd.unique(switch.times[switch.on] // SLOT))
        rooms = {room: np.unique(np.concatenate(own)) for room, own in slots.items()}
        home = np.unique(np.concatenate([[], *rooms.values()]))
        days = len(np.unique(home * SLOT // DAY))
        for switch in self._switches:
            a_day = len(home) / max(days, 1)
            is_dead = switching.silent(switch, home, max((2 - switch.is_used_daily) * a_day, 20))
            is_dead |= switching.silent(switch, rooms[switch.room], 12)
            edges = np.concatenate([self._times[:1], switch.times, self._times[-1:]])
            is_dead &= np.diff(edges) > (12 if switch.is_motion else 36) * HOUR
            is_dead &= np.diff(np.searchsorted(self._noise.get(switch.name, []), edges)) == 0
            # One that is silent in its active state is stuck, if that was not yet found.
            is_stuck = is_dead[1:] & switch.on & (switch.lengths > DAY) & switch.returns_to_idle
            self._drop_stuck(switch, is_stuck & self._kept[switch.rows])
            is_dead[1:] &= self._kept[switch.rows] | ~switch.on
            for at in np.flatnonzero(is_dead):
                self._add("dead", _SILENT, switch, edges[at], edges[at + 1])
        for switch in never_heard:
            use = len(np.unique(rooms.get(switch.room, home[:0]) * SLOT // DAY))
            if (switch.is_way_out and days >= 7) or (switch.is_used_daily and use >= 7):
                self._add("dead", _SILENT, switch, *self._times[[0, -1]])
