"""Every setting of the service. Each is a command-line flag and a SCREENTELL_* variable."""

from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from screentell.schema.options import MB, Options

ENV_PREFIX = "SCREENTELL_"
Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseSettings, Options):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_ignore_empty=True, hide_input_in_errors=True)

    host: str = Field(default="127.0.0.1", description="Address to listen on. Any but loopback needs API keys.")
    port: Port = Field(default=8000, description="Port for REST and the web page.")
    grpc_port: Port = Field(default=50051, description="Port for gRPC. 0 turns gRPC off.")
    metrics_port: Port = Field(
        default=0, description="Port for a worker's metrics and probes; `serve` counts up from it. 0 turns them off."
    )
    api_keys: Annotated[list[SecretStr], NoDecode] = Field(
        default=[], description="Comma-separated keys, which callers send as `Authorization: Bearer KEY`."
    )
    behind_auth_proxy: bool = Field(
        default=False, description="Listen on any address without keys, because a proxy authenticates callers."
    )
    tls_cert_file: Path | None = Field(default=None, description="PEM certificate chain, for TLS on both protocols.")
    tls_key_file: Path | None = Field(default=None, description="PEM private key of the certificate.")
    grpc_max_connection_age_s: PositiveFloat = Field(
        default=300, description="Age at which a gRPC client is asked to reconnect, which spreads load."
    )

    redis_url: SecretStr | None = Field(
        default=None, description="Redis 7+ or Valkey. Without it, `serve` runs its own on a private socket."
    )
    redis_password: SecretStr | None = Field(
        default=None, description="Its password, if the URL has none. Any characters may stand here as they are."
    )
    storage_url: str = Field(
        default="~/.local/state/screentell", description="Where recordings and results go: a folder or s3://BUCKET."
    )
    min_free_disk_bytes: NonNegativeInt = Field(
        default=256 * MB, description="Uploads to a folder are refused once they would leave less than this."
    )
    job_ttl_s: PositiveFloat = Field(
        default=86400, description="How long a narration may take to finish, and how long its result is then kept."
    )
    sweep_interval_s: PositiveFloat = Field(default=60, description="Time between sweeps of the store.")

    request_timeout_s: PositiveFloat = Field(default=30, description="Longest wait for a summary or a comparison.")
    upload_idle_timeout_s: PositiveFloat = Field(
        default=20, description="Longest silence during an upload, and longest wait for its headers."
    )
    upload_timeout_s: PositiveFloat = Field(default=3600, description="Longest upload of a recording.")
    cache_ttl_s: NonNegativeFloat = Field(default=60, description="How long a summary is reused. 0 turns that off.")
    max_queued_screens: PositiveInt = Field(
        default=128, description="Most screens with a hierarchy that are waiting or running, per screens worker."
    )
    max_queued_ocr_screens: PositiveInt = Field(
        default=32, description="The same, for screens that need OCR or have a very large tree."
    )
    max_queue_wait_s: PositiveFloat = Field(
        default=15, description="Those two limits shrink to what workers, at their recent pace, clear in this time."
    )
    max_queued_recordings: PositiveInt = Field(default=64, description="Most recordings uploading, waiting or running.")
    max_queued_bytes: PositiveInt = Field(
        default=512 * MB, description="Most bytes of screens in Redis, and of requests in one gateway's memory."
    )
    key_share: float = Field(
        default=0.5, gt=0, le=1, description="The part of each queue limit that one of several keys may use."
    )

    screen_workers: NonNegativeInt = Field(default=1, description="Screens workers that `serve` runs.")
    recording_workers: NonNegativeInt = Field(default=1, description="Recordings workers that `serve` runs.")
    screen_processes: PositiveInt | None = Field(
        default=None,
        description="Processes that share a screens worker's cores. Default: 1 on a CPU, up to 4 on a GPU.",
    )
    max_batch_size: PositiveInt | None = Field(
        default=None, description="Most screens in a batch. Default: 8 on a CPU, 16 on a GPU."
    )
    max_ocr_batch_size: PositiveInt | None = Field(
        default=None, description="Most screens in a batch that needs OCR. Default: 4 on a CPU, 8 on a GPU."
    )
    max_batch_bytes: PositiveInt = Field(default=32 * MB, description="Most bytes of input in a batch of several.")
    recordings_per_worker: PositiveInt = Field(default=3, description="Recordings that one worker runs at once.")
    time_slice_s: PositiveFloat = Field(
        default=60, description="After this long, a recording gives way at its next checkpoint if others are waiting."
    )
    lease_s: PositiveFloat = Field(default=6, description="Silence after which a worker's jobs go to another worker.")
    max_tries: PositiveInt = Field(default=3, description="Workers that a job may see die before it fails.")
    stall_timeout_s: PositiveFloat = Field(
        default=300, description="A worker exits, to be restarted, if a job makes no progress for this long."
    )
    drain_timeout_s: PositiveFloat = Field(default=30, description="Time allowed for work in hand after SIGTERM.")

    log_level: Literal["debug", "info", "warning", "error"] = Field(default="info", description="Least level logged.")
    log_format: Literal["auto", "json", "text"] = Field(
        default="auto", description="auto writes text to a terminal and JSON elsewhere."
    )
    otlp_endpoint: str | None = Field(default=None, description="Base URL of an OTLP/HTTP collector for traces.")

    @field_validator("api_keys", mode="before")
    @classmethod
    def _split_keys(cls, value: object) -> object:
        return [key.strip() for key in value.split(",") if key.strip()] if isinstance(value, str) else value

    @field_validator("redis_url")
    @classmethod
    def _check_redis_url(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not _is_redis_url(url.get_secret_value()):
            raise ValueError(
                "it must be redis://[USER:PASSWORD@]HOST[:PORT][/DB], the same with rediss://, or unix://PATH. "
                "Percent-encode a password that has any of / ? # [ ], or give it as SCREENTELL_REDIS_PASSWORD"
            )
        return url

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if (self.tls_cert_file is None) != (self.tls_key_file is None):
            raise ValueError("TLS needs both --tls-cert-file and --tls-key-file")
        if self.redis_password and not self.redis_url:
            raise ValueError("--redis-password needs --redis-url")
        if self.max_queued_bytes < self.max_screen_bytes:
            raise ValueError("--max-queued-bytes must hold the largest screenshot and hierarchy")
        return self

    @property
    def max_screen_bytes(self) -> int:
        """The largest screenshot and hierarchy together, with room for the short fields."""
        return self.max_screenshot_bytes + self.max_hierarchy_bytes + MB

    def key_limit(self, limit: int) -> int:
        """How much of a limit one caller may use. A lone key has nobody to leave room for."""
        return max(1, int(limit * self.key_share)) if len(self.api_keys) > 1 else limit


def _is_redis_url(url: str) -> bool:
    """A password cut short by one of the URL's own marks would be taken for the host or port, and printed as such."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        return False
    if url.startswith("unix://"):
        return True
    names = [option.partition("=")[0] for option in parts.query.split("&")]
    return url.startswith(("redis://", "rediss://")) and "@" not in "".join([parts.path, parts.fragment, *names])
