"""What a twin's rooms are furnished with: the usual things, and whatever a sensor is on or sees."""

from collections.abc import Collection

from dwellsim.home.catalogue import catalogue
from dwellsim.sensors.kinds import KINDS
from dwellsim.twin.names import EXIT, LOUNGES
from dwellsim.twin.rooms import PlannedRoom

_BASICS = {
    "kitchen": ["sink", "stove", "fridge", "kitchencounter"],
    "bedroom": ["bed", "closet"],
    "bathroom": ["shower", "toilet", "washbasin"],
    "toilet": ["toilet", "handbasin"],
    "livingroom": ["sofa", "tv", "bookshelf"],
    "studio": ["bed", "sofa", "tv", "closet"],
    "diningroom": ["kitchentable"],
    "office": ["desk", "bookshelf"],
    "laundry": ["washingmachine", "cabinet"],
    "storage": ["cabinet"],
    "entrance": ["coatrack"],
    "other": ["cabinet", "armchair"],
}
# The group that brings a kind of object, where it has another name.
_GROUPS = {"stall": "shower", "computer": "desk", "chair": "kitchentable"}
# Where a home's only one goes, if no room has one yet.
_ESSENTIALS = {
    "kitchentable": ("kitchen", "livingroom", "studio"),
    "washingmachine": ("storage", "bathroom"),
}
# What a room gets when a sensor in it needs an object with this property.
_FOR_WANT_OF = {
    "CAN_OPEN": "cabinet",
    "HAS_SWITCH": "radio",
    "SITTABLE": "chair",
    "GRABBABLE": "mug",
}
_NOT_FURNITURE = ("", EXIT, "door", "lightswitch")
_IN_USE = 0.005  # Of all firings. If no office has as many, desk work may be done in a bedroom.
_MOST_EXTRA_CUPBOARDS = 4


def furniture_lists(rooms: list[PlannedRoom]) -> dict[str, list[str]]:
    # Where there are sensors enough to tell seats apart, the fit finds out which are used.
    maybe = dict.fromkeys(LOUNGES, "armchair")
    if not any("office" in room.kinds and room.share > _IN_USE for room in rooms):
        maybe["bedroom"] = "desk"
    lists = {room.name: _furnish(room, maybe if len(room.unaimed) > 2 else {}) for room in rooms}
    for group in ("tv", "toilet"):  # Where the table shows which one is in use, it is the only one.
        known = [r for r in rooms if group in {*r.words, *(s.object for s in r.sensors)}]
        for room in rooms if known else ():
            is_unseen = room not in known and (group == "tv" or not room.motion)
            if is_unseen and group in lists[room.name]:
                lists[room.name].remove(group)
    for group, kinds in _ESSENTIALS.items():
        hosts = [room for kind in kinds for room in rooms if room.kind == kind]
        if hosts and not any(group in groups for groups in lists.values()):
            if group == "kitchentable" and not any("desk" in groups for groups in lists.values()):
                hosts.sort(key=lambda room: room.kind == "kitchen")  # It is the desk as well.
            lists[hosts[0].name].append(group)
    return lists


def _furnish(room: PlannedRoom, maybe: dict[str, str]) -> list[str]:
    groups = list(dict.fromkeys(group for kind in room.kinds for group in _BASICS.get(kind, [])))
    if room.kind == "storage" and room.words & {"closet", "wardrobe", "dressing"}:
        groups = ["closet"]
    named = [sensor.object for sensor in room.sensors]
    if "armchair" in named and "sofa" not in named and "sofa" in groups:
        groups.remove("sofa")  # The chair was given a sensor because it is where one sits.
    for kind in named + [maybe[kind] for kind in room.kinds if kind in maybe]:
        if kind not in (*_NOT_FURNITURE, *_objects(groups)):
            is_for_a_desk = kind == "chair" and room.kind in ("bedroom", "office")
            groups.append("desk" if is_for_a_desk else _GROUPS.get(kind, kind))
    groups += ["armchair"] * (named.count("armchair") > 1)
    if room.kind == "kitchen":
        contacts = sum(
            s.kind == "door" and s.object in ("", "kitchencabinet") for s in room.sensors
        )
        groups += ["kitchencabinet"] * min(max(contacts - 4, 0), _MOST_EXTRA_CUPBOARDS)
    for sensor in room.sensors:
        needs = KINDS[sensor.kind].needs
        is_built_in = sensor.kind in ("door", "light") and sensor.object in (
            EXIT,
            "door",
            "lightswitch",
        )
        properties = (catalogue().kinds[kind].properties for kind in _objects(groups))
        if needs and not is_built_in and not any(can_carry(own, sensor.kind) for own in properties):
            groups.append(_FOR_WANT_OF[needs])
    return groups


def can_carry(properties: Collection[str], sensor_kind: str) -> bool:
    """Whether such an object suits a sensor. A book can be opened, but gets no contact."""
    needs = KINDS[sensor_kind].needs
    return needs in (None, *properties) and not (needs == "CAN_OPEN" and "GRABBABLE" in properties)


def _objects(groups: list[str]) -> set[str]:
    pieces = [piece for group in groups for piece in catalogue().group(group).pieces]
    return {kind for piece in pieces for kind in (piece.kind, *piece.has, *piece.holds)}
