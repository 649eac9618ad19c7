"""One step of one resident: by the simulator where it can, and by the embedded engine elsewhere.

A verb that VirtualHome cannot animate is played as the nearest that it can. Where there is none,
as for lying down or leaving home, its character walks up and stands by. It is set down where the
resident has got to when it is next needed.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from dwellsim._base.compiled import Record
from dwellsim._base.errors import DwellsimError
from dwellsim.engine.embedded import SECONDS, aim, find_another_seat, keep_at_it, take_turn
from dwellsim.engine.rules import apply, check, free_seat, lets_go
from dwellsim.engine.script import NONE, TOGGLES, WALKS, Verb
from dwellsim.engine.trace import Outcome, Poses, Posture, State
from dwellsim.engine.tracing import record_change, record_stay
from dwellsim.engine.turns import begin_step, finish_step
from dwellsim.engine.walking import act, rise, walk
from dwellsim.engine.world import World
from dwellsim.home.model import Home
from dwellsim.home.navigation import DOORSTEP, Navigation, find_route
from dwellsim.unity.protocol import SAMPLE_MS, wire
from dwellsim.unity.protocol.session import WIRE_VERBS
from dwellsim.unity.remote.animations import animation, place_to_leave
from dwellsim.unity.remote.scene import Scene
from dwellsim.unity.remote.tracks import follow, next_sample, room_at, sampled, samples_of

_FLAGS = {"OPEN": "is_open", "CLOSED": "is_open", "ON": "is_on", "OFF": "is_on"}
_SPARE_SPANS = 500  # For what a turn adds after a track.
_NEAR = 1.5  # Metres that are not worth asking the simulator to walk.


class RemoteState:
    """What is kept from turn to turn, besides the world."""

    def __init__(self, scene: Scene, home: Home, bones: Sequence[str]) -> None:
        self.scene, self.home, self.bones = scene, home, bones
        self.has_positions = wire.CAPABILITY_POSITIONS in scene.hello.capabilities
        self.hosts_sensors = wire.CAPABILITY_SENSORS in scene.hello.capabilities
        # VirtualHome has no front door. The nearest thing that it knows is a jamb, or the room.
        door = home.front_door
        jambs = (o for o in home.objects if o.kind == "doorjamb")
        here = (o.id for o in jambs if o.footprint.grown(0.3).contains(door.x, door.z))
        self.front_door, self.entrance = door.object, next(here, home.room(door.rooms[0]).id)
        self.last_changed: dict[int, int] = {}  # The time, for each object's id.
        self.refusals: dict[int, str] = {}
        self.sightings: list[tuple[int, ...]] = []  # Rows of SIGHTING.
        self.poses: list[Poses] = []
        self._motion_sensors = {s.name: n for n, s in enumerate(home.sensors) if s.kind == "motion"}

    def collect(self, seen: wire.Observation, step: int, activity: int) -> None:
        on_since: dict[str, int] = {}
        for event in seen.events:
            if event.sensor in on_since:
                times = (on_since.pop(event.sensor), event.time_ms)
                sensor = self._motion_sensors[event.sensor]
                self.sightings.append((*times, step, sensor, activity, event.character))
            elif event.sensor in self._motion_sensors:
                on_since[event.sensor] = event.time_ms
        if names := tuple(seen.bones.names):
            track = seen.tracks[0]
            values = np.array(seen.bones.values, np.float32).reshape(-1, len(names), 7)
            rate, positions, rotations = seen.bones.frame_rate, values[..., :3], values[..., 3:]
            self.poses.append(
                Poses(track.character, track.start_ms, rate, names, positions, rotations)
            )


class _Refused(Exception):
    pass


class Turn:
    def __init__(
        self, state: RemoteState, world: World, navigation: Navigation, resident: int
    ) -> None:
        self._state, self._scene, self._home = state, state.scene, state.home
        self._world, self._navigation, self._resident = world, navigation, resident
        self._actor = (world, navigation, resident)  # What most kernels begin with.
        self._person, self._outside = world.people[resident], len(state.home.rooms)

    def take(self, step: Record) -> Outcome:
        world, resident = self._world, self._resident
        first_change = world.tally[0]["changes"]
        begin_step(world, resident, step)
        outcome = check(world, resident, step)
        is_so = outcome in (Outcome.ALREADY_OPEN, Outcome.ALREADY_CLOSED)
        if is_so and world.things[step["target"]]["other_room"] != NONE:
            outcome = Outcome.ALREADY_SO  # The simulator's paths decide which doors are opened.
        may_move_over = outcome == Outcome.SEAT_TAKEN and not world.tally[0]["strict"]
        if may_move_over and find_another_seat(world, resident, step):
            outcome = Outcome.DONE
        try:
            if outcome == Outcome.DONE:
                self._act(step)
        except _Refused as refusal:
            self._state.refusals[int(self._person["step"])] = str(refusal)
            outcome = Outcome.REFUSED_BY_SIMULATOR
        if self._person["in_step"]:  # An emulated step has finished itself.
            finish_step(*self._actor, step, outcome)
        for change in world.changes[first_change : world.tally[0]["changes"]]:
            self._state.last_changed[self._id(change["object"])] = int(change["time"])
        return outcome

    def _act(self, step: Record) -> None:
        verb, person = Verb(step["verb"]), self._person
        if verb in (Verb.STANDUP, Verb.WALKFORWARD):
            self._stand_up()
        if verb == Verb.STANDUP:
            return
        must_walk = aim(*self._actor, step)
        room, x, z = int(person["goal_room"]), float(person["goal_x"]), float(person["goal_z"])
        if must_walk:
            self._stand_up()
            self._open_doors_to(room, x, z)

        target, onto = self._id(step["target"]), self._id(step["onto"])
        if self._state.front_door in (target, onto) or step["room"] == self._outside:
            self._emulate(step, self._state.entrance if must_walk else None, (room, x, z))
        elif verb in (*WALKS, Verb.STAY):
            if must_walk:
                goal = self._home.rooms[room].id if step["target"] == NONE else target
                self._ask(verb if verb in WIRE_VERBS else Verb.WALK, goal)
        elif (shown := animation(self._home, self._world, self._resident, step)) is not None:
            self._use(shown, step)
        else:
            self._emulate(step, (onto or target) if must_walk else None, (room, x, z))

    def _use(self, verb: Verb, step: Record) -> None:
        world, resident, person = self._world, self._resident, self._person
        target, onto = self._id(step["target"]), self._id(step["onto"])
        is_held = world.things[step["target"]]["held_by"] == resident
        if lets_go(world, step):
            onto = self._id(place_to_leave(self._home, world, resident, step))
        elif onto:  # Pouring is played as a touch of what is poured into.
            target, onto, is_held = onto, 0, world.things[step["onto"]]["held_by"] == resident
        if verb == Verb.DRINK and not is_held:
            self._ask(Verb.GRAB, target, effects=step)  # So that a restored scene has it in hand.
        elif not is_held and self._must_walk_up(verb, target):
            self._ask(Verb.WALK, target)
        self._ask(verb, target, onto, effects=step)
        keep_at_it(world, resident, step)
        if verb == Verb.SIT:
            person["seat"] = free_seat(world, resident, int(step["target"]))
            person["posture"] = Posture.SITTING
            person["heading"] = world.seats[person["seat"]]["heading"]

    def _must_walk_up(self, verb: Verb, target: int) -> bool:
        """Whether the character would refuse the verb unless it first walks to the object.

        It touches only what it has been to. It does not open a thing twice without going to it in
        between, even if a housemate has closed it, and likewise for closing.
        """
        memory, resident = self._scene.memory, self._resident
        if verb != Verb.TOUCH:
            return verb in TOGGLES and memory.last_uses.get((resident, target)) == WIRE_VERBS[verb]
        will_be_moved = not self._stays_put() and not self._is_with_character()
        return will_be_moved or memory.visits.get(resident) != target

    def _stays_put(self) -> bool:
        """VirtualHome gets up to reach for anything, but a resident within reach does not."""
        person = self._person
        return bool(person["posture"] >= Posture.SITTING or person["room"] == self._outside)

    def _emulate(self, step: Record, walk_to: int | None, goal: tuple[int, float, float]) -> None:
        person = self._person
        is_far = math.dist(goal[1:], (person["x"], person["z"])) > _NEAR
        if walk_to is not None and is_far and person["room"] != self._outside:
            with suppress(_Refused):  # The doors are open, so we can walk there ourselves.
                self._ask(Verb.WALK, walk_to)
        self._wait_for(self._id(step["target"]), self._state.front_door)
        with self._moving_embedded():
            person["walking"] = aim(*self._actor, step)
            if step["verb"] == Verb.CROSS:  # The walk up to it may have ended on the far side.
                person["goal_room"], person["goal_x"], person["goal_z"] = goal
            while person["in_step"]:
                take_turn(*self._actor, step)

    def _stand_up(self) -> None:
        person = self._person
        if self._scene.memory.is_seated(self._resident):
            if self._is_with_character():
                person["seat"], person["posture"] = NONE, Posture.STANDING
                self._ask(Verb.STANDUP)
            else:
                self._scene.execute(wire.Execute(character=self._resident, verb=wire.VERB_STAND_UP))
        if person["posture"] >= Posture.SITTING:
            with self._moving_embedded():
                rise(*self._actor)

    def _open_doors_to(self, room: int, x: float, z: float) -> None:
        """Come indoors and open the doors on the way, neither of which VirtualHome does."""
        person, navigation = self._person, self._navigation
        if person["room"] == self._outside != room:
            entrance = self._home.front_door
            self._wait_for(self._state.front_door)
            self._navigate(*entrance.beside(entrance.rooms[0], DOORSTEP))
        here = int(person["room"])
        count = find_route(navigation, here, person["x"], person["z"], room, x, z)
        for node in navigation.nodes[navigation.route[:count]]:
            if node["room"] != here:
                here, door = node["room"], self._world.things[node["door"]]
                id = self._id(node["door"])
                if door["openable"] and not door["is_open"] and id != self._state.front_door:
                    self._ask(Verb.OPEN, id)

    def _ask(self, verb: Verb, target: int = 0, onto: int = 0, effects: Record = None) -> None:
        """Have the simulator act, and write that to the trace. `effects` is applied if it did."""
        person, stays_put = self._person, self._stays_put()
        if not stays_put and not self._is_with_character():
            self._scene.move(self._resident, (float(person["x"]), 0.0, float(person["z"])))
        self._wait_for(target, onto)
        seen = self._scene.execute(
            wire.Execute(
                character=self._resident,
                verb=WIRE_VERBS[verb],
                object=target,
                target=onto,
                start_ms=person["time"],
                bones=self._state.bones,
            )
        )
        samples = samples_of(seen.tracks[0])
        if self._state.has_positions and not stays_put:
            if len(samples) > len(self._world.spans) - self._world.tally[0]["spans"] - _SPARE_SPANS:
                raise DwellsimError(f"the simulator took over ten minutes to {verb.name.lower()}")
            self._state.collect(seen, person["step"], person["activity"])
            follow(*self._actor, samples)
        else:
            if not stays_put:
                self._navigate(float(samples[-1, 0]), float(samples[-1, 2]))
            if SECONDS[verb] and not seen.refusal:
                act(*self._actor, person["x"], person["z"], SECONDS[verb])
        if effects is not None and not seen.refusal:
            apply(self._world, self._resident, effects)
        self._copy_states(seen.changes)
        if effects is not None or seen.changes.states:
            # A change at the very end of the last step would fall outside the episode.
            record_stay(*self._actor, int(person["time"]) + SAMPLE_MS)
        if seen.refusal:
            raise _Refused(seen.refusal)

    def _copy_states(self, changes: wire.GraphChanges) -> None:
        for change in changes.states:
            index = self._home.object_index.get(change.object)
            if index is not None and change.state in _FLAGS:
                thing, is_active = self._world.things[index], change.state in ("OPEN", "ON")
                if thing[_FLAGS[change.state]] != is_active:
                    thing[_FLAGS[change.state]] = is_active
                    record_change(self._world, self._resident, index, State[change.state])

    def _navigate(self, x: float, z: float) -> None:
        person = self._person
        person["goal_x"], person["goal_z"] = x, z
        person["goal_room"] = room_at(self._navigation, x, z)
        with self._moving_embedded():
            while not walk(*self._actor, False, math.inf):
                pass

    @contextmanager
    def _moving_embedded(self) -> Iterator[None]:
        """For moves that the embedded engine makes, which the simulator's sensors must see too."""
        tally, person = self._world.tally[0], self._person
        self._wait_for()
        first, start = tally["spans"], int(person["time"])
        yield
        spans = self._world.spans[first : tally["spans"]]
        moves = spans[(spans["x0"] != spans["x1"]) | (spans["z0"] != spans["z1"])]
        if len(moves) and self._state.hosts_sensors:
            seen = self._scene.sense(sampled(spans, start, int(moves["end"][-1])))
            self._state.collect(seen, person["step"], person["activity"])

    def _wait_for(self, *ids: int) -> None:
        """Until the next sample, and until a housemate's step with these objects is over.

        A step is acted out whole, so the simulator may be ahead of this resident's clock.
        """
        times = [self._state.last_changed.get(id, 0) for id in ids]
        record_stay(*self._actor, next_sample(max([int(self._person["time"]), *times])))

    def _is_with_character(self) -> bool:
        x, _, z = self._scene.memory.positions[self._resident]
        return math.dist((x, z), (self._person["x"], self._person["z"])) < 1e-4

    def _id(self, index: int) -> int:
        return 0 if index == NONE else self._home.objects[index].id
