"""A twin's rooms, and which one leads to which."""

from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from dwellsim.behaviour.territory import PRIVATE_ROOMS
from dwellsim.recording.names import words
from dwellsim.twin.room_names import outer_doors, room_kinds
from dwellsim.twin.signals import Signals

PASSAGES = ("entrance", "hall", "stairs")
DAY_ROOMS = ("livingroom", "studio", "kitchen", "diningroom")
ROOMS_WITH_SEATS = (*DAY_ROOMS, "office")

# How likely a room of one kind (the outer key) is to open off a room of another.
_OPENS_OFF: dict[str, dict[str, float]] = {
    "hall": {
        "entrance": 1.5,
        "stairs": 1,
        "livingroom": 1,
        "hall": 0.9,
        "diningroom": 0.5,
        "kitchen": 0.4,
    },
    "entrance": {"hall": 1, "livingroom": 0.8, "kitchen": 0.8, "entrance": 0.3},
    "stairs": {"hall": 1.2, "entrance": 1, "livingroom": 0.5},
    "livingroom": {
        "entrance": 1.6,
        "hall": 1,
        "livingroom": 0.5,
        "diningroom": 0.5,
        "kitchen": 0.5,
    },
    "studio": {"entrance": 1.6, "hall": 1},
    "diningroom": {"livingroom": 1.2, "kitchen": 1.1, "hall": 0.6},
    "kitchen": {"diningroom": 1.2, "livingroom": 1, "studio": 1, "hall": 0.9, "entrance": 0.4},
    "bedroom": {"hall": 1, "livingroom": 0.4, "entrance": 0.3},
    "bathroom": {"hall": 1, "bedroom": 0.5, "studio": 0.5, "entrance": 0.3, "livingroom": 0.2},
    "toilet": {"hall": 1, "entrance": 0.6, "bathroom": 0.4, "livingroom": 0.2},
    "office": {"hall": 1, "livingroom": 0.6, "entrance": 0.3},
    "laundry": {"kitchen": 1, "hall": 0.8},
    "storage": {"hall": 1, "kitchen": 0.5, "bedroom": 0.4, "entrance": 0.3},
    "other": {"hall": 1, "livingroom": 0.8},
}
_UNLIKELY = 0.02
_MANY_CROSSINGS = 20
_EN_SUITE_KINDS = (*PRIVATE_ROOMS, "storage")
_UPSTAIRS_KINDS = ("bedroom", "bathroom", "office")
_GENERIC_WORDS = {"room", "bedroom", "bathroom", "bed", "bath", "hall", "hallway", "the", "area"}


@dataclass
class Space:
    name: str
    kinds: list[str]  # Its type, then anything else that its name says it is.
    motion_sensors: int = 0
    parent: "Space | None" = field(default=None, repr=False)
    storey: int = 0

    @property
    def kind(self) -> str:
        return self.kinds[0]

    @property
    def way_in(self) -> "list[Space]":
        """The rooms from the entrance up to this one."""
        return [*(self.parent.way_in if self.parent else []), self]

    @property
    def words(self) -> set[str]:
        return set(words(self.name).split())


def find_spaces(sensors: pd.DataFrame, signals: Signals | None) -> list[Space]:
    """The table's rooms and any that a home must have: the entrance, then each after its parent."""
    spaces = [
        Space(
            str(name), room_kinds(str(name), [*own["place"]]), int((own["kind"] == "motion").sum())
        )
        for name, own in sensors.groupby("room", sort=False)
    ]
    for kinds, name in [
        (("livingroom", "studio"), "living room"),
        (("kitchen",), "kitchen"),
        (("bedroom", "studio"), "bedroom"),
        (("bathroom",), "bathroom"),
    ]:
        if not any(kind in space.kinds for space in spaces for kind in kinds):
            spaces.append(_added(spaces, name, kinds[0]))
    if not any(s.kind in ("entrance", "hall") and not _is_named_upstairs(s) for s in spaces):
        spaces.append(_added(spaces, "entrance", "entrance"))
    return _join(spaces, sensors, signals)


def main_bedroom_first(spaces: list[Space]) -> list[Space]:
    """As far as their names and numbers of sensors tell."""
    return sorted(
        (space for space in spaces if {"bedroom", "studio"} & {*space.kinds}),
        key=lambda s: (not s.words & {"master", "main"}, is_spare(s), -s.motion_sensors),
    )


def is_spare(space: Space) -> bool:
    return bool(space.words & {"guest", "spare", "guestroom"})


def _added(spaces: list[Space], name: str, kind: str) -> Space:
    while any(words(space.name) == name for space in spaces):
        name = f"other {name}"
    return Space(name, [kind])


def _join(spaces: list[Space], sensors: pd.DataFrame, signals: Signals | None) -> list[Space]:
    """Grow a tree from the entrance, by the likeliest door each time."""
    root = _way_in(spaces, sensors, signals)
    has_stairs = any(space.kind == "stairs" for space in spaces)
    if has_stairs and not any(_is_named_upstairs(s) and s.kind == "hall" for s in spaces):
        spaces = [*spaces, _added(spaces, "upstairs hall", "hall")]
    waiting, joined = [space for space in spaces if space is not root], [root]
    while waiting:
        options = [(child, parent) for child in waiting for parent in joined]
        child, parent = max(
            options, key=lambda pair: _likelihood(pair[0], pair[1], spaces, signals)
        )
        child.parent, child.storey = parent, parent.storey + (parent.kind == "stairs")
        waiting.remove(child)
        joined.append(child)
    return joined


def _way_in(spaces: list[Space], sensors: pd.DataFrame, signals: Signals | None) -> Space:
    """The room with the outer door that is most used. A twin has only that one."""
    uses: Counter[str] = Counter()
    for name, room in outer_doors(sensors).items():
        uses[room] += signals.counts[name] if signals else 0
    options = [
        space
        for space in spaces
        if (space.kind in ("entrance", "hall") and not _is_named_upstairs(space))
        or (space.kind == "storage" and uses[space.name])
    ]
    root = max(
        options,
        key=lambda s: (
            uses[s.name],
            s.name in uses,
            s.kind == "entrance",
            bool(s.words & {"front", "main"}),
            _traffic(s, signals),
        ),
    )
    root.kinds = ["entrance"] if root.kind == "storage" else root.kinds  # A garage.
    return root


def _likelihood(child: Space, parent: Space, spaces: list[Space], signals: Signals | None) -> float:
    has_stairs = any(space.kind == "stairs" for space in spaces)
    if parent.kind == "stairs" and any(space.parent is parent for space in spaces):
        return 0.0  # A flight has one room at its top.
    if _is_shut_in(child, parent, spaces):
        return 1e-12
    prior = _OPENS_OFF[child.kind].get(parent.kind, _UNLIKELY)
    if parent.kind == "stairs":
        prior = 3.0 if child.kind == "hall" and _is_named_upstairs(child) else _UNLIKELY / 2
    elif _is_named_upstairs(child) and not parent.storey and has_stairs:
        prior = _UNLIKELY / 4
    elif has_stairs and bool(parent.storey) != (child.kind in _UPSTAIRS_KINDS):
        prior *= 0.1
    is_its_own = child.kind in _EN_SUITE_KINDS and parent.kind == "bedroom"
    shared = (child.words & parent.words) - _GENERIC_WORDS - {"guest", "1", "2"}
    is_its_own &= not child.words & {"coat", "hall", "linen"}
    if is_its_own and (shared or child.words & {"ensuite", "suite", "closet", "dressing"}):
        prior = 2.0 + bool(shared or parent.words & {"master", "main"})
    if not (signals and _traffic(child, signals) >= 10):
        return prior * 1e-3 if signals and child.kind not in PASSAGES else prior * 0.1
    # What was seen outweighs what is usual. A room that nobody watches can still lie between.
    crossings = signals.room_crossings[child.name].get(parent.name, 0.0)
    share = crossings / _traffic(child, signals)
    if crossings > _MANY_CROSSINGS and (child.kind != "bedroom" or _has_one_bedroom(spaces)):
        prior = max(prior, 0.3 * (share > 0.35))
        # If most who leave the parent go there, it matters little where else the child leads.
        share = max(share, 0.5 * (crossings > 0.5 * _traffic(parent, signals)))
    return float((share + 0.03) * prior**0.5)


def _is_shut_in(child: Space, parent: Space, spaces: list[Space]) -> bool:
    """Nobody walks on through a bathroom, or through a bedroom that may be a housemate's."""
    private = PRIVATE_ROOMS if _has_one_bedroom(spaces) else (*PRIVATE_ROOMS, "bedroom")
    is_behind = any(space.kind in private for space in parent.way_in)
    return is_behind and child.kind not in _EN_SUITE_KINDS


def _has_one_bedroom(spaces: list[Space]) -> bool:
    return sum(space.kind == "bedroom" for space in spaces) == 1


def _traffic(space: Space, signals: Signals | None) -> float:
    is_seen = signals is not None and space.name in signals.rooms
    return float(signals.room_crossings[space.name].sum()) if signals and is_seen else 0.0


def _is_named_upstairs(space: Space) -> bool:
    return bool(space.words & {"upstairs", "upper", "landing", "top"})
