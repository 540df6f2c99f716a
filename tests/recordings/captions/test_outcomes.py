"""What each step is said to have led to."""

import pytest

from screentell.recordings import narrator as narrator_module
from screentell.recordings.captions.messages import pass_back_messages
from screentell.recordings.captions.sentences import with_messages
from screentell.recordings.checkpoint import Work
from screentell.schema.common import Message
from screentell.schema.narration import Action, Keyframes
from screentell.schema.renderings import render
from screentell.schema.text import MASK
from tests.recordings.shop import Session, product_form, product_list

REQUIRED, SAVED = "This field is required.", "The product was saved successfully."


@pytest.fixture(scope="module")
def story(browser, narrator):
    session = Session(browser, product_form())
    session.click("#save").wait(4).show(product_form(error=REQUIRED))
    session.click("#stock").show(product_form(error=REQUIRED, ticked=True))
    session.click("#cancel").show(product_form(error=REQUIRED, ticked=True, dialog=True))
    session.click("#keep").show(product_form(error=REQUIRED, ticked=True))
    session.click("#name").wait(0.5).type("Jug", error=REQUIRED, ticked=True)
    session.click("#save").show("", 2).show(product_list(SAVED), 2).show(product_list())
    video, log = session.files()
    return narrator.narrate(video, input_log=log)


def test_each_step_names_its_control_and_what_it_led_to(story):
    assert [action.narration for action in story.actions[:-1]] == [
        f'Click "Save", showing the error "{REQUIRED}"',
        'Tick "In stock"',
        'Click "Cancel", opening the "Discard changes?" dialog',
        'Click "Keep editing"',
        'Click "Name"',
        'Type "Jug" into "Name"',
    ]
    assert story.actions[1].state == "checked"


def test_a_message_belongs_to_its_step_after_a_slow_load_and_though_it_goes_again(story):
    told = [[(message.kind, message.text) for message in action.messages] for action in story.actions]
    assert told == [[("error", REQUIRED)], [], [], [], [], [], [("success", SAVED)]]
    assert story.actions[-1].narration.endswith(f'showing the message "{SAVED}"')


def test_each_step_has_its_screen(story):
    assert [action.screen for action in story.actions] == [
        *["Add product"] * 3,
        "Discard changes?",
        *["Add product"] * 3,
    ]
    assert 'The session began on "Add product" and ended on "Products".' in render(story, "markdown")


def test_a_toast_that_looks_like_a_control_is_told_but_not_what_a_field_is_filled_with(browser, narrator):
    toast = "<button style='position: fixed; right: 20px; top: 60px; background: #333'>3 products imported</button>"
    session = Session(browser, product_form())
    session.click("#save").show(product_form() + toast, 2).show(product_form())
    session.click("#cancel").show(product_form("My payment has failed."), 2)
    video, log = session.files()
    actions = narrator.narrate(video, input_log=log).actions
    assert [[message.text for message in action.messages] for action in actions] == [["3 products imported"], []]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p class=error>Kitchen goods only</p>", [("error", "Kitchen goods only")]),
        ("<div class=success>Shelf twelve it is</div>", [("success", "Shelf twelve it is")]),
        ("<div class=success>Ask for jo@kettles.net today</div>", [("success", f"Ask for {MASK} today")]),
        ("<p>Kitchen goods only</p>", []),
        ("<p style='color: green'>jo@till:~/shop$ ls</p>", []),
        ("<button style='background: #dc3545'>Discard</button>", []),
    ],
    ids=["red", "green", "an address", "plain", "a prompt", "a button"],
)
def test_a_phrase_that_comes_in_red_or_green_is_told_however_it_is_worded(browser, narrator, html, expected):
    page = product_form().replace("</main>", f"{html}</main>")
    video, log = Session(browser, product_form()).click("#save").wait(2).show(page).files()
    [action] = narrator.narrate(video, input_log=log).actions
    assert [(message.kind, message.text) for message in action.messages] == expected


@pytest.mark.parametrize(("masked", "logged"), [(False, False), (True, True), (True, False)])
def test_a_message_does_not_repeat_a_typed_secret(browser, narrator, masked, logged):
    form = {"label": "Password", "masked": masked}
    session = Session(browser, product_form(**form)).type("daffodil", **form)
    echo = "daffodil" if logged or not masked else '"daffodil"'
    session.click("#save").show(product_form(error=f"Sorry, {echo} is not allowed. Try again.", **form), 2)
    video, log = session.files()
    narration = narrator.narrate(video, input_log=log if logged else None)
    [message] = [message for action in narration.actions for message in action.messages]
    assert message.text.startswith("Sorry") and "•••" in message.text
    assert "daff" not in narration.model_dump_json()


def test_a_resumed_narration_still_knows_the_secret_and_no_checkpoint_holds_it(browser, narrator, monkeypatch):
    monkeypatch.setattr(narrator_module, "RUN", 1)
    form = {"label": "Password", "masked": True}
    session = Session(browser, product_form(**form)).type("daffodil", **form)
    session.click("#save").show(product_list("The account daffodil was saved.").replace("Products", "Hello daffodil"))
    video, log = session.click("#add").show(product_form()).files()
    saved = []
    whole = narrator.narrate(video, input_log=log, on_checkpoint=saved.append)
    assert whole.actions[-1].screen == "Hello •••"
    assert "daff" not in whole.model_dump_json() + "".join(Work.load(one).notes.model_dump_json() for one in saved)
    assert len(Work.load(saved[1]).notes.actions) == 1
    assert narrator.narrate(video, input_log=log, checkpoint=saved[1]).actions == whole.actions


def step(type, start_s, *texts, confidence=1, kind="error"):
    return Action(
        type=type,
        start_s=start_s,
        end_s=start_s,
        messages=[Message(kind=kind, text=text) for text in texts],
        narration="Step",
        confidence=confidence,
        keyframes=Keyframes(before_s=start_s, after_s=start_s),
    )


def test_a_scroll_or_a_withdrawn_action_passes_its_messages_back():
    actions = [step("left_click", 0), step("type", 1, "Late", confidence=0), step("scroll", 3, "Further down")]
    actions += [step("scroll", 5, "Late"), step("scroll", 60, "Far below")]
    pass_back_messages(actions)
    told = [[message.text for message in action.messages] for action in actions]
    assert told == [["Late", "Further down"], [], [], [], ["Far below"]]


def test_a_sentence_tells_each_message_once_and_only_a_few():
    assert with_messages(step("tap", 0, "A", "A", "B")) == 'Step, showing the error "A" and the error "B"'
    assert with_messages(step("tap", 0, *"ABCDE", kind="info")).endswith('the message "C" and 2 more')
