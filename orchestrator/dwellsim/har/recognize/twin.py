"""A recogniser trained on simulations of the described home, and on nothing else."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dwellsim._base.compiled import Array
from dwellsim._base.randomness import key
from dwellsim.har.recognize.decoding import decode, log_transitions
from dwellsim.har.recognize.description import Description
from dwellsim.har.recognize.features import Features, by_sensor, width
from dwellsim.har.recognize.households import Simulated, simulate
from dwellsim.har.recognize.network import Network
from dwellsim.har.recognize.quirks import with_quirks
from dwellsim.har.recognize.recognition import Recognition, joined_recognitions, joined_spans
from dwellsim.har.recognize.stretches import DAY_SECONDS, Stretch
from dwellsim.recording import OTHER
from dwellsim.recording.timeline import covering, runs

STEP = 10  # Seconds for which a class is decided.
_HOUSEHOLDS, _DAYS = 48, 12
_DAYS_AT_ONCE = 32  # That are decoded, so that memory does not grow with the recording.
_MOMENTS = 6000  # That the network sees of each household.
_RARITY = 0.45  # At 0 moments are drawn evenly, and at 1 every class is drawn as often.
_LABEL_DOUBT = 15  # Seconds by which people's idea of when an activity starts may differ.


class TwinRecogniser:
    def __init__(self, description: Description, sensors: Sequence[str], seed: int = 0) -> None:
        """Simulate and train, for a recording in which these of the home's sensors report."""
        self._description, self._sensors = description, list(sensors)
        count, residents = len(description.classes), len(description.residents)
        self._idle = [
            n for n, c in enumerate(description.classes) if c in (OTHER, description.away)
        ]
        by_name = {sensor.name: sensor for sensor in description.home.sensors}
        fitted = [by_name[name] for name in sensors]
        times = np.arange(0, _DAYS * DAY_SECONDS, STEP) + STEP // 2
        features = np.empty((_HOUSEHOLDS, _MOMENTS, width(len(sensors))), np.float16)
        sequences, targets = [], []
        caused = np.zeros((residents, count, len(sensors)))
        for number in range(_HOUSEHOLDS):
            household = simulate(description, key(seed, "household", number), _DAYS)
            random = np.random.default_rng(key(seed, "quirks", number))
            classes = self._classes(household.spans, times, random)
            chosen = _sample(classes, random)
            signals = by_sensor(household.stretch.activations, sensors)
            faulty = with_quirks(signals, fitted, _DAYS * DAY_SECONDS, random)
            features[number] = Features(faulty).at(times[chosen])
            sequences.append(classes)
            targets.append(classes[chosen])
            self._count_causes(household, classes, caused)
        self._transitions = log_transitions(sequences, count)
        steps = [np.bincount(own, minlength=count) for own in np.concatenate(sequences).T]
        self._rates = (caused + 0.01) / (np.array(steps)[:, :, None] + 1000)
        self._network = Network(
            features.reshape(-1, features.shape[2]), np.concatenate(targets), count, seed
        )

    def recognize(self, stretches: Sequence[Stretch]) -> Recognition:
        return joined_recognitions([self._recognize(stretch) for stretch in stretches])

    def _recognize(self, stretch: Stretch) -> Recognition:
        edges = np.append(np.arange(stretch.start, stretch.end, STEP), stretch.end)
        features = Features(by_sensor(stretch.activations, self._sensors))
        months = _in_pieces(edges[:-1] + STEP // 2, _DAYS_AT_ONCE)
        paths = np.concatenate([self._decode(features, times) for times in months])
        spans = [self._spans(stretch, n, path, edges) for n, path in enumerate(paths.T)]
        return Recognition(joined_spans(spans), self._causes(stretch, paths))

    def _decode(self, features: Features, times: Array) -> Array:
        views = (self._network.predict(features.at(day)) for day in _in_pieces(times, 1))
        own, anyone = map(np.concatenate, zip(*views, strict=True))
        return decode(own, anyone, self._transitions, self._idle)

    def _spans(self, stretch: Stretch, resident: int, path: Array, edges: Array) -> pd.DataFrame:
        classes, starts, ends = runs(path, edges)
        names = np.array(self._description.classes)[classes]
        spans = {"resident": resident, "activity": names, "start": starts, "end": ends}
        return pd.DataFrame({"episode": stretch.episode, **spans, "reason": ""})

    def _causes(self, stretch: Stretch, paths: Array) -> pd.Series:
        """Blame whoever, in the twin, sets that sensor off most often while doing what they are."""
        steps, sensors = self._steps_and_sensors(stretch)
        rates = self._rates[np.arange(paths.shape[1]), paths[steps], sensors[:, None]]
        return pd.Series(rates.argmax(axis=1), stretch.activations.index)

    def _count_causes(self, household: Simulated, classes: Array, caused: Array) -> None:
        steps, sensors = self._steps_and_sensors(household.stretch)
        residents = household.stretch.activations["resident"].to_numpy()
        known = (sensors >= 0) & (residents >= 0)
        residents = residents[known]
        np.add.at(caused, (residents, classes[steps[known], residents], sensors[known]), 1)

    def _steps_and_sensors(self, stretch: Stretch) -> tuple[Array, Array]:
        rows = stretch.activations
        sensors = pd.Index(self._sensors).get_indexer(pd.Index(rows["sensor"]))
        return (rows["start"].to_numpy() - stretch.start) // STEP, sensors

    def _classes(self, spans: pd.DataFrame, times: Array, random: np.random.Generator) -> Array:
        """By time and resident."""
        columns = []
        for resident in range(len(self._description.residents)):
            own = spans[spans["resident"] == resident]
            early, late = random.exponential(_LABEL_DOUBT, (2, len(own))).astype(int)
            own = own.assign(start=own["start"] - early, end=own["end"] + late)
            numbers = pd.Index(self._description.classes).get_indexer(pd.Index(own["activity"]))
            columns.append(np.append(numbers, 0)[covering(own, times)])
        return np.column_stack(columns)


def _in_pieces(times: Array, days: int) -> list[Array]:
    return np.array_split(times, len(times) * STEP // (days * DAY_SECONDS) + 1)


def _sample(classes: Array, random: np.random.Generator) -> Array:
    """Moments in order, with those of rare classes drawn more often."""
    weights = (np.bincount(classes.ravel()) + 30.0) ** -_RARITY
    totals = weights[classes].max(axis=1).cumsum()
    return np.searchsorted(totals, np.sort(random.uniform(0, totals[-1], _MOMENTS)))
