"""The API page says what the service does."""

import re
import subprocess
import sys

from screentell.schema.errors import Code
from tests.stack import ROOT, environment

MANUAL = (ROOT / "docs" / "api.md").read_text()


def test_the_table_of_errors_is_the_real_one():
    rows = re.findall(r"^\| `(\w+)` \| (\d{3}) \| (\w+) \|", MANUAL, re.MULTILINE)
    assert set(rows) == {(code.value, str(code.http_status), code.grpc_status) for code in Code}


def test_its_python_example_runs(served):
    (code,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    command = [sys.executable, "-c", code.replace("http://127.0.0.1:8000", served.url)]
    summary, *steps = subprocess.check_output(command, cwd=ROOT, env=environment(), text=True).splitlines()
    assert " " in summary
    assert any("lick" in step for step in steps)
