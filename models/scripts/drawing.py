"""Draws the phrases of the system's gettext catalogs as screens show them, in many scripts and fonts."""

import gettext
import random
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from screentell.inference.networks.scripts import HEIGHT, WIDTH

CATALOGS = ("gtk30", "gtk30-properties", "iso_3166-1", "mousepad")
# By the first word of a letter's Unicode name.
READABLE = {"LATIN": 0.2, "CJK": 0.13, "HIRAGANA": 0.02, "KATAKANA": 0.02}
NAMED = {
    "CYRILLIC": 0.17,
    "GREEK": 0.05,
    "HANGUL": 0.1,
    "ARABIC": 0.08,
    "HEBREW": 0.04,
    "THAI": 0.04,
    "DEVANAGARI": 0.03,
}
OTHER = ["ARMENIAN", "GEORGIAN", "BENGALI", "GUJARATI", "GURMUKHI", "KANNADA", "MALAYALAM", "ORIYA", "TAMIL", "TELUGU"]
OTHER += ["SINHALA", "KHMER", "MYANMAR", "ETHIOPIC", "TIBETAN"]
SHARES = READABLE | NAMED | dict.fromkeys(OTHER, 0.008)
NAMES = [*(script.lower() for script in NAMED), "other"]
_FILLERS = ["12:45", "2024", "3", "100%", "(2)", "OK", "PDF", "Wi-Fi", "-", "0,5", "USB", "Google", "ID:", "$19.99"]


def label(script: str) -> int:
    return 0 if script in READABLE else len(NAMES) if script in OTHER else 1 + NAMES.index(script.lower())


@cache
def script_of(letter: str) -> str:
    return unicodedata.name(letter, "?").split()[0]


def words(locales: Path) -> dict[str, list[str]]:
    """Each script's words, in the order of their sentences."""
    found = defaultdict(list)
    for file in sorted(file for name in CATALOGS for file in locales.glob(f"*/LC_MESSAGES/{name}.mo")):
        with file.open("rb") as stream:
            catalog = gettext.GNUTranslations(stream)._catalog
        for word in " ".join(list(catalog.values())[1:1200]).replace("_", "").split():
            script = script_of(word[0])
            if (
                script in SHARES
                and "%" not in word
                and (script in READABLE or script_of(word[len(word) // 2]) == script)
            ):
                found[script].append(word)
    return found


class Drawer:
    def __init__(self, fonts: Path, locales: Path = Path("/usr/share/locale")) -> None:
        self._words = words(locales)
        files = sorted(file for file in fonts.rglob("*.[ot]t[fc]") if "Thin" not in file.name)
        self._letters = {file: set(TTFont(file, fontNumber=0, lazy=True).getBestCmap() or ()) for file in files}
        # By package, so that one with a hundred weights counts no more than one with two.
        self._fonts: dict[str, list[list[Path]]] = {}
        for script, known in self._words.items():
            usual = {ord(word[0]) for word in known[:: len(known) // 12 + 1]}
            packages = defaultdict(list)
            for file in files:
                if len(usual & self._letters[file]) > 0.7 * len(usual):
                    is_plain = not any(style in file.name for style in ("Italic", "Oblique", "Serif", "Black"))
                    packages[file.parent] += [file] * (4 if is_plain else 1)
            self._fonts[script] = list(packages.values())

    def line(self, script: str, rng: random.Random) -> NDArray[np.uint8]:
        """The mask of about one window of text, which may begin with a number or a Latin name."""
        size = rng.choice([11, 12, 13, 14, 16, 20, 26, 32, 32])
        text, file = self.phrase(script, rng)
        canvas = Image.new("L", (6 * size, 3 * size))
        draw, left = ImageDraw.Draw(canvas), 1.0
        if rng.random() < 0.2:
            filler = rng.choice(_FILLERS) + " "
            font = font_of(rng.choice(rng.choice(self._fonts["LATIN"])), size)
            draw.text((left, 2 * size), filler, 255, font, "ls")
            left += min(font.getlength(filler), 2.8 * size)
            draw.rectangle((left, 0, *canvas.size), 0)
        elif len(text) > 8 and rng.random() < 0.3:
            left -= rng.uniform(0, size)
        draw.text((left, 2 * size), text, 255, font_of(file, size), "ls")
        return np.asarray(canvas.crop(canvas.getbbox()))

    def phrase(self, script: str, rng: random.Random, longest: int = 14) -> tuple[str, Path]:
        """Some words, and a font that has their letters."""
        known = self._words[script]
        while True:
            start = rng.randrange(len(known))
            text = " ".join(known[start : start + rng.choice([1, 2, 3, 3])])
            if script in ("CJK", "HIRAGANA", "KATAKANA"):
                text = text[: rng.choice([2, 3, 4, 7, 7])]
            if script in ("LATIN", "CYRILLIC", "GREEK"):
                text = rng.choice([text, text, text.capitalize(), text.capitalize(), text.upper()])
            text, file = text[:longest], rng.choice(rng.choice(self._fonts[script]))
            if len(text) > 1 and set(map(ord, text)) <= self._letters[file]:
                return text, file


@cache
def font_of(file: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)


def on_screen(mask: NDArray[np.uint8], rng: random.Random) -> NDArray[np.uint8]:
    """The mask as one window of a screenshot's line: loosely boxed, faint or bold, shrunk, blurred, compressed."""
    height = mask.shape[0]
    top, bottom, left, right = (round(height * rng.triangular(0.05, most, 0.2)) for most in (0.55, 0.55, 0.4, 0.5))
    padded = cv2.copyMakeBorder(mask, top, bottom, left * rng.choice([0, 1, 1]), right, cv2.BORDER_CONSTANT, value=0)
    stretch = rng.uniform(0.8, 1.15)
    padded = padded[:, : int(padded.shape[0] * WIDTH / HEIGHT / stretch)]
    if rng.random() < 0.08:
        padded[rng.choice([0, -1, -1 - bottom // 2])] = rng.randint(40, 255)
    paper, pen = rng.randint(190, 255), rng.randint(0, 140)
    tones = paper + (pen - paper) * np.linspace(0, 1, 256) ** rng.uniform(0.6, 1.5)
    line = cv2.LUT(padded, tones.astype(np.uint8))
    scale = rng.uniform(min(1, 12 / line.shape[0]), 1) if rng.random() < 0.3 else 1
    size = (max(2, round(line.shape[1] * scale * stretch)), round(line.shape[0] * scale))
    line = cv2.resize(line, size, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.1:
        line = cv2.GaussianBlur(line, (3, 3), rng.uniform(0.3, 0.8))
    if rng.random() < 0.2:
        line = cv2.imdecode(cv2.imencode(".jpg", line, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 95)])[1], 0)
    return line
