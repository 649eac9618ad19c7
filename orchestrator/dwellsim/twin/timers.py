"""Fitting how long each of a twin's motion sensors stays on, and how long it is then blind."""

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.sensors.settings import SensorEntry
from dwellsim.twin.signals import Signals
from dwellsim.twin.trial import Trial, bounded

_ENOUGH = 10
_LONGEST_PULSE = 8  # Seconds. A sensor that is usually on for longer shows presence, not movement.
_HOLDS = np.linspace(0.005, 0.995, 31)  # The quantiles that are kept.
_RECOVERIES = 9
_FIRST_SHARE = 0.6  # Of the times that a sensor is off, the shortest, which its recovery decides.
_SHORT = 10  # Seconds off, up to which a pause is part of one spell of movement.
_LONGEST = 300
# A sensor with `holds` fires several times for a movement, so it has to notice fewer.
SHARE_NOTICED = 0.35


def with_timers(entry: SensorEntry, real: Signals) -> SensorEntry:
    if entry.kind != "motion":
        return entry
    on, off = real.seconds_on_and_off(entry.name)
    if min(len(on), len(off)) < _ENOUGH:
        return entry
    if (usual := float(np.median(on))) > _LONGEST_PULSE:
        hold = max(float(np.quantile(on, 0.1)), 0.6 * usual)
        return entry.model_copy(update={"hold": bounded(hold, 0.1, _LONGEST)})
    timers = {
        "holds": _rounded(np.quantile(on, _HOLDS)),
        "recoveries": _shortest(off, _FIRST_SHARE),
    }
    sees = {place: round(SHARE_NOTICED * chance, 3) for place, chance in (entry.sees or {}).items()}
    return entry.model_copy(update={**timers, "sees": sees})


def adjusted_timers(entry: SensorEntry, trial: Trial) -> SensorEntry:
    """A sensor that fires again too soon takes more of its real pauses as its recovery."""
    if not entry.recoveries:
        return entry
    real, made = (side.seconds_on_and_off(entry.name)[1] for side in (trial.real, trial.made))
    share = float((real <= entry.recoveries[-1]).mean())
    real_logs, made_logs = (np.log(off[off < _SHORT].clip(min=0.1)) for off in (real, made))
    if min(len(real_logs), len(made_logs)) >= _ENOUGH:
        share += trial.step * (real_logs.mean() - made_logs.mean())
    return entry.model_copy(update={"recoveries": _shortest(real, bounded(share, 0.05, 0.9))})


def _shortest(off: Array, share: float) -> tuple[float, ...]:
    return _rounded(np.quantile(off, np.linspace(0.02, share, _RECOVERIES)).clip(max=_SHORT))


def _rounded(seconds: Array) -> tuple[float, ...]:
    return tuple(seconds.clip(0.1, _LONGEST).round(2).tolist())
