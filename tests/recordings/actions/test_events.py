import numpy as np
import pytest

from screentell.inference.networks.actions import COLUMNS, STATES, ActionThresholds, Mark
from screentell.recordings.actions.events import find_events
from screentell.recordings.tracking.track import STEP
from screentell.schema.narration import ActionType


def idle(speed):
    track = np.zeros(80, STEP)
    track["visible"], track["changed"], track["x"] = True, 500, speed * np.arange(80)
    probs = np.zeros((80, COLUMNS), np.float32)
    probs[:, 0] = 1
    return probs, track


@pytest.mark.parametrize(
    ("first", "speed", "expected"),
    [(0.7, 0, [32]), (0.95, 0, [20, 32]), (0.7, 4, [20, 32])],
    ids=["doubtful", "sure", "elsewhere"],
)
def test_a_doubtful_click_before_another_on_the_same_spot_is_a_hover(first, speed, expected):
    probs, track = idle(speed)
    for step, level in ((20, first), (32, 0.99)):
        probs[step - 2 : step + 3, :2] = 1 - level, level
        probs[step, Mark.START] = 0.5
    assert [event.start for event in find_events(probs, track, ActionThresholds())] == expected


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
    probs, track = idle(speed=4)
    probs[10:61, [0, 1 + STATES.index(ActionType.DRAG)]] = 0, 1
    for mark, step in [(Mark.START, 10), (Mark.END, 60), *marks.items()]:
        probs[step, mark] = 0.5
    assert [(event.start, event.end) for event in find_events(probs, track, ActionThresholds())] == expected


def test_scrolling_down_and_then_up_is_two_scrolls():
    probs, track = idle(speed=0)
    probs[10:45, [0, 1 + STATES.index(ActionType.SCROLL)]] = 0, 1
    for steps, shift in ((np.s_[11:22], -50), (np.s_[32:44], 50)):
        track["shift"][steps, 1], track["fit"][steps, 1] = shift, 0.7
    assert [event.direction for event in find_events(probs, track, ActionThresholds())] == ["down", "up"]


def test_confidence_is_calibrated_and_an_unlikely_action_is_left_out():
    probs, track = idle(speed=4)
    for step, level in ((20, 0.6), (50, 0.9)):
        probs[step - 2 : step + 3, :2] = 1 - level, level
    halved_odds = {"calibration": (1, -np.log(2))}
    events = find_events(probs, track, ActionThresholds(**halved_odds))
    assert [event.confidence for event in events] == pytest.approx([3 / 7, 9 / 11], abs=1e-3)
    assert find_events(probs, track, ActionThresholds(**halved_odds, likely=0.5)) == events[1:]
