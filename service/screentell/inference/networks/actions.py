"""The temporal model: each step's features in, the probability of each kind of action out."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from screentell.inference.runtime import Runtime
from screentell.schema.errors import SetupError
from screentell.schema.narration import ActionType

Probs = NDArray[np.float32]
CONTEXT = 120  # steps that the model needs on each side

# The model's columns: first what is going on (idle, then STATES), then each Mark. A tap is a left click by a finger.
STATES = [
    ActionType.LEFT_CLICK,
    ActionType.DOUBLE_CLICK,
    ActionType.RIGHT_CLICK,
    ActionType.LONG_PRESS,
    ActionType.DRAG,
    ActionType.TYPE,
    ActionType.SCROLL,
    ActionType.KEY,
]
CLICKS = STATES[:4]


class Mark(IntEnum):
    START = len(STATES) + 1
    END = START + 1
    BEFORE = START + 2
    AFTER = START + 3
    TOUCH = START + 4


COLUMNS = Mark.TOUCH + 1


class ActionThresholds(BaseModel, frozen=True, extra="forbid"):
    """Levels of the model's probabilities. The defaults suit the folders whose manifests name none."""

    # How much likelier than the model says an action is taken to be.
    action_prior: float = Field(default=1.6, gt=0)
    # The same for a double click beside a single one, which is the safer thing to say.
    double_click_prior: float = Field(default=1, gt=0)
    # The cost of a change of state, in nats.
    switch_cost: float = 0.8
    # The least confidence of an action, of typing, and of typing whose text could not be read.
    action: float = 0.5
    typing: float = 0.3
    unread_typing: float = 0.5
    # The press that cuts a run of clicks in two.
    new_click: float = 0.25
    # From this, the input is a finger.
    touch: float = 0.5
    # The slope and the intercept that turn the log-odds of an action's level into those of its being right.
    calibration: tuple[float, float] = (1, 0)
    # An action that is less likely than this to be right is left out.
    likely: float = 0

    def confidence(self, level: float) -> float:
        slope, intercept = self.calibration
        return float(1 / (1 + np.exp(-slope * logit(level) - intercept)))


def logit(levels: Any) -> Any:
    levels = np.clip(levels, 1e-3, 1 - 1e-3)
    return np.log(levels / (1 - levels))


class TemporalModel:
    """Self-attention over the steps. A model takes a step's first features: as many as one of `widths`."""

    def __init__(self, runtime: Runtime, widths: tuple[int, ...]) -> None:
        model = runtime.model("actions")
        self.version = model.version
        self.thresholds = model.thresholds(ActionThresholds)
        self._width = model.manifest.files["actions.onnx"].inputs["steps"][-1]
        if self._width not in widths:
            raise SetupError(f"The model in {model.folder} was trained on other features than this version makes.")
        self._session = runtime.session(model.read("actions.onnx"))

    def probs(self, steps: NDArray[np.float32]) -> Probs:
        """A row of `COLUMNS` probabilities for each row of features."""
        return np.asarray(self._session.run(steps=steps[None, :, : int(self._width)])[0][0], np.float32)
