"""The recogniser's file: numpy arrays and one JSON text in an .npz archive, with no pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError
from dwellsim._base.files import MEGABYTE, note_read, write_file
from dwellsim.har.recognizer.network import Network, layer_sizes

# A saved model holds its networks, but not the code that makes their inputs. So a change to the
# signals or the descriptors needs a new version, and a way to run the old one.
FORMAT_VERSION = 1
MAX_MEGABYTES = 100
SHIPPED = Path(__file__).with_name("pretrained.npz")
# The networks whose logits are averaged in each mode. A saved model may have only the first.
NETWORKS = {"offline": ("offline", "second_offline"), "live": ("live",)}
_HEADER = "recognizer"


class Weights(NamedTuple):
    arrays: Mapping[str, Array]
    # Always `activities`, with the `shares` of the time that they take and their `durations`.
    facts: Mapping[str, Any]

    def under(self, prefix: str) -> dict[str, Array]:
        names = (name for name in self.arrays if name.startswith(f"{prefix}."))
        return {name.removeprefix(f"{prefix}."): self.arrays[name] for name in names}

    def networks(self, mode: str) -> list[Network]:
        found = filter(None, map(self.under, NETWORKS[mode]))
        return [Network(arrays, np, is_causal=mode == "live") for arrays in found]


@cache
def pretrained() -> Weights:
    return read_weights(SHIPPED)


def write_weights(weights: Weights, path: Path, force: bool = False) -> None:
    header = json.dumps({**weights.facts, "format_version": FORMAT_VERSION})
    arrays: dict[str, Any] = {name: own.astype(np.float16) for name, own in weights.arrays.items()}
    arrays[_HEADER] = np.array(header)
    np.savez_compressed(buffer := io.BytesIO(), **arrays)
    write_file(path, buffer.getvalue(), force)


def read_weights(path: Path) -> Weights:
    note_read(path)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_MEGABYTES * MEGABYTE:
                raise InputError(f"is larger than the limit of {MAX_MEGABYTES} MB", path)
        with np.load(path) as stored:
            if _HEADER not in stored:
                cause = "was not saved by `recognize`; a model from `evaluate` is for `apply`"
                raise InputError(cause, path)
            facts = json.loads(str(stored[_HEADER]))
            arrays = {name: stored[name].astype(np.float32) for name in stored if name != _HEADER}
    except (OSError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        reason = getattr(error, "strerror", None) or "it is damaged, or is not a model"
        raise InputError(f"cannot be read: {reason}", path) from None
    if facts.get("format_version") != FORMAT_VERSION:
        raise InputError("was saved by a later version of dwellsim", path)
    weights = Weights(arrays, facts)
    names = [n for first, *rest in NETWORKS.values() for n in (first, *filter(weights.under, rest))]
    for layer, size in layer_sizes(len(facts.get("activities", ()))).items():
        if any(np.shape(arrays.get(f"{name}.{layer}", ())) != size for name in names):
            raise InputError(f"is damaged: its layer {layer!r} is missing or of another size", path)
    return weights
