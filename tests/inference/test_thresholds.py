import json
import shutil

import pytest

from screentell import Narrator, Options, Runtime
from screentell.inference.manifest import SHIPPED
from screentell.inference.networks.actions import ActionThresholds
from screentell.inference.networks.pointer import PointerThresholds
from screentell.schema.errors import SetupError
from tests.recordings.films import letter_by_letter, typing

# What release 0.1.0 had in its code, and so not in its model folders.
RELEASED = {
    "actions": ActionThresholds(
        action_prior=1.6,
        switch_cost=0.8,
        action=0.5,
        typing=0.3,
        unread_typing=0.5,
        new_click=0.25,
        touch=0.5,
    ),
    "pointer": PointerThresholds(
        detection=0.15,
        confident=0.6,
        confident_touch=0.75,
        rare_on_phone=0.72,
        touch_blob=0.58,
        cursor_blob=0.36,
        still_weights={"cross": 0.5, "touch": 0.4, "resize": 0.75, "ibeam": 0.8},
    ),
}


def runtime_with(folder, name, config):
    manifest = shutil.copytree(SHIPPED / name, folder / name) / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"config": config}))
    return Runtime(Options(model_dir=folder))


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_folder_has_the_thresholds_of_its_release(name, tmp_path):
    model = runtime_with(tmp_path, name, {"steps": 5000}).model(name)
    assert model.thresholds(type(RELEASED[name])) == RELEASED[name]


def test_a_folder_brings_its_own_thresholds(tmp_path):
    film = typing(letter_by_letter("see you soon"))
    usual = Narrator().narrate(film)
    assert ([action.type for action in usual.actions], usual.warnings) == (["type"], [])
    runtime_with(tmp_path, "actions", {"thresholds": {"typing": 1.1}})
    strict = Narrator(runtime_with(tmp_path, "pointer", {"thresholds": {"detection": 1.1}})).narrate(film)
    assert "type" not in [action.type for action in strict.actions]
    assert [warning.code for warning in strict.warnings] == ["no_pointer"]


def test_a_misspelt_threshold_is_refused(tmp_path):
    with pytest.raises(SetupError, match="tpying"):
        Narrator(runtime_with(tmp_path, "actions", {"thresholds": {"tpying": 0.4}}))
