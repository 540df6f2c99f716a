"""The built-in writer: a pruned T5, whose encoder and decoder are two ONNX graphs."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from screentell.inference.runtime import Runtime, Session
from screentell.schema.summary import Style
from screentell.stopwatch import Stopwatch
from screentell.summaries.writers import beam, consensus, encoding
from screentell.summaries.writers.base import Phrase, Prompt
from screentell.summaries.writers.beam import Hypothesis
from screentell.summaries.writers.consensus import Lexicon, Tuning
from screentell.summaries.writers.encoding import Features

# Sums over a padded row come out the same to the last bit if it is padded by whole SIMD registers.
_PADDING = 16
_BATCH_TOKENS = {True: 2048, False: 16384}
# What stands in the input for an unknown letter, a number or a masked text.
_PLACEHOLDER = re.compile(r"<|\b0\b|•")


class T5Writer:
    def __init__(self, runtime: Runtime) -> None:
        self.model = model = runtime.model("summarizer")
        self.version = model.version
        self.provider, self._runtime, self._on_cpu = runtime.provider, runtime, not runtime.fixed_shapes
        self.tokenizer = Tokenizer.from_str(model.read("tokenizer.json").decode())
        # Both graphs need this table, so it is stored once and looked up here.
        table = np.load(io.BytesIO(model.read("embeddings.npz")))
        self._embeddings, self._scales = table["values"], table["scales"]
        for file in ("encoder.onnx", "decoder.onnx"):
            model.read(file)  # so that a damaged folder is refused now
        # Most screens need no writer, so a command that answers only one is spared loading it.
        self._encoder = runtime.by_threads(partial(self._load, "encoder.onnx"))
        self._decoder = runtime.by_threads(partial(self._load, "decoder.onnx"))
        self._lexicon = Lexicon.model_validate_json(model.read("lexicon.json"))
        self._tunings = {style: Tuning(**model.config["tunings"][style]) for style in Style}

    def _load(self, file: str, threads: int) -> Session:
        return self._runtime.session(self.model.read(file), int8=True, threads=threads)

    def write(self, prompts: Sequence[Prompt], watch: Stopwatch) -> list[list[Phrase]]:
        batch = [encoding.encode(prompt.screen, self.tokenizer) for prompt in prompts]
        found = self.search(batch, [prompt.style for prompt in prompts], watch)
        return [self._phrases(prompt, hypotheses) for prompt, hypotheses in zip(prompts, found, strict=True)]

    def search(self, batch: Sequence[Features], styles: Sequence[Style], watch: Stopwatch) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        for group in self._groups(batch):
            with watch.stage("encode"):
                memory = self.run_encoder([batch[index] for index in group])
            with watch.stage("decode"):
                starts = [encoding.marker(styles[index], self.tokenizer) for index in group]
                found.update(zip(group, self._decode(memory, starts), strict=True))
        return [found[index] for index in range(len(batch))]

    def _phrases(self, prompt: Prompt, hypotheses: list[Hypothesis]) -> list[Phrase]:
        phrases = [
            Phrase(" ".join(self.tokenizer.decode(list(tokens)).split()), log_prob, len(tokens) + 1, weakest)
            for tokens, log_prob, weakest in hypotheses
        ]
        phrases = [p for p in phrases if any(map(str.isalpha, p.text)) and not _PLACEHOLDER.search(p.text)]
        ranked = consensus.rank(phrases, prompt.screen, self._lexicon, self._tunings[prompt.style])
        return consensus.capitalized(ranked, prompt.screen, self._lexicon) if prompt.style == Style.PLAIN else ranked

    def run_encoder(self, batch: Sequence[Features]) -> dict[str, Any]:
        """What the decoder attends to. It stays on the device."""
        inputs = encoding.collate(batch, _PADDING)
        tokens = inputs.pop("tokens")
        inputs |= {"embedded": self._embed(tokens), "present": tokens != encoding.PAD}
        encoder = self._encoder()
        return encoder.run_bound(inputs, to_host=encoder.outputs if self._on_cpu else ())

    def _decode(self, memory: dict[str, Any], starts: list[int]) -> list[list[Hypothesis]]:
        cache: dict[str, Any] = {}
        decoder = self._decoder()
        tokens, log_probs = decoder.outputs[:2]
        names = [name.removeprefix("next_") for name in decoder.outputs if name.startswith("next_")]

        def step(last: NDArray[np.int64], parents: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
            if not cache:
                heads, size = self.model.config["cache"]
                cache.update({name: np.zeros((last.size, heads, 0, size), np.float32) for name in names})
            inputs = {"embedded": self._embed(last), "parents": parents.ravel(), **memory, **cache}
            outputs = decoder.run_bound(inputs, to_host=(tokens, log_probs))
            cache.update({name: outputs[f"next_{name}"] for name in names})
            return outputs[tokens], outputs[log_probs]

        def keep(rows: list[int]) -> None:
            # The cache needs no cutting, since each step picks its rows by `parents`.
            memory.update({name: value[rows] for name, value in memory.items()})

        # On a GPU an idle row costs less than a trip to the host.
        return beam.search(step, starts, self.model.config["beam"], keep if self._on_cpu else None)

    def _embed(self, tokens: NDArray[np.int64]) -> NDArray[np.float32]:
        return np.asarray(self._embeddings[tokens] * self._scales[tokens], np.float32)

    def _groups(self, batch: Sequence[Features]) -> Iterator[list[int]]:
        """Screens of like length together, so that little is spent on padding."""
        budget = _BATCH_TOKENS[self._on_cpu]
        group: list[int] = []
        for index in sorted(range(len(batch)), key=lambda index: len(batch[index].tokens)):
            if group and (len(group) + 1) * len(batch[index].tokens) > budget:
                yield group
                group = []
            group.append(index)
        if group:
            yield group
