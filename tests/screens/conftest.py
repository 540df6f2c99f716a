import pytest

from screentell import Runtime, ScreenRequest, Summarizer
from screentell.screens.reader import Reader
from tests.screens.samples import encoded


def request(hierarchy=None, image=None, **options):
    screenshot = image if image is None or isinstance(image, bytes) else encoded(image)
    return ScreenRequest(screenshot, hierarchy.encode() if isinstance(hierarchy, str) else hierarchy, **options)


@pytest.fixture(scope="package")
def summarizer():
    return Summarizer(Runtime())


@pytest.fixture(scope="package")
def summarize(summarizer):
    return lambda *parts, **options: summarizer.summarize(request(*parts, **options))


@pytest.fixture(scope="package")
def read():
    reader = Reader(Runtime())
    return lambda *parts, ocr=True: reader.read(request(*parts), ocr=ocr)
