"""Keyed random streams: what one part draws never depends on what another part drew."""

import hashlib
import math
from collections.abc import Mapping
from random import Random

import numpy as np

from dwellsim._base.compiled import kernel


def key(*names: object) -> int:
    """A 63-bit key for a path of names, such as (seed, "sensor", "M001")."""
    digest = hashlib.blake2b("\0".join(map(str, names)).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def stream(*names: object) -> Random:
    return Random(key(*names))


def poisson(random: Random, mean: float) -> int:
    count, product, limit = 0, random.random(), math.exp(-mean)
    while product > limit:
        count, product = count + 1, product * random.random()
    return count


def weighted(random: Random, weights: Mapping[str, float]) -> str | None:
    return random.choices(list(weights), list(weights.values()))[0] if weights else None


@kernel
def subkey(parent: int, number: int) -> int:
    """The key of a numbered child, by the SplitMix64 mixing function."""
    bits = np.uint64(parent) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1))  # type: ignore[return-value]


@kernel
def uniform(parent: int, number: int) -> float:
    """The `number`th draw of a key, strictly between 0 and 1."""
    return ((subkey(parent, number) >> 11) + 0.5) / 2.0**52
