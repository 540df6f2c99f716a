"""Loads an exported graph's weights back into torch, so that training can go on from them."""

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from screentell.inference import precision


@torch.no_grad()
def load(model: nn.Module, content: bytes, prefix: str = "") -> tuple[onnx.GraphProto, dict[str, Tensor]]:
    """All but the convolutions that had a batch norm folded in. For those, it returns the graph and its weights."""
    graph = precision.prepare(onnx.load_from_string(content), "fp32").graph
    arrays = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    model.load_state_dict({name.removeprefix(prefix): array for name, array in arrays.items()}, strict=False)
    # The exporter renames these, and keeps the order in which they run. So a model must define them in that order.
    linears = [module for module in model.modules() if isinstance(module, nn.Linear)]
    products = [node.input[1] for node in graph.node if node.op_type == "MatMul" and node.input[1] in arrays]
    for linear, name in zip(linears, products, strict=True):
        linear.weight.copy_(arrays[name].T)
    return graph, arrays
