"""What has changed in a scene since it was loaded, and how to bring a fresh one to that state.

It holds the outcome of the steps and not their history, so a restart costs no more on the
thirtieth day than on the first.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from dwellsim.home.model import Point
from dwellsim.unity.protocol import wire
from dwellsim.unity.protocol.session import PUTTING

_VERB_FOR_STATE = {
    "OPEN": wire.VERB_OPEN,
    "CLOSED": wire.VERB_CLOSE,
    "ON": wire.VERB_SWITCH_ON,
    "OFF": wire.VERB_SWITCH_OFF,
}
_OPPOSITE = {"OPEN": "CLOSED", "CLOSED": "OPEN", "ON": "OFF", "OFF": "ON"}
_ON_THE_SPOT = (wire.VERB_STAND_UP, wire.VERB_TOUCH, wire.VERB_LOOK_AT, wire.VERB_DRINK)

# A step, and where its character stood. From there it can be repeated without a walk through doors.
PlacedStep = tuple[wire.Execute, Point]
Redo = Callable[[wire.Execute, Point], None]


@dataclass
class SceneMemory:
    positions: list[Point] = field(default_factory=list)  # Of each character.
    visits: dict[int, int] = field(default_factory=dict)  # What each went to last, and is still at.
    # Whether a character opened or closed an object, if it has not walked to it since.
    last_uses: dict[tuple[int, int], wire.Verb.ValueType] = field(default_factory=dict)
    _states: dict[tuple[int, str], Point] = field(default_factory=dict)
    _first_grabs: dict[int, PlacedStep] = field(default_factory=dict)
    _last_puts: dict[int, PlacedStep] = field(default_factory=dict)
    _holders: dict[int, int] = field(default_factory=dict)
    _seats: dict[int, PlacedStep] = field(default_factory=dict)

    def is_seated(self, character: int) -> bool:
        return character in self._seats

    def note(self, step: wire.Execute, seen: wire.Observation) -> None:
        before = self.positions[step.character]
        x, y, z = seen.tracks[0].xyz[-3:]
        here = self.positions[step.character] = (x, y, z)
        for change in seen.changes.states:
            if change.state in _OPPOSITE:
                self._states.pop((change.object, _OPPOSITE[change.state]), None)
                self._states[change.object, change.state] = here
        if any(edge.relation_type == "SITTING" for edge in seen.changes.removed):
            self._seats.pop(step.character, None)
        if seen.refusal:
            return
        self._note_visit(step)
        if step.verb == wire.VERB_SIT:
            self._seats.setdefault(step.character, (step, before))
        elif step.verb == wire.VERB_STAND_UP:
            self._seats.pop(step.character, None)
        elif step.verb == wire.VERB_GRAB:
            self._first_grabs.setdefault(step.object, (step, here))
            self._last_puts.pop(step.object, None)
            self._holders[step.object] = step.character
        elif step.verb in PUTTING:
            self._last_puts[step.object] = (step, here)
            self._holders.pop(step.object, None)

    def _note_visit(self, step: wire.Execute) -> None:
        if step.verb in (wire.VERB_WALK, wire.VERB_RUN):
            self.last_uses.pop((step.character, step.object), None)
        elif step.verb in (wire.VERB_OPEN, wire.VERB_CLOSE):
            self.last_uses[step.character, step.object] = step.verb
        if step.verb in (wire.VERB_GRAB, wire.VERB_WALK_TOWARDS):
            kept = self.visits.items()
            self.visits = {c: at for c, at in kept if c != step.character and at != step.object}
        elif step.verb not in _ON_THE_SPOT:
            self.visits[step.character] = step.target or step.object

    def restore(self, fresh: wire.Graph, redo: Redo) -> None:
        """Repeat what is needed. The caller then moves those who are not seated into place."""
        current = {(node.id, state) for node in fresh.nodes for state in node.states}
        containers = {
            e.from_id: e.to_id
            for e in fresh.edges
            if e.relation_type == "INSIDE" and (e.to_id, "CLOSED") in current
        }
        wanted = dict(self._states)

        def set_state(thing: int, state: str, place: Point, character: int = 0) -> None:
            if (thing, state) not in current:
                redo(
                    wire.Execute(character=character, verb=_VERB_FOR_STATE[state], object=thing),
                    place,
                )
                if state in ("OPEN", "CLOSED"):  # So that the character forgets having done it.
                    redo(
                        wire.Execute(character=character, verb=wire.VERB_WALK, object=thing), place
                    )
                current.discard((thing, _OPPOSITE[state]))
                current.add((thing, state))

        def reach_into(container: int | None, place: Point) -> None:
            if container is not None and (container, "CLOSED") in current:
                set_state(container, "OPEN", place)
                if (container, "OPEN") not in wanted:
                    wanted[container, "CLOSED"] = place

        def grab(thing: int, character: int) -> None:
            place = self._first_grabs[thing][1]
            reach_into(containers.get(thing), place)
            redo(wire.Execute(character=character, verb=wire.VERB_GRAB, object=thing), place)

        def settle_states() -> None:
            for (thing, state), place in wanted.items():
                set_state(thing, state, place)

        for thing, (put, place) in self._last_puts.items():
            grab(thing, put.character)
            reach_into(put.target if put.verb == wire.VERB_PUT_IN else None, place)
            redo(put, place)
        settle_states()  # While all hands are free.
        for thing, character in self._holders.items():
            grab(thing, character)
            settle_states()
        for character, thing in self.visits.items():
            walk = wire.Execute(character=character, verb=wire.VERB_WALK, object=thing)
            redo(walk, self.positions[character])
        for sit, place in self._seats.values():
            redo(sit, place)
