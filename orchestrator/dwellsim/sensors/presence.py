"""Sensors that notice a body, moving or not: mmWave radar, and short-range distance sensors."""

from dataclasses import replace

import numpy as np

from dwellsim._base.compiled import Array, kernel
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import Trace
from dwellsim.home.model import STOREY_HEIGHT, Home
from dwellsim.sensors.model import Model
from dwellsim.sensors.views import build_views, crossing


class Presence(Model):
    """It sees its own room, and others through doorways that have no door."""

    def __init__(self, home: Home, number: int, seed: int) -> None:
        super().__init__(home, number, seed)
        views = build_views(replace(home, sensors=(replace(self.sensor, kind="motion"),))).views
        can_shut = np.array([thing.kind != "doorjamb" for thing in home.objects] + [False])
        self._views = views.compress(
            ~can_shut[views["first_door"]] & ~can_shut[views["second_door"]]
        )

    def feed(self, trace: Trace) -> Array:
        spans = trace.spans.compress(np.isin(trace.spans["room"], self._views["room"]))
        starts, ends = np.full(len(spans), NONE), np.full(len(spans), NONE)
        _times_in_view(spans, self._views, starts, ends)
        is_seen = starts != NONE
        return self.active(starts[is_seen], ends[is_seen], spans.compress(is_seen))


@kernel
def _times_in_view(spans: Array, views: Array, starts: Array, ends: Array) -> None:
    for row in range(len(spans)):
        span = spans[row]
        x0, z0 = np.float64(span.x0), np.float64(span.z0)
        x1, z1 = np.float64(span.x1), np.float64(span.z1)
        first, last = 1.0, 0.0
        for index in range(len(views)):
            view = views[index]
            if view.room == span.room and abs(span.y0 - view.floor) < STOREY_HEIGHT / 2:
                enters, leaves = crossing(views, index, x0, z0, x1, z1)
                if enters < leaves:
                    first, last = min(first, enters), max(last, leaves)
        length = span.end - span.start
        if first < last and length > 0:
            starts[row] = span.start + int(first * length)
            ends[row] = span.start + int(last * length)
