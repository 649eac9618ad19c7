"""One episode as ARAS days and their README."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dwellsim._base.clock import DAY, SECOND
from dwellsim._base.compiled import Array
from dwellsim.recording.columns import milliseconds, sensor_states
from dwellsim.recording.lines import text_buffer
from dwellsim.recording.model import OTHER, SENSOR_COLUMNS, Recording
from dwellsim.recording.spans import LabelLookup

_SECONDS = DAY // SECOND


def aras_files(
    chunks: Iterator[Recording], classes: list[str] | None
) -> Iterator[tuple[str, bytes | pa.Buffer]]:
    """Each file's name and text. A sensor is 1 in each second in which it is active at all."""
    first = next(chunks)
    spans, listed = first.activities, first.sensors[SENSOR_COLUMNS].astype(object)
    times, sensor, state = sensor_states(first.events, listed["sensor"].tolist())
    measures = np.setdiff1d(sensor[state < 0], sensor[state >= 0])
    sensors = listed.drop(listed.index[measures])
    classes = [OTHER, *(classes or sorted(spans["activity"].unique()))]
    residents = sorted({"R1", "R2", *spans["resident"].unique()})
    labels = [LabelLookup.of(spans[spans["resident"] == name], classes) for name in residents]
    starts = milliseconds(spans["start"])
    edges = np.sort(np.append(starts, milliseconds(spans["end"])))
    first_day = starts.min(initial=times[0]) // DAY
    ids = pa.array([str(number + 1) for number in range(len(classes))])
    legend = _legend(sensors, classes, len(residents), str(np.datetime64(int(first_day), "D")))
    yield "README", legend.encode()

    states = np.zeros(len(sensors), np.int8)
    events = (sensor_states(c.events, sensors["sensor"].tolist()) for c in chain([first], chunks))
    for day, (times, sensor, state) in _days(events, first_day, starts.max(initial=0) // DAY):
        switches = (state >= 0) & (sensor >= 0)
        times = times[switches] - day * DAY
        today = edges[slice(*np.searchsorted(edges, [day * DAY, (day + 1) * DAY]))] - day * DAY
        seconds = _seconds_of_change(np.append(times, today))
        table, states = _states(seconds, times, sensor[switches], state[switches], states)
        clock = day * DAY + seconds * SECOND
        lines = _lines(table, [ids.take(lookup.codes(clock)) for lookup in labels])
        lines = pc.binary_repeat(lines, np.diff(seconds, append=_SECONDS))
        yield f"DAY_{day - first_day + 1}.txt", text_buffer(lines)


def _days(chunks: Iterable[tuple[Array, ...]], day: int, last: int) -> Iterator[tuple[int, Array]]:
    """Each day's events, from `day` to `last` or to the last event, whichever is later."""
    waiting = np.zeros((3, 0), np.int64)
    for chunk in chain(chunks, [None]):
        if chunk:
            waiting = np.concatenate([waiting, np.stack(chunk)], axis=1)
        reached = waiting[0, -1] // DAY
        while day < (reached if chunk else max(reached, last) + 1):
            cut = np.searchsorted(waiting[0], (day + 1) * DAY)
            yield day, waiting[:, :cut]
            day, waiting = day + 1, waiting[:, cut:]


def _seconds_of_change(times: Array) -> Array:
    """The seconds of a day whose line can differ from the one before: in or just after a change."""
    differs = np.zeros(_SECONDS + 1, bool)
    differs[0] = differs[times // SECOND] = differs[times // SECOND + 1] = True
    return np.flatnonzero(differs[:-1])


def _states(
    seconds: Array, times: Array, sensor: Array, state: Array, before: Array
) -> tuple[Array, Array]:
    """Each sensor's state in each of the seconds, and its state when the day ends."""
    firsts = np.arange(len(before)) * (rows := len(seconds) + 1)  # A sensor's column at a time.
    cells = np.append(firsts, firsts[sensor] + np.searchsorted(seconds * SECOND, times))
    order = cells.argsort(kind="stable")
    lengths = np.diff(cells[order], append=rows * len(before))
    table = np.append(before, state).astype(np.uint8)[order].repeat(lengths).reshape(-1, rows).T
    table[np.searchsorted(seconds, times[state > 0] // SECOND), sensor[state > 0]] = 1
    return table[:-1], table[-1]


def _lines(states: Array, ids: list[pa.Array]) -> pa.Array:
    text = np.full((len(states), 2 * states.shape[1]), ord(" "), np.uint8)
    text[:, ::2] = states + ord("0")
    offsets = np.arange(len(text) + 1, dtype=np.int32) * np.int32(text.shape[1])
    starts = pa.StringArray.from_buffers(len(text), pa.py_buffer(offsets), pa.py_buffer(text))
    return pc.binary_join_element_wise(starts, pc.binary_join_element_wise(*ids, " "), "\n", "")


def _legend(sensors: pd.DataFrame, classes: list[str], residents: int, date: str) -> str:
    described = sensors[["sensor", "kind", "place", "room"]].fillna("-").replace("", "-").to_numpy()
    lines = [
        f"A line a second from midnight: {len(sensors)} sensor states, then the activity id "
        f"of each of {residents} residents. DAY_1 is {date}.",
        "",
        "SENSOR EXPLANATIONS",
        "Column\tSensor ID\tSensor Type\tPlace\tRoom",
        *("\t".join([str(column), *row]) for column, row in enumerate(described, start=1)),
        "",
        "ACTIVITY EXPLANATIONS",
        "ID\tACTIVITY",
        *(f"{code}\t{name}" for code, name in enumerate(classes, start=1)),
    ]
    return "\n".join(lines) + "\n"
