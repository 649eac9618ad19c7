"""The tables beside a recording's events: its activities, and the names that ids stand for."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.cleaning import label_speller
from dwellsim.recording.columns import recoded, spread
from dwellsim.recording.formats.shapes import legend, read_intervals
from dwellsim.recording.formats.sources import Source
from dwellsim.recording.model import OTHER, Log, Repairs
from dwellsim.recording.spans import LabelLookup
from dwellsim.recording.table import read_table
from dwellsim.recording.timeline import TITLES, as_timeline

_LABELS = re.compile("activit|label|annotation|_adls$")
_SPAN_TITLES = {
    **{name: TITLES[name] for name in ("resident", "start", "end", "date")},
    "activity": (*TITLES["activity"], "id"),
    "sensor": ("sensor", "value", "val"),  # A file with one of these holds events after all.
}
_MAP_TITLES = {"id": ("id",), "sensor": ("device", "sensor"), "activity": ("activity", "label")}


class SideTables:
    """Found by their names among a folder's files. Of a lone file, only Ordonez's has any."""

    def __init__(self, sources: list[Source], timezone: str | None, repairs: Repairs) -> None:
        self.paths: set[Path] = set()
        self._names: dict[str, dict[str, str]] = {"sensor": {}, "activity": {}}
        self._spans: list[pd.DataFrame] = []
        if len(sources) == 1:
            stem = sources[0].stem
            beside = stem.endswith("_sensors") and sources[0].beside(stem[:-7] + "adls")
            sources = [beside] if beside else []
        for source in (source for source in sources if source.stem.endswith("map")):
            table = read_table(source.read(), source.path, _MAP_TITLES, ["id"])
            if table is not None:
                self.paths.add(source.path)
                for name in self._names.keys() & set(table):
                    self._names[name] |= dict(zip(table["id"], table[name], strict=True))
        spell = label_speller()
        for source in (source for source in sources if _LABELS.search(source.stem)):
            text = source.read()
            table = read_table(text, source.path, _SPAN_TITLES, ["start", "end", "activity"])
            if table is not None and "sensor" not in table:
                self.paths.add(source.path)
                spans = read_intervals(table, source.path, timezone, repairs)
                names = self._names["activity"] | legend(text)
                spans["activity"] = spans["activity"].replace(names).map(spell)
                if "resident" not in spans:  # A file for each, if the names say so.
                    is_own = re.search("subject|resident|person|user", source.stem)
                    spans["resident"] = f"R{len(self._spans) + 1}" if is_own else "R1"
                self._spans.append(as_timeline(spans[spans["activity"] != OTHER]))

    def with_names(self, events: pd.DataFrame) -> pd.DataFrame:
        names = self._names["sensor"]
        return events.assign(sensor=recoded(events["sensor"], lambda name: names.get(name, name)))

    def with_labels(self, episodes: list[Log]) -> list[Log]:
        if not self._spans:
            return episodes
        spans, labelled = pd.concat(self._spans), []
        classes = [OTHER, *spans["activity"].unique()]
        for episode in episodes:
            times = episode.events["time"].to_numpy("M8[us]")
            own = spans[(spans["end"] >= times.min()) & (spans["start"] <= times.max())]
            lookup = LabelLookup.of(own, classes, "us")
            now, earlier = (lookup.codes(times.view(np.int64) - lag) for lag in (0, 1))
            # An event at the very end of an activity belongs to it, unless another begins then.
            labels = spread(classes, np.where(now, now, earlier), episode.events.index)
            own = spans if len(episodes) == 1 else own
            labelled.append(Log(episode.path, episode.events.assign(label=labels), own))
        if len(spans) and all((episode.events["label"] == OTHER).all() for episode in labelled):
            raise InputError("no event falls within the activities' times", min(self.paths).parent)
        return labelled
