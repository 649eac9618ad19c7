"""What a remote engine keeps from turn to turn, besides the world."""

from collections.abc import Sequence

import numpy as np

from dwellsim.engine.trace import Poses
from dwellsim.home.model import Home
from dwellsim.unity.protocol import wire
from dwellsim.unity.remote.scene import Scene


class RemoteState:
    def __init__(self, scene: Scene, home: Home, bones: Sequence[str]) -> None:
        self.scene, self.home, self.bones = scene, home, bones
        self.has_positions = wire.CAPABILITY_POSITIONS in scene.hello.capabilities
        self.hosts_sensors = wire.CAPABILITY_SENSORS in scene.hello.capabilities
        # VirtualHome has no front door. The nearest thing that it knows is a jamb, or the room.
        door = home.front_door
        jambs = (o for o in home.objects if o.kind == "doorjamb")
        here = (o.id for o in jambs if o.footprint.grown(0.3).contains(door.x, door.z))
        self.front_door, self.entrance = door.object, next(here, home.room(door.rooms[0]).id)
        self.last_changed: dict[int, int] = {}  # The time, for each object's id.
        self.refusals: dict[int, str] = {}
        self.sightings: list[tuple[int, ...]] = []  # Rows of SIGHTING.
        self.poses: list[Poses] = []
        self._motion_sensors = {s.name: n for n, s in enumerate(home.sensors) if s.kind == "motion"}

    def collect(self, seen: wire.Observation, step: int, activity: int) -> None:
        on_since: dict[str, int] = {}
        for event in seen.events:
            if event.sensor in on_since:
                times = (on_since.pop(event.sensor), event.time_ms)
                sensor = self._motion_sensors[event.sensor]
                self.sightings.append((*times, step, sensor, activity, event.character))
            elif event.sensor in self._motion_sensors:
                on_since[event.sensor] = event.time_ms
        if names := tuple(seen.bones.names):
            track = seen.tracks[0]
            values = np.array(seen.bones.values, np.float32).reshape(-1, len(names), 7)
            rate, positions, rotations = seen.bones.frame_rate, values[..., :3], values[..., 3:]
            self.poses.append(
                Poses(track.character, track.start_ms, rate, names, positions, rotations)
            )
