"""A freshly loaded scene with one character in it, for a check to try things on."""

import math
from typing import Any, Literal

from dwellsim.home.model import HomeObject, Point
from dwellsim.home.places import find_places
from dwellsim.unity.protocol import Rejected, wire
from dwellsim.unity.protocol.graphs import home_of
from dwellsim.unity.remote.scene import Scene

Status = Literal["passed", "skipped", "untested", "FAILED"]


class NotPassed(Exception):
    """A check is skipped for want of a capability, and untested for want of an object."""

    def __init__(self, why: str, status: Status = "FAILED") -> None:
        super().__init__(why)
        self.status = status


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise NotPassed(otherwise)


class Probe:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.channel = scene, scene.channel
        self.home = home_of(scene.first_graph, f"scene {scene.index}")
        self._spots = find_places(self.home).rooms.tolist()
        self.scene.add_character(self.far_from("fridge"))

    def need(self, capability: wire.Capability.ValueType) -> None:
        if capability not in self.scene.hello.capabilities:
            raise NotPassed(f"no {wire.Capability.Name(capability)}", "skipped")

    def thing(self, *kinds: str) -> HomeObject:
        """The first of these that the scene has, and not shut away."""
        found = [o for kind in kinds for o in self.home.objects if o.kind == kind and not o.inside]
        if not found:
            raise NotPassed(f"the scene has no {kinds[0]}", "untested")
        return found[0]

    def far_from(self, kind: str) -> Point:
        x, z = max(self._spots, key=lambda spot: math.dist(spot, self.thing(kind).centre[::2]))
        return x, 0.0, z

    def do(
        self, verb: wire.Verb.ValueType, thing: HomeObject | None = None, **fields: Any
    ) -> wire.Observation:
        """A step that must succeed."""
        seen = self.scene.execute(
            wire.Execute(verb=verb, object=thing.id if thing else 0, **fields)
        )
        expect(not seen.refusal, f"{wire.Verb.Name(verb)} {thing and thing.kind}: {seen.refusal}")
        return seen

    def expect_error(self, code: wire.Error.Code.ValueType, **command: Any) -> None:
        try:
            self.channel.ask(**command)
        except Rejected as rejection:
            error = rejection.error
            expect(error.code == code and error.message, f"{command} gave the error {error}")
        else:
            raise NotPassed(f"{command} was accepted")
