"""Reads an exported temporal model back into PyTorch, so that training can go on from it."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from models.actions.model import Ensemble


def load_exported(model: Ensemble, file: Path) -> None:
    """Whatever the file lacks, as a model that took no context does, stays as it is."""
    graph = onnx.load(file).graph
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            levels, scales = (tensors[name] for name in node.input)
            others = [axis for axis in range(levels.ndim) if axis != node.attribute[0].i]
            tensors[node.output[0]] = levels * np.expand_dims(scales, others)
        elif node.op_type == "MatMul" and node.input[1] in tensors:
            tensors[_weight_name(node.name)] = tensors[node.input[1]].T
    state = model.state_dict()
    model.load_state_dict({name: torch.tensor(tensors[name]) if name in tensors else state[name] for name in state})


def _weight_name(node: str) -> str:
    """A linear layer's weight loses its name on export, but /networks.0/head/head.1/MatMul tells whose it is."""
    modules = node.split("/")[1:-1]
    named = [one for one, child in zip(modules, [*modules[1:], ""], strict=True) if not child.startswith(f"{one}.")]
    return ".".join([*named, "weight"])
