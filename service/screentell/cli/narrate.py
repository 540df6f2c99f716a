"""`screentell narrate`."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from screentell.schema.errors import Code, ScreentellError
from screentell.schema.narration import Narration
from screentell.schema.renderings import render
from screentell.settings import Settings

_BAR = "Narrating {percentage:3.0f}% |{bar}| {elapsed} elapsed, {remaining} left"


def narrate(arguments: argparse.Namespace, settings: Settings) -> None:
    video: Path = arguments.video
    output: Path | None = arguments.output
    # A wrong path should fail now, not after an hour of work.
    video.open("rb").close()
    if output and output.exists() and output.samefile(video):
        raise ScreentellError(Code.INVALID_REQUEST, "The output would overwrite the recording.")
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
    if arguments.keyframes:
        arguments.keyframes.mkdir(parents=True, exist_ok=True)

    # disable=None shows the bar only on a terminal.
    with tqdm(total=1.0, bar_format=_BAR, disable=None, leave=False) as bar:

        def on_progress(progress: float) -> None:
            bar.update(min(progress, 1) - bar.n)

        narration = _remote(arguments, on_progress) if arguments.url else _local(video, settings, on_progress)

    images = None
    if arguments.keyframes:
        base = output.parent if output else Path()
        images = [os.path.relpath(path, base) for path in _save_keyframes(video, narration, arguments.keyframes)]
    text = render(narration, arguments.format, images)
    if output:
        output.write_text(text, encoding="utf-8")
    else:
        sys.stdout.write(text)


def _remote(arguments: argparse.Namespace, on_progress: Callable[[float], None]) -> Narration:
    from screentell.client import Client

    with Client(arguments.url, arguments.api_key) as client:
        return client.narrate(arguments.video, on_progress)


def _local(video: Path, settings: Settings, on_progress: Callable[[float], None]) -> Narration:
    from screentell.inference.runtime import Runtime
    from screentell.recordings.narrator import Narrator

    with video.open("rb") as file:
        return Narrator(Runtime(settings)).narrate(file, on_progress=on_progress)


def _save_keyframes(video: Path, narration: Narration, folder: Path) -> list[Path]:
    from screentell.recordings.keyframes import boxed_keyframes

    paths = []
    with video.open("rb") as file:
        for number, png in enumerate(boxed_keyframes(file, narration), 1):
            # Named after the video, so that several recordings can share a folder.
            paths.append(folder / f"{video.stem}-{number:03}.png")
            paths[-1].write_bytes(png)
    return paths
