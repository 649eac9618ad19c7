"""The description of a home, in words for a language model."""

from dwellsim._base.clock import clock_text
from dwellsim.behaviour.persona import Persona
from dwellsim.har.description import Description
from dwellsim.home.model import Home, Sensor, is_obstacle

_TIMES = {
    "wakes": "gets up",
    "lunch": "has lunch",
    "dinner": "has dinner",
    "bedtime": "goes to bed",
}


def context_of(description: Description, home: Home) -> dict[str, str]:
    """The placeholders that both of LAHAR's prompts may use."""
    notes = dict.fromkeys(description.facts.inverted, "on while shut") | description.facts.notes

    def listed(facts: dict[str, str]) -> str:
        lines = {
            name: "; ".join(filter(None, [text, notes.get(name)])) for name, text in facts.items()
        }
        return "\n".join(
            f"- {name}: {text}" if text else f"- {name}" for name, text in lines.items()
        )

    people = zip(description.names, description.residents, strict=True)
    return {
        "layout": "\n".join(f"- {room.name}: {_room(home, room.name)}" for room in home.rooms),
        "sensors": listed({sensor.name: _sensor(home, sensor) for sensor in home.sensors}),
        "activities": listed(dict.fromkeys(description.classes, "")),
        "schedule": listed({name: _schedule(person) for name, person in people}),
    }


def _room(home: Home, name: str) -> str:
    room = home.room(name)
    furniture = dict.fromkeys(o.kind for o in home.contents[name] if is_obstacle(o, room))
    neighbours = [door.beyond(name) for door in home.doorways if name in door.rooms]
    return "; ".join(filter(None, [", ".join(furniture), f"leads to {', '.join(neighbours)}"]))


def _sensor(home: Home, sensor: Sensor) -> str:
    place = "" if sensor.object is None else f" at the {home.object(sensor.object).kind}"
    return f"{sensor.kind} sensor{place}, {sensor.room}"


def _schedule(person: Persona) -> str:
    """Only what the file says: the rest of a persona is invented."""
    known = person.model_fields_set
    facts = [
        f"{verb} at about {clock_text(getattr(person, key))}"
        for key, verb in _TIMES.items()
        if key in known
    ]
    if "work_hours" in known and person.works != "no":
        starts, ends = map(clock_text, person.work_hours)
        facts.append(f"works {'at home' if person.works == 'home' else 'away'} {starts} to {ends}")
    if person.bedroom:
        facts.append(f"sleeps in the {person.bedroom}")
    return ", ".join(facts)
