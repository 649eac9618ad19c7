"""The contents of vocabulary.yaml."""

from functools import cache
from pathlib import Path

from dwellsim._base.yamlfile import Section, YamlFile

Phrases = dict[str, tuple[str, ...]]


class Vocabulary(Section):
    things: Phrases
    other_things: tuple[str, ...]
    body: tuple[str, ...]
    portions: tuple[str, ...]
    parts: tuple[str, ...]
    substitutes: Phrases
    local: tuple[str, ...]
    verbs: Phrases
    activities: Phrases


@cache
def vocabulary() -> Vocabulary:
    return YamlFile(Path(__file__).with_name("vocabulary.yaml")).read(Vocabulary)
