"""What a sensor's name, or the type in a table, says about its kind, room and place."""

import re
from collections.abc import Collection
from functools import lru_cache

MEASURING_KINDS = ("battery", "temperature", "humidity", "illuminance", "power", "water")
UNKNOWN = "unknown"
# The on-off sensors that tell what people do.
ACTIVITY_KINDS = ("motion", "door", "device", "pressure", "light", "item")
# A sensor table folds these simulated kinds into broader ones. Our own exports keep them.
FINE_KINDS = ("presence", "proximity", "photocell", "remote", "power")
# Patterns for the doors by which people leave. Saved recognisers rely on what each one matches.
FRONT_DOOR = r"(front|main|entrance|entry|house|outside|outer|exit) ?door"
OTHER_EXIT = r"(back|rear|side|garage|garden|patio) ?door"
WAY_OUT = rf"\b({FRONT_DOOR}|{OTHER_EXIT})"

# The first kind that has a word in the text wins, so "door motion" is a motion sensor.
_KIND_WORDS = {
    "battery": "battery",
    # These tell nothing of what people do, whatever they are part of.
    "alarm": "smoke leak moisture flood gas co tamper tampered alarm problem fault safety",
    "status": "connectivity connected connection online update charging calendar enabled",
    "motion": "motion pir occupancy presence movement sonar distance radar infrared mmwave",
    "temperature": "temperature temp thermometer thermostat",
    "humidity": "humidity rh",
    "illuminance": "illuminance lux luminosity brightness",
    "meter": "energy voltage kwh linkquality rssi signal",
    "power": "power watt watts",
    "pressure": "pressure force mat",
    "device": "device electric plug appliance outlet flush float toiletflush ir burner",
    "light": "light lights lamp",
    "door": "door contact magnetic reed photocell opening window mercury drawer cupboard",
    "item": "item",
}
# The usual sensor on an object, where a name has only that.
_OBJECT_WORDS = {
    "door": "cabinet open fridge refrigerator freezer wardrobe closet pantry dresser",
    "pressure": "bed chair seat pad sofa couch armchair carpet",
    "device": "kettle toaster microwave stove cooktop hob oven tv television coffee switch",
}
# What stands before the dot in the name of a Home Assistant entity.
_OTHER_DOMAINS = (
    "alarm_control_panel automation button calendar camera climate counter device_tracker event "
    "group humidifier input_boolean input_button input_datetime input_number input_select "
    "input_text lock number person remote scene schedule script select siren sun timer update "
    "vacuum valve water_heater weather zone"
)
_DOMAIN_KINDS = {
    "light": "light",
    "cover": "door",
    **dict.fromkeys(("switch", "media_player", "fan"), "device"),
    **{domain: domain for domain in _OTHER_DOMAINS.split()},
}
_CLASS_KINDS = {"running": "device", "light": "illuminance"}  # Of a `binary_sensor`.
# The letters that start the sensor ids of the CASAS homes, and of simulated ones.
_CASAS_LETTERS = {
    "motion": "M MA",
    "door": "D",
    "temperature": "T",
    "item": "I",
    "light": "L LL",
    "illuminance": "LS",
    "device": "A AD",
    "humidity": "H",
    "water": "W",
    "power": "P",
    "battery": "BATP BATV",
}
_CASAS_KINDS = {letters: kind for kind, own in _CASAS_LETTERS.items() for letters in own.split()}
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
_SAYS_NOTHING = {"sensor", "binary", "motion", "occupancy", "contact", "area", "ignore", "power"}


@lru_cache(4096)  # The same titles and names are asked about again and again.
def words(name: str) -> str:
    """'binary_sensor.LoungeChair2' becomes 'binary sensor lounge chair 2'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def kind_in(text: str, by_object: bool = True) -> str:
    """The kind that a type or a name states or, with `by_object`, implies; or else ""."""
    if casas_id := re.fullmatch(r"([A-Z]+)\d[\w-]*", text):
        return _CASAS_KINDS.get(casas_id[1], "")
    if text in _CASAS_KINDS:
        return _CASAS_KINDS[text]
    domain, dot, _ = text.partition(".")
    if dot and domain in _DOMAIN_KINDS:
        return _DOMAIN_KINDS[domain]
    present = set(re.findall(r"[^\W\d]+", _ROOM_NAMES.sub(" ", words(text))))
    kinds, objects = (
        [kind for kind, own in cues.items() if present & set(own.split())]
        for cues in (_KIND_WORDS, _OBJECT_WORDS)
    )
    if dot and domain == "sensor":  # Such as the thermometer in a motion sensor.
        kinds.sort(key=lambda kind: kind not in MEASURING_KINDS)
    is_occupancy = present & {"occupancy", "presence"} and "motion" not in present
    if kinds[:1] == ["motion"] and "pressure" in objects and is_occupancy:
        return "pressure"
    return [*kinds, *objects * by_object, ""][0]


def kind_of_type(text: str, keep: Collection[str] = ()) -> str:
    """Our kind for the type in a table, or else the type itself."""
    if text in keep:
        return text
    own = re.sub(r"\b(binary|sensor|unknown)\b", "", words(text)).split()
    kind = kind_in(text) or ("motion" if "area" in own else "_".join(own))
    return "device" if kind == "power" else kind


def kind_of_device_class(entity: str, device_class: str, title: str) -> str:
    """Home Assistant's classes depend on the domain: a `sensor`'s pressure is the air's."""
    domain = entity.partition(".")[0]
    if domain in _DOMAIN_KINDS:
        return _DOMAIN_KINDS[domain]
    if domain == "sensor":
        return device_class if device_class in MEASURING_KINDS else "meter"
    is_on_a_seat = "pressure" in (kind_in(entity), kind_in(title))
    if is_on_a_seat and device_class in ("occupancy", "presence", "vibration"):
        return "pressure"
    return _CLASS_KINDS.get(device_class) or kind_of_type(device_class)


def kind_by_values(name: str, values: set[str], title: str = "") -> str:
    """The kind of a sensor for which none is stated, from its values and its name or title."""
    named, switches = kind_in(name) or kind_in(title), bool(values & {"ON", "OFF"})
    if switches and re.fullmatch(r"P\d+", name):  # A meter in CASAS, but a mat if it switches.
        return "pressure"
    is_other_domain = named in _DOMAIN_KINDS.keys() - ACTIVITY_KINDS
    if values & {"OPEN", "CLOSE"} and not switches and not is_other_domain:
        return "door"
    if values & {"PRESENT", "ABSENT"}:
        return named if named in ("motion", "pressure") else "item"
    if switches:
        return "device" if named == "power" else named or UNKNOWN
    return UNKNOWN if named in ("", "motion", "door", "pressure") and values else named or UNKNOWN


def room_and_place(name: str) -> tuple[str, str]:
    """The room that a name states or implies, and what else it names."""
    domain, dot, rest_of_name = name.partition(".")
    text = words(rest_of_name if dot and domain in _DOMAIN_KINDS else name)
    stated = _ROOM_NAMES.search(text)
    rest = _ROOM_NAMES.sub(" ", text).split()
    place = " ".join(dict.fromkeys(word for word in rest if word not in _SAYS_NOTHING))
    implied = (room for room, own in _ROOM_OF_OBJECT.items() if re.search(rf"\b({own})\b", text))
    room = stated[0] if stated else next(implied, "")
    if room in ("entry", "entryway"):
        room = "entrance"
    is_an_id = re.fullmatch(r"[A-Za-z]{1,4}\d[\w-]{0,4}", name)
    return room, "" if is_an_id else place
