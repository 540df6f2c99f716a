"""Turns the pointwise convolutions of a float network, where most of its time goes, into int8 matrix products.

Activations are scaled at run time, so nothing has to be calibrated or shipped. One scale serves a whole batch: give
the graph one row at a time, or a row's result will depend on its neighbors.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from screentell.inference import reference

# A convolution and its bias, a GELU written out, and another convolution and its bias.
_BLOCK = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
_DENSE = ["MatMul", "Add"]
# With fewer weights than this, a product saves less time than scaling its input takes.
_LEAST_DENSE_WEIGHTS = 100_000


def to_int8(graph: onnx.GraphProto) -> None:
    """Changes `graph` in place, if it has such convolutions in float."""
    if not any(node.op_type == "Conv" for node in graph.node):
        return
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    waiting, nodes = list(_without_identities(graph)), []
    while waiting:
        if _is_block(block := waiting[: len(_BLOCK)], tensors):
            nodes += _int8_block(block, tensors)
            del waiting[: len(_BLOCK)]
        elif _is_dense(dense := waiting[: len(_DENSE)], tensors):
            product, bias = dense
            nodes.append(_int8_product(product, bias, product.input[0], bias.output[0], tensors))
            del waiting[: len(_DENSE)]
        else:
            nodes.append(waiting.pop(0))
    graph.ClearField("node")
    graph.node.extend(nodes)
    known = {tensor.name for tensor in graph.initializer}
    graph.initializer.extend(tensor for name, tensor in tensors.items() if name not in known)


@cache
def signed_products_saturate() -> bool:
    """An x86 CPU without VNNI adds pairs of such products in 16 bits. It needs unsigned weights, which are slower.

    ONNX Runtime's own switch for this, `session.x64quantprecision`, also slows the CPUs that have VNNI.
    """
    rows, weights = np.full((8, 64), 255, np.uint8), np.full((64, 64), 127, np.int8)
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rows", "weights"], ["sums"])],
        "largest products",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, rows.shape)],
        [helper.make_tensor_value_info("sums", TensorProto.INT32, rows.shape)],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    (sums,) = reference.expected_output(model.SerializeToString(), {"rows": rows})
    return not np.array_equal(sums, rows.astype(np.int32) @ weights)


def _without_identities(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    outputs = {output.name for output in graph.output}
    same: dict[str, str] = {}
    for node in graph.node:
        node.input[:] = [same.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in outputs:
            same[node.output[0]] = node.input[0]
        else:
            yield node


def _is_block(nodes: Sequence[onnx.NodeProto], tensors: dict[str, TensorProto]) -> bool:
    return [node.op_type for node in nodes] == _BLOCK and all(
        node.input[1] in tensors and tensors[node.input[1]].dims[2:] == [1, 1] for node in (nodes[0], nodes[-2])
    )


def _is_dense(nodes: Sequence[onnx.NodeProto], tensors: dict[str, TensorProto]) -> bool:
    if [node.op_type for node in nodes] != _DENSE or not all(node.input[1] in tensors for node in nodes):
        return False
    return bool(np.prod(tensors[nodes[0].input[1]].dims) >= _LEAST_DENSE_WEIGHTS)


def _int8_block(nodes: Sequence[onnx.NodeProto], tensors: dict[str, TensorProto]) -> list[onnx.NodeProto]:
    """With channels last, a pointwise convolution is a matrix product."""
    widen, widen_bias, *_, narrow, narrow_bias = nodes
    output = narrow_bias.output[0]
    rows, wide, active, narrowed = (f"{output}.{step}" for step in ("rows", "wide", "active", "narrowed"))
    return [
        helper.make_node("Transpose", [widen.input[0]], [rows], perm=[0, 2, 3, 1]),
        _int8_product(widen, widen_bias, rows, wide, tensors),
        helper.make_node("Gelu", [wide], [active], domain="com.microsoft"),
        _int8_product(narrow, narrow_bias, active, narrowed, tensors),
        helper.make_node("Transpose", [narrowed], [output], perm=[0, 3, 1, 2]),
    ]


def _int8_product(
    product: onnx.NodeProto, bias: onnx.NodeProto, rows: str, output: str, tensors: dict[str, TensorProto]
) -> onnx.NodeProto:
    weights = numpy_helper.to_array(tensors[product.input[1]])
    matrix = weights[:, :, 0, 0].T if product.op_type == "Conv" else weights
    scales = np.maximum(np.abs(matrix).max(axis=0) / 127, np.finfo(np.float32).tiny)
    zero = np.array(128, np.uint8) if signed_products_saturate() else np.array(0, np.int8)
    arrays: dict[str, NDArray[Any]] = {
        f"{output}.values": (np.round(matrix / scales) + zero).astype(zero.dtype),
        f"{output}.scales": scales,
        f"{output}.zero": zero,
        f"{output}.bias": numpy_helper.to_array(tensors[bias.input[1]]).ravel(),
    }
    tensors.update({name: numpy_helper.from_array(array, name) for name, array in arrays.items()})
    return helper.make_node("DynamicQuantizeMatMul", [rows, *arrays], [output], domain="com.microsoft")
