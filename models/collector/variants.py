"""Turns a take into a file such as users send: a pointer drawn on, then scaled, slowed, thinned and compressed."""

import bisect
import json
import random
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from models.collector.distractions import Distraction, moving_picture
from models.collector.labels import visible_labels
from models.collector.overlay import Overlay
from models.collector.pacing import Pacing
from models.pointer.sprites import Theme
from screentell.vision.images import Image


@dataclass(frozen=True)
class Treatment:
    fps: float = 30
    scale: float = 1
    speed: float | None = None  # None keeps the take's own timing, waits and all
    crf: int = 23
    preset: str = "ultrafast"
    keyframe_gap: int = 250
    gif: bool = False
    variable_rate: bool = False  # frames are written only on change
    stalls: bool = False
    restyled: bool = False  # another cursor theme, and perhaps a click halo
    distracted: bool = False  # a webcam's bubble or a playing video is drawn over it

    @classmethod
    def drawn(cls, rng: random.Random, touch: bool, restyled: bool) -> "Treatment":
        fps = rng.choice([5, 6, 7, 8, 10, 10, 12.5, 12.5, 15, 15, 15, 20])
        return cls(
            fps=max(fps, 10) if touch else fps,
            scale=rng.choice([1, 1, 1, rng.uniform(0.55, 0.95), rng.uniform(0.7, 1.3)]),
            speed=rng.uniform(0.75, 1.35) if restyled else 1,
            crf=rng.randint(17, 30),
            keyframe_gap=rng.choice([60, 250]),
            gif=rng.random() < (0.08 if restyled else 0.25),  # dithering is slow
            variable_rate=rng.random() < 0.7,
            stalls=rng.random() < 0.25,
            restyled=restyled,
        )

    @classmethod
    def of_browser(cls, rng: random.Random, restyled: bool) -> "Treatment":
        """As screen recorders save a session: whole, with its waits."""
        return cls(
            fps=rng.choice([10, 15, 15, 30]),
            crf=rng.randint(20, 28),
            variable_rate=rng.random() < 0.7,
            restyled=restyled,
            distracted=rng.random() < 0.3,
        )


def render(source: Path, target: Path, treatment: Treatment, themes: dict[str, Theme], rng: random.Random) -> Path:
    """Write the video, and its labels as `target`.actions.json. Returns the video's path."""
    take = json.loads(source.with_suffix(".json").read_text())
    overlay = Overlay(take, themes if treatment.restyled else {}, rng)
    labels = visible_labels(take, overlay.shows_presses)
    distraction = moving_picture(take["size"], rng) if treatment.distracted else None
    for label in labels:  # what is done to something that a video covers may not show
        label["sure"] &= not (distraction and distraction.covers(label["x"], label["y"]))
    pacing = Pacing(take, labels, treatment.speed, rng)
    width, height = (round(side * treatment.scale / 2) * 2 for side in take["size"])
    video = target.with_suffix(".mp4")
    with av.open(str(video), "w") as container:
        crf = 12 if treatment.gif else treatment.crf
        options = {"preset": treatment.preset, "crf": str(crf), "threads": "1", "g": str(treatment.keyframe_gap)}
        stream = container.add_stream("libx264", round(treatment.fps), options)
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        stream.codec_context.time_base = Fraction(1, 1000)
        film = source.with_suffix(".mkv")
        for time, picture in _pictures(film, take, (distraction, overlay), pacing, treatment, rng):
            if picture.shape[:2] != (height, width):
                picture = np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8)
            planes = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420), np.uint8)
            frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
            frame.pts, frame.time_base = round(time * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    labels = [_adjusted(label, treatment.scale, pacing) for label in labels]
    target.with_suffix(".actions.json").write_text(json.dumps(labels))
    return _to_gif(video, rng) if treatment.gif else video


def _pictures(
    film: Path,
    take: dict[str, Any],
    layers: tuple[Distraction | None, Overlay],
    pacing: Pacing,
    treatment: Treatment,
    rng: random.Random,
) -> Iterator[tuple[float, Image]]:
    distraction, overlay = layers
    times = [time for time, _ in take["changes"]]
    with av.open(str(film)) as container:
        container.streams.video[0].codec_context.thread_count = 1
        frames, decoded = container.decode(video=0), 0
        time, last, screen = 0.0, None, np.zeros((1, 1, 3), np.uint8)
        while time < pacing.duration_s:
            moment = pacing.in_take(time)
            if decoded < (due := max(1, bisect.bisect(times, moment))):
                frame = [next(frames) for _ in range(due - decoded)][-1]
                screen, decoded = np.asarray(cv2.cvtColor(frame.to_ndarray(), cv2.COLOR_YUV2RGB_I420), np.uint8), due
            marks = overlay.marks(moment)
            state = (
                decoded,
                [(id(sprite), x, y) for sprite, x, y in marks],
                distraction and distraction.frame_at(time),
            )
            if state != last or not treatment.variable_rate:
                picture = screen.copy()
                if distraction:
                    distraction.paint(picture, time)
                for sprite, x, y in marks:
                    sprite.paste(picture, x, y)
                yield time, picture
            last = state
            time += (rng.randint(2, 4) if treatment.stalls and rng.random() < 0.06 else 1) / treatment.fps


def _to_gif(video: Path, rng: random.Random) -> Path:
    gif, palette = video.with_suffix(".gif"), video.with_suffix(".png")
    ffmpeg = ["ffmpeg", "-v", "error", "-y", "-filter_complex_threads", "1", "-threads", "1"]
    choose = f"palettegen=max_colors={rng.choice([32, 128, 256])}"
    subprocess.run([*ffmpeg, "-skip_frame", "nokey", "-i", video, "-lavfi", choose, palette], check=True)
    dither = f"paletteuse=dither={rng.choice(['bayer', 'sierra2_4a', 'none'])}:diff_mode=rectangle"
    subprocess.run(
        [
            *ffmpeg,
            "-i",
            video,
            "-i",
            palette,
            "-lavfi",
            dither,
            "-fps_mode",
            "passthrough",
            "-enc_time_base",
            "1:100",
            gif,
        ],
        check=True,
    )
    palette.unlink()
    video.unlink()
    return gif


def _adjusted(label: dict[str, Any], scale: float, pacing: Pacing) -> dict[str, Any]:
    points = {key: round(label[key] * scale) for key in ("x", "y", "x2", "y2") if label.get(key) is not None}
    times = {key: pacing.in_clip(label[key]) for key in ("start_s", "end_s", "settled_s")}
    return {**label, **points, **times}
