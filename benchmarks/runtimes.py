"""Runtimes that take the path of a GPU on any device, and watch or stand in for the models."""

import time
import zlib
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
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

    def __init__(self) -> None:
        super().__init__(Options(device="cpu"))
        self.fixed_shapes = True
        self.sessions: list[_Replayed] = []

    def session(self, graph: Any, **options: Any) -> Any:
        self.sessions.append(_Replayed(super().session(graph, **options)))
        return self.sessions[-1]

    @property
    def real_runs(self) -> int:
        return sum(len(session.known) for session in self.sessions)


class _Replayed:
    provider = CUDA

    def __init__(self, session: Session) -> None:
        self._session, self.outputs = session, session.outputs
        self.known: dict[Hashable, Any] = {}

    def run(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Row by row, since which rows share a batch is a matter of timing."""
        outputs = []
        for values in zip(*inputs.values(), strict=True):
            if (key := tuple(map(_fingerprint, values))) not in self.known:
                self.known[key] = self._session.run(**{n: v[None] for n, v in zip(inputs, values, strict=True)})
            outputs.append(self.known[key])
        return [np.concatenate(rows) for rows in zip(*outputs, strict=True)]

    def run_bound(self, inputs: Mapping[str, Any], to_host: Collection[str] = ()) -> dict[str, Any]:
        if (key := tuple(map(_fingerprint, inputs.values()))) not in self.known:
            self.known[key] = self._session.run_bound(inputs, to_host)
        return self.known[key]


def _fingerprint(value: Any) -> Hashable:
    """Of a sample of an array, to be quick. A value that was left on the device is itself a repeated one."""
    if not isinstance(value, np.ndarray):
        return id(value)
    return value.shape, zlib.crc32(value.ravel()[:: value.size // _SAMPLES | 1].tobytes())
