"""One on-off sensor's history, and the tests that find its faults.

Times are milliseconds. The limits were set on simulated homes, ARAS House A, the CASAS activity
learner's home and van Kasteren's House A.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dwellsim._base.clock import DAY, HOUR, MINUTE, SECOND
from dwellsim._base.compiled import Array
from dwellsim.recording.names import WAY_OUT

SLOT = 15 * MINUTE  # Use of a home is counted in the slots in which something was set off.

_MOTION = ("motion", "presence", "proximity")
_CONTACTS = ("door", "photocell")
_COLD = "fridge|refrigerator|freezer"
_APPLIANCE = rf"{_COLD}|microwave|oven|kettle|toaster|toilet|flush|faucet|\btap\b"
_STORAGE = "cupboard|cabinet|drawer|closet|wardrobe|pantry|dresser|stand|wash|shower|stall"


@dataclass(frozen=True)
class Switch:
    name: str
    kind: str
    room: str
    place: str
    rows: Array  # Where its events are in the episode.
    times: Array
    on: Array
    lengths: Array  # How long each state was seen to last, without the hub's gaps.

    def is_on_a(self, places: str) -> bool:
        return bool(re.search(places, self.place))

    @property
    def is_motion(self) -> bool:
        return self.kind in _MOTION

    @property
    def is_shut_door(self) -> bool:
        """A door that is not said to be on anything, and is mostly shut. It may lead outside."""
        is_door = self.kind in _CONTACTS and self.place in ("", "door")
        return is_door and len(self.on) > 0 and self.share_on < 0.1

    @cached_property
    def is_way_out(self) -> bool:
        if self.is_shut_door:
            return bool(re.search(WAY_OUT, f"{self.room} door"))
        return self.kind in _CONTACTS and self.is_on_a(WAY_OUT)

    @cached_property
    def may_be_left_open(self) -> bool:
        """A cupboard, a microwave and the like, but not a fridge."""
        is_shut_always = self.is_way_out or self.is_on_a(_COLD)
        return self.kind in _CONTACTS and self.is_used_briefly and not is_shut_always

    @property
    def is_bed(self) -> bool:
        return self.kind == "pressure" and self.is_on_a("bed|^$")

    @property
    def active_word(self) -> str:
        return "open" if self.kind == "door" else "on"

    @property
    def returns_to_idle(self) -> bool:
        return self.is_used_briefly or self.kind == "pressure"

    @property
    def is_used_daily(self) -> bool:
        """If its room is."""
        is_needed = self.is_on_a("fridge|refrigerator|toilet|flush") and self.is_used_briefly
        return is_needed or (self.is_motion and not self.place)

    @cached_property
    def is_used_briefly(self) -> bool:
        """Unlike a room's door, a window or a lamp, which may rest in either state."""
        if self.kind in _CONTACTS and (self.is_way_out or self.is_on_a(_STORAGE)):
            return True
        is_plug = self.kind != "door" and self.is_on_a(_COLD)
        return self.is_motion or (self.is_on_a(_APPLIANCE) and not is_plug)

    @cached_property
    def share_on(self) -> float:
        """Without the longest spell in each state, which may be a fault of another kind."""
        on, off = (own.sum() - own.max(initial=0) for own in (self.active, self.idle))
        return float(on / max(on + off, SECOND))

    @cached_property
    def active(self) -> Array:
        return self.lengths.compress(self.on)

    @cached_property
    def idle(self) -> Array:
        return self.lengths.compress(~self.on)

    def keeping(self, kept: Array) -> "Switch":
        """The time of each dropped event goes to the state before it."""
        lengths = np.add.reduceat(self.lengths, np.flatnonzero(kept))
        rows, times, on = self.rows[kept], self.times[kept], self.on[kept]
        return replace(self, rows=rows, times=times, on=on, lengths=lengths)


def noise(switch: Switch) -> Array:
    """Which events come while it fires round the clock, as nobody who sleeps or goes out does.

    That is at least six times in 19 slots of 20, for a day or more. The busiest sensor of a
    simulated, crowded studio reaches 18.
    """
    day, is_start = DAY // SLOT, switch.on & (np.append(True, ~switch.on[:-1]) | switch.on.all())
    if is_start.sum() < 5 * day:
        return np.zeros(len(switch.on), bool)
    slots = (switch.times[is_start] - switch.times[0]) // SLOT
    is_new = np.diff(switch.times, prepend=-np.inf)[is_start] > 5 * SECOND  # Else it is chatter.
    ends_busy_day = np.convolve(np.bincount(slots, is_new) >= 6, np.ones(day)) > 0.95 * day
    is_noisy = np.convolve(ends_busy_day, np.ones(day), "valid") > 0
    return np.asarray(is_noisy[slots][(is_start.cumsum() - 1).clip(0)])


def is_reversed(switch: Switch, switches: list[Switch]) -> bool:
    """Whether it rests in its active state, and is idle only while in use."""
    share, active, idle = switch.share_on, switch.active, switch.idle
    # If its first event ends an active state, few events are enough to tell.
    if not switch.on[0] and switch.on[1:2].any():
        if switch.kind == "pressure" and np.median(active) > DAY > 2 * idle.max():
            return True
        if switch.is_used_briefly and len(idle) < 3:
            return bool(idle.max() < 5 * MINUTE and switch.lengths.max() > DAY)
        if switch.may_be_left_open and (idle < MINUTE).sum() > 1 + 2 * (active < MINUTE).sum():
            return True
    if share < 0.5 or len(idle) < 2:
        return False
    if switch.kind == "pressure":
        # The rest of a home is quieter, not busier, while someone sits or lies down.
        others = (s.times for s in switches if s.room != switch.room and s.kind != "pressure")
        elsewhere = np.sort(np.concatenate([[], *others]), kind="stable")
        busy = np.diff(np.searchsorted(elsewhere, switch.times), append=len(elsewhere))
        on = busy[switch.on].sum() / max(active.sum(), SECOND)
        off = busy[~switch.on].sum() / max(idle.sum(), SECOND)
        return bool((on > 1.2 * off and len(idle) > 4) or (share > 0.8 and not switch.is_bed))
    if switch.is_motion:
        return share > 0.85
    if switch.is_used_briefly:  # One that is only left open is also shut for hours at times.
        is_brief = 10 * np.median(idle) < min(np.median(active), 10 * MINUTE)
        return bool(is_brief or (share > 0.75 and np.quantile(idle, 0.8) < 10 * MINUTE))
    # Nobody shuts a room's door for only seconds, time after time.
    return switch.kind in _CONTACTS and share > 0.95 and np.quantile(idle, 0.8) < MINUTE


def chatter(switch: Switch) -> Array:
    """Which events are the ends of pauses too short to mean anything, if the sensor chatters."""
    steps = np.diff(switch.times, append=np.inf) / SECOND
    is_still = switch.kind in (*_CONTACTS, "pressure", "light")
    days = switch.times // DAY - switch.times[0] // DAY
    count = np.bincount(days)
    # Nobody switches anything within a second, or opens and sits within two, time after time.
    quick = (steps > 0) & (steps < 0.7) & (switch.on != np.roll(switch.on, -1))
    hasty = steps <= 2 if is_still else quick
    is_bad = (np.bincount(days, hasty) > 0.75 * count) & (count >= 300)
    is_bad |= quick.sum() > max(0.15 * len(steps), 2 if is_still else 10)
    if is_still:
        is_bad |= hasty.sum() > max(0.65 * len(steps), 30) or np.mean(count[count > 0]) > 600
    pause = 60 if switch.kind == "pressure" else 5 if is_still else 2
    pauses = is_bad[days] & ~switch.on & (steps <= pause) & np.append(switch.on[1:], False)
    pauses[0] = False
    return np.asarray(pauses | np.roll(pauses, 1))


def stuck(switch: Switch, switches: list[Switch]) -> Array:
    """Which active states last far longer than this sensor's others, and than use explains."""
    lengths = switch.lengths * switch.on
    if switch.may_be_left_open:
        spells = sum((s.active > 2 * HOUR).sum() for s in switches if s.may_be_left_open)
        if spells > 4 or (switch.active > 2 * HOUR).sum() > 1:  # These people leave things open.
            return np.zeros(len(lengths), bool)
        hours = 14.0
    elif switch.is_motion or (switch.is_used_briefly and switch.is_on_a(_APPLIANCE)):
        # A sensor with a long timer stays on while someone is busy nearby.
        is_timed = (switch.active > 30 * SECOND).sum() > max(len(switch.active) / 2, 10)
        hours = 4 if switch.is_motion and is_timed else 1.5
    elif switch.kind == "pressure":
        hours = 16 if switch.is_bed else 3 if switch.place == "chair" else 10
    elif switch.is_way_out or switch.is_on_a("stove|hob|cooktop|wash"):
        hours = 4
    elif switch.is_on_a("shower|coffee"):
        hours = 2
    elif switch.kind == "light" or switch.is_on_a(r"lamp|light|\btv\b|television"):
        hours = 24
    else:  # A room's door may stand open for weeks, and a plug may be on for good.
        return np.asarray(outliers(lengths, DAY) & (switch.kind not in _CONTACTS))
    return np.asarray(outliers(lengths, hours * HOUR) | (lengths > DAY))


def silent(switch: Switch, slots: Array, at_least: float) -> Array:
    """Which pauses, from the one before its first event on, span too many `slots` of use."""
    edges = np.searchsorted(slots, switch.times // SLOT)
    # People give up a cupboard or a lamp for a while, but not the way in or a whole room.
    is_steady = switch.is_used_daily or switch.is_way_out
    pauses = np.diff(edges, prepend=0, append=len(slots)).astype(float)
    has_history = np.count_nonzero(pauses) > (3 if is_steady else 5)
    chance = 1e-4 if not is_steady else 1e-2 if switch.is_motion else 1e-3
    return np.asarray(outliers(pauses, at_least, chance) & has_history)


def outliers(lengths: Array, at_least: float, chance: float = 1e-3) -> Array:
    """The lengths that the shorter ones make very unlikely.

    Lengths are taken to be exponential. Their mean is weighted by length, so that a burst of
    short ones counts little, and its uncertainty widens the tail (a Lomax distribution).
    """
    if lengths.max(initial=0) < at_least:
        return np.zeros(len(lengths), bool)
    ordered = np.sort(lengths[lengths > 0])
    total, squares = np.cumsum(ordered)[:-1], np.cumsum(ordered**2)[:-1]
    count, longer = 2 * total**2 / squares, ordered[1:]
    is_unlikely = np.log(count) - count * np.log1p(longer / total) < np.log(chance)
    is_habit = np.arange(len(longer), 0, -1) > 2 + np.minimum(count, 100) / 20
    is_odd = is_unlikely & ~is_habit & (longer >= at_least)
    return np.asarray(lengths >= longer[is_odd].min(initial=np.inf))
