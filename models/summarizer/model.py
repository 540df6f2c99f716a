"""The summariser: a pruned flan-t5 whose tokens also carry their element's layout and pixels."""

import math
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.common.resnet import resnet
from screentell.summaries.writers.beam import MAX_STEPS
from screentell.summaries.writers.encoding import LAYOUT, MAX_TOKENS


@dataclass(frozen=True)
class Size:
    base: str
    width: int
    heads: int
    hidden: int
    # Which of the base model's layers fit the size budget.
    encoder_layers: tuple[int, ...]
    decoder_layers: tuple[int, ...]


SMALL = Size("google/flan-t5-small", 512, 6, 1024, tuple(range(8)), (0, 1, 3, 5, 7))
BASE = Size("google/flan-t5-base", 768, 12, 2048, (0, 1, 2, 4, 6, 8, 11), (0, 11))
HEAD_SIZE = 64
MASKED = -1e9
# About the size of an entry of T5's embeddings.
_EMBEDDING_SCALE = 8.0


class Norm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            return self.weight * (x * torch.rsqrt((x * x).mean(-1, keepdim=True) + 1e-6))
        # The same, in the form that ONNX Runtime fuses into one operator.
        return self.weight * (x / torch.sqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6))


class Dropout(nn.Module):
    """On a CPU it shares a mask between a row's positions, since drawing one for each takes a tenth of the time."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or x.is_cuda:
            return functional.dropout(x, 0.1, self.training)
        return x * functional.dropout(x.new_ones(len(x), 1, x.shape[2]), 0.1)


def heads(x: Tensor, count: int) -> Tensor:
    """From batch, position, all heads to batch, head, position, HEAD_SIZE."""
    return x.reshape(x.shape[0], -1, count, HEAD_SIZE).transpose(1, 2)


def attend(queries: Tensor, keys_across: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    weights = (queries @ keys_across + bias).softmax(-1)
    return (weights @ values).transpose(1, 2).flatten(2)


class Layer(nn.Module):
    """An encoder layer or, with `cross`, a decoder layer."""

    def __init__(self, size: Size, cross: bool) -> None:
        super().__init__()
        width, inner = size.width, size.heads * HEAD_SIZE
        self._split = partial(heads, count=size.heads)
        self.self_norm, self.feed_norm = Norm(width), Norm(width)
        self.query, self.key, self.value = (nn.Linear(width, inner, bias=False) for _ in range(3))
        self.out = nn.Linear(inner, width, bias=False)
        self.gate, self.up = (nn.Linear(width, size.hidden, bias=False) for _ in range(2))
        self.down = nn.Linear(size.hidden, width, bias=False)
        self.dropout = Dropout()
        if cross:
            self.cross_norm = Norm(width)
            self.cross_query, self.cross_key, self.cross_value = (nn.Linear(width, inner, bias=False) for _ in range(3))
            self.cross_out = nn.Linear(inner, width, bias=False)

    def attend_self(self, x: Tensor, bias: Tensor) -> Tensor:
        normed = _lowered(self.self_norm(x))
        queries, keys, values = (self._split(project(normed)) for project in (self.query, self.key, self.value))
        return x + self.dropout(self.out(attend(queries, keys.transpose(2, 3), values, bias)))

    def project_memory(self, encoded: Tensor) -> tuple[Tensor, Tensor]:
        return self._split(self.cross_key(encoded)).transpose(2, 3), self._split(self.cross_value(encoded))

    def attend_memory(self, x: Tensor, keys_across: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        queries = self._split(self.cross_query(self.cross_norm(x)))
        return x + self.dropout(self.cross_out(attend(queries, keys_across, values, bias)))

    def feed(self, x: Tensor) -> Tensor:
        normed = _lowered(self.feed_norm(x))
        # The exact GELU is close to T5's approximation, and has faster kernels.
        return x + self.dropout(self.down(functional.gelu(self.gate(normed)) * self.up(normed)))


class Network(nn.Module):
    def __init__(self, vocabulary: int, size: Size = SMALL) -> None:
        super().__init__()
        self.size, width = size, size.width
        self.embedding = nn.Embedding(vocabulary, width).requires_grad_(False)
        self.pixels = nn.Sequential(
            nn.Conv2d(1, 8, 4, 4), nn.ReLU(), resnet([8, 16, 32, 32]), nn.Flatten(), nn.Dropout(0.3), nn.Linear(128, 16)
        )
        self.context = nn.Sequential(nn.Linear(LAYOUT + 16, 128), nn.GELU(), nn.Linear(128, width))
        nn.init.zeros_(self.context[2].weight)
        nn.init.zeros_(self.context[2].bias)
        self.encoder = nn.ModuleList(Layer(size, cross=False) for _ in size.encoder_layers)
        self.decoder = nn.ModuleList(Layer(size, cross=True) for _ in size.decoder_layers)
        self.encoder_bias, self.decoder_bias = nn.Embedding(32, size.heads), nn.Embedding(32, size.heads)
        self.encoder_norm, self.decoder_norm = Norm(width), Norm(width)
        self.head = nn.Linear(width, vocabulary, bias=False)
        self.register_buffer("encoder_buckets", _buckets(MAX_TOKENS, both_ways=True), persistent=False)
        self.register_buffer("decoder_buckets", _buckets(MAX_STEPS + 1, both_ways=False), persistent=False)

    def encode(
        self, embedded: Tensor, present: Tensor, layout: Tensor, crop_index: Tensor, crops: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each token's state, and the bias that hides padding."""
        looks = self.pixels(crops[:, None].float() / 127.5 - 1).tanh()[crop_index] * (crop_index > 0)[..., None].float()
        x = embedded + _EMBEDDING_SCALE * self.context(torch.cat([layout, looks], -1))
        padding = ((1 - present.float()) * MASKED)[:, None, None]
        length = embedded.shape[1]
        bias = _lowered(self.encoder_bias(self.encoder_buckets[:length, :length]).permute(2, 0, 1) + padding)
        for layer in self.encoder:
            x = layer.feed(layer.attend_self(x, bias))
        return self.encoder_norm(x), padding

    def decode(self, encoded: Tensor, padding: Tensor, tokens: Tensor, phrase: Tensor, position: Tensor) -> Tensor:
        """The state before each next token. A row holds several phrases end to end, so they share one encoding."""
        allowed = (phrase[:, :, None] == phrase[:, None]) & (position[:, :, None] >= position[:, None])
        bias = self.decoder_bias(self.decoder_buckets[position[:, :, None], position[:, None]]).permute(0, 3, 1, 2)
        bias = _lowered(bias.masked_fill(~allowed[:, None], MASKED))
        x, encoded, padding = self.embedding(tokens), _lowered(encoded), _lowered(padding)
        for layer in self.decoder:
            x = layer.feed(layer.attend_memory(layer.attend_self(x, bias), *layer.project_memory(encoded), padding))
        return self.decoder_norm(x)


class Encoder(nn.Module):
    """The exported encoder: it gives each decoder layer's keys and values."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        encoded, padding = self.network.encode(*inputs)
        return padding, *(part for layer in self.network.decoder for part in layer.project_memory(encoded))


class DecoderStep(nn.Module):
    """The exported decoder. A screen's beams attend to its memory as one row of queries, so it is never copied."""

    def __init__(self, network: Network, choices: int) -> None:
        super().__init__()
        self.network = network
        self.choices = choices

    def forward(self, embedded: Tensor, parents: Tensor, padding: Tensor, *state: Tensor) -> tuple[Tensor, ...]:
        network, count, x = self.network, self.network.size.heads, embedded
        memory, cache = state[: len(state) // 2], state[len(state) // 2 :]
        done = cache[0].shape[2]
        bias = network.decoder_bias(network.decoder_buckets[done, : done + 1]).T[:, None]
        grown = []
        for index, layer in enumerate(network.decoder):
            normed = layer.self_norm(x)
            query, key, value = (
                project(normed).reshape(-1, count, 1, HEAD_SIZE) for project in (layer.query, layer.key, layer.value)
            )
            keys = torch.cat([cache[2 * index][parents], key], 2)
            values = torch.cat([cache[2 * index + 1][parents], value], 2)
            grown += [keys, values]
            mixed = (query @ keys.transpose(2, 3) + bias).softmax(-1) @ values
            x = x + layer.out(mixed.reshape(embedded.shape[0], -1, count * HEAD_SIZE))
            x = layer.feed(layer.attend_memory(x, memory[2 * index], memory[2 * index + 1], padding))
        log_probs, tokens = network.head(network.decoder_norm(x)).log_softmax(-1).topk(self.choices)
        return tokens, log_probs, *grown


def _lowered(x: Tensor) -> Tensor:
    """Cast once what autocast would cast for each use."""
    return x.to(torch.get_autocast_dtype(x.device.type)) if torch.is_autocast_enabled(x.device.type) else x


def _buckets(length: int, both_ways: bool) -> Tensor:
    """T5's classes of distance between two positions: exact when near, logarithmic up to 128."""
    ahead = torch.arange(length)[None] - torch.arange(length)[:, None]
    count = 16 if both_ways else 32
    distance = ahead.abs() if both_ways else (-ahead).clamp(min=0)
    near = count // 2
    far = near + (torch.log(distance.clamp(min=1) / near) / math.log(128 / near) * near).long()
    return torch.where(distance < near, distance, far.clamp(max=count - 1)) + (ahead > 0) * count * both_ways
