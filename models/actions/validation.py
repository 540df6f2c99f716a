"""Judges the decoding on validation clips: calibrates its confidence, and tries it without each of its rules."""

import argparse
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from models.actions import logs
from models.actions.clips import own_clips
from models.actions.predicted import Predicted
from models.actions.scoring import Score, outcomes
from screentell.inference.networks.actions import ActionThresholds, TemporalModel, logit
from screentell.inference.networks.pointer import Detector
from screentell.inference.runtime import Runtime
from screentell.recordings.actions import events, features, spans

# Each rule, and what stands in its place when it is left out.
RULES: dict[str, tuple[Any, str, Any]] = {
    "a run of clicks is cut at each press": (spans, "_split_clicks", lambda _, first, last, __: [(first, last)]),
    "typing goes on over a pause": (spans, "LONGEST_TYPING_PAUSE", 0),
    "a click changes more than a caret": (events, "_leaves_trace", lambda _: True),
    "a touch dot that stood still is an icon": (events, "_stood_there", lambda *_: False),
}
BANDS = [0, 0.65, 0.9, 1.01]
# Short logs are the hard ones to align, so clips are cut to one to four times this length.
EXCERPT_S = 6


def scored(clips: list[Predicted], thresholds: ActionThresholds) -> Score:
    score = Score()
    for clip in clips:
        score.add(clip.found(thresholds), clip.labels, clip.size)
    return score


def _judged(clips: list[Predicted], thresholds: ActionThresholds) -> Any:
    """The confidence of every candidate, however unlikely, and whether it was right."""
    lenient = thresholds.model_copy(update={"likely": 0})
    return np.array([row for clip in clips for row in outcomes(clip.found(lenient), clip.labels, clip.size)]).T


def calibrated(clips: list[Predicted], thresholds: ActionThresholds) -> ActionThresholds:
    """Platt scaling: a logistic regression from the model's level to whether an action was right."""
    levels, right = _judged(clips, thresholds.model_copy(update={"calibration": (1, 0)}))
    inputs, weights = np.column_stack([logit(levels), np.ones(len(levels))]), np.zeros(2)
    for _ in range(20):  # Newton's method
        chances = 1 / (1 + np.exp(-inputs @ weights))
        weights += np.linalg.solve((inputs.T * chances * (1 - chances)) @ inputs, inputs.T @ (right - chances))
    return thresholds.model_copy(update={"calibration": tuple(weights.round(3).tolist())})


def print_ablation(clips: list[Predicted], thresholds: ActionThresholds) -> None:
    def row(name: str) -> None:
        score = scored(clips, thresholds)
        right = score.agreed.total()
        print(f"| {name} | {score.f1():.3f} | {right} | {score.found.total() - right} |")

    print("\n| Rule left out | F1 | Right | Wrong |\n|---|---|---|---|")
    row("none")
    for name, replacement in RULES.items():
        with patch.object(*replacement):
            row(name)


def reliability(clips: list[Predicted], thresholds: ActionThresholds) -> str:
    confidences, right = _judged(clips, thresholds)
    rows = [
        f"| from {low} | {band.sum()} | {confidences[band].mean():.2f} | {right[band].mean():.2f} |"
        for low, high in pairwise(BANDS)
        if (band := (confidences >= low) & (confidences < high)).any()
    ]
    return "\n".join(["", "| Confidence | Candidates | Mean confidence | Right |", "|---" * 4 + "|", *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    args = parser.parse_args()
    runtime = Runtime()
    detector, model = Detector(runtime), TemporalModel(runtime, features.widths())
    clips = []
    for clip in own_clips(args.cache, "validation"):
        timeline = clip.timeline(detector)
        clips.append(
            Predicted(model.probs(features.inputs(timeline.track, timeline.rows)), timeline.track, clip.labels)
        )
    print_ablation(clips, model.thresholds)
    print(reliability(clips, model.thresholds))
    excerpts = [clip.excerpt(EXCERPT_S, (index % 4 + 1) * EXCERPT_S) for index, clip in enumerate(clips)]
    print(logs.report([excerpt for excerpt in excerpts if len(excerpt.labels) > 1], model.thresholds))


if __name__ == "__main__":
    main()
