"""Choosing what goes into a page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from os import PathLike
from pathlib import Path

import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.dataset.reader import Dataset
from dwellsim.home.model import Home
from dwellsim.recording import Recording
from dwellsim.simulation.homefile import load_home
from dwellsim.viewer.page import Page, build_page
from dwellsim.viewer.track import Track, recorded_tracks, stored_track

# Unless more are asked for by number.
DEFAULT_EPISODES = 12
DEFAULT_RECORDED_EPISODES = 100
MAX_BANDS = 20
EVERY_EPISODE = -1  # In a timeline whose file names none.


def replay(
    source: Dataset | Recording | str | PathLike[str],
    *,
    episodes: Sequence[int] = (),
    start: str | datetime | None = None,
    days: float | None = None,
    real: Recording | None = None,
    spans: Mapping[str, pd.DataFrame] | None = None,
    home: Home | str | PathLike[str] | None = None,
    recording_name: str = "recording",
) -> Page:
    """Make the page of a dataset or a recording. The arguments are those of `dwellsim.view`.

    `spans` holds timelines by name. They and `home` belong to the recording, if there is one.
    """
    spans = spans or {}
    if isinstance(source, Recording):
        if real is not None:
            raise InputError("a real recording goes beside a dataset, not beside another recording")
        recorded = _recorded(source, recording_name, spans, load_home(home) if home else None)
        if missing := [number for number in episodes if number not in recorded]:
            raise InputError(f"{recording_name} has no episode {missing[0]}")
        numbers = dict.fromkeys(episodes or list(recorded)[:DEFAULT_RECORDED_EPISODES])
        chosen = (recorded[number].excerpt(start, days) for number in numbers)
        return build_page(recording_name, chosen, len(recorded))

    if home is not None:
        raise InputError("a dataset has its own homes; a floor plan goes with a real recording")
    dataset, beside, notes = Dataset.of(source), None, []
    if not dataset.manifest.get("complete", True):
        notes.append("The run that writes this dataset has not finished.")
    numbers = dict.fromkeys(episodes or dataset.episodes[:DEFAULT_EPISODES])
    tracks = (stored_track(dataset, number, start, days) for number in numbers)
    opening = next(tracks)
    if real is not None:
        if not real.has_times:
            raise InputError(f"{recording_name} has no times, so it can only be viewed alone")
        first, *others = _recorded(real, recording_name, spans, None).values()
        beside, spans = _on_the_same_weekdays(first, opening, days), {}
        if others:
            notes.append(f"{len(others):,} later episodes of {recording_name} are left out.")
    shown = (_with_spans(track, spans) for track in chain([opening], tracks))
    title = Path(dataset.name).resolve().name
    return build_page(title, shown, len(dataset.episodes), beside, notes)


def _on_the_same_weekdays(real: Track, simulated: Track, days: float | None) -> Track:
    """The part of a recording to show beside an episode. The page moves it by whole weeks."""
    if days is None:
        return real.excerpt()
    weeks = (simulated.start.normalize() - real.start.normalize()).days // 7
    start = simulated.start - pd.Timedelta(weeks=weeks)
    return real.excerpt(start if start < real.end else None, days)


def _recorded(
    recording: Recording, name: str, spans: Mapping[str, pd.DataFrame], home: Home | None
) -> dict[int, Track]:
    tracks = {
        track.number: replace(_with_spans(track, spans), home=home)
        for track in recorded_tracks(recording, name)
    }
    for source in spans:
        if all(track.timelines[source].empty for track in tracks.values()):
            raise InputError(f"none of its activities lies within the times of {name}", source)
    return tracks


def _with_spans(track: Track, spans: Mapping[str, pd.DataFrame]) -> Track:
    timelines = {}
    for source, table in spans.items():
        if table["resident"].nunique() > MAX_BANDS:
            raise InputError(f"names more than {MAX_BANDS} residents", source)
        is_here = (table["end"] >= track.start) & (table["start"] <= track.end)
        if "episode" in table:
            is_here &= table["episode"].astype(int).isin([track.number, EVERY_EPISODE])
        timelines[source] = table[is_here]
    notes = [f"{source} has no activity here." for source, own in timelines.items() if own.empty]
    return replace(track, timelines=timelines, notes=(*track.notes, *notes))
