"""One day of a dataset, as the message that the editor window draws."""

import numpy as np

from dwellsim._base.clock import DAY
from dwellsim._base.errors import InputError
from dwellsim.dataset.decoding import rows_around
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.tables import with_plain_text
from dwellsim.engine.script import NONE, step_text
from dwellsim.engine.trace import Outcome
from dwellsim.sensors.radius import RADIUS
from dwellsim.unity.protocol import wire
from dwellsim.unity.remote.engine import hosted_sensors


def episode_message(dataset: Dataset, number: int, day: int) -> wire.Episode:
    (first, last), start, end = dataset.times(number), (day - 1) * DAY, day * DAY
    if not first < end or not start < last:
        days = f"{first // DAY + 1} to {(last - 1) // DAY + 1}"
        raise InputError(f"episode {number} has the days {days}, not {day}", dataset.name)
    episode, trace = dataset.episode(number), dataset.trace(number, start, end)
    message = wire.Episode(sensors=hosted_sensors(episode.home))
    if dataset.manifest["config"].get("motion") == "radius":
        for sensor in message.sensors.motion:
            sensor.radius = RADIUS

    for resident, person in enumerate(episode.people):
        own = trace.spans[trace.spans["resident"] == resident]
        xyz = np.column_stack([np.append(own[f"{a}0"], own[f"{a}1"][-1:]) for a in "xyz"])
        times = np.append(own["start"], own["end"][-1:]).clip(start, end)
        message.paths.add(name=person.name, time_ms=times.tolist(), xyz=xyz.ravel().tolist())

    for step in trace.steps[(trace.steps["end"] >= start) & (trace.steps["start"] < end)]:
        things = (episode.home.objects[i].kind for i in (step["target"], step["onto"]) if i != NONE)
        text = f"{trace.activity_names[step['activity']]}, {step_text(step['verb'], things)}"
        if step["outcome"] != Outcome.DONE:
            outcome = Outcome(step["outcome"]).name.lower()
            text += f": {trace.report.refusals.get(step['step'], outcome)}"
        message.actions.add(
            character=step["resident"], start_ms=step["start"], end_ms=step["end"], text=text
        )

    batches = dataset.batches("events", number, ["time", "sensor", "room", "value"])
    rows = rows_around(batches, episode.midnight + start, episode.midnight + end, "sensor")
    events = with_plain_text(rows).to_pandas()
    events["time"] = events["time"].astype("datetime64[ms]").astype("int64") - episode.midnight
    events = events[events["value"].isin(["ON", "OFF", "OPEN", "CLOSE"])]
    # Each sensor's last event before the day says whether it starts the day firing.
    earlier = events[events["time"] < start].groupby("sensor").tail(1)
    for part in (earlier, events[events["time"].between(start, end, inclusive="left")]):
        for time, name, room, value in part.itertuples(index=False):
            message.events.add(time_ms=time, sensor=name, room=room, active=value in ("ON", "OPEN"))
    return message
