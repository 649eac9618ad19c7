"""Checks that a simulator's sensors give exactly the events that Python's give."""

import math

import numpy as np

from dwellsim.unity.conformance.probe import Probe, expect
from dwellsim.unity.protocol import SAMPLE_MS, wire
from dwellsim.unity.protocol.graphs import difference, point
from dwellsim.unity.protocol.sensors import place_sensors, sensor_events

GENERATED_CASES = 300

_DOOR, _DEVICE = wire.ObjectSensor.KIND_DOOR, wire.ObjectSensor.KIND_DEVICE
_STATES = ("OPEN", "CLOSED", "ON", "OFF", "DIRTY")
_RELATIONS = ("ON", "INSIDE", "CLOSE", "FACING", "HOLDS_RH")

# A character's x at each sample, and the samples at which a sensor 3 m above x = 0 changes.
_FIXED_WALKS: list[tuple[list[float], list[int]]] = [
    ([1], []),
    ([1, 1.05, 1.1, 1.15], []),  # Jitter.
    ([0, 0.1], [1, 2]),  # In single precision, this is a little over 0.1.
    ([0, 1, 2], [1, 3]),
    ([0, 1, 1, 2, 2], [1, 2, 3, 4]),
    ([6, 5, 4.5, 4.01], []),
    ([5, 4, 5, 4], [1, 2, 3, 4]),  # At x = 4 it is exactly 5 m away.
]


def sensors_are_placed_by_room_size(probe: Probe) -> None:
    probe.need(wire.CAPABILITY_SENSORS)
    request = wire.PlaceSensors(by_room_size=True)
    theirs = probe.channel.ask(place_sensors=request).sensors.motion
    ours = place_sensors(request, probe.scene.first_graph).motion
    expect(len(theirs) == len(ours), f"there are {len(theirs)} sensors, not {len(ours)}")
    for their, our in zip(theirs, ours, strict=True):
        gap = math.dist(*((s.position.x, s.position.y, s.position.z) for s in (their, our)))
        # Python also closes the small gaps between rooms, which moves their corners.
        is_same = (their.name, their.room, their.radius) == (our.name, our.room, our.radius)
        expect(is_same and gap < 0.3, f"{their} should be {our}")


def a_step_comes_with_its_events(probe: Probe) -> None:
    probe.need(wire.CAPABILITY_SENSORS)
    fridge = probe.thing("fridge")
    request = wire.PlaceSensors(by_room_size=True)
    request.sensors.objects.add(name="D1", room=fridge.room, object=fridge.id, kind=_DOOR)
    sensors = probe.channel.ask(place_sensors=request).sensors
    seen = probe.do(wire.VERB_OPEN, fridge, start_ms=1000)
    end = 1000 + (len(seen.tracks[0].xyz) // 3 - 1) * SAMPLE_MS
    expect(len(seen.events) >= 3, "a walk across the home and a door gave under three events")
    _expect_same_events(sensors, seen, end)


def fixed_cases_give_their_known_events(probe: Probe) -> None:
    probe.need(wire.CAPABILITY_SENSORS)
    sensors = wire.Sensors(motion=[wire.MotionSensor(name="M", position=point((0, 3, 0)))])
    sensors.objects.add(name="D", object=7, kind=_DOOR)
    sensors.objects.add(name="A", object=7, kind=_DEVICE)
    probe.scene.place(sensors)
    for xs, changes in _FIXED_WALKS:
        track = wire.Track(xyz=[value for x in xs for value in (x, 0, 0)])
        got = [(event.time_ms, event.active) for event in probe.scene.sense(track).events]
        wanted = [(sample * SAMPLE_MS, n % 2 == 0) for n, sample in enumerate(changes)]
        expect(got == wanted, f"the walk {xs} gave {got}")
    before, after = (
        wire.Graph(nodes=[wire.Node(id=7, states=states)])
        for states in (["CLOSED", "ON"], ["OPEN", "OFF"])
    )
    seen = probe.channel.ask(sense=wire.Sense(before=before, after=after, changed_ms=5)).observation
    heard = [(event.time_ms, event.sensor, event.active) for event in seen.events]
    expect(heard == [(5, "D", True), (5, "A", False)], f"opening and switching off gave {heard}")


def generated_cases_give_the_events_that_python_gives(probe: Probe) -> None:
    probe.need(wire.CAPABILITY_SENSORS)
    random = np.random.default_rng(0)
    for _ in range(GENERATED_CASES):
        request = wire.PlaceSensors(sensors=_some_sensors(random))
        sensors = probe.channel.ask(place_sensors=request).sensors
        sense = wire.Sense(
            tracks=[_some_track(random, number) for number in range(random.integers(4))],
            before=_some_graph(random),
            after=_some_graph(random),
            changed_ms=int(random.integers(10**12)),
        )
        seen = probe.channel.ask(sense=sense).observation
        expect(seen.tracks == sense.tracks, "the tracks came back changed")
        expect(seen.changes == difference(sense.before, sense.after), f"wrong changes for {sense}")
        _expect_same_events(sensors, seen, sense.changed_ms)


def _expect_same_events(sensors: wire.Sensors, seen: wire.Observation, changed_ms: int) -> None:
    ours = sensor_events(sensors, seen, changed_ms, 0)
    expect(len(seen.events) == len(ours), f"{len(seen.events)} events came, not {len(ours)}")
    for their, our in zip(seen.events, ours, strict=True):
        expect(their == our, f"{their} should be {our}")


def _some_sensors(random: np.random.Generator) -> wire.Sensors:
    sensors = wire.Sensors()
    for number in range(random.integers(5)):
        x, z = random.integers(-4, 5, 2).tolist()
        position = point((x, random.choice([0, 2.2, 3]), z))
        sensors.motion.add(name=f"M{number}", room=f"küche {number}", position=position)
        kind = (_DOOR, _DEVICE)[random.integers(2)]
        sensors.objects.add(name=f"O{number}", room="hall", object=random.integers(6), kind=kind)
    return sensors


def _some_track(random: np.random.Generator, character: int) -> wire.Track:
    """Whole metres and tenths of a metre often fall on the very edge of the rule."""
    strides = random.choice(
        [0, 0, 0, 0.1, -0.1, 1, -1, random.normal(0, 0.2)], (random.integers(40), 3)
    )
    xyz = random.integers(-5, 6, 3) + strides.cumsum(axis=0)
    if random.random() < 0.7:
        xyz[:, 1] = 0
    start = int(random.integers(10**9)) * SAMPLE_MS
    return wire.Track(character=character, start_ms=start, xyz=xyz.ravel().tolist())


def _some_graph(random: np.random.Generator) -> wire.Graph:
    graph = wire.Graph()
    for id in random.permutation(6)[: random.integers(7)].tolist():
        graph.nodes.add(id=id, states=random.choice(_STATES, random.integers(3)).tolist())
    for from_id, to_id in random.integers(3, size=(random.integers(8), 2)).tolist():
        graph.edges.add(from_id=from_id, to_id=to_id, relation_type=str(random.choice(_RELATIONS)))
    return graph
