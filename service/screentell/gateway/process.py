"""A gateway process from start to exit: both servers in one event loop."""

import asyncio
import logging
import signal
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import grpc
import uvicorn
import uvloop
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from screentell.gateway.mcp import McpEndpoint
from screentell.gateway.memory import return_freed_memory
from screentell.gateway.rest.app import create_app
from screentell.gateway.rest.connection import connection_class
from screentell.gateway.rpc import SERVICE_NAME, ScreenService
from screentell.gateway.service import Service
from screentell.schema.errors import SetupError
from screentell.settings import Settings

log = logging.getLogger(__name__)

_HEALTH_POLL_S = 0.1


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are ours, so that both protocols drain together."""
        yield


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _http_server(service: Service, mcp: McpEndpoint) -> tuple[_HttpServer, socket.socket]:
    settings = service.settings
    config = uvicorn.Config(
        create_app(service, mcp),
        http=connection_class(settings.upload_idle_timeout_s),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=75,  # Longer than load balancers keep an idle connection, so they never meet a closing one.
        timeout_graceful_shutdown=round(settings.drain_timeout_s),
        ssl_certfile=settings.tls_cert_file,
        ssl_keyfile=settings.tls_key_file,
    )
    try:
        config.load()
    except (OSError, ssl.SSLError) as error:
        raise SetupError(f"The TLS certificate and key cannot be loaded: {error}") from error
    try:
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        listener = socket.create_server(
            (settings.host, settings.port), family=family, backlog=config.backlog, dualstack_ipv6=settings.host == "::"
        )
    except OSError as error:
        address = _address(settings.host, settings.port)
        raise SetupError(f"Cannot listen on {address}: {error.strerror}. Choose another with --port.") from error
    return _HttpServer(config), listener


def _grpc_server(service: Service, health_servicer: health.aio.HealthServicer) -> grpc.aio.Server:
    settings = service.settings
    options = {
        # Twice the limit, so that a screen somewhat over it gets our error, which names the cause.
        "grpc.max_receive_message_length": min(2 * settings.max_screen_bytes, 2**31 - 1),
        # Left to tune its own windows, gRPC lets every stream send megabytes before anything asks to read them.
        "grpc.http2.bdp_probe": 0,
        "grpc.http2.lookahead_bytes": 128 * 1024,
        "grpc.so_reuseport": 0,  # Or a second server would share the port without a word.
        "grpc.max_connection_age_ms": round(settings.grpc_max_connection_age_s * 1000),
        "grpc.keepalive_time_ms": 60_000,
    }
    server = grpc.aio.server(handlers=[ScreenService(service).handler()], options=list(options.items()))
    health_pb2_grpc.add_HealthServicer_to_server(health_servicer, server)
    reflection.enable_server_reflection((SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME), server)
    if settings.grpc_port:
        address = _address(settings.host, settings.grpc_port)
        try:
            if settings.tls_key_file and settings.tls_cert_file:
                pair = (settings.tls_key_file.read_bytes(), settings.tls_cert_file.read_bytes())
                server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
            else:
                server.add_insecure_port(address)
        except RuntimeError as error:
            raise SetupError(f"Cannot listen on {address}. Choose another with --grpc-port.") from error
    return server


async def _serve(settings: Settings) -> None:
    service = Service(settings)
    mcp = McpEndpoint(service)
    http, listener = _http_server(service, mcp)
    health_servicer = health.aio.HealthServicer()
    rpc = _grpc_server(service, health_servicer)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, service.draining.set)

    async with service.running(), mcp.running():
        await rpc.start()
        serving = asyncio.create_task(http.serve([listener]))
        serving.add_done_callback(lambda _: service.draining.set())
        scheme = "https" if settings.tls_cert_file else "http"
        grpc_address = _address(settings.host, settings.grpc_port) if settings.grpc_port else "off"
        url = f"{scheme}://{_address(settings.host, listener.getsockname()[1])}"
        log.info("listening", extra={"url": url, "grpc": grpc_address})

        shown = None
        while not service.draining.is_set():
            statuses = health_pb2.HealthCheckResponse
            status = statuses.NOT_SERVING if service.why_not_ready() else statuses.SERVING
            if status != shown:
                shown = status
                for name in ("", SERVICE_NAME):
                    await health_servicer.set(name, status)
            with suppress(TimeoutError):
                await asyncio.wait_for(service.draining.wait(), _HEALTH_POLL_S)

        log.info("draining")
        await health_servicer.enter_graceful_shutdown()
        http.should_exit = True
        await asyncio.gather(serving, rpc.stop(settings.drain_timeout_s))


def run_gateway(settings: Settings) -> None:
    return_freed_memory()
    uvloop.run(_serve(settings))
