"""How many position samples the gRPC bridge carries, and what MotionSensorManager allocates.

    make standin .tools/unity/tests/Tests.dll
    python benchmarks/bridge.py

The plugin runs under Mono. A sample counts once it has been through the plugin's sensors, over the
stream and into the trace. Rates are for one CPU second of both processes together.
"""

import os
import re
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from dwellsim.engine.driver import Driver
from dwellsim.unity.protocol import wire
from dwellsim.unity.protocol.graphs import home_of, point
from dwellsim.unity.remote.channel import Channel
from dwellsim.unity.remote.grpc_link import GrpcLink
from dwellsim.unity.remote.scene import FRAME_RATE
from dwellsim.unity.remote.tracks import follow, samples_of
from dwellsim.unity.settings import EngineSettings

TOOLS = Path(__file__).parents[1] / ".tools/unity"


def measure(name: str, pid: int, repeats: int, carry: Callable[[int], int]) -> None:
    def cpu_seconds() -> float:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return time.process_time() + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    carry(-1)
    started = cpu_seconds()
    samples = sum(map(carry, range(repeats)))
    seconds = cpu_seconds() - started
    print(f"{name:44}{samples / seconds:12,.0f} samples/s{1000 * seconds / repeats:8.2f} ms each")


def main() -> None:
    link = GrpcLink(TOOLS / "standin/standin.x86_64", "127.0.0.1:0", 120)
    with closing(Channel(lambda _: link, EngineSettings())) as channel:
        channel.connect()
        assert link.player
        pid = link.player.process.pid
        home = home_of(channel.ask(load_scene=wire.LoadScene(frame_rate=FRAME_RATE)).graph, "")
        x, z = home.rooms[0].bounds.centre
        channel.ask(add_character=wire.AddCharacter(position=point((x, 0, z))))
        channel.ask(place_sensors=wire.PlaceSensors(by_room_size=True))
        driver = Driver(home, [1.0])

        def into_trace(**command: object) -> int:
            samples = samples_of(channel.ask(**command).observation.tracks[0])
            driver.world.tally["spans"] = 0
            follow(driver.world, driver.navigation, 0, samples)
            return len(samples)

        for size, repeats in ((30, 3000), (300, 1500), (3000, 200)):
            angles = np.arange(size) * 0.1  # Round and round at 1.5 m/s.
            xyz = np.column_stack([x + 3 * np.sin(angles), 0 * angles, z + 3 * np.cos(angles)])
            sense = wire.Sense(tracks=[wire.Track(xyz=xyz.ravel().tolist())])
            measure(
                f"given tracks of {size}, there and back",
                pid,
                repeats,
                lambda _, sense=sense: into_trace(sense=sense),
            )
        goals = [home.find(kind)[0].id for kind in ("fridge", "bed")]
        walks = [wire.Execute(verb=wire.VERB_WALK, object=goal) for goal in goals]
        measure(
            "walks, with the stand-in game and its graph",
            pid,
            200,
            lambda number: into_trace(execute=walks[number % 2]),
        )

    test = "-run=Dwellsim.Tests.MotionSensorManagerTests.TrackingAllocatesNothing"
    runner = [TOOLS / "env/bin/mono", TOOLS / "nunit/nunit-console.exe", "-noresult", "-noshadow"]
    output = subprocess.check_output([*runner, test, TOOLS / "tests/Tests.dll"], text=True)
    print("MotionSensorManager", *re.findall(r"allocated .*", output))


if __name__ == "__main__":
    main()
