"""The temporal model: an encoder for each step, then local self-attention along time."""

import torch
from torch import Tensor, nn

from models.actions.config import NetworkConfig
from screentell.inference.networks.actions import COLUMNS, Mark
from screentell.recordings.actions.context import CONTEXT_FEATURES
from screentell.recordings.actions.features import CROP


class Layer(nn.Module):
    """A short convolution for order, then attention with a learned bias for each offset."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        width, self.heads, self.window = config.width, config.heads, config.window
        self.head_width = width // config.heads
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.convolution = nn.Conv1d(width, width, 5, padding=2)
        self.queries_keys_values = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        slopes = torch.logspace(-1, -5, config.heads, base=2)[:, None]
        self.bias = nn.Parameter(-slopes * torch.arange(-self.window, self.window + 1).abs())
        self.feed = nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))
        self.dropout = config.dropout

    def forward(self, steps: Tensor, offsets: Tensor) -> Tensor:
        steps = steps + self._drop(torch.relu(self.convolution(self.norms[0](steps).transpose(1, 2))).transpose(1, 2))
        projected = self.queries_keys_values(self.norms[1](steps))
        split = projected.reshape(steps.shape[0], -1, 3, self.heads, self.head_width).permute(2, 0, 3, 1, 4)
        queries, keys, values = split.unbind()
        window = self.window
        bias = self.bias[:, offsets.clamp(-window, window) + window] - 1e4 * (offsets.abs() > window)
        weights = (queries @ keys.transpose(2, 3) * self.head_width**-0.5 + bias.to(queries.dtype)).softmax(-1)
        steps = steps + self._drop(self.mix((weights @ values).transpose(1, 2).flatten(2)))
        return steps + self._drop(self.feed(self.norms[2](steps)))

    def _drop(self, branch: Tensor) -> Tensor:
        """Drops whole channels of a sequence, which is far cheaper on a CPU than dropping single values."""
        return branch * nn.functional.dropout(torch.ones_like(branch[:, :1]), self.dropout) if self.training else branch


class Network(nn.Module):
    """Takes batch x steps x features, and gives logits in the columns that the model's wrapper defines."""

    def __init__(self, features: int, config: NetworkConfig) -> None:
        super().__init__()
        width = config.width
        self.crops = nn.Sequential(nn.Linear(CROP, 48), nn.ReLU())
        self._parts = [features - CROP - CONTEXT_FEATURES, CROP, CONTEXT_FEATURES]
        self.context = nn.Sequential(nn.Linear(CONTEXT_FEATURES, 48), nn.ReLU(), nn.Linear(48, 192, bias=False))
        self.encode = nn.Sequential(nn.Linear(self._parts[0] + 48, 192), nn.ReLU(), nn.Linear(192, width))
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.layers))
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, COLUMNS))

    def forward(self, inputs: Tensor) -> Tensor:
        plain, crops, context = inputs.split(self._parts, dim=-1)
        first, activation, second = self.encode
        crops, context = self.crops(crops), self.context(context)
        steps = second(activation(first(torch.cat([plain, crops], dim=-1)) + context))
        index = torch.arange(inputs.shape[1], device=inputs.device)
        for layer in self.layers:
            steps = layer(steps, index[None] - index[:, None])
        logits: Tensor = self.head(steps)
        return logits


class Ensemble(nn.Module):
    """What ships: the mean of some networks' logits, as probabilities."""

    def __init__(self, networks: list[Network]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)

    def forward(self, steps: Tensor) -> Tensor:
        logits = torch.stack([network(steps) for network in self.networks]).mean(dim=0)
        return torch.cat([logits[..., : int(Mark.START)].softmax(-1), logits[..., int(Mark.START) :].sigmoid()], dim=-1)
