"""Choosing an engine."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from dwellsim._base.errors import InputError
from dwellsim._base.yamlfile import Section
from dwellsim.engine.driver import Engine
from dwellsim.engine.embedded import EmbeddedEngine
from dwellsim.home.model import Home

# Keys that say how to reach a simulator, and change no row.
CONNECTION_KEYS = ("build", "address", "step_timeout", "start_timeout")

HomeName = Home | str | PathLike[str] | None


def scene_index(home: HomeName) -> int | None:
    """N, if the home is "virtualhome:N"."""
    if isinstance(home, Home):
        return None
    match = re.fullmatch(r"virtualhome:\s*(\d{1,6})", str(home), re.IGNORECASE)
    return int(match[1]) if match else None


class EngineSettings(Section):
    engine: Literal["embedded", "unity", "virtualhome"] = "embedded"
    build: Path | None = None  # To launch. Without one, a simulator is awaited at `address`.
    address: str | None = None
    step_timeout: float = Field(default=120, ge=0.01, le=3600)  # Seconds of wall-clock time.
    start_timeout: float = Field(default=300, ge=0.01, le=86_400)
    # Follows from `engine`. It is here to tell a manifest's reader whose paths the dataset has.
    paths_from: Literal["dwellsim", "simulator"] = "dwellsim"

    @model_validator(mode="before")
    @classmethod
    def _note_paths(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        return keys | {"paths_from": "simulator" if keys.get("engine") == "unity" else "dwellsim"}

    @model_validator(mode="after")
    def _one_simulator(self) -> Self:
        if self.build and self.address:
            raise ValueError(
                "give `build` to launch a simulator or `address` to meet one, not both"
            )
        if not self.is_remote and (self.build or self.address):
            raise ValueError("`build` and `address` need the engine unity or virtualhome")
        return self

    @property
    def is_remote(self) -> bool:
        return self.engine != "embedded"

    @property
    def shares_simulator(self) -> bool:
        """Whether all episodes take turns on one simulator that was started elsewhere."""
        return self.is_remote and self.build is None

    def check_home(self, home: HomeName) -> None:
        is_scene = scene_index(home) is not None
        if self.is_remote and home is not None and not is_scene:
            raise InputError(
                f"the {self.engine} engine loads its own apartments, so the home must be "
                "virtualhome:N, with N from 0"
            )
        if is_scene and not self.is_remote:
            raise InputError(f"{home} needs the engine unity or virtualhome")

    def open_engine(
        self, home: HomeName = None, episode: int = 0, bones: Sequence[str] = ()
    ) -> Engine:
        """Without a home, episodes take a simulator's apartments in turn."""
        self.check_home(home)
        if not self.is_remote:
            if bones:
                raise InputError("only the unity engine has bones to record")
            return EmbeddedEngine()
        from dwellsim.unity.protocol.session import MOST_SCENES
        from dwellsim.unity.remote.engine import RemoteEngine

        scene = scene_index(home)
        return RemoteEngine(self, episode % MOST_SCENES if scene is None else scene, bones)
