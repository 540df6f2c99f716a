"""Runtimes that take the path of a GPU on any device, and watch or stand in for the models."""

import time
import zlib
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screentell import Options, Runtime
from screentell.inference.runtime import CUDA, Session, Shape

_SAMPLES = 4096


class Watching(Runtime):
    """Notes each call's time and its first input's shape, by that input's name and the model's first output's."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.fixed_shapes = True
        self.calls: dict[str, list[tuple[Shape, float]]] = defaultdict(list)

    def session(self, graph: Any, **options: Any) -> Any:
        return _Watched(super().session(graph, **options), self.calls)


class _Watched:
    def __init__(self, session: Session, calls: dict[str, list[tuple[Shape, float]]]) -> None:
        self._session, self._calls = session, calls
        self.provider, self.outputs = session.provider, session.outputs

    def run(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        with self._noting(inputs):
            return self._session.run(**inputs)

    def run_bound(self, inputs: Mapping[str, Any], to_host: Collection[str] = ()) -> dict[str, Any]:
        with self._noting(inputs):
            return self._session.run_bound(inputs, to_host)

    @contextmanager
    def _noting(self, inputs: Mapping[str, Any]) -> Iterator[None]:
        (name, value), started = next(iter(inputs.items())), time.perf_counter()
        yield
        self._calls[f"{name} to {self.outputs[0]}"].append((value.shape, 1000 * (time.perf_counter() - started)))


class Replaying(Runtime):
    """Runs a model on the CPU once for each input, and repeats its output after that: a device that takes no time."""

    def __init__(self, seal: Path, options: Options) -> None:
        """While the file `seal` exists, a new input is an error. A file reaches other processes too."""
        super().__init__(options.model_copy(update={"device": "cpu"}))
        self.fixed_shapes, self._seal = True, seal

    def session(self, graph: Any, **options: Any) -> Any:
        return _Replayed(super().session(graph, **options), self._seal)


class _Replayed:
    provider = CUDA

    def __init__(self, session: Session, seal: Path) -> None:
        self._session, self._seal, self.outputs = session, seal, session.outputs
        self.known: dict[Hashable, Any] = {}

    def run(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Row by row, since which rows share a batch is a matter of timing."""
        outputs = []
        for values in zip(*inputs.values(), strict=True):
            if self._is_new(key := tuple(map(_fingerprint, values))):
                self.known[key] = self._session.run(**{n: v[None] for n, v in zip(inputs, values, strict=True)})
            outputs.append(self.known[key])
        return [np.concatenate(rows) for rows in zip(*outputs, strict=True)]

    def run_bound(self, inputs: Mapping[str, Any], to_host: Collection[str] = ()) -> dict[str, Any]:
        if self._is_new(key := tuple(map(_fingerprint, inputs.values()))):
            self.known[key] = self._session.run_bound(inputs, to_host)
        return self.known[key]

    def _is_new(self, key: Hashable) -> bool:
        if key not in self.known and self._seal.exists():
            raise RuntimeError("A model would have run while the host was being timed.")
        return key not in self.known


def _fingerprint(value: Any) -> Hashable:
    """Of a sample of an array, to be quick. A value that was left on the device is itself a repeated one."""
    if not isinstance(value, np.ndarray):
        return id(value)
    return value.shape, zlib.crc32(value.ravel()[:: value.size // _SAMPLES | 1].tobytes())
