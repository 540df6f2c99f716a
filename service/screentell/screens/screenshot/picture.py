"""Decodes a screenshot, upright and opaque."""

import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import kornia_rs
import numpy as np
from numpy.typing import NDArray
from pi_heif import HeifImageFile
from PIL import ExifTags, Image, ImageOps
from PIL.AvifImagePlugin import AvifImageFile
from PIL.BmpImagePlugin import BmpImageFile
from PIL.GifImagePlugin import GifImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from screentell.schema import media
from screentell.schema.errors import Code, ScreentellError
from screentell.schema.options import Options
from screentell.vision import images
from screentell.vision.rects import Rect

# Each reads only the header at first. Image.open would apply Pillow's own process-wide pixel limit in place of ours.
_OPENERS: dict[media.ImageFormat, Callable[[io.BytesIO], Image.Image]] = {
    "png": PngImageFile,
    "jpeg": JpegImageFile,
    "webp": WebPImageFile,
    "heic": HeifImageFile,
    "avif": AvifImageFile,
    "gif": GifImageFile,
    "bmp": BmpImageFile,
    "tiff": TiffImageFile,
}
_DAMAGED = (OSError, SyntaxError, ValueError, EOFError, RuntimeError)
# What a PNG can tell its orientation in.
_PNG_METADATA = (b"eXIf", b"Raw profile type exif", b"XML:com.adobe.xmp")


@dataclass(repr=False)
class Picture:
    rgb: NDArray[np.uint8]
    # Pixels of the screenshot for each of ours.
    zoom: float

    @property
    def view(self) -> Rect:
        return 0, 0, self.rgb.shape[1], self.rgb.shape[0]

    @property
    def is_phone(self) -> bool:
        return bool(images.is_phone(self.rgb.shape[1], self.rgb.shape[0]))

    @cached_property
    def gray(self) -> NDArray[np.uint8]:
        return images.gray_of(self.rgb)

    def shrunk(self, factor: int) -> "Picture":
        if factor == 1:
            return self
        return Picture(images.shrunk(self.rgb, factor), self.zoom * factor)

    def turned(self, quarters: int) -> "Picture":
        return Picture(np.ascontiguousarray(np.rot90(self.rgb, quarters)), self.zoom)


def pixel_count(data: bytes) -> int:
    """By its header alone. 0 if that cannot be read, which `decode` will explain."""
    try:
        return math.prod(_OPENERS[kind](io.BytesIO(data)).size) if (kind := media.image_format(data)) else 0
    except (*_DAMAGED, Image.DecompressionBombError):
        return 0


def decode(data: bytes, options: Options) -> Picture:
    """Of an animation or a file of several pages, this is the first."""
    if len(data) > options.max_screenshot_bytes:
        raise ScreentellError(Code.TOO_LARGE, f"The screenshot is larger than {options.max_screenshot_bytes:,} bytes.")
    if not (kind := media.image_format(data)):
        raise ScreentellError(Code.INVALID_IMAGE, f"The screenshot is not a {media.IMAGE_FORMAT_NAMES} image.")
    try:
        image = _OPENERS[kind](io.BytesIO(data))
        width, height = image.size
        if width * height > options.max_screenshot_pixels:
            raise ScreentellError(
                Code.TOO_LARGE,
                f"The screenshot is {width}x{height}, more than {options.max_screenshot_pixels:,} pixels.",
            )
        is_plain = kind == "png" and _is_plain(data, image)
        rgb = _opaque(_plain_png(data, image) if is_plain else _by_pillow(image))
    except Image.DecompressionBombError as error:
        raise ScreentellError(Code.TOO_LARGE, "The screenshot has more pixels than its decoder allows.") from error
    except _DAMAGED as error:
        raise ScreentellError(Code.INVALID_IMAGE, "The screenshot is cut off or damaged.") from error
    return Picture(rgb, 1)


def _is_plain(data: bytes, png: Image.Image) -> bool:
    """Whether it is upright and in true color, as nearly every screenshot is."""
    # Pillow knows only what comes before the pixels, until it decodes them. Its PNG class would, to look for EXIF.
    has_late_metadata = any(data.find(mark, data.find(b"IDAT")) >= 0 for mark in _PNG_METADATA)
    is_upright = not has_late_metadata and Image.Image.getexif(png).get(ExifTags.Base.Orientation, 1) == 1
    return is_upright and png.mode in ("RGB", "RGBA") and "transparency" not in png.info


def _plain_png(data: bytes, png: Image.Image) -> NDArray[np.uint8]:
    """By Rust's png crate, which takes a quarter of the time that Pillow, OpenCV or FFmpeg do."""
    try:
        return np.asarray(kornia_rs.io.decode_image_png_u8(data, (png.height, png.width), png.mode.lower()), np.uint8)
    except Exception:  # it raises nothing narrower
        # Pillow takes 16 bits, and forgives faults that leave the pixels whole, such as a missing last chunk.
        return _by_pillow(png)


def _by_pillow(image: Image.Image) -> NDArray[np.uint8]:
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey at 255.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return np.asarray(image if image.mode == mode else image.convert(mode))


def _opaque(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    if pixels.shape[2] == 3:
        return np.ascontiguousarray(pixels)
    alpha = cv2.extractChannel(pixels, 3)
    lowest, highest, *_ = cv2.minMaxLoc(alpha)
    # Most captures are wholly opaque, and some tools leave the channel at zero.
    if lowest == highest:
        return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), np.uint8)
    light_text = cv2.mean(alpha)[0] < 128 and cv2.mean(pixels, alpha)[1] > 160
    image = Image.fromarray(pixels)
    backdrop = Image.new("RGB", image.size, "black" if light_text else "white")
    backdrop.paste(image, mask=image)
    return np.asarray(backdrop)
