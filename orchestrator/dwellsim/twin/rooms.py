"""A twin's rooms, and which one opens off which.

The passages form one line from the front door, up the stairs if there are any. Every other room
opens off one of them, unless the recording or its name shows that it lies behind another room.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from dwellsim.home.catalogue import catalogue
from dwellsim.home.model import PRIVATE_ROOMS
from dwellsim.recording.names import words
from dwellsim.twin.firings import Firings
from dwellsim.twin.names import DAY_ROOMS, EXIT, LOUNGES, room_kinds
from dwellsim.twin.table import ListedSensor

_ESSENTIALS = {
    "living room": LOUNGES,
    "kitchen": ("kitchen",),
    "bedroom": ("bedroom", "studio"),
    "bathroom": ("bathroom",),
}
_EN_SUITE = (*PRIVATE_ROOMS, "storage")
_ORDER = (*DAY_ROOMS, "office", "bedroom", "bathroom")  # In which they stand along a hall.
_MOST_IN_A_SUITE = 4
_ENOUGH_CROSSINGS = 20
_LIVED_IN = 0.04  # Of all firings, from which people spend time in a room of no known type.
_MOSTLY = 0.75  # Of a room's crossings. With fewer, an unwatched hall lies between it and the next.
_SEEN = 2.5  # The weight of crossings with a passage, since sensors often see past one.

_Shares = dict[tuple[str, str], float]


@dataclass(eq=False)
class PlannedRoom:
    name: str
    kinds: list[str]  # Its type, then anything else that its name says it is.
    sensors: list[ListedSensor] = field(default_factory=list)
    parent: "PlannedRoom | None" = field(default=None, repr=False)  # None for the line of passages.
    storey: int = 0
    is_in_line: bool = False  # Of passages.
    share: float = 1  # Of the firings, if that is known.

    @property
    def kind(self) -> str:
        return self.kinds[0]

    @property
    def words(self) -> set[str]:
        return set(words(self.name).split())

    @property
    def motion(self) -> list[ListedSensor]:
        return [sensor for sensor in self.sensors if sensor.kind == "motion"]

    @property
    def unaimed(self) -> list[ListedSensor]:
        """The motion sensors whose rows do not say what they watch. Two can tell spots apart."""
        return [sensor for sensor in self.motion if not sensor.object]

    @property
    def exits(self) -> list[ListedSensor]:
        return [sensor for sensor in self.sensors if sensor.object == EXIT]


def find_rooms(sensors: Sequence[ListedSensor], firings: Firings | None) -> list[PlannedRoom]:
    """The table's rooms and any that a home must have: the passages in order, then the rest."""
    rooms = []
    for name in sorted({sensor.room for sensor in sensors}):
        own = [sensor for sensor in sensors if sensor.room == name]
        rooms.append(room := PlannedRoom(name, room_kinds(name, [s.place for s in own]), own))
        if firings:
            room.share = firings.is_in([name]).mean()
            is_unknown = room.kinds == ["other"] and catalogue().room_kind(name) is None
            if is_unknown and room.share > _LIVED_IN:
                room.kinds = ["office", "livingroom"]  # What is done there is left open.
    for name, kinds in _ESSENTIALS.items():
        if not any(kind in room.kinds for room in rooms for kind in kinds):
            add_room(rooms, name, kinds[0])
    crossings = firings.crossings if firings else pd.DataFrame()
    shares = _shares(crossings)
    line = _line_of_passages(rooms, shares, firings)
    names = [room.name for room in rooms]
    crossings = crossings.reindex(index=names, columns=names, fill_value=0.0)
    waiting = [room for room in rooms if room not in line]
    # From the dead ends inwards. A room's own suite has no say in where it opens.
    while waiting:
        outward = _shares(crossings.loc[[room.name for room in waiting + line]])
        room = min(waiting, key=lambda room: _turn(room, outward))
        waiting.remove(room)
        room.parent = max(line + waiting, key=lambda other: _opens_off(room, other, rooms, outward))
        if room.parent.is_in_line and not room.parent.motion:  # Its traffic goes through there.
            crossings.loc[room.parent.name] += crossings.loc[room.name]
        room.kinds = ["hall"] if room.kind == "stairs" else room.kinds  # A twin has one flight.
    for room in line:
        for other in suite(room, rooms):
            other.storey = room.storey
    return line + sorted((room for room in rooms if room not in line), key=_rank)


def _rank(room: PlannedRoom) -> int:
    return _ORDER.index(room.kind) if room.kind in _ORDER else len(_ORDER)


def _turn(room: PlannedRoom, shares: _Shares) -> tuple[float, int]:
    """First the room that leads most plainly to a single other."""
    best = max((share for (name, _), share in shares.items() if name == room.name), default=0)
    return -round(best, 1), -_rank(room)


def add_room(rooms: list[PlannedRoom], name: str, kind: str) -> PlannedRoom:
    """Add one that has no sensors, under a name that is free."""
    taken = {words(room.name).replace(" ", "") for room in rooms}
    names = (name, *(f"{name} {number}" for number in range(2, len(rooms) + 3)))
    rooms.append(PlannedRoom(next(n for n in names if n.replace(" ", "") not in taken), [kind]))
    return rooms[-1]


def _shares(crossings: pd.DataFrame) -> _Shares:
    """Of the crossings into and out of a room, the share that is with each other room."""
    return {
        (str(room), str(other)): count / own.sum()
        for room, own in crossings.items()
        if own.sum() >= _ENOUGH_CROSSINGS
        for other, count in own.items()
    }


def _line_of_passages(
    rooms: list[PlannedRoom], shares: _Shares, firings: Firings | None
) -> list[PlannedRoom]:
    uses = dict(zip(firings.sensors, firings.tally(), strict=True)) if firings else {}
    stairs = [room for room in rooms if room.kind == "stairs"][:1]
    halls = [room for room in rooms if room.kind == "hall"]
    upstairs = [room for room in halls if _is_named_upstairs(room)]
    stairs = stairs or [add_room(rooms, "stairs", "stairs") for _ in upstairs[:1]]
    downstairs = [room for room in halls if room not in upstairs]
    downstairs = downstairs or [add_room(rooms, "hall", "hall")]
    # The front door is the outer door that is most used. A garage's counts too.
    entrances = [r for r in rooms if r.kind == "entrance" or (r.kind == "storage" and r.exits)]
    first = max(
        entrances + downstairs,
        key=lambda room: (
            sum(1 + uses.get(sensor, 0) for sensor in room.exits),
            room.kind == "entrance",
            bool(room.words & {"front", "main"}),
        ),
    )
    first.kinds = ["entrance"] if first.kind == "storage" else first.kinds
    line = [first]
    for group in (
        downstairs,
        stairs,
        upstairs or [add_room(rooms, "landing", "hall") for _ in stairs],
    ):
        waiting = [room for room in group if room is not first]
        while waiting:
            room = max(waiting, key=lambda room: shares.get((room.name, line[-1].name), 0))
            room.storey = line[-1].storey + (line[-1].kind == "stairs")
            line.append(room)
            waiting.remove(room)
    for room in line:
        room.is_in_line = True
    return line


def _opens_off(
    room: PlannedRoom,
    other: PlannedRoom,
    rooms: list[PlannedRoom],
    shares: _Shares,
) -> float:
    """How well the evidence supports a door from `other`. What was seen outweighs any name."""
    share = shares.get((room.name, other.name), 0)
    if other.is_in_line:
        wants_upstairs = _is_named_upstairs(room) or (
            room.kind in ("bedroom", "bathroom", "office") and "downstairs" not in room.words
        )
        usual = 0.02 * (other.kind == "hall") + 0.02 * (other.storey == wants_upstairs)
        usual += 0.01 * len(room.words & other.words)  # Such as "hall to bedroom".
        is_unwatched = (
            other.kind == "hall" and not other.motion and not other.storey > wants_upstairs
        )
        return -1 if other.kind == "stairs" else usual + max(_MOSTLY * is_unwatched, _SEEN * share)
    is_full = len(suite(room, rooms)) + len(suite(other, rooms)) > _MOST_IN_A_SUITE
    # Nobody walks on through a bathroom or a bedroom, except to a room that belongs to it.
    is_private = other.kind in ("bedroom", *_EN_SUITE)
    if is_full or (is_private and room.kind not in _EN_SUITE):
        return -1
    is_main = bool(other.words & {"master", "main"})
    is_named_its_own = room.words & {"ensuite", "suite", "closet", "dressing"} or (
        is_main and room.words & other.words & {"master", "main"}
    )
    if other.kind == "bedroom" and is_named_its_own and not any(room.name == r for r, _ in shares):
        return _MOSTLY + 0.1 + 0.1 * is_main
    return share + 0.04 if share > 0.5 else -1


def suite(room: PlannedRoom, rooms: Sequence[PlannedRoom]) -> list[PlannedRoom]:
    """A room with all that lie behind it."""
    return [room, *(r for child in rooms if child.parent is room for r in suite(child, rooms))]


def _is_named_upstairs(room: PlannedRoom) -> bool:
    return bool(room.words & {"upstairs", "upper", "landing", "top"})
