"""Reading a written script exactly as it stands: VirtualHome's syntax, or AgentSense's timed form.

<char0> [putin] <milk> (330) <fridge> (306) | <char1> [standup]
[open] <fridge> (18:16 - 18:17) (kitchen)
[FIND] <remote_control> (1.1000) [0]
"""

import re
from collections.abc import Iterator

from dwellsim._base.clock import DAY, HOUR, WEEKDAYS, time_of_day
from dwellsim._base.errors import InputError
from dwellsim.engine.naming import Mention, NameResolver, verb_named
from dwellsim.engine.script import MOST_RESIDENTS, NONE, USAGE, Script, Step, Verb
from dwellsim.home.model import OUTSIDE, Home, plain

MAX_MEGABYTES = 20
MOST_LINES = 500_000
MOST_DAYS = 1000
LONGEST_LINE = 2000
MOST_ACTIVITY_NAMES = 10_000

_TIME = r"\d{1,2}(?:[:.]\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?| ?[ap]\.?m\.?)"
_TIMES = rf"(?P<start>{_TIME})(?: ?(?:[-\u2013\u2014]+|to) ?(?P<end>{_TIME}))?"
_MENTION = r"<([^<>]*)>(?: ?\( ?(\d{1,10})(?:\.(\d{1,10}))? ?\))?"
_ACTION = re.compile(
    r"(?:(?:step )?\d+ ?[:.)] ?|[-*] )?(?:<char(?P<char>\d{1,3})> ?)?\[(?P<verb>[^\]]*)\]"
    rf"(?P<mentions>(?: ?{_MENTION})*)(?: ?\[\d+\])?(?: ?\( ?{_TIMES} ?\))?"
    r"(?: ?\((?P<room>[^()]+)\)(?: ?\((?P<labels>[^()]*)\))?)?[,;.]?",
    re.I,
)
_STARTS_AS_STEP = re.compile(r"(?:(?:step )?\d+ ?[:.)] ?|[-*] )?[\[<]", re.I)
_BLOCK = re.compile(rf"{_TIMES} ?, ?(?P<room>[^:]+?)(?: ?: ?(?P<activity>.+))?", re.I)
_DAY_HEADING = re.compile(rf"(?:(?P<weekday>{'|'.join(WEEKDAYS)})|day ?(?P<day>\d{{1,6}})) ?:?")
_HEADING = re.compile(r"([^:\[\]<>]+):")
_BAR_OUTSIDE_BRACKETS = re.compile(r"\|(?![^(]*\))")
_NEXT_DAY = 6 * HOUR  # A time that is further back than this has passed midnight.


def parse_script(
    text: str, home: Home, source: str | None = None, resolver: NameResolver | None = None
) -> Script:
    lines = split_lines(text, source)
    title, first = read_title(lines)
    reader = _Reader(home, resolver or NameResolver(home), title)
    for number, line in enumerate(lines[first:], first + 1):
        try:
            reader.read(line, number)
        except ValueError as error:
            raise InputError(str(error), source, number) from None
        except InputError as error:
            raise InputError(error.cause, source, number) from None
    if not reader.steps:
        raise InputError("has no steps; one looks like [walk] <fridge>", source)
    for number in reader.empty_activities:
        raise InputError("this activity has no steps; to stay put, write [stay]", source, number)
    return Script.of(reader.steps, tuple(reader.activities), source=source, ends=reader.ends)


def read_program(text: str, source: str) -> tuple[str | None, list[tuple[Verb, list[str]]]]:
    """An untimed program's title, and each step's verb and names, for no home in particular."""
    lines = split_lines(text, source)
    title, first = read_title(lines)
    steps = []
    for number, line in enumerate(lines[first:], first + 1):
        try:
            for action in _actions(_tidied(line)):
                names = [name for name, *_ in re.findall(_MENTION, action["mentions"])]
                steps.append((verb_named(action["verb"], len(names)), names))
        except InputError as error:
            raise InputError(error.cause, source, number) from None
    return title, steps


def split_lines(text: str, source: str | None) -> list[str]:
    """The lines of a script or a day file, if they are within the limits."""
    if text.count("\n") > MOST_LINES:
        raise InputError(f"has more than the limit of {MOST_LINES:,} lines", source)
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            cause = f"is longer than the limit of {LONGEST_LINE:,} characters"
            raise InputError(cause, source, number)
    return lines


def read_title(lines: list[str]) -> tuple[str | None, int]:
    """A program's title as the name of an activity, and how many lines its heading takes.

    VirtualHome's programs open with a title, a description and blank lines, or some of these.
    """
    prose: list[str] = []
    first = 0
    for number, line in enumerate(text.strip() for text in lines):
        if not line or line.startswith("#"):
            first = first if line else number
            continue
        # A description may end in a colon or hold a time. It is told by the blank line after it.
        is_description = len(prose) == 1 and lines[number - 1].strip() == prose[0]
        is_description &= not "".join(lines[number + 1 : number + 3]).strip()
        is_heading = _DAY_HEADING.fullmatch(line.lower()) or re.search(r"[\[\]<>]|:$|\d:\d", line)
        if _STARTS_AS_STEP.match(line) or (is_heading and not is_description):
            first = number if len(prose) <= 2 else first
            break
        prose.append(line)
    title = re.sub(r"^(task|title) ?:", "", prose[0].lower()) if prose and first else ""
    return "_".join(re.findall(r"[^\W_]+", title))[:80] or None, first


class _Reader:
    def __init__(self, home: Home, resolver: NameResolver, title: str | None) -> None:
        self.steps: list[Step] = []
        self.activities: dict[str, int] = {}
        self.ends = 0
        self.empty_activities: list[int] = []  # The lines of their headings.
        self._heading_line = 0
        self._home, self._resolver = home, resolver
        self._activity = title
        self._begun: dict[int, str] = {}  # The activity that each resident is in.
        self._room: str | None = None
        self._day: int | None = None  # The number or weekday in the last day heading.
        self._counts_days = False  # Which of the two it is.
        self._midnight = 0  # Of the day under it.
        self._latest: dict[int, int] = {}
        self._block_start: str | None = None
        self._block_end: str | None = None

    def read(self, line: str, number: int) -> None:
        line = _tidied(line)
        if not line:
            return
        if block := _BLOCK.fullmatch(line):
            self._room, self._block_start = self._room_named(block["room"]), _start(block)
            self._block_end = block["end"]
            if block["activity"]:
                self._begin_activity(block["activity"], number)
        elif day := _DAY_HEADING.fullmatch(line.lower()):
            self._begin_day(day)
        elif heading := _HEADING.fullmatch(line):
            self._begin_activity(heading[1].strip(), number)
        else:
            for action in _actions(line):
                self._read_action(action, number)

    def _begin_activity(self, name: str, number: int) -> None:
        self._activity, self._begun, self._heading_line = name, {}, number
        self.empty_activities.append(number)

    def _room_named(self, name: str) -> str:
        return OUTSIDE if plain(name) == OUTSIDE else self._home.room(name).name

    def _begin_day(self, heading: re.Match[str]) -> None:
        day = int(heading["day"]) if heading["day"] else WEEKDAYS.index(heading["weekday"])
        if self._day is not None and self._counts_days != bool(heading["day"]):
            raise InputError("the days' headings should be all weekdays or all numbers")
        if self._day is not None:
            days = day - self._day if heading["day"] else (day - self._day - 1) % 7 + 1
            if days < 1:
                raise InputError(f"day {day} cannot follow day {self._day}")
            self._midnight += days * DAY
        elif self._latest:
            raise InputError("the timed steps above this heading need a day's heading too")
        self._day, self._latest, self._counts_days = day, {}, bool(heading["day"])

    def _read_action(self, action: re.Match[str], number: int) -> None:
        resident = int(action["char"] or 0)
        if resident >= MOST_RESIDENTS:
            raise InputError(f"characters run from <char0> to <char{MOST_RESIDENTS - 1}>")
        mentions = [
            Mention(name, *(int(digits) if digits else None for digits in numbers))
            for name, *numbers in re.findall(_MENTION, action["mentions"])
        ]
        room = self._room_named(action["room"]) if action["room"] else self._room
        step = self._resolver.step(resident, action["verb"], mentions, room)._replace(line=number)
        if written := _start(action) or self._block_start:
            latest = self._latest.get(resident, self._midnight)
            start = _next_time(written, latest - _NEXT_DAY)
            start += DAY * (start < self._midnight)
            end = _next_time(action["end"], start) if action["end"] else start
            if end - start > DAY - _NEXT_DAY:
                raise InputError(f"it ends at {action['end']}, before it starts at {written}")
            block_end = _next_time(self._block_end, start) if self._block_end else start
            # A first step may be late for a short block, whose end has then passed.
            block_end = block_end if block_end - start <= DAY - _NEXT_DAY else start
            self._latest[resident] = max(start, end - _NEXT_DAY // 2)
            self._block_start = self._block_end = None
            self.ends = max(end, block_end, self.ends)
            if self.ends > MOST_DAYS * DAY:
                raise InputError(f"the script runs past the limit of {MOST_DAYS:,} days")
            goes_on = step.verb == Verb.STAY or USAGE[Verb(step.verb)].lasts > 0
            step = step._replace(start=start, duration=(end - start) * goes_on)
        activity = (action["labels"] or "").partition(",")[0].strip() or self._activity
        if activity and self._begun.get(resident) != activity:
            self._begun[resident] = activity
            begins = self.activities.setdefault(activity, len(self.activities))
            if begins >= MOST_ACTIVITY_NAMES:
                raise InputError(f"a script may name at most {MOST_ACTIVITY_NAMES:,} activities")
            index = self._home.room_index[room] if room else NONE
            step = step._replace(begins=begins, activity_room=index)
        self.steps.append(step)
        if self.empty_activities[-1:] == [self._heading_line]:
            self.empty_activities.pop()


def _tidied(line: str) -> str:
    return " ".join(line.partition("#")[0].split())


def _actions(line: str) -> Iterator[re.Match[str]]:
    for part in _BAR_OUTSIDE_BRACKETS.split(line) if line else ():
        if (action := _ACTION.fullmatch(part.strip())) is None:
            raise InputError(
                f"cannot read {part.strip()[:60]!r}; a step looks like "
                "[open] <fridge> (07:30 - 07:31) (kitchen), with or without time and room"
            )
        yield action


def _start(times: re.Match[str]) -> str | None:
    """As written, but "7:00 - 7:30 pm" starts in the evening too."""
    start, end = times["start"], times["end"] or ""
    if "p" in end.lower() and "m" not in start.lower():
        start += " pm" * (HOUR <= time_of_day(start) <= time_of_day(end) - 12 * HOUR)
    return start or None


def _next_time(text: str, earliest: int) -> int:
    """The first moment from `earliest` on at which the clock shows that time."""
    return earliest + (time_of_day(text) - earliest) % DAY
