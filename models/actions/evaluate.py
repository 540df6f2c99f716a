"""Score the shipped narrator, beside its baselines, and print Markdown tables."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from models.actions import logs, messages, validation
from models.actions.baseline import rule_events, with_outer_keyframes
from models.actions.clips import Clip, own_clips, peoples_clips
from models.actions.predicted import Predicted
from models.actions.scoring import Record, Score
from models.collector.programs import Subject
from screentell.inference.networks.actions import ActionThresholds
from screentell.inference.runtime import Runtime
from screentell.recordings.actions.events import find_events
from screentell.recordings.actions.timeline import Timeline
from screentell.recordings.captions.captioner import Captioner
from screentell.recordings.captions.frames import shots, with_frames
from screentell.recordings.captions.screens import ScreenModels
from screentell.recordings.narrator import Narrator
from screentell.recordings.tracking.observer import steps
from screentell.recordings.video import Video

SHIPPED = "learned model"
TITLES: dict[Subject, str] = {"programs": "desktop programs", "browser": "browser sessions", "idle": "idle recordings"}


class Evaluator:
    def __init__(self, runtime: Runtime, baselines: bool) -> None:
        self._options, self._baselines = runtime.options, baselines
        self._screens = ScreenModels.load(runtime)
        self._narrator = Narrator(runtime, screens=self._screens)
        self._thresholds = runtime.model("actions").thresholds(ActionThresholds)

    def report(self, title: str, clips: list[Clip], narrations: Path) -> None:
        """Each clip's narration is also saved, to be read beside the video."""
        methods: dict[str, Score] = defaultdict(Score)
        groups: dict[str, Score] = defaultdict(Score)
        outcomes: dict[str, messages.MessageScore] = defaultdict(messages.MessageScore)
        with_mouse = []
        for clip in clips:
            with clip.video.open("rb") as file:
                work = self._narrator.find(file)
                narration = self._narrator.narrate(file, checkpoint=work.dump())
            (narrations / f"{clip.video.stem}.json").write_text(narration.model_dump_json(indent=1))
            if not clip.touch:
                with_mouse.append(Predicted(work.timeline.probs, work.timeline.track, clip.labels))
            found, size = json.loads(narration.model_dump_json())["actions"], (narration.width, narration.height)
            for score in (methods[SHIPPED], *(groups[name] for name in clip.groups)):
                score.add(found, clip.labels, size)
            for name in (SHIPPED, *clip.groups):
                outcomes[name].add(found, clip.labels, size)
            for method, found in self._run_baselines(clip, work.timeline).items() if self._baselines else ():
                methods[method].add(found, clip.labels, size)
                outcomes[method].add(found, clip.labels, size)
        print(f"\n### {title}\n\n| | Actions | F1 | Precision | Recall | Caption score | Element accuracy |")
        print("|---" * 7 + "|")
        for name, score in (methods | groups).items():
            figures = f"{score.f1():.2f} | {score.precision():.2f} | {score.recall():.2f} | {score.caption():.0f}"
            elements = f"{score.element_accuracy():.0%} of {len(score.elements)}"
            print(f"| {name} | {score.labelled.total()} | {figures} | {elements} |")
        score = methods[SHIPPED]
        written = score.written_elements
        for kind, count in score.labelled.most_common():
            figures = f"{score.f1(kind):.2f} | {score.precision(kind):.2f} | {score.recall(kind):.2f}"
            print(f"| {kind} | {count} | {figures} | {score.caption(kind):.0f} | |")
        print(
            f"\nElement accuracy with missed actions counted as wrong: {score.element_accuracy(True):.0%}.", flush=True
        )

        if len(written) < len(score.elements):
            print(f"Without icon-only buttons: {sum(written) / len(written):.0%} of {len(written)}.", flush=True)
        print(messages.table(outcomes))
        print(validation.reliability(with_mouse, self._thresholds))
        print(logs.report(with_mouse, self._thresholds), flush=True)

    def report_idle(self, title: str, clips: list[Clip], narrations: Path) -> None:
        results = [self._narrator.narrate(clip.video) for clip in clips]
        for clip, narration in zip(clips, results, strict=True):
            (narrations / f"{clip.video.stem}.json").write_text(narration.model_dump_json(indent=1))
        actions, seconds = sum(len(one.actions) for one in results), sum(one.duration_s for one in results)
        print(f"\n### {title}\n\n{actions} actions in {seconds / 60:.1f} minutes.", flush=True)

    def _run_baselines(self, clip: Clip, timeline: Timeline) -> dict[str, list[Record]]:
        with clip.video.open("rb") as file:
            track = timeline.track
            methods = {
                "first and last frame as keyframes": with_outer_keyframes(
                    find_events(timeline.probs, track, self._thresholds), len(track)
                ),
                "rule baseline": rule_events(track),
            }
            if any("messages" in label for label in clip.labels):
                methods["labelled actions"] = messages.labelled_events(clip.labels, len(track))
            records = {}
            for method, events in methods.items():
                with Video(file, self._options) as video:
                    captioner = Captioner(self._screens, self._thresholds, track)
                    framed = with_frames(shots(events, track), track, steps(video.frames()))
                    actions = [captioner.caption(shot, frames) for shot, frames in framed]
                records[method] = [action.model_dump(mode="json") for action in actions]
        return records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=["people", "test", "validation"], default=["people", "test"])
    parser.add_argument("--subjects", nargs="+", choices=list(TITLES), default=list(TITLES), help="of the collector's")
    parser.add_argument("--baselines", action=argparse.BooleanOptionalAction, default=True)
    args = parser.parse_args()
    evaluator = Evaluator(Runtime(), args.baselines)
    narrations = args.cache / "narrations"
    narrations.mkdir(parents=True, exist_ok=True)
    for name in args.sets:
        if name == "people":
            evaluator.report("Recordings made by people", peoples_clips(args.data, args.cache), narrations)
            continue
        for subject in args.subjects:
            title = f"The collector's {name} set: {TITLES[subject]}"
            if clips := own_clips(args.cache, name, subject):
                (evaluator.report_idle if subject == "idle" else evaluator.report)(title, clips, narrations)
            else:
                print(f"\n{title}: no clips found. They are made by `make record` and `make train-actions`.")


if __name__ == "__main__":
    main()
