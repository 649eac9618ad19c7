"""Sentences as vectors, from a pretrained sentence encoder."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dwellsim._base.errors import DwellsimError


class Encoder:
    """Embeds each distinct sentence once. Row 0 of `vectors` is the padding."""

    def __init__(self, model: str) -> None:
        from sentence_transformers import SentenceTransformer

        try:
            self._model = SentenceTransformer(model)
        except OSError as error:
            raise DwellsimError(f"cannot load the encoder {model}: {error}") from None
        self._rows: dict[str, int] = {}
        self.vectors = np.zeros_like(self._embed([""]))

    def rows(self, sentences: pd.Series) -> NDArray[np.int64]:
        if new := sorted(set(sentences.unique()) - set(self._rows)):
            self._rows |= {text: len(self.vectors) + n for n, text in enumerate(new)}
            self.vectors = np.concatenate([self.vectors, self._embed(new)])
        return np.asarray(sentences.map(self._rows), dtype=np.int64)

    def _embed(self, sentences: list[str]) -> NDArray[np.float32]:
        vectors = self._model.encode(sentences, batch_size=128, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)
