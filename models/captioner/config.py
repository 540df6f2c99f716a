"""Which model is tuned, and how."""

from dataclasses import dataclass

BASE = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
FOLDER = "captioner/model"  # in the cache


@dataclass(frozen=True)
class Config:
    rank: int = 16
    # The language model's linear layers. The vision tower stays as it is, so it sees each picture only once.
    layers: str = r".*text_model.*\.(q|k|v|o|gate|up|down)_proj"
    examples: int = 2000
    epochs: int = 3
    batch: int = 8
    learning_rate: float = 5e-4
    warmup_steps: int = 10
    longest_answer: int = 60  # tokens
