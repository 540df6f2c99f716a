"""Measures `summarize_screen`'s reply against the snapshot that Playwright MCP gave, on pages of real web apps."""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, TextContent

from models.changes.pairs import WALKS, served
from models.gallery.capture import CHROMIUM_FLAGS

# Those whose pages need no login.
APPS = ("flask-admin", "sqlite-web", "datasette", "mkdocs")


def text(result: CallToolResult) -> str:
    content = "\n".join(part.text for part in result.content if isinstance(part, TextContent))
    if result.is_error:
        raise RuntimeError(content)
    return content


async def measure(playwright_mcp: Path, cache: Path, folder: Path) -> list[dict[str, int]]:
    """For each page, the characters in the snapshot and in each form of our reply."""
    launch = {"executablePath": shutil.which("chromium"), "args": CHROMIUM_FLAGS, "chromiumSandbox": False}
    (folder / "config.json").write_text(json.dumps({"browser": {"browserName": "chromium", "launchOptions": launch}}))
    flags = [str(playwright_mcp), "--headless", "--isolated", "--config", "config.json"]
    theirs = StdioServerParameters(command="node", args=flags, cwd=folder)
    ours = StdioServerParameters(command=sys.executable, args=["-m", "screentell", "mcp"], env=dict(os.environ))
    pages, walks = [], WALKS["development"] | WALKS["test"]
    async with Client(theirs) as browser, Client(ours) as screentell:
        for app in APPS:
            with served(app, cache) as address:
                for path in dict.fromkeys(step["go"] for step in walks[app]["steps"] if "go" in step):
                    text(await browser.call_tool("browser_navigate", {"url": address + path}))
                    snapshot = text(await browser.call_tool("browser_snapshot", {}))
                    key = await screentell.call_tool("summarize_screen", {"hierarchy": snapshot})
                    every = await screentell.call_tool("summarize_screen", {"hierarchy": snapshot, "elements": "all"})
                    replies = {
                        "snapshot": snapshot,
                        "the text": text(key),
                        "the text, with all elements": text(every),
                        "the structured result, as JSON": json.dumps(key.structured_content, separators=(",", ":")),
                    }
                    pages.append({name: len(reply) for name, reply in replies.items()})
    return pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/screentell")
    parser.add_argument("--playwright-mcp", type=Path, required=True, help="its cli.js")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pages = asyncio.run(measure(args.playwright_mcp.resolve(), args.cache.resolve(), Path(folder)))
    length = statistics.median(page["snapshot"] for page in pages)
    print(
        f"{len(pages)} pages of {len(APPS)} apps. The median snapshot has {length:,.0f} characters. As a share of it:"
    )
    for name in list(pages[0])[1:]:
        shares = [page[name] / page["snapshot"] for page in pages]
        print(f"{name}: median {statistics.median(shares):.2f}, at most {max(shares):.2f}")


if __name__ == "__main__":
    main()
