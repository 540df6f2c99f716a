"""The README's commands print what it says they do."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.stack import ROOT, environment

README = (ROOT / "README.md").read_text()
SESSIONS = "".join(re.findall(r"```console\n(.*?)```", README, re.DOTALL))
COMMANDS = re.findall(r"^\$ (.*)\n((?:[^$].*\n)+)", SESSIONS, re.MULTILINE)


def output(*command):
    variables = environment()
    variables["PATH"] = f"{Path(sys.executable).parent}:{variables['PATH']}"
    return subprocess.check_output(command, cwd=ROOT, env=variables, text=True)


@pytest.mark.parametrize(("command", "shown"), COMMANDS, ids=[" ".join(command.split()[:2]) for command, _ in COMMANDS])
def test_a_command(served, tool, command, shown):
    tool("curl")
    printed = output("sh", "-c", command.replace("http://127.0.0.1:8000", served.url))
    assert re.fullmatch(re.escape(shown.strip()).replace(r"\.\.\.", ".*"), printed.strip(), re.DOTALL), printed


def test_the_python_example():
    (code,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    assert re.match(r"dialog .*sav.*'Cancel'", output(sys.executable, "-c", code))


def test_links_in_the_manual_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
