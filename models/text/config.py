"""The sizes of the two text networks, and how they are trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DetectorConfig:
    # The channels and the blocks at a stride of 4, 8, 16 and 32 pixels.
    widths: tuple[int, ...] = (32, 64, 96, 128)
    depths: tuple[int, ...] = (1, 2, 3, 2)

    tile: int = 320
    tiles_per_picture: int = 6
    crop: int = 256
    batch: int = 48
    steps: int = 14_000
    learning_rate: float = 5e-3


@dataclass(frozen=True)
class RecognizerConfig:
    widths: tuple[int, ...] = (32, 64, 96, 192)
    depth: int = 4

    # A batch has lines of about one width, and this many columns in all.
    batch_columns: int = 72_000
    steps: int = 11_500
    learning_rate: float = 4e-3
    # CTC would let letters drift along the line. For this share of the steps, they keep to the teacher's places.
    anchored_share: float = 0.15
    # A line that the teacher is less sure of is taught as unreadable.
    least_confidence: float = 0.9
    # A line is left to the teacher if any of its steps is less sure than this. Chosen on the validation apps.
    sure: float = 0.8


DRAWN_PAGES = 1500
