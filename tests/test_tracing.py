"""Traces cross the queue."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.inputs import hierarchy, still_recording
from tests.stack import submit, wait_for

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


@pytest.fixture
def collector():
    spans = {}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
            for group in request.resource_spans:
                service = next(a.value.string_value for a in group.resource.attributes if a.key == "service.name")
                spans.update({(service, span.name): span for scope in group.scope_spans for span in scope.spans})
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", spans
        server.shutdown()


def test_a_workers_span_is_a_child_of_the_gateways(stack, collector):
    endpoint, spans = collector
    stack.variables = {"OTEL_BSP_SCHEDULE_DELAY": "200"}
    server = stack.serve(otlp_endpoint=endpoint).ready()
    parent = {"traceparent": f"00-{TRACE}-00f067aa0ba902b7-01"}
    server.http.post("/v1/summaries", json={"hierarchy": hierarchy("Zanzibar")}, headers=parent)
    submit(server, still_recording(), **parent)
    wait_for(lambda: len(spans) == 4)

    assert {span.trace_id.hex() for span in spans.values()} == {TRACE}
    for call, kind, work in (("summarize", "screens", "summarize"), ("create_narration", "recordings", "narrate")):
        assert spans[f"screentell-{kind}-worker", work].parent_span_id == spans["screentell-gateway", call].span_id
    assert "Zanzibar" not in str(spans)
