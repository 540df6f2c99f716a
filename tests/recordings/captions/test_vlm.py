"""The remote captioner against a local HTTP server that misbehaves on cue. tests/models has a real model behind it."""

import base64

import cv2
import numpy as np
import pytest

from screentell.inference.runtime import Runtime
from screentell.recordings.narrator import Narrator
from screentell.remote import chat
from screentell.schema.options import Options
from tests.recordings.films import encode, form, letter_by_letter, typing, words_in
from tests.remote.endpoint import STALL, completion, endpoint


@pytest.fixture(scope="module")
def remote():
    with endpoint() as server:
        options = Options(captioner_url=server.url, captioner_api_key="key", captioner_timeout_s=0.7)
        yield server, Narrator(Runtime(options))


@pytest.fixture
def narrate(remote, monkeypatch):
    monkeypatch.setattr(chat, "FIRST_BACKOFF_S", 0.01)
    server, narrator = remote

    def run(*replies, text="green tea"):
        server.replies, server.requests = replies, []
        return narrator.narrate(typing(letter_by_letter(text))), server.requests

    return run


def test_sends_the_papers_four_images(narrate):
    narration, [(path, headers, body)] = narrate(completion("Type a note\nabout 4929 8137 5562 7048."))
    assert (narration.actions[0].narration, narration.actions[0].text) == ("Type a note about •••.", "green tea")
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", "Bearer key")
    data = [base64.b64decode(part["image_url"]["url"].split(",")[1]) for part in body["messages"][0]["content"][:4]]
    images = [cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR) for png in data]
    assert [image.shape[:2] for image in images] == [(512, 960)] * 2 + [(256, 256)] * 2
    assert [(image == (0, 255, 0)).all(axis=2).any() for image in images] == [True, True, False, False]


def test_retries_after_a_timeout_and_an_overload(narrate):
    narration, requests = narrate(STALL, (429, ""), completion("Type a note."))
    assert (narration.actions[0].narration, narration.warnings, len(requests)) == ("Type a note.", [], 3)


@pytest.mark.parametrize(
    ("reply", "tries"),
    [((500, "secret"), 3), ((401, "secret"), 1), ((307, ""), 1), ((200, "secret"), 1), (completion(None), 1)],
)
def test_a_failure_gives_the_grounded_caption_and_a_warning(narrate, reply, tries):
    narration, requests = narrate(reply)
    assert narration.actions[0].narration.startswith('Type "green tea"')
    assert [warning.code for warning in narration.warnings] == ["captioner_failed"]
    assert "secret" not in narration.warnings[0].message
    assert len(requests) == tries


def test_masked_typing_is_not_sent(narrate):
    narration, requests = narrate(completion("Type hunter2."), text="•" * 8)
    assert narration.actions[0].narration.startswith("Type hidden text")
    assert requests == []


def test_what_is_sent_later_shows_no_secret(remote):
    server, narrator = remote
    server.replies, server.requests = [completion("Type a note.")], []
    # Two fields, one over the other: a shown password, and after a rest a note.
    shown = [("", "")] * 15 + [(start, "") for start in letter_by_letter("daffodil") for _ in range(2)]
    shown += [("daffodil", "")] * 50 + [
        ("daffodil", start) for start in letter_by_letter("green tea") for _ in range(2)
    ]
    pictures = (
        np.vstack([form(secret, "Passwort", caret=not note, pointer=None)[:200], form(note, caret=bool(note))])
        for secret, note in [*shown, *shown[-1:] * 15]
    )
    narration = narrator.narrate(encode((index / 12, picture) for index, picture in enumerate(pictures)))
    assert [action.narration for action in narration.actions] == ['Type hidden text into "Passwort"', "Type a note."]
    [(_, _, body)] = server.requests
    sent = [base64.b64decode(part["image_url"]["url"].split(",")[1]) for part in body["messages"][0]["content"][:2]]
    assert ["Passwort" in words_in(png) and "daff" not in words_in(png) for png in sent] == [True, True]
