"""The MCP tools through the SDK's own client, on stdio and over HTTP."""

import asyncio
import base64
import functools
import re
import socket
import threading
from contextlib import asynccontextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.inputs import EXAMPLES, hierarchy, screenshot, still_recording
from tests.stack import PATIENCE_S, SCREENTELL, environment, wait_for

TOOLS = ["summarize_screen", "compare_screens", "narrate_recording"]
PAGE = """<!doctype html><title>Join</title><h1>Join the club</h1>
<form novalidate onsubmit="event.preventDefault(); email.setAttribute('aria-invalid', true);
    problem.textContent = 'Enter a valid email address.'">
<label>Email <input id=email></label><label>Password <input type=password value=hunter2></label>
<button>Join</button></form><p id=problem role=alert></p>"""


def encoded(data):
    return base64.b64encode(data).decode()


def text(result):
    return "\n".join(part.text for part in result.content)


def on_stdio(*flags):
    command, *arguments = (*SCREENTELL, "mcp", *flags)
    return Client(StdioServerParameters(command=command, args=arguments, env=environment(threads=1)))


@asynccontextmanager
async def over_http(gateway, mode="auto", **headers):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=PATIENCE_S, trust_env=False) as http,
        Client(streamable_http_client(f"{gateway.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


def synchronously(test):
    return functools.wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@synchronously
async def test_the_gateway_serves_every_tool_and_opens_no_file(served, mode):
    async with over_http(served, mode) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == TOOLS
        summary = await client.call_tool("summarize_screen", {"screenshot": encoded(screenshot("Battery"))})
        assert summary.structured_content["title"] == "Battery"
        assert re.search(r'"Bluetooth" \[at=\d+,\d+\]', text(summary))
        pair = {"before_hierarchy": hierarchy(), "hierarchy": hierarchy("Storage")}
        assert re.match(r'different screen: New \w+: "Storage"', text(await client.call_tool("compare_screens", pair)))
        stored = served.stack.stored()
        narration = await client.call_tool("narrate_recording", {"video": encoded(still_recording(200, 120))})
        assert narration.structured_content["width"] == 200
        assert set(served.stack.stored()) <= set(stored)

        for tool, name, file in (("summarize_screen", "hierarchy", "screen.xml"), (TOOLS[2], "video", "recording.mp4")):
            refusal = await client.call_tool(tool, {name: str(EXAMPLES / file)})
            assert (refusal.is_error, "takes only content" in text(refusal)) == (True, True)
        bad = await client.call_tool("summarize_screen", {"hierarchy": "SECRET", "style": "SECRET"})
        assert text(bad).startswith("invalid_request: ")
        assert "SECRET" not in text(bad) + served.log()
    assert served.metric("screentell_requests_total", protocol="mcp", operation="compare", outcome="ok")
    assert served.metric("screentell_requests_total", protocol="mcp", outcome="invalid_request")


@synchronously
async def test_it_is_behind_the_keys_and_a_caller_that_leaves_takes_its_job_along(stack):
    gateway = stack.gateway(api_keys="key")
    assert gateway.http.post("/mcp", json={}).status_code == 401
    for mode in ("auto", "legacy"):
        async with over_http(gateway, mode, Authorization="Bearer key") as client:
            assert len((await client.list_tools()).tools) == 3

    call = {"name": "narrate_recording", "arguments": {"video": encoded(still_recording())}}
    headers = {"Authorization": "Bearer key", "Accept": "application/json, text/event-stream"}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    request = gateway.http.build_request("POST", "/mcp", json=message, headers=headers)
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection(("127.0.0.1", gateway.port)) as connection:
        connection.sendall(f"POST /mcp HTTP/1.1\r\n{head}\r\n".encode() + request.read())
        wait_for(stack.job_keys)
    wait_for(lambda: not stack.job_keys() and not stack.stored(), 30)


def test_other_web_pages_cannot_use_it(served):
    assert served.http.post("/mcp", json={}, headers={"Origin": "https://other.example"}).status_code == 403


@pytest.mark.parametrize("where", ["in-process", "url"])
@synchronously
async def test_on_stdio_it_takes_paths(served, tmp_path, where):
    (tmp_path / "before.xml").write_text(hierarchy())
    (tmp_path / "still.mp4").write_bytes(still_recording(180, 100))
    async with on_stdio(*(["--url", served.url] if where == "url" else [])) as client:
        summary = await client.call_tool("summarize_screen", {"hierarchy": str(tmp_path / "before.xml")})
        assert summary.structured_content["title"] == "Network settings"
        pair = {"before_hierarchy": str(tmp_path / "before.xml"), "hierarchy": hierarchy()}
        assert text(await client.call_tool("compare_screens", pair)) == "same screen: No change was seen."
        narration = await client.call_tool("narrate_recording", {"video": str(tmp_path / "still.mp4")})
        assert narration.structured_content["width"] == 180
        missing = await client.call_tool("summarize_screen", {"screenshot": str(tmp_path / "none.png")})
        assert text(missing) == "invalid_request: The screenshot names no file here."


@pytest.fixture
def site(tmp_path):
    (tmp_path / "index.html").write_text(PAGE)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@synchronously
async def test_an_agent_acts_on_our_refs_in_playwright_mcp_and_hears_of_the_error(served, tool, site, tmp_path):
    flags = ["--headless", "--isolated", "--no-sandbox", "--executable-path", tool("chromium")]
    script = tool("playwright-mcp/node_modules/@playwright/mcp/cli.js")
    playwright = StdioServerParameters(command=tool("node"), args=[script, *flags], cwd=tmp_path)
    async with Client(playwright) as browser, over_http(served) as client:
        await browser.call_tool("browser_navigate", {"url": site})
        before = text(await browser.call_tool("browser_snapshot", {}))
        summary = text(await client.call_tool("summarize_screen", {"hierarchy": before}))
        ref = re.search(r'button "Join" \[ref=(\w+)\]', summary)[1]
        clicked = await browser.call_tool("browser_click", {"element": "Join", "target": ref})
        assert not clicked.is_error, text(clicked)
        after = text(await browser.call_tool("browser_snapshot", {}))
        changes = await client.call_tool("compare_screens", {"before_hierarchy": before, "hierarchy": after})
    assert changes.structured_content["same_screen"]
    assert "Enter a valid email address" in changes.structured_content["description"]
    assert "hunter2" in before
    assert "hunter2" not in summary + text(changes)
