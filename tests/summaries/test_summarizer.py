import json
import random
import shutil
import time
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from screentell import Options, Runtime, ScreenRequest, ScreentellError, Style, Summarizer
from screentell.inference.manifest import SHIPPED
from screentell.schema.errors import Code
from screentell.screens.screen import Role
from screentell.screens.screenshot import picture
from screentell.summaries.models import Models
from screentell.summaries.summarizer import NeedsOcr
from screentell.summaries.writers import encoding
from screentell.summaries.writers.base import Phrase
from tests.screens.samples import FORMATS, PHONE, SETTINGS, SIGN_IN, draw, encoded, uiautomator


def rows(*labels):
    return [("text", label, (60, 120 + 45 * n, 1000, 160 + 45 * n)) for n, label in enumerate(labels)]


def test_a_screenshot_alone_is_enough(summarize):
    answer = summarize(None, draw(SETTINGS))
    assert "settings" in answer.summary
    assert answer.source.modalities == ["screenshot", "ocr"]
    assert answer.timings_ms.keys() >= {"screenshot", "ocr", "elements", "highlights", "verify", "total"}
    confidences = [answer.confidence, *(other.confidence for other in answer.alternatives)]
    assert len(confidences) > 1
    assert confidences == sorted(confidences, reverse=True)


def test_the_writer_is_asked_only_when_no_quotation_is_sure(summarize):
    sure, unsure = summarize(uiautomator(SETTINGS)), summarize(uiautomator(rows("one more thing", "and another")))
    assert ("decode" in sure.timings_ms, "decode" in unsure.timings_ms) == (False, True)
    assert "decode" in summarize(uiautomator(SETTINGS), style=Style.SCREEN2WORDS).timings_ms


def test_the_styles_differ(summarize):
    plain, benchmark = (summarize(uiautomator(SETTINGS), style=style).summary for style in Style)
    assert "page" in benchmark or "display" in benchmark
    assert "display" not in plain


def test_an_answer_does_not_depend_on_its_batch(summarizer):
    rng = random.Random(0)
    words = [
        "Inbox",
        "Save draft",
        "Weather today",
        "Add a contact",
        "Total price",
        "Play album",
        "Privacy",
        "Filter results",
    ]
    requests = [
        ScreenRequest(
            None,
            write(rows(*(f"{rng.choice(words)} {chr(97 + n % 26)}" for n in range(rng.randint(1, 35))))).encode(),
            style=rng.choice(list(Style)),
        )
        for write in FORMATS.values()
    ]
    requests.append(ScreenRequest(encoded(draw(SIGN_IN)), uiautomator(SIGN_IN).encode()))
    ignored = {"timings_ms", "batch_size"}
    together = summarizer.summarize_batch(requests)
    assert together[0].batch_size == len(requests)
    assert [a.model_dump(exclude=ignored) for a in together] == [
        summarizer.summarize(r).model_dump(exclude=ignored) for r in requests
    ]


def test_a_batch_is_read_side_by_side_but_for_its_huge_pictures(monkeypatch):
    summarizer, decoding, most = Summarizer(Runtime(Options(threads=3))), [], []

    def decode(data, options):
        decoding.append(data)
        time.sleep(0.3)
        most.append(len(decoding))
        decoding.pop()
        raise ScreentellError(Code.INVALID_IMAGE, "No need to go on.")

    monkeypatch.setattr(picture, "decode", decode)
    for side, expected in ((100, 3), (4000, 1)):
        most.clear()
        summarizer.summarize_batch([ScreenRequest(encoded(Image.new("1", (side, side))))] * 3)
        assert max(most) == expected


def test_a_tree_with_no_boxes_goes_to_ocr_before_its_picture_is_decoded(summarizer):
    (result,) = summarizer.summarize_batch([ScreenRequest(b"never decoded", '- heading "Sign in"')], ocr=False)
    assert isinstance(result, NeedsOcr)


def test_each_item_of_a_batch_has_its_own_outcome(summarizer):
    requests = [
        ScreenRequest(b"junk"),
        ScreenRequest(encoded(draw(SIGN_IN))),
        ScreenRequest(None, uiautomator(SIGN_IN).encode()),
    ]
    bad, slow, good = summarizer.summarize_batch(requests, ocr=False)
    assert (bad.code, type(slow), good.title) == ("invalid_image", NeedsOcr, "Sign in")


@pytest.mark.parametrize(
    "labels",
    [
        ("日付と時刻", "タイムゾーン", "Wi-Fi"),
        ("Настройки", "Уведомления"),
        ("الإعدادات", "الإشعارات"),
        ("सेटिंग्स", "सूचनाएं"),
    ],
)
def test_a_script_that_the_model_cannot_read_is_quoted_not_guessed(summarize, labels):
    answer = summarize(uiautomator(rows(*labels)))
    assert f'"{labels[0]}"' in answer.summary
    assert [element.label for element in answer.elements] == list(labels)
    assert answer.warnings[0].code == "unsupported_language"


def test_a_screen_of_icons_is_told_by_their_names(summarize):
    image = Image.new("RGB", PHONE, "white")
    pen = ImageDraw.Draw(image)
    pen.polygon([(300, 900), (300, 980), (364, 940)], "black")
    pen.ellipse((600, 900, 656, 956), outline="black", width=8)
    pen.line((648, 948, 680, 980), "black", 9)
    answer = summarize(None, image)
    assert [(element.role, element.label) for element in answer.elements] == [("icon", "Play"), ("icon", "Search")]
    assert answer.summary.endswith('with "Play" and "Search"')
    assert [notice.code for notice in answer.warnings] == ["low_confidence"]


class Scripted:
    """A writer that always offers the same phrases."""

    version, provider = "scripted", "none"

    def __init__(self, *phrases):
        self.phrases = list(phrases)

    def write(self, prompts, watch):
        return [self.phrases for _ in prompts]


def test_a_phrase_that_the_screen_does_not_bear_out_loses_to_a_quotation(models):
    invented = Phrase("weather forecast for a fishing trip", log_prob=-9, tokens=7, weakest=-3, consensus=0.15)
    answer = Summarizer(models=replace(models, writer=Scripted(invented))).summarize(
        ScreenRequest(hierarchy=uiautomator(SIGN_IN))
    )
    assert '"Sign in"' in answer.summary
    assert all(other.confidence < 0.3 for other in answer.alternatives if other.summary == invented.text)


def test_the_version_changes_with_every_model(models, tmp_path):
    for name in ("icons", "elements", "highlights", "verifier", "words", "scripts", "summarizer"):
        folder = shutil.copytree(SHIPPED / name, tmp_path / name / name)
        manifest = json.loads((folder / "manifest.json").read_text())
        (folder / "manifest.json").write_text(json.dumps(manifest | {"version": "another"}))
        assert Models.load(Runtime(Options(model_dir=folder.parent))).version != models.version, name


def test_markers_are_found_by_name(models):
    tokenizer = models.writer.tokenizer
    assert tokenizer.id_to_token(encoding.marker(Style.PLAIN, tokenizer)) == "<PLAIN>"
    assert encoding.marker("a role from a later release", tokenizer) == encoding.marker(Role.TEXT, tokenizer)
