"""ONNX Runtime sessions that give the right output on the device that was asked for, or an error."""

import hashlib
import logging
import math
import os
import threading
from collections.abc import Callable, Collection, Mapping, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import cachetools
import onnx
import onnxruntime as ort
from numpy.typing import NDArray

from screentell.inference import manifest, reference
from screentell.inference.batching import FixedBatches, Network, in_batches
from screentell.inference.precision import Precision, prepare
from screentell.schema.errors import SetupError
from screentell.schema.options import Options

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
TENSORRT = "TensorrtExecutionProvider"

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")
Shape = tuple[int, ...]
Providers = list[tuple[str, dict[str, Any]]]

# How far an output may lie from the expected one. Rounding to int8, the coarsest, moves it by about 0.04.
TOLERANCE = 0.2
# The default search times every algorithm for every convolution, which makes a start slow.
_ON_CUDA: Providers = [(CUDA, {"cudnn_conv_algo_search": "HEURISTIC"})]
# Whether this is a thread of a `map` that fills the cores.
_crowded = ContextVar("crowded", default=False)
_log = logging.getLogger(__name__)


class Session:
    """One loaded graph. Threads may share it."""

    def __init__(self, session: ort.InferenceSession) -> None:
        # It keeps the graph's bytes only to fall back to another device, which ours never do.
        session._model_bytes = None
        self._session = session
        self.provider: str = session.get_providers()[0]
        self.outputs: list[str] = [output.name for output in session.get_outputs()]

    def run(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, inputs))

    def run_bound(self, inputs: Mapping[str, Any], to_host: Collection[str] = ()) -> dict[str, Any]:
        """Run, leaving outputs on the device for a later call to take. Those in `to_host` come back as arrays."""
        binding = self._session.io_binding()
        for name, value in inputs.items():
            if isinstance(value, ort.OrtValue):
                binding.bind_ortvalue_input(name, value)
            else:
                binding.bind_cpu_input(name, value)
        for name in self.outputs:
            binding.bind_output(name, "cpu" if self.provider == CPU or name in to_host else "cuda")
        self._session.run_with_iobinding(binding)
        # The binding's own list of outputs points into the binding, so it would keep every earlier step alive.
        values = binding.get_outputs_as_ortvaluevector()
        results = {name: ort.OrtValue(values[index]) for index, name in enumerate(self.outputs)}
        return {name: value.numpy() if name in to_host else value for name, value in results.items()}


class Runtime:
    """Loads models as the options say. Everything that runs a model is handed one."""

    def __init__(self, options: Options | None = None) -> None:
        self.options = options or Options()
        self.threads = self.options.threads or allowed_cores()
        self.provider = _choose_provider(self.options.device)
        # On a CPU a change of shape costs nothing, and padding does.
        self.fixed_shapes = self.provider != CPU

    def model(self, name: str) -> manifest.Model:
        return manifest.load(name, self.options.model_dir)

    def session(
        self,
        graph: bytes | onnx.ModelProto,
        *,
        shapes: Mapping[str, Shape] | None = None,
        int8: bool = False,
        threads: int | None = None,
    ) -> Session:
        """Load and check `graph`. It runs in int8 on a CPU if `int8`.

        `shapes` promises that a GPU gets each input in one shape only. Without that the graph does not run on TensorRT,
        which would rebuild its engine in the middle of a request.
        """
        stored = graph if isinstance(graph, bytes) else graph.SerializeToString()
        if self.provider == CPU:
            return _load(stored, [(CPU, {})], "int8" if int8 else "fp32", threads or self.threads)
        # What is left for the host is arithmetic on shapes, which needs no pool of threads.
        if self.provider == TENSORRT and shapes:
            return _load(stored, [(TENSORRT, self._tensorrt(stored, shapes)), *_ON_CUDA], "fp32", 1, shapes)
        return _load(stored, _ON_CUDA, "fp16", 1, shapes)

    def batched(
        self, graph: bytes | onnx.ModelProto, shape: Shape, *, int8: bool = False, threads: int | None = None
    ) -> Network:
        """A graph of one input whose rows are independent, as a function of any number of rows.

        With `fixed_shapes`, the device meets no shape but `shape`, and threads share its batches. Otherwise only its
        first axis counts, as the most rows in a batch.
        """
        model = onnx.load_from_string(graph) if isinstance(graph, bytes) else graph
        name = model.graph.input[0].name
        int8 = int8 and not self.fixed_shapes
        session = self.session(model, shapes={name: shape}, int8=int8, threads=threads)

        def network(rows: NDArray[Any]) -> list[NDArray[Any]]:
            return session.run(**{name: rows})

        if self.fixed_shapes:
            return FixedBatches(network, shape[0])
        # In int8 the rows of a batch would share their scales.
        return partial(in_batches, network, 1 if int8 else shape[0])

    def map(self, work: Callable[[ItemT], ResultT], items: Sequence[ItemT]) -> list[ResultT]:
        """`work` on each item, on up to `threads` threads. They are this call's own, so it waits for no other call."""
        if min(self.threads, len(items)) <= 1 or _crowded.get():
            return [work(item) for item in items]
        with ThreadPoolExecutor(self.threads, initializer=_crowded.set, initargs=(self.fills_cores(items),)) as pool:
            return list(pool.map(work, items))

    def fills_cores(self, items: Sized) -> bool:
        """Whether a thread for each item leaves no core idle. Threads within an operator then only cost time."""
        return self.provider == CPU and len(items) >= self.threads > 1

    def by_threads(self, load: Callable[[int], ResultT]) -> Callable[[], ResultT]:
        """A model as `load` makes it for a number of threads: one in a `map` that fills the cores, and otherwise all.

        A session's threads are fixed, so there may come to be two. Each is loaded when it is first asked for.
        """
        loaded = cachetools.cached({}, condition=threading.Condition())(load)
        return lambda: loaded(1 if _crowded.get() else self.threads)

    def _tensorrt(self, graph: bytes, shapes: Mapping[str, Shape]) -> dict[str, Any]:
        # An engine is stale once any of these change. Its file name holds the GPU's type.
        key = hashlib.sha256(graph + repr((shapes, "fp32", ort.__version__)).encode()).hexdigest()
        engines = self.options.engine_cache_dir.expanduser() / key[:16]
        engines.mkdir(parents=True, exist_ok=True)
        profile = ",".join(f"{name}:{'x'.join(map(str, shape))}" for name, shape in shapes.items())
        return {
            # TensorRT would choose fp16 for any layer where it is faster, whether or not the values fit.
            "trt_fp16_enable": False,
            "trt_engine_cache_enable": True,
            "trt_engine_cache_path": str(engines),
            "trt_timing_cache_enable": True,
            "trt_timing_cache_path": str(engines),
            **{f"trt_profile_{bound}_shapes": profile for bound in ("min", "opt", "max")},
        }


def allowed_cores(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """The cores that this process may use. ONNX Runtime would count the host's, whatever a container's limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if quota_file.exists():
        quota, period = quota_file.read_text().split()
        if quota != "max":
            cores = min(cores, math.ceil(int(quota) / int(period)))
    # These models are too small to gain from more.
    return min(cores, 8)


def _load(
    stored: bytes, providers: Providers, precision: Precision, threads: int, shapes: Mapping[str, Shape] | None = None
) -> Session:
    model, provider = onnx.load_from_string(stored), providers[0][0]
    # With `shapes`, the check also has the device plan for them before the first request.
    inputs = reference.known_input(model.graph, shapes)

    settings = ort.SessionOptions()
    settings.intra_op_num_threads = threads
    settings.log_severity_level = 3
    # Spin between the operators of one run, which is faster, but never while idle.
    settings.add_session_config_entry("session.force_spinning_stop", "1")
    # Shapes differ from call to call, so a plan per shape only piles up memory.
    settings.enable_mem_pattern = False
    _share_one_arena()
    settings.add_session_config_entry("session.use_env_allocators", "1")
    # Outside the arena, weights that have been repacked give their room back.
    settings.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    try:
        # Side by side, so that the check adds little to a start.
        with ThreadPoolExecutor(1) as pool:
            pending = pool.submit(reference.expected_output, stored, inputs)
            ready = prepare(model, precision).SerializeToString()
            session = Session(ort.InferenceSession(ready, settings, providers=providers, enable_fallback=0))
            actual, expected = session.run(**inputs), pending.result()
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise SetupError(f"A model does not run on {provider}: {error}") from error
    # The GPU wheel lists its providers even where they cannot load, and then runs on the CPU without a word.
    if session.provider != provider:
        raise SetupError(f"A model could not be loaded on {provider}; ONNX Runtime's log says why.")
    if (distance := reference.error(actual, expected)) > TOLERANCE:
        fault = "is not a number" if math.isinf(distance) else f"is {distance:.0%} off"
        raise SetupError(
            f"On {provider} in {precision}, the model that takes {', '.join(inputs)} fails its check: "
            f"its output for a known input {fault}."
        )
    return session


@cache
def _share_one_arena() -> None:
    """With an arena each, every model would keep its own peak of memory for good."""
    host = ort.OrtMemoryInfo("Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT)
    ort.create_and_register_allocator(host, ort.OrtArenaCfg({}))


def _choose_provider(device: str) -> str:
    wanted = TENSORRT if device == "tensorrt" else CUDA
    is_installed = wanted in ort.get_available_providers()
    if device == "cpu" or (device == "auto" and not is_installed):
        return CPU
    refusal = f"The device '{device}' was asked for, but {wanted} does not work here."
    if not is_installed:
        raise SetupError(f"{refusal} It needs onnxruntime-gpu in place of onnxruntime.")
    ort.preload_dlls()
    try:
        # A session opens even without cuDNN, or on a GPU that the wheel has no code for. Only a run shows that.
        if wanted == TENSORRT:
            _load(reference.probe().SerializeToString(), [(TENSORRT, {}), *_ON_CUDA], "fp32", threads=1)
        _load(reference.probe().SerializeToString(), _ON_CUDA, "fp16", threads=1)
    except SetupError as error:
        if device == "auto":
            _log.warning("Models will run on the CPU. %s", error)
            return CPU
        libraries = "TensorRT 10, " if wanted == TENSORRT else ""
        raise SetupError(f"{refusal} It needs {libraries}an NVIDIA GPU and driver 580 or later. {error}") from error
    return wanted
