"""What the words in a sensor table say: the type of each room, and the object under each sensor."""

import re

from dwellsim.home.catalogue import catalogue
from dwellsim.recording.names import WAY_OUT, room_and_place, words

PASSAGES = ("entrance", "hall", "stairs")
LOUNGES = ("livingroom", "studio")
DAY_ROOMS = (*LOUNGES, "kitchen", "diningroom")
EXIT = "front door"  # The object of a contact on any door that leads outside.

# In a room that is several things, the first of these gives it its type.
_RANKS = ("studio", "kitchen", "bedroom", "bathroom", "livingroom", "diningroom", "office")
_OPEN_PLAN = {"kitchen", "livingroom", "diningroom", "office"}  # These share one room at times.
# The first pattern that a sensor's place matches gives the kind of object.
_OBJECTS = {
    rf"{WAY_OUT}|balcony ?door|outside": EXIT,
    r"shower|bath ?tub|\btub\b|^bath$": "stall",
    r"toilet door": "door",
    r"flush|water closet|\bwc\b|toilet": "toilet",
    r"basin|sink|\btap\b|faucet|water": "sink",
    r"fridge|freezer|refrigerator": "fridge",
    r"microwave": "microwave",
    r"stove|cooktop|cooker|\bhob\b|oven|burner": "stove",
    r"toaster": "toaster",
    r"kettle": "kettle",
    r"coffee(?! table)": "coffeemaker",
    r"dish ?washer": "dishwasher",
    r"washing ?machine|washer|dryer": "washingmachine",
    r"\btv\b|television": "tv",
    r"computer|\bpc\b|laptop": "computer",
    r"desk|work ?area": "desk",
    r"sofa|couch|settee|\bseat\b": "sofa",
    r"arm ?chair|lounge chair|recliner": "armchair",
    r"chair": "chair",
    r"table(?! lamp)": "kitchentable",
    r"\bbed\b": "bed",
    r"wardrobe|closet|dresser": "closet",
    r"cupboard|cabinet|drawer|pantry": "cabinet",
    r"medic|pill": "painkillers",
    r"light|lamp": "lightswitch",
    r"door": "door",
}
_IN_ROOM = {
    ("cabinet", "kitchen"): "kitchencabinet",
    ("cabinet", "bathroom"): "bathroomcabinet",
    ("chair", "livingroom"): "armchair",
}


def room_kinds(name: str, places: list[str]) -> list[str]:
    """A room's type, then whatever else it is. `places` are what its sensors are on."""
    kind_of, named = catalogue().room_kind, words(name).split()
    kinds = [kind_of(name)]
    if kinds == ["stairs"] and {"top", "head", "bottom", "foot"} & {*named}:
        return ["hall"]
    if kinds == ["entrance"] and kind_of(" ".join(named[:-1])) not in (None, "entrance", "hall"):
        return ["entrance" if "garage" in named else "hall"]  # Such as "kitchen entrance".
    if kinds != ["hall"]:
        kinds += [kind_of(part) for part in re.split(r"[/,&+]|\band\b|\bcum\b", name)]
    if kinds[0] in _OPEN_PLAN:
        # A sofa or a chair names a living room only where nothing else names the room.
        others = (kind_of(word) for word in named if word not in ("chair", "sofa", "couch"))
        kinds += [kind for kind in others if kind in _OPEN_PLAN]
    if not any(kinds):
        kinds = [kind_of(room_and_place(place)[0]) for place in places]
    found = list(dict.fromkeys(filter(None, kinds))) or ["other"]
    if {"office", "livingroom"} <= {*found} and "living" not in name.lower():
        return ["office", "livingroom"]
    return sorted(found, key=lambda kind: _RANKS.index(kind) if kind in _RANKS else len(_RANKS))


def named_object(sensor: str, kind: str, room: str, place: str) -> str:
    """The kind of object that a sensor is on or watches, or "" if its row does not say."""
    room_kind = room_kinds(room, [])[0]
    found = next((thing for cue, thing in _OBJECTS.items() if re.search(cue, place)), "")
    # A contact in an entrance is on the outer door, unless it is named after another room.
    named_room = catalogue().room_kind(words(sensor).replace("door", ""))
    is_plain = not place or named_room in (None, "entrance", "storage")
    is_by_an_exit = room_kind == "entrance" or "garage" in words(room)
    if kind == "door" and found in ("", "door") and is_plain and is_by_an_exit:
        return EXIT
    if kind == "light":
        return "lightswitch"
    if (found == EXIT and kind != "door") or (found == "lightswitch" and kind != "device"):
        return ""
    return "" if room_kind == "stairs" else _IN_ROOM.get((found, room_kind), found)
