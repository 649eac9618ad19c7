"""Our homes as VirtualHome would describe them."""

from itertools import count

from dwellsim._base.errors import InputError
from dwellsim.home.generator import generate_home
from dwellsim.home.model import CEILING_HEIGHT, OUTSIDE, Home, HomeObject, Point, plain
from dwellsim.home.virtualhome import ROOM_PADDING
from dwellsim.unity.protocol import wire

_STATES = {"CAN_OPEN": ("OPEN", "CLOSED"), "HAS_SWITCH": ("ON", "OFF")}


def sample_scene(index: int) -> wire.Graph:
    """A generated flat for up to two people."""
    return graph_of(generate_home(seed=index, bedrooms=1, residents=2))


def graph_of(home: Home) -> wire.Graph:
    """As in VirtualHome, each doorway has a jamb and the entrance has nothing else."""
    if any(room.storeys != (0,) for room in home.rooms):
        raise InputError(f"{home.name!r} has several storeys, which a scene's graph cannot hold")
    graph = wire.Graph()
    for room in home.rooms:
        box = room.bounds.grown(ROOM_PADDING)
        centre = (box.centre[0], CEILING_HEIGHT / 2, box.centre[1])
        size = (box.width, CEILING_HEIGHT + 2 * ROOM_PADDING, box.depth)
        graph.nodes.add(
            id=room.id,
            category="Rooms",
            class_name=plain(room.name),
            bounding_box=_box(centre, size),
        )
    entrances = {doorway.object for doorway in home.doorways if OUTSIDE in doorway.rooms}
    spare_ids = count(max(*home.object_index, *(room.id for room in home.rooms)) + 1)
    for thing in home.objects:
        room_id = home.room(thing.room).id
        if thing.kind == "door":
            jamb = HomeObject(next(spare_ids), "doorjamb", thing.room, thing.centre, thing.size)
            _add(graph, jamb, room_id)
        if thing.kind != "door" or thing.id not in entrances:
            _add(graph, thing, room_id)
    return graph


def _add(graph: wire.Graph, thing: HomeObject, room_id: int) -> None:
    states = [
        active if active in thing.states else idle
        for ability, (active, idle) in _STATES.items()
        if ability in thing.properties
    ]
    graph.nodes.add(
        id=thing.id,
        category="Furniture",
        class_name=thing.kind,
        bounding_box=_box(thing.centre, thing.size),
        properties=thing.properties,
        states=states,
    )
    graph.edges.add(from_id=thing.id, to_id=room_id, relation_type="INSIDE")
    if thing.holder is not None:
        relation = "INSIDE" if thing.inside else "ON"
        graph.edges.add(from_id=thing.id, to_id=thing.holder, relation_type=relation)


def _box(centre: Point, size: Point) -> wire.Box:
    return wire.Box(center=centre, size=size)
