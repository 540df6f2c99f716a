"""What a caller gets back for one recording."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field

from screentell.schema.common import Message, ModelInfo, Notice

Direction = Literal["up", "down", "left", "right"]


class ActionType(StrEnum):
    LEFT_CLICK = "left_click"
    DOUBLE_CLICK = "double_click"
    RIGHT_CLICK = "right_click"
    MIDDLE_CLICK = "middle_click"
    DRAG = "drag"
    TYPE = "type"
    KEY = "key"
    SCROLL = "scroll"
    TAP = "tap"
    LONG_PRESS = "long_press"


class Keyframes(BaseModel):
    before_s: float
    after_s: float


class Action(BaseModel):
    """Points are pixels of the upright picture; times are seconds from the first frame."""

    type: ActionType
    start_s: float
    end_s: float
    x: int | None = None
    y: int | None = None
    x2: int | None = Field(default=None, description="Where a drag ended.")
    y2: int | None = None
    element: str | None = Field(default=None, description="The label as shown, or an icon's name.")
    text: str | None = Field(default=None, description="What was typed, unless it was masked.")
    key: str | None = Field(
        default=None, description="From an input log: a key such as ctrl+s, or the modifiers held with the mouse."
    )
    count: int | None = Field(
        default=None, description="From an input log: a scroll's notches, or how often a key or a click was repeated."
    )
    direction: Direction | None = Field(default=None, description="The way the view moved through the content.")
    effect: str | None = Field(default=None, description="What followed.")
    state: Literal["checked", "unchecked"] | None = Field(
        default=None, description="What a click made of a check box, a radio button or a switch."
    )
    screen: str | None = Field(default=None, description="The title of the screen or dialog when it began.")
    messages: list[Message] = Field(default=[], description="Those that it brought up, errors first.")
    narration: str
    confidence: float
    keyframes: Keyframes


class Narration(BaseModel):
    duration_s: float
    width: int
    height: int
    actions: list[Action]
    last_screen: str | None = Field(default=None, description="The title of the screen that the actions ended on.")
    warnings: list[Notice]
    model: ModelInfo
    timings_ms: dict[str, float]
