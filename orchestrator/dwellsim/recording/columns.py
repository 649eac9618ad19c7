"""Long columns of text with few distinct values, without a Python string for each row.

A recording has millions of events and a few hundred names. So the work is done once for each
distinct value, and the columns are categorical until a reader hands them over.
"""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dwellsim.recording.model import ACTIVE_VALUES, IDLE_VALUES, Recording

Codes = NDArray[np.intp]


def normalized(text: str) -> str:
    """With one spelling of each accent and space."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


def spread(texts: list[str], codes: Codes, index: pd.Index) -> pd.Series:
    """A categorical column that has `texts[code]` for each code."""
    return pd.Series(pd.Categorical(pd.Index(texts, dtype="str")).take(codes), index)


def recoded(column: pd.Series, change: Callable[[str], str]) -> pd.Series:
    """A categorical column of `change(value)`. It sees the values in the order of their rows."""
    codes, distinct = pd.factorize(column)
    return spread([change(value) for value in distinct], codes, column.index)


def concatenated(columns: Sequence[pd.Series]) -> pd.Series:
    """The columns end to end, as one categorical column."""
    parts, texts = [], list[str]()
    for codes, own in map(coded, columns):
        parts.append(codes.astype(np.intp) + len(texts))
        texts += own
    return spread(texts, np.concatenate(parts), pd.RangeIndex(sum(map(len, parts))))


def as_text(column: pd.Series) -> pd.Series:
    if column.dtype == "str":
        return column
    codes, texts = coded(column)
    return pd.Series(pd.array(texts, "str").take(codes), column.index, copy=False)


def readings(events: pd.DataFrame, column: str = "value") -> tuple[Codes, list[tuple[str, ...]]]:
    """Which pair of a sensor and a value each event has, and the distinct pairs."""
    return combined(events, ["sensor", column])


def categorical(
    codes: NDArray[np.integer], texts: Sequence[str] | pa.Array
) -> "pd.Categorical[str]":
    """From distinct texts. A negative code is a missing value."""
    kind = _categories(tuple(texts.to_pylist() if isinstance(texts, pa.Array) else texts))
    column: Any = pd.Categorical.from_codes(codes, dtype=kind, validate=False)
    return cast("pd.Categorical[str]", column)


@lru_cache(32)  # Home after home has the same kinds, values and classes.
def _categories(texts: tuple[str, ...]) -> Any:
    return pd.CategoricalDtype(pd.Index(np.array(texts, object), dtype=object))


def coded(column: pd.Series) -> tuple[NDArray[np.signedinteger], list[str]]:
    """Each row's position in a list of texts, which always has "" for what is missing."""
    values = column.array if column.dtype == "category" else column.astype("category").array
    assert isinstance(values, pd.Categorical)
    codes, texts = values.codes, values.categories.tolist()
    texts += [""] * ("" not in texts)
    missing = codes < 0
    return np.where(missing, texts.index(""), codes) if missing.any() else codes, texts


def milliseconds(times: pd.Series) -> NDArray[np.int64]:
    return times.to_numpy("datetime64[ms]").view(np.int64)


def sensor_states(events: pd.DataFrame, sensors: Sequence[str]) -> tuple[NDArray[np.int64], ...]:
    """Each event's time, its sensor's position or -1, and 1 for active, 0 for idle or else -1."""
    (sensor, names), (value, values) = coded(events["sensor"]), coded(events["value"])
    places = {name: place for place, name in enumerate(sensors)}
    states = dict.fromkeys(ACTIVE_VALUES, 1) | dict.fromkeys(IDLE_VALUES, 0)
    return (
        milliseconds(events["time"]),
        np.array([places.get(name, -1) for name in names]).take(sensor),
        np.array([states.get(text, -1) for text in values]).take(value),
    )


def described(recording: Recording) -> pd.DataFrame:
    """The events, with their sensors' `kind` and `room`."""
    events = recording.events
    if "kind" in events:
        return events
    sensors = recording.sensors.set_index("sensor").filter(["kind", "room"])
    return events.assign(
        **{str(n): recoded(events["sensor"], sensors[n].__getitem__) for n in sensors}
    )


def combined(events: pd.DataFrame, names: Sequence[str]) -> tuple[Codes, list[tuple[str, ...]]]:
    """Which combination of these columns each event has, and the distinct combinations."""
    columns = [coded(events[name]) for name in names]
    shape = [len(texts) for _, texts in columns]
    codes, found = pd.factorize(np.ravel_multi_index([codes for codes, _ in columns], shape))
    parts = zip(columns, np.unravel_index(found, shape), strict=True)
    return codes, list(zip(*([texts[n] for n in own] for (_, texts), own in parts), strict=True))
