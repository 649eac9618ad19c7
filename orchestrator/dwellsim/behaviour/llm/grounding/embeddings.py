"""Text to vectors: a small local model that needs no key and no torch."""

import os
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from dwellsim._base.errors import DwellsimError, InputError

LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 32


class ModelUnavailableError(DwellsimError):
    """The local model is neither on disk nor to be downloaded."""


class LocalEmbeddings:
    """A sentence-transformers model in ONNX form, from `folder` or else from Hugging Face."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._known: dict[str, list[float]] = {}

    def embed(self, texts: list[str]) -> list[list[float]]:
        by_length: dict[int, dict[str, list[int]]] = {}  # So that no batch needs padding.
        for text in texts:
            if text not in self._known:
                ids = self._tokenizer.encode(text).ids
                by_length.setdefault(len(ids), {})[text] = ids
        for batch in by_length.values():
            ids = np.array(list(batch.values()), np.int64)
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            wanted = {given.name: inputs[given.name] for given in self._session.get_inputs()}
            vectors = self._session.run(None, wanted)[0].mean(axis=1)
            self._known.update(zip(batch, vectors.tolist(), strict=True))
        return [self._known[text] for text in texts]

    def is_word(self, text: str) -> bool:
        """Whether it is among the model's 20,000 English words, and so no typing mistake."""
        return self._tokenizer.token_to_id(text) is not None

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = Tokenizer.from_file(self._file("tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        # Or it sends usage data and a device id to its maker. It reads this when it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self._file("onnx/model.onnx"), options)

    def _file(self, name: str) -> str:
        if self._folder:
            if not (self._folder / name).is_file():
                raise InputError(
                    f"has no {name}; it should be a copy of {LOCAL_MODEL}", self._folder
                )
            return str(self._folder / name)
        import huggingface_hub

        # The cache is asked first, so that only the very first run touches the network.
        if isinstance(cached := huggingface_hub.try_to_load_from_cache(LOCAL_MODEL, name), str):
            return cached
        try:
            return huggingface_hub.hf_hub_download(LOCAL_MODEL, name)
        except Exception as error:  # The hub passes on the errors of its several HTTP libraries.
            raise ModelUnavailableError(
                f"cannot download {LOCAL_MODEL}, which matches names that the vocabulary does not "
                "list. Without a network, give a copy of it as `grounding.model_folder`"
            ) from error


@cache
def local_embeddings(folder: Path | None) -> LocalEmbeddings:
    """Loaded once in a process."""
    return LocalEmbeddings(folder)
