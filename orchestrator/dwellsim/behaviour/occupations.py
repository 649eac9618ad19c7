"""The working hours that the name of an occupation suggests, from occupations.yaml."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import RootModel

from dwellsim._base.yamlfile import Section, YamlFile
from dwellsim.behaviour.persona import Shift


class Occupation(Section):
    words: tuple[str, ...]
    works: Literal["no", "home", "away"] = "away"
    shifts: tuple[Shift, ...] = ()
    rare: bool = False


@cache
def occupations() -> tuple[Occupation, ...]:
    source = YamlFile(Path(__file__).with_name("occupations.yaml"))
    return source.read(RootModel[tuple[Occupation, ...]]).root


def find_occupation(name: str) -> Occupation | None:
    # "Night" also counts within a word, as in "overnight" or "nightwatchman".
    words = re.findall(r"[^\W_]+", name.lower().replace("night", " night "))
    spaced = f" {' '.join(words)} "
    return next((job for job in occupations() if any(f" {w} " in spaced for w in job.words)), None)
