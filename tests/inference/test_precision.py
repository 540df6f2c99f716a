"""The graphs that a GPU gets, run on the CPU with every fp16 value really held in fp16."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from screentell import Runtime, ScreenRequest, Summarizer
from screentell.inference import bounds, manifest, reference, runtime
from screentell.inference.networks import paddle
from screentell.inference.precision import prepare
from screentell.schema.errors import SetupError
from tests.stack import ROOT

STORED = {f"{path.parent.name}/{path.name}": path for path in sorted(manifest.SHIPPED.glob("*/*.onnx"))}
GRAPHS = [*STORED, "det", "rec"]
# Operators with a CUDA kernel in opsets 11 to 17, by ONNX Runtime's docs/OperatorKernels.md. Check there to add one.
ON_CUDA = """Abs Add And ArgMax AveragePool BatchNormalization Cast Clip Concat ConstantOfShape Conv ConvTranspose
DepthToSpace Div Equal Erf Exp Expand Flatten Gather GatherElements Gemm GlobalAveragePool Greater HardSigmoid Identity
LayerNormalization Less Log LogSoftmax MatMul Max MaxPool Min Mul Neg Not Pad Pow Range ReduceL2 ReduceMax ReduceMean
ReduceMin ReduceSum Relu Reshape Resize Shape Sigmoid Sign Slice Softmax Split Sqrt Squeeze Sub Tanh Tile TopK Transpose
Unsqueeze Where"""


def load(name):
    return onnx.load(STORED[name]) if name in STORED else paddle.bundled_graph(name)


def held_in_fp16(model, _precision=None):
    """The CPU provider drops casts and computes in fp32. It cannot do that across an Expand, which takes fp16."""
    ready = prepare(model, "fp16")
    halves = {tensor.name for tensor in ready.graph.initializer if tensor.data_type == TensorProto.FLOAT16}
    nodes = []
    for node in ready.graph.node:
        nodes.append(node)
        is_cast = node.op_type == "Cast"
        if helper.get_node_attr_value(node, "to") == TensorProto.FLOAT16 if is_cast else halves & set(node.input):
            name = node.output[0]
            halves.add(name)
            node.output[0] = f"{name}.loose"
            nodes.append(helper.make_node("Shape", [f"{name}.loose"], [f"{name}.shape"]))
            nodes.append(helper.make_node("Expand", [f"{name}.loose", f"{name}.shape"], [name]))
    graph = helper.make_graph(nodes, "held", ready.graph.input, ready.graph.output, ready.graph.initializer)
    return helper.make_model(graph, opset_imports=ready.opset_import, ir_version=ready.ir_version)


def has_fp16(model):
    return any(tensor.data_type == TensorProto.FLOAT16 for tensor in model.graph.initializer)


@pytest.mark.parametrize("name", GRAPHS)
def test_every_graph_gives_its_output_in_fp16_however_large_the_input(name):
    model = load(name)
    stored, known = model.SerializeToString(), reference.known_input(model.graph)
    held = held_in_fp16(model).SerializeToString()
    assert reference.error(reference.expected_output(held, known), reference.expected_output(stored, known)) < 0.02
    loud = {key: value * 1e6 if value.dtype == np.float32 else value for key, value in known.items()}
    for ours, theirs in zip(*(reference.expected_output(graph, loud) for graph in (held, stored)), strict=True):
        assert np.array_equal(np.isfinite(ours), np.isfinite(theirs))


@pytest.mark.parametrize("name", GRAPHS)
def test_graphs_for_the_gpu_use_only_operators_that_cuda_implements(name):
    ready = prepare(load(name), "fp16")
    assert 11 <= ready.opset_import[0].version <= 17
    # Constants become weights at load.
    assert {node.op_type for node in ready.graph.node} <= {"Constant", *ON_CUDA.split()}
    assert has_fp16(ready) or not name.startswith("summarizer/")


def test_a_real_screen_gets_the_same_answer_in_fp16(monkeypatch):
    request = ScreenRequest((ROOT / "examples" / "screen.png").read_bytes())
    answers = []
    for preparation in (lambda model, _: prepare(model, "fp32"), held_in_fp16):
        monkeypatch.setattr(runtime, "prepare", preparation)
        answers.append(Summarizer(Runtime()).summarize(request))
    full, half = answers
    assert (half.summary, half.elements) == (full.summary, full.elements)
    assert half.confidence == pytest.approx(full.confidence, abs=0.03)


WIDTH = 64
_RMS = [
    helper.make_node("Pow", ["x", "two"], ["squares"]),
    helper.make_node("ReduceMean", ["squares"], ["mean"], axes=[-1]),
    helper.make_node("Add", ["mean", "epsilon"], ["padded"]),
    helper.make_node("Sqrt", ["padded"], ["rms"]),
]
_GAIN = helper.make_node("Mul", ["gain", "unit"], ["rows"])
NORMS = {
    "layer": [helper.make_node("LayerNormalization", ["x", "gain", "bias"], ["rows"])],
    "divided": [*_RMS, helper.make_node("Div", ["x", "rms"], ["unit"]), _GAIN],
    "multiplied": [
        *_RMS,
        helper.make_node("Div", ["one", "rms"], ["inverse"]),
        helper.make_node("Mul", ["x", "inverse"], ["unit"]),
        _GAIN,
    ],
}
LOOKALIKES = {
    "none": [helper.make_node("Mul", ["gain", "x"], ["rows"])],
    "another value's norm": [
        *_RMS,
        helper.make_node("Mul", ["x", "x"], ["other"]),
        helper.make_node("Div", ["other", "rms"], ["rows"]),
    ],
    "residual": [
        *_RMS,
        helper.make_node("Div", ["x", "rms"], ["unit"]),
        helper.make_node("Add", ["unit", "x"], ["rows"]),
    ],
}
SIGNS = np.resize(np.float32([1, -1]), WIDTH)


def product(nodes, weight=1.0, gain=1.0, bias=0.0):
    """`nodes`, then a matrix whose columns all point along SIGNS: the input that drives it furthest."""
    values = {"two": 2, "one": 1, "epsilon": 1e-6, "gain": [gain] * WIDTH, "bias": bias * SIGNS}
    values["matrix"] = np.tile(weight * SIGNS[:, None], 8)
    weights = [numpy_helper.from_array(np.asarray(value, np.float32), name) for name, value in values.items()]
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["batch", WIDTH])
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, ["batch", 8])
    graph = helper.make_graph([*nodes, helper.make_node("MatMul", ["rows", "matrix"], ["y"])], "p", [x], [y], weights)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


@pytest.mark.parametrize("nodes", (NORMS | LOOKALIKES).values(), ids=NORMS | LOOKALIKES)
@pytest.mark.parametrize(
    "sizes",
    [{}, {"weight": 500}, {"weight": 1100}, {"gain": 1100}, {"bias": 1100}, {"gain": 1e5, "weight": 1e-3}],
    ids=str,
)
def test_the_worst_input_stays_in_range_whatever_the_weights(nodes, sizes):
    worst = {"x": 1e5 * SIGNS[None]}
    expected = reference.expected_output(product(nodes, **sizes).SerializeToString(), worst)
    held = held_in_fp16(product(nodes, **sizes))
    assert reference.error(reference.expected_output(held.SerializeToString(), worst), expected) < 0.002
    if sizes in ({}, {"weight": 500}):
        assert has_fp16(held) == (nodes in NORMS.values())


def test_a_model_that_did_overflow_would_be_refused_at_load(monkeypatch):
    monkeypatch.setattr(runtime, "prepare", held_in_fp16)
    model = product(NORMS["layer"], weight=1000, bias=10)
    Runtime().session(model)
    monkeypatch.setattr(bounds.Bounds, "of_product", lambda *_: 0.0)
    with pytest.raises(SetupError, match="not a number"):
        Runtime().session(model)
