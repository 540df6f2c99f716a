"""The summariser in plain torch, with the same cache and the same search as in serving."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from tokenizers import Tokenizer

from models.summarizer.model import HEAD_SIZE, DecoderStep, Encoder, Network
from screentell.inference import precision
from screentell.inference.manifest import Model
from screentell.schema.summary import Style
from screentell.summaries.writers import beam, encoding
from screentell.summaries.writers.encoding import Features


def load(model: Model) -> Network:
    """The network that a model folder holds, with its 8-bit weights as floats."""
    table = np.load(io.BytesIO(model.read("embeddings.npz")))
    network = Network(len(table["values"])).eval()
    state = network.state_dict() | {"embedding.weight": table["values"] * table["scales"]}
    # The exporter folded each batch norm into the convolution before it, so the norm is left only that one's bias.
    convolutions = (name for name, module in network.named_modules() if isinstance(module, torch.nn.Conv2d))
    for file in ("encoder.onnx", "decoder.onnx"):
        graph = precision.prepare(onnx.load_from_string(model.read(file)), "fp32").graph
        arrays = {tensor.name.removeprefix("network."): numpy_helper.to_array(tensor) for tensor in graph.initializer}
        state |= {name.removesuffix(".T"): array.T if name.endswith(".T") else array for name, array in arrays.items()}
        for node in graph.node:
            if node.op_type == "Conv" and f"{(name := next(convolutions))}.bias" not in state:
                state[f"{name}.weight"], state[f"{name[:-1]}1.bias"] = (arrays[part] for part in node.input[1:])
    network.load_state_dict({name: torch.tensor(np.asarray(state[name])) for name in network.state_dict()})
    return network


@torch.no_grad()
def stepper(network: Network, batch: Sequence[Features], choices: int) -> beam.Step:
    device = network.head.weight.device
    inputs = {name: torch.from_numpy(array).to(device) for name, array in encoding.collate(batch).items()}
    tokens = inputs.pop("tokens")
    memory = Encoder(network)(network.embedding(tokens), tokens != encoding.PAD, *inputs.values())
    decoder, cache = DecoderStep(network, choices), []

    @torch.no_grad()
    def step(last: NDArray[np.int64], parents: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
        before = cache or [memory[1].new_zeros(last.size, network.size.heads, 0, HEAD_SIZE)] * (
            2 * len(network.decoder)
        )
        embedded = network.embedding(torch.from_numpy(last).to(device))
        best, log_probs, *cache[:] = decoder(embedded, torch.from_numpy(parents.ravel()).to(device), *memory, *before)
        return best.cpu().numpy(), log_probs.float().cpu().numpy()

    return step


def search(
    network: Network, tokenizer: Tokenizer, batch: Sequence[Features], styles: Sequence[Style], width: int
) -> list[list[beam.Hypothesis]]:
    return beam.search(
        stepper(network, batch, width + 4), [encoding.marker(style, tokenizer) for style in styles], width
    )
