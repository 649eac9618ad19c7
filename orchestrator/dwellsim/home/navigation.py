"""Routes through doorways and around furniture.

Rooms are convex, so a straight line within one crosses no wall. Routes bend only at nodes: the
two sides of each doorway and the corners of furniture. Furniture is costly rather than solid, so
that a cluttered scene, where one box covers a doorway, still has a route to everything.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array, by_reference, kernel, record_type
from dwellsim._base.errors import InputError
from dwellsim.home.floor import BODY_RADIUS
from dwellsim.home.model import (
    HEADINGS,
    OUTSIDE,
    STAIR_LANDING,
    STOREY_HEIGHT,
    Home,
    Rect,
    direction,
)

# `across` is the node on the other side of a doorway, and `door` that doorway's object.
NODE = record_type(x="f8", z="f8", room="i8", across="i8", door="i8")
AREA = record_type(
    first_node="i8",
    end_node="i8",
    first_obstacle="i8",
    end_obstacle="i8",
    x0="f8",
    z0="f8",
    x1="f8",
    z1="f8",
    floor="f8",
    climb_x="f8",  # On stairs, the share of a storey gained for each metre.
    climb_z="f8",
)

MOST_WAYPOINTS = 6000  # Connecting them takes time that grows with the cube.
DOORSTEP = 0.35  # How far from a doorway its nodes lie.
_THROUGH_FURNITURE = 40.0  # The cost of a metre inside furniture, in metres.
_CROSSING_SPACING = 1.0  # A wide doorway can be crossed at several points.


@by_reference
class Navigation(NamedTuple):
    areas: Array  # An AREA for each room, and one for outside.
    nodes: Array
    obstacles: Array  # Rows of x0, z0, x1, z1, grown by a body's radius.
    distance: Array  # From each node to each.
    next_node: Array
    route: Array  # Where `find_route` leaves its answer.
    exit_costs: Array  # Working space for `find_route`, as is the next.
    is_exact: Array


def build_navigation(home: Home) -> Navigation:
    crossings: dict[str, list[tuple[float, float, int, int]]] = {r: [] for r in home.room_index}
    pairs = 0
    for doorway in home.doorways:
        east, north = direction(doorway.heading)
        count = max(int(doorway.width / _CROSSING_SPACING), 1)
        for along in (np.arange(count) + 0.5 - count / 2) * doorway.width / count:
            for room in doorway.rooms:
                x, z = doorway.beside(room, DOORSTEP)
                door = home.object_index[doorway.object]
                crossings[room].append((x + along * north, z - along * east, pairs, door))
            pairs += 1

    furniture = home.furniture
    if (count := 2 * pairs + 4 * sum(map(len, furniture.values()))) > MOST_WAYPOINTS:
        raise InputError(
            f"the home has {count:,} waypoints, and the limit is {MOST_WAYPOINTS:,}; a piece of "
            "furniture takes four, and a metre of doorway two"
        )

    nodes: list[tuple[float, float, int, int, int]] = []
    obstacles: list[Rect] = []
    areas = []
    for name, index in home.room_index.items():
        first = (len(nodes), len(obstacles))
        nodes += [(x, z, index, pair, door) for x, z, pair, door in crossings[name]]
        shape = (0, 0, 0, 0, home.front_door.storey * STOREY_HEIGHT, 0.0, 0.0)
        if name != OUTSIDE:
            here = home.rooms[index]
            boxes = [thing.footprint.grown(BODY_RADIUS - 0.01) for thing in furniture[name]]
            obstacles += boxes
            nodes += [(x, z, index, -1, -1) for x, z in _corners(boxes, here.bounds)]
            east, north = direction(HEADINGS[here.up]) if here.up else (0, 0)
            flight = (here.bounds.width if east else here.bounds.depth) - 2 * STAIR_LANDING
            climb = (east / flight, north / flight) if here.up else (0.0, 0.0)
            shape = (*here.bounds, here.storey * STOREY_HEIGHT, *climb)  # type: ignore[assignment]
        areas.append((first[0], len(nodes), first[1], len(obstacles), *shape))

    table = np.array(nodes, NODE)
    # Replace each pair's number with the index of the pair's other node.
    ends: Array = np.flatnonzero(table["across"] >= 0)
    ends = ends[table["across"][ends].argsort(kind="stable")].reshape(-1, 2)
    table["across"][ends] = ends[:, ::-1]
    navigation = unconnected(areas, table, obstacles)
    _connect(navigation)
    return navigation


def unconnected(areas: Sequence[object], nodes: Array, obstacles: Sequence[Rect]) -> Navigation:
    size = len(nodes)
    return Navigation(
        np.array(areas, AREA),
        nodes,
        np.array(obstacles, float).reshape(-1, 4),
        np.full((size, size), np.inf),
        np.zeros((size, size), np.int64),
        np.zeros(size, np.int64),
        np.zeros(size),
        np.zeros(size, bool),
    )


def _corners(boxes: list[Rect], bounds: Rect) -> list[tuple[float, float]]:
    inner = bounds.grown(0.03 - BODY_RADIUS)
    return [
        (x, z)
        for x0, z0, x1, z1 in (box.grown(0.01) for box in boxes)
        for x in (x0, x1)
        for z in (z0, z1)
        if inner.contains(x, z) and not any(box.contains(x, z) for box in boxes)
    ]


@kernel
def floor_height(navigation: Navigation, room: int, x: float, z: float) -> float:
    """`Room.floor_height`, for kernels."""
    area = navigation.areas[room]
    if area.climb_x == 0 and area.climb_z == 0:
        return float(area.floor)
    east, north = x - (area.x0 + area.x1) / 2, z - (area.z0 + area.z1) / 2
    climbed = 0.5 + east * area.climb_x + north * area.climb_z
    return float(area.floor + min(max(climbed, 0.0), 1.0) * STOREY_HEIGHT)


@kernel
def is_clear(navigation: Navigation, room: int, x: float, z: float) -> bool:
    area = navigation.areas[room]
    for index in range(area.first_obstacle, area.end_obstacle):
        box = navigation.obstacles[index]
        if box[0] < x < box[2] and box[1] < z < box[3]:
            return False
    return bool(min(x - area.x0, area.x1 - x, z - area.z0, area.z1 - z) >= BODY_RADIUS)


@kernel
def _cost(navigation: Navigation, room: int, x0: float, z0: float, x1: float, z1: float) -> float:
    """Of walking straight between two points of one room."""
    area, boxes = navigation.areas[room], navigation.obstacles
    per_x, per_z = 1 / (x1 - x0 + 1e-12), 1 / (z1 - z0 + 1e-12)
    blocked = 0.0
    for index in range(area.first_obstacle, area.end_obstacle):
        west, east = (boxes[index, 0] - x0) * per_x, (boxes[index, 2] - x0) * per_x
        south, north = (boxes[index, 1] - z0) * per_z, (boxes[index, 3] - z0) * per_z
        enters = max(min(west, east), min(south, north), 0.0)
        leaves = min(max(west, east), max(south, north), 1.0)
        blocked += max(leaves - enters, 0.0)
    return metres(x0, z0, x1, z1) * (1 + _THROUGH_FURNITURE * blocked)


@kernel
def metres(x0: float, z0: float, x1: float, z1: float) -> float:
    """Between two points. `math.hypot` takes several times as long."""
    return math.sqrt((x1 - x0) * (x1 - x0) + (z1 - z0) * (z1 - z0))


@kernel
def _connect(navigation: Navigation) -> None:
    """Fill in the cheapest way between every two nodes, by Floyd and Warshall's method.

    For a generated home this takes 0.14 ms, where scipy's `shortest_path` takes 0.39 ms.
    """
    nodes, distance, next_node = navigation.nodes, navigation.distance, navigation.next_node
    outside = len(navigation.areas) - 1
    for i in range(len(nodes)):
        a, area = nodes[i], navigation.areas[nodes[i].room]
        for j in range(area.first_node, area.end_node):
            b = nodes[j]
            # Nobody goes round the outside of the house as a short cut.
            detour = 1e4 if a.room == outside and i != j else 0.0
            cost = _cost(navigation, a.room, a.x, a.z, b.x, b.z)
            distance[i, j], next_node[i, j] = cost + detour + 0.01 * (i != j), j
        if a.across >= 0:
            distance[i, a.across], next_node[i, a.across] = 2 * DOORSTEP, a.across
    for k in range(len(nodes)):
        for i in range(len(nodes)):
            to_k, via = distance[i, k], next_node[i, k]
            if to_k < np.inf:
                for j in range(len(nodes)):
                    if to_k + distance[k, j] < distance[i, j]:
                        distance[i, j], next_node[i, j] = to_k + distance[k, j], via


@kernel
def find_route(
    navigation: Navigation,
    room: int,
    x: float,
    z: float,
    goal_room: int,
    goal_x: float,
    goal_z: float,
) -> int:
    """Put the nodes between two points in `navigation.route`, and return how many there are."""
    best, first, last = np.inf, -1, -1
    if room == goal_room:
        best = _cost(navigation, room, x, z, goal_x, goal_z)
        if best < metres(x, z, goal_x, goal_z) + 0.01:
            return 0
    nodes, here, there = navigation.nodes, navigation.areas[room], navigation.areas[goal_room]
    # Costs are slow to find. Until a route might win, straight distances stand in for them.
    exits = nodes[there.first_node : there.end_node]
    exit_costs, is_exact = navigation.exit_costs, navigation.is_exact
    for j in range(len(exits)):
        exit_costs[j], is_exact[j] = metres(goal_x, goal_z, exits[j].x, exits[j].z), False
    for i in range(here.first_node, here.end_node):
        entry_cost, is_entry_exact = metres(x, z, nodes[i].x, nodes[i].z), False
        if entry_cost + metres(goal_x, goal_z, nodes[i].x, nodes[i].z) >= best:
            continue
        between = navigation.distance[i, there.first_node :]
        for j in range(len(exits)):
            if entry_cost + between[j] + exit_costs[j] >= best:
                continue
            if not is_entry_exact:
                entry_cost = _cost(navigation, room, x, z, nodes[i].x, nodes[i].z)
            if not is_exact[j]:
                exit_costs[j] = _cost(navigation, goal_room, goal_x, goal_z, exits[j].x, exits[j].z)
            is_entry_exact = is_exact[j] = True
            if entry_cost + between[j] + exit_costs[j] < best:
                best = entry_cost + between[j] + exit_costs[j]
                first, last = i, there.first_node + j
    if first < 0:
        return 0
    count = 1
    navigation.route[0] = first
    while first != last:
        first = navigation.next_node[first, last]
        navigation.route[count] = first
        count += 1
    return count
