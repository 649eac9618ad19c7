"""What a run writes in its manifest, and whether a later run is the same one."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from dwellsim.dataset.manifest import new_manifest
from dwellsim.simulation.config import Config
from dwellsim.unity.settings import CONNECTION_KEYS

_PACKAGE = Path(__file__).parents[2]
# Any file counts as making rows unless it is listed, so that none is missed when files move.
_MAKES_NO_ROWS = ("cli", "evaluation", "har", "recording", "twin", "viewer", "wearable")
# Settings that change how a run goes and not what it makes. They may differ when it resumes.
_INCIDENTAL = {
    *CONNECTION_KEYS,
    *("llm.cache", "llm.concurrency", "llm.max_calls", "llm.max_tokens"),
    *("llm.requests_per_minute", "llm.retries", "llm.timeout"),
}


def describe(config: Config) -> dict[str, Any]:
    # A persona's unset keys are invented, so one that is unset differs from one at its default.
    settings = config.model_dump(mode="json") | config.model_dump(
        mode="json", include={"residents", "sweep"}, exclude_unset=True
    )
    files = {
        key: _digest(sorted(value.rglob("*")) if value.is_dir() else [value])
        for key, value in _leaves(config.model_dump())
        if isinstance(value, Path) and value.exists() and key not in _INCIDENTAL
    }
    return new_manifest(settings, config.seed) | {"generator": generator_version(), "files": files}


def differences(stored: dict[str, Any], wanted: dict[str, Any]) -> list[str]:
    old, new = identity(stored), identity(wanted)
    return [
        f"{key}: {old.get(key, 'unset')} there, {new.get(key, 'unset')} here"
        for key in old | new
        if old.get(key) != new.get(key)
    ]


@cache
def generator_version() -> str:
    """A digest of the code that decides the rows, which changes more often than the version."""
    return _digest(sources_of_rows())


def sources_of_rows() -> list[Path]:
    parts = [part for part in _PACKAGE.iterdir() if part.name not in _MAKES_NO_ROWS]
    files = (file for part in parts for file in part.rglob("*"))
    return sorted(file for file in files if file.suffix in (".py", ".yaml", ".txt", ".csv"))


def identity(manifest: dict[str, Any]) -> dict[str, str]:
    """A file counts by what it holds, so a run can resume from another working directory."""
    versions = {
        key: manifest.get(key) for key in ("format_version", "package_version", "generator")
    }
    files = {key: f"a file with digest {value}" for key, value in _leaves(manifest.get("files"))}
    values = dict(_leaves(manifest.get("config"))) | files | versions
    return {
        key: value if isinstance(value, str) else json.dumps(value)
        for key, value in values.items()
        if key and value is not None and key not in _INCIDENTAL
    }


def _leaves(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if value and isinstance(value, dict | list | tuple):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, f"{key}.{name}" if key else str(name))
    else:
        yield key, value


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in filter(Path.is_file, files):
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))  # As Git checks out on Windows.
    return digest.hexdigest()[:12]
