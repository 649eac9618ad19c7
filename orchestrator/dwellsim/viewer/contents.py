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
from dwellsim.har.summary import summarize
from dwellsim.home.model import Home
from dwellsim.recording import Recording, Timeline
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
    spans: Mapping[str, Timeline] | None = None,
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
        chosen = (recorded[number] for number in numbers)
        shown = (_complete(t.excerpt(start, days), t.tables["activities"], spans) for t in chosen)
        return build_page(recording_name, shown, len(recorded))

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
        excerpt = _on_the_same_weekdays(first, opening, days)
        beside, spans = _complete(excerpt, first.tables["activities"], spans), {}
        if others:
            notes.append(f"{len(others):,} later episodes of {recording_name} are left out.")
    shown = (
        _complete(track, dataset.table("activities", track.number), spans)
        for track in chain([opening], tracks)
    )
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
    recording: Recording, name: str, spans: Mapping[str, Timeline], home: Home | None
) -> dict[int, Track]:
    tracks = {track.number: replace(track, home=home) for track in recorded_tracks(recording, name)}
    for source, timeline in spans.items():
        if all(_within(track, _of_episode(track, timeline)).empty for track in tracks.values()):
            raise InputError(f"none of its activities lies within the times of {name}", source)
    return tracks


def _complete(track: Track, truth: Timeline, spans: Mapping[str, Timeline]) -> Track:
    """Add the other timelines to an excerpt, and the daily summaries of those and of the truth."""
    for source, timeline in spans.items():
        if timeline["resident"].nunique() > MAX_BANDS:
            raise InputError(f"names more than {MAX_BANDS} residents", source)
    whole = {source: _of_episode(track, timeline) for source, timeline in spans.items()}
    timelines = {source: _within(track, timeline) for source, timeline in whole.items()}
    notes = [f"{source} has no activity here." for source, own in timelines.items() if own.empty]
    # Flags compare a day with the weeks before it, so the whole episode is summarized.
    summaries = [
        _days(track, timeline).assign(source=Path(source).stem)
        for source, timeline in ({"": truth} | whole).items()
        if track.has_clock and len(timeline)
    ]
    tables = track.tables | ({"days": pd.concat(summaries, ignore_index=True)} if summaries else {})
    return replace(track, tables=tables, timelines=timelines, notes=(*track.notes, *notes))


def _of_episode(track: Track, timeline: Timeline) -> Timeline:
    if "episode" not in timeline:
        return timeline
    return timeline[timeline["episode"].astype(int).isin([track.number, EVERY_EPISODE])]


def _within(track: Track, timeline: Timeline) -> Timeline:
    return timeline[(timeline["end"] >= track.start) & (timeline["start"] <= track.end)]


def _days(track: Track, timeline: Timeline) -> pd.DataFrame:
    """The summaries of a track's days, with times as minutes from noon on the day before."""
    days = summarize(timeline).rename(columns={"date": "start"})
    days = days[days["start"].between(track.start.normalize(), track.end, "left")]
    noon = days["start"] - pd.Timedelta(hours=12)
    minutes = {name: (days[name] - noon).dt.total_seconds() / 60 for name in ("bedtime", "rising")}
    return days.assign(**minutes)
