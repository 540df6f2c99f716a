"""The highlights model's sizes, and the thresholds that go into its manifest."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Config:
    word_dimensions: int = 128
    width: int = 128
    layers: int = 2
    heads: int = 4
    dropout: float = 0.1
    # Networks trained apart, whose mean ships.
    members: int = 2

    batch: int = 20
    # How many single lines each step also sorts by their words alone.
    lines: int = 96
    # How often each source is drawn: real screens, those that show a message, captured galleries, and real screens
    # with a made-up message.
    shares: tuple[float, ...] = (0.58, 0.1, 0.08, 0.24)
    # The share of screenshots that are made to look as if a tree had given them.
    as_tree: float = 0.35

    thresholds: dict[str, float] = field(
        default_factory=lambda: {
            "kind": 0.35,
            "title": 0.3,
            "message": 0.25,
            # A message whose kind is less sure is told as `info`, since a caller acts on an error.
            "message_kind": 0.33,
            # An error is put into the summary only if it is this sure.
            "summarized_error": 0.55,
            "continues": 0.5,
            "action": 0.25,
            "choice": 0.5,
        }
    )
