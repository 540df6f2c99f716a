"""The remote writer against a real server and language model, which is downloaded on first use."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from screentell import Options, Runtime, ScreenRequest, Summarizer
from tests.stack import free_port, wait_for

pytest.importorskip("transformers")
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
TREE = b'- heading "Pay a bill" [level=1]\n- textbox "Payee": Northern Water\n- button "Pay"\n'


@pytest.fixture(scope="module")
def url():
    port = free_port()
    command = [Path(sys.executable).with_name("transformers"), "serve", MODEL, "--host", "127.0.0.1", f"--port={port}"]

    def is_up():
        assert server.poll() is None
        try:
            return httpx.get(f"http://127.0.0.1:{port}/health").is_success
        except httpx.TransportError:
            return False

    with subprocess.Popen(command) as server:
        try:
            wait_for(is_up, 600)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def summary(url, model):
    options = Options(writer_url=url, writer_model=model, writer_when="always", writer_timeout_s=300)
    return Summarizer(Runtime(options)).summarize(ScreenRequest(hierarchy=TREE))


def test_the_model_words_the_summary(url):
    answer = summary(url, MODEL)
    assert answer.worded_by == MODEL, answer.warnings
    assert "bill" in answer.alternatives[0].summary.lower()
    assert "Northern" not in answer.model_dump_json()


def test_a_model_that_the_server_lacks_gives_our_own_answer(url):
    answer = summary(url, "another-model")
    assert answer.worded_by is None
    assert "bill" in answer.summary.lower()
    assert "HTTP 400" in next(warning.message for warning in answer.warnings if warning.code == "writer_failed")
