"""The programs in examples/, run as a user would run them."""

import json
import os
import subprocess
import sys

import httpx
import pytest

from models.changes.apps.serve import PASSWORD
from models.changes.pairs import APPS
from models.gallery.apps.capture import serving
from tests.inputs import EXAMPLES, hierarchy, screenshot
from tests.stack import environment


def output(*command, **variables):
    return subprocess.check_output(command, env=environment() | variables, text=True, timeout=300)


def test_the_playwright_agent(served, tool, tmp_path):
    tool("chromium")
    page = tmp_path / "page.html"
    page.write_text(
        "<h1>Sign in</h1><label>Email <input></label><label>Password <input type=password value=hunter2></label>"
        "<button>Continue</button><a href='#'>Forgot password?</a>"
    )
    printed = output(sys.executable, EXAMPLES / "playwright_agent.py", page.as_uri(), "--url", served.url)
    assert "button: 'Continue'" in printed
    assert "hunter2" not in printed


def test_the_form_agent_gets_past_an_error_in_djangos_admin_site(served, tool):
    tool("chromium")
    steps = ["Username=admin", f"Password={PASSWORD}", "Log in", "Groups", "Add group"]
    steps += ["Name=Heron watchers|Heron wardens", "Save"]  # The first name is taken.
    with serving(tool("django/bin/python"), "django", APPS / "serve.py") as app, httpx.Client(base_url=app) as site:
        printed = output(sys.executable, EXAMPLES / "form_agent.py", f"{app}/admin/", *steps, "--url", served.url)
        print(printed)
        token = site.get("/admin/login/").cookies["csrftoken"]
        site.post("/admin/login/", data={"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": token})
        assert "Heron wardens" in site.get("/admin/auth/group/").text
    refused, accepted = (line for line in printed.splitlines() if line.startswith("click Save"))
    assert "already exists" in refused
    assert "New screen" in accepted
    assert PASSWORD not in printed


def test_the_grpc_announcer(served, tmp_path):
    rows = ["Wi-Fi", "Bluetooth", "Mobile network"]
    screens = {
        "first.xml": hierarchy(rows=rows),
        "bad.png": "not an image",
        "second.xml": hierarchy(rows=[*rows, "VPN"]),
    }
    for name, content in screens.items():
        (tmp_path / name).write_text(content)
    files = [tmp_path / name for name in screens]
    first, bad, second = output(
        sys.executable, EXAMPLES / "grpc_announcer.py", *files, "--address", served.grpc_address
    ).splitlines()
    assert first.startswith("first.xml: ")
    assert "It has " in first
    assert bad.startswith("bad.png: ")
    assert "PNG" in bad
    assert second == 'second.xml: Now showing "VPN".'


@pytest.mark.parametrize(
    ("dump", "read_by"),
    [
        (hierarchy(rows=["Wi-Fi", "Bluetooth"]) + "UI hierchary dumped to: /dev/tty", "hierarchy"),
        ("ERROR: could not get idle state.", "ocr"),
    ],
    ids=["dumped", "dump failed"],
)
def test_the_adb_capture(served, tool, tmp_path, dump, read_by):
    """There is no device here, so a script stands in for adb and prints what adb does."""
    tool("curl")
    (tmp_path / "screencap").write_bytes(screenshot())
    (tmp_path / "uiautomator").write_text(dump)
    (tmp_path / "adb").write_text(f'#!/bin/sh\ncat "{tmp_path}/$2"\n')
    (tmp_path / "adb").chmod(0o755)
    answer = json.loads(output(EXAMPLES / "adb_capture.sh", served.url, PATH=f"{tmp_path}:{os.environ['PATH']}"))
    assert answer["title"] == "Network settings"
    assert read_by in answer["source"]["modalities"]
