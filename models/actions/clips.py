"""Labelled clips, and their timelines, cached so that the detector sees each clip once."""

import argparse
import json
import random
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from models.collector.programs import PROGRAMS, Subject
from models.collector.variants import Treatment, render
from models.common import parallel
from models.common.cache import cached
from models.pointer.sprites import load_themes
from screentell.inference.networks.pointer import Detector
from screentell.recordings.actions.timeline import Timeline
from screentell.recordings.tracking.observer import observe
from screentell.recordings.video import Video
from screentell.schema.options import Options

Label = dict[str, Any]
VIDEOS = (".mp4", ".gif", ".webm", ".mkv", ".mov")
MOST_VARIANTS = 4


@dataclass(frozen=True)
class Clip:
    video: Path
    group: str  # the program or the platform
    cache: Path

    @property
    def labels(self) -> list[Label]:
        return list(json.loads(self.video.with_suffix(".actions.json").read_text()))

    @property
    def touch(self) -> bool:
        return any(program.touch for program in PROGRAMS if program.name == self.group)

    @property
    def groups(self) -> list[str]:
        """Its own, and for a browser session whether the pages were slow."""
        take = self.cache / "takes" / f"{self.video.stem.rpartition('-')[0]}.json"
        slow = json.loads(take.read_text()).get("slow") if take.exists() else None
        return [self.group] if slow is None else [self.group, "slow pages" if slow else "quick pages"]

    def timeline(self, detector: Detector) -> Timeline:
        """The clip's track and features, without probabilities."""
        key = f"{self.group}-{self.video.name}-{detector.version}"
        return cached(self.cache / "actions/timelines", key, partial(self._measure, detector))

    def _measure(self, detector: Detector) -> Timeline:
        timeline = Timeline()
        with self.video.open("rb") as file, Video(file, Options()) as video:
            list(timeline.read(observe(detector, video.frames()), detector.thresholds))
        return timeline


def own_clips(cache: Path, split: str, subject: Subject | None = None) -> list[Clip]:
    return [
        Clip(video, program.name, cache)
        for program in PROGRAMS
        if program.split == split and subject in (None, program.subject)
        for video in sorted((cache / "clips").glob(f"{program.name}-[0-9]*"))
        if video.suffix in VIDEOS and video.with_suffix(".actions.json").exists()
    ]


def peoples_clips(data: Path, cache: Path) -> list[Clip]:
    videos = sorted(path for path in (data / "recordings").glob("*/*") if path.suffix in VIDEOS)
    return [Clip(video, video.parent.name, cache) for video in videos]


def _treatment(take: dict[str, Any], variant: int, rng: random.Random) -> Treatment:
    """A program's first clip has the cursors that it really showed. The generated page has few, so it is restyled."""
    if "site" in take and not variant:
        return Treatment.of_browser(rng, restyled=take["split"] == "train" and rng.random() < 0.5)
    treatment = Treatment.drawn(rng, take["touch"], restyled=variant > 0 or take["program"] == "workbench")
    return replace(treatment, speed=None) if "site" in take else treatment  # a slow page's waits stay


def _variants(take: dict[str, Any]) -> int:
    """How many clips are made of it. A site's are large, and mostly saved as they are."""
    if take["split"] == "test":
        return 1
    return (1 if "site" in take else 2) + (take["split"] == "train") + take["touch"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Render each take as clips, and observe them.")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--programs", nargs="*", help="only these")
    args = parser.parse_args()
    themes, detector = load_themes(args.data / "pointers/sprites"), Detector(parallel.runtime())
    folder = args.cache / "clips"
    folder.mkdir(parents=True, exist_ok=True)

    def make(job: tuple[int, Path]) -> None:
        variant, source = job
        take = json.loads(source.read_text())
        if variant >= _variants(take) or (args.programs and take["program"] not in args.programs):
            return
        target = folder / f"{source.stem}-{variant}"
        video = next((path for path in map(target.with_suffix, VIDEOS) if path.exists()), None)
        if video is None or not target.with_suffix(".actions.json").exists():
            rng = random.Random(target.name)
            video = render(source, target, _treatment(take, variant, rng), themes, rng)
        if take["split"] != "test":  # evaluation narrates those whole
            Clip(video, take["program"], args.cache).timeline(detector)

    parallel.each(make, product(range(MOST_VARIANTS), sorted((args.cache / "takes").glob("*.json"))), "rendering")


if __name__ == "__main__":
    main()
