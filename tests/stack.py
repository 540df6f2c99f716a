"""Real screentell processes and a real Redis on loopback, for the tests and the benchmarks."""

import json
import os
import random
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import redis
from prometheus_client.parser import text_string_to_metric_families

from screentell.supervisor import redis_command

ROOT = Path(__file__).resolve().parents[1]
SCREENTELL = (sys.executable, "-m", "screentell")
# Generous, because nothing here may depend on a quiet machine. Only a failure waits this long.
PATIENCE_S = 120
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Spares each client from loading every certificate authority.
# Below those that the system gives to outgoing connections, which would take a port while its server restarts.
_PORTS = iter(random.sample(range(10_000, 32_000), 22_000))


def wait_for(condition, timeout_s=PATIENCE_S):
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition.__qualname__} was still false after {timeout_s} s")
        time.sleep(0.05)
    return value


def free_port():
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("No port is free.")


def environment(**settings):
    """This process's variables, with only the given settings."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("SCREENTELL_", "AWS_", "OTEL_"))}
    return kept | {f"SCREENTELL_{name.upper()}": str(value) for name, value in settings.items() if value is not None}


def run(*arguments, input=None, cwd=None, **settings):
    """Run one screentell command to its end."""
    command = [*SCREENTELL, *map(str, arguments)]
    options = {"env": environment(**settings), "cwd": cwd, "timeout": 5 * PATIENCE_S}
    return subprocess.run(command, input=input, capture_output=True, text=True, **options)


class Process:
    def __init__(self, command, env, log_path, port=0, grpc_port=0):
        self._command, self._env, self._log_path = [str(word) for word in command], env, log_path
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.grpc_address = f"127.0.0.1:{grpc_port}"
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE_S, trust_env=False, verify=NO_TLS)
        self.start()

    def start(self):
        with self._log_path.open("ab") as log:
            self.popen = subprocess.Popen(
                self._command, env=self._env, stdout=log, stderr=log, cwd=self._log_path.parent
            )
        return self

    @property
    def alive(self):
        return self.popen.poll() is None

    def children(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    def stop(self, number=signal.SIGTERM):
        self.popen.send_signal(number)
        return self.popen.wait(PATIENCE_S)

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            for child in self.children() if self.alive else ():
                child.kill()
        self.stop(signal.SIGKILL)

    def log(self):
        return self._log_path.read_text(errors="replace")

    def events(self, message):
        """The log's records with this message."""
        lines = [line for line in self.log().splitlines() if line.startswith("{") and line.endswith("}")]
        return [record for record in map(json.loads, lines) if record["message"] == message]

    def answers(self, path):
        assert self.alive, self.log()
        with suppress(httpx.TransportError):
            return self.http.get(path).status_code == 200

    def ready(self, path="/readyz"):
        wait_for(lambda: self.answers(path))
        return self

    def samples(self):
        return [s for family in text_string_to_metric_families(self.http.get("/metrics").text) for s in family.samples]

    def metric(self, name, **labels):
        """The sum of a metric over the series that have these labels."""
        return sum(s.value for s in self.samples() if s.name == name and labels.items() <= s.labels.items())


class Stack:
    """Processes that share one Redis, one store and some settings. Leaving it ends them all."""

    def __init__(self, **settings):
        self.folder = Path(tempfile.mkdtemp(prefix="stack-"))  # A socket's path must be short.
        self.store = self.folder / "store"
        self._socket = self.folder / "redis.sock"
        self.settings = {
            "redis_url": f"unix://{self._socket}",
            "storage_url": self.store,
            "request_timeout_s": PATIENCE_S,
            "max_queue_wait_s": PATIENCE_S,
            "device": "cpu",
            **settings,
        }
        self.variables = {}
        self.processes = []
        self.redis = redis.Redis(unix_socket_path=str(self._socket), retry=None)
        self.redis_server = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.http.close()
        self.redis.close()
        shutil.rmtree(self.folder)

    def spawn(self, command, env, **ports):
        env = {**env, "TMPDIR": str(self.folder), **self.variables}
        self.processes.append(Process(command, env, self.folder / f"{len(self.processes)}.log", **ports))
        return self.processes[-1]

    def start_redis(self):
        if self.redis_server is None:
            self.redis_server = self.spawn(redis_command(self._socket, 2**30), environment())
        elif not self.redis_server.alive:
            self.redis_server.start()

        def answers():
            with suppress(redis.ConnectionError):
                return self.redis.ping()

        wait_for(answers)

    def _listener(self, command, settings):
        ports = {"port": free_port(), "grpc_port": free_port()}
        return self.spawn([*SCREENTELL, command], environment(**self.settings | ports | settings), **ports)

    def serve(self, **settings):
        return self._listener("serve", {"redis_url": None, **settings})

    def gateway(self, wait=True, **settings):
        self.start_redis()
        gateway = self._listener("gateway", settings)
        return gateway.ready("/readyz?workers=false") if wait else gateway

    def worker(self, kind, program=SCREENTELL, **settings):
        """Start a worker without waiting for it. Its `ready` waits."""
        self.start_redis()
        port = free_port()
        env = environment(**self.settings | {"metrics_port": port, "threads": 1} | settings)
        return self.spawn([*program, "worker", "--kind", kind], env, port=port)

    def stored(self):
        return sorted(str(path.relative_to(self.store)) for path in self.store.rglob("*") if path.is_file())

    def job_keys(self):
        return self.redis.keys("*:job:*") + self.redis.keys("*:payload:*") + self.redis.keys("*:usage")


def submit(gateway, video, **headers):
    """Upload a recording, and return its job's id."""
    response = gateway.http.post("/v1/narrations", content=video, headers=headers)
    assert response.status_code == 202, response.text
    return response.json()["id"]


def job(gateway, job_id):
    return gateway.http.get(f"/v1/narrations/{job_id}").json()


def ended(gateway, job_id):
    wait_for(lambda: job(gateway, job_id)["status"] not in ("queued", "running"), 3 * PATIENCE_S)
    return job(gateway, job_id)
