"""The state from which a long episode goes on.

It is a pickle, which can run code, and a folder may have come from anyone. So each is signed with a
key that is kept outside the dataset, and only one with the right signature is opened.
"""

import hmac
import io
import json
import logging
import pickle
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from dwellsim._base.errors import DwellsimError, InputError
from dwellsim._base.files import atomic, user_cache
from dwellsim.dataset.staging import StagedPart
from dwellsim.simulation.config import Config
from dwellsim.simulation.episode import EpisodeRun
from dwellsim.simulation.farm.manifest import identity

_log = logging.getLogger(__name__)
_KEY_BYTES = _SIGNATURE_BYTES = 32


class _Pickler(pickle.Pickler):
    """Leaves the config out, since the run that goes on may have another build or time-out."""

    def persistent_id(self, value: Any) -> str | None:
        return "config" if isinstance(value, Config) else None


class _Unpickler(pickle.Unpickler):
    config: Config

    def persistent_load(self, name: Any) -> Config:
        return self.config


def key_of_run(manifest: dict[str, Any]) -> bytes:
    """Workers are given this, and never the user's own key."""
    return hmac.digest(
        _users_key(), json.dumps(identity(manifest), sort_keys=True).encode(), "sha256"
    )


def pack(run: EpisodeRun) -> bytes:
    _Pickler(buffer := io.BytesIO()).dump(run)
    return buffer.getvalue()


def unpack(state: bytes, config: Config) -> EpisodeRun:
    unpickler = _Unpickler(io.BytesIO(state))
    unpickler.config = config
    run: EpisodeRun = unpickler.load()
    return run


def write(state: bytes, staged: Sequence[StagedPart], key: bytes) -> None:
    """`staged` are the episode's parts so far."""
    staged[-1].checkpoint.write(_signature(state, staged, key) + state)


def read(staged: Sequence[StagedPart], key: bytes) -> bytes:
    signed = staged[-1].checkpoint.read()
    signature, state = signed[:_SIGNATURE_BYTES], signed[_SIGNATURE_BYTES:]
    if not hmac.compare_digest(signature, _signature(state, staged, key)):
        raise DwellsimError(
            f"{staged[-1].checkpoint} is damaged, or is from another user or machine"
        )
    return state


def _signature(state: bytes, staged: Sequence[StagedPart], key: bytes) -> bytes:
    names = json.dumps([part.folder.name for part in staged])  # So that none can be missing.
    return hmac.digest(key, names.encode() + state, "sha256")


def _users_key() -> bytes:
    path = user_cache("checkpoint.key")
    with suppress(OSError):
        if len(key := path.read_bytes()) == _KEY_BYTES:
            return key
    key = secrets.token_bytes(_KEY_BYTES)
    try:
        with atomic(path) as staged:
            staged.touch(0o600)
            staged.write_bytes(key)
    except (InputError, OSError) as error:
        _log.warning("If this run stops, its unfinished episodes will start again: %s", error)
    return key
