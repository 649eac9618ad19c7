"""Invented homes, from a studio to a house with four bedrooms on two storeys."""

from dwellsim._base.errors import InputError
from dwellsim._base.randomness import stream
from dwellsim.home.catalogue import catalogue
from dwellsim.home.model import OUTSIDE, Home
from dwellsim.home.sketch import Sketch

MOST_BEDROOMS = 4
LONGEST_HALL = 6.5

# The least and most metres of each room, along the row that it stands in and across that row.
_SIZES = {
    "bedroom": ((2.9, 4.2), (3.1, 4.2)),
    "bathroom": ((1.9, 2.6), (2.3, 3.2)),
    "kitchen": ((2.8, 3.9), (2.8, 3.9)),
    "diningroom": ((2.9, 3.6), (2.9, 3.6)),
    "office": ((2.3, 3.2), (2.4, 3.4)),
    "toilet": ((1.2, 1.4), (1.6, 2.0)),
    "laundry": ((1.6, 2.0), (1.7, 2.4)),
    "storage": ((1.3, 1.7), (1.4, 2.2)),
}
_DOOR_WALL = 1.2  # The least wall that two rooms share, for a door between them.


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
        0: [_flat],
        1: [_flat] * 4 + [_bungalow],
        2: [_flat] * 4 + [_bungalow, _terrace, _terrace, _house],
        3: [_flat, _flat, _bungalow, _house, _house, _house],
        4: [_bungalow, _house, _house],
    }
    sketch, style = Sketch(random), random.choice(styles[bedrooms])
    # Now and then a plan leaves no space for a room that it needs.
    while sketch.count("bedroom") != bedrooms or not sketch.count("kitchen"):
        style(sketch := Sketch(random), bedrooms)
    _vary_furniture(sketch)
    building = {_flat: "flat", _bungalow: "bungalow"}.get(style, "house")
    return sketch.build(f"{bedrooms}-bedroom {building}" if bedrooms else "studio")


def _flat(sketch: Sketch, bedrooms: int) -> None:
    main = _one_storey(sketch, bedrooms)
    if sketch.chance(0.4):
        host = sketch.random.choice([main, main, "kitchen"])
        sketch.annex(host, "other", sketch.length(2.2, 3.4), sketch.length(1.3, 1.8), "balcony")


def _bungalow(sketch: Sketch, bedrooms: int) -> None:
    _back_door(sketch, _one_storey(sketch, bedrooms))


def _one_storey(sketch: Sketch, bedrooms: int) -> str:
    """A hall between two rows of rooms ends at the main room, and the rest open off that one."""
    random = sketch.random
    extras = {
        "toilet": 0.3,
        "storage": 0.2,
        "laundry": 0.1 * bedrooms,
        "office": 0.25 * (bedrooms > 0),
    }
    wanted = ["bedroom"] * bedrooms + [kind for kind in extras if sketch.chance(extras[kind])]
    random.shuffle(wanted)
    beside_main = [] if (kitchen_by_hall := sketch.chance(0.35)) else ["kitchen"]
    reach = LONGEST_HALL if bedrooms > 2 else sketch.length(2.5, LONGEST_HALL)
    rows: list[list[tuple[str, float]]] = [[], []]
    for kind in ["bathroom", *["kitchen"] * kitchen_by_hall, *wanted]:
        length = sketch.length(*_SIZES[kind][0])
        row = min(rows, key=lambda row: _total(row) + 2 * random.random())
        if _total(row) + _DOOR_WALL <= reach:
            is_short = _total(row) + length <= reach
            row.insert(random.randint(0, len(row)) if is_short else len(row), (kind, length))
        elif kind in ("kitchen", "bedroom", "office"):
            beside_main.append(kind)
    # The last room of a row may jut out past the front door.
    least = max(_total(row[:-1]) + _DOOR_WALL for row in rows)
    hall_length = max(least, min(max(map(_total, rows)), reach), 2.0)
    hall_width = sketch.length(1.2, 1.8)
    hall = sketch.room("hall" if hall_length > 3 else "entrance", 0, -hall_length, hall_width, 0)
    edges = []
    for row, x, way in zip(rows, (0, hall_width), (-1, 1), strict=True):
        depth, z = max((sketch.length(*_SIZES[kind][1]) for kind, _ in row), default=0.0), 0.0
        for kind, length in row:
            own_depth = min(depth, _SIZES[kind][1][1] + 0.6)
            name = sketch.room(kind, x, z, x + way * own_depth, z := z - length)
            if kind == "kitchen" and sketch.chance(0.5):
                sketch.opening(hall, name, 0.9)
            else:
                sketch.door(hall, name)
        edges.append(x + way * depth)
    sketch.outer_door(hall)

    width = sketch.length(4.0, 5.4) + 0.7 * (bedrooms == 0)
    depth = sketch.length(4.0, 5.6) + 0.5 * (bedrooms == 0)
    west = min(max(random.choice([edges[0], edges[1] - width]), hall_width - width), 0)
    main = sketch.room("livingroom" if bedrooms else "studio", west, 0, west + width, depth)
    if sketch.chance(0.6):
        sketch.opening(hall, main, sketch.length(0.9, hall_width))
    else:
        sketch.door(hall, main)
    if bedrooms > 1 and sketch.chance(0.35):
        beside_main.append("diningroom")
    for kind in beside_main:
        along, out = (sketch.length(*limits) for limits in _SIZES[kind])
        opening = None if kind in ("bedroom", "office") else random.choice([0.9, 1.3, along])
        sketch.annex(main, kind, min(along, depth), out, opening=opening)
    if bedrooms > 1 and sketch.chance(0.15 * bedrooms):
        sketch.annex("bedroom", "bathroom", sketch.length(2.3, 2.8), sketch.length(1.9, 2.2))
    return main


def _terrace(sketch: Sketch, bedrooms: int) -> None:
    """Two rooms up and two down. The front door opens straight into the living room."""
    width, head = sketch.length(5.1, 6.0), sketch.length(3.9, 4.6)
    back, middle = head + sketch.length(3.5, 4.3), sketch.length(2.2, 2.3)
    living = sketch.room("livingroom", 1.0, 0, width, head)
    stairs = sketch.room("stairs", 0, 0, 1.0, head)
    kitchen = sketch.room("kitchen", 0, head, width - sketch.length(0, 1.2), back)
    sketch.opening(living, stairs)
    sketch.opening(living, kitchen, sketch.random.choice([0.9, 1.2, 1.8]))
    sketch.outer_door(living)
    landing = sketch.room("hall", 0, head, middle, head + 1.4, storey=1, name="landing")
    sketch.opening(stairs, landing)
    sketch.door(landing, sketch.room("bedroom", 1.0, 0, width, head, storey=1))
    sketch.door(landing, sketch.room("bedroom", middle, head, width, back, storey=1))
    size = sketch.length(1.9, 2.3), sketch.length(2.3, 2.8)
    if is_downstairs := sketch.chance(0.35):  # As in many old houses.
        sketch.door(kitchen, sketch.room("bathroom", 0, back, size[0], back + size[1]))
    elif sketch.chance(0.4):
        sketch.door(kitchen, sketch.room("toilet", 0, back, 1.3, back + 1.7))
    kind = "storage" if is_downstairs else "bathroom"
    sketch.door(landing, sketch.room(kind, 0, head + 1.4, middle, back, storey=1))
    _back_door(sketch, living)


def _house(sketch: Sketch, bedrooms: int) -> None:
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
    is_open_plan = sketch.chance(0.35)
    sketch.opening(living, dining, 2.2 if is_open_plan else sketch.length(0.9, 1.6))
    sketch.opening(kitchen, dining, 2.4 if is_open_plan else 0.9)
    _back_door(sketch, living)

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
    small = sketch.random.choice(["storage", "storage", "toilet", "laundry"])
    if small not in sketch.rooms or small == "storage":
        sketch.door(gallery, sketch.room(small, 0, 0, middle, foot, storey=1))
    kinds = ["bedroom"] * (bedrooms - 1) + (
        [] if west else ["bedroom"] + ["office"] * sketch.chance(0.6)
    )
    first_wall, second_wall = round((head + 0.6) / 2, 1), head + 0.6
    spans = [(0, first_wall), (first_wall, second_wall), (second_wall, back)]
    for kind, (low, high) in zip(kinds, reversed(spans), strict=False):
        room = sketch.room(kind, middle, low, east, high, storey=1)
        sketch.door(landing if low > head else gallery, room)


def _back_door(sketch: Sketch, living: str) -> None:
    if sketch.chance(0.75):
        rooms = [name for name in ("kitchen", "laundry", "dining room") if name in sketch.rooms]
        sketch.outer_door(sketch.random.choice([*rooms, living]))


def _vary_furniture(sketch: Sketch) -> None:
    usual = {kind: room.gets for kind, room in catalogue().rooms.items()}
    sketch.gets["kitchen"] = (*usual["kitchen"][:-1], "cupboards|worktop 0.8", "cupboards 0.4")
    if sketch.chance(0.25):
        sketch.gets["bedroom"] = (*usual["bedroom"], "tv")
    sofa, tv, *rest = usual["livingroom"]
    table = "kitchentable 0" if sketch.count("diningroom") else "kitchentable 0.7"
    sketch.gets["living room"] = (sofa, tv, table, "desk 0.25", *rest)
    storeys = {name: space.storey for name, space in sketch.rooms.items()}
    if storeys.get("toilet") == storeys["bathroom"] and sketch.chance(0.6):
        sketch.gets["bathroom"] = [entry for entry in usual["bathroom"] if entry != "toilet"]


def _total(row: list[tuple[str, float]]) -> float:
    return sum(length for _, length in row)
