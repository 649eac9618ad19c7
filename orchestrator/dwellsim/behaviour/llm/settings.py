"""What a user can say about the language model and about grounding. Keys are never among it."""

import os
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from dwellsim._base.errors import InputError
from dwellsim._base.files import user_cache
from dwellsim._base.yamlfile import Section

OPENAI_URL = "https://api.openai.com/v1"
# The least cosines for verbs and for objects. The local one for objects was fitted on half of the
# names in benchmarks/object_names.py. OpenAI's are those of the AgentSense paper.
_THRESHOLDS = {"local": (0.7, 0.8), "openai": (0.8, 0.6)}


class LlmSettings(Section):
    model: str = Field(default="gpt-6-luna", min_length=1, max_length=200)
    url: str | None = None
    temperature: float = Field(default=0.8, ge=0, le=2)
    concurrency: int = Field(default=4, ge=1, le=64)
    requests_per_minute: float = Field(default=300, gt=0)
    timeout: float = Field(default=120, gt=0, le=3600)
    retries: int = Field(default=4, ge=0, le=20)  # After a failure of the network or the server.
    attempts: int = Field(default=3, ge=1, le=10)  # At one question, until the answer is usable.
    max_tokens: int = Field(default=2_000_000, ge=0)
    max_calls: int | None = Field(default=None, ge=0)
    cache: Path | None = None
    prompts: Path | None = None

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        return url and _plain_url(url)

    def server(self) -> str:
        return self.url or _default_server()

    def is_default_server(self) -> bool:
        return self.server() == _default_server()

    def key_variable(self) -> str:
        """The environment variable that holds the key.

        A URL in a config file or on the command line must not be sent the user's OpenAI key.
        """
        return "OPENAI_API_KEY" if self.is_default_server() else "DWELLSIM_LLM_KEY"

    def cache_folder(self) -> Path:
        return self.cache.expanduser() if self.cache else user_cache("llm")


def _default_server() -> str:
    try:
        return _plain_url(os.environ.get("OPENAI_BASE_URL") or OPENAI_URL)
    except ValueError as error:
        raise InputError(f"OPENAI_BASE_URL: {error}") from None


def _plain_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("should look like http://localhost:8080/v1")
    if "@" in parts.netloc or parts.query:
        # The URL is written into manifests and messages.
        raise ValueError("may hold no password or query; put the key in DWELLSIM_LLM_KEY")
    return parts.geturl().rstrip("/")


class GroundingSettings(Section):
    # Whether an LLM rewrites steps that would be dropped. By default only under the LLM planner.
    ask_llm: bool | None = None
    labels: Literal["offline", "llm"] = "offline"
    embeddings: Literal["local", "openai"] = "local"
    model_folder: Path | None = None  # A copy of the local model, where it cannot be downloaded.
    openai_model: str = "text-embedding-3-small"
    verb_threshold: float | None = Field(default=None, ge=0, le=2)
    object_threshold: float | None = Field(default=None, ge=0, le=2)

    @property
    def needs_llm(self) -> bool:
        return self.ask_llm or self.labels == "llm" or self.embeddings == "openai"

    def thresholds(self) -> tuple[float, float]:
        verbs, objects = _THRESHOLDS[self.embeddings]
        return (
            verbs if self.verb_threshold is None else self.verb_threshold,
            objects if self.object_threshold is None else self.object_threshold,
        )
