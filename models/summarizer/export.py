"""Exports a trained network as a model folder."""

import io
import random
from pathlib import Path

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer

from models.common.export import save, trace
from models.summarizer import eager, smoothing
from models.summarizer.corpus import Corpus
from models.summarizer.lexicon import lexicon_of
from models.summarizer.model import HEAD_SIZE, DecoderStep, Encoder, Network
from screentell.schema.summary import Style
from screentell.summaries.writers import encoding
from screentell.summaries.writers.consensus import Tuning
from screentell.summaries.writers.encoding import CROP, LAYOUT

# The int8 kernels take rows in fours, and round any left over differently. With the paper's five beams, a screen's
# answer would depend on its place in the batch.
BEAM = 8
# Chosen on the validation apps. Larger bonuses gain a point or two of CIDEr with wordings that read worse.
TUNINGS = {Style.PLAIN: Tuning(word_bonus=0.4), Style.SCREEN2WORDS: Tuning(word_bonus=0.5, quote_bonus=0.15)}


def ship(network: Network, tokenizer: Tokenizer, corpus: Corpus, command: str, model_dir: Path) -> None:
    network = network.cpu().eval()
    lexicon = lexicon_of(corpus)
    rng, shares = random.Random(0), {Style.PLAIN: 1, Style.SCREEN2WORDS: 1}
    typical = [encoding.encode(corpus.draw(shares, 0, rng)[0], tokenizer) for _ in range(24)]
    smoothing.smooth(network, lambda: eager.search(network, tokenizer, typical, list(Style) * 12, 2))
    files = {
        "encoder.onnx": _named(_encoder(network), network),
        "decoder.onnx": _named(_decoder(network), network),
        "embeddings.npz": _embeddings(network),
        "tokenizer.json": tokenizer.to_str().encode(),
        "lexicon.json": lexicon.model_dump_json().encode(),
    }
    counts = ", ".join(f"{len(group)} screens in the {style} style" for style, group in corpus.real.items())

    save(
        "summarizer",
        files,
        training_data=f"{network.size.base}, tuned on {counts}, "
        f"{len(corpus.unseen)} summarised without a screen, {len(corpus.written)} model-written, and scenarios.",
        command=command,
        config={
            "beam": BEAM,
            "cache": [network.size.heads, HEAD_SIZE],
            "tunings": {k: v.model_dump() for k, v in TUNINGS.items()},
        },
        model_dir=model_dir,
    )


def _encoder(network: Network) -> onnx.ModelProto:
    inputs = {
        "embedded": torch.zeros(2, 16, network.size.width),
        "present": torch.ones(2, 16, dtype=torch.bool),
        "layout": torch.zeros(2, 16, LAYOUT),
        "crop_index": torch.zeros(2, 16, dtype=torch.long),
        "crops": torch.zeros(3, CROP, CROP, dtype=torch.uint8),
    }
    axes = {name: {0: "batch", 1: "tokens"} for name in inputs} | {"crops": {0: "crops"}}
    return trace(Encoder(network), inputs, list(_memory(network)), axes | _memory_axes(network))


def _decoder(network: Network) -> onnx.ModelProto:
    cache = {
        f"{part}{layer}": torch.zeros(6, network.size.heads, 4, HEAD_SIZE)
        for layer in range(len(network.decoder))
        for part in ("keys", "values")
    }
    inputs = {
        "embedded": torch.zeros(2, 3, network.size.width),
        "parents": torch.arange(6),
        **_memory(network),
        **cache,
    }
    axes = {"embedded": {0: "batch", 1: "beams"}, "parents": {0: "rows"}} | {
        name: {0: "rows", 2: "steps"} for name in cache
    }
    outputs = ["tokens", "log_probs", *(f"next_{name}" for name in cache)]
    return trace(DecoderStep(network, BEAM + 4), inputs, outputs, axes | _memory_axes(network))


def _named(model: onnx.ModelProto, network: Network) -> onnx.ModelProto:
    """Give back their names to the matrices that the exporter transposed, so that `eager.load` can find them."""
    names = {matrix.T.numpy().tobytes(): name for name, matrix in network.state_dict().items() if matrix.ndim == 2}
    renamed = {}
    for tensor in model.graph.initializer:
        if tensor.raw_data in names:
            renamed[tensor.name] = f"network.{names[tensor.raw_data]}.T"
            tensor.name = renamed[tensor.name]
    for node in model.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    return model


def _memory(network: Network) -> dict[str, torch.Tensor]:
    memory = {"padding": torch.zeros(2, 1, 1, 16)}
    for layer in range(len(network.decoder)):
        memory[f"memory_keys{layer}"] = torch.zeros(2, network.size.heads, HEAD_SIZE, 16)
        memory[f"memory_values{layer}"] = torch.zeros(2, network.size.heads, 16, HEAD_SIZE)
    return memory


def _memory_axes(network: Network) -> dict[str, dict[int, str]]:
    return {name: {0: "batch", tensor.shape.index(16): "tokens"} for name, tensor in _memory(network).items()}


def _embeddings(network: Network) -> bytes:
    table, file = network.embedding.weight.detach().numpy(), io.BytesIO()
    scales = np.abs(table).max(axis=1, keepdims=True) / 127
    np.savez_compressed(file, values=np.round(table / scales).astype(np.int8), scales=scales)
    return file.getvalue()
