"""`place` from a home's file to a file with the sensors in it."""

from dataclasses import replace
from os.path import relpath
from pathlib import Path
from typing import Any

import yaml

from dwellsim._base.errors import InputError
from dwellsim._base.files import write_file
from dwellsim._base.yamlfile import YamlFile, plain_key
from dwellsim.har.placement.search import Placement, place
from dwellsim.simulation.config import load_config
from dwellsim.simulation.homefile import HomeFile, is_graph, read_home_file
from dwellsim.simulation.scenario import Scenario

_HEADER = "# Sensors chosen by dwellsim place, most useful first.\n"


def place_in_file(
    source: Path,
    out: Path,
    budget: int,
    activities: str | None,
    kinds: str,
    keep: bool,
    residents: int | None,
    seed: int,
) -> Placement:
    _check_writable(source, out)
    people = Scenario(load_config(home=source, residents=residents, seed=seed)).residents
    home, _ = read_home_file(source)
    home = home if keep else replace(home, sensors=())
    placement = place(home, budget, activities or (), kinds, people, seed)

    contents = _contents(source, out.parent)
    kept = contents.pop("sensors", []) if keep else []
    if not keep:
        contents.pop("recognize", None)  # It names the sensors that are replaced.
    new = [entry.model_dump(mode="json", exclude_unset=True) for entry in placement.sensors]
    if residents:
        contents["residents"] = [p.model_dump(mode="json", exclude_unset=True) for p in people]
    text = yaml.safe_dump(
        contents | {"sensors": kept + new},
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
    )
    write_file(out, _HEADER + text)
    return placement


def _contents(source: Path, folder: Path) -> dict[str, Any]:
    """The home's keys, as a file in `folder` would give them."""
    if is_graph(source):
        return {"graph": relpath(source, folder)}
    file = YamlFile(source)
    keys = {plain_key(key): value for key, value in file.data.items()}
    if "graph" not in keys:
        return file.read(HomeFile).model_dump(mode="json", exclude_unset=True)
    return keys | {"graph": relpath(source.parent / keys["graph"], folder)}


def _check_writable(source: Path, out: Path) -> None:
    if out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError("--out must end in .yaml", out)
