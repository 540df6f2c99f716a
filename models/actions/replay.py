"""Record a short take of each desktop test program, and see whether its replay script ends on the same screen."""

import argparse
import json
import os
import random
import subprocess
import time
from functools import partial
from pathlib import Path

import av
import numpy as np

from models.collector.programs import PROGRAMS, Program
from models.collector.record import explore, record, started
from models.collector.variants import Treatment, render
from models.gallery.apps.capture import install_apps
from screentell.recordings.narrator import Narrator
from screentell.schema import renderings
from screentell.schema.narration import ActionType, Narration
from screentell.schema.text import MASK
from screentell.vision.images import Image

SECONDS = 30
CHANGED = 60  # levels; the film's codec stays well below it


def _replayed(program: Program, take: Path, narration: Narration, python: Path) -> Image:
    """The screen at the end of the script. What the script asks for is answered from the take's labels."""
    script, authority = take.with_suffix(".py"), take.with_suffix(".xauthority")
    script.write_text(renderings.render(narration, "pyautogui"))
    authority.touch()  # PyAutoGUI's Xlib needs one, however empty
    typed = [label for label in json.loads(take.with_suffix(".json").read_text())["actions"] if label["type"] == "type"]
    answers = [
        min(typed, key=lambda label: abs(label["start_s"] - action.start_s))["text"] or ""
        if action.type == ActionType.TYPE and typed
        else ""
        for action in narration.actions
        if (action.type == ActionType.TYPE and (not action.text or MASK in action.text))
        or (action.type == ActionType.KEY and not action.key)
    ]
    with started(program, take, random.Random(take.name)) as (desktop, _, _):
        environment = os.environ | {"DISPLAY": desktop.name, "XAUTHORITY": str(authority)}
        # In a session of its own it has no terminal, so it reads the answers from its input.
        subprocess.run(
            [python, script],
            input="\n".join([*answers, ""]).encode(),
            env=environment,
            capture_output=True,
            start_new_session=True,
            check=True,
        )
        time.sleep(2)
        return np.array(desktop.screen()[..., 2::-1])


def _last_frame(film: Path) -> Image:
    with av.open(str(film)) as container:
        *_, frame = container.decode(video=0)
        return np.asarray(frame.to_ndarray(format="rgb24"), np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    folder = parser.parse_args().cache.resolve() / "replay"
    python = install_apps(folder / "venv", Path(__file__).with_name("replay-requirements.txt"))
    narrator = Narrator()
    print("\n| Program | Script from | Steps | Pixels that differ at the end |\n" + "|---" * 4 + "|")
    for program in (one for one in PROGRAMS if one.split == "test" and one.subject == "programs"):
        take = folder / f"{program.name}-replay"
        if not take.with_suffix(".json").exists():
            record(program, take, partial(explore, SECONDS))
        video = render(take, folder / program.name, Treatment(), {}, random.Random(0))
        log = "\n".join(map(json.dumps, json.loads(take.with_suffix(".json").read_text())["inputs"])).encode()
        wanted = _last_frame(take.with_suffix(".mkv")).astype(int)
        for source, input_log in (("video and input log", log), ("video alone", None)):
            narration = narrator.narrate(video, input_log=input_log)
            differs = np.abs(wanted - _replayed(program, take, narration, python)).mean(axis=2) > CHANGED
            print(f"| {program.name} | {source} | {len(narration.actions)} | {differs.mean():.2%} |", flush=True)


if __name__ == "__main__":
    main()
