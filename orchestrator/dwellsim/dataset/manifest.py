"""`manifest.json`: what made a dataset, and how many episodes it should have."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from dwellsim._base.errors import InputError
from dwellsim._base.files import MEGABYTE, PathLike
from dwellsim._base.version import __version__
from dwellsim.dataset.location import Location
from dwellsim.dataset.parts import FileGroup

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MAX_MEGABYTES = 50

Manifest = dict[str, Any]


def is_dataset(path: PathLike) -> bool:
    """Whether a path that a user gave is a dataset, and not a recording or a home."""
    location = Location.to_read(path)
    return location.is_s3 or (not location.is_file() and (location / MANIFEST).is_file())


def new_manifest(config: dict[str, Any], seed: int) -> Manifest:
    return {
        "format_version": FORMAT_VERSION,
        "package_version": __version__,
        "seed": seed,
        "config": config,
    }


def read_manifest(dataset: Location) -> Manifest | None:
    if dataset.is_file() or not (file := dataset / MANIFEST).is_file():
        return None
    if file.size() > MAX_MEGABYTES * MEGABYTE:
        raise InputError(f"is larger than the limit of {MAX_MEGABYTES} MB", str(file))
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        manifest: Manifest = json.loads(file.read())
        if (version := manifest["format_version"]) <= FORMAT_VERSION:
            return manifest
        cause = f"has format version {version}, and this dwellsim reads up to {FORMAT_VERSION}"
        raise InputError(f"{cause}; upgrade dwellsim", str(dataset))
    raise InputError("is not a dwellsim manifest", str(file))


def is_resumable(manifest: Manifest) -> bool:
    """Whether `generate` made the dataset, and so can finish or mend it."""
    return "generator" in manifest


def require_whole(manifest: Manifest, groups: Sequence[FileGroup], name: str) -> None:
    found = sum(len(group.episodes) for group in groups if not group.damage)
    wanted = manifest.get("episodes", found)
    if "episodes" not in manifest and is_resumable(manifest):
        # Release 0.1 kept no count, but it numbered the episodes from 0.
        last = max((number for group in groups for number in group.episodes), default=-1)
        wanted = max(manifest.get("config", {}).get("homes", 1), last + 1)
    if not manifest.get("complete", True):
        cause = f"is unfinished, with {found:,} whole episode(s)"
    elif damage := next((group.damage for group in groups if group.damage), None):
        cause = f"is damaged: {damage}"
    elif found != wanted:
        cause = f"is damaged: it has {found:,} of its {wanted:,} episodes"
    else:
        return
    can_mend = is_resumable(manifest) and "episodes" in manifest  # Release 0.1 had other rows.
    mend = "Run the same `dwellsim generate` again" if can_mend else "Make it again in a new folder"
    partly = "read only its whole episodes with --partial (partial=True)"
    raise InputError(f"{cause}. {mend}, or {partly}", name)
