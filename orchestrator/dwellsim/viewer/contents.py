"""Choosing what goes into a page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from pathlib import Path

import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.dataset.reader import Dataset
from dwellsim.har.summary import summarize
from dwellsim.home.model import Home
from dwellsim.recording import Recording, Timeline
from dwellsim.viewer.page import Page, build_page
from dwellsim.viewer.track import EpisodeTrack, recorded_tracks, stored_track

# Unless more are asked for by number.
DEFAULT_EPISODES = 12
DEFAULT_RECORDED_EPISODES = 100
MAX_BANDS = 20
EVERY_EPISODE = -1  # In a timeline whose file names none.

Part = tuple[Sequence[int], str | datetime | None, float | None]  # Episodes, start and days.


def recording_page(
    recording: Recording,
    name: str,
    timelines: Mapping[str, Timeline],
    home: Home | None,
    part: Part,
) -> Page:
    episodes, start, days = part
    recorded = _recorded(recording, name, timelines, home)
    if missing := [number for number in episodes if number not in recorded]:
        raise InputError(f"{name} has no episode {missing[0]}")
    numbers = dict.fromkeys(episodes or list(recorded)[:DEFAULT_RECORDED_EPISODES])
    chosen = (recorded[number] for number in numbers)
    shown = (_complete(t.excerpt(start, days), t.tables["activities"], timelines) for t in chosen)
    return build_page(name, shown, len(recorded))


def dataset_page(
    dataset: Dataset,
    real: Recording | None,
    name: str,
    timelines: Mapping[str, Timeline],
    part: Part,
) -> Page:
    """`name` and `timelines` belong to the real recording, if there is one."""
    (episodes, start, days), beside, notes = part, None, []
    if not dataset.manifest.get("complete", True):
        notes.append("The run that writes this dataset has not finished.")
    numbers = dict.fromkeys(episodes or dataset.episodes[:DEFAULT_EPISODES])
    tracks = (stored_track(dataset, number, start, days) for number in numbers)
    opening = next(tracks)
    if real is not None:
        if not real.has_times:
            raise InputError(f"{name} has no times, so it can only be viewed alone")
        first, *others = _recorded(real, name, timelines, None).values()
        excerpt = _on_the_same_weekdays(first, opening, days)
        beside, timelines = _complete(excerpt, first.tables["activities"], timelines), {}
        if others:
            notes.append(f"{len(others):,} later episodes of {name} are left out.")
    shown = (
        _complete(track, dataset.table("activities", track.number), timelines)
        for track in chain([opening], tracks)
    )
    title = Path(dataset.name).resolve().name
    return build_page(title, shown, len(dataset.episodes), beside, notes)


def _on_the_same_weekdays(
    real: EpisodeTrack, simulated: EpisodeTrack, days: float | None
) -> EpisodeTrack:
    """The part of a recording to show beside an episode. The page moves it by whole weeks."""
    if days is None:
        return real.excerpt()
    weeks = (simulated.start.normalize() - real.start.normalize()).days // 7
    start = simulated.start - pd.Timedelta(weeks=weeks)
    return real.excerpt(start if start < real.end else None, days)


def _recorded(
    recording: Recording, name: str, spans: Mapping[str, Timeline], home: Home | None
) -> dict[int, EpisodeTrack]:
    tracks = {track.number: replace(track, home=home) for track in recorded_tracks(recording, name)}
    for source, timeline in spans.items():
        if all(_within(track, _of_episode(track, timeline)).empty for track in tracks.values()):
            raise InputError(f"none of its activities lies within the times of {name}", source)
    return tracks


def _complete(track: EpisodeTrack, truth: Timeline, spans: Mapping[str, Timeline]) -> EpisodeTrack:
    """Add the other timelines to an excerpt, and the daily summaries of those and of the truth."""
    for source, timeline in spans.items():
        if timeline["resident"].nunique() > MAX_BANDS:
            raise InputError(f"names more than {MAX_BANDS} residents", source)
    whole = {source: _of_episode(track, timeline) for source, timeline in spans.items()}
    notes = [f"{s} has no activity here." for s, own in whole.items() if _within(track, own).empty]
    if len({Path(source).stem for source in whole}) == len(
        whole
    ):  # Or only folders tell them apart.
        whole = {Path(source).stem: timeline for source, timeline in whole.items()}
    timelines = {source: _within(track, timeline) for source, timeline in whole.items()}
    # Flags compare a day with the weeks before it, so the whole episode is summarized.
    summaries = [
        _days(track, timeline).assign(source=source)
        for source, timeline in ({"": truth} | whole).items()
        if track.has_clock and len(timeline)
    ]
    tables = track.tables | ({"days": pd.concat(summaries, ignore_index=True)} if summaries else {})
    return replace(track, tables=tables, timelines=timelines, notes=(*track.notes, *notes))


def _of_episode(track: EpisodeTrack, timeline: Timeline) -> Timeline:
    return timeline[timeline["episode"].isin([track.number, EVERY_EPISODE])]


def _within(track: EpisodeTrack, timeline: Timeline) -> Timeline:
    return timeline[(timeline["end"] >= track.start) & (timeline["start"] <= track.end)]


def _days(track: EpisodeTrack, timeline: Timeline) -> pd.DataFrame:
    """The summaries of a track's days, with times as minutes from noon on the day before."""
    days = summarize(timeline).rename(columns={"date": "start"})
    days = days[days["start"].between(track.start.normalize(), track.end, "left")]
    noon = days["start"] - pd.Timedelta(hours=12)
    minutes = {name: (days[name] - noon).dt.total_seconds() / 60 for name in ("bedtime", "rising")}
    return days.assign(**minutes)
