"""The colours and marks of the page and the drawings. They stay apart for colour-blind eyes."""

import re
from typing import NamedTuple

INK = "#23272f"
FAINT = "#6b7280"
PAPER = "#ffffff"
RULE = "#e3e5e9"
HEAT = ("#fff3c4", "#fee08b", "#fdc05a", "#f99a3e", "#ec6f2b", "#cf4527", "#9e2230", "#5f1037")


class Family(NamedTuple):
    """There are too many activities for a colour each. Words sort real homes' labels as well."""

    name: str
    colour: str
    words: str


# The first that matches wins.
FAMILIES = (
    Family("sleep", "#332288", r"sleep|\bnap|wake|\bcot\b"),
    Family("away", "#dddddd", r"away|leav|\bout\b|\benter|outing"),
    Family(
        "chores",
        "#117733",
        r"dish|clean|laundry|hang up|housekeep|chore|plant|furniture|tidy|odd jobs|garden",
    ),
    Family(
        "self-care",
        "#88ccee",
        r"toilet|bath|shower|wash|groom|teeth|shav|dress|clothes|hygiene|medic|\bmeds?\b|\bpill",
    ),
    Family("cooking", "#ee7733", r"cook|prepar|serve|set table|make drink|kitchen|picnic"),
    Family("eating", "#eedd66", r"\beat|breakfast|lunch|dinner|snack|drink|dining"),
    Family("work", "#aa4499", r"work\b|desk|study|comput|bills|office|internet"),
    Family(
        "leisure",
        "#44aa99",
        r"leisure|tv|relax|\bread|music|phone|conversation|guest|game|exercis|meditat|spare time"
        r"|\bplay|visiting|take air",
    ),
    Family("other", "#666666", ""),
)


def family_of(activity: str) -> Family:
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", activity).lower()
    return next(family for family in FAMILIES if re.search(family.words, words))


class Mark(NamedTuple):
    colour: str
    outline: str  # An SVG path about 20 across, around the origin.


MARKS = {
    "motion": Mark("#0b5fa5", "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0z"),
    "door": Mark("#c4500a", "M-7-7h14v14h-14z"),
    "device": Mark("#00876c", "M0-9L9 0L0 9L-9 0z"),
    "pressure": Mark("#7b3294", "M-11-5h22v10h-22z"),
    "other": Mark("#555555", "M0-10L10 7H-10z"),
}
RESIDENTS = ("#b3125c", "#0a4f8f", "#8a6100", "#1b1b1b", "#00695c", "#5e35b1", "#b23c00", "#546e7a")


def mark_of(kind: str) -> Mark:
    return MARKS.get(kind, MARKS["other"])
