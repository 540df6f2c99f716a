"""The deployment files, checked by the real tools and run as plain processes. No image is built here."""

import base64
import json
import re
import subprocess
from urllib.parse import quote

import pytest
import redis
import yaml

from screentell.cli.flags import load_settings
from screentell.jobs.protocol import Lane, connection_options
from screentell.schema.errors import SetupError
from screentell.supervisor import find_redis
from tests.inputs import hierarchy, still_recording
from tests.stack import ROOT, SCREENTELL, Stack, ended, environment, free_port, run, submit, wait_for

CHART = ROOT / "deploy" / "helm" / "screentell"
MONITORING = ROOT / "deploy" / "monitoring"
EVERYTHING = {
    "keda": {"enabled": True},
    "podMonitor": {"enabled": True},
    "auth": {"tlsSecret": "tls", "behindProxy": True, "existingSecret": "mine"},
    "networkPolicy": {"callers": [{"podSelector": {"matchLabels": {"app": "proxy"}}}]},
    "storage": {"url": "s3://jobs"},
    "envFrom": [{"secretRef": {"name": "aws"}}],
    "workers": {"screens": {"device": "tensorrt", "runtimeClassName": "nvidia"}},
}
PASSWORD = "s3cr/et#?@:%41 [x]"


def render(tool, values):
    command = [tool("helm"), "template", "demo", CHART, "--kube-version", "1.34.0", "--values", "-"]
    return list(yaml.safe_load_all(subprocess.check_output(command, input=json.dumps(values), text=True)))


def of_kind(objects, kind):
    return {item["metadata"]["name"].removeprefix("demo-screentell-"): item for item in objects if item["kind"] == kind}


def container(deployment):
    return deployment["spec"]["template"]["spec"]["containers"][0]


def variables_of(objects, name):
    """A container's variables, as the kubelet would fill them in from the chart's Secret."""
    (secret,) = of_kind(objects, "Secret").values()
    return {
        v["name"]: v.get("value") or base64.b64decode(secret["data"][v["valueFrom"]["secretKeyRef"]["key"]]).decode()
        for v in container(of_kind(objects, "Deployment")[name])["env"]
    }


def compose(tool, *profiles, **settings):
    command = [tool("docker-compose"), *(f"--profile={name}" for name in profiles), "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=environment(api_keys="key", **settings)))[
        "services"
    ]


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
        assert trigger["metadata"].keys() == {"address", "databaseIndex", "enableTLS", "stream", "streamLength"}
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


def test_a_gpu_worker_has_its_runtime_class_and_the_memory_and_time_to_start(tool):
    workers = {"screens": {"device": "cuda", "runtimeClassName": "nvidia"}}
    workers["recordings"] = {"device": "cuda", "resources": {"limits": {"memory": "16Gi"}}}
    gpu, cpu = (of_kind(render(tool, values), "Deployment") for values in ({"workers": workers}, {}))
    assert gpu["screens-worker"]["spec"]["template"]["spec"]["runtimeClassName"] == "nvidia"
    assert "runtimeClassName" not in cpu["screens-worker"]["spec"]["template"]["spec"]
    assert container(cpu["screens-worker"])["resources"]["limits"] == {"memory": "2Gi"}
    assert container(gpu["screens-worker"])["resources"]["limits"] == {"memory": "8Gi", "nvidia.com/gpu": 1}
    assert container(gpu["recordings-worker"])["resources"] == {
        "requests": {"cpu": "2", "memory": "3Gi"},
        "limits": {"memory": "16Gi", "nvidia.com/gpu": 1},
    }
    for deployment in (*gpu.values(), *cpu.values()):
        if probe := container(deployment).get("startupProbe"):
            deadline_s = deployment["spec"].get("progressDeadlineSeconds", 600)
            assert probe["periodSeconds"] * probe["failureThreshold"] < deadline_s


@pytest.mark.parametrize(
    ("flags", "given"),
    [
        ([], {}),
        (["--requirepass", PASSWORD], {"password": PASSWORD}),
        (
            ["--user", "default", "off", "--user", "team@x", "on", f">{PASSWORD}", "~*", "&*", "+@all"],
            {"username": "team@x", "password": PASSWORD, "database": 3},
        ),
    ],
    ids=["open", "password", "user and database"],
)
def test_the_chart_reaches_an_external_redis(tool, stack, flags, given):
    port = free_port()
    server = stack.spawn([find_redis(), "--save", "", "--bind", "127.0.0.1", "--port", port, *flags], environment())
    objects = render(tool, {"redis": {"address": f"127.0.0.1:{port}", **given}, "keda": {"enabled": True}})
    assert "redis" not in of_kind(objects, "Deployment")
    wait_for(lambda: "Ready to accept" in server.log())
    http = free_port()
    local = environment(port=http, grpc_port=0, storage_url=stack.store)
    stack.spawn([*SCREENTELL, "gateway"], variables_of(objects, "gateway") | local, port=http).ready(
        "/readyz?workers=false"
    )
    with redis.Redis("127.0.0.1", port, username=given.get("username"), password=given.get("password")) as client:

        def theirs():
            return {(c["user"], int(c["db"])) for c in client.client_list() if c["cmd"] != "client|list"}

        # A new connection has not chosen its database yet.
        wait_for(lambda: theirs() == {(given.get("username", "default"), given.get("database", 0))})

    assert bool(of_kind(objects, "TriggerAuthentication")) == ("password" in given)
    for trigger in of_kind(objects, "ScaledObject")["screens-worker"]["spec"]["triggers"]:
        assert ("authenticationRef" in trigger) == ("password" in given)
        assert trigger["metadata"].get("username") == given.get("username")
        assert trigger["metadata"]["databaseIndex"] == str(given.get("database", 0))


@pytest.mark.parametrize("password", ["hunter/2", "hunter#2", "hunter?2", "[hunter]", "2417/hunter", "a@hunter/2"])
def test_a_password_that_breaks_the_url_is_refused_without_being_shown(password):
    with pytest.raises(SetupError, match="SCREENTELL_REDIS_PASSWORD") as refusal:
        load_settings({"redis_url": f"redis://:{password}@127.0.0.1:6379"})
    assert "hunter" not in str(refusal.value)
    url = f"redis://:{quote(password, safe='')}@127.0.0.1:6379"
    options = connection_options(load_settings({"redis_url": url}))
    assert redis.ConnectionPool.from_url(**options).connection_kwargs["password"] == password


def test_a_bad_redis_url_ends_a_command_with_one_line():
    finished = run("gateway", redis_url="redis://:hunter/2@127.0.0.1:6379")
    assert (finished.returncode, finished.stderr.count("\n"), "hunter" in finished.stderr) == (2, 1, False)


def test_no_two_compose_services_build_one_tag(tool):
    built = {name: service.get("image", name) for name, service in compose(tool, "gpu").items() if "build" in service}
    assert len(set(built.values())) == len(built) == 5


@pytest.mark.parametrize("device", [None, "tensorrt"])
def test_the_gpu_image_installs_tensorrt_only_for_that_device(tool, tmp_path, device):
    """The stage's commands run in a shell, with a pip that prints the list it is given."""
    arguments = compose(tool, "gpu", device=device)["screens-worker-gpu"]["build"]["args"]
    stage = (ROOT / "Dockerfile").read_text().replace("\\\n", "").partition("AS gpu")[2].partition("FROM")[0]
    commands = re.findall(r"^RUN --mount=source=requirements\S+ (.*)", stage, re.MULTILINE)
    script = "\n".join(commands).replace(" /requirements/", " requirements/").replace(" /tmp/", ' "$SCRATCH"/')
    shell = ["bash", "-ec", f'pip() {{ cat "${{@: -1}}"; }}\n{script}']
    variables = environment() | arguments | {"SCRATCH": str(tmp_path)}
    installed = subprocess.check_output(shell, cwd=ROOT, env=variables, text=True)
    assert "onnxruntime-gpu==" in installed
    assert ("tensorrt-cu13-libs==" in installed) == (device == "tensorrt")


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
    objects, containers = render(tool, values | {"redis": {"password": PASSWORD}}), {}
    for name, deployment in of_kind(objects, "Deployment").items():
        spec, variables = container(deployment), variables_of(objects, name)
        known = {f"$({variable})": value for variable, value in variables.items()}
        containers[name] = ([known.get(word, word) for word in spec.get("command", []) + spec["args"]], variables)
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
    with redis.Redis.from_url(url, password=variables.get("SCREENTELL_REDIS_PASSWORD")) as server:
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
