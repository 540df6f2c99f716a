"""Loads an exported element model back into torch, so that training can go on from it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from models.common import exported
from models.elements.model import ElementModel
from screentell.inference.manifest import Model


@torch.no_grad()
def load(model: ElementModel, stored: Model, typical: Sequence[Tensor]) -> None:
    """`typical` is a batch of inputs, from which the batch norms get their statistics."""
    graph, arrays = exported.load(model, stored.read("elements.onnx"), "model.")
    # The exporter folds each batch norm into its convolution, so each norm is set to add only that one's bias.
    biases = {}
    for (convolution, norm, _), node in zip(model.see, (n for n in graph.node if n.op_type == "Conv"), strict=True):
        convolution.weight.copy_(arrays[node.input[1]])
        biases[norm] = arrays[node.input[2]]

    def calibrate(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        state = {"running_var": variance, "running_mean": mean, "weight": (variance + norm.eps).sqrt()}
        norm.load_state_dict(state | {"bias": mean + biases[norm]}, strict=False)

    hooks = [norm.register_forward_pre_hook(calibrate) for norm in biases]
    model.eval()(*(tensor.cpu() for tensor in typical))
    for hook in hooks:
        hook.remove()
