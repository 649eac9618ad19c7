"""Invented homes, from a studio to a house with four bedrooms on two storeys.

Each style is drawn with its front door to the south, then mirrored and turned at random.
"""

from collections import Counter
from random import Random

from dwellsim._base.errors import InputError
from dwellsim._base.randomness import stream
from dwellsim.home.builder import HomeBuilder
from dwellsim.home.model import OUTSIDE, Compass, Home, Rect

MOST_BEDROOMS = 4

# Along the wing that they stand in.
_LENGTHS = {
    "bedroom": (3.0, 3.9),
    "bathroom": (1.9, 2.4),
    "office": (2.4, 3.0),
    "toilet": (1.2, 1.4),
    "laundry": (1.6, 2.0),
    "storage": (1.3, 1.7),
    "kitchen": (2.7, 3.4),
}
_NAMES = {"livingroom": "living room", "diningroom": "dining room"}


def generate_home(seed: int = 0, bedrooms: int | None = None, residents: int = 1) -> Home:
    """Invent a furnished home, with no sensors.

    Args:
        seed: The same seed gives the same home.
        bedrooms: From 0, which is a studio, to 4. By default a number that suits `residents`.
        residents: How many people it is for.

    Returns:
        A `Home`, which `simulate`, `generate`, `place` and `Simulation` take as their `home`.

    Example:
        >>> home = dwellsim.generate_home(seed=3, bedrooms=2)
        >>> sum(room.kind == "bedroom" for room in home.rooms)
        2
    """
    random = stream(seed, "home")
    if bedrooms is None:
        fewest = min(max(residents - 1, 0), MOST_BEDROOMS)  # Two of them may be a couple.
        sizes = range(fewest, MOST_BEDROOMS + 1)
        bedrooms = random.choices(sizes, (1.2, 3, 3.5, 2.5, 1.3)[fewest:])[0]
    if not 0 <= bedrooms <= MOST_BEDROOMS:
        raise InputError(f"bedrooms must be from 0 to {MOST_BEDROOMS}, not {bedrooms}")
    styles = {
        0: [_studio],
        1: [_corridor_flat, _open_flat],
        2: [_corridor_flat, _open_flat, _house],
        3: [_corridor_flat, _house, _house],
        4: [_house],
    }
    sketch = _Sketch(random)
    style = random.choice(styles[bedrooms])
    style(sketch, bedrooms)
    size = f"{bedrooms}-bedroom {'house' if style is _house else 'flat'}"
    return sketch.build(size if bedrooms else "studio")


class _Sketch:
    def __init__(self, random: Random) -> None:
        self.random = random
        self._rooms: list[tuple[str, str, Rect, int]] = []
        self._doors: list[tuple[str, str, float | None, bool]] = []
        self._counts: Counter[str] = Counter()

    def length(self, low: float, high: float) -> float:
        return round(self.random.uniform(low, high), 1)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def room(self, kind: str, *edges: float, storey: int = 0, name: str = "") -> str:
        name = name or _NAMES.get(kind, kind)
        self._counts[name] += 1
        name = name if self._counts[name] == 1 else f"{name} {self._counts[name]}"
        (x0, x1), (z0, z1) = sorted(edges[::2]), sorted(edges[1::2])
        self._rooms.append((name, kind, Rect(x0, z0, x1, z1), storey))
        return name

    def door(self, first: str, second: str) -> None:
        self._doors.append((first, second, None, False))

    def opening(self, first: str, second: str, width: float | None = None) -> None:
        self._doors.append((first, second, width, True))

    def wing(
        self, kinds: list[str], x: float, depth: float, z0: float, z1: float, storey: int = 0
    ) -> list[str]:
        """Rooms in a row from z0 to z1, reaching `depth` east or west of x."""
        lengths = [self.length(*_LENGTHS[kind]) for kind in kinds]
        names, done = [], 0.0
        for kind, length in zip(kinds, lengths, strict=True):
            ends = (done, done + length)
            low, high = (round(z0 + (z1 - z0) * end / sum(lengths), 1) for end in ends)
            names.append(self.room(kind, x, low, x + depth, high, storey=storey))
            done += length
        return names

    def build(self, name: str) -> Home:
        flip_x, flip_z, swap = (self.chance(0.5) for _ in range(3))
        ways: list[Compass] = ["east", "west"] if swap else ["north", "south"]

        def turned(box: Rect) -> Rect:
            x0, x1 = (-box.x1, -box.x0) if flip_x else (box.x0, box.x1)
            z0, z1 = (-box.z1, -box.z0) if flip_z else (box.z0, box.z1)
            return Rect(z0, x0, z1, x1) if swap else Rect(x0, z0, x1, z1)

        boxes = [turned(box) for _, _, box, _ in self._rooms]
        west, south = min(box.x0 for box in boxes), min(box.z0 for box in boxes)
        builder = HomeBuilder(name, self.random)
        for (room, kind, _, storey), box in zip(self._rooms, boxes, strict=True):
            bounds = Rect(box.x0 - west, box.z0 - south, box.x1 - west, box.z1 - south)
            builder.add_room(room, kind, bounds, storey, ways[flip_z] if kind == "stairs" else None)
        for first, second, width, open_plan in self._doors:
            builder.add_door(first, second, width, open_plan)
        return builder.build()


def _studio(sketch: _Sketch, bedrooms: int) -> None:
    hall_width, front = sketch.length(1.2, 1.6), sketch.length(2.3, 2.8)
    west, east = -sketch.length(1.9, 2.3), hall_width + sketch.length(2.3, 2.7)
    hall = sketch.room("entrance", 0, 0, hall_width, front)
    bathroom = sketch.room("bathroom", west, 0, 0, front)
    kitchen = sketch.room("kitchen", hall_width, -sketch.length(0.2, 0.9), east, front)
    main = sketch.room("studio", west, front, east, front + sketch.length(4.2, 5.4))
    sketch.door(hall, OUTSIDE)
    sketch.door(hall, bathroom)
    sketch.opening(hall, main, 0.9)
    sketch.opening(kitchen, sketch.random.choice([hall, main]), 0.9)


def _open_flat(sketch: _Sketch, bedrooms: int) -> None:
    """A living room in the middle, with the other rooms opening off it."""
    width, front = sketch.length(4.2, 5.2), sketch.length(2.7, 3.2)
    back, hall_width = front + sketch.length(4.8, 6.2), sketch.length(1.3, 1.7)
    hall = sketch.room("entrance", 0, 0, hall_width, front)
    living = sketch.room("livingroom", 0, front, width, back)
    kitchen = sketch.room("kitchen", hall_width, 0, width + sketch.length(0, 0.9), front)
    sketch.door(hall, OUTSIDE)
    sketch.opening(hall, living, 1.0)
    sketch.opening(kitchen, living, sketch.length(1.0, 1.5))

    depth, bath_end = sketch.length(3.3, 4.0), sketch.length(1.9, 2.3)
    sketch.door(hall, sketch.room("bathroom", -sketch.length(2.4, depth), 0, 0, bath_end))
    bedroom_end = bath_end + sketch.length(3.4, 4.0)
    sketch.door(living, sketch.room("bedroom", -depth, bath_end, 0, bedroom_end))
    if bedrooms == 2 or sketch.chance(0.3):
        kind = "bedroom" if bedrooms == 2 else "office"
        end = max(back, bedroom_end + sketch.length(*_LENGTHS[kind]))
        sketch.door(living, sketch.room(kind, -depth, bedroom_end, 0, end))


def _corridor_flat(sketch: _Sketch, bedrooms: int) -> None:
    """A hall between two wings, which ends at the living room and kitchen."""
    suite = ["bedroom", "bathroom"] if bedrooms > 1 and sketch.chance(0.55) else ["bedroom"]
    wings = [suite[::-1], ["bathroom"]]
    others = ["bedroom"] * (bedrooms - 1)
    extras = {"office": 0.4, "laundry": 0.35, "toilet": 0.2, "storage": 0.2}
    for kind in others + [kind for kind, chance in extras.items() if sketch.chance(chance)]:
        min(wings, key=_usual_length).insert(0, kind)
    length = round(max(map(_usual_length, wings)), 1)
    hall_width = sketch.length(1.2, 1.6)
    depths = [sketch.length(3.3, 3.9) if "bedroom" in wing else 2.7 for wing in wings]
    hall = sketch.room("hall", 0, 0, hall_width, length)
    sketch.door(hall, OUTSIDE)
    for wing, x, depth in zip(wings, (0, hall_width), (-depths[0], depths[1]), strict=True):
        start = max(round(length - 1.15 * _usual_length(wing), 1), 0)
        names = sketch.wing(wing, x, depth, start if start > 1.6 else 0, length)
        for name in names:
            is_ensuite = wing is wings[0] and len(suite) == 2 and name == names[-2]
            sketch.door(names[-1] if is_ensuite else hall, name)

    back = length + sketch.length(4.0, 5.2)
    living = sketch.room("livingroom", -depths[0], length, hall_width, back)
    sketch.opening(hall, living, 1.0)
    east, kitchen_end = hall_width + max(depths[1], 3.0), length + sketch.length(3.0, 3.8)
    kitchen = sketch.room("kitchen", hall_width, length, east, kitchen_end)
    if bedrooms > 1 and sketch.chance(0.6):
        dining = sketch.room("diningroom", hall_width, kitchen_end, east, kitchen_end + 3.0)
        sketch.opening(kitchen, dining, sketch.length(0.9, 1.2))
        if back - kitchen_end > 1.1:
            sketch.opening(living, dining, 1.1)
            return
    sketch.opening(living, kitchen, sketch.length(0.9, 1.4))


def _house(sketch: _Sketch, bedrooms: int) -> None:
    """Stairs and a hall down the middle. The larger houses have rooms on both sides."""
    middle, foot = 1.0 + sketch.length(1.2, 1.4), sketch.length(1.6, 2.0)
    head = foot + sketch.length(3.7, 4.1)
    back, depth = head + sketch.length(3.9, 4.4), sketch.length(3.4, 4.0)
    east = middle + depth
    west = (
        -sketch.length(3.6, 4.3) if bedrooms == 4 or (bedrooms == 3 and sketch.chance(0.6)) else 0
    )

    entrance = sketch.room("entrance", 0, 0, middle, foot)
    stairs = sketch.room("stairs", 0, foot, 1.0, head)
    hall = sketch.room("hall", 1.0, foot, middle, head)
    sketch.door(entrance, OUTSIDE)
    sketch.opening(entrance, stairs)
    sketch.opening(entrance, hall)
    bay = sketch.random.choice([0, 0.6, 0.9])
    if west:
        living = sketch.room("livingroom", west, -bay, 0, head)
        dining = sketch.room("diningroom", west, head, 0, back)
        kitchen_end, office_end = east - sketch.length(1.6, 1.8), head - sketch.length(1.6, 1.9)
        kitchen = sketch.room("kitchen", 0, head, kitchen_end, back)
        office = sketch.room("office", middle, 0, east, office_end)
        sketch.door(entrance, living)
        sketch.door(entrance, office)
        sketch.door(hall, sketch.room("toilet", middle, office_end, kitchen_end, head))
        sketch.door(office, sketch.room("storage", kitchen_end, office_end, east, head))
        sketch.door(kitchen, sketch.room("laundry", kitchen_end, head, east, back))
    else:
        living = sketch.room("livingroom", middle, -bay, east, head)
        kitchen = sketch.room("kitchen", 0, head, middle + 0.6, back)
        dining = sketch.room("diningroom", middle + 0.6, head, east, back)
        sketch.door(hall, living)
        if sketch.chance(0.7):
            kind = sketch.random.choice(["laundry", "toilet"])
            sketch.door(kitchen, sketch.room(kind, 0, back, 1.7, back + sketch.length(1.6, 2.1)))
    sketch.door(hall, kitchen)
    sketch.opening(living, dining, sketch.length(1.2, 1.6))
    sketch.opening(kitchen, dining, 0.9)

    landing = sketch.room("hall", 0, head, middle, head + 1.7, storey=1, name="landing")
    gallery = sketch.room("hall", 1.0, foot, middle, head, storey=1, name="upstairs hall")
    sketch.opening(stairs, landing)
    sketch.opening(landing, gallery)
    if west:
        split = sketch.length(3.6, 4.4)
        main = sketch.room("bedroom", west, split, 0, back, storey=1)
        sketch.door(landing, main)
        sketch.door(main, sketch.room("bathroom", west, split - 2.2, 0, split, storey=1))
    sketch.door(landing, sketch.room("bathroom", 0, head + 1.7, middle, back, storey=1))
    sketch.door(gallery, sketch.room("storage", 0, 0, middle, foot, storey=1))
    kinds = ["bedroom"] * (bedrooms - 1) + ([] if west else ["bedroom", "office"])
    first_wall, second_wall = round((head + 0.6) / 2, 1), head + 0.6
    spans = [(0, first_wall), (first_wall, second_wall), (second_wall, back)]
    for kind, (low, high) in zip(kinds, reversed(spans), strict=False):
        room = sketch.room(kind, middle, low, east, high, storey=1)
        sketch.door(landing if low > head else gallery, room)


def _usual_length(kinds: list[str]) -> float:
    return sum(sum(_LENGTHS[kind]) / 2 for kind in kinds)
