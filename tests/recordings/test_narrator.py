import io
import itertools
from concurrent.futures import ThreadPoolExecutor

import av
import cv2
import numpy as np
import pytest

from models.actions.scoring import Score
from screentell.recordings.keyframes import GREEN, boxed_keyframes
from tests.recordings.films import EXAMPLE, LABELS, encode, example_pictures, form, letter_by_letter, marker, typing
from tests.screens.samples import SIGN_IN, draw


def score(narration, labels=LABELS):
    result = Score()
    result.add(narration.model_dump(mode="json")["actions"], labels, (narration.width, narration.height))
    return result


def test_the_example_is_narrated_as_it_was_logged(example):
    assert score(example).f1() == 1
    assert not example.warnings
    sentences = [action.narration for action in example.actions]
    assert {"Scroll down", 'Click "Close"'} <= set(sentences)
    assert sentences[-2].startswith("Right-click") and sentences[-2].endswith("opening a context menu")
    assert 'Click "Find and Replace...", opening the "Find and Replace" dialog' in sentences
    assert 'Type "budget" into "Replace with"' in sentences
    assert all(
        a.keyframes.before_s < a.start_s <= a.end_s and a.start_s <= a.keyframes.after_s for a in example.actions
    )


def test_a_scaled_gif_at_10_fps(narrator):
    small = (
        (time, cv2.resize(rgb, (721, 451), interpolation=cv2.INTER_AREA)) for time, rgb in example_pictures(every=2)
    )
    labels = [{**label, **{key: label[key] * 0.751 for key in "xy" if label[key]}} for label in LABELS]
    assert score(narrator.narrate(encode(small, "gif", "gif", "gray")), labels).f1() > 0.7


def test_a_dense_screen_gives_points_in_its_own_pixels(narrator):
    label = next(label for label in LABELS if label.get("element") == "Find and Replace...")
    pictures = example_pictures(label["start_s"] - 1.2, label["end_s"] + 0.6, every=2)
    narration = narrator.narrate(encode((time, cv2.resize(rgb, None, fx=2.5, fy=2.5)) for time, rgb in pictures))
    action = narration.actions[-1]
    assert action.element == label["element"]
    assert (action.x, action.y) == pytest.approx((label["x"] * 2.5, label["y"] * 2.5), abs=12)


@pytest.mark.parametrize("times", [[0], [0, 11.4], np.arange(40) / 10], ids=["one frame", "two frames", "many"])
def test_a_still_video_has_no_actions(narrator, times):
    assert narrator.narrate(encode((time, form()) for time in times)).actions == []


@pytest.mark.parametrize(("codec", "options"), [("mpeg4", {}), ("libx264", {"b": "60k"}), ("libvpx", {"b": "100k"})])
def test_a_still_picture_that_its_codec_keeps_sharpening_has_no_actions(narrator, codec, options):
    picture, file = draw(SIGN_IN).resize((432, 768)), io.BytesIO()
    with av.open(file, "w", format="matroska") as output:
        stream = output.add_stream(codec, rate=10, options=options)
        stream.width, stream.height = picture.size
        for _ in range(40):
            output.mux(stream.encode(av.VideoFrame.from_image(picture)))
        output.mux(stream.encode())
    assert narrator.narrate(file).actions == []


def test_a_blinking_caret_and_a_wandering_pointer_are_no_actions(narrator):
    path = [(330 + 150 * np.sin(index / 9) ** 3, 200 + 40 * np.sin(index / 14)) for index in range(90)]
    pictures = ((index / 15, form("hello", caret=index // 8 % 2, pointer=at)) for index, at in enumerate(path))
    assert narrator.narrate(encode(pictures)).actions == []


def test_a_rotation_midway_is_a_warning_and_no_tap(narrator):
    file = io.BytesIO()
    with av.open(file, "w", format="webm") as output:
        stream = None
        for offset, picture in ((0, form()), (2000, np.rot90(form()))):
            with av.open(encode(((index / 10, picture) for index in range(20)), "webm", "libvpx")) as part:
                stream = stream or output.add_stream_from_template(part.streams.video[0])
                for packet in part.demux():
                    if packet.size:
                        packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                        output.mux(packet)
    narration = narrator.narrate(file)
    assert (narration.width, narration.height, narration.actions) == (720, 300, [])
    assert "rotates to 300x720 at 2.0 s" in narration.warnings[0].message


@pytest.mark.parametrize("size", [(16, 16), (17, 1001), (4000, 18)])
def test_extreme_shapes(narrator, size):
    narration = narrator.narrate(encode(marker(20, size), pix_fmt="yuv444p"))
    assert (narration.width, narration.height) == size


def test_typed_text_is_read(narrator):
    [action] = narrator.narrate(typing(letter_by_letter("green tea"))).actions
    assert action.narration == 'Type "green tea" into "Note"'


def test_each_checkpoint_resumes_to_the_same_result(narrator):
    # The first chunk ends at 60 s, in the middle of the actions.
    pictures = example_pictures(1, 11, every=2)
    file = encode(itertools.chain([(0, next(pictures)[1])], ((time + 56, rgb) for time, rgb in pictures)))
    saved = []
    whole = narrator.narrate(file, on_checkpoint=saved.append)
    assert len(saved) == 2
    assert whole.actions[0].start_s < 60 < whole.actions[-1].start_s
    for checkpoint in saved:
        again = []
        resumed = narrator.narrate(file, checkpoint=checkpoint, on_checkpoint=again.append)
        assert (resumed.actions, resumed.duration_s) == (whole.actions, whole.duration_s)
        assert len(again) < len(saved)
    for useless in (saved[1], saved[1][:200], b"junk"):
        assert narrator.narrate(encode([(0, form())]), checkpoint=useless).actions == []


def test_progress_rises_to_one_and_can_cancel(narrator):
    file, shares = typing(letter_by_letter("green tea")), []
    narrator.narrate(file, on_progress=shares.append)
    assert shares == sorted(shares)
    assert shares[0] < 0.2 < shares[-1] == 1

    def cancel(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        narrator.narrate(file, on_progress=cancel)


def test_threads_share_a_narrator(narrator, example):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(narrator.narrate, [io.BytesIO(EXAMPLE.read_bytes()) for _ in range(2)]))
    assert [result.actions for result in results] == [example.actions] * 2


def test_each_keyframe_has_a_box_around_its_point(example):
    with EXAMPLE.open("rb") as file:
        pictures = [
            cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR) for png in boxed_keyframes(file, example)
        ]
    for action, picture in zip(example.actions, pictures, strict=True):
        ys, xs = np.nonzero((picture == GREEN).all(axis=2))
        assert xs.min() <= action.x <= xs.max() < xs.min() + 100
        assert ys.min() <= action.y <= ys.max()
