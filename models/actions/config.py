"""The temporal model's sizes, how it is trained, and the thresholds that go into its manifest."""

from dataclasses import dataclass, field

from screentell.inference.networks.actions import ActionThresholds


@dataclass(frozen=True)
class Config:
    width: int = 128
    heads: int = 4
    layers: int = 3
    # The steps that a layer attends to on each side. With the convolutions, the layers must fit in `CONTEXT`.
    window: int = 30
    dropout: float = 0.1
    # How many networks are trained and averaged.
    networks: int = 3

    simulated_clips: int = 1200
    batch: int = 24
    sequence_length: int = 80
    # The clips are warped anew after this many steps.
    epoch_steps: int = 600
    feature_dropout: float = 0.12
    feature_noise: float = 0.15
    # The share of sequences that see no pixels, so that a program's looks never decide alone.
    context_dropout: float = 0.2
    # Each epoch has this many warps of a recorded clip, and one of a simulated clip.
    recorded_repeats: int = 2

    steps: int = 5000
    learning_rate: float = 2.5e-3
    # When training goes on from an exported model: the rate, and the share of the way from its weights that is kept.
    tuning_rate: float = 1e-3
    tuned_share: float = 0.5
    warmup_steps: int = 100
    weight_decay: float = 0.15
    label_smoothing: float = 0.02
    # The loss of each `Mark`, beside the states'.
    mark_weights: tuple[float, ...] = (2, 1, 0.5, 0.5, 0.1)

    thresholds: ActionThresholds = field(default_factory=lambda: ActionThresholds(likely=0.5, unread_typing=0.8))
