"""Which rooms and objects each member of a household uses for each activity."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.randomness import stream
from dwellsim.behaviour.persona import ADULT, Persona
from dwellsim.behaviour.recipes import Recipe, built_in_recipes
from dwellsim.home.model import OUTSIDE, PRIVATE_ROOMS, Doorway, Home, HomeObject, Room, plain
from dwellsim.home.places import seats_of

_NEAR = 1.4  # Metres from the edge of a table to the middle of a seat at it.
_RARE_WAY = 0.03  # A way with less than this share of someone's use is left out.
_BACK_DOOR = {"leaving": 0.15, "stepping out": 1.0}  # Its weight, where the front door has 1.

Roles = dict[str, HomeObject]  # An object for each word that a recipe's tasks use.


class Household:
    """What the residents of one home have in common."""

    def __init__(
        self, home: Home, people: Sequence[Persona], recipes: Mapping[str, Recipe], seed: int
    ) -> None:
        self.home, self.people, self.recipes, self.seed = home, tuple(people), recipes, seed
        self.activity_index = {name: number for number, name in enumerate(recipes)}
        self.routes: dict[str, dict[str, tuple[Doorway, ...]]] = {
            name: home.routes_from(name) for name in home.room_index
        }
        self.private_rooms = {
            r.name: n for n, r in enumerate(home.rooms) if r.kind in PRIVATE_ROOMS
        }
        self.regulars: dict[int, set[int]] = {}  # By a seat's id, those whose usual seat it is.
        self._capacities: dict[int, int] = {}
        self._matches: dict[tuple[str, str], list[HomeObject]] = {}
        self._by_kind: dict[tuple[str, str], list[HomeObject]] = {}
        for room in home.rooms:
            for thing in home.contents[room.name]:
                self._add(room.name, thing.kind, thing)
            for thing in home.furniture[room.name]:
                self._add(room.name, "furniture", thing)
            if room.is_outdoor:
                for doorway in home.way_in(room.name):
                    self._add(room.name, "balcony_door", home.object(doorway.object))
        for doorway in home.doorways:
            if OUTSIDE in doorway.rooms:
                self._add(doorway.rooms[0], "front_door", home.object(doorway.object))
                if doorway is not home.front_door:
                    self._add(doorway.rooms[0], "back_door", home.object(doorway.object))
        for sensor in home.sensors:  # A recipe can name one particular object by its sensor.
            if sensor.object is not None:
                thing = home.object(sensor.object)
                self._by_kind.setdefault((thing.room, plain(sensor.name)), [thing])

    def _add(self, room: str, kind: str, thing: HomeObject) -> None:
        self._by_kind.setdefault((room, kind), []).append(thing)

    def matching(self, room: str, kinds: str) -> list[HomeObject]:
        """The objects in a room that fit "sofa|chair", in that order of preference."""
        if (room, kinds) not in self._matches:
            found = [o for kind in kinds.split("|") for o in self._by_kind.get((room, kind), ())]
            if kinds == "front_door" and not found:  # It is answered from any room.
                found = [self.home.object(self.home.front_door.object)]
            self._matches[room, kinds] = found
        return self._matches[room, kinds]

    def capacity(self, thing: HomeObject) -> int:
        if thing.id not in self._capacities:
            self._capacities[thing.id] = max(len(seats_of(thing, self.home.room(thing.room))), 1)
        return self._capacities[thing.id]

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
        is_family = any(person.age < ADULT for person in self.people)
        are_couple = stream(self.seed, "couple").random() < 0.7 or len(beds) < len(self.people)
        chosen: list[HomeObject] = []
        for number, person in enumerate(self.people):
            options = beds + sofas
            if person.bedroom:
                options = self.matching(self.home.room(person.bedroom).name, "bed|sofa")
                if not options:
                    cause = f"{person.name}'s bedroom, {person.bedroom!r}, has no bed"
                    raise InputError(cause, key=("residents", number, "bedroom"))
            first = self.people[0]
            joins = (
                (are_couple or is_family) and number == 1 and min(person.age, first.age) >= ADULT
            )
            joins &= not (person.sleeps_on_sofa or first.sleeps_on_sofa)
            # Children share with each other before they share with an adult.
            adults = [bed for bed, p in zip(chosen, self.people, strict=False) if p.age >= ADULT]
            chosen.append(
                min(
                    options,
                    key=lambda bed: (
                        chosen.count(bed) >= self.capacity(bed),
                        (bed.kind == "sofa") != person.sleeps_on_sofa,
                        (bed in chosen) != joins,
                        bed in adults,
                    ),
                )
            )
        return chosen


class Territory:
    """One person's part of a household. A visitor's number is past those of the residents."""

    def __init__(self, household: Household, resident: int, visitor: Persona | None = None) -> None:
        self.household, self.resident = household, resident
        self.person = person = visitor or household.people[resident]
        self.bed = None if visitor else household.beds[resident]
        for name in (*person.likes, *person.places):
            if name not in household.recipes:
                cause = f"resident {person.name}: {unknown('activity', name, household.recipes)}"
                raise InputError(cause, key=("residents", resident))
        self._home = home = household.home
        random = stream(household.seed, "rooms", resident)
        # Tastes follow the room, not the activity, so that one works where one studies.
        spread = 0.0 if person.typical else 0.6
        self._tastes = {room.name: random.lognormvariate(0, spread) for room in home.rooms}
        self._room_weights = {home.room(name).name: f for name, f in person.haunts.items()}
        self._pastime_weights = self._room_weights | {
            home.room(name).name: f for name, f in person.seats.items()
        }
        self._time_factors = {home.room(name).name: f for name, f in person.lingers.items()}
        self._rooms_called: dict[str, list[tuple[str, float]]] = {}  # By a word under `rooms`.
        for room in home.rooms:
            words, factor = self._words_for(room)
            for word in words if factor else ():
                self._rooms_called.setdefault(word, []).append((room.name, factor))
        self._random = stream(household.seed, "ways", resident)
        self._rooms: dict[str, dict[str, float]] = {}
        self._usual_rooms: dict[object, dict[str, float]] = {}
        self._ways: dict[str, list[tuple[Recipe, dict[str, float]]]] = {}
        self._roles: dict[object, Roles | None] = {}

    def can_do(self, activity: str) -> bool:
        """Whether they are of an age for it, and the home has what it needs."""
        recipe = self.household.recipes[activity]
        if not recipe.ages[0] <= self.person.age <= recipe.ages[1]:
            return False
        return bool(self.rooms_for(activity) or (recipe.ways and self.ways(activity)))

    def rooms_for(self, activity: str) -> dict[str, float]:
        """Each room in which an activity can be done in the usual way, with its weight."""
        if activity not in self._rooms:
            recipe = self.household.recipes[activity]
            self._rooms[activity] = self._find_rooms(activity, recipe)
            place = self.person.places.get(activity)
            if place and not (self._rooms[activity] or self.ways(activity)):
                needs = ", ".join(recipe.needs.values())
                room = self._home.room(place).name
                cause = f"{activity} cannot be done in {room!r}: it needs {needs}"
                raise InputError(cause, key=("residents", self.resident, "places"))
        return self._rooms[activity]

    def ways(self, activity: str) -> list[tuple[Recipe, dict[str, float]]]:
        """The ways in which they do an activity. Each has its share of the times in each room."""
        if activity not in self._ways:
            recipe, usual = self.household.recipes[activity], self.rooms_for(activity)
            found: list[tuple[Recipe, dict[str, float]]] = []
            first = 0.0
            for share, way in self._draw_shares(recipe) if recipe.ways else [(1.0, recipe)]:
                if share < _RARE_WAY * first or (first and not share):
                    break
                own = recipe if way is recipe else recipe.changed_by(way)
                if rooms := usual if way is recipe else self._find_rooms(activity, own):
                    first, scale = first or share, (share or 1) / sum(rooms.values())
                    found.append((own, {room: w * scale for room, w in rooms.items()}))
            self._ways[activity] = found
        return self._ways[activity]

    def _draw_shares(self, recipe: Recipe) -> list[tuple[float, Recipe]]:
        """A Dirichlet draw about the weights of the ways, the largest share first."""
        ways = [recipe, *(way for way in recipe.ways if way.who in (None, self.person.name))]
        if self.person.typical and recipe.weight:
            return [(1.0, recipe)]
        scale = recipe.mixing / (sum(way.weight for way in ways) or 1)
        gamma = self._random.gammavariate
        shares = [(way.weight and gamma(way.weight * scale, 1) + 1e-200, way) for way in ways]
        return sorted(shares, key=lambda pair: -pair[0])

    def _find_rooms(self, activity: str, recipe: Recipe) -> dict[str, float]:
        if recipe.outside:
            return {OUTSIDE: 1.0}
        if recipe.at_front_door:
            return self._door_rooms(recipe)
        place = self.person.places.get(activity)
        if "own_bed" in recipe.needs.values():
            is_elsewhere = place and recipe.pastime and self.bed and self.bed.room != place
            is_shunned = self.bed and recipe.pastime and not self._preference(recipe, self.bed.room)
            return {self.bed.room: 1.0} if self.bed and not (is_elsewhere or is_shunned) else {}
        if place:
            place = self._home.room(place).name
            return {} if self.objects_for(recipe, place) is None else {place: 1.0}
        usual = {
            name: weight * self._tastes[name] * max(self._preference(recipe, name), 1e-6)
            for name, weight in self._suitable(recipe).items()
        }
        if usual and recipe.steady and not self.person.typical:
            return {self._settle(recipe, usual): 1.0}
        if usual:
            return usual
        # No room is of a usual kind, so any that has the objects will do.
        able = [r for r in self._home.rooms if self.objects_for(recipe, r.name) is not None]
        able = [r for r in able if r.kind not in PRIVATE_ROOMS or "bathroom" in recipe.rooms]
        return {max(able, key=lambda room: room.bounds.area).name: 1.0} if able else {}

    def _door_rooms(self, recipe: Recipe) -> dict[str, float]:
        back = _BACK_DOOR["stepping out" if recipe.minutes else "leaving"]
        rooms = {d.rooms[0]: back for d in self._home.doorways if OUTSIDE in d.rooms}
        rooms[self._home.front_door.rooms[0]] = 1.0
        return {room: w for room, w in rooms.items() if self.objects_for(recipe, room) is not None}

    def _suitable(self, recipe: Recipe) -> dict[str, float]:
        """The rooms that are of a kind that the recipe names, and have the objects."""
        key = (*recipe.rooms.items(), *recipe.needs.items())
        if key not in self._usual_rooms:
            found: dict[str, float] = {}
            for word, weight in recipe.rooms.items():
                for name, factor in self._rooms_called.get(word, ()):
                    found[name] = max(found.get(name, 0), weight * factor)
            self._usual_rooms[key] = {
                name: weight
                for name, weight in found.items()
                if not recipe.needs or self.objects_for(recipe, name) is not None
            }
        return self._usual_rooms[key]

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

    def objects_for(self, recipe: Recipe, room: str, variant: int = 0) -> Roles | None:
        """An object for each of an activity's needs. Variant 0 is the favourite."""
        key = (room, variant, *recipe.needs.items())
        if key not in self._roles:
            self._roles[key] = self._find_objects(recipe.needs, room, variant)
        return self._roles[key]

    def _find_objects(self, needs: Mapping[str, str], room: str, variant: int) -> Roles | None:
        household = self.household
        roles: Roles = {}
        for role, need in needs.items():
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

    def appeal(self, activity: str) -> float:
        """How much more than usual an activity is done, for the resident's liking of its rooms."""
        recipe = self.household.recipes[activity]
        if not self._pastime_weights or "rooms" not in recipe.model_fields_set:
            return 1.0
        weights = self._suitable(recipe)
        total = sum(weight * self._preference(recipe, name) for name, weight in weights.items())
        appeal = total / sum(weights.values()) if weights else 1.0
        return appeal if recipe.pastime else min(appeal, 2)

    def time_factor(self, activity: str) -> float:
        """How much longer than usual a task takes, for the resident's `lingers` in its rooms."""
        if not self._time_factors or not (rooms := self.rooms_for(activity)):
            return 1.0
        total = sum(weight * self._time_factors.get(name, 1.0) for name, weight in rooms.items())
        return total / sum(rooms.values())

    def _preference(self, recipe: Recipe, room: str) -> float:
        if recipe.pastime:
            return self._pastime_weights.get(room, 1.0)
        is_by_choice = recipe.per_day or recipe.interrupts or recipe.housework
        return self._room_weights.get(room, 1.0) if is_by_choice else 1.0

    def _fitting(self, need: str, room: str, roles: Roles) -> list[HomeObject]:
        kinds, _, beside = need.partition(" near ")
        if need == "own_bed":
            return [self.bed] if self.bed and self.bed.room == room else []
        options = self.household.matching(room, kinds)
        if not beside:
            return options
        anchors = [roles[beside]] if beside in roles else self.household.matching(room, beside)
        reach = [anchor.footprint.grown(_NEAR) for anchor in anchors[:1]]
        options = [o for o in options if any(r.contains(*o.centre[::2]) for r in reach)]
        return sorted(options, key=lambda thing: round(_distance(thing, anchors[0])))

    def _words_for(self, room: Room) -> tuple[list[str], float]:
        """The words under a recipe's `rooms` that mean this room, and a factor for their weight."""
        kinds = [room.kind] if room.kind in PRIVATE_ROOMS else ["any", room.kind]
        if room.kind == "studio":
            kinds += ["livingroom", "bedroom"]
        if self.bed is None:  # A cleaner or a carer goes everywhere.
            return kinds, float(not room.up)
        slept_in = {bed.room for bed in self.household.beds}
        others = {name for name in slept_in if self._home.room(name).kind == "bedroom"}
        others.discard(self.bed.room)
        route = self.household.routes[self.bed.room][room.name]
        if room.up or others & {room.name, *(name for door in route for name in door.rooms)}:
            # Nobody goes into or through another's bedroom, unless the toilet is only there.
            return kinds, 1e-6 * (room.kind in PRIVATE_ROOMS)
        if room.kind == "bedroom" and room.name not in slept_in:
            kinds = ["any", "spare_bedroom"]
        return kinds + ["bedroom"] * (room.name == self.bed.room), 1.0


def check_possible(home: Home, recipes: Mapping[str, Recipe]) -> None:
    """Refuse a user's own activity that could never be done in the user's own home."""
    if own := sorted(recipes.keys() - built_in_recipes().keys()):
        territory = Territory(Household(home, [Persona()], recipes, 0), 0)
        for name in own:
            if not territory.ways(name):
                needs = " and ".join(recipes[name].needs.values())
                raise InputError(f"{name} would never be done: no room of {home.name} has {needs}")


def _distance(first: HomeObject, second: HomeObject) -> float:
    return abs(complex(*first.centre[::2]) - complex(*second.centre[::2]))
