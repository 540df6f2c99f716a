"""Word vectors, in which a word lies near its synonyms and its translations."""

import io
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from screentell.inference.runtime import Runtime

_NUMBER = re.compile(r"\d+")


class Words:
    def __init__(self, runtime: Runtime) -> None:
        model = runtime.model("words")
        self.version = model.version
        self._tokenizer = Tokenizer.from_str(model.read("tokenizer.json").decode())
        self._table = np.load(io.BytesIO(model.read("vectors.npz")))["values"]
        self._scale = np.float32(model.config["scale"])

    def __len__(self) -> int:
        return len(self._table)

    def pieces(self, texts: Sequence[str], most: int) -> NDArray[np.int32]:
        """The ids of each text's first pieces, padded with 0."""
        ids = np.zeros((len(texts), most), np.int32)
        for row, text in enumerate(texts):
            if text:
                found = self._tokenizer.encode(_NUMBER.sub("0", text[: 12 * most])).ids[:most]
                ids[row, : len(found)] = found
        return ids

    def vectors(self, pieces: NDArray[np.int32]) -> NDArray[np.float32]:
        return np.asarray(self._table[pieces] * self._scale, np.float32)

    def meanings(self, texts: Sequence[str], most: int = 24) -> NDArray[np.float32]:
        """One vector of unit length for each text, or of zeros for an empty one."""
        sums = self.vectors(self.pieces(texts, most)).sum(1)
        return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6), np.float32)
