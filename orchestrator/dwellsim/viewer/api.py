"""`dwellsim.view`: a page or a drawing of whatever it is given."""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from dwellsim._base.errors import InputError
from dwellsim._base.files import PathLike, read_text, writing
from dwellsim.dataset.manifest import is_dataset
from dwellsim.dataset.reader import Dataset
from dwellsim.home.model import Home
from dwellsim.recording import Recording, read_recording, read_timeline
from dwellsim.recording.formats.sources import MAX_MEGABYTES
from dwellsim.simulation.homefile import load_home
from dwellsim.viewer.contents import EVERY_EPISODE, dataset_page, recording_page
from dwellsim.viewer.figures import draw_episode, draw_home
from dwellsim.viewer.page import Page
from dwellsim.viewer.svg import DRAWING_SUFFIXES, Drawing

_PAGE_SUFFIXES = (".html", ".htm")


def view(
    source: Dataset | Recording | Home | PathLike,
    out: PathLike | None = None,
    *,
    episodes: Sequence[int] = (),
    start: str | datetime | None = None,
    days: float | None = None,
    real: Recording | PathLike | None = None,
    spans: Sequence[PathLike] = (),
    home: Home | PathLike | None = None,
    sensors: PathLike | None = None,
    timezone: str | None = None,
    force: bool = False,
) -> Page | Drawing:
    """Replay a dataset or a real recording in one offline page, or draw a home.

    Args:
        source: A dataset, a recording or a home, or the path of one.
        out: Where to save the result: `.html` for a page, and `.svg` or `.png` for a drawing.
        episodes: The numbers of the episodes to show. By default, the first few are shown.
        start: The date or time from which to show each episode.
        days: How many days to show.
        real: A real recording to show beside each episode of a dataset.
        spans: Files of timelines to show as well, such as the output of `recognize`.
        home: The floor plan of a real recording.
        sensors: The recording's sensor table.
        timezone: The home's time zone, if the recording's times have a zone.
        force: Replace `out` even if dwellsim did not write it.

    Returns:
        The page or the drawing. Either shows itself in a notebook, and has `save(path)`.

    Example:
        >>> page = dwellsim.view("homes", "homes.html", days=1)
        >>> plan = dwellsim.view("configs/homes/flat.yaml", "plan.svg")
    """
    suffix = Path(out).suffix.lower() if out else None
    if suffix not in (None, *_PAGE_SUFFIXES, *DRAWING_SUFFIXES):
        raise InputError("must end in .html, .svg or .png", out)

    shown: Page | Drawing
    with writing(out, reads=[source, real, home, sensors, *spans], force=force):
        if isinstance(source, str | os.PathLike):
            if is_dataset(source):
                source = Dataset(source)
            elif is_home_file(Path(source)):
                source = load_home(source)
        if isinstance(source, Home):
            if any([episodes, start, days is not None, real, spans, home, sensors, timezone]):
                raise InputError("a home is only drawn; the other options are for a replay page")
            shown = draw_home(source, coverage=True)
        elif suffix in DRAWING_SUFFIXES:
            if not isinstance(source, Dataset) or real or spans or home or len(episodes) > 1:
                raise InputError("a drawing shows one episode of a dataset; use .html", out)
            shown = draw_episode(source, *episodes, start=start, days=7 if days is None else days)
        elif isinstance(source, Dataset) and home is not None:
            raise InputError("a dataset has its own homes; a floor plan goes with a real recording")
        elif not isinstance(source, Dataset) and real is not None:
            raise InputError("a real recording goes beside a dataset, not beside another recording")
        else:
            given, part = source if real is None else real, (episodes, start, days)
            name = (
                Path(given).resolve().name if isinstance(given, str | os.PathLike) else "recording"
            )
            timelines = {str(path): read_timeline(path, timezone, EVERY_EPISODE) for path in spans}
            if isinstance(source, Dataset):
                beside = None if real is None else read_recording(real, sensors, timezone)
                shown = dataset_page(source, beside, name, timelines, part)
            else:
                recording = read_recording(source, sensors, timezone)
                plan = load_home(home) if home else None
                shown = recording_page(recording, name, timelines, plan, part)
        if out:
            shown.save(out)
    return shown


def replay(source: Dataset | Recording | PathLike, **options: Any) -> Page:
    """The page of a dataset or a recording, for a notebook. It takes the options of `view`."""
    return cast(Page, view(source, **options))


def is_home_file(path: Path) -> bool:
    suffixes = {suffix.lower() for suffix in path.suffixes} if not path.is_dir() else set()
    if ".json" in suffixes:  # A VirtualHome graph, unless it is Home Assistant's history.
        return '"entity_id"' not in read_text(path, MAX_MEGABYTES)
    return bool(suffixes & {".yaml", ".yml"})
