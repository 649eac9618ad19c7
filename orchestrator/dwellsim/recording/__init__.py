"""Recordings of real homes, timelines of activities, and the label sets that name them."""

from dwellsim.recording.checking import Check, check, mend
from dwellsim.recording.checking.inspection import Finding
from dwellsim.recording.model import ACTIVE_VALUES, IDLE_VALUES, OTHER, Recording, Repairs
from dwellsim.recording.reader import read_recording
from dwellsim.recording.sensor_table import read_sensor_table
from dwellsim.recording.timeline import NO_DATA, Timeline, read_timeline, write_timeline

__all__ = [
    "ACTIVE_VALUES",
    "IDLE_VALUES",
    "NO_DATA",
    "OTHER",
    "Check",
    "Finding",
    "Recording",
    "Repairs",
    "Timeline",
    "check",
    "mend",
    "read_recording",
    "read_sensor_table",
    "read_timeline",
    "write_timeline",
]
