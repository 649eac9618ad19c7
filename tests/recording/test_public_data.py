"""The counts are those in the datasets' README."""

import pytest

from dwellsim._base.errors import InputError
from dwellsim.recording import read_recording


@pytest.mark.parametrize(
    ("path", "events", "sensors", "classes", "mended"),
    [
        ("kyoto7", 130_037, 60, 7, 0),
        ("casas_al/data.txt.xz", 61_578, 12, 30, 0),
        ("casas_adl/adlnormal.tar.xz", 6_425, 25, 5, 1),
        ("casas_adl/adlmr.tar.xz", 17_234, 37, 16, 6),
        ("ordonez/ordonez.tar.xz/OrdonezA", 2 * 409, 12, 10, 3),
        ("ordonez/ordonez.tar.xz/OrdonezB", 2 * 2_334, 12, 11, 0),
        ("aras/house_b.tar.xz", 31_142 + 2, 20, 25, 0),  # Two sensors start out on.
    ],
)
def test_every_public_recording_is_read_whole(shared_data, path, events, sensors, classes, mended):
    recording = read_recording(shared_data / "ambient" / path)
    assert len(recording.events) == events
    assert len(recording.sensors) == sensors
    assert len(recording.classes) == classes
    assert sum(recording.repairs.counts.values()) == mended


def test_an_archive_of_two_homes_asks_for_one(shared_data):
    with pytest.raises(InputError, match=r"several homes.*OrdonezA.*OrdonezB"):
        read_recording(shared_data / "ambient/ordonez/ordonez.tar.xz")
