import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from screentell import Runtime
from screentell.inference.networks.ocr import Line, Ocr
from screentell.inference.networks.scripts import Scripts
from screentell.inference.tesseract import Tesseract
from screentell.screens.screenshot.scripts import ScriptReader

DRAWN = Path(__file__).parent / "scripts"
# Each is drawn in a picture of its name.
SCREENS = {
    "russian": ["Настройки аккаунта", "Сменить пароль", "КАРТА", "Подключено к Google Drive", "Удалить все данные"],
    "ukrainian": ["Налаштування", "Змінити пароль", "Видалити всі дані"],
    "greek": ["Ρυθμίσεις λογαριασμού", "Αλλαγή κωδικού", "Διαγραφή όλων"],
    "korean": ["계정 설정", "비밀번호 변경", "모든 데이터 삭제", "취소"],
    "arabic": ["إعدادات الحساب", "تغيير كلمة المرور", "حذف كل البيانات"],
    "hebrew": ["הגדרות חשבון", "שינוי סיסמה", "מחיקת כל הנתונים"],
    "thai": ["การตั้งค่าบัญชี", "เปลี่ยนรหัสผ่าน", "ลบข้อมูลทั้งหมด"],
    "hindi": ["खाता सेटिंग", "पासवर्ड बदलें", "सारा डेटा मिटाएं"],
    "tamil": ["கணக்கு அமைப்புகள்", "கடவுச்சொல்லை மாற்று", "அனைத்தையும் நீக்கு"],
    "chinese": ["账户设置", "修改密码", "删除所有数据", "取消"],
    "japanese": ["アカウント設定", "パスワードを変更", "すべてのデータを削除"],
    "mixed": ["Messages from your team", "Ivan wrote this morning", "Встреча переносится на завтра", "Mark all as read"]
    + ["Reply to everyone in this conversation"] * 6,
}
# Below the lines of every one.
FOOTER = "Version 4.2"
READABLE = ["chinese", "japanese"]
UNREADABLE = [name for name in SCREENS if name not in (*READABLE, "mixed")]


@pytest.fixture(scope="module")
def runtime():
    return Runtime()


@pytest.fixture(scope="module")
def scan(runtime):
    ocr, scans = Ocr.load(runtime), {}

    def scan(name, image=None):
        if name not in scans:
            image = image or Image.open(DRAWN / f"{name}.png")
            rgb = np.asarray(image.convert("RGB"))
            scans[name] = np.asarray(image.convert("L")), ocr.recognize(rgb, ocr.detect(rgb))
        return scans[name]

    return scan


@pytest.fixture(scope="module")
def alone(runtime):
    return ScriptReader(Scripts(runtime))


@pytest.fixture(scope="module")
def helped(runtime, tool):
    return ScriptReader(Scripts(runtime), Tesseract(tool("tesseract")))


def texts(lines):
    return [line.text for line in lines]


@pytest.mark.parametrize("name", UNREADABLE)
def test_another_script_is_left_out_and_said_to_be_illegible(scan, alone, name):
    lines, illegible = alone.legible(*scan(name))
    assert (texts(lines), illegible) == ([FOOTER], True)


def test_ocr_alone_would_pass_cyrillic_on_as_latin(scan):
    assert any(line.text == "KAPTA" and line.confidence > 0.9 for line in scan("russian")[1])


@pytest.mark.parametrize("name", [name for name in UNREADABLE if name != "tamil"])
def test_tesseract_reads_it_in_the_same_boxes(scan, helped, name):
    gray, found = scan(name)
    lines, illegible = helped.legible(gray, found)
    assert (texts(lines), illegible) == ([*SCREENS[name], FOOTER], False)
    assert [line.box for line in lines] == [line.box for line in found]


def test_a_script_that_tesseract_lacks_stays_illegible(scan, helped):
    lines, illegible = helped.legible(*scan("tamil"))
    assert (texts(lines), illegible) == ([FOOTER], True)


def test_one_foreign_line_does_not_spoil_the_rest(scan, alone, helped):
    lines, illegible = alone.legible(*scan("mixed"))
    assert (texts(lines), illegible) == ([*filter(str.isascii, SCREENS["mixed"]), FOOTER], False)
    assert texts(helped.legible(*scan("mixed"))[0]) == [*SCREENS["mixed"], FOOTER]


@pytest.mark.parametrize("name", READABLE)
def test_chinese_and_japanese_stay(scan, alone, name):
    gray, found = scan(name)
    # With OCR in doubt, the classifier alone decides.
    doubted = [line._replace(confidence=0.8) for line in found]
    assert alone.legible(gray, doubted) == (doubted, False)
    assert texts(found) == [*SCREENS[name], FOOTER]


def test_small_blurry_english_stays(scan, alone):
    labels = ["Account settings", "Change your password", "TAKE A PHOTO", "Delete all of my data", "Privacy policy"]
    image = Image.new("RGB", (200, 130), "white")
    for row, label in enumerate(labels):
        ImageDraw.Draw(image).text((10, 8 + 24 * row), label, "gray", ImageFont.load_default(10))
    image.filter(ImageFilter.GaussianBlur(0.6)).save(file := io.BytesIO(), "JPEG", quality=50)
    gray, found = scan("blurry", Image.open(file))
    assert len(found) == len(labels)
    doubted = [line._replace(confidence=0.8) for line in found]
    assert alone.legible(gray, doubted) == (doubted, False)


def test_a_tesseract_that_fails_costs_only_its_lines(scan, runtime, tool, monkeypatch, tmp_path, caplog):
    reader = ScriptReader(Scripts(runtime), Tesseract(tool("tesseract")))
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    lines, illegible = reader.legible(*scan("russian"))
    assert (texts(lines), illegible) == ([FOOTER], True)
    assert "Tesseract failed" in caplog.text


@pytest.mark.parametrize("boxes", [[], [(0, 0, 0, 0)], [(0, 0, 9000, 1)], [(-5, -5, 20, 3), (8990, 30, 9100, 60)]])
def test_boxes_of_any_shape_are_classified(runtime, boxes):
    noise = np.random.default_rng(0).integers(256, size=(40, 9000), dtype=np.uint8)
    scripts = Scripts(runtime)
    assert scripts.probabilities(noise, boxes).shape == (len(boxes), len(scripts.names))
    assert ScriptReader(scripts).legible(noise, [Line("", box, 0.0) for box in boxes])[0] == []


def test_a_line_that_scrolling_has_cut_off_is_in_no_other_script(scan, alone):
    image, font = Image.new("RGB", (700, 222), "white"), ImageFont.truetype("DejaVuSansMono.ttf", 16)
    for row in range(9):
        text = "yellow garden query happy village judge program"[row:]
        ImageDraw.Draw(image).text((8, 27 * row - 11), text, "black", font)
    gray, lines = scan("scrolled", image)
    cut = [Line("", (left, top, left + 160, top + 9), 0.0) for left in (8, 200) for top in (0, 213)]
    assert alone.foreign(gray, lines + cut).script is None
