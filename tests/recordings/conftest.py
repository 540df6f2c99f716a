import pytest

from screentell.inference.runtime import Runtime
from screentell.recordings.captions.screens import ScreenModels
from screentell.recordings.narrator import Narrator
from tests.recordings.films import EXAMPLE


@pytest.fixture(scope="session")
def runtime():
    return Runtime()


@pytest.fixture(scope="session")
def screen_models(runtime):
    return ScreenModels.load(runtime)


@pytest.fixture(scope="session")
def narrator(runtime, screen_models):
    return Narrator(runtime, screens=screen_models)


@pytest.fixture(scope="session")
def example(narrator):
    return narrator.narrate(EXAMPLE)
