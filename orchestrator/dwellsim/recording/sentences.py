"""TDOST sentences (Thukral et al., 2025): an event described by its sensor's kind and room."""

from functools import cache
from itertools import product

import pandas as pd

from dwellsim.recording.columns import combined, described
from dwellsim.recording.model import Recording

MAX_EVENTS = 100  # The protocol reads only the start of a segment.
_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = {2: "twenty", 3: "thirty", 4: "forty", 5: "fifty"}


def basic_sentences(recording: Recording) -> pd.Series:
    """Such as "Motion sensor in bedroom fired with value ON"."""
    codes, readings = combined(described(recording), ["kind", "room", "value"])
    sentences = [
        f"{kind.capitalize()} sensor in {room.lower().replace('_', ' ') or 'the home'} "
        f"fired with value {value}"
        for kind, room, value in readings
    ]
    return pd.Series(pd.array(sentences, "str").take(codes), recording.events.index)


def temporal_sentences(recording: Recording) -> pd.Series:
    """The basic sentence, then such as "at twelve hours six minutes PM"."""
    clock = recording.events["time"].dt
    minutes = (clock.hour * 60 + clock.minute).to_numpy()
    phrases = _time_phrases().take(minutes).set_axis(recording.events.index)
    sentences: pd.Series = basic_sentences(recording) + phrases
    return sentences


@cache
def _time_phrases() -> pd.Series:
    """For each minute of the day."""
    return pd.Series(
        f" at {_spell(hour or 12)} hours {_spell(minute)} minutes {half}"
        for half, hour, minute in product(("AM", "PM"), range(12), range(60))
    )


def _spell(number: int) -> str:
    small = _SMALL_NUMBERS.split()
    if number < len(small):
        return small[number]
    tens, units = divmod(number, 10)
    return f"{_TENS[tens]} {small[units]}" if units else _TENS[tens]
