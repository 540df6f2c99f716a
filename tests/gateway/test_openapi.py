"""The OpenAPI document tells the truth."""

import subprocess
import sys


def test_its_example_works(served):
    operation = served.http.get("/openapi.json").json()["paths"]["/v1/summaries"]["post"]
    (example,) = operation["requestBody"]["content"]["application/json"]["examples"].values()
    assert served.http.post("/v1/summaries", json=example["value"]).json()["title"] == "Sign in"


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(served, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{served.url}/openapi.json", "--checks", checks]
    command += ["--max-examples", "25", "--seed", "1", "--phases", "examples,coverage,fuzzing", "--no-color"]
    command += ["--request-timeout", "120", "--suppress-health-check", "all"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "Tested: 7" in finished.stdout or "Tested: 8" in finished.stdout
