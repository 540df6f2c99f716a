"""OpenTelemetry spans, which cost nothing and go nowhere unless a collector is configured."""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from screentell.settings import Settings

_propagator = TraceContextTextMapPropagator()


class Tracing:
    def __init__(self, settings: Settings, role: str) -> None:
        self._tracer: trace.Tracer = trace.NoOpTracer()
        if settings.otlp_endpoint:
            # The SDK is slow to import, and most processes never need it.
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.resources import Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor

            provider = TracerProvider(resource=Resource.create({"service.name": f"screentell-{role}"}))
            exporter = OTLPSpanExporter(f"{settings.otlp_endpoint.rstrip('/')}/v1/traces", timeout=3)
            provider.add_span_processor(BatchSpanProcessor(exporter))
            self._tracer = provider.get_tracer("screentell")

    def start(self, name: str, traceparent: str | None, kind: trace.SpanKind) -> trace.Span:
        """Start a span under the given parent, never under whichever span is current."""
        parent = _propagator.extract({"traceparent": traceparent} if traceparent else {})
        return self._tracer.start_span(name, parent, kind)

    @contextmanager
    def span(self, name: str, traceparent: str | None, kind: trace.SpanKind) -> Iterator[trace.Span]:
        # Exceptions are not recorded, for the reason that they are not logged: they may quote the input.
        with trace.use_span(
            self.start(name, traceparent, kind), end_on_exit=True, record_exception=False, set_status_on_exception=False
        ) as span:
            yield span


def traceparent() -> str | None:
    """The current span, in the form in which it crosses the queue."""
    carrier: dict[str, str] = {}
    _propagator.inject(carrier)
    return carrier.get("traceparent")
