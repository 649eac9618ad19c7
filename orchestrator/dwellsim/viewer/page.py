"""The page: one HTML file that holds its styles, scripts and data."""

import base64
import html
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from os import PathLike
from string import Template

from dwellsim._base.files import write_file
from dwellsim.recording import ACTIVE_VALUES
from dwellsim.viewer import palette
from dwellsim.viewer.heat_map import SHARES
from dwellsim.viewer.packing import Json, pack_track
from dwellsim.viewer.track import ONE_DAY, EpisodeTrack

MAX_EPISODE_BYTES = 18_000_000  # With the scripts and styles, a page stays under 20 MB.
_STYLES = ("page", "stage", "timeline", "overview", "narrow")  # Later ones override.
_FILES = files("dwellsim.viewer")


@dataclass(frozen=True, repr=False)
class Page:
    html: str
    notes: tuple[str, ...]  # What it leaves out.

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts" title="Replay" style="width:100%;height:820px;'
            f'border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )

    def save(self, path: str | PathLike[str], force: bool = False) -> None:
        write_file(path, self.html, force)


def build_page(
    title: str,
    tracks: Iterable[EpisodeTrack],
    episode_count: int,
    beside: EpisodeTrack | None = None,
    notes: Sequence[str] = (),
) -> Page:
    """A page of as many of the tracks as fit. `beside` shares the timeline with each of them."""
    blocks = [_data_block("beside", pack_track(beside))] if beside else []
    cards: list[Json] = []
    cuts = list(beside.notes if beside else ())
    for track in tracks:
        block = _data_block(f"episode-{len(cards)}", pack_track(track))
        if cards and len(block) + sum(map(len, blocks)) > MAX_EPISODE_BYTES:
            break
        blocks.append(block)
        cuts += track.notes * (not cards)  # The page shows every episode's own notes.
        cards.append(_card(track))
    if left_out := episode_count - len(cards):
        shown = f"This page holds {len(cards):,} of the {episode_count:,} episodes"
        notes = [*notes, f"{shown} and leaves out {left_out:,}. --episode chooses others."]
    index = {
        "title": title,
        "episodes": cards,
        "notes": notes,
        "palette": _palette(),
        "activeValues": ACTIVE_VALUES,
    }
    text = Template(_read("web/page.html")).substitute(
        title=html.escape(title),
        style="".join(f"<style>{_read(f'web/{name}.css')}</style>" for name in _STYLES),
        data="\n".join([_data_block("index", index), *blocks]),
        scripts=_scripts(),
    )
    return Page(text, (*notes, *cuts))


def _card(track: EpisodeTrack) -> Json:
    rooms = track.home.rooms if track.home else ()
    return {
        "title": track.title,
        "number": track.number,
        "days": (track.end - track.start) / ONE_DAY if track.has_clock else None,
        "events": int(track.tables["events"]["time"].between(track.start, track.end, "left").sum()),
        "people": [f"{person.occupation}, {person.age}" for person in track.people],
        "outline": [room.bounds for room in rooms if room.storey == rooms[0].storey],
    }


def _palette() -> Json:
    return {
        "families": {family.name: family.colour for family in palette.FAMILIES},
        "marks": {kind: mark._asdict() for kind, mark in palette.MARKS.items()},
        "residents": palette.RESIDENTS,
        "heat": {"colours": palette.HEAT, "shares": SHARES.tolist()},
    }


def _data_block(name: str, content: Json) -> str:
    # Without a "<", no name can close the element.
    text = json.dumps(content, separators=(",", ":")).replace("<", r"\u003c")
    return f'<script type="application/json" id="data-{name}">{text}</script>'


def _scripts() -> str:
    """An import map lets the modules import each other as written, with no bundler."""
    sources = sorted(file.name for file in (_FILES / "web").iterdir() if file.name.endswith(".js"))
    encoded = {name: base64.b64encode(_read(f"web/{name}").encode()).decode() for name in sources}
    imports = {f"viewer/{name}": f"data:text/javascript;base64,{c}" for name, c in encoded.items()}
    return (
        f"<script>/*\n{_read('vendor/d3.LICENSE')}*/\n{_read('vendor/d3.min.js')}</script>\n"
        f'<script type="importmap">{json.dumps({"imports": imports})}</script>\n'
        '<script type="module">import "viewer/main.js";</script>'
    )


def _read(name: str) -> str:
    return (_FILES / name).read_text(encoding="utf-8")
