"""The element model's sizes, and the thresholds that go into its manifest."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Config:
    word_dimensions: int = 128
    view_channels: tuple[int, int, int] = (32, 48, 64)
    view_width: int = 64
    width: int = 128
    layers: int = 3
    heads: int = 4
    dropout: float = 0.12

    batch: int = 8
    # A screen with more candidates is trained on in parts.
    most_items: int = 128
    # How often each source is drawn: screens with every control boxed, the other real ones, captured galleries, and
    # dialogs and menus that were moved over another screen.
    shares: tuple[float, ...] = (0.66, 0.08, 0.16, 0.1)

    thresholds: dict[str, float] = field(
        default_factory=lambda: {
            # Text is withheld if it is this likely to be a field's value. Low, since a leak is worse than a gap.
            "value": 0.07,
            # The same, for a few words that are in a form, or are boxed as a field's are.
            "suspect_value": 0.015,
            "control": 0.45,
            "on": 0.5,
            "disabled": 0.7,
            "invalid": 0.6,
            # The mean probability, over a screen's lines, that a dialog or menu is open.
            "layer": 0.3,
        }
    )
