import pytest

from models.actions.clips import Clip
from models.captioner.data import Example, balanced, pictures, wording
from models.captioner.scoring import fields_right
from screentell.recordings.keyframes import GREEN
from screentell.schema.narration import Keyframes
from tests.recordings.films import EXAMPLE

SAVE = {"type": "left_click", "start_s": 0, "end_s": 0.1, "element": "Save draft"}


def example(label, before_s=0, after_s=0, point=None):
    clip = Clip(EXAMPLE, "mousepad", EXAMPLE.parent)
    return Example(clip, label, Keyframes(before_s=before_s, after_s=after_s), point, wording(label))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"left_popup": True}, 'Click "Save draft", opening a menu'),
        ({"messages": [{"kind": "error", "text": "No title"}]}, 'Click "Save draft", showing the error "No title"'),
        ({"type": "type", "element": None, "field": "PIN", "masked": True}, 'Type hidden text into "PIN"'),
        ({"type": "scroll", "element": None, "direction": "up"}, "Scroll up"),
    ],
)
def test_a_label_is_worded_as_the_narrator_would_and_scores_full_marks(fields, words):
    assert wording(SAVE | fields) == words
    assert all(fields_right(words, SAVE | fields).values())


@pytest.mark.parametrize(
    ("sentence", "right"),
    [
        ("The type of action is clicking the Save Drafts button.", [True, True]),
        ('Right-click "Save draft"', [False, True]),
        ('Click "Save"', [True, False]),
        ("A form with a green box.", [False, False]),
    ],
)
def test_a_sentence_earns_the_type_and_the_element_that_it_names(sentence, right):
    assert list(fields_right(sentence, SAVE).values()) == right


def test_rare_types_are_not_crowded_out():
    examples = [example(SAVE)] * 50 + [example(SAVE | {"type": "drag"})] * 2
    assert [one.label["type"] for one in balanced(examples, 6)] == ["left_click"] * 4 + ["drag"] * 2


def test_the_pictures_are_the_boxed_keyframes_and_their_crops():
    [four] = pictures([example(SAVE, 4.5, 5.3, (130, 40))])
    assert [picture.shape[:2] for picture in four] == [(512, 960)] * 2 + [(256, 256)] * 2
    assert (four[0] == GREEN).all(axis=2).any()
    assert (four[2] != four[3]).mean() > 0.05  # a menu opened
