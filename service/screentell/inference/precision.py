"""Turns a graph's stored 8-bit weights into what suits the device.

On disk a weight is an int8 tensor, its scales and a DequantizeLinear node: portable, but slow to run.

fp16 ends at 65,504, and trained networks do pass that. So a matrix product runs in fp16 only where the weights prove
that no input can take it out of range. Everything else stays in fp32.
"""

from typing import Any, Literal

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from screentell.inference import pointwise
from screentell.inference.bounds import Bounds

Precision = Literal["int8", "fp16", "fp32"]

_BLOCK = 128
# Half of the range, which leaves ample room for rounding.
_FP16_LIMIT = float(np.finfo(np.float16).max) / 2


def prepare(model: onnx.ModelProto, precision: Precision) -> onnx.ModelProto:
    """A graph that computes the same as `model`, which is used up. Inputs and outputs keep their types."""
    graph = model.graph
    if precision == "int8":
        pointwise.to_int8(graph)
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    stored = {
        node.output[0]: node for node in graph.node if node.op_type == "DequantizeLinear" and node.input[0] in tensors
    }
    bounds = Bounds(graph, tensors)
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        if node.output[0] in stored:
            continue
        weight = stored.get(node.input[1]) if len(node.input) > 1 else None
        if precision == "int8" and node.op_type == "MatMul" and weight is not None and _fits_int8(weight, tensors):
            nodes.append(_int8_matmul(node, weight, tensors))
            continue
        for name in node.input:
            if name in stored and name not in tensors:
                tensors[name] = numpy_helper.from_array(_dequantize(stored[name], tensors), name)
        weighted = node.op_type == "MatMul" and node.input[1] in tensors
        if precision == "fp16" and weighted and bounds.of_product(node) <= _FP16_LIMIT:
            nodes.extend(_half(node, tensors))
        else:
            nodes.append(node)

    used = {name for node in nodes for name in node.input} | {output.name for output in graph.output}
    kept = [tensor for name, tensor in tensors.items() if name in used]
    ready = helper.make_graph(nodes, graph.name, graph.input, graph.output, kept)
    opsets = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(ready, opset_imports=opsets, ir_version=model.ir_version)


def _dequantize(node: onnx.NodeProto, tensors: dict[str, TensorProto]) -> NDArray[np.float32]:
    values, scales = (numpy_helper.to_array(tensors[name]) for name in node.input[:2])
    shape = [1] * values.ndim
    shape[helper.get_node_attr_value(node, "axis")] = -1
    return np.asarray(values * scales.reshape(shape), np.float32)


def _fits_int8(weight: onnx.NodeProto, tensors: dict[str, TensorProto]) -> bool:
    dims = tensors[weight.input[0]].dims
    return len(dims) == 2 and dims[0] % _BLOCK == 0 and helper.get_node_attr_value(weight, "axis") == 1


def _int8_matmul(node: onnx.NodeProto, weight: onnx.NodeProto, tensors: dict[str, TensorProto]) -> onnx.NodeProto:
    # MatMulNBits scales activations row by row. The usual dynamic kernels take one scale for the whole batch,
    # which would make a screen's answer depend on its neighbours.
    values, scales = (numpy_helper.to_array(tensors[name]) for name in weight.input[:2])
    depth, width = values.shape
    blocks = depth // _BLOCK
    arrays: dict[str, NDArray[Any]] = {
        f"{node.input[1]}.packed": (values.T.view(np.uint8) ^ 0x80).reshape(width, blocks, _BLOCK),
        f"{node.input[1]}.blocks": np.repeat(scales[:, None], blocks, axis=1),
    }
    tensors.update({name: numpy_helper.from_array(array, name) for name, array in arrays.items()})
    return helper.make_node(
        "MatMulNBits",
        [node.input[0], *arrays],
        node.output,
        domain="com.microsoft",
        K=depth,
        N=width,
        bits=8,
        block_size=_BLOCK,
        accuracy_level=4,
    )


def _half(node: onnx.NodeProto, tensors: dict[str, TensorProto]) -> list[onnx.NodeProto]:
    (rows, weights), output = node.input, node.output[0]
    half = f"{weights}.fp16"
    tensors[half] = numpy_helper.from_array(numpy_helper.to_array(tensors[weights]).astype(np.float16), half)
    return [
        helper.make_node("Cast", [rows], [f"{output}.rows"], to=TensorProto.FLOAT16),
        helper.make_node("MatMul", [f"{output}.rows", half], [f"{output}.fp16"]),
        helper.make_node("Cast", [f"{output}.fp16"], [output], to=TensorProto.FLOAT),
    ]
