"""The deployment files, checked by the real tools and run as plain processes. No image is built here."""

import json
import re
import subprocess

import pytest
import redis
import yaml

from screentell.jobs.protocol import Lane
from screentell.supervisor import find_redis
from tests.inputs import hierarchy, still_recording
from tests.stack import ROOT, SCREENTELL, Stack, ended, environment, free_port, submit, wait_for

CHART = ROOT / "deploy" / "helm" / "screentell"
MONITORING = ROOT / "deploy" / "monitoring"
EVERYTHING = {
    "keda": {"enabled": True},
    "podMonitor": {"enabled": True},
    "auth": {"tlsSecret": "tls", "behindProxy": True, "existingSecret": "mine"},
    "networkPolicy": {"callers": [{"podSelector": {"matchLabels": {"app": "proxy"}}}]},
    "storage": {"url": "s3://jobs"},
    "envFrom": [{"secretRef": {"name": "aws"}}],
    "workers": {"screens": {"device": "tensorrt"}},
}


def render(tool, values):
    command = [tool("helm"), "template", "demo", CHART, "--kube-version", "1.34.0", "--values", "-"]
    return list(yaml.safe_load_all(subprocess.check_output(command, input=json.dumps(values), text=True)))


def of_kind(objects, kind):
    return {item["metadata"]["name"].removeprefix("demo-screentell-"): item for item in objects if item["kind"] == kind}


def container(deployment):
    return deployment["spec"]["template"]["spec"]["containers"][0]


def compose(tool, *profiles):
    command = [tool("docker-compose"), *(f"--profile={name}" for name in profiles), "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=environment(api_keys="key")))["services"]


@pytest.fixture(scope="module")
def kubectl(tool):
    """A real API server on loopback, whose namespace enforces the restricted pod security standard."""
    programs = {name: tool(name) for name in ("etcd", "kube-apiserver", "kubectl", "openssl")}
    with Stack() as stack:
        etcd, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
        urls = {"listen-client-urls": etcd, "advertise-client-urls": etcd, "listen-peer-urls": peer}
        urls |= {"initial-advertise-peer-urls": peer, "initial-cluster": f"default={peer}"}
        stack.spawn([programs["etcd"], *(f"--{name}={url}" for name, url in urls.items())], environment())
        subprocess.run(
            [programs["openssl"], "genrsa", "-out", stack.folder / "key.pem"], check=True, capture_output=True
        )
        (stack.folder / "tokens.csv").write_text("test,test,test,system:masters\n")
        flags = {
            "etcd-servers": etcd,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": port,
            "endpoint-reconciler-type": "none",
            "cert-dir": "certs",
            "token-auth-file": "tokens.csv",
            "service-cluster-ip-range": "10.0.0.0/24",
            "service-account-issuer": "test",
            "service-account-key-file": "key.pem",
            "service-account-signing-key-file": "key.pem",
        }
        server = stack.spawn([programs["kube-apiserver"], *(f"--{k}={v}" for k, v in flags.items())], environment())

        def kubectl(*arguments, objects=()):
            assert server.alive, server.log()
            target = [f"--server=https://127.0.0.1:{port}", "--token=test", "--insecure-skip-tls-verify"]
            command = [
                programs["kubectl"],
                *target,
                "--kubeconfig=/dev/null",
                f"--cache-dir={stack.folder}",
                *arguments,
            ]
            return subprocess.run(command, input=yaml.safe_dump_all(objects), capture_output=True, text=True)

        wait_for(lambda: server.log().count("Serving securely"))
        wait_for(
            lambda: (
                kubectl("label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted").returncode == 0
            )
        )
        yield kubectl


@pytest.mark.parametrize("values", [{}, EVERYTHING], ids=["defaults", "everything"])
def test_the_api_server_accepts_the_chart(tool, kubectl, values):
    subprocess.run([tool("helm"), "lint", "--strict", "--quiet", "--kube-version", "1.34.0", CHART], check=True)
    # The operators' own kinds are unknown to a bare server. The next test covers KEDA's.
    objects = [item for item in render(tool, values) if not item["apiVersion"].startswith(("keda", "monitoring"))]
    apply = ("apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "--filename=-")
    finished = kubectl(*apply, objects=objects)
    assert finished.returncode == 0, finished.stderr
    container(of_kind(objects, "Deployment")["gateway"])["securityContext"]["allowPrivilegeEscalation"] = True
    assert "restricted" in kubectl(*apply, objects=objects).stderr


def test_keda_scales_on_the_length_of_the_real_streams(tool):
    objects = render(tool, EVERYTHING)
    deployments, scalers = of_kind(objects, "Deployment"), of_kind(objects, "ScaledObject")
    triggers = [trigger for scaler in scalers.values() for trigger in scaler["spec"]["triggers"]]
    assert {trigger["metadata"]["stream"] for trigger in triggers} == {lane.stream for lane in Lane}
    for trigger in triggers:
        # KEDA accepts any key here, and with a consumerGroup it would ignore streamLength.
        assert trigger["metadata"].keys() == {"address", "enableTLS", "stream", "streamLength"}
        assert trigger["metadata"]["address"] == "demo-screentell-redis.default.svc:6379"
        assert (
            trigger["authenticationRef"]["name"]
            == of_kind(objects, "TriggerAuthentication")["redis"]["metadata"]["name"]
        )
    for name, scaler in scalers.items():
        assert scaler["spec"]["scaleTargetRef"]["name"] == deployments[name]["metadata"]["name"]
        assert "replicas" not in deployments[name]["spec"]
    assert container(deployments["screens-worker"])["resources"]["limits"]["nvidia.com/gpu"] == 1
    assert "nvidia.com/gpu" not in container(deployments["recordings-worker"])["resources"]["limits"]


def test_the_chart_will_not_leave_a_keyless_gateway_open(tool):
    with pytest.raises(subprocess.CalledProcessError):
        render(tool, {"auth": {"behindProxy": True}})


def test_compose_publishes_only_on_loopback_and_mounts_files_that_exist(tool):
    services = compose(tool, "gpu", "monitoring")
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}
    mounts = [mount for service in services.values() for mount in service.get("volumes", []) if mount["type"] == "bind"]
    assert mounts
    assert all((ROOT / mount["source"]).is_file() for mount in mounts)
    assert services["screens-worker-gpu"]["environment"]["SCREENTELL_DEVICE"] == "cuda"


def compose_containers(tool):
    return {name: (service["command"], service.get("environment", {})) for name, service in compose(tool).items()}


def chart_containers(tool):
    values = {"auth": {"apiKeys": ["key"]}, "settings": {"max_queued_bytes": 400_000_000, "log_level": "info"}}
    secrets, containers = {"api-keys": "key", "redis-password": "password"}, {}
    for name, deployment in of_kind(render(tool, values), "Deployment").items():
        spec = json.loads(json.dumps(container(deployment)).replace("$(REDIS_PASSWORD)", secrets["redis-password"]))
        variables = {v["name"]: v.get("value") or secrets[v["valueFrom"]["secretKeyRef"]["key"]] for v in spec["env"]}
        containers[name] = (spec.get("command", []) + spec["args"], variables)
    return containers


@pytest.mark.parametrize("containers", [compose_containers, chart_containers])
def test_the_containers_commands_and_settings_work_as_processes(tool, stack, containers):
    """Only addresses and paths are changed, to loopback and a temporary folder."""
    containers = containers(tool)
    image = dict(re.findall(r"(SCREENTELL_\w+)=(\S+)", (ROOT / "Dockerfile").read_text().partition("AS gpu")[0]))
    redis_port = free_port()
    redis_flags = containers.pop("redis")[0][1:]
    stack.spawn([find_redis(), *redis_flags, "--bind", "127.0.0.1", "--port", redis_port], environment())
    processes = {}
    for name, (command, variables) in containers.items():
        port, variables = free_port(), image | variables
        url = re.sub(r"[^/@]+:6379", f"127.0.0.1:{redis_port}", variables["SCREENTELL_REDIS_URL"])
        store = f"{stack.folder}{variables['SCREENTELL_STORAGE_URL']}"
        local = environment(host="127.0.0.1", port=port, grpc_port=free_port(), redis_url=url, storage_url=store)
        command = [port if word == "9100" else word for word in command]
        processes[name] = stack.spawn([*SCREENTELL, *command], variables | local, port=port)

    gateway = processes["gateway"]
    for process in processes.values():
        process.ready()
    assert gateway.http.post("/v1/summaries", json={"hierarchy": hierarchy()}).status_code == 401
    gateway.http.headers["Authorization"] = "Bearer key"
    assert gateway.http.post("/v1/summaries", json={"hierarchy": hierarchy()}).json()["title"] == "Network settings"
    assert ended(gateway, submit(gateway, still_recording()))["status"] == "succeeded"
    with redis.Redis.from_url(url) as server:
        assert server.config_get("save", "maxmemory-policy") == {"save": "", "maxmemory-policy": "noeviction"}

    # Each metric and label that the alerts and the dashboard use must be one that these processes really give.
    wait_for(lambda: gateway.metric("screentell_narrations_total"))
    labels = {}
    for sample in (sample for process in processes.values() for sample in process.samples()):
        labels.setdefault(sample.name, {"instance"}).update(sample.labels)
    for query in queries():
        names = set(re.findall(r"\b(?:screentell|process)_\w+", query))
        grouped = ",".join(re.findall(r"(?:by|on) \((.*?)\)", query))
        used = {*re.findall(r"(\w+)=~?\"", query), *re.findall(r"\w+", grouped)}
        assert names <= labels.keys(), query
        assert used <= set().union(*(labels[name] for name in names)), query


def queries():
    rules = yaml.safe_load((MONITORING / "alerts.yml").read_text())["groups"][0]["rules"]
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    return [item["expr"] for item in (*rules, *(target for panel in panels for target in panel["targets"]))]


def test_prometheus_accepts_the_rules_and_every_query(tool, tmp_path):
    rules = [{"record": f"query:{number}", "expr": query} for number, query in enumerate(queries())]
    (tmp_path / "all.yml").write_text(yaml.safe_dump({"groups": [{"name": "all", "rules": rules}]}))
    for arguments in (
        ("check", "config", MONITORING / "prometheus.yml"),
        ("check", "rules", tmp_path / "all.yml"),
        ("test", "rules", MONITORING / "alerts_test.yml"),
    ):
        finished = subprocess.run([tool("promtool"), *arguments], capture_output=True, text=True)
        assert finished.returncode == 0, finished.stdout + finished.stderr
