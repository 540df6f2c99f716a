"""The temporal model's sizes, how it is trained, and the thresholds that go into its manifest."""

from dataclasses import dataclass

from screentell.inference.networks.actions import ActionThresholds


@dataclass(frozen=True)
class NetworkConfig:
    width: int = 128
    heads: int = 4
    layers: int = 3
    # The steps that a layer attends to on each side. With the convolutions, the layers must fit in `CONTEXT`.
    window: int = 30
    dropout: float = 0.1

    batch: int = 64
    feature_dropout: float = 0.12
    feature_noise: float = 0.15
    # The share of sequences that see no pixels, so that a program's looks never decide alone.
    context_dropout: float = 0.2

    steps: int = 7800
    learning_rate: float = 2.5e-3
    warmup_steps: int = 100
    weight_decay: float = 0.15
    label_smoothing: float = 0.02
    # The loss of each `Mark`, beside the states'.
    mark_weights: tuple[float, ...] = (2, 1, 0.5, 0.5, 0.1)


# It forgets more as it learns, and so errs in other ways than the small one.
LARGE = NetworkConfig(
    width=192,
    layers=4,
    window=26,
    dropout=0.2,
    feature_dropout=0.2,
    context_dropout=0.35,
    steps=5400,
    learning_rate=2e-3,
    weight_decay=0.25,
)


THRESHOLDS = ActionThresholds(likely=0.65, unread_typing=0.8, double_click_prior=0.5)


@dataclass(frozen=True)
class Config:
    # Each is trained with a seed of its own, and their logits are averaged.
    networks: tuple[NetworkConfig, ...] = (NetworkConfig(),) * 3 + (LARGE,) * 3

    # The share of the learning rate at which a trained model is trained further.
    further_rate: float = 0.3

    simulated_clips: int = 4000
    sequence_length: int = 96
    # How many times each clip is warped in time, which is also how much it counts.
    recorded_warps: int = 8
    simulated_warps: int = 2

    thresholds: ActionThresholds = THRESHOLDS
