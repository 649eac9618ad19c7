from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dwellsim._base.clock import DAY, HOUR, MINUTE, clock_text
from dwellsim._base.errors import InputError
from dwellsim.behaviour.llm.grounding.dayfile import read_draft

CLEAN = """Friday:
19:12 - 19:20, kitchen: snack

19:12 - 19:15, kitchen
Step 1: [open] <fridge> (19:12 - 19:13)
Step 2: [put] <milk> <kitchen table> (19:13 - 19:15)
"""


def essence(text):
    return [
        (a.name, a.start, a.end, [(s.verb, s.names, s.start, s.end, s.room) for s in a.steps])
        for a in read_draft(text).activities
    ]


def test_a_clean_day():
    draft = read_draft(CLEAN)
    assert (draft.weekday, draft.ignored) == (4, [])
    assert [(step.line, str(step), clock_text(step.start)) for step in draft.steps] == [
        (5, "[open] <fridge>", "19:12"),
        (6, "[put] <milk> <kitchen table>", "19:13"),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" - ", "\u2013"),
        (" - ", " to "),
        ("\n", "  \n\n"),
        (" ", "\u00a0"),
        ("Step 1:", "- **Step 1:**"),
        ("Step 2:", "2."),
        ("19:12 - 19:20, kitchen: snack", "### **19:12 - 19:20, kitchen: snack**"),
        ("19:12 - 19:20, kitchen: snack", "7:12 - 7:20 PM, kitchen: snack"),
        ("19:12 - 19:20, kitchen: snack", "snack (19:12 - 19:20) (at home)"),
        ("(19:13 - 19:15)", "(7:13 - 7:15)"),
        ("(19:13 - 19:15)", "(19:13:00 - 19:15:00) - to have it at hand"),
        ("[open] <fridge>", "open <fridge>"),
        ("[put] <milk> <kitchen table>", "[put] milk on kitchen table"),
        ("Friday:", "Sure! Here is the routine:\n```\nFriday:"),
    ],
)
def test_other_ways_of_writing_it_mean_the_same(old, new):
    assert essence(CLEAN.replace(old, new)) == essence(CLEAN)


def test_prose_and_an_impossible_time_are_left_for_the_report():
    draft = read_draft(CLEAN.replace("(19:12", "(19:72") + "Friday is a fine day for a snack!")
    assert [line for line, _ in draft.ignored] == [5, 7]
    assert clock_text(draft.steps[0].start) == "19:12"


def test_sleep_crosses_midnight_and_the_next_day_follows():
    sleep, wake, later = read_draft(
        "Sunday:\n23:15 - 06:15, bedroom: sleep\n[lie] <bed> (23:55 - 00:10)\n"
        "[stay] (00:10 - 06:15)\n"
        "Monday:\n06:10 - 06:20, bedroom: wake\n[standup] (06:10 - 06:11)\n"
        "Wednesday:\n01:00 - 01:05, kitchen: drink\n[walk] <sink>"
    ).activities
    assert [step.end - DAY for step in sleep.steps] == [10 * MINUTE, sleep.end - DAY]
    assert (wake.start, later.start) == (DAY + 370 * MINUTE, 3 * DAY + HOUR)


@pytest.mark.parametrize(
    ("first", "third", "weekday"),
    [("Day 1:", "**Day 3**", None), ("Friday:\nDay 1:", "Day 3:\nSunday:", 4)],
)
def test_numbered_days_and_whole_hours_are_read_as_in_a_script(first, third, weekday):
    draft = read_draft(f"{first}\n[walk] <bed> (8:00)\n{third}\n[sit] <sofa> (9 am - 1 p.m.)")
    times = [(step.start, step.end) for step in draft.steps]
    assert times == [(8 * HOUR, None), (2 * DAY + 9 * HOUR, 2 * DAY + 13 * HOUR)]
    assert (draft.weekday, [activity.name for activity in draft.activities]) == (weekday, [None])


def test_a_script_keeps_its_ids_and_rooms():
    (step,) = read_draft("<char0> [putin] <milk> (33) <fridge> (30) (8:00 - 8:01) (kitchen)").steps
    assert (step.names, step.ids, step.room) == (("milk", "fridge"), (33, 30), "kitchen")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("I cannot help with that.", "holds no steps"),
        (CLEAN.replace("19:20", "29:12"), "line 2: 29:12 is not a time"),
        ("[walk] " + "<" * 3000, "line 1: is longer"),
        ("Monday:\n[walk] <bed>\nSunday:\n[walk] <bed>\n" * 200, "1,000 days"),
    ],
    ids=range(4),
)
def test_what_is_no_routine_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_draft(text)


PIECES = [
    "[",
    "]",
    "<",
    ">",
    "(",
    ")",
    "\n",
    " - ",
    ":",
    ",",
    "7:15",
    "23:59",
    "Step 1",
    "sit",
    " ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join))
def test_any_text_gives_a_draft_or_an_input_error(text):
    with suppress(InputError):
        for step in read_draft(text + "\n[sit] (8:00 - 8:05)").steps:
            assert step.end is None or step.start <= step.end
