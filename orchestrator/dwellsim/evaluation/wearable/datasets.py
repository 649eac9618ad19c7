"""Public wearable datasets, as windows in dwellsim's units."""

import re
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from lzma import LZMAError
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

from dwellsim._base.errors import InputError
from dwellsim.wearable.imu import G
from dwellsim.wearable.motion import Floats

ACTIVITIES = ("walking", "jogging", "upstairs", "downstairs", "sitting", "standing")
RATE, SECONDS = 20, 10
SAMPLES = RATE * SECONDS
_DSADS_NUMBERS = (9, 12, 5, 6, 1, 2)  # Of ACTIVITIES.
_DSADS_COLUMNS = {"knee": 27, "wrist": 9, "chest": 0}
_ARCHIVE_ERRORS = (tarfile.TarError, zipfile.BadZipFile, LZMAError)

Trial = tuple[int, str, Floats]  # person, activity, n x 6 at RATE


@dataclass(frozen=True)
class Windows:
    values: NDArray[np.float32]  # window, channel, time
    activity: NDArray[np.int64]  # index in ACTIVITIES
    person: NDArray[np.int64]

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
        return Windows(self.values[keep], self.activity[keep], self.person[keep])


def read(folder: Path, placement: str | None = None) -> tuple[Windows, str]:
    """Read MotionSense or DSADS, and say which placement the windows are from."""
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


def _resample(values: Floats, rate: int) -> Floats:
    return np.asarray(resample_poly(values, RATE, rate, padtype="line"))


def _motionsense(path: Path, placement: str) -> Iterator[tuple[int, Floats]]:
    with np.load(path) as data:
        # Core Motion's gravity points down, and its unit is g. The files store 10,000 times that.
        force = -G * (data["gravity"].astype(float) + data["user_acceleration"])
        values = np.hstack([force, data["rotation_rate"]]) / 1e4
        recordings = np.split(values, data["offset"][1:-1])
        for person, recording in zip(data["subject"], recordings, strict=True):
            yield int(person), _resample(recording, 50)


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
        yield person, _resample(np.concatenate([parts[key] for key in sorted(parts)]), 25)
