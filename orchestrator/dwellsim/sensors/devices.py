"""Devices that people buy: the contents of devices.yaml."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from pydantic import RootModel

from dwellsim._base.errors import unknown
from dwellsim._base.yamlfile import Section, YamlFile, plain_key
from dwellsim.home.model import Sensor


class Device(Section):
    kind: str
    source: str
    hold: float = Sensor.hold
    blind: float = 0
    interval: float = 0


@cache
def devices() -> dict[str, Device]:
    file = YamlFile(Path(__file__).with_name("devices.yaml"))
    return file.read(RootModel[dict[str, Device]]).root


def model_named(name: str) -> str:
    """The key of `devices` that a user means: "Aqara P1" is "aqara-p1". For a validator."""
    if (model := plain_key(name).replace("_", "-")) not in devices():
        raise ValueError(unknown("model of sensor", name, devices()))
    return model


def as_device(sensor: Sensor, model: str) -> Sensor:
    """A sensor in the same place, with a device's kind and timing."""
    device = devices()[model]
    return replace(
        sensor,
        model=model,
        kind=device.kind,
        hold=device.hold,
        blind=device.blind,
        interval=device.interval,
    )
