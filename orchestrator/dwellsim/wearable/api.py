"""The Python calls behind `dwellsim imu synthesize` and `dwellsim imu record`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from dwellsim._base.clock import date_and_time
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import PathLike
from dwellsim._base.randomness import key
from dwellsim.dataset.reader import Dataset
from dwellsim.wearable.animation import Animation
from dwellsim.wearable.body import Body
from dwellsim.wearable.bvh import read_bvh
from dwellsim.wearable.clip import Loop
from dwellsim.wearable.imu import Device, stream
from dwellsim.wearable.motion import Motion
from dwellsim.wearable.mount import PLACEMENTS, Mount
from dwellsim.wearable.output import ImuSignal, table
from dwellsim.wearable.resident import Wearer, trace_around
from dwellsim.wearable.skeleton import HEIGHT


@dataclass(frozen=True)
class Wearable:
    """An accelerometer and gyroscope, and where it is worn.

    Each pair is for the accelerometer in m/s², and then for the gyroscope in rad/s.

    Args:
        placement: "phone" (the default), "watch", "belt", "chest", "wrist" or "knee".
        rate: Samples a second.
        bone: Any bone, in place of a placement. The sensor then has the bone's own axes.
        offset: Metres from the bone's joint: left, up and forward.
        turn: Degrees about the sensor's x, then y, then z.
        slack: 0 is strapped tight, and 1 is loose in a pocket.
        cutoff: Of the low-pass filter, in Hz.
        noise: The standard deviation of each sample.
        bias: The standard deviation of each axis's constant error.
        range: Where the readings saturate.
        ideal: Mount it straight, with no noise, bias, range or slack unless they are given.

    Example:
        >>> watch = dwellsim.Wearable("watch", rate=25)
    """

    placement: str | None = None
    rate: float = 50
    bone: str | None = None
    offset: tuple[float, float, float] | None = None
    turn: tuple[float, float, float] | None = None
    slack: float | None = None
    cutoff: float | None = None
    noise: tuple[float, float] | None = None
    bias: tuple[float, float] | None = None
    range: tuple[float, float] | None = None
    ideal: bool = False

    def _mount(self, seed: int) -> Mount:
        if self.bone and self.placement:
            raise InputError("give either --placement or --bone")
        if (name := (self.placement or "phone").lower()) not in PLACEMENTS:
            raise InputError(unknown("placement", name, PLACEMENTS))
        mount = Mount(self.bone) if self.bone else PLACEMENTS[name]
        mount = replace(mount, slack=0) if self.bone or self.ideal else mount.as_worn(seed)
        slack = mount.slack if self.slack is None else self.slack
        mount = replace(mount, offset=self.offset or mount.offset, slack=slack)
        return mount.turned(self.turn or (0, 0, 0))

    def _device(self) -> Device:
        usual = (Device.ideal if self.ideal else Device)(self.rate, self.cutoff)
        noise, bias = self.noise or usual.noise, self.bias or usual.bias
        return replace(usual, noise=noise, bias=bias, limit=self.range or usual.limit)


def synthesize_imu(
    activities: str | Sequence[str] = (),
    sensor: Wearable | str = "phone",
    *,
    clip: PathLike | None = None,
    seconds: float | None = None,
    unit: float | None = None,
    height: float = HEIGHT,
    pace: float = 1,
    age: float = Body.age,
    task: str | None = None,
    seed: int = 0,
) -> ImuSignal:
    """Act out activities, or play a motion-capture clip, and measure it with a worn sensor.

    Args:
        activities: One after another, each as "NAME" or "NAME:SECONDS". The names are walking,
            jogging, upstairs, downstairs, sitting, standing, lying and fallen.
        sensor: A `Wearable`, or the name of a placement.
        clip: A BVH file, in place of activities.
        seconds: For each activity without its own, by default 60. A clip is cut or repeated to fit.
        unit: The clip's unit in metres. By default its legs are scaled to `height`.
        height: The person's, in metres.
        pace: A multiple of the usual speed.
        age: In years. From 60 on, the posture and the gait change.
        task: What the person is busy with: "cooking", "eating", "brushing_teeth", "washing",
            "typing", "sleeping", "idle" or "none". The default, "varied", adds many knocks, claps,
            stumbles and jumps. For an ideal sensor it is "none".
        seed: Picks the person's style, gestures and falls, and the sensor's tilt and noise.

    Returns:
        The columns `time,ax,ay,az,gx,gy,gz`, in seconds, m/s² with gravity, and rad/s.

    Example:
        >>> dwellsim.synthesize_imu(["walking:10", "fallen:5"], "belt").to_pandas().shape
        (750, 7)
    """
    sensor = Wearable(sensor) if isinstance(sensor, str) else sensor
    if bool(activities) == bool(clip):
        raise InputError("give either --activity or --clip")
    if seconds is not None and not seconds > 0:
        raise InputError(f"--seconds must be more than 0, not {seconds:g}")
    body = Body(height, pace, seed, age)
    motion: Motion
    if clip:
        if pace != 1 or age != Body.age or task:
            raise InputError("--pace, --age and --task are for activities; a clip keeps its own")
        recorded = read_bvh(Path(clip), height, unit)
        motion = Loop(recorded, seconds or recorded.seconds)
    elif unit is not None:
        raise InputError("--unit is for a clip")
    else:
        texts = [activities] if isinstance(activities, str) else activities
        task = (task or ("none" if sensor.ideal else "varied")).lower()
        motion = Animation.of(body, [_timed(text, seconds or 60) for text in texts], task=task)
    mount, device = sensor._mount(seed), sensor._device()
    samples = motion.seconds * device.rate
    return ImuSignal(lambda: map(table, stream(motion, mount, device, seed)), samples, clip)


def record_imu(
    dataset: Dataset | PathLike,
    sensor: Wearable | str = "phone",
    *,
    episode: int | None = None,
    resident: str | None = None,
    start: datetime | str | None = None,
    end: datetime | str | None = None,
    seed: int = 0,
) -> ImuSignal:
    """Put a sensor on a resident of a dataset, and measure them while they are at home.

    Args:
        dataset: A dataset, or its folder.
        sensor: A `Wearable`, or the name of a placement.
        episode: Needed where there are several.
        resident: A name, needed where there are several.
        start: On the home's clock, such as "2024-01-01 07:30". By default the episode's start.
        end: By default the episode's end.
        seed: Picks the sensor's tilt and noise.

    Returns:
        The columns of `synthesize_imu`, with `time` on the clock of the dataset's events, and then
        the labels `move`, `activity` and `step`.

    Example:
        >>> signal = dwellsim.record_imu("homes", "watch", end="2024-01-01 00:10")
        >>> rows = signal.save("watch.parquet")
    """
    sensor, data = Wearable(sensor) if isinstance(sensor, str) else sensor, Dataset.of(dataset)
    if episode is None:
        episode, *others = data.episodes
        if others:
            raise InputError(f"has episodes {episode} to {others[-1]}; give --episode", data.name)
    stored, window = data.episode(episode), (date_and_time(start), date_and_time(end))
    wearer = Wearer(stored, trace_around(data, stored, *window), resident)
    mount, device = sensor._mount(key(wearer.motion.body.seed, seed)), sensor._device()
    since, until = wearer.seconds_between(*window)
    samples = (until - since) * device.rate
    return ImuSignal(lambda: wearer.tables(mount, device, seed, *window), samples, data.folder)


def _timed(text: str, default: float) -> tuple[str, float]:
    name, _, seconds = text.partition(":")
    try:
        return name.strip().lower(), float(seconds or default)
    except ValueError:
        raise InputError(f"--activity takes NAME or NAME:SECONDS, not {text[:60]!r}") from None
