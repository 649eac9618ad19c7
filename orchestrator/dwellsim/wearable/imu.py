"""The virtual IMU: from a bone's pose to what an accelerometer and a gyroscope report.

Acceleration is specific force in m/s², so a sensor at rest reads +g along whichever axis points
up, as on Android. Angular velocity is in rad/s, right-handed. Both are in the sensor's own axes.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import signal

from dwellsim._base.errors import InputError
from dwellsim.wearable.motion import BoneTrack, Floats, G, Motion, X, Y, Z
from dwellsim.wearable.mount import Mount

CHANNELS = ("ax", "ay", "az", "gx", "gy", "gz")
MAX_SECONDS = 366 * 86_400
_CHUNK = 12_000  # poses at a time: few enough to stay in the processor's cache
_STENCIL = 5
_WIDEST_SPIN = 120  # rad/s: above the 4000°/s of the widest wearables, and below a range of 125°/s


@dataclass(frozen=True)
class Device:
    """A sensor's electronics. Each pair is for the accelerometer and then the gyroscope."""

    rate: float = 50  # Hz
    cutoff: float | None = None  # of the low-pass; by default 40% of the rate, within the bandwidth
    noise: tuple[float, float] = (0.02, 0.003)  # standard deviation of one sample
    bias: tuple[float, float] = (0.06, 0.005)  # standard deviation of an axis's constant error
    limit: tuple[float, float] = (8 * G, math.radians(2000))

    def __post_init__(self) -> None:
        if not 1 <= self.rate <= 1000:
            raise InputError(f"the rate must be from 1 to 1000 Hz, not {self.rate:g}")
        if self.cutoff is not None and not 0.1 <= self.cutoff <= 0.49 * self.rate:
            raise InputError(
                f"the cutoff must be from 0.1 Hz to 49% of the rate, not {self.cutoff:g}"
            )
        if not all(0 <= size < math.inf for size in (*self.noise, *self.bias)):
            raise InputError("noise and bias must be finite and not negative")
        force, spin = self.limit
        # Data sheets give the range in g and °/s. Read in our units, it would clip gravity itself.
        if not (force > G and spin > 0) or _WIDEST_SPIN < spin < math.inf:
            raise InputError(
                f"the range is in m/s² and rad/s, and no sensor has {force:g} and {spin:g}; "
                "8 g and 2000°/s are 78.5 and 34.9"
            )

    @classmethod
    def ideal(cls, rate: float = 50, cutoff: float | None = None) -> "Device":
        return cls(rate, cutoff, (0, 0), (0, 0), (math.inf, math.inf))


@dataclass(frozen=True)
class Readings:
    time: Floats  # seconds from the start of the motion
    values: Floats  # n x 6, by CHANNELS


def record(motion: Motion, mount: Mount, device: Device, seed: int = 0) -> Readings:
    """The whole recording at once."""
    chunks = list(stream(motion, mount, device, seed))
    return Readings(
        np.concatenate([chunk.time for chunk in chunks]),
        np.concatenate([chunk.values for chunk in chunks]),
    )


def stream(
    motion: Motion,
    mount: Mount,
    device: Device,
    seed: int = 0,
    since: float = 0,
    until: float = math.inf,
) -> Iterator[Readings]:
    """The recording, or the part between two times, in chunks and in flat memory."""
    until = min(until, motion.seconds)
    if until - since > MAX_SECONDS:
        raise InputError(f"a recording can last at most {MAX_SECONDS // 86_400} days")
    # Poses are taken at a multiple of the device's rate, then filtered, then thinned.
    every = math.ceil(motion.rate / device.rate - 1e-3)
    rate = device.rate * every
    poses = math.ceil(motion.seconds * rate - 1e-6)
    if poses < _STENCIL:
        raise InputError(f"{motion.seconds:g} s of motion is too short to measure acceleration")
    cutoff = device.cutoff or min(0.4 * device.rate, motion.bandwidth)
    low_pass = signal.butter(4, cutoff, fs=rate, output="sos")
    # Each chunk is computed with a margin, within which the filters forget its edges.
    margin = math.ceil(rate * max(2, 8 / cutoff, 4 / (rate / 2 - cutoff)))
    size = max(_CHUNK, 4 * margin) // every * every

    rng = np.random.default_rng([seed, *mount.bone.encode(), 1])
    noise, bias, limit = np.repeat([device.noise, device.bias, device.limit], 3, axis=1)
    bias = bias * rng.normal(size=6)
    fit = _LooseFit(mount.slack, rate, rng)
    end = math.ceil(until * rate - 1e-6)
    for first in range(math.ceil(since * device.rate - 1e-6) * every, end, size):
        last = min(first + size, end)
        low, high = max(first - margin, 0), min(last + margin, poses)
        track = motion.track(mount.bone, np.arange(low, high) / rate).moved(mount.offset)
        values = np.kron(np.eye(2), mount.axes.T) @ fit.shake(measure(track, rate))
        values = signal.sosfiltfilt(low_pass, values, -1, "even", min(margin, high - low - 1))
        kept = values[:, first - low : last - low : every].T
        kept = kept + bias + noise * rng.standard_normal(kept.shape, np.float32)
        yield Readings(np.arange(first, last, every) / rate, kept.clip(-limit, limit))


def measure(track: BoneTrack, rate: float) -> Floats:
    """Specific force and angular velocity in the track's own axes, as 6 x n, unfiltered.

    The rate of turn comes from the rotation matrix's derivative, which has no angles to wrap.
    """
    axes = track.rotation.T  # axis, world coordinate, time
    force = acceleration(track, rate)
    force[Y] += G
    turning = _difference(axes, (1, -8, 0, 8, -1), rate / 12)
    pairs = (Y, Z), (Z, X), (X, Y)
    spin = np.array([np.einsum("it,it->t", turning[a], axes[b, :, 2:-2]) for a, b in pairs])
    return np.vstack([np.einsum("ait,it->at", axes, force), _with_ends(spin)])


def acceleration(track: BoneTrack, rate: float) -> Floats:
    """In the world's axes and without gravity, as 3 x n."""
    return _with_ends(_difference(track.position.T, (-1, 16, -30, 16, -1), rate**2 / 12))


def _difference(values: Floats, weights: tuple[int, ...], scale: float) -> Floats:
    """A five-point central difference over the last axis. It lacks two samples at each end."""
    inner = values.shape[-1] - _STENCIL + 1
    return np.asarray(
        sum(w * scale * values[..., i : i + inner] for i, w in enumerate(weights) if w)
    )


def _with_ends(values: Floats) -> Floats:
    return np.pad(values, [(0, 0), (2, 2)], "edge")


class _LooseFit:
    """A loose sensor is a mass on a damped spring: it lags, rings, and rocks as it does so."""

    def __init__(self, slack: float, rate: float, rng: np.random.Generator) -> None:
        self.slack, self.rate = slack, rate
        natural = 2 * rate * math.tan(math.pi * rng.uniform(7, 13) / max(rate, 50))
        damping = 2 * rng.uniform(0.2, 0.4) * natural
        # The sensor's acceleration relative to the bone, from the bone's.
        self.spring = signal.bilinear([-1, 0, 0], [1, damping, natural**2], rate)
        self.rocking = rng.normal(size=(3, 3)) * [[0.0012], [0.003], [0.0012]]  # rad per m/s²

    def shake(self, values: Floats) -> Floats:
        if not self.slack:
            return values
        force, spin = values[:3], values[3:]
        rattle = signal.lfilter(*self.spring, force - force[:, :1])
        tilt = self.slack * self.rocking @ rattle
        force = force + min(self.slack, 1) * rattle
        force = force - np.cross(tilt, force, axis=0)
        return np.vstack([force, spin + np.gradient(tilt, axis=1) * self.rate])
