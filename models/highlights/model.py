"""A transformer over a screen's elements, each given as its words, role, place and look."""

import torch
from torch import Tensor, nn

from models.common.layout import MASKED, LayoutTransformer
from models.highlights.config import Config
from models.highlights.data import CLASSES
from screentell.summaries.highlights.features import MEASURES

OUTPUTS = ("kind", "title", "action", "message", "choice", "continues")


class HighlightModel(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config.width
        self.piece = nn.Sequential(nn.Linear(config.word_dimensions, 64), nn.ReLU())
        self.pair = nn.Sequential(nn.Linear(2 * 64, 64), nn.ReLU())
        self.text = nn.Sequential(nn.Dropout(0.2), nn.Linear(3 * 64 + config.word_dimensions, width))
        self.tone = nn.Linear(width, len(CLASSES["message"]))
        self.role = nn.Embedding(len(CLASSES["role"]), 24)
        self.measures = nn.Sequential(nn.Linear(MEASURES + 24, width), nn.ReLU(), nn.Linear(width, width))
        self.context = LayoutTransformer(width, config.layers, config.heads, config.dropout)
        self.tags = nn.Linear(width, 5 + len(CLASSES["message"]))
        self.kind = nn.Sequential(nn.Dropout(0.25), nn.Linear(4 * width, len(CLASSES["kind"])))

    def read(self, words: Tensor) -> Tensor:
        """A vector for each text, from those of its pieces. `tone` says what sort of message it sounds like."""
        pieces = self.piece(words)
        pairs = self.pair(torch.cat([pieces[:, :, :-1], pieces[:, :, 1:]], -1))
        total = words.sum(2)
        mean = 6 * total / (total.norm(dim=-1, keepdim=True) + 1)
        # One telling word, such as "failed", must not be averaged away in a long sentence.
        return self.text(torch.cat([pieces.amax(2), pairs.amax(2), pieces[:, :, 0], mean], -1))

    def forward(
        self, words: Tensor, roles: Tensor, measures: Tensor, boxes: Tensor, present: Tensor
    ) -> tuple[Tensor, ...]:
        """Logits, in the order of OUTPUTS. For the title and the action, the first item stands for none."""
        text = self.read(words)
        x = text + self.measures(torch.cat([measures, self.role(roles)], -1))
        x, _ = self.context(x, boxes, present)
        tags, hidden = self.tags(x), MASKED * (1 - present)
        title, action, weight = (tags[..., at] + hidden for at in range(3))
        pools = torch.stack([title.detach().softmax(1), weight.softmax(1), present / present.sum(1, keepdim=True)], 1)
        kind = self.kind(torch.cat([x[:, 0], (pools.to(x.dtype) @ x).flatten(1)], -1))
        return kind, title, action, tags[..., 5:] + self.tone(text), tags[..., 3], tags[..., 4]


class Served(nn.Module):
    """The mean of several models' probabilities."""

    def __init__(self, members: list[HighlightModel]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        each = [member(*inputs) for member in self.members]
        return tuple(
            sum(logits[at].sigmoid() if name in ("choice", "continues") else logits[at].softmax(-1) for logits in each)
            / len(each)
            for at, name in enumerate(OUTPUTS)
        )
