"""Record every program's takes into the cache, several displays at once. Finished takes are kept."""

import argparse
import json
import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import cv2
import Xlib.threaded  # noqa: F401  (makes a connection safe to share between threads)

from models.collector.capture import Capture
from models.collector.desktop import Desktop
from models.collector.finders import Accessibility, Browser
from models.collector.hand import Finger, Hand
from models.collector.programs import PROGRAMS, Program, chosen
from models.collector.user import PhoneUser, User
from models.collector.web.user import Watcher, WebUser
from models.collector.web.window import Window, install_sites, serving_site

SIZES = [(800, 600), (960, 600), (1024, 640), (1024, 768), (1152, 648), (1280, 720)]
WINDOW_SIZES = [(1024, 700), (1100, 720), (1152, 720), (1280, 720), (1280, 800), (1600, 900)]
PHONE_SIZES = [(360, 720), (376, 668), (392, 800)]


@contextmanager
def started(
    program: Program, path: Path, rng: random.Random, size: tuple[int, int] | None = None
) -> Iterator[tuple[Desktop, Browser | Accessibility, dict[str, object]]]:
    """The program, ready for the take at `path`, and for a browser which site it shows."""
    with ExitStack() as stack:
        desktop = stack.enter_context(Desktop(program, size or rng.choice(_sizes(program)), rng))
        finder: Browser | Accessibility
        site: dict[str, object] = {}
        if program.sites:
            pair, slow = divmod(int(path.name.rpartition("-")[2]), 2)
            name = program.sites[pair % len(program.sites)]
            address = stack.enter_context(serving_site(path.parents[1], name, rng))
            finder, site = Window(desktop, address, bool(slow), rng), {"site": name, "slow": bool(slow)}
        else:
            finder = Browser(desktop) if program.toolkit == "chromium" else Accessibility(desktop)
        deadline = time.monotonic() + 90
        while len(finder.find("button")) < 2:
            if time.monotonic() > deadline:
                raise EOFError("The program did not start.")
            time.sleep(1)
        time.sleep(2)
        yield desktop, finder, site


def record(program: Program, path: Path, script: Callable[[User], None], size: tuple[int, int] | None = None) -> int:
    """Write `path`.mkv and `path`.json, seeded by the name. Returns the number of actions."""
    cv2.setNumThreads(1)
    rng = random.Random(path.name)
    with started(program, path, rng, size) as (desktop, finder, site):
        capture = Capture(desktop, path.with_suffix(".mkv"))
        user = _user(desktop, finder, capture.now, rng)
        capture.start()
        time.sleep(0.6)
        with suppress(EOFError, BrokenPipeError):  # a crash only ends the take early
            script(user)
        time.sleep(1)
        capture.finish()
        take = {
            "program": program.name,
            "split": program.split,
            "touch": program.touch,
            "size": desktop.size,
            "duration_s": capture.now(),
            "actions": user.actions,
            "track": user.hand.track,
            "inputs": user.hand.inputs,
            "changes": capture.changes,
            "cursors": capture.cursors,
            "cursor_changes": capture.cursor_changes,
            **site,
        }
    path.with_suffix(".json").write_text(json.dumps(take))
    return len(user.actions)


def _sizes(program: Program) -> list[tuple[int, int]]:
    if program.sites:
        return WINDOW_SIZES
    return PHONE_SIZES if program.touch else SIZES[3:] if program.large else SIZES


def _user(desktop: Desktop, finder: Browser | Accessibility, clock: Callable[[], float], rng: random.Random) -> User:
    if isinstance(finder, Window):
        return (Watcher if desktop.program.idle else WebUser)(Hand(desktop, clock, rng), finder, clock, rng)
    if desktop.program.touch and isinstance(finder, Browser):
        return PhoneUser(Finger(desktop, clock, rng, finder), finder.find, clock, rng)
    return User(Hand(desktop, clock, rng), finder.find, clock, rng)


def explore(seconds: float, user: User) -> None:
    while user.clock() < seconds and user.blind_turns < 5:
        user.take_turn()
    if isinstance(user, WebUser):
        user.look_around()  # for the last action's messages


def _record_take(folder: Path, seconds: float, take: tuple[Program, int]) -> None:
    program, number = take
    path = folder / f"{program.name}-{number}"
    if not path.with_suffix(".json").exists():
        try:
            print(f"{path.name}: {record(program, path, partial(explore, seconds))} actions", flush=True)
        except (EOFError, BrokenPipeError) as error:
            print(f"{path.name}: {error}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--displays", type=int, default=5, help="how many to record at once")
    parser.add_argument("--seconds", type=float, default=60, help="the length of a take")
    parser.add_argument("--programs", nargs="*", default=[], metavar="NAME[=TAKES]", help="only these")
    parser.add_argument("--takes", type=int, help="at most this many of each")
    args = parser.parse_args()
    folder = args.cache.resolve() / "takes"
    folder.mkdir(parents=True, exist_ok=True)
    programs = chosen(args.programs) or PROGRAMS
    if any(program.sites for program in programs):
        install_sites(args.cache)
    takes = [(program, number) for program in programs for number in range(program.takes)[: args.takes]]
    # Interleaved, so that a run that is cut short still has some of everything.
    takes.sort(key=lambda take: (take[1] + 0.5) / take[0].takes)
    with ProcessPoolExecutor(args.displays) as pool:
        list(pool.map(partial(_record_take, folder, args.seconds), takes))


if __name__ == "__main__":
    main()
