"""What a caller sends and gets back for one screen."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field

from screentell.schema.common import ModelInfo, Notice
from screentell.schema.errors import Code, ScreentellError

Modality = Literal["screenshot", "hierarchy", "ocr", "app_name", "app_description"]


class Style(StrEnum):
    PLAIN = "plain"
    SCREEN2WORDS = "screen2words"


@dataclass(frozen=True, repr=False)
class ScreenRequest:
    """One screen as the caller sent it. It has no repr, so that it cannot end up in a log."""

    screenshot: bytes | None = None
    hierarchy: bytes | None = None
    app_name: str | None = None
    app_description: str | None = None
    style: Style = Style.PLAIN

    def __post_init__(self) -> None:
        if not self.screenshot and not self.hierarchy:
            raise ScreentellError(Code.MISSING_INPUT, "Send a screenshot, a hierarchy or both.")


class Alternative(BaseModel):
    summary: str
    confidence: float


class KeyElement(BaseModel):
    role: str
    label: str
    box: tuple[int, int, int, int] | None = Field(
        description="Left, top, right, bottom in pixels of the upright screenshot; without one, in the tree's units."
    )


class Source(BaseModel):
    format: str | None = Field(description="The hierarchy's format, if one was recognised.")
    modalities: list[Modality] = Field(description="The inputs that the answer was drawn from.")
    scale: float | None = Field(default=None, description="Screenshot pixels per unit of the hierarchy.")


class Summary(BaseModel):
    summary: str
    confidence: float = Field(description="From 0 to 1: how likely the summary is to be right.")
    alternatives: list[Alternative]
    title: str | None
    elements: list[KeyElement] = Field(description="The few elements that matter most to a listener.")
    source: Source
    warnings: list[Notice]
    model: ModelInfo
    batch_size: int
    timings_ms: dict[str, float]
