"""The plugin's sensors in Python, computed by the same code as the sensors of any trace."""

import numpy as np

from dwellsim.engine.trace import SPAN
from dwellsim.sensors import radius
from dwellsim.sensors.events import STIMULUS
from dwellsim.sensors.layouts import install, standard_sensors
from dwellsim.unity.protocol import SAMPLE_MS, wire
from dwellsim.unity.protocol.graphs import home_of, point

_ACTIVE = {
    wire.ObjectSensor.KIND_DOOR: {"OPEN": True, "CLOSED": False},
    wire.ObjectSensor.KIND_DEVICE: {"ON": True, "OFF": False},
}


def place_sensors(request: wire.PlaceSensors, graph: wire.Graph) -> wire.Sensors:
    sensors = wire.Sensors()
    sensors.CopyFrom(request.sensors)
    if request.by_room_size:
        home = home_of(graph, "scene")
        for sensor in install(home, standard_sensors(home, "corners", ["motion"])).sensors:
            sensors.motion.add(name=sensor.name, room=sensor.room, position=point(sensor.position))
    for placed in sensors.motion:
        placed.radius = radius.RADIUS
    return sensors


def sensor_events(
    sensors: wire.Sensors, seen: wire.Observation, changed_ms: int, character: int
) -> list[wire.SensorEvent]:
    """What the sensors make of the tracks, and of the changes that `character` made."""
    motion = [event for track in seen.tracks for event in _motion_events(sensors, track)]
    return motion + [
        wire.SensorEvent(
            time_ms=changed_ms,
            sensor=sensor.name,
            room=sensor.room,
            active=_ACTIVE[sensor.kind][change.state],
            character=character,
        )
        for change in seen.changes.states
        for sensor in sensors.objects
        if sensor.object == change.object and change.state in _ACTIVE.get(sensor.kind, ())
    ]


def _motion_events(sensors: wire.Sensors, track: wire.Track) -> list[wire.SensorEvent]:
    count = len(track.xyz) // 3
    xyz = np.array(track.xyz[: 3 * count], np.float32).reshape(count, 3)
    following = np.minimum(np.arange(count) + 1, count - 1)
    spans = np.zeros(count, SPAN)
    spans["start"], spans["end"] = np.arange(count) * SAMPLE_MS, following * SAMPLE_MS
    spans["x0"], spans["y0"], spans["z0"] = xyz.T
    spans["x1"], spans["y1"], spans["z1"] = xyz[following].T
    places = {n: (s.position.x, s.position.y, s.position.z) for n, s in enumerate(sensors.motion)}
    stimuli = np.empty(count * len(places), STIMULUS)
    window = (0, count * SAMPLE_MS)
    found = radius.stimulate(spans, radius.new_watchers(places), window, stimuli)

    is_on = np.zeros((count + 1, len(places)), bool)
    for start, end, sensor in stimuli[:found][["start", "end", "sensor"]].tolist():
        is_on[start // SAMPLE_MS : end // SAMPLE_MS, sensor] = True
    return [
        wire.SensorEvent(
            time_ms=track.start_ms + sample * SAMPLE_MS,
            sensor=sensors.motion[sensor].name,
            room=sensors.motion[sensor].room,
            active=bool(is_on[sample, sensor]),
            character=track.character,
            position=point(xyz[min(sample, count - 1)].tolist()),
        )
        for sample, sensor in np.argwhere(np.diff(is_on, axis=0, prepend=False)).tolist()
    ]
