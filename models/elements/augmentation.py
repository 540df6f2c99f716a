"""Changes to a batch that leave its labels true. They are made on the device, so that a GPU is kept busy."""

import torch
from torch import Tensor

from models.elements.data import CLASSES
from screentell.screens.screenshot.candidates import VIEW_SIDE

_MOST_SHIFT = 2


def varied(batch: dict[str, Tensor]) -> dict[str, Tensor]:
    present, words, measures = batch["present"], batch["words"], batch["measures"]
    # Without words, it has to go by looks, as it must in a language that it does not know.
    dropped = 0.05 + 0.1 * _sometimes(present, 0.5) + 0.45 * _sometimes(present, 0.3)
    kept = torch.rand_like(present) > dropped
    # Exact places and sizes would let it learn each screen by heart.
    noise = 0.05 * torch.randn_like(measures) + 0.06 * torch.randn_like(measures[:, :1])
    return batch | {
        "words": kept[..., None] * (words + 0.25 * torch.randn_like(words)),
        "measures": measures + noise,
        "boxes": batch["boxes"] * (0.85 + 0.33 * torch.rand_like(present[:, :1, None])),
        "views": _recolored(_shifted(batch["views"]), batch),
    }


def _sometimes(present: Tensor, chance: float) -> Tensor:
    """One draw for each screen."""
    return torch.rand_like(present[:, :1]) < chance


def _shifted(views: Tensor) -> Tensor:
    for axis, shift in zip((3, 4), torch.randint(-_MOST_SHIFT, _MOST_SHIFT + 1, (2,)).tolist(), strict=True):
        views = views.index_select(axis, (torch.arange(VIEW_SIDE, device=views.device) + shift).clamp(0, VIEW_SIDE - 1))
    return views


def _recolored(views: Tensor, batch: dict[str, Tensor]) -> Tensor:
    present, whole = batch["present"], (-1, 1, 1, 1, 1, 1)
    # Red is what marks a field as invalid, and a scrim always darkens.
    may_change = ~(batch["state"][..., CLASSES["state"].index("invalid")] > 0).any(1, keepdim=True)
    may_invert = may_change & ~batch["layer"].any(1, keepdim=True)
    channels = torch.randperm(3).tolist()
    other_accent = torch.stack([views[..., channel] for channel in channels], -1)
    views = torch.where((may_change & _sometimes(present, 0.5)).view(whole), other_accent, views)
    # Dark themes are scarce.
    views = torch.where((may_invert & _sometimes(present, 0.2)).view(whole), 255 - views, views)
    # Themes differ in how strongly they draw a border or a fill.
    gamma = torch.exp(0.25 * torch.randn_like(present[:, :1])).view(whole)
    return (views / 255).pow_(gamma).mul_(255 * present.view(*present.shape, 1, 1, 1, 1))
