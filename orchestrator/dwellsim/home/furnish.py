"""Placing groups of furniture in a room, so that doorways and each group stay within reach."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from dwellsim.home.catalogue import Group, Piece, catalogue
from dwellsim.home.floor import Floor
from dwellsim.home.model import Doorway, HomeObject, Point, Rect, Room, direction, is_obstacle
from dwellsim.home.positions import CORNER, FACING, MIDDLE, NEAR, SIDES, Request, find_positions

_DOOR_CLEARANCE = 0.7
_TRIES = 6  # Of the best positions, until one cuts nothing off.
# How much the choice of wall is left to chance.
_WALL_WEIGHTS = {MIDDLE: 1.0, CORNER: 1.0, NEAR: 0.1, FACING: 0.0}


class Pose(NamedTuple):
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
        self._first: dict[str, HomeObject] = {}  # Of each kind.
        x0, z0, x1, z1 = map(float, room.bounds)
        self._bounds = (x0, z0, x1, z1)
        # These hold the edges of one box after another, which is quick to hand to a kernel.
        self._taken: list[float] = []
        self._obstacles: list[float] = []
        self._kept_clear = [edge for way in self._doorways for edge in self._threshold(way)]

    def fill(self, entries: Sequence[str]) -> None:
        """Add what fits of a list such as a room's `gets` in furniture.yaml."""
        for entry in entries:
            choices, _, chance = entry.partition(" ")
            if self._random.random() < float(chance or 1):
                self.add(self._random.choice(choices.split("|")))

    def has(self, kind: str) -> bool:
        return kind in self._first

    def add(self, name: str) -> bool:
        """Find a place for a group, or for a smaller one like it. False if there is none."""
        group = catalogue().group(name)
        if name not in catalogue().groups and _is_small(name) and self._put_on_surface(name):
            return True
        for pose, footprint, clearance in self._best_places(name):
            pieces = self._pieces(group, pose)
            obstacles = self._obstacles + self._edges(pieces)
            if Floor(self._bounds, obstacles).reaches(self._kept_clear + clearance):
                self._keep(group, pieces, footprint, obstacles)
                self._kept_clear += clearance
                return True
        return group.smaller is not None and self.add(group.smaller)

    def add_at(self, name: str, x: float, z: float, heading: float) -> None:
        """Put a group with its first piece centred on a point."""
        group = catalogue().group(name)
        along, out = _position(group.pieces[0])
        pieces = self._pieces(group, Pose(*Pose(x, z, heading).point(-along, -out), heading))
        taken = [edge for piece in pieces for edge in piece.footprint]
        self._keep(group, pieces, taken, self._obstacles + self._edges(pieces))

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
        self._append(*self._pieces(catalogue().group("lightswitch"), poses[0]))

    def _threshold(self, doorway: Doorway) -> Rect:
        x, z = doorway.beside(self.room.name, _DOOR_CLEARANCE / 2)
        extent = (doorway.width, _DOOR_CLEARANCE)
        return Rect.around(x, z, *(extent[::-1] if doorway.heading % 180 else extent))

    def _best_places(self, name: str) -> Iterator[tuple[Pose, list[float], list[float]]]:
        """Each with its footprint, and the space in front of it that must stay clear."""
        group, (left, right, depth) = catalogue().group(name), _extent(name)
        wants, x, z, facing = CORNER if group.corner else MIDDLE, 0.0, 0.0, 0.0
        if other := self._first.get(group.near or group.facing or ""):
            wants, (x, _, z), facing = (
                NEAR if group.near else FACING,
                other.centre,
                other.facing or 0,
            )
        request = Request(
            right - left, depth, group.clear, group.free, wants, x, z, *direction(facing)
        )
        options = find_positions(self._bounds, request, self._taken, self._kept_clear)
        if not len(options):
            return
        by_wall = np.array([self._random.random() for _ in SIDES])[options["side"]]
        if group.looks_across:  # It wants a clear wall opposite, for a television.
            by_wall += 3 * options["is_view_blocked"]
        cost = _WALL_WEIGHTS[wants] * by_wall + options["cost"]
        for _ in range(min(_TRIES, len(options))):
            cost[option := int(cost.argmin())] = np.inf
            x, z, side, footprint, clearance, _, _ = options.item(option)
            back = Pose(x, z, SIDES[side]).point(-(left + right) / 2, 0)
            yield Pose(*back, SIDES[side]), footprint.tolist(), clearance.tolist()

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

    def _edges(self, pieces: list[HomeObject]) -> list[float]:
        return [edge for p in pieces if is_obstacle(p, self.room) for edge in p.footprint]

    def _append(self, thing: HomeObject) -> None:
        self.objects.append(thing)
        self._first.setdefault(thing.kind, thing)

    def _keep(
        self, group: Group, pieces: list[HomeObject], taken: list[float], obstacles: list[float]
    ) -> None:
        self._taken += taken
        self._obstacles = obstacles
        for piece, placed in zip(group.pieces, pieces, strict=True):
            self._append(placed)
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
        self._append(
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
