"""The real worker, except that marked inputs break it as a bug in a decoder would."""

import os
import signal
import sys
import time

from screentell.cli import main


def misbehave(mark):
    if mark == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if mark == "hang":
        time.sleep(3600)
    if mark == "raise":
        raise RuntimeError("SECRET from the screen")
    if mark == "slow":
        time.sleep(2)


if "screens" in sys.argv:
    from screentell.summaries.summarizer import Summarizer

    summarize_batch = Summarizer.summarize_batch

    def faulty_batch(self, requests, **options):
        for request in requests:
            misbehave(request.app_name)
        return summarize_batch(self, requests, **options)

    Summarizer.summarize_batch = faulty_batch
else:
    from screentell.recordings.narrator import Narrator

    narrate = Narrator.narrate

    def faulty_narrate(self, file, **options):
        misbehave(file.read().rpartition(b"MARK:")[2][:8].decode("latin-1"))
        file.seek(0)
        return narrate(self, file, **options)

    Narrator.narrate = faulty_narrate

if __name__ == "__main__":
    main()
