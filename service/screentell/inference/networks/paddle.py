"""The PP-OCR graphs that RapidOCR ships, changed to take bytes and to give less."""

from importlib.metadata import distribution

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

LINE_HEIGHT = 48


def bundled_graph(task: str) -> onnx.ModelProto:
    """The detector ("det") or the recognizer ("rec"), in float, for rows of pixels with blue first."""
    # Found through the package's metadata: importing rapidocr is slow, and sets up its own logging.
    model = onnx.load(str(distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{task}_small.onnx")))
    _take_pixels(model.graph, LINE_HEIGHT if task == "rec" else "height")
    if task == "rec":
        _give_best_letters(model.graph)
    return model


def _take_pixels(graph: onnx.GraphProto, height: int | str) -> None:
    """Make the graph scale bytes to its range of -1 to 1 itself, so that a quarter as much goes to the device."""
    scaled = graph.input.pop().name
    graph.input.append(helper.make_tensor_value_info("pixels", TensorProto.UINT8, ["batch", height, "width", 3]))
    for name, value in (("pixels.half_range", 127.5), ("pixels.one", 1)):
        graph.initializer.append(numpy_helper.from_array(np.array(value, np.float32), name))
    steps = [
        helper.make_node("Cast", ["pixels"], ["pixels.float"], to=TensorProto.FLOAT),
        helper.make_node("Transpose", ["pixels.float"], ["pixels.planes"], perm=[0, 3, 1, 2]),
        helper.make_node("Div", ["pixels.planes", "pixels.half_range"], ["pixels.halves"]),
        helper.make_node("Sub", ["pixels.halves", "pixels.one"], [scaled]),
    ]
    for index, step in enumerate(steps):
        graph.node.insert(index, step)


def _give_best_letters(graph: onnx.GraphProto) -> None:
    """Make the graph give each step's best letter and its probability, not those of all 18,710 letters."""
    probs = graph.output.pop().name
    graph.node.append(helper.make_node("ArgMax", [probs], ["letters"], axis=2, keepdims=0))
    graph.node.append(helper.make_node("ReduceMax", [probs], ["probs"], axes=[2], keepdims=0))
    graph.output.append(helper.make_tensor_value_info("letters", TensorProto.INT64, None))
    graph.output.append(helper.make_tensor_value_info("probs", TensorProto.FLOAT, None))
