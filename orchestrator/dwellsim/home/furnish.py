"""Placing groups of furniture in a room, so that doorways and each group stay within reach."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.home.catalogue import Group, Piece, catalogue
from dwellsim.home.floor import Floor, is_obstacle
from dwellsim.home.model import Doorway, HomeObject, Point, Rect, Room, direction

_DOOR_CLEARANCE = 0.7
_SPACING = 0.1  # Between the positions that are tried.
_TRIES = 6  # Of the best positions, until one cuts nothing off.
_HEADINGS = (0, 90, 180, 270)
_FRONTS = np.array([direction(heading) for heading in _HEADINGS])


@dataclass(frozen=True)
class Pose:
    """The middle of a group's back edge, and the heading of its front."""

    x: float
    z: float
    heading: float

    def point(self, along: float, out: float) -> tuple[float, float]:
        east, north = direction(self.heading)
        return self.x + along * north + out * east, self.z - along * east + out * north


class Furnisher:
    def __init__(
        self, room: Room, doorways: Sequence[Doorway], ids: Iterator[int], random: Random
    ) -> None:
        self.room = room
        self.objects: list[HomeObject] = []
        self._doorways = [doorway for doorway in doorways if room.name in doorway.rooms]
        self._ids, self._random = ids, random
        self._taken: list[Rect] = []
        self._kept_clear = [self._threshold(doorway) for doorway in self._doorways]
        self._obstacles: list[Rect] = []

    def fill(self) -> None:
        """Add what this kind of room usually has, as far as it fits."""
        for entry in catalogue().rooms[self.room.kind].gets:
            choices, _, chance = entry.partition(" ")
            if self._random.random() < float(chance or 1):
                self.add(self._random.choice(choices.split("|")))

    def has(self, kind: str) -> bool:
        return any(thing.kind == kind for thing in self.objects)

    def add(self, name: str) -> bool:
        """Find a place for a group, or for a smaller one like it. False if there is none."""
        group = catalogue().group(name)
        if name not in catalogue().groups and _is_small(name) and self._put_on_surface(name):
            return True
        for pose, footprint, clearance in self._best_places(name):
            pieces = self._pieces(group, pose)
            obstacles = [piece.footprint for piece in pieces if is_obstacle(piece, self.room)]
            floor = Floor(self.room.bounds, self._obstacles + obstacles)
            if all(floor.reaches(area) for area in [*self._kept_clear, clearance]):
                self._keep(group, pieces, footprint)
                self._kept_clear.append(clearance)
                return True
        return group.smaller is not None and self.add(group.smaller)

    def add_at(self, name: str, x: float, z: float, heading: float) -> None:
        """Put a group with its first piece centred on a point."""
        group = catalogue().group(name)
        along, out = _position(group.pieces[0])
        pieces = self._pieces(group, Pose(*Pose(x, z, heading).point(-along, -out), heading))
        self._keep(group, pieces, *(piece.footprint for piece in pieces))

    def add_light_switch(self) -> None:
        """Beside a doorway, or in a corner where the doorways take whole walls."""
        bounds, poses = self.room.bounds, []
        for doorway in self._doorways:
            inward = (doorway.heading + 180 * (self.room.name == doorway.rooms[0])) % 360
            middle = Pose(doorway.x, doorway.z, inward)
            beside = (middle.point(side * (doorway.width / 2 + 0.12), 0) for side in (1, -1))
            poses += [Pose(x, z, inward) for x, z in beside if bounds.grown(0.02).contains(x, z)]
        runs_north = bounds.depth > bounds.width
        poses.append(
            Pose(bounds.x0 + 0.3 * (not runs_north), bounds.z0 + 0.3 * runs_north, 90 * runs_north)
        )
        self.objects += self._pieces(catalogue().group("lightswitch"), poses[0])

    def _threshold(self, doorway: Doorway) -> Rect:
        x, z = doorway.beside(self.room.name, _DOOR_CLEARANCE / 2)
        extent = (doorway.width, _DOOR_CLEARANCE)
        return Rect.around(x, z, *(extent[::-1] if doorway.heading % 180 else extent))

    def _best_places(self, name: str) -> Iterator[tuple[Pose, Rect, Rect]]:
        group = catalogue().group(name)
        left, right, depth = _extent(name)
        backs, sides = self._candidates(right - left, depth, group)
        fronts = _FRONTS[sides]
        across = np.abs(fronts[:, ::-1]) * (right - left) / 2
        footprints = _boxes(backs + fronts * depth / 2, across + np.abs(fronts) * depth / 2)
        clearances = _boxes(
            backs + fronts * (depth + group.clear / 2), across + np.abs(fronts) * group.clear / 2
        )
        if group.free:
            clearances = footprints + np.array([-1, -1, 1, 1]) * group.clear
        fits = _within(footprints, self.room.bounds) & _within(clearances, self.room.bounds)
        fits &= _apart(footprints, self._taken + self._kept_clear) & _apart(clearances, self._taken)
        options = np.flatnonzero(fits)
        if not len(options):
            return
        cost = self._cost(group, footprints[options], sides[options])
        for option in options[cost.argsort(kind="stable")[:_TRIES]]:
            x, z = backs[option].tolist()
            pose = Pose(x, z, _HEADINGS[sides[option]])
            yield (
                Pose(*pose.point(-(left + right) / 2, 0), pose.heading),
                Rect(*footprints[option].tolist()),
                Rect(*clearances[option].tolist()),
            )

    def _candidates(self, width: float, depth: float, group: Group) -> tuple[Array, Array]:
        """Points for the middle of the back edge, and the number of the heading at each."""
        x0, z0, x1, z1 = self.room.bounds
        if group.free:
            spots = [
                (x + dx, z + dz, side)
                for side in (0, 1)
                for x, z in [np.array(self.room.bounds.centre) - _FRONTS[side] * depth / 2]
                for dx in (0, -0.4, 0.4, -0.9, 0.9)
                for dz in (0, -0.4, 0.4, -0.9, 0.9)
            ]
        else:
            xs, zs = (
                _stops(low + width / 2, high - width / 2) for low, high in [(x0, x1), (z0, z1)]
            )
            spots = [(x, z, side) for z, side in [(z0, 0), (z1, 2)] for x in xs]
            spots += [(x, z, side) for x, side in [(x0, 1), (x1, 3)] for z in zs]
        table = np.array(spots).reshape(-1, 3)
        return table[:, :2], table[:, 2].astype(int)

    def _cost(self, group: Group, footprints: Array, sides: Array) -> Array:
        fronts = _FRONTS[sides]
        centres = (footprints[:, :2] + footprints[:, 2:]) / 2
        wall_gaps = np.abs(footprints - self.room.bounds)
        from_corner = np.minimum(wall_gaps[:, :2], wall_gaps[:, 2:]).sum(axis=1)
        cost: Array = np.array([self._random.random() for _ in _HEADINGS])[sides]
        if group.looks_across:  # It wants a clear wall opposite, for a television.
            ahead = _boxes(centres + fronts * 10, np.abs(fronts) * 10 + 0.45)
            cost = cost + 3 * ~_apart(ahead, self._kept_clear + self._taken)
        other = next((o for o in self.objects if o.kind in (group.near, group.facing)), None)
        if other is None:
            from_middle = np.hypot(*(centres - self.room.bounds.centre).T)
            return np.asarray(cost + (2 * from_corner if group.corner else 0.6 * from_middle))
        offsets = centres - other.centre[::2]
        if group.near:
            return np.asarray(0.1 * cost + np.hypot(*offsets.T))
        east, north = direction(other.facing or 0)
        return np.asarray(3 * (fronts @ (east, north)) + np.abs(offsets @ (north, -east)))

    def _pieces(self, group: Group, pose: Pose) -> list[HomeObject]:
        pieces = []
        for piece in group.pieces:
            kind = catalogue().kinds[piece.kind]
            heading = (pose.heading + piece.turn) % 360
            size = _turned(piece.size or kind.size, heading)
            x, z = pose.point(*_position(piece))
            y = self.room.floor_height(x, z) + kind.lift + size[1] / 2
            centre = (round(x, 3), round(y, 3), round(z, 3))
            name = self.room.name
            pieces.append(
                HomeObject(
                    next(self._ids), piece.kind, name, centre, size, kind.properties, (), heading
                )
            )
        return pieces

    def _keep(self, group: Group, pieces: list[HomeObject], *taken: Rect) -> None:
        self._taken += taken
        for piece, placed in zip(group.pieces, pieces, strict=True):
            self.objects.append(placed)
            if is_obstacle(placed, self.room):
                self._obstacles.append(placed.footprint)
            for number, kind in enumerate(piece.has):
                # The first goes in the middle, and the rest to either side in turn.
                along = (-1) ** number * ((number + 1) // 2) / (len(piece.has) + 1)
                self._add_item(kind, placed, along, inside=False)
            for kind in piece.holds:
                self._add_item(kind, placed, 0.0, inside=True)

    def _put_on_surface(self, kind: str) -> bool:
        tops = (
            "kitchencounter",
            "desk",
            "kitchentable",
            "cabinet",
            "bathroomcounter",
            "nightstand",
        )
        surface = next((thing for thing in self.objects if thing.kind in tops), None)
        if surface:
            self._add_item(kind, surface, self._random.uniform(-0.3, 0.3), inside=False)
        return surface is not None

    def _add_item(self, name: str, holder: HomeObject, along: float, inside: bool) -> None:
        kind, heading = catalogue().kinds[name], holder.facing or 0
        size = _turned(kind.size, heading)
        width = _turned(holder.size, heading)[0]
        x, z = Pose(holder.centre[0], holder.centre[2], heading).point(along * width, 0)
        y = holder.centre[1] + (0 if inside else (holder.size[1] + size[1]) / 2)
        self.objects.append(
            HomeObject(
                next(self._ids),
                name,
                self.room.name,
                (round(x, 3), round(y, 3), round(z, 3)),
                size,
                kind.properties,
                facing=holder.facing,
                holder=holder.id,
                inside=inside,
            )
        )


def _is_small(kind: str) -> bool:
    entry = catalogue().kinds[kind]
    return entry.size[1] < 0.42 and not entry.lift


def _turned(size: Point, heading: float) -> Point:
    return (size[2], size[1], size[0]) if heading % 180 else size


def _position(piece: Piece) -> tuple[float, float]:
    return piece.at or (0.0, (piece.size or catalogue().kinds[piece.kind].size)[2] / 2)


@cache
def _extent(name: str) -> tuple[float, float, float]:
    """How far a group reaches to the left, to the right and out from the wall."""
    group = catalogue().group(name)
    boxes = [
        Rect.around(*_position(p), *_turned(p.size or catalogue().kinds[p.kind].size, p.turn)[::2])
        for p in group.pieces
    ]
    left = min(-group.width / 2, *(box.x0 for box in boxes))
    right = max(group.width / 2, *(box.x1 for box in boxes))
    return left, right, max(box.z1 for box in boxes)


def _stops(low: float, high: float) -> list[float]:
    if high < low - 1e-6:
        return []
    return [low + _SPACING * step for step in range(int((high - low) / _SPACING) + 1)] + [high]


def _boxes(centres: Array, halves: Array) -> Array:
    return np.concatenate([centres - halves, centres + halves], axis=1)


def _within(boxes: Array, bounds: Rect) -> Array:
    return np.asarray(((boxes - bounds) * (1, 1, -1, -1) > -1e-6).all(axis=1))


def _apart(boxes: Array, others: list[Rect]) -> Array:
    """Which of `boxes` overlap none of `others`."""
    x0, z0, x1, z1 = (np.array(others).reshape(-1, 4) + np.array([1, 1, -1, -1]) * 1e-6).T[
        :, :, None
    ]
    left, low, right, high = boxes.T
    return np.asarray(~((left < x1) & (right > x0) & (low < z1) & (high > z0)).any(axis=0))
