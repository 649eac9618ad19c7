"""Synthetic training windows: many different bodies, each wearing the sensor their own way."""

from collections.abc import Iterator

import numpy as np

from dwellsim.evaluation.wearable.datasets import (
    ACTIVITIES,
    RATE,
    SAMPLES,
    SECONDS,
    Trial,
    Windows,
    resample,
)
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
                values = _measure(motion, _put_on(mount, own, rng), Device(), own, raw)
                yield person, activity, values[: _WINDOWS_EACH * SAMPLES]

    return Windows.cut(recordings())


def synthetic_falls(mount: Mount, bodies: int, seed: int, raw: bool, limit: float) -> Windows:
    """Each body makes five moves and then falls. Every change of move is a trial."""

    def trials() -> Iterator[tuple[int, bool, Floats]]:
        rng, device = np.random.default_rng(seed), Device(limit=(limit, np.inf))
        for person in range(bodies):
            own = int(rng.integers(2**31))
            moves = [*rng.choice([*ACTIVITIES, "lying"], 5).tolist(), "fallen"]
            motion = Animation.of(Body.random(own), [(move, SECONDS) for move in moves])
            values = _measure(motion, _put_on(mount, own, rng), device, own, raw)
            for number, move in enumerate(moves[1:]):
                yield person, move == "fallen", values[SAMPLES // 2 + number * SAMPLES :][:SAMPLES]

    return Windows.around_peaks(trials(), limit)


def _put_on(mount: Mount, seed: int, rng: np.random.Generator) -> Mount:
    worn = mount.as_worn(seed)
    if mount.slack < 1:
        return worn
    # Nothing holds it, so it may go in back to front or upside down.
    return worn.turned((0, 180 * (rng.random() < 0.3), 180 * (rng.random() < 0.18)))


def _plan(activity: str, rng: np.random.Generator) -> list[tuple[str, float]]:
    """Real recordings of stairs include the landings between flights."""
    seconds = _WINDOWS_EACH * SECONDS
    if not activity.endswith("stairs"):
        return [(activity, seconds)]
    plan: list[tuple[str, float]] = []
    while sum(length for _, length in plan) < seconds:
        plan += [(activity, rng.uniform(4, 14)), ("walking", rng.uniform(1, 2.5))]
    return plan


def _measure(motion: Motion, mount: Mount, device: Device, seed: int, raw: bool) -> Floats:
    if not raw:  # At a real sensor's rate, and then resampled as real recordings are.
        return resample(record(motion, mount, device, seed).values, round(device.rate))
    track = motion.track(mount.bone, np.arange(0, motion.seconds, 1 / RATE)).moved(mount.offset)
    return np.vstack([acceleration(track, RATE), measure(track, RATE)[3:]]).T
