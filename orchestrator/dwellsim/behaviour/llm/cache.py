"""Answers on disk, one JSON file each, so that any number of processes can share them."""

import hashlib
import json
import threading
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from dwellsim._base.files import atomic


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()

    @staticmethod
    def key(*request: object) -> str:
        return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()

    def lock(self, key: str) -> threading.Lock:
        """Held while a question is out, so that a second thread waits instead of paying too."""
        with self._guard:
            return self._locks.setdefault(key, threading.Lock())

    def get(self, key: str) -> dict[str, Any]:
        """The entry, or an empty one if it is missing or damaged."""
        try:
            entry = json.loads(self._path(key).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return entry if isinstance(entry, dict) else {}

    def put(self, key: str, entry: dict[str, Any]) -> None:
        with atomic(self._path(key)) as staged:
            staged.touch(0o600)  # A prompt may describe a real person.
            staged.write_text(json.dumps(entry), "utf-8")

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key}.json"
