"""Every error that a caller can see, with its status on both protocols."""

from enum import StrEnum


class Code(StrEnum):
    """A stable name for a kind of failure, then its HTTP status and its gRPC status."""

    http_status: int
    grpc_status: str

    def __new__(cls, value: str, http_status: int = 0, grpc_status: str = "") -> "Code":
        member = str.__new__(cls, value)
        member._value_ = value
        member.http_status = http_status
        member.grpc_status = grpc_status
        return member

    INVALID_REQUEST = "invalid_request", 400, "INVALID_ARGUMENT"
    MISSING_INPUT = "missing_input", 400, "INVALID_ARGUMENT"
    INVALID_IMAGE = "invalid_image", 422, "INVALID_ARGUMENT"
    INVALID_HIERARCHY = "invalid_hierarchy", 422, "INVALID_ARGUMENT"
    INVALID_VIDEO = "invalid_video", 422, "INVALID_ARGUMENT"
    TOO_LARGE = "too_large", 413, "OUT_OF_RANGE"
    INTERNAL = "internal", 500, "INTERNAL"


class ScreentellError(Exception):
    """A failure whose message is safe to show and to log: it never quotes the input."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class SetupError(Exception):
    """The process cannot start as it is configured."""
