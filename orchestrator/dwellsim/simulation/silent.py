"""Naming the sensors that a user lists and that nothing would ever set off."""

import logging
from collections.abc import Iterable
from contextlib import closing
from copy import copy
from dataclasses import replace

import numpy as np

from dwellsim.home.model import Sensor
from dwellsim.sensors.faults import Faults
from dwellsim.sensors.kinds import reports_numbers
from dwellsim.simulation.episode import EpisodeRun
from dwellsim.simulation.scenario import Scenario

_log = logging.getLogger(__name__)
_HOUSEHOLDS, _DAYS = 8, 14  # The trial stops as soon as every sensor has fired.
_MOST_HOMES = 20  # No more of a sweep's homes are tried.


def warn_of_silent_sensors(scenarios: Iterable[Scenario]) -> None:
    if not _log.isEnabledFor(logging.WARNING):  # The trial yields nothing but these warnings.
        return
    by_home = {id(scenario.home): scenario for scenario in scenarios if scenario.listed_sensors}
    for scenario in list(by_home.values())[:_MOST_HOMES]:
        for sensor in silent_sensors(scenario):
            _log.warning(
                "The %s sensor %s in the %s never fired in a trial of %d days: nobody goes there "
                "or uses what it is on.",
                *(sensor.kind, sensor.name, sensor.room, _HOUSEHOLDS * _DAYS),
            )


def silent_sensors(scenario: Scenario) -> list[Sensor]:
    """Those that report nothing in a trial of several households, with no faults.

    What residents use depends on their activities, habits and home, so only a trial can tell.
    """
    config = scenario.config
    if config.is_remote or config.planner != "builtin":  # Their trial would cost time or money.
        return []
    home, trial = scenario.household(0)[0], copy(scenario)
    in_file, in_config = scenario.listed_sensors - len(config.sensors), len(config.sensors)
    silent = [*home.sensors[:in_file], *home.sensors[len(home.sensors) - in_config :]]
    trial.config = config.model_copy(
        update={"days": _DAYS, "homes": _HOUSEHOLDS, "faults": Faults()}
    )
    for household in range(_HOUSEHOLDS):
        if not silent:
            break
        trial.home = replace(home, sensors=tuple(silent))
        with closing(EpisodeRun(trial, household)) as run:
            counts = np.bincount(run.advance(_DAYS).events["sensor"], minlength=len(silent))
        # One that measures always reports its first level.
        silent = [s for s, count in zip(silent, counts, strict=True) if count <= reports_numbers(s)]
    return silent
