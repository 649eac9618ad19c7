"""Reading a day as language models write it, with their markdown, prose and slips.

Monday:
07:12 - 07:15, bedroom: wake_up              an activity
07:12 - 07:13, bedroom                       a block of its steps
Step 4: [put] <pillow> <bed> (7:13 - 7:13)   a step
"""

import re

from dwellsim._base.clock import DAY, HOUR, MINUTE, SECOND, WEEKDAYS
from dwellsim._base.errors import InputError
from dwellsim.behaviour.llm.grounding.draft import Draft, DraftActivity, DraftStep
from dwellsim.behaviour.llm.grounding.sentences import read_sentence, starts_with_verb
from dwellsim.engine.text import MOST_DAYS, read_title, split_lines

MAX_NAME = 80
_SLIP = 4 * HOUR  # A start time that goes back by more than this is on the next day.

# Wider than a script's: models also write 7h30, 19:30 pm, 00:30 am and 7:60.
_MINUTES = r"[:.h](\d\d)(?::(\d\d)(?:\.\d+)?)?|(?=\s*[ap]\.?m\b)"
_TIME = rf"(\d\d?)(?:{_MINUTES})(?:\s*([ap])\.?m\b\.?)?"
_SPAN = re.compile(rf"(?<![\d:]){_TIME}(?:\s*(?:[-\u2010-\u2015~]+|to)\s*{_TIME})?(?!\d)", re.I)
_VERB = re.compile(r"\[\s*([^\W\d][^\[\]]*)\]")
_NAME = re.compile(r"<([^<>]*)>(?:\s*\((?:\d+\.)?(\d{1,9})\))?")
_NUMBERED = re.compile(r"step\s*\d+\s*[:.)-]?\s*", re.I)
_MARKUP = re.compile(r"[*`\\\"]+|^[\s#>\u2022+-]+|[\s,;]+$")
_WEEKDAY = re.compile(rf"(?:day\s*\d*\W*)?({'|'.join(WEEKDAYS)})\b", re.I)
_DAY = re.compile(r"day ?(\d{1,6}) ?:?", re.I)
_INTENDED = re.compile(r"#\s*intended\b", re.I)
_NOTE = re.compile(r"\(([^\W\d][^()]*)\)")  # A room, or after it the labels.
_TASK = re.compile(r"(?:task|goal|activity) ?: ?(.+)", re.I)
_HEADING = re.compile(r"((?:\w+ ){0,3}\w+):")

Span = tuple[int, int | None]


def is_day_file(text: str) -> bool:
    """Whether it has the form that models are asked for: "Step 1" under a timed heading."""
    beginnings = (r"step ?\d", r"\d{1,2}[:.]\d\d")
    return all(re.search(rf"^[^\w\n]{{0,20}}{start}", text, re.I | re.M) for start in beginnings)


def opening_weekday(text: str) -> int | None:
    """The weekday of a heading above the first step, from 0 for Monday."""
    heading = re.search(rf"^ *({'|'.join(WEEKDAYS)}) ?:? *$", text.partition("[")[0], re.I | re.M)
    return WEEKDAYS.index(heading[1].lower()) if heading else None


def read_draft(text: str, source: str | None = None) -> Draft:
    reader = _read(text, source, in_sentences=False)
    if not reader.draft.steps and any(starts_with_verb(line) for _, line in reader.draft.ignored):
        # Then its lines are not prose around the steps, but the steps.
        reader = _read(text, source, in_sentences=True)
    if not reader.draft.steps:
        raise InputError("holds no steps such as: [walk] <fridge> (07:12 - 07:13)", source)
    reader.draft.activities = [a for a in reader.draft.activities if a.steps or a.start is not None]
    return reader.draft


def _read(text: str, source: str | None, in_sentences: bool) -> "_Reader":
    reader, lines = _Reader(in_sentences), split_lines(text, source)
    is_program = not in_sentences and not is_day_file(text) and re.search(r"(?m)^\[\w+\]", text)
    title, first = read_title(lines) if is_program else (None, 0)
    if title:
        reader.draft.activities.append(DraftActivity(1, title))
    for number, raw in enumerate(lines[first:], first + 1):
        try:
            reader.read(number, raw)
        except ValueError as error:
            raise InputError(str(error), source, number) from None
        if reader.earliest > MOST_DAYS * DAY:
            raise InputError(f"runs past the limit of {MOST_DAYS:,} days", source, number)
    return reader


class _Reader:
    def __init__(self, in_sentences: bool) -> None:
        self.draft, self._in_sentences = Draft(), in_sentences
        self._room: str | None = None
        self._block: Span | None = None  # Times for steps that have none of their own.
        self.earliest = 0  # For the next activity.
        self._midnight = 0
        self._day: int | None = None  # The weekday or the number in the last day heading.

    def read(self, number: int, raw: str) -> None:
        line = "".join(filter(str.isprintable, " ".join(raw.split())))
        line = _MARKUP.sub("", line)
        if raw.lstrip().startswith("#") and not re.match(r"\d|step|\w+day\b", line, re.I):
            return  # A comment, and not a heading in markdown.
        span = _SPAN.search(_NAME.sub(lambda name: " " * len(name[0]), line))  # An id is no time.
        numbered = _NUMBERED.match(line)
        if re.search(r"<char0*[1-9]\d*>", line):
            raise ValueError("only one resident's routine can be repaired")
        if verb := _VERB.search(line):
            self._step(number, verb[1], line[verb.end() :], span)
        elif numbered and re.search(r"[^\W\d]", line[numbered.end() :]):
            self._sentence(number, line[numbered.end() :], span)
        elif task := _TASK.fullmatch(line):
            self.draft.activities.append(DraftActivity(number, task[1][:MAX_NAME]))
        elif span and not re.search(r"[^\W\d]", line[: span.start()]):
            self._header(number, span, line[span.end() :])
        elif span and span[5] and len(line[: span.start()].split()) <= 4 and line.endswith(")"):
            # As in a schedule: "wake_up (07:12 - 07:15) (at home)".
            room = _NOTE.search(line, span.end())
            self._header(number, span, f"{room[1] if room else ''}: {line[: span.start()]}")
        elif not span and len(line.split()) <= 6 and (weekday := _WEEKDAY.match(line)):
            self._begin_day(WEEKDAYS.index(weekday[1].lower()), is_weekday=True)
        elif day := _DAY.fullmatch(line):
            self._begin_day(int(day[1]), is_weekday=False)
        elif (heading := _HEADING.fullmatch(line)) and self._block is None:
            self.draft.activities.append(DraftActivity(number, heading[1][:MAX_NAME]))
        elif self._in_sentences and re.search(r"[^\W\d]", line) and not line.endswith(":"):
            self._sentence(number, line, span)
        elif re.search(r"\w", line):
            self.draft.ignored.append((number, f"{line[:60]!r}, which is no step or heading"))

    def _begin_day(self, day: int, is_weekday: bool) -> None:
        if not any(a.steps or a.start is not None for a in self.draft.activities[-2:]):
            if self.draft.weekday is not None and not is_weekday:
                return
            self.draft.weekday = day if is_weekday else None
        elif self._day is None or is_weekday != (self.draft.weekday is not None):
            return  # It cannot be counted from the first, so the times alone tell the days.
        elif days := (day - self._day) % 7 if is_weekday else max(day - self._day, 0):
            self.earliest = self._midnight = self._midnight + days * DAY
        self._day = day

    def _header(self, number: int, span: re.Match[str], rest: str) -> None:
        room, _, name = (part.strip(" ,;|()[]<>-\u2013") for part in rest.partition(":"))
        self._room, self._block = room[:MAX_NAME] or None, _times(span)
        current = self.draft.activities[-1] if self.draft.activities else None
        if name or current is None or current.name is None or current.start is None:
            start, end = self._block
            start = self.earliest + (start - self.earliest) % DAY
            end = None if end is None else start + _length(start, end)
            self.earliest = max(start - _SLIP, self._midnight)
            activity = DraftActivity(number, name[:MAX_NAME] or None, start, end, self._room)
            self.draft.activities.append(activity)

    def _sentence(self, number: int, text: str, span: re.Match[str] | None) -> None:
        """A step whose verb has no brackets."""
        words, rest = re.split(r"(?=[<(#])|$", text, maxsplit=1)
        if rest.startswith("<"):
            self._step(number, words, rest, span)
            return
        for verb, names in read_sentence(_SPAN.sub("", words)):
            self._step(number, verb, "".join(f"<{name}>" for name in names) + rest, span)

    def _step(self, number: int, verb: str, rest: str, span: re.Match[str] | None) -> None:
        intended, rest = bool(_INTENDED.search(rest)), rest.partition("#")[0]
        named = [(name.strip(), id) for name, id in _NAME.findall(rest)]
        if not named and (bare := re.match(r"[^(\d]*[^\W\d]", rest)):
            named = [(name, "") for name in re.split(r" (?:on|onto|in|into) ", bare[0].strip())]
        room, label, *_ = [*_NOTE.findall(rest, rest.rfind(">") + 1), None, None]
        current = self.draft.activities[-1] if self.draft.activities else None
        if room and not (current and current.start is not None):  # Else a heading has named it.
            self._room = room[:MAX_NAME]
        label = label and label.partition(",")[0][:MAX_NAME]
        if current is None or (label and current.start is None and label != current.name):
            self.draft.activities.append(DraftActivity(number, label, room=self._room))
        activity = self.draft.activities[-1]
        start, end = self._block[0] if self._block else None, None
        try:
            start, end = _times(span) if span else (start, end)
        except ValueError as error:
            self.draft.ignored.append((number, f"the step's time, as {error}"))
        if start is not None:
            length = None if end is None else _length(start, end)
            start = self._place(start, activity)
            end = None if length is None else start + length
        activity.steps.append(
            DraftStep(
                number,
                verb.strip()[:MAX_NAME],
                tuple(name[:MAX_NAME] for name, _ in named),
                start,
                end,
                self._room,
                tuple(int(id) if id else None for _, id in named),
                intended,
            )
        )

    def _place(self, time: int, activity: DraftActivity) -> int:
        if activity.start is None:
            time = self.earliest + (time - self.earliest) % DAY
            self.earliest = max(time - _SLIP, self._midnight)
            return time
        start, end = activity.start, activity.end or activity.start
        # Within an evening's activity, a model's "7:13" is 19:13.
        readings = [_nearest_time(time + shift, start, end) for shift in (0, 12 * HOUR)]
        if start <= readings[1] <= end and not start <= readings[0] <= end:
            return readings[1]
        return readings[0] if activity.end else _nearest_time(time, start, start + DAY - 2 * _SLIP)


def _nearest_time(time_of_day: int, start: int, end: int) -> int:
    """The moment with this time of day that lies in the span, or closest to it."""
    after = start + (time_of_day - start) % DAY
    return after if after - end <= start - (after - DAY) else after - DAY


def _length(start: int, end: int) -> int:
    """An end that is a little early is a slip. One that is much earlier is on the next day."""
    length = (end - start) % DAY
    return 0 if length > DAY - _SLIP else length


def _times(span: re.Match[str]) -> Span:
    first, second = span.groups()[:4], span.groups()[4:]
    if not second[0]:
        return _time_of_day(*first), None
    start, end = _time_of_day(*first), _time_of_day(*second)
    if second[3] and not first[3]:  # "7:15 - 7:30 pm"
        start = min(start, (start + 12 * HOUR) % DAY, key=lambda time: (end - time) % DAY)
    return start, end


def _time_of_day(hour: str, minute: str | None, second: str | None, half: str | None) -> int:
    minute = minute or "00"
    if int(hour) > 24 or int(minute) > 60 or int(second or 0) > 59:
        raise ValueError(f"{hour}:{minute} is not a time of day")
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half and int(hour) <= 12 else int(hour)
    return (hours * HOUR + int(minute) * MINUTE + int(second or 0) * SECOND) % DAY
