"""A worker's own metrics and probes. Timings of requests are measured at the gateway."""

import socket
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from screentell.schema.errors import SetupError


class WorkerMetrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.jobs = Counter(
            "screentell_worker_jobs", "Jobs that left this worker, by how.", ["lane", "outcome"], registry=registry
        )
        self.batch_size = Histogram(
            "screentell_worker_batch_size",
            "Screens in each batch.",
            ["lane"],
            buckets=(1, 2, 4, 8, 16, 32, 64, 128),
            registry=registry,
        )
        self.model = Gauge(
            "screentell_model_info", "The loaded model.", ["kind", "version", "provider"], registry=registry
        )

    def serve(self, host: str, port: int, is_ready: Callable[[], bool]) -> None:
        """Answer /metrics, /healthz and /readyz from a background thread."""
        registry = self._registry

        class Handler(BaseHTTPRequestHandler):
            timeout = 10

            def do_GET(self) -> None:
                status, body = HTTPStatus.OK, b""
                if self.path == "/metrics":
                    body = generate_latest(registry)
                elif self.path == "/readyz" and not is_ready():
                    status = HTTPStatus.SERVICE_UNAVAILABLE
                elif self.path not in ("/healthz", "/readyz"):
                    status = HTTPStatus.NOT_FOUND
                self.send_response(status)
                self.send_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
                self.end_headers()
                self.wfile.write(body or status.phrase.encode())

            def log_message(self, format: str, *args: object) -> None:
                """Probes are not worth a line each."""

        class Server(ThreadingHTTPServer):
            address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        try:
            server = Server((host, port), Handler)
        except OSError as error:
            raise SetupError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
        threading.Thread(target=server.serve_forever, daemon=True).start()
