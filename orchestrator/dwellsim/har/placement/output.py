"""Writing a home's file again, with the sensors that `place` chose."""

from collections.abc import Sequence
from os.path import relpath
from pathlib import Path
from typing import Any

import yaml

from dwellsim._base.files import write_file
from dwellsim._base.yamlfile import YamlFile, plain_key
from dwellsim.behaviour.persona import Persona
from dwellsim.sensors.settings import SensorEntry
from dwellsim.simulation.homefile import HomeFile, is_graph

_HEADER = "# Sensors chosen by dwellsim place, most useful first.\n"


def write_home(
    source: Path, out: Path, sensors: Sequence[SensorEntry], keep: bool, people: Sequence[Persona]
) -> None:
    """`people`, if there are any, take the place of the file's residents."""
    contents = _contents(source, out.parent)
    kept = contents.pop("sensors", []) if keep else []
    if not keep:
        contents.pop("recognize", None)  # It names the sensors that are replaced.
    new = [entry.model_dump(mode="json", exclude_unset=True) for entry in sensors]
    if people:
        contents["residents"] = [p.model_dump(mode="json", exclude_unset=True) for p in people]
    text = yaml.safe_dump(
        contents | {"sensors": kept + new},
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
    )
    write_file(out, _HEADER + text)


def _contents(source: Path, folder: Path) -> dict[str, Any]:
    """The home's keys, as a file in `folder` would give them."""
    if is_graph(source):
        return {"graph": relpath(source, folder)}
    file = YamlFile(source)
    keys = {plain_key(key): value for key, value in file.data.items()}
    if "graph" not in keys:
        return file.read(HomeFile).model_dump(mode="json", exclude_unset=True)
    return keys | {"graph": relpath(source.parent / keys["graph"], folder)}
