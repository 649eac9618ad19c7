"""A real recording and a synthetic one, side by side."""

from dataclasses import replace
from typing import Any

from dwellsim._base.errors import InputError
from dwellsim.evaluation.realism import (
    Observations,
    compare_activities,
    compare_statistics,
    observe,
)
from dwellsim.evaluation.vocabulary import is_twin, room_kinds
from dwellsim.recording import Recording


def observe_both(real: Recording, synthetic: Recording) -> tuple[Observations, Observations]:
    """Measure like with like: the real home's kinds of sensor, and rooms that both homes have."""
    if is_twin(real.sensors, synthetic):
        shared = synthetic.events["sensor"].isin(real.sensors["sensor"])
        synthetic = replace(synthetic, sensors=real.sensors)
    else:
        alike = synthetic.sensors["kind"].isin(real.sensors["kind"])
        shared = synthetic.events["sensor"].isin(synthetic.sensors["sensor"][alike])
        real, synthetic = (
            replace(side, sensors=side.sensors.assign(room=room_kinds(side.sensors)))
            for side in (real, synthetic)
        )
    real, synthetic = real.switching(), synthetic.select(shared.to_numpy()).switching()
    if real.events.empty or synthetic.events.empty:
        raise InputError("the recording and the dataset have no kind of on/off sensor in common")
    return observe(real, timed=real.has_times), observe(synthetic, timed=real.has_times)


def compare(real: Observations, synthetic: Observations) -> dict[str, Any]:
    return {
        "statistics": compare_statistics(real, synthetic, yardstick=real),
        "activities": compare_activities(real, synthetic),
    }
