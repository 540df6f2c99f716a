import random
import struct
import zlib
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from screentell import ScreentellError
from screentell.schema.options import Options
from screentell.screens.screenshot.picture import decode
from tests.screens.samples import SETTINGS, draw, encoded

CLEAN = draw(SETTINGS)
# CLEAN, saved by pillow-heif: our own decoder cannot write.
HEIC = Path(__file__).parent / "heic"


def sideways(kind, **options):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(CLEAN.rotate(90, expand=True), kind, exif=exif, **options)


def with_exif_last():
    """As ImageMagick may save it."""
    data = sideways("PNG")
    start = data.index(b"eXIf") - 4
    end = start + 12 + int.from_bytes(data[start : start + 4])
    return data[:start] + data[end:-12] + data[start:end] + data[-12:]


def on_nothing(color):
    image = Image.new("RGBA", CLEAN.size, color)
    image.putalpha(ImageOps.invert(CLEAN.convert("L")))
    return encoded(image)


FILES = {
    "JPEG": lambda: encoded(CLEAN, "JPEG"),
    "CMYK JPEG": lambda: encoded(CLEAN.convert("CMYK"), "JPEG"),
    "WebP": lambda: encoded(CLEAN, "WEBP"),
    "rotated JPEG": lambda: sideways("JPEG"),
    "rotated PNG": lambda: sideways("PNG"),
    "rotated PNG with its EXIF last": with_exif_last,
    "PNG without its last chunk": lambda: encoded(CLEAN)[:-12],
    "rotated WebP": lambda: sideways("WEBP"),
    "HEIC": (HEIC / "upright.heic").read_bytes,
    "rotated 10-bit HEIC in tiles": (HEIC / "sideways.heic").read_bytes,
    "rotated AVIF": lambda: sideways("AVIF", speed=10),
    "animated GIF": lambda: encoded(CLEAN, "GIF", save_all=True, append_images=[Image.new("RGB", CLEAN.size)]),
    "BMP": lambda: encoded(CLEAN, "BMP"),
    "rotated TIFF": lambda: sideways("TIFF"),
    "rotated LZW TIFF": lambda: sideways("TIFF", compression="tiff_lzw"),
    "palette": lambda: encoded(CLEAN.quantize(16)),
    "opaque alpha": lambda: encoded(CLEAN.convert("RGBA")),
    "black on nothing": lambda: on_nothing("black"),
    "white on nothing": lambda: on_nothing("white"),
    "16-bit": lambda: encoded(Image.fromarray(np.asarray(CLEAN.convert("L"), np.uint16) * 200 + 9000)),
    "16-bit color": lambda: cv2.imencode(".png", np.asarray(CLEAN.convert("RGB"), np.uint16) * 257)[1].tobytes(),
    "animated PNG": lambda: encoded(CLEAN, save_all=True, append_images=[Image.new("RGB", CLEAN.size)]),
    "large": lambda: encoded(CLEAN.resize((3240, 5760)), "JPEG"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_reads_alike(read, name):
    screen = read(None, FILES[name]())
    assert [element.label for element in screen.elements] == [label for _, label, _ in SETTINGS]
    left, top, *_ = (edge * CLEAN.width / screen.view[2] for edge in screen.elements[0].box)
    assert (left, top) == pytest.approx((70, 140), abs=20)


KINDS = ["PNG", "JPEG", "WEBP", "HEIC", "AVIF", "GIF", "BMP", "TIFF"]


@cache
def small(kind):
    return FILES["HEIC"]() if kind == "HEIC" else encoded(CLEAN.reduce(4), kind)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0.01, 0.5])
def test_a_cut_off_file_is_refused_by_name(summarize, kind, share):
    data = small(kind)
    with pytest.raises(ScreentellError, match="cut off") as caught:
        summarize(None, data[: int(share * len(data))])
    assert caught.value.code == "invalid_image"


@pytest.mark.parametrize("kind", KINDS)
def test_the_pixel_limit_holds_before_decoding(kind, monkeypatch):
    data = small(kind)
    monkeypatch.setattr(Image.core, "new", lambda *_: pytest.fail("Pixels were allocated."))
    with pytest.raises(ScreentellError, match=r"is \d+x\d+, more than 100,000 pixels"):
        decode(data, Options(max_screenshot_pixels=100_000))


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_header_gives_a_picture_or_our_own_error(kind):
    rng, options, refused = random.Random(0), Options(max_screenshot_pixels=2_100_000), 0
    for _ in range(40):
        data = bytearray(small(kind))
        for _ in range(3):
            data[rng.randrange(4, rng.choice([40, 400]))] = rng.randrange(256)
        try:
            assert decode(bytes(data), options).rgb.shape[2] == 3
        except ScreentellError:
            refused += 1
    assert refused


def test_a_heif_container_is_known_by_its_later_brands():
    for kind in ("HEIC", "AVIF"):
        data = small(kind)
        assert np.array_equal(decode(data[:8] + b"mif1" + data[12:], Options()).rgb, decode(data, Options()).rgb)


@pytest.mark.parametrize("data", [b"%PDF-1.7", b"BMW dealers near you", b"\0\0\0\x14ftypisom\0\0\0\0mp41"])
def test_other_bytes_are_refused_by_name(summarize, data):
    with pytest.raises(ScreentellError, match="not a PNG, JPEG, WebP, HEIC"):
        summarize(None, data)


def test_a_decompression_bomb_is_refused_from_its_header(summarize):
    data = encoded(Image.new("1", (8, 8)))
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + data[24:29]
    with pytest.raises(ScreentellError, match="60000x60000") as caught:
        summarize(None, data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    assert caught.value.code == "too_large"


@pytest.mark.parametrize("size", [(1, 1), (1, 9000), (9000, 1), (3, 40), (700, 500), (400, 900)])
def test_noise_of_any_shape_is_not_a_screen(summarize, size):
    noise = np.random.default_rng(0).integers(256, size=(size[1], size[0], 3), dtype=np.uint8)
    assert summarize(None, Image.fromarray(noise)).confidence == 0


def test_a_png_with_damaged_pixels_is_never_taken_for_whole():
    whole, rng = encoded(CLEAN.reduce(4)), random.Random(0)
    for _ in range(30):
        damaged = bytearray(whole)
        damaged[rng.randrange(whole.index(b"IDAT") + 4, len(whole) - 100)] ^= 0xFF
        with pytest.raises(ScreentellError, match="damaged"):
            decode(bytes(damaged), Options())
