"""What `make benchmark` times: files made from the test apps' screens, which no model or threshold was fitted to."""

import itertools
import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image

from benchmarks.inputs import EXAMPLES
from models.labelling.dataset import Row, rows, split_of

# The paths of one call's files, by the name of the argument that takes each.
Files = dict[str, str]
SUMMARY, ALL_ELEMENTS, CHANGES, INDEX, NARRATION = "summary", "all elements", "changes", "index", "narration"

_DESKTOP = (1280, 800)
_LARGE_TREE_ROWS = 2500
_SECONDS_BETWEEN_SCREENS = 1.5
_VIDEO_NOISE = 48


@dataclass(frozen=True)
class Case:
    feature: str
    input: str
    calls: list[Files]


class Inputs:
    """Makes each file once, in `folder`: `count` small inputs of each kind, and a third as many large ones."""

    def __init__(self, data: Path, folder: Path, count: int) -> None:
        self._source, self._folder, self._count = data / "screens", folder, count
        folder.mkdir(parents=True, exist_ok=True)
        self._apps: dict[str, list[Row]] = defaultdict(list)
        for row in rows(self._source / "index.jsonl"):
            if split_of(row["app"]) == "test":
                self._apps[row["app"]].append(row)
        if not self._apps:
            raise SystemExit(f"{self._source} has no index.jsonl with screens of test apps. Set DATA.")
        # A screen of each app in turn.
        self._rows = [row for turn in itertools.zip_longest(*self._apps.values()) for row in turn if row]

    def cases(self) -> list[Case]:
        phones = self.phones(self._count)
        small, large = [{"screenshot": phone["screenshot"]} for phone in phones], self.desktops()
        return [
            Case(SUMMARY, "phone, with its tree", phones),
            Case(SUMMARY, f"tree of {2 * _LARGE_TREE_ROWS:,} nodes alone", [self._large_tree()] * len(large)),
            Case(SUMMARY, "phone", small),
            Case(SUMMARY, "large desktop", large),
            Case(ALL_ELEMENTS, "phone", small),
            Case(ALL_ELEMENTS, "large desktop", large),
            Case(CHANGES, "two phone screens", _pairs(small)),
            Case(CHANGES, "two large desktops", _pairs(large)[:1]),
            Case(INDEX, f"{self._count} screens", [self._album(self._count)]),
            Case(INDEX, f"{4 * self._count} screens", [self._album(4 * self._count)]),
            Case(NARRATION, "18 s, 960x600", [{"video": str(EXAMPLES / "recording.mp4")}]),
            Case(NARRATION, "18 s, 1920x1200", [self._large_recording()]),
        ]

    def phones(self, count: int) -> list[Files]:
        with_trees = [row for row in self._rows if row["platform"] == "android" and row["hierarchy"]]
        return [self._phone(row) | {"hierarchy": str(self._source / row["hierarchy"])} for row in with_trees[:count]]

    def desktops(self) -> list[Files]:
        """Each is four windows side by side, 2560x1600 in all."""
        windows = (row for row in self._rows if row["platform"] in ("desktop", "web"))
        paths = [self._folder / f"desktop-{number}.png" for number in range(max(1, self._count // 3))]
        for path in paths:
            four = list(itertools.islice(windows, 4))
            if not path.exists():
                desktop = Image.new("RGB", (2 * _DESKTOP[0], 2 * _DESKTOP[1]), "gray")
                for row, corner in zip(four, itertools.product((0, _DESKTOP[0]), (0, _DESKTOP[1])), strict=True):
                    desktop.paste(Image.open(self._source / row["image"]), corner)
                desktop.save(path)
        return [{"screenshot": str(path)} for path in paths]

    def as_stored(self, count: int) -> list[Files]:
        """Screens of every platform."""
        return [{"screenshot": str(self._source / row["image"])} for row in self._rows[:count]]

    def one_app(self) -> list[Files]:
        """Different screens of the phone app that has most."""
        screens = max((found for found in self._apps.values() if found[0]["platform"] == "android"), key=len)
        return [self._phone(row) for row in screens[: 2 * self._count]]

    def one_task(self, *, steady: bool) -> list[Files]:
        """The example recording, a frame for each step.

        Video compression changes still text a little, and a screenshot does not. With `steady`, a frame keeps the last
        one's pixels wherever nothing nearby has changed by more than that.
        """
        paths: list[Path] = []
        last = None
        with av.open(EXAMPLES / "recording.mp4") as recording:
            for frame in recording.decode(video=0):
                if frame.time >= len(paths) * _SECONDS_BETWEEN_SCREENS and len(paths) < 2 * self._count:
                    rgb = frame.to_ndarray(format="rgb24")
                    if steady and last is not None:
                        change = cv2.dilate(cv2.absdiff(rgb, last).max(2), np.ones((17, 17), np.uint8))
                        rgb = np.where(change[..., None] > _VIDEO_NOISE, rgb, last)
                    paths.append(self._folder / f"{'steady' if steady else 'frame'}-{len(paths)}.png")
                    Image.fromarray(last := rgb).save(paths[-1])
        return [{"screenshot": str(path)} for path in paths]

    def _phone(self, row: Row) -> Files:
        """The data's pictures are halved, but a phone sends a PNG that is 1080 wide."""
        if not (path := self._folder / f"{row['id']}.png").exists():
            image = Image.open(self._source / row["image"])
            image.resize((2 * image.width, 2 * image.height), Image.Resampling.NEAREST).save(path)
        return {"screenshot": str(path)}

    def _large_tree(self) -> Files:
        lines = (
            f'<node class="android.widget.LinearLayout" clickable="true" bounds="{bounds}">'
            f'<node class="android.widget.TextView" text="Invoice {row}" bounds="{bounds}"/></node>'
            for row in range(_LARGE_TREE_ROWS)
            for bounds in [f"[0,{40 * row}][1080,{40 * row + 40}]"]
        )
        window = f'class="android.widget.FrameLayout" bounds="[0,0][1080,{40 * _LARGE_TREE_ROWS}]"'
        (path := self._folder / "large.xml").write_text(
            f"<hierarchy><node {window}>{''.join(lines)}</node></hierarchy>"
        )
        return {"hierarchy": str(path)}

    def _album(self, count: int) -> Files:
        (folder := self._folder / f"album-{count}").mkdir(exist_ok=True)
        for files in self.as_stored(count):
            shutil.copyfile(files["screenshot"], folder / Path(files["screenshot"]).name)
        return {"folder": str(folder)}

    def _large_recording(self) -> Files:
        if not (path := self._folder / "large.mp4").exists():
            draft = path.with_suffix(".draft.mp4")
            with av.open(EXAMPLES / "recording.mp4") as small, av.open(draft, "w") as large:
                stream = large.add_stream("libx264", small.streams.video[0].average_rate, {"preset": "ultrafast"})
                stream.width, stream.height = 1920, 1200
                for frame in small.decode(video=0):
                    large.mux(stream.encode(frame.reformat(stream.width, stream.height)))
                large.mux(stream.encode())
            draft.rename(path)
        return {"video": str(path)}


def _pairs(screens: list[Files]) -> list[Files]:
    pairs = list(itertools.pairwise([*screens, screens[0]]))[::2]
    return [{"before_screenshot": before["screenshot"], **after} for before, after in pairs]


def contents(files: Files) -> dict[str, bytes]:
    return {name: Path(path).read_bytes() for name, path in files.items()}
