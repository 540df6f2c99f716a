import json
import shutil

import onnx
import onnxruntime as ort
import pytest

from screentell import Options, Runtime
from screentell.inference import manifest, runtime
from screentell.inference.networks.icons import Icons
from screentell.inference.precision import prepare
from screentell.schema.errors import SetupError


@pytest.mark.parametrize("device", ["cuda", "tensorrt"])
def test_a_missing_device_is_an_error_not_a_cpu_run(device):
    if Runtime().provider != runtime.CPU:
        pytest.skip("this machine has a GPU")
    with pytest.raises(SetupError, match=device):
        Runtime(Options(device=device))


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_provider_that_is_listed_but_cannot_load_is_noticed(monkeypatch):
    if Runtime().provider != runtime.CPU:
        pytest.skip("this machine has a GPU")
    # As the GPU wheel behaves on a machine without CUDA.
    monkeypatch.setattr(ort, "get_available_providers", lambda: [runtime.CUDA, runtime.CPU])
    monkeypatch.setattr(ort, "preload_dlls", lambda: None)
    assert Runtime(Options(device="auto")).provider == runtime.CPU
    with pytest.raises(SetupError):
        Runtime(Options(device="cuda"))


@pytest.mark.parametrize("missing", ["Conv", "MatMul"])
def test_a_gpu_that_opens_sessions_but_cannot_run_a_kernel_is_not_used(monkeypatch, caplog, missing):
    class Broken(ort.InferenceSession):
        def __init__(self, graph, settings, providers, **options):
            super().__init__(graph, settings, providers=[runtime.CPU], **options)
            self.on_gpu = providers[0][0] == runtime.CUDA
            self.operators = {node.op_type for node in onnx.load_from_string(graph).graph.node}

        def get_providers(self):
            return [runtime.CUDA if getattr(self, "on_gpu", False) else runtime.CPU]

        def run(self, *arguments):
            if self.on_gpu and missing in self.operators:
                raise RuntimeError("no kernel image is available for execution on the device")
            return super().run(*arguments)

    monkeypatch.setattr(ort, "get_available_providers", lambda: [runtime.CUDA, runtime.CPU])
    monkeypatch.setattr(ort, "preload_dlls", lambda: None)
    monkeypatch.setattr(ort, "InferenceSession", Broken)
    assert Runtime(Options(device="auto")).provider == runtime.CPU
    assert "no kernel image" in caplog.text
    with pytest.raises(SetupError, match=r"driver 580.*no kernel image"):
        Runtime(Options(device="cuda"))
    missing = None
    assert Runtime(Options(device="auto")).provider == runtime.CUDA


def test_a_model_whose_output_is_wrong_on_the_device_is_refused(monkeypatch):
    def without_biases(model, precision):
        ready = prepare(model, precision)
        for node in ready.graph.node:
            if node.op_type == "Conv":
                del node.input[2:]
        return ready

    monkeypatch.setattr(runtime, "prepare", without_biases)
    with pytest.raises(SetupError, match=r"glyphs fails its check.*% off"):
        Icons(Runtime())


def test_tensorrt_gets_a_profile_of_the_one_shape_that_a_batched_model_meets(monkeypatch, tmp_path):
    asked, load = [], runtime._load

    def load_on_cpu(stored, providers, *rest):
        asked.extend(providers)
        return load(stored, [(runtime.CPU, {})], *rest)

    monkeypatch.setattr(runtime, "_choose_provider", lambda _: runtime.TENSORRT)
    monkeypatch.setattr(runtime, "_load", load_on_cpu)
    Icons(Runtime(Options(engine_cache_dir=tmp_path)))
    assert [name for name, _ in asked] == [runtime.TENSORRT, runtime.CUDA]
    profiles = [asked[0][1][f"trt_profile_{bound}_shapes"] for bound in ("min", "opt", "max")]
    assert profiles == ["glyphs:64x1x32x32"] * 3


def test_the_weights_keep_to_their_budget():
    sizes = {
        folder.name: sum(file.stat().st_size for file in folder.iterdir()) for folder in manifest.SHIPPED.iterdir()
    }
    assert sizes.pop("summarizer") <= 46e6
    assert 0 < sum(sizes.values()) <= 25e6


def test_a_model_folder_replaces_only_its_own_models(tmp_path):
    folder = shutil.copytree(manifest.SHIPPED / "icons", tmp_path / "icons")
    described = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(described | {"version": "mine"}), encoding="utf-8")
    swapped = Runtime(Options(model_dir=tmp_path))
    assert Icons(swapped).version == "mine"
    assert swapped.model("summarizer").folder == manifest.SHIPPED / "summarizer"

    (folder / "icons.onnx").write_bytes(b"half a download")
    with pytest.raises(SetupError, match="hash"):
        Icons(swapped)
    (folder / "manifest.json").write_text(json.dumps(described | {"format_version": 2}))
    with pytest.raises(SetupError, match="format_version"):
        Icons(swapped)
    with pytest.raises(SetupError, match="holds no models"):
        manifest.load("icons", tmp_path / "typo")


def test_threads_follow_a_containers_limit(tmp_path):
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert runtime.allowed_cores(tmp_path / "cpu.max") == 1


def test_a_model_has_one_thread_only_among_work_that_fills_the_cores():
    runtime, loads = Runtime(Options(device="cpu", threads=3)), []
    threads = runtime.by_threads(lambda count: loads.append(count) or count)
    assert runtime.map(lambda _: threads(), range(2)) == [3, 3]
    assert runtime.map(lambda _: runtime.map(lambda _: threads(), range(2)), range(3)) == [[1, 1]] * 3
    assert threads() == 3
    assert loads == [3, 1]
