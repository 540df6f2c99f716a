"""An accepted narration ends exactly once, whatever happens to the processes."""

import signal
import sys
from pathlib import Path

from tests.inputs import long_recording, still_recording
from tests.stack import ended, job, submit, wait_for

FAULTY = (sys.executable, Path(__file__).with_name("faulty.py"))


def marked(mark, width=320):
    """A recording with a mark for faulty.py, in a box that decoders skip."""
    note = f"MARK:{mark}".encode()
    return still_recording(width) + (8 + len(note)).to_bytes(4) + b"free" + note


def lines(workers, message, job_id):
    return [line for worker in workers for line in worker.events(message) if line["job"].startswith(job_id)]


def test_a_job_outlives_its_gateway_redis_and_worker(stack):
    stack.settings["lease_s"] = 2
    gateway = stack.gateway()
    job_id = submit(gateway, marked("slow", width=200))
    gateway.kill()
    stack.redis_server.kill()
    stack.start_redis()
    gateway.start()
    worker = stack.worker("recordings", FAULTY)
    wait_for(lambda: lines([worker], "narration started", job_id))
    worker.kill()
    worker.start()
    assert ended(gateway.ready("/healthz"), job_id)["result"]["width"] == 200
    assert [line["try"] for line in lines([worker], "narration started", job_id)] == [1, 2]

    # A worker that stalls loses its job, and on waking does not end it a second time.
    job_id = submit(gateway, marked("slow"))
    wait_for(lambda: lines([worker], "narration started", job_id))
    worker.popen.send_signal(signal.SIGSTOP)
    successor = stack.worker("recordings")
    result = ended(gateway, job_id)
    worker.popen.send_signal(signal.SIGCONT)
    wait_for(lambda: worker.metric("screentell_worker_jobs_total", outcome="abandoned"))
    assert job(gateway, job_id) == result
    assert len(lines([worker, successor], "narration ended", job_id)) == 1


def test_a_recording_that_crashes_workers_fails_and_takes_no_other_with_it(stack):
    stack.settings |= {"lease_s": 2, "max_tries": 2}
    gateway = stack.gateway()
    jobs = before, poison, after = [submit(gateway, marked(mark)) for mark in ("slow", "crash", "slow")]
    worker, deaths = stack.worker("recordings", FAULTY), 0

    def all_ended():
        return all(job(gateway, job_id)["status"] in ("succeeded", "failed") for job_id in jobs)

    while wait_for(lambda: not worker.alive or all_ended()) and not worker.alive:
        deaths += 1
        worker.start()
    assert (deaths, job(gateway, poison)["error"]["code"]) == (2, "worker_crashed")
    assert [job(gateway, job_id)["status"] for job_id in (before, after)] == ["succeeded"] * 2


def test_a_long_recording_gives_way_and_resumes_without_using_a_try(stack):
    stack.settings |= {"max_tries": 1, "recordings_per_worker": 1, "time_slice_s": 0.1}
    gateway = stack.gateway()
    long, short = submit(gateway, long_recording(3000)), submit(gateway, still_recording())
    worker = stack.worker("recordings")
    assert ended(gateway, short)["status"] == "succeeded"
    wait_for(lambda: len(lines([worker], "narration started", long)) == 2)

    assert worker.stop() == 0
    progress = job(gateway, long)["progress"]
    assert (job(gateway, long)["status"], progress > 0) == ("queued", True)
    worker.start()
    wait_for(lambda: job(gateway, long)["progress"] > progress)
    starts = [(line["try"], line["resumed"]) for line in lines([worker], "narration started", long)]
    assert starts == [(1, False), (1, True), (1, True)]
