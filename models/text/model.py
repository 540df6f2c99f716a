"""Two small convolutional networks. Channels come in multiples of 16, which ONNX Runtime's CPU kernels work in."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from models.text.config import DetectorConfig, RecognizerConfig

Pair = int | tuple[int, int]


def layer(inputs: int, outputs: int, size: Pair = 1, stride: Pair = 1, padding: Pair = 0) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Block(nn.Module):
    """Each channel looks around on its own, and then they are mixed."""

    def __init__(self, width: int, size: tuple[int, int] = (5, 5)) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            nn.Conv2d(width, width, size, padding=(size[0] // 2, size[1] // 2), groups=width, bias=False),
            *layer(width, 2 * width),
            nn.Conv2d(2 * width, width, 1, bias=False),
            nn.BatchNorm2d(width),
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.branch(features)


class Detector(nn.Module):
    """A U-Net. It takes planes of pixels from 0 to 255, and gives the logit of each being in the core of a line."""

    def __init__(self, config: DetectorConfig) -> None:
        super().__init__()
        widths = config.widths
        entries = [layer(3, widths[0], 6, 4, 1), *(layer(fine, coarse, 3, 2, 1) for fine, coarse in pairwise(widths))]
        self.down = nn.ModuleList(
            nn.Sequential(entry, *(Block(width) for _ in range(depth)))
            for entry, width, depth in zip(entries, widths, config.depths, strict=True)
        )
        self.up = nn.ModuleList(
            nn.Sequential(layer(coarse, fine), nn.Upsample(scale_factor=2)) for fine, coarse in pairwise(widths)
        )
        self.merged = nn.ModuleList(Block(width) for width in widths[:-1])
        self.head = nn.Sequential(nn.Conv2d(widths[0], 16, 1), nn.PixelShuffle(4))

    def forward(self, planes: Tensor) -> Tensor:
        features, levels = planes - 127.5, []
        for stage in self.down:
            levels.append(features := stage(features))
        for level, up, merged in reversed(list(zip(levels, self.up, self.merged, strict=False))):
            features = merged(level + up(features))
        return self.head(features)


class Recognizer(nn.Module):
    """It takes one plane of lines, from 0 to 255, and gives batch x steps x letters logits. It sees a word or so."""

    def __init__(self, letters: int, config: RecognizerConfig) -> None:
        super().__init__()
        first, second, third, width = config.widths
        self.layers = nn.Sequential(
            layer(1, first, 4, 2, 1),
            layer(first, second, 3, (2, 1), 1),
            layer(second, third, 3, (2, 1), 1),
            layer(third, width, (3, 4), (1, 2), (0, 1)),
            *(Block(width, (1, 7)) for _ in range(config.depth)),
            nn.Conv2d(width, letters, 1),
        )

    def forward(self, lines: Tensor) -> Tensor:
        return self.layers(lines / 255)[:, :, 0].transpose(1, 2)


class ServedDetector(nn.Module):
    """With the input and the output of PP-OCR's detector, as the service runs that."""

    def __init__(self, network: Detector) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> Tensor:
        return self.network(pixels.permute(0, 3, 1, 2).float()).sigmoid()


class ServedRecognizer(nn.Module):
    """It gives each step's best letter, and how sure that is.

    A letter is often torn between two steps, or between its step and none. That alone is no doubt about the text.
    """

    def __init__(self, network: Recognizer) -> None:
        super().__init__()
        self.network = network

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        probs = self.network(ink[:, None].float()).softmax(-1)
        letters = probs.argmax(-1, keepdim=True)
        (earlier, later), beside = _neighbors(letters), sum(_neighbors(probs))
        own, blank = probs.gather(-1, letters), probs[..., :1]
        # Between a letter and its double, it does matter whether the letter goes on.
        early, late = (
            probs.gather(-1, side) * ((side > 0) & (side != letters) & (earlier != later)) for side in (earlier, later)
        )
        unrivalled = own + blank * (letters > 0) + early + late
        present = own + beside.gather(-1, letters) + (letters == 0)
        return letters[..., 0], torch.minimum(unrivalled, present)[..., 0].clamp(max=1)


def _neighbors(steps: Tensor) -> tuple[Tensor, Tensor]:
    edge = steps[:, :1] * 0  # CUDA has no Pad for whole numbers
    padded = torch.cat([edge, steps, edge], dim=1)
    return padded[:, :-2], padded[:, 2:]
