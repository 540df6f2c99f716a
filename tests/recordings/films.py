"""Videos for tests: the example recording re-encoded, and small drawn scenes."""

import io
import json
import random
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from models.pointer.sprites import drawn
from screentell.inference.networks.ocr import Ocr
from screentell.inference.networks.pointer import Shape
from screentell.inference.runtime import Runtime

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/recording.mp4"
LABELS = json.loads(Path(__file__).with_name("example.actions.json").read_text())
FONT = ImageFont.load_default(15)
FAST = {
    "libx264": {"preset": "ultrafast", "crf": "20"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
    "libvpx": {"deadline": "realtime", "b": "2M"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "b": "2M"},
    "libsvtav1": {"preset": "12"},
}


def encode(pictures, format="mp4", codec="libx264", pix_fmt="yuv420p", options=None, rotation=0, sound_s=0):
    """`pictures` are pairs of a time and an RGB array."""
    file = io.BytesIO()
    with av.open(file, "w", format=format, options=options or {}) as container:
        stream = container.add_stream(codec, 20, FAST.get(codec, {}))
        stream.pix_fmt, stream.codec_context.time_base = pix_fmt, Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        sound = container.add_stream("aac", 8000, layout="mono") if sound_s else None
        for index, (time, picture) in enumerate(pictures):
            if not index:
                stream.height, stream.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts, frame.time_base = round(time * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if sound:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound_s), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux([*sound.encode(silence), *sound.encode()])
    file.seek(0)
    return file


def animation(pictures, format, **options):
    """The same as an animated WEBP or PNG. The last picture is shown for 0.1 s."""
    times, arrays = zip(*pictures, strict=True)
    first, *rest = map(Image.fromarray, arrays)
    delays = np.diff(times, append=times[-1] + 0.1) * 1000
    file = io.BytesIO()
    first.save(file, format, save_all=True, append_images=rest, duration=delays.round().astype(int).tolist(), **options)
    return file


def input_log(*lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def keystrokes(keys, start_s, gap_s=1 / 6):
    return [{"time": start_s + index * gap_s, "type": "key", "key": key} for index, key in enumerate(keys)]


def example_inputs(offset_s=0, scale=1):
    """The lines of an input log of the example, on a clock that is `offset_s` ahead."""
    lines = []
    for label in LABELS:
        start, end = label["start_s"] + offset_s, label["end_s"] + offset_s
        if label["type"] == "type":
            lines += keystrokes(label["text"], start, (end - start) / (len(label["text"]) - 1))
            continue
        point = {"x": label["x"] * scale, "y": label["y"] * scale}
        if label["type"] == "scroll":
            lines += [
                {"time": time, "type": "scroll", **point, "direction": "down"} for time in np.linspace(start, end, 6)
            ]
        else:
            point["button"] = label["type"].removesuffix("_click")
            lines += [{"time": start, "type": "down", **point}, {"time": end, "type": "up", **point}]
    return lines


def example_pictures(start_s=0, end_s=99, every=1):
    with av.open(str(EXAMPLE)) as container:
        for index, frame in enumerate(container.decode(video=0)):
            if frame.time > end_s:
                return
            if frame.time >= start_s and index % every == 0:
                yield frame.time - start_s, frame.to_ndarray(format="rgb24")


def marker(count=10, size=(160, 96), gap_s=0.1):
    """A square that moves right along the top edge."""
    for index in range(count):
        picture = np.full((size[1], size[0], 3), 40, np.uint8)
        picture[:24, index % 20 * 4 :][:, :24] = 230
        yield index * gap_s, picture


def form(value="", label="Note:", caret=True, pointer=(330, 200), font=FONT):
    """One labelled field. Each • is drawn as a dot."""
    image = Image.new("RGB", (720, 300), "#f2f2f2")
    draw = ImageDraw.Draw(image)
    draw.text((30, 30), "Account details", "black", FONT)
    draw.text((140, 94), label, "black", FONT, anchor="rm")
    draw.rectangle((150, 78, 480, 110), "white", "#888888")
    x = 158
    for char in value:
        if char == "•":
            draw.ellipse((x + 1, 91, x + 7, 97), "black")
        else:
            draw.text((x, 94), char, "black", font, anchor="lm")
        x += 10 if char == "•" else round(font.getlength(char))
    if caret:
        draw.line((x + 1, 85, x + 1, 103), "black")
    picture = np.array(image)
    if pointer:
        drawn(Shape.ARROW, random.Random(1)).paste(picture, *pointer)
    return picture


def typing(values, label="Note:"):
    """The field shows each value in turn, at a typist's pace, between two rests."""
    shown = [""] * 15 + [value for value in values for _ in range(2)] + [values[-1]] * 15
    return encode((index / 12, form(value, label)) for index, value in enumerate(shown))


def letter_by_letter(text):
    return [text[: index + 1] for index in range(len(text))]


@cache
def _ocr():
    return Ocr.load(Runtime())


def words_in(png):
    rgb = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR_RGB)
    return " ".join(line.text for line in _ocr().recognize(rgb, _ocr().detect(rgb)))
