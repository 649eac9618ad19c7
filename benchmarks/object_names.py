"""Calibrate the threshold for object names on one half of a labelled list, and test on the other.

python benchmarks/object_names.py [--calibrate] [SHARED_DATA]
"""

import sys
import zlib
from pathlib import Path
from typing import NamedTuple

import yaml
from grounding import nearest

from dwellsim import load_home
from dwellsim.behaviour.llm.grounding.asking import kinds_in
from dwellsim.behaviour.llm.grounding.choosing import find
from dwellsim.behaviour.llm.grounding.draft import DraftStep
from dwellsim.behaviour.llm.grounding.dryrun import DryRun
from dwellsim.behaviour.llm.grounding.intents import Interpreter, NotGroundedError
from dwellsim.behaviour.llm.grounding.lexicon import Lexicon
from dwellsim.behaviour.llm.grounding.vocabulary import vocabulary
from dwellsim.behaviour.llm.settings import GroundingSettings
from dwellsim.engine.script import NONE
from dwellsim.home.model import Home, plain


class Case(NamedTuple):
    name: str
    room: str
    right: list[str]  # Empty where the home has no answer.


def cases(calibration: bool) -> list[Case]:
    rooms = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
    return [
        Case(name, room, [] if kinds == "none" else kinds.split())
        for room, groups in rooms.items()
        for kinds, names in groups.items()
        for name in names
        if (zlib.crc32(name.encode()) % 2 == 0) == calibration
    ]


def ours(home: Home, among: list[Case], threshold: float | None = None) -> list[str | None]:
    """The kind of object that `[touch] <name>` touches."""
    interpreter = Interpreter(home, Lexicon(GroundingSettings(object_threshold=threshold)))
    dry_run = DryRun(home, pace=1.0)
    answers: list[str | None] = []
    for case in among:
        try:
            intent = interpreter.understand(DraftStep(0, "touch", (case.name,), room=case.room))
            index = find(intent.things[0], intent.room, dry_run) if intent.things else NONE
        except NotGroundedError:
            index = NONE
        answers.append(None if index == NONE else dry_run.kind(index))
    return answers


def score(among: list[Case], answers: list[str | None]) -> str:
    accepted = [(case, answer) for case, answer in zip(among, answers, strict=True) if answer]
    right = sum(answer in case.right for case, answer in accepted)
    answerable = sum(bool(case.right) for case in among)
    taken = sum(bool(case.right) for case, _ in accepted)
    return (
        f"{len(among)} names, {len(among) - answerable} without an answer: {right} of "
        f"{len(accepted)} accepted are right ({right / len(accepted):.1%}); {taken} of "
        f"{answerable} with an answer are accepted ({taken / answerable:.1%})"
    )


def main(data: Path, calibrate: bool) -> None:
    home, among = load_home(data / "virtualhome/apartments/scene1.json.xz"), cases(calibrate)
    if calibrate:
        for threshold in (0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9):
            print(f"{threshold:.2f}  {score(among, ours(home, among, threshold))}")
        return
    print(f"ours:     {score(among, ours(home, among))}")
    known = vocabulary()
    listed = {*map(plain, (*known.other_things, *sum(known.things.values(), ())))}
    unlisted = [case for case in among if plain(case.name) not in listed]
    print(f"unlisted: {score(unlisted, ours(home, unlisted))}")
    plainly = [nearest(c.name, kinds_in(home, home.room_index[c.room]), 0.6) for c in among]
    print(f"paper:    {score(among, plainly)}")


if __name__ == "__main__":
    folders = [Path(argument) for argument in sys.argv[1:] if argument != "--calibrate"]
    main([*folders, Path(__file__).parents[2] / "shared" / "data"][0], "--calibrate" in sys.argv)
