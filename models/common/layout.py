"""A transformer over a screen's items, whose attention knows where each lies from each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from models.common.training import DEVICE, on_device

# Low enough to vanish in a softmax, and within the range of fp16.
MASKED = -1e4


def offsets(boxes: Tensor) -> Tensor:
    """For each pair of boxes: how far apart their edges and middles are, and the gaps between them."""
    left, top, right, bottom = boxes.unbind(-1)
    mine = torch.stack([left, right, left + right, top + bottom, right, left, bottom, top], -1)
    theirs = torch.stack([left, right, left + right, top + bottom, left, right, top, bottom], -1)
    apart = theirs[:, None] - mine[:, :, None]
    return apart.sign() * (1 + 2 * apart.abs()).log() / 2


class Block(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.out = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        batch, count, width = x.shape
        queries, keys, values = self.project(x).reshape(batch, count, 3, self.heads, -1).permute(2, 0, 3, 1, 4).unbind()
        weights = (queries @ keys.transpose(2, 3) * (self.out.in_features / self.heads) ** -0.5 + bias).softmax(-1)
        x = x + self.dropout(self.out((weights @ values).transpose(1, 2).reshape(batch, count, width)))
        return x + self.dropout(self.feed(x))


class LayoutTransformer(nn.Module):
    def __init__(self, width: int, layers: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.relate = nn.Sequential(nn.Linear(8, 32), nn.ReLU(), nn.Linear(32, heads + 1))
        self.blocks = nn.ModuleList(Block(width, heads, dropout) for _ in range(layers))
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, boxes: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Each item's state, and a score for each pair's placing, for a head that points from one item to another."""
        apart = offsets(boxes)
        # Attention starts out local, which is most of what it has to learn.
        prior = -0.7 * (apart[..., :1].abs() + apart[..., 3:4].abs())
        scores = (3 * self.relate(apart) + prior + MASKED * (1 - present[:, None, :, None])).permute(0, 3, 1, 2)
        for block in self.blocks:
            x = block(x, scores[:, 1:])
        return self.norm(x), scores[:, 0]


def collate(batch: Sequence[dict[str, NDArray[Any]]]) -> dict[str, Tensor]:
    """Pads each screen's rows with zeros, to a multiple of 8: the CPU's kernels are compiled anew for each shape."""
    longest = max(len(item["boxes"]) for item in batch)
    longest += -longest % 8
    tensors = {}
    for name, first in (batch[0] | {"present": np.ones(1, np.float32)}).items():
        padded = np.zeros((len(batch), longest, *first.shape[1:]), first.dtype)
        for row, item in enumerate(batch):
            padded[row, : len(item["boxes"])] = item.get(name, 1)
        tensors[name] = on_device(padded)
    return tensors


def chunks(batch: Sequence[dict[str, NDArray[Any]]]) -> list[list[dict[str, NDArray[Any]]]]:
    """Screens with like numbers of items together, so that little is spent on padding."""
    # On a GPU, padding costs less than another call.
    if DEVICE.type == "cuda":
        return [list(batch)]
    groups: list[list[dict[str, NDArray[Any]]]] = []
    for item in sorted(batch, key=lambda item: len(item["boxes"])):
        if not groups or len(item["boxes"]) > 1.3 * len(groups[-1][0]["boxes"]) + 8:
            groups.append([])
        groups[-1].append(item)
    return groups
