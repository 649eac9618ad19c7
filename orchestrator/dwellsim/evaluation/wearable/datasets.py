"""Public wearable datasets, as windows in dwellsim's units."""

import re
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from lzma import LZMAError
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

from dwellsim._base.errors import InputError, unknown
from dwellsim.wearable.imu import Device
from dwellsim.wearable.motion import Floats, G
from dwellsim.wearable.mount import PLACEMENTS

ACTIVITIES = ("walking", "jogging", "upstairs", "downstairs", "sitting", "standing")
RATE, SECONDS = 20, 10
SAMPLES = RATE * SECONDS
FALL_SAMPLES = RATE * 5
_DSADS_NUMBERS = (9, 12, 5, 6, 1, 2)  # Of ACTIVITIES.
_DSADS_COLUMNS = {"knee": 27, "wrist": 9, "chest": 0}
_ARCHIVE_ERRORS = (tarfile.TarError, zipfile.BadZipFile, LZMAError)

Trial = tuple[int, str, Floats]  # person, activity, n x 6 at RATE


@dataclass(frozen=True)
class Windows:
    values: NDArray[np.float32]  # window, channel, time
    activity: NDArray[np.int64]  # index in ACTIVITIES; or 1 for a fall and 0 for anything else
    person: NDArray[np.int64]
    limit: float = Device.limit[0]  # where the accelerometer saturated

    @property
    def are_falls(self) -> bool:
        return bool(self.values.shape[-1] == FALL_SAMPLES)

    @classmethod
    def around_peaks(cls, trials: Iterable[tuple[int, bool, Floats]], limit: float) -> "Windows":
        """One window for each trial, centred on its greatest acceleration as an alarm would be."""
        people, falls, recordings = zip(*trials, strict=True)
        windows = []
        for values in recordings:
            peak = np.linalg.norm(values[:, :3], axis=1).argmax()
            padded = np.pad(values, [(FALL_SAMPLES // 2,) * 2, (0, 0)], "edge")
            windows.append(padded[peak : peak + FALL_SAMPLES].T)
        return cls(np.array(windows, np.float32), np.array(falls, int), np.array(people), limit)

    @classmethod
    def cut(cls, recordings: Iterable[Trial]) -> "Windows":
        """Cut recordings into whole windows that do not overlap."""
        rows = [
            (values[start : start + SAMPLES].T, ACTIVITIES.index(activity), person)
            for person, activity, values in recordings
            for start in range(0, len(values) - SAMPLES + 1, SAMPLES)
        ]
        values, activities, people = zip(*rows, strict=True)
        return cls(np.array(values, np.float32), np.array(activities), np.array(people))

    def of(self, people: Iterable[int]) -> "Windows":
        keep = np.isin(self.person, list(people))
        values, activity, person = self.values[keep], self.activity[keep], self.person[keep]
        return replace(self, values=values, activity=activity, person=person)


def read(folder: Path, placement: str | None = None) -> tuple[Windows, str]:
    """Read MotionSense, DSADS or a file of falls, and say which placement the windows are from."""
    if folder.is_file():
        return _falls(folder, placement)
    if (folder / "walking.npz").exists():
        name, reader, known = "MotionSense", _motionsense, ["phone"]
        paths = [folder / f"{activity}.npz" for activity in ACTIVITIES]
    elif (folder / "a01.tar.xz").exists():
        name, reader, known = "DSADS", _dsads, [*_DSADS_COLUMNS]
        paths = [folder / f"a{number:02}.tar.xz" for number in _DSADS_NUMBERS]
    else:
        raise InputError("holds neither MotionSense (walking.npz) nor DSADS (a01.tar.xz)", folder)
    placement = placement or known[0]
    if placement not in known:
        raise InputError(f"{name} has no {placement!r} sensor, only: {', '.join(known)}", folder)
    recordings: list[Trial] = []
    for activity, path in zip(ACTIVITIES, paths, strict=True):
        try:
            found = [(person, activity, values) for person, values in reader(path, placement)]
        except (OSError, EOFError, KeyError, IndexError, ValueError, *_ARCHIVE_ERRORS) as error:
            raise InputError(f"cannot be read as {name}: {error}", path) from None
        if not any(len(values) >= SAMPLES for *_, values in found):
            raise InputError(f"has no recording of {SECONDS} s or more", path)
        if not all(np.isfinite(values).all() for *_, values in found):
            raise InputError("has values that are not numbers", path)
        recordings += found
    return Windows.cut(recordings), placement


def resample(values: Floats, rate: int) -> Floats:
    return np.asarray(resample_poly(values, RATE, rate, padtype="line"))


def _falls(path: Path, placement: str | None) -> tuple[Windows, str]:
    try:
        with np.load(path) as data:
            worn, limit = str(data["placement"]), G * float(data["range_g"])
            parts = np.split(data["milli_g"] * (G / 1000), data["offset"][1:-1])
            columns = data["person"], data["fall"], data["rate"], parts
            trials = [
                (person, fall, np.pad(resample(values, round(rate)), [(0, 0), (0, 3)]))
                for person, fall, rate, values in zip(*columns, strict=True)
            ]
            windows = Windows.around_peaks(trials, limit)
    except (OSError, EOFError, LookupError, TypeError, ValueError, *_ARCHIVE_ERRORS) as error:
        raise InputError(f"cannot be read as an .npz file of falls: {error}", path) from None
    if windows.values.shape[1] != 6 or not np.isfinite(windows.values).all():
        raise InputError("milli_g must have three columns of finite numbers", path)
    if {*windows.activity.tolist()} != {0, 1}:
        raise InputError("needs both falls and other trials, with `fall` true or false", path)
    if worn not in PLACEMENTS:
        raise InputError(unknown("placement", worn, PLACEMENTS), path)
    if placement not in (None, worn):
        raise InputError(f"has no {placement!r} sensor, only: {worn}", path)
    return windows, worn


def _motionsense(path: Path, placement: str) -> Iterator[tuple[int, Floats]]:
    with np.load(path) as data:
        # Core Motion's gravity points down, and its unit is g. The files store 10,000 times that.
        force = -G * (data["gravity"].astype(float) + data["user_acceleration"])
        values = np.hstack([force, data["rotation_rate"]]) / 1e4
        recordings = np.split(values, data["offset"][1:-1])
        for person, recording in zip(data["subject"], recordings, strict=True):
            yield int(person), resample(recording, 50)


def _dsads(path: Path, placement: str) -> Iterator[tuple[int, Floats]]:
    columns = range(_DSADS_COLUMNS[placement], _DSADS_COLUMNS[placement] + 6)
    segments: dict[int, dict[int, Floats]] = defaultdict(dict)
    with tarfile.open(path) as archive:
        for member in archive:
            name = re.search(r"p(\d+)/s(\d+)\.txt$", member.name)
            if name and (file := archive.extractfile(member)):
                rows = np.loadtxt(file, delimiter=",", usecols=columns, ndmin=2)
                # Some segments are padded with rows of zeros.
                segments[int(name[1])][int(name[2])] = rows[rows.any(axis=1)]
    for person, parts in sorted(segments.items()):
        yield person, resample(np.concatenate([parts[key] for key in sorted(parts)]), 25)
