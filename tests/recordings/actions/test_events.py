import numpy as np
import pytest

from screentell.inference.networks.actions import COLUMNS, STATES, ActionThresholds, Mark
from screentell.recordings.actions.events import find_events
from screentell.recordings.tracking.track import STEP
from screentell.schema.narration import ActionType


def idle(speed):
    track = np.zeros(80, STEP)
    track["visible"], track["changed"], track["x"], track["reduction"] = True, 500, speed * np.arange(80), 1
    probs = np.zeros((80, COLUMNS), np.float32)
    probs[:, 0] = 1
    return probs, track


def tap_at(step):
    probs, track = idle(speed=0)
    probs[step - 2 : step + 3, :2], probs[step, Mark.START], probs[:, Mark.TOUCH] = (0, 1), 1, 1
    track["visible"], track["changed"] = False, 0
    track["width"], track["height"] = 400, 800
    return probs, track


def points(probs, track):
    return [event.point for event in find_events(probs, track, ActionThresholds())]


@pytest.mark.parametrize(("area", "clicks"), [(64, 0), (500, 1)], ids=["a caret", "a focus ring"])
def test_a_click_needs_an_effect(area, clicks):
    probs, track = idle(speed=0)
    probs[18:23, :2], track["changed"] = (0, 1), area
    assert len(points(probs, track)) == clicks


def test_a_tap_amid_typing_is_on_the_keyboard():
    probs, track = tap_at(30)
    track["visible"][30] = True
    for steps in (np.s_[10:26], np.s_[34:60]):
        probs[steps, [0, 1 + STATES.index(ActionType.TYPE)]] = 0, 1
    assert [event.type for event in find_events(probs, track, ActionThresholds())] == ["type"]


def test_two_presses_in_one_run_are_two_clicks():
    probs, track = idle(speed=4)
    probs[18:31, :2], probs[[20, 28], Mark.START] = (0, 1), 0.5
    assert [event.start for event in find_events(probs, track, ActionThresholds())] == [20, 28]


@pytest.mark.parametrize(("since", "expected"), [(20, (50, 60)), (0, (200, 300))], ids=["a dot", "a round icon"])
def test_a_touch_dot_counts_only_if_it_lands_with_the_tap(since, expected):
    probs, track = tap_at(20)
    track["visible"][since:], track["x"], track["y"] = True, 50, 60
    track["changed"][20], track["focus"][20] = 4000, (200, 300)
    assert points(probs, track) == [expected]


def test_a_tap_is_not_placed_by_the_end_of_an_animation_nor_by_the_next_screen():
    probs, track = tap_at(20)
    track["changed"][15:21], track["changed"][22], track["changed"][23] = 4000, 200_000, 4000
    track["focus"] = 200, 300
    assert points(probs, track) == []


def test_confidence_is_calibrated_and_an_unlikely_action_is_left_out():
    probs, track = idle(speed=4)
    for step, level in ((20, 0.6), (50, 0.9)):
        probs[step - 2 : step + 3, :2] = 1 - level, level
    halved_odds = {"calibration": (1, -np.log(2))}
    events = find_events(probs, track, ActionThresholds(**halved_odds))
    assert [event.confidence for event in events] == pytest.approx([3 / 7, 9 / 11], abs=1e-3)
    assert find_events(probs, track, ActionThresholds(**halved_odds, likely=0.5)) == events[1:]
