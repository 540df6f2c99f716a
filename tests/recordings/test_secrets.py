"""What narrations and their keyframes withhold."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from screentell.cli.narrate import _save_keyframes
from screentell.recordings.captions.discretion import hide_repeats, hide_split_secrets, tellable
from screentell.recordings.captions.screens import KeyframeReader
from screentell.recordings.captions.targets import Name
from screentell.recordings.keyframes import boxed_keyframes
from screentell.schema.common import ModelInfo
from screentell.schema.narration import Action, Keyframes, Narration
from screentell.schema.options import Options
from screentell.settings import Settings
from tests.recordings.films import FONT, encode, form, letter_by_letter, typing, words_in


def action(time, text=None, x=158, y=94, type="type"):
    frames = Keyframes(before_s=time - 0.5, after_s=time + 0.5)
    return Action(
        type=type, start_s=time, end_s=time + 0.2, x=x, y=y, text=text, narration="", confidence=1, keyframes=frames
    )


def written(picture, *lines):
    image = Image.fromarray(picture)
    for text, x, y in lines:
        ImageDraw.Draw(image).text((x, y), text, "black", FONT)
    return np.array(image)


def narration_of(actions):
    model = ModelInfo(version="", provider="")
    return Narration(duration_s=9, width=720, height=300, actions=actions, warnings=[], model=model, timings_ms={})


def keyframes(pictures, *actions):
    """The words in each action's keyframe. Each picture shows for two seconds."""
    file = encode((2 * index, picture) for index, picture in enumerate([*pictures, pictures[-1]]))
    return [words_in(png) for png in boxed_keyframes(file, narration_of(actions))]


@pytest.mark.parametrize(
    ("values", "label"),
    [
        (["•" * count for count in range(1, 9)], "Note:"),
        (["•" * index + char for index, char in enumerate("hunterQZ")], "Note:"),
        (letter_by_letter("daffodil"), "Wachtwoord"),
        (letter_by_letter("Xk4$mPz9w"), "Note:"),
    ],
    ids=["masked", "last letter flashed", "password shown", "looks like one"],
)
def test_secrets_are_never_reported(narrator, values, label):
    [typed] = narrator.narrate(typing(values, label)).actions
    assert typed.text is None
    assert typed.narration.startswith("Type hidden text")


def test_a_label_above_the_field_counts(narrator):
    shown = [""] * 15 + [value for value in letter_by_letter("730519") for _ in range(2)] + ["730519"] * 15
    pictures = (written(form(value, ""), ("Einmalcode", 150, 56)) for value in shown)
    [typed] = narrator.narrate(encode((index / 12, picture) for index, picture in enumerate(pictures))).actions
    assert (typed.narration, typed.text) == ('Type hidden text into "Einmalcode"', None)


@pytest.mark.parametrize("pause", [0, 14], ids=["in one go", "with pauses"])
def test_card_numbers_are_withheld(narrator, pause):
    values = letter_by_letter("4929 8137 5562 7048")
    values = [value for value in values for _ in range(1 + pause * value.endswith(" "))]
    actions = narrator.narrate(typing(values)).actions
    assert {typed.type for typed in actions} == {"type"}
    assert not any(char.isdigit() for typed in actions for char in f"{typed.narration} {typed.text}")


@pytest.mark.parametrize(
    ("texts", "gap_s", "step", "is_hidden"),
    [
        (["4929", "8137", "5562", "7048"], 2, (80, 0), True),
        (["4929", "8137", "5562", "7048"], 60, (80, 0), False),
        (["2024", "1500", "3200", "42"], 2, (80, 0), False),
        (["4100", "3200", "1500", "2900"], 2, (0, 30), False),
    ],
)
def test_numbers_are_hidden_together_only_if_they_make_a_card(texts, gap_s, step, is_hidden):
    actions = [action(1 + gap_s * n, text, 100 + step[0] * n, 50 + step[1] * n) for n, text in enumerate(texts)]
    hide_split_secrets(actions)
    assert [typed.text for typed in actions] == ([None] * 4 if is_hidden else texts)


def test_a_secret_that_is_typed_again_elsewhere_stays_hidden():
    again = action(1, "daffodil").model_copy(update={"element": "Note", "narration": 'Type "daffodil" into "Note"'})
    hide_repeats(again, ["daffodil"])
    assert (again.text, again.narration) == (None, 'Type hidden text into "Note"')


def test_a_click_is_not_named_after_a_secret(screen_models):
    def told(text, label, in_field=False, shown=None):
        lines = KeyframeReader(screen_models).keyframe(form(shown or text, label), None).lines
        return tellable(Name(text), lines, 180, 94, in_field=in_field)

    assert told("daffodil", "Senha") is None
    assert told("Daffodil", "", in_field=True) is None
    assert told("8137", "Note:", shown="4929 8137 5562 7048") is None
    assert told("daffodil", "Flower") == Name("daffodil")


def test_hidden_typing_is_blanked_wherever_it_shows_later():
    moved = written(np.full((300, 720, 3), 255, np.uint8), ("Welcome back", 158, 86), ("You chose daffodil", 60, 220))
    # Dots at first, so that only the place tells what is shown later.
    masked = keyframes([form("•" * 8), form("daffodil")], action(1), action(3, x=600, type="left_click"))
    shown = keyframes([form("daffodil"), moved], action(1), action(3, x=600, type="left_click"))
    assert not any("daff" in words for words in masked + shown)
    assert "Note" in masked[1]
    assert "Welcome back" in shown[1]
    assert "You chose" in shown[1]


def test_secrets_that_the_screen_shows_are_blanked_and_told_typing_is_not():
    picture = written(form("green tea"), ("Paid with 4929 8137 5562 7048 today", 30, 150), ("Order 55-120377", 30, 250))
    [words] = keyframes([picture], action(1, "green tea", x=600))
    assert not {"4929", "8137", "5562", "7048"} & set(words.split())
    assert [kept for kept in ("green tea", "Paid with", "today", "55-120377") if kept not in words] == [], words


def test_a_stored_result_that_has_a_mask_for_its_text_is_blanked():
    [words] = keyframes([form("4929 8137 5562")], action(1, "•••"))
    assert "Account details" in words
    assert "5562" not in words


def test_the_command_saves_keyframes_under_its_raised_limits(tmp_path):
    video, late = tmp_path / "long.mp4", Options().max_recording_seconds + 60
    video.write_bytes(encode([(0, form()), (late, form("green tea"))]).read())
    _save_keyframes(
        video,
        narration_of([action(late, "green tea", x=600)]),
        [tmp_path / "1.png"],
        Settings(max_recording_seconds=2 * late),
    )
    assert "green tea" in words_in((tmp_path / "1.png").read_bytes())
