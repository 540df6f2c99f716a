"""Parts shared by summaries and narrations."""

from pydantic import BaseModel, Field


class Notice(BaseModel):
    """Something about the input or the answer that the caller should know."""

    code: str
    message: str


class ModelInfo(BaseModel):
    version: str
    provider: str = Field(description="The ONNX Runtime execution provider that really ran.")
