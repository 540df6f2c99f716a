"""These need torch, so `make test-models` runs them."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from models.common import layout  # noqa: E402
from models.elements import exported, panels  # noqa: E402
from models.elements.augmentation import varied  # noqa: E402
from models.elements.config import Config  # noqa: E402
from models.elements.data import CLASSES  # noqa: E402
from models.elements.model import ElementModel, Served  # noqa: E402
from models.elements.train import INPUTS, Samples  # noqa: E402
from models.labelling.dataset import Labelled  # noqa: E402
from screentell import Runtime  # noqa: E402
from screentell.inference.networks.layout import LayoutNetwork  # noqa: E402
from screentell.inference.networks.ocr import Line  # noqa: E402
from screentell.screens.screenshot.picture import Picture  # noqa: E402

EXAMPLE = Path(__file__).parents[2] / "examples/screen.png"


def labelled(**label):
    return Labelled("example", "editor", "train", "desktop", EXAMPLE, None, label)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return Samples(tmp_path_factory.mktemp("cache")).of(labelled())


def test_the_shipped_model_loads_back_into_torch(sample):
    runtime, model = Runtime(), ElementModel(Config())
    inputs = [layout.collate([sample])[name].cpu() for name in INPUTS]
    exported.load(model, runtime.model("elements"), inputs)
    shipped = LayoutNetwork(runtime, "elements").run({name: sample[name] for name in INPUTS if name != "present"})
    count = len(sample["boxes"])
    for name, probs in zip(CLASSES, Served(model)(*inputs), strict=False):
        assert np.abs(probs[0, :count].detach().numpy() - shipped[name][:count]).max() < 0.01


def test_a_screen_with_an_invalid_field_stays_red(sample):
    red = sample | {"views": np.broadcast_to(np.uint8([220, 40, 40]), sample["views"].shape)}
    invalid = red | {"state": np.ones_like(sample["state"])}
    torch.manual_seed(0)
    stayed = []
    for _ in range(10):
        colors = varied(layout.collate([invalid, red] * 4))["views"][:, 0, 0, 0, 0]
        stayed += (colors[:, 0] > colors[:, 1:].amax(1)).view(-1, 2).tolist()
    assert np.all(stayed, axis=0).tolist() == [True, False]


def test_a_moved_dialog_keeps_its_own_pixels_and_lines_and_hides_those_under_it():
    own_lines = [Line("Delete it?", (60, 40, 120, 50), 1), Line("Its own page", (0, 0, 40, 10), 1)]
    page_lines = [Line("Beside", (0, 180, 80, 200), 1), Line("Under", (140, 100, 240, 120), 1)]
    own = Picture(np.full((100, 200, 3), 50, np.uint8), 1), own_lines
    page = Picture(np.full((200, 400, 3), 250, np.uint8), 1), page_lines
    screen = labelled(dialog=[250, 250, 750, 750], filled=[[0, 0, 200, 100]])
    moved, picture, lines = panels.moved(screen, own, page, Random(0))
    assert [(line.text, line.box) for line in lines] == [
        ("Beside", (0, 90, 40, 100)),
        ("Delete it?", (60, 40, 120, 50)),
    ]
    assert (picture.rgb[25:75, 50:150] == 50).all() and picture.rgb[0, 0, 0] > 90
    assert moved.label["filled"] == []
