import numpy as np
import pytest

from screentell.recordings.events import COLUMNS, STATES, Mark, find_events
from screentell.recordings.track import STEP
from screentell.schema.narration import ActionType


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ({Mark.END: 30, Mark.START: 36}, [(10, 30), (36, 60)]),
        ({Mark.START: 36}, [(10, 60)]),
        ({}, [(10, 60)]),
    ],
    ids=["a release and a press", "a press alone", "neither"],
)
def test_a_run_of_dragging_is_cut_where_the_button_was_let_go(marks, expected):
    track = np.zeros(80, STEP)
    track["visible"], track["changed"], track["x"] = True, 500, 4 * np.arange(80)
    odds = np.zeros((80, COLUMNS), np.float32)
    odds[:, 0] = 1
    odds[10:61, [0, 1 + STATES.index(ActionType.DRAG)]] = 0, 1
    for mark, step in [(Mark.START, 10), (Mark.END, 60), *marks.items()]:
        odds[step, mark] = 0.5
    assert [(event.start, event.end) for event in find_events(odds, track)] == expected
