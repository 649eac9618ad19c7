"""What a sensor's name, or the type in a table, says about its kind, room and place."""

import re

MEASURING_KINDS = ("battery", "temperature", "humidity", "illuminance", "power", "water")
# A sensor table folds these simulated kinds into broader ones. Our own exports keep them.
FINE_KINDS = ("presence", "proximity", "photocell", "remote", "power")

# The first kind that has a word in the text wins, so "door motion" is a motion sensor.
_KIND_WORDS = {
    "battery": "battery",
    "motion": "motion pir occupancy presence movement sonar distance radar infrared",
    "temperature": "temperature temp thermometer thermostat",
    "humidity": "humidity",
    "illuminance": "illuminance lux luminosity brightness",
    "pressure": "pressure force mat",
    "device": "device electric plug appliance power outlet flush float toiletflush ir burner",
    "light": "light lights lamp",
    "door": "door contact magnetic reed photocell opening window mercury drawer cupboard",
    "item": "item",
}
# These say more as a type than in a name: CASAS calls the motion sensor over a bed "Bed".
_TYPE_WORDS = {"door": "cabinet open", "pressure": "bed chair seat pad", "motion": "area"}
# What stands before the dot in the name of a Home Assistant entity.
_DOMAIN_KINDS = {
    "light": "light",
    "cover": "door",
    **dict.fromkeys(("switch", "media_player", "fan"), "device"),
    **{domain: domain for domain in ("automation", "climate", "lock", "person", "script")},
    **{domain: domain for domain in ("device_tracker", "input_boolean", "update")},
}
# The letters that start the sensor ids of the CASAS homes, and of simulated ones.
_CASAS_KINDS = {
    "M": "motion",
    "MA": "motion",
    "D": "door",
    "T": "temperature",
    "I": "item",
    "L": "light",
    "LL": "light",
    "LS": "illuminance",
    "A": "device",
    "AD": "device",
    "H": "humidity",
    "W": "water",
    "P": "power",
    "BATP": "battery",
    "BATV": "battery",
}
_ROOM_NAMES = re.compile(
    r"\b(?:(?:master|main|guest|kids|upstairs|downstairs) )?"
    r"(?:(?:bed|bath|living|dining|laundry|storage|utility|family|sewing) ?room(?: \d+\b| [a-d]\b)?"
    r"|kitchen|hallway|hall|corridor|entrance|entryway|entry|office|work area|study|garage|stairs"
    r"|living|dining|lounge(?! chair))\b"
)
_ROOM_OF_OBJECT = {
    "entrance": "front door|house door|main ?door|outside door|back door",
    "bathroom": "toilet|shower|basin|bath|tap|water closet|wc",
    "kitchen": "fridge|freezer|refrigerator|stove|cooktop|oven|microwave|kettle|toaster|dishwasher",
    "living room": "couch|sofa|armchair|lounge chair|tv",
    "bedroom": "bed|wardrobe|closet",
    "dining room": "chair|table",
}
_SAYS_NOTHING = {"sensor", "binary", "motion", "occupancy", "contact", "area", "ignore"}


def words(name: str) -> str:
    """'binary_sensor.LoungeChair2' becomes 'binary sensor lounge chair 2'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def kind_in(text: str) -> str:
    """The kind that a type or a name states, or ""."""
    if casas_id := re.fullmatch(r"([A-Z]+)\d[\w-]*", text):
        return _CASAS_KINDS.get(casas_id[1], "")
    if text in _CASAS_KINDS:
        return _CASAS_KINDS[text]
    domain, dot, _ = text.partition(".")
    if dot and domain in _DOMAIN_KINDS:
        return _DOMAIN_KINDS[domain]
    kinds = _kinds_by_words(text, _KIND_WORDS)
    if dot and domain == "sensor":  # Such as the thermometer in a motion sensor.
        kinds.sort(key=lambda kind: kind not in MEASURING_KINDS)
    return kinds[0] if kinds else ""


def kind_of_type(text: str) -> str:
    """Our kind for the type in a table, or else the type itself."""
    kinds = [kind_in(text), *_kinds_by_words(text, _TYPE_WORDS), words(text).replace(" ", "_")]
    return next(filter(None, kinds), "")


def _kinds_by_words(text: str, cues: dict[str, str]) -> list[str]:
    present = set(words(text).split())
    return [kind for kind, own in cues.items() if present & set(own.split())]


def kind_by_values(name: str, values: set[str]) -> str:
    """The kind of a sensor for which none is stated, from its name and its values."""
    named, switches = kind_in(name), bool(values & {"ON", "OFF"})
    if switches and re.fullmatch(r"P\d+", name):  # A meter in CASAS, but a mat if it switches.
        return "pressure"
    if values & {"OPEN", "CLOSE"} and not switches:
        return "door"
    if values & {"PRESENT", "ABSENT"}:
        return "item"
    if switches:
        return named or "motion"
    return "other" if named in ("", "motion", "door") else named


def room_and_place(name: str) -> tuple[str, str]:
    """The room that a name states or implies, and what else it names."""
    domain, dot, rest_of_name = name.partition(".")
    text = words(rest_of_name if dot and domain in _DOMAIN_KINDS else name)
    stated = _ROOM_NAMES.search(text)
    rest = _ROOM_NAMES.sub(" ", text).split()
    place = " ".join(dict.fromkeys(word for word in rest if word not in _SAYS_NOTHING))
    implied = (
        room for room, things in _ROOM_OF_OBJECT.items() if re.search(rf"\b({things})\b", text)
    )
    room = stated[0] if stated else next(implied, "")
    if room in ("entry", "entryway"):
        room = "entrance"
    is_an_id = re.fullmatch(r"[A-Za-z]{1,4}\d[\w-]{0,4}", name)
    return room, "" if is_an_id else place
