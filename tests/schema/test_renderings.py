import ast
import json

import pytest
from markdown_it import MarkdownIt

from screentell.schema.common import ModelInfo, Notice
from screentell.schema.narration import Action, Keyframes, Narration
from screentell.schema.renderings import render

HOSTILE = 'Click "<b>x</b> --> ![a](http://example.invalid) *b* `c` &amp;\n\n# d\x1b[2J\u202e"'


def narration(*steps, warnings=()):
    actions = [
        Action(
            type="left_click",
            start_s=time,
            end_s=time + 0.1,
            narration=text,
            confidence=1,
            keyframes=Keyframes(before_s=time, after_s=time),
        )
        for time, text in steps
    ]
    model = ModelInfo(version="1", provider="CPU")
    return Narration(duration_s=4000, width=9, height=9, actions=actions, warnings=warnings, model=model, timings_ms={})


def test_text_has_a_line_per_action_and_warning():
    story = narration((59.97, "Scroll up"), (3601, "Press a key"), warnings=[Notice(code="x", message="Cut off.")])
    assert render(story, "text") == "1:00.0  Scroll up\n1:00:01.0  Press a key\nWarning: Cut off.\n"


def test_cues_stay_up_until_the_next_one():
    assert render(narration((1, "One"), (2, "Two")), "vtt").split("\n\n") == [
        "WEBVTT",
        "1\n00:00:01.000 --> 00:00:02.000\nOne",
        "2\n00:00:02.000 --> 00:00:04.500\nTwo\n",
    ]


def test_screen_text_cannot_add_cues_or_tags():
    cue = render(narration((1, HOSTILE)), "vtt").split("\n\n", 1)[1]
    assert (cue.count("-->"), cue.count("<"), cue.count("\n")) == (1, 0, 3)


@pytest.mark.parametrize("text", [HOSTILE, "- item", "1. item", "# title"])
def test_screen_text_stays_text_in_markdown(text):
    tokens = MarkdownIt().parse(render(narration((1, text)), "markdown", ["step 1.png"]))
    _, step, picture = (token.children for token in tokens if token.type == "inline")
    assert [child.type for child in step] == ["text"]
    assert step[0].content.startswith(text.split("\n")[0])
    assert picture[0].attrs["src"] == "step%201.png"


def on_screens(*titles, last=None):
    story = narration(*((index, "Step") for index in range(len(titles))))
    for action, title in zip(story.actions, titles, strict=True):
        action.screen = title
    story.last_screen = last
    return render(story, "markdown")


def test_markdown_groups_steps_by_screen_and_says_where_they_began_and_ended():
    assert on_screens("Log in", "Log in", None, "Log in", last="Orders").split("\n\n") == [
        *("# Steps", 'The session began on "Log in" and ended on "Orders".'),
        *("## Log in", "1. Step (0:00.0)", "2. Step (0:01.0)"),
        *("## Untitled screen", "3. Step (0:02.0)", "## Log in", "4. Step (0:03.0)\n"),
    ]
    assert on_screens(None, last="Orders") == '# Steps\n\nThe session ended on "Orders".\n\n1. Step (0:00.0)\n'
    assert on_screens(None) == "# Steps\n\n1. Step (0:00.0)\n"


@pytest.mark.parametrize("title", [HOSTILE, "1. item #", "[a]: b"])
def test_a_title_stays_text_in_markdown(title):
    tokens = MarkdownIt().parse(on_screens(title, last=title))
    _, course, heading, _ = (token.children for token in tokens if token.type == "inline")
    assert [child.type for child in course + heading] == ["text", "text"]
    assert heading[0].content.startswith(title.split("\n")[0])


@pytest.mark.parametrize("format", ["text", "vtt", "markdown"])
def test_control_characters_are_dropped(format):
    assert not {"\x1b", "\u202e"} & set(render(narration((1, HOSTILE)), format))


def test_json_keeps_the_text_exactly():
    assert json.loads(render(narration((1, HOSTILE)), "json"))["actions"][0]["narration"] == HOSTILE


def test_no_actions_is_said():
    assert render(narration(), "text") == "No actions.\n"


def script_of(*fields):
    """The statements of a replay script from its first question on, with each action's fields replaced."""
    story = narration(*((index, "Step") for index in range(len(fields))))
    story.actions = [Action(**action.model_dump() | own) for action, own in zip(story.actions, fields, strict=True)]
    body = ast.parse(render(story, "pyautogui").encode("ascii")).body
    last_definition = max(index for index, node in enumerate(body) if isinstance(node, ast.FunctionDef))
    return body[last_definition + 1 :]


@pytest.mark.parametrize("text", [HOSTILE, "'); import os; ('", '"""\\', "{x}\r\u2028é\0"])
def test_screen_text_in_a_script_is_only_ever_a_string(text):
    def with_words(words):
        return script_of({"type": "type", "text": words, "narration": words}, {"type": "type", "narration": words})

    def shape(statements):
        return [type(node) for statement in statements for node in ast.walk(statement)]

    assert shape(with_words(text)) == shape(with_words("plain"))
    assert f"write({text!r})" in map(ast.unparse, with_words(text))


def test_a_script_asks_first_for_what_was_withheld_and_then_does_each_step():
    statements = script_of(
        {"type": "double_click", "x": 1, "y": 2},
        {"type": "type", "text": "login •••"},
        {"type": "key", "key": "ctrl++", "count": 2},
        {"type": "scroll", "direction": "down", "count": 3},
        {"type": "drag", "x": 1, "y": 2, "x2": 3, "y2": 4, "key": "shift"},
    )
    question, _, _, *steps = map(ast.unparse, statements)
    assert question.startswith("answer_2 = getpass(")
    assert [" ".join(line.split()) for line in steps if not line.startswith("step(")] == [
        "pyautogui.moveTo(*at(1, 2), 0.2)",
        "pyautogui.click(clicks=2, interval=0.08)",
        "write(answer_2)",
        "for _ in range(2): pyautogui.hotkey(*keys('ctrl', '+'))",
        "pyautogui.scroll(-3 * NOTCH)",
        "with pyautogui.hold(keys('shift')): pyautogui.moveTo(*at(1, 2), 0.2) "
        "pyautogui.dragTo(*at(3, 4), 0.3, button='left')",
    ]
