"""A recording with its input log, over each transport."""

import asyncio

import grpc
import pytest

from screentell.client import AsyncClient, Client
from screentell.schema.input_log import MAX_BYTES
from screentell.v1 import screen_service_pb2 as pb
from screentell.v1.screen_service_pb2_grpc import ScreenServiceStub
from tests.recordings.films import input_log, keystrokes, letter_by_letter, typing
from tests.recordings.shop import Session, product_form
from tests.stack import ended, run, wait_for

VIDEO = typing(letter_by_letter("•" * 10)).getvalue()
LOG = input_log(*keystrokes([*"zebra quil", "ctrl+s"], 5000))
TOLD = [("type", None, None), ("key", None, "ctrl+s")]


def told(narration):
    return [(action.type, action.text or None, action.key or None) for action in narration.actions]


def post(server, key, **fields):
    return server.http.post("/v1/narrations", files=fields, headers={"Idempotency-Key": key}).json()


def test_the_log_goes_with_the_recording_and_is_never_repeated(served):
    job_id = post(served, "logged", video=VIDEO, input_log=LOG)["id"]
    assert [action["key"] for action in ended(served, job_id)["result"]["actions"]] == [None, "ctrl+s"]
    wait_for(
        lambda: [name.split("/")[0] for name in served.stack.stored() if job_id in name] == ["outcomes", "records"]
    )
    script = served.http.get(f"/v1/narrations/{job_id}?format=pyautogui")
    assert script.headers["Content-Type"] == "text/x-python; charset=utf-8"
    assert "getpass('1. Type hidden text" in script.text
    assert "zebra" not in served.log() + script.text

    assert post(served, "logged", input_log=LOG, video=VIDEO)["id"] == job_id
    assert post(served, "logged", video=VIDEO, input_log=LOG * 2)["code"] == "idempotency_conflict"


@pytest.mark.parametrize(
    ("log", "code"),
    [(LOG + b"zebra", "invalid_input_log"), (b" " * (MAX_BYTES + 1), "too_large")],
    ids=["damaged", "large"],
)
def test_a_bad_log_is_refused_at_upload_and_nothing_is_kept(served, log, code):
    before = set(served.stack.stored())
    refusal = post(served, code, video=VIDEO, input_log=log)
    assert refusal["code"] == code
    assert "zebra" not in refusal["detail"] + served.log()
    assert set(served.stack.stored()) <= before


def test_grpc(served):
    parts = [{"input_log": LOG[:9]}, {"chunk": VIDEO[:900]}, {"input_log": LOG[9:99]}]
    parts.append({"chunk": VIDEO[900:], "input_log": LOG[99:]})
    with grpc.insecure_channel(served.grpc_address) as channel:
        stub = ScreenServiceStub(channel)
        job_id = stub.CreateNarration(pb.CreateNarrationRequest(**part) for part in parts).id
        assert told(list(stub.WatchNarration(pb.WatchNarrationRequest(id=job_id)))[-1].result) == TOLD
        assert "pyautogui.hotkey" in stub.GetNarration(pb.GetNarrationRequest(id=job_id, format="pyautogui")).rendering


def test_the_clients_and_the_command(served, tmp_path):
    video, log = tmp_path / "a.mp4", tmp_path / "a.jsonl"
    video.write_bytes(VIDEO)
    log.write_bytes(LOG)

    async def narrate():
        async with AsyncClient(served.url) as client:
            return await client.narrate(VIDEO, input_log=LOG)

    with Client(served.url) as client:
        assert told(client.narrate(video, input_log=log)) == told(asyncio.run(narrate())) == TOLD
    assert "Press Ctrl+S" in run("narrate", video, "--input-log", log, "--url", served.url).stdout


def test_each_transport_gives_a_steps_screen_and_messages(served, browser):
    session = Session(browser, product_form()).click("#save").show(product_form(error="This field is required."))
    video, log = session.files()
    job_id = post(served, "messages", video=video.getvalue(), input_log=log)["id"]
    ended(served, job_id)
    with Client(served.url) as client, grpc.insecure_channel(served.grpc_address) as channel:
        over_grpc = ScreenServiceStub(channel).GetNarration(pb.GetNarrationRequest(id=job_id)).result
        for narration in (over_grpc, client.narrate(video.getvalue(), input_log=log)):
            [action] = narration.actions
            assert (action.screen, narration.last_screen) == ("Add product", "Add product")
            assert [(one.kind, one.text) for one in action.messages] == [("error", "This field is required.")]
