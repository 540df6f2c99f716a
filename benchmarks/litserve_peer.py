"""LitServe with its own batching, around the same summariser: `python -m benchmarks.litserve_peer PORT`."""

import base64
import sys
from typing import Any

import litserve

from screentell.inference.runtime import CPU
from screentell.schema.summary import ScreenRequest
from screentell.summaries.summarizer import Summarizer
from screentell.worker.pace import pace_on


class Peer(litserve.LitAPI):
    def setup(self, device: str) -> None:
        self.summarizer = Summarizer()
        self.summarizer.warm_up()

    def decode_request(self, request: dict[str, str]) -> ScreenRequest:
        return ScreenRequest(base64.b64decode(request["screenshot"]), request["hierarchy"].encode())

    def predict(self, requests: list[ScreenRequest]) -> list[Any]:
        return self.summarizer.summarize_batch(requests)

    def encode_response(self, summary: Any) -> dict[str, Any]:
        return summary.model_dump(mode="json")


if __name__ == "__main__":
    server = litserve.LitServer(Peer(pace_on(CPU).batch_size, batch_timeout=0.01), accelerator="cpu", timeout=False)
    # LitServe starts an MCP server whenever the SDK is installed, and fails on the version that we use.
    litserve.server._MCP_AVAILABLE = False
    server.run("127.0.0.1", int(sys.argv[1]), log_level="warning", generate_client_file=False)
