"""What a user can say about grounding."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from dwellsim._base.yamlfile import Section

# The least cosines for verbs and for objects. The local one for objects was fitted on half of the
# names in benchmarks/object_names.py. OpenAI's are those of the AgentSense paper.
_THRESHOLDS = {"local": (0.7, 0.8), "openai": (0.8, 0.6)}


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
