"""Which rooms and objects a resident uses for each activity."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from dwellsim._base.errors import InputError
from dwellsim._base.randomness import stream
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.recipes import Recipe, built_in_recipes
from dwellsim.home.floor import is_obstacle
from dwellsim.home.model import OUTSIDE, Doorway, Home, HomeObject, Room, plain
from dwellsim.home.places import seats_of

PRIVATE_ROOMS = ("bathroom", "toilet")
_NEAR = 1.4  # Metres from the edge of a table to the middle of a seat at it.


class Household:
    """What the residents of one home have in common."""

    def __init__(self, home: Home, people: Sequence[Persona], seed: int) -> None:
        self.home, self.people, self.seed = home, tuple(people), seed
        self.routes: dict[str, dict[str, tuple[Doorway, ...]]] = {
            name: home.routes_from(name) for name in home.room_index
        }
        self.private_rooms = {
            r.name: n for n, r in enumerate(home.rooms) if r.kind in PRIVATE_ROOMS
        }
        self.regulars: dict[int, set[int]] = {}  # By a seat's id, those whose usual seat it is.
        self._by_kind: dict[tuple[str, str], list[HomeObject]] = {}
        for room in home.rooms:
            for thing in home.contents[room.name]:
                self._by_kind.setdefault((room.name, thing.kind), []).append(thing)
                if is_obstacle(thing, room):
                    self._by_kind.setdefault((room.name, "furniture"), []).append(thing)
        for sensor in home.sensors:  # A recipe can name one particular object by its sensor.
            if sensor.object is not None:
                thing = home.object(sensor.object)
                self._by_kind.setdefault((thing.room, plain(sensor.name)), [thing])

    def matching(self, room: str, kinds: str) -> list[HomeObject]:
        """The objects in a room that fit "sofa|chair", in that order of preference."""
        if kinds == "front_door":
            return [self.home.object(self.home.front_door.object)]
        return [thing for kind in kinds.split("|") for thing in self._by_kind.get((room, kind), ())]

    def capacity(self, thing: HomeObject) -> int:
        return max(len(seats_of(thing, self.home.room(thing.room))), 1)

    @cached_property
    def beds(self) -> list[HomeObject]:
        """Where each resident sleeps. The first two may be a couple; others share if they must."""
        rooms = [room.name for room in self.home.rooms]
        beds = [bed for room in rooms for bed in self.matching(room, "bed")]
        sofas = [sofa for room in rooms for sofa in self.matching(room, "sofa")]
        if not beds + sofas:
            raise InputError(
                f"the home {self.home.name!r} has no bed or sofa to sleep on; "
                "give it a bedroom, or list a bed under a room's `furniture`",
                key=("home",),
            )
        are_couple = stream(self.seed, "couple").random() < 0.7 or len(beds) < len(self.people)
        chosen: list[HomeObject] = []
        for number, person in enumerate(self.people):
            options = beds + sofas
            if person.bedroom:
                options = self.matching(self.home.room(person.bedroom).name, "bed|sofa")
                if not options:
                    cause = f"{person.name}'s bedroom, {person.bedroom!r}, has no bed"
                    raise InputError(cause, key=("residents", number, "bedroom"))
            joins = are_couple and len(chosen) == 1 and min(person.age, self.people[0].age) >= 18
            chosen.append(
                min(
                    options,
                    key=lambda bed: (
                        chosen.count(bed) >= self.capacity(bed),
                        bed.kind != "bed",
                        (bed in chosen) != joins,
                    ),
                )
            )
        return chosen


class Territory:
    """One resident's part of a household."""

    def __init__(self, household: Household, resident: int) -> None:
        self.household, self.resident = household, resident
        self.bed = household.beds[resident]
        self._home = household.home
        person, random = household.people[resident], stream(household.seed, "rooms", resident)
        self._is_typical = person.typical
        # Tastes follow the room, not the activity, so that one works where one studies.
        spread = 0.0 if person.typical else 0.6
        self._tastes = {room.name: random.lognormvariate(0, spread) for room in self._home.rooms}
        self._room_weights = {self._home.room(name).name: f for name, f in person.haunts.items()}
        self._pastime_weights = self._room_weights | {
            self._home.room(name).name: f for name, f in person.seats.items()
        }
        self._time_factors = {self._home.room(name).name: f for name, f in person.lingers.items()}
        self._places = person.places

    def rooms_for(self, activity: str, recipe: Recipe) -> dict[str, float]:
        """Each room in which an activity can be done, with its weight. Empty if there is none."""
        if recipe.outside:
            return {OUTSIDE: 1.0}
        if recipe.at_front_door:
            return {self._home.front_door.rooms[0]: 1.0}
        if "own_bed" in recipe.needs.values():
            return {self.bed.room: 1.0}
        if activity in self._places:
            place = self._home.room(self._places[activity]).name
            if self.objects_for(recipe, place) is None:
                needs = ", ".join(recipe.needs.values())
                cause = f"{activity} cannot be done in {place!r}: it needs {needs}"
                raise InputError(cause, key=("residents", self.resident, "places"))
            return {place: 1.0}
        weights = {room.name: self._weight(recipe, room) for room in self._home.rooms}
        usual = {
            name: weight
            for name, weight in weights.items()
            if weight and self.objects_for(recipe, name) is not None
        }
        if usual:
            is_by_choice = recipe.pastime or recipe.per_day or recipe.interrupts
            for name in usual:
                preference = max(self._preference(recipe, name), 1e-6) if is_by_choice else 1.0
                usual[name] *= self._tastes[name] * preference
            if recipe.steady and not self._is_typical:
                return {self._settle(recipe, usual): 1.0}
            return usual
        # No room is of a usual kind, so any that has the objects will do.
        able = [
            room for room in self._home.rooms if self.objects_for(recipe, room.name) is not None
        ]
        able = [r for r in able if r.kind not in PRIVATE_ROOMS or "bathroom" in recipe.rooms]
        return {max(able, key=lambda room: room.bounds.area).name: 1.0} if able else {}

    def _settle(self, recipe: Recipe, weights: Mapping[str, float]) -> str:
        """The best room, if possible one whose seat is not a housemate's usual one."""
        household = self.household
        seats = {room: (self.objects_for(recipe, room) or {}).get("seat") for room in weights}

        def is_free(room: str) -> bool:
            if (seat := seats[room]) is None:
                return True
            others = household.regulars.get(seat.id, set()) - {self.resident}
            return len(others) < household.capacity(seat)

        best = max(weights, key=lambda room: (is_free(room), weights[room]))
        if (seat := seats[best]) is not None and recipe.pastime:
            household.regulars.setdefault(seat.id, set()).add(self.resident)
        return best

    def objects_for(
        self, recipe: Recipe, room: str, variant: int = 0
    ) -> dict[str, HomeObject] | None:
        """An object for each of an activity's needs. Variant 0 is the favourite."""
        household = self.household
        roles: dict[str, HomeObject] = {}
        for role, need in recipe.needs.items():
            choices = (self._fitting(choice, room, roles) for choice in need.split(" or "))
            options = next(filter(None, choices), [])
            if not options:
                return None
            if "SITTABLE" in options[0].properties:
                # Housemates take different places, from among the best few.
                places = [seat for seat in options for _ in range(household.capacity(seat))]
                turn = self.resident + variant * len(household.people)
                roles[role] = places[turn % min(len(places), 4 + len(household.people))]
            else:
                best = [thing for thing in options if thing.kind == options[0].kind]
                roles[role] = best[variant % len(best)]
        return roles

    def appeal(self, recipe: Recipe) -> float:
        """How much more than usual an activity is done, by the `haunts` of the rooms it suits."""
        if not self._pastime_weights:
            return 1.0
        weights = {room.name: self._weight(recipe, room) for room in self._home.rooms}
        weights = {
            n: w for n, w in weights.items() if w and self.objects_for(recipe, n) is not None
        }
        total = sum(weight * self._preference(recipe, name) for name, weight in weights.items())
        return (
            total / sum(weights.values()) if weights and "rooms" in recipe.model_fields_set else 1.0
        )

    def lingering(self, recipe: Recipe, rooms: Mapping[str, float]) -> float:
        """How much longer than usual a task takes, by the `lingers` of its rooms."""
        total = sum(weight * self._time_factors.get(name, 1.0) for name, weight in rooms.items())
        return 1.0 if recipe.flexible or not self._time_factors else total / sum(rooms.values())

    def _preference(self, recipe: Recipe, room: str) -> float:
        return (self._pastime_weights if recipe.pastime else self._room_weights).get(room, 1.0)

    def _fitting(self, need: str, room: str, roles: dict[str, HomeObject]) -> list[HomeObject]:
        kinds, _, beside = need.partition(" near ")
        options = [self.bed] if need == "own_bed" else self.household.matching(room, kinds)
        if not beside:
            return options
        anchors = [roles[beside]] if beside in roles else self.household.matching(room, beside)
        reach = [anchor.footprint.grown(_NEAR) for anchor in anchors[:1]]
        options = [o for o in options if any(r.contains(*o.centre[::2]) for r in reach)]
        return sorted(options, key=lambda thing: round(_distance(thing, anchors[0])))

    def _weight(self, recipe: Recipe, room: Room) -> float:
        slept_in = {bed.room for bed in self.household.beds}
        others = {name for name in slept_in if self._home.room(name).kind == "bedroom"}
        others.discard(self.bed.room)
        route = self.household.routes[self.bed.room][room.name]
        if room.up or others & {room.name, *(name for door in route for name in door.rooms)}:
            # Nobody goes into or through another's bedroom, unless the toilet is only there.
            return 1e-6 * recipe.rooms.get(room.kind, 0) if room.kind in PRIVATE_ROOMS else 0.0
        kinds = [room.kind] if room.kind in PRIVATE_ROOMS else ["any", room.kind]
        if room.kind == "bedroom" and room.name not in slept_in:
            kinds = ["any", "spare_bedroom"]
        if room.kind == "studio":
            kinds.append("livingroom")
        if room.name == self.bed.room:
            kinds.append("bedroom")
        return max(recipe.rooms.get(kind, 0.0) for kind in kinds)


def check_possible(home: Home, recipes: Mapping[str, Recipe]) -> None:
    """Refuse a user's own activity that could never be done in the user's own home."""
    if own := sorted(recipes.keys() - built_in_recipes().keys()):
        territory = Territory(Household(home, [Persona()], 0), 0)
        for name in own:
            if not territory.rooms_for(name, recipes[name]):
                needs = " and ".join(recipes[name].needs.values())
                raise InputError(f"{name} would never be done: no room of {home.name} has {needs}")


def _distance(first: HomeObject, second: HomeObject) -> float:
    return abs(complex(*first.centre[::2]) - complex(*second.centre[::2]))
