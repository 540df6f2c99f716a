"""Clips of real programs, made by `python -m models.collector.gestures tests/recordings/clips`."""

import json
import random
from pathlib import Path

import pytest

from models.actions.scoring import Score
from models.collector.distractions import Film, Webcam
from tests.recordings.films import encode, example_pictures, form

CLIPS = Path(__file__).with_name("clips")


@pytest.mark.parametrize(("name", "gestures"), [("touch", ["long_press", "tap"]), ("mouse", ["double_click", "drag"])])
def test_each_gesture_is_found_at_its_time_and_place(narrator, name, gestures):
    narration = narrator.narrate(CLIPS / f"{name}.mp4")
    labels, score = json.loads((CLIPS / f"{name}.actions.json").read_text()), Score()
    score.add(narration.model_dump(mode="json")["actions"], labels, (narration.width, narration.height))
    assert [action.type for action in narration.actions][-2:] == gestures
    assert score.f1() == 1
    for action, label in zip(narration.actions, labels, strict=True):
        assert (action.x2, action.y2) == pytest.approx((label.get("x2"), label.get("y2")), abs=25)


def with_playing(distraction, pictures):
    for time, picture in pictures:
        picture = picture.copy()
        distraction.paint(picture, time)
        yield time, picture


@pytest.mark.parametrize("kind", [Film, Webcam])
def test_a_video_that_plays_by_itself_is_no_action(narrator, kind):
    still = form(caret=False)
    playing = kind((540, 120, 700, 280), random.Random(5))
    assert narrator.narrate(encode(with_playing(playing, ((index / 15, still) for index in range(120))))).actions == []


def test_a_webcam_hides_no_click_beside_it(narrator, example):
    webcam = Webcam((790, 430, 940, 580), random.Random(5))
    narration = narrator.narrate(encode(with_playing(webcam, example_pictures(end_s=7))))
    expected = [action.type for action in example.actions if action.end_s < 6.5]
    assert [action.type for action in narration.actions] == expected
