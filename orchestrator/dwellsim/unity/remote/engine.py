"""The engine for every simulator in another process."""

from collections.abc import Sequence

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import SIGHTING, Outcome, Report
from dwellsim.engine.tracing import logs_are_full
from dwellsim.engine.turns import next_turn
from dwellsim.engine.world import World
from dwellsim.home.model import Home
from dwellsim.home.navigation import Navigation
from dwellsim.unity.protocol import wire
from dwellsim.unity.protocol.graphs import home_of, point
from dwellsim.unity.remote.channel import Channel, open_link
from dwellsim.unity.remote.scene import Scene
from dwellsim.unity.remote.turn import RemoteState, Turn
from dwellsim.unity.settings import EngineSettings

_KINDS = {"door": wire.ObjectSensor.KIND_DOOR, "device": wire.ObjectSensor.KIND_DEVICE}


class RemoteEngine:
    """Our rules and clock decide what is done and when. The simulator does it, a step at a time."""

    def __init__(self, settings: EngineSettings, index: int, bones: Sequence[str]) -> None:
        channel = Channel(open_link, settings)
        try:
            self._scene, self._bones = Scene(channel, index), tuple(bones)
            if bones and wire.CAPABILITY_BONES not in self._scene.hello.capabilities:
                raise InputError(f"{self._scene.hello.simulator} has no bones to record")
            self.home: Home | None = home_of(self._scene.first_graph, f"virtualhome:{index}")
        except BaseException:
            channel.close()
            raise

    def begin(self, home: Home, world: World) -> None:
        self._state = RemoteState(self._scene, home, self._bones)
        world.tally["any_room"] = True
        for person in world.people:
            self._scene.add_character((float(person["x"]), 0.0, float(person["z"])))
        if self._state.hosts_sensors:
            self._scene.place(hosted_sensors(home))

    def perform(self, world: World, navigation: Navigation, steps: Array, until: int) -> bool:
        while not logs_are_full(world):
            resident = next_turn(world, navigation, steps, until)
            if resident == NONE:
                return True
            step = steps[world.people[resident]["next"]]
            outcome = Turn(self._state, world, navigation, resident).take(step)
            if outcome == Outcome.REFUSED_BY_SIMULATOR:
                # It is not the script's fault, and nor is what fails because of it.
                world.tally["strict"] = False
            if outcome >= Outcome.NOT_GRABBABLE and world.tally[0]["strict"]:
                return True
        return False

    def report(self, end: int) -> Report:
        state = self._state
        sightings = np.array(state.sightings, SIGHTING)
        is_due = sightings["start"] < end
        refusals, poses = state.refusals, tuple(state.poses)
        state.sightings, state.refusals, state.poses = sightings[~is_due].tolist(), {}, []
        return Report(refusals, sightings[is_due] if state.hosts_sensors else None, poses)

    def close(self) -> None:
        self._scene.channel.close()


def hosted_sensors(home: Home) -> wire.Sensors:
    """Those of a home's sensors that the plugin has a rule for."""
    sensors = wire.Sensors()
    for sensor in home.sensors:
        name, room, position = sensor.name, sensor.room, point(sensor.position)
        if sensor.kind == "motion":
            sensors.motion.add(name=name, room=room, position=position, radius=sensor.range)
        elif sensor.kind in _KINDS:
            kind = _KINDS[sensor.kind]
            sensors.objects.add(
                name=name, room=room, position=position, object=sensor.object, kind=kind
            )
    return sensors
