"""A flat, and traces in it, for the tests of sensors and faults."""

import pickle
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from dwellsim import Persona, load_home
from dwellsim._base.clock import DAY, DEFAULT_START
from dwellsim._base.compiled import joined
from dwellsim.behaviour.builtin import BuiltinPlanner
from dwellsim.behaviour.population import invent_household
from dwellsim.behaviour.recipes import load_recipes
from dwellsim.engine.driver import Driver
from dwellsim.sensors.events import NUMBER

FLAT_FILE = Path(__file__).parents[2] / "configs" / "homes" / "flat.yaml"
FLAT = load_home(FLAT_FILE)


def lived(days, residents=1):
    people = invent_household(3, [Persona(age=75, takes_medicine=True)] * residents)
    planner = BuiltinPlanner(FLAT, people, load_recipes(), 3, DEFAULT_START)
    driver = Driver(FLAT, [person.pace for person in people], planner.starts_at, 3)
    return driver.run(planner.script(planner.schedules(days)), days * DAY, last=True)


def fed_in_stretches(sensing, trace, cuts):
    """All the events, with the sensing pickled at each cut as a resumed run would have it."""
    parts = []
    for start, end in pairwise(sorted({trace.start, *cuts, trace.end})):
        spans, changes = trace.spans, trace.changes
        stretch = replace(
            trace,
            start=start,
            end=end,
            spans=spans[(spans["start"] >= start) & (spans["start"] < end)],
            changes=changes[(changes["time"] >= start) & (changes["time"] < end)],
        )
        parts.append(sensing.feed(stretch))
        sensing = pickle.loads(pickle.dumps(sensing))
    return joined(*parts)


def rows(events):
    """Comparable rows. Only a number has a reading."""
    fields = ["time", "sensor", "value", "resident", "step", "activity"]
    return events[fields].tolist(), events["reading"][events["value"] == NUMBER].tolist()
