"""Keeps slow results on disk, so that every stage of training can be stopped and resumed."""

import hashlib
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()


def write(file: Path, content: bytes) -> None:
    """Whole or not at all."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(f".{os.getpid()}.part")
    partial.write_bytes(content)
    partial.rename(file)


def cached(folder: Path, key: str, compute: Callable[[], T]) -> T:
    file = folder / f"{key}.pickle"
    if not file.exists():
        write(file, pickle.dumps(compute()))
    return pickle.loads(file.read_bytes())
