"""Our preconditions beside those of VirtualHome's graph executor, on KGRC4SI's programs.

    make .tools/unity/python/virtualhome
    python benchmarks/virtualhome_peer.py ../shared/data/virtualhome

Real programs seldom break a rule, so each also runs with one step left out, and with one doubled.
A run ends at the first step that either side refuses.
"""

import json
import lzma
import re
import sys
import tarfile
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest import mock

from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError
from dwellsim.engine.driver import Driver, ImpossibleStep
from dwellsim.engine.naming import Mention, NameResolver
from dwellsim.engine.script import NONE, Script, Step, Verb
from dwellsim.home.model import Home
from dwellsim.home.virtualhome import home_from_graph

PACKAGE = Path(__file__).parents[1] / ".tools/unity/python/virtualhome/simulation"
NOT_STOCK = ("SHAKE",)  # Only AIST's build has it.
AGREED = ("both accept", "both refuse")


def their_module(name: str) -> ModuleType:
    """Importing `virtualhome` itself fails, and only its camera calls need the image libraries."""
    stubs = {"cv2": SimpleNamespace(), "PIL": SimpleNamespace(Image=None)}
    with mock.patch.object(sys, "path", [str(PACKAGE), *sys.path]):
        added = [stub for stub in stubs if sys.modules.setdefault(stub, stubs[stub]) is stubs[stub]]
        try:
            return import_module(name)
        finally:
            for stub in added:
                del sys.modules[stub]


def programs(data: Path) -> Iterator[tuple[str, list[tuple[str, list[Mention]]]]]:
    with tarfile.open(data / "kgrc/programs.tar.xz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                lines = re.findall(r"^\[(\w+)\](.*)", file.read().decode(), re.MULTILINE)
                yield (
                    member.name.split("/")[-2],
                    [
                        (
                            verb,
                            [
                                Mention(n, int(k))
                                for n, k in re.findall(r"<(.+?)> *\((\d+)\)", rest)
                            ],
                        )
                        for verb, rest in lines
                        if verb not in NOT_STOCK
                    ],
                )


class Apartment:
    def __init__(self, path: Path) -> None:
        graph = json.loads(lzma.decompress(path.read_bytes()))
        self.home: Home = home_from_graph(graph, path.name)
        self._driver = Driver(self.home, [1.0])
        self._start: list[Array] = [array.copy() for array in self._driver.world[:2]]
        body = {"id": 1, "class_name": "character", "category": "Characters"}
        graph["nodes"].append(body | {"properties": [], "states": []})
        entrance = self.home.room(self.home.front_door.rooms[0])
        graph["edges"].append({"from_id": 1, "to_id": entrance.id, "relation_type": "INSIDE"})
        self._names = {node["id"]: node["class_name"] for node in graph["nodes"]}
        self._environment = their_module("evolving_graph.environment")
        self._scripts = their_module("evolving_graph.scripts")
        self._execution = their_module("evolving_graph.execution")
        self._graph = self._environment.EnvironmentGraph(graph)

    def compare(self, steps: list[Step]) -> Iterator[str]:
        """What the two sides make of each step."""
        for array, start in zip(self._driver.world, self._start, strict=False):
            array[:] = start
        self._driver.world.people["time"] = self._driver.now
        executor = self._execution.ScriptExecutor(self._graph, {})
        state = self._environment.EnvironmentState(self._graph, {}, instance_selection=True)
        for step in steps:
            line = self._scripts.read_script_from_list_string([self._line(step)])
            accepted, state = executor.execute_one_step(line, state)
            ours = self._our_refusal(step)
            if accepted and not ours:
                yield AGREED[0]
                continue
            theirs = re.sub(r"<[^>]*> \(\d+\)", "X", executor.info.get_error_string())
            why = (
                f"they refuse: {theirs.split(' when')[0]}" if not accepted else f"we refuse: {ours}"
            )
            yield AGREED[1] if ours and not accepted else f"{Verb(step.verb).name.lower()}, {why}"
            return

    def _our_refusal(self, step: Step) -> str:
        try:
            self._driver.run(Script.of([step]))
        except ImpossibleStep as refusal:
            return refusal.outcome.name.lower()
        return ""

    def _line(self, step: Step) -> str:
        things: list[Any] = [self.home.objects[i] for i in (step.target, step.onto) if i != NONE]
        things += [self.home.rooms[step.room]] if step.room != NONE else []
        verb = {Verb.PUT: "PUTBACK", Verb.LOOKAT: "TURNTO"}.get(step.verb, Verb(step.verb).name)
        return f"[{verb}]" + "".join(f" <{self._names[o.id]}> ({o.id})" for o in things)


def tally(data: Path, every: int = 1) -> tuple[Counter[str], Counter[str]]:
    """Verdicts on the steps of every so-manyth program: as written, and with the mistakes."""
    apartments = {path.name.split(".")[0]: Apartment(path) for path in data.glob("apartments/*.xz")}
    written: Counter[str] = Counter()
    altered: Counter[str] = Counter()
    for scene, lines in [item for item in programs(data) if item[0] in apartments][::every]:
        apartment = apartments[scene]
        resolver = NameResolver(apartment.home)
        steps = []
        for verb, mentions in lines:
            try:
                steps.append(resolver.step(0, verb, mentions))
            except InputError:
                written["left out: names an object or id that the graph lacks"] += 1
        written["programs"] += 1
        written.update(apartment.compare(steps))
        for n in range(len(steps)):
            for variant in (steps[:n] + steps[n + 1 :], steps[: n + 1] + steps[n:]):
                altered.update(list(apartment.compare(variant))[n:])
    return written, altered


if __name__ == "__main__":
    as_written, with_mistakes = tally(Path(sys.argv[1]))
    print(f"{'written':>8}{'altered':>8}")
    for verdict in sorted(as_written | with_mistakes):
        print(f"{as_written[verdict]:8}{with_mistakes[verdict]:8}  {verdict}")
