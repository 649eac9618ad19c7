"""Synthetic training windows: many different bodies, each wearing the sensor their own way."""

from collections.abc import Iterator

import numpy as np

from dwellsim.evaluation.wearable.datasets import ACTIVITIES, RATE, SAMPLES, SECONDS, Trial, Windows
from dwellsim.wearable.animation import Animation
from dwellsim.wearable.body import Body
from dwellsim.wearable.imu import Device, acceleration, measure, record
from dwellsim.wearable.motion import Floats, Motion
from dwellsim.wearable.mount import Mount

_WINDOWS_EACH = 2


def synthetic_windows(mount: Mount, bodies: int, seed: int, raw: bool = False) -> Windows:
    """Windows of every activity, from so many bodies for each.

    `raw` gives the unprocessed signal: differences of world positions, with no gravity, filter or
    device. It is a control, to show what the processing is worth.
    """

    def recordings() -> Iterator[Trial]:
        rng = np.random.default_rng(seed)
        for person in range(bodies):
            for activity in ACTIVITIES:
                own = int(rng.integers(2**31))
                motion = Animation.of(Body.random(own), _plan(activity, rng))
                worn = mount.as_worn(own)
                values = (
                    _raw(motion, worn) if raw else record(motion, worn, Device(RATE), own).values
                )
                yield person, activity, values[: _WINDOWS_EACH * SAMPLES]

    return Windows.cut(recordings())


def _plan(activity: str, rng: np.random.Generator) -> list[tuple[str, float]]:
    """Real recordings of stairs include the landings between flights."""
    seconds = _WINDOWS_EACH * SECONDS
    if not activity.endswith("stairs"):
        return [(activity, seconds)]
    plan: list[tuple[str, float]] = []
    while sum(length for _, length in plan) < seconds:
        plan += [(activity, rng.uniform(4, 14)), ("walking", rng.uniform(1, 2.5))]
    return plan


def _raw(motion: Motion, mount: Mount) -> Floats:
    track = motion.track(mount.bone, np.arange(0, motion.seconds, 1 / RATE)).moved(mount.offset)
    return np.vstack([acceleration(track, RATE), measure(track, RATE)[3:]]).T
