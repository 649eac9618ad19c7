"""LAHAR: a language model tells the residents' actions apart, then reasons out their activities."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple, Self

import pandas as pd
from pydantic import BaseModel, Field, create_model

from dwellsim._base.clock import DAY_SECONDS, SECOND, time_of_day
from dwellsim._base.errors import InputError, unknown
from dwellsim.behaviour.llm.client import Llm
from dwellsim.behaviour.llm.errors import BadReplyError
from dwellsim.behaviour.llm.schemas import one_of
from dwellsim.har.base import Model
from dwellsim.har.description import Description
from dwellsim.har.lahar.context import context_of
from dwellsim.har.lahar.pairs import event_pairs
from dwellsim.har.periods import Period, named, observe
from dwellsim.har.timeline_scores import UNANSWERED
from dwellsim.home.model import Home
from dwellsim.recording import Recording
from dwellsim.recording.timeline import Timeline, without_overlaps

PAIRS_A_CHUNK, ACTIONS_A_CHUNK = 20, 15
_SLACK = 1800  # Seconds by which an activity may reach beyond the actions that show it.
_TOKENS_AN_ITEM = 120
# Servers with structured output keep to the length, and a longer text from another does no harm.
_Brief = Annotated[str, Field(json_schema_extra={"maxLength": 120})]


class _Action(NamedTuple):
    start: int
    end: int
    location: str
    text: str


class _Span(NamedTuple):
    activity: str
    start: int
    end: int
    reason: str


class LaharRecognizer(Model[Recording, Timeline]):
    def __init__(self, description: Description, llm: Llm) -> None:
        if description.home is None:
            raise InputError("--method lahar needs --home, to describe the home to the model")
        self._description, self._home, self._llm = description, description.home, llm

    def fit(self, recording: Recording, labels: Timeline | None = None) -> Self:
        if labels is not None:
            raise InputError("--method lahar cannot learn from labels")
        return self

    def predict(self, recording: Recording) -> Timeline:
        return self.predict_periods(observe(recording, self._description.sensors)[0])

    def predict_periods(self, periods: Sequence[Period]) -> Timeline:
        readings = [
            _Reading(period, self._description, self._home, self._llm) for period in periods
        ]
        rows = [row for own in self._llm.map(_Reading.spans, readings) for row in own]
        spans = pd.DataFrame(rows, columns=["episode", "resident", *_Span._fields])
        return named(spans, self._description.names)


class _Reading:
    """Both stages for one period. Each chunk needs the answer to the one before."""

    def __init__(self, period: Period, description: Description, home: Home, llm: Llm) -> None:
        self._within, self._description, self._home, self._llm = period, description, home, llm
        numbers = period.at_home or range(len(description.names))
        self._residents = {description.names[n]: n for n in numbers if n < len(description.names)}
        company = "Only these are" if period.at_home else "Any of these may be"
        self._context = context_of(description, home)
        self._context["residents"] = f"{company} at home: {', '.join(self._residents)}"
        self._actions: dict[str, list[_Action]] = {name: [] for name in self._residents}
        self._undescribed: list[_Span] = []

    def spans(self) -> list[tuple[Any, ...]]:
        pairs = event_pairs(self._within.activations(), self._within.sensors)
        for first in range(0, len(pairs) if self._residents else 0, PAIRS_A_CHUNK):
            self._describe(pairs[first : first + PAIRS_A_CHUNK])
        rows = []
        for name, number in self._residents.items():
            actions = sorted(set(self._actions[name]))
            spans: list[_Span] = []
            for first in range(0, len(actions), ACTIONS_A_CHUNK):
                spans += self._reason(name, actions[first : first + ACTIONS_A_CHUNK], spans[-1:])
            table = without_overlaps(pd.DataFrame(spans + self._undescribed, columns=_Span._fields))
            rows += [(self._within.episode, number, *row) for row in table.itertuples(index=False)]
        return rows

    def _describe(self, pairs: pd.DataFrame) -> None:
        """Stage one: who did what, for a chunk of event pairs."""
        rooms = {sensor.name: sensor.room for sensor in self._home.sensors}
        listed = zip(pairs["sensor"], pairs["start"], pairs["end"], strict=True)
        events = [
            f"{number}. {self._period(start, end)}, {sensor} on and off, {rooms[sensor]}"
            for number, (sensor, start, end) in enumerate(listed, start=1)
        ]
        states = [
            f"- {name}: {self._line(max(own)) if own else 'not seen yet'}"
            for name, own in self._actions.items()
        ]
        shape = _list_of(
            "actions",
            len(pairs),
            events=(
                list[Annotated[int, Field(ge=1, le=len(pairs))]],
                Field(min_length=1, max_length=len(pairs)),
            ),
            last_states=(_Brief, ...),
            location=(one_of(self._home.room_index), ...),
            resident=(one_of(self._residents), ...),
            description=(_Brief, ...),
        )

        def check(answer: Any) -> None:
            for action in answer.actions:
                _choice("resident", action.resident, list(self._residents))

        values = {"events": "\n".join(events), "last_states": "\n".join(states)}
        try:
            answer = self._ask("lahar_actions", values, shape, check, len(pairs))
        except BadReplyError as error:
            start, end = pairs["start"].min(), pairs["end"].max()
            self._undescribed.append(_Span(UNANSWERED, start, end, error.cause))
            return
        for action in answer.actions:
            name = _choice("resident", action.resident, list(self._residents))
            own = pairs.iloc[[number - 1 for number in action.events]]
            period = int(own["start"].min()), int(own["end"].max())
            self._actions[name].append(_Action(*period, action.location, action.description))

    def _reason(self, name: str, actions: list[_Action], last: list[_Span]) -> list[_Span]:
        """Stage two: one resident's activities, for a chunk of their actions."""
        starts, ends = {action.start for action in actions}, {action.end for action in actions}
        start, end = min(starts), max(ends)
        shape = _list_of(
            "activities",
            len(actions),
            start=(one_of(map(self._clock, sorted(starts))), ...),
            end=(one_of(map(self._clock, sorted(ends))), ...),
            minutes=(float, ...),
            reasoning=(_Brief, ...),
            activity=(one_of(self._description.classes), ...),
        )

        def read(answer: Any) -> list[_Span]:
            return [self._span(item, start - _SLACK, end + _SLACK) for item in answer.activities]

        before = [f"{self._period(s.start, s.end)}, {s.activity}" for s in last]
        values = {
            "resident": name,
            "last_activity": "".join(before) or "none yet",
            "actions": "\n".join(f"- {self._line(action)}" for action in actions),
        }
        try:
            return read(self._ask("lahar_activities", values, shape, read, len(actions)))
        except BadReplyError as error:
            return [_Span(UNANSWERED, start, end, error.cause)]

    def _span(self, item: Any, earliest: int, latest: int) -> _Span:
        start, end = self._time(item.start), self._time(item.end)
        if end <= start:
            raise ValueError(f"the activity that starts at {item.start} must end after that")
        if start < max(earliest, self._within.start) or end > min(latest, self._within.end):
            raise ValueError(f"{item.start} to {item.end} lies outside the time of the actions")
        activity = _choice("activity", item.activity, self._description.classes)
        return _Span(activity, start, end, item.reasoning)

    def _ask(
        self, prompt: str, values: dict[str, str], shape: type[BaseModel], check: Any, items: int
    ) -> Any:
        return self._llm.ask(
            prompt,
            self._context | values,
            shape,
            check=check,
            max_tokens=_TOKENS_AN_ITEM * (items + 1),
            remember_failure=True,
        )

    def _line(self, action: _Action) -> str:
        return f"{self._period(action.start, action.end)}, {action.location}: {action.text}"

    def _period(self, start: int, end: int) -> str:
        return f"{self._clock(start)} to {self._clock(end)}"

    def _clock(self, time: int) -> str:
        day, second = (
            time // DAY_SECONDS - self._within.start // DAY_SECONDS + 1,
            time % DAY_SECONDS,
        )
        return f"D{day} {second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"

    def _time(self, text: str) -> int:
        match = re.fullmatch(r"\s*D(\d{1,5}) +(.+)", text, re.IGNORECASE)
        if not match:
            raise ValueError(f"{text[:30]!r} is not a time of the form D1 07:30:00")
        midnight = (self._within.start // DAY_SECONDS + int(match[1]) - 1) * DAY_SECONDS
        return midnight + time_of_day(match[2]) // SECOND


def _list_of(key: str, most: int, **fields: Any) -> type[BaseModel]:
    item = create_model("Item", **fields)
    items: Any = (list[item], Field(min_length=1, json_schema_extra={"maxItems": most}))  # type: ignore[valid-type]
    return create_model("Answer", **{key: items})


def _choice(what: str, text: str, choices: list[str]) -> str:
    for choice in choices:
        if choice.lower() == text.strip().lower():
            return choice
    raise ValueError(unknown(what, text, choices))
