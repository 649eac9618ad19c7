"""A cat or a small dog. It is simulated by itself, so it can be added to a stored trace."""

from dwellsim._base.clock import DAY, SECOND
from dwellsim._base.compiled import Array, joined
from dwellsim._base.randomness import key, stream
from dwellsim.engine.driver import Driver
from dwellsim.engine.script import NONE, Script, Step, Verb
from dwellsim.home.model import PRIVATE_ROOMS, Home
from dwellsim.sensors.events import PET_BODY

_PACE, _SNIFFING, _ASLEEP = 0.8, 0.3, 0.001
_ACTIVITIES = ("roam", "rest")


class Roaming:
    """It sleeps, and so many times a day it visits a few pieces of furniture."""

    def __init__(self, home: Home, per_day: tuple[float, ...], seed: int) -> None:
        """Each day draws one of `per_day`."""
        self._per_day, self._random = per_day, stream(seed, "pet")
        rooms = [room for room in home.rooms if room.kind not in PRIVATE_ROOMS]
        spots = [thing.id for room in rooms for thing in home.furniture[room.name]]
        self._spots = [home.object_index[id] for id in spots or [home.front_door.object]]
        self._driver = Driver(home, [_PACE], self._spots[:1], key(seed, "pet"))

    def until(self, time: int) -> tuple[Array, list[tuple[int, int]]]:
        """Its next spans, and when it roamed. It lives whole days, however the trace is cut."""
        spans, roams = [self._driver.world.spans[:0]], []
        while self._driver.now < time:
            trace = self._driver.run(self._day(self._driver.now), self._driver.now + DAY)
            is_roam = trace.activities["activity"] == trace.activity_names.index("roam")
            roams += trace.activities[is_roam][["start", "end"]].tolist()
            spans.append(trace.spans)
        rows = joined(*spans)
        rows["resident"], rows["step"], rows["activity"] = PET_BODY, NONE, NONE
        return rows, roams

    def _day(self, midnight: int) -> Script:
        random, time = self._random, float(midnight)
        per_day = random.choice(self._per_day) if len(self._per_day) > 1 else self._per_day[0]
        steps = [Step(Verb.STAY, exertion=_ASLEEP)]
        while per_day and (time := time + random.expovariate(per_day / DAY)) < midnight + DAY:
            for visit, spot in enumerate(random.choices(self._spots, k=random.randint(2, 5))):
                stay, begins = random.randint(3 * SECOND, 40 * SECOND), NONE if visit else 0
                walk = Step(Verb.WALK, spot, start=int(time), duration=stay, exertion=_SNIFFING)
                steps.append(walk._replace(begins=begins))
            steps.append(Step(Verb.STAY, exertion=_ASLEEP, begins=1))
        return Script.of(steps, _ACTIVITIES, strict=False)
