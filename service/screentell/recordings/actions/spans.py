"""Cuts the temporal model's probabilities for each step into spans of one action each."""

from itertools import groupby, pairwise
from typing import Any

import numpy as np

from screentell.inference.networks.actions import CLICKS, STATES, ActionThresholds, Mark, Probs
from screentell.recordings.tracking.observer import RATE
from screentell.schema.narration import ActionType

Span = tuple[ActionType, int, int, float]  # the kind, the first and last step, and the confidence

# Lengths in steps.
LONGEST_TYPING_PAUSE = RATE
BETWEEN_CLICKS = 5  # presses that are no further apart are one click


def find_spans(probs: Probs, thresholds: ActionThresholds) -> list[Span]:
    """Runs of steps in one state. Clicks of all kinds count as one state, so that doubt about the kind loses none."""
    clicks = probs[:, 1 : 1 + len(CLICKS)]
    priors = [thresholds.double_click_prior if kind == ActionType.DOUBLE_CLICK else 1 for kind in CLICKS]
    idle = probs[:, 0] / thresholds.action_prior
    merged = np.column_stack([idle, clicks.sum(axis=1), probs[:, 1 + len(CLICKS) : Mark.START]])
    spans: list[Span] = []
    first = 0
    for state, run in groupby(_viterbi(np.log(merged + 1e-3), thresholds.switch_cost)):
        last = first + len(list(run)) - 1
        if state == 1:
            for a, b in _split_clicks(probs, first, last, thresholds.new_click):
                kind = CLICKS[int((clicks[a : b + 1].sum(axis=0) * priors).argmax())]
                if (confidence := float(np.sort(merged[a : b + 1, 1])[-3:].mean())) >= thresholds.action:
                    spans.append((kind, a, b, confidence))
        elif state:
            kind, confidence = STATES[state + len(CLICKS) - 2], float(merged[first : last + 1, state].mean())
            by_finger = bool(probs[first, Mark.TOUCH] > thresholds.touch)
            if kind == ActionType.TYPE and (at := _typing_before(spans, first, by_finger)) is not None:
                spans[at:] = [(kind, spans[at][1], last, max(confidence, spans[at][3]))]
            elif confidence >= (thresholds.typing if kind == ActionType.TYPE else thresholds.action):
                spans.append((kind, first, last, confidence))
        first = last + 1
    return spans


def _typing_before(spans: list[Span], step: int, by_finger: bool) -> int | None:
    """The typing that goes on at `step`, after a pause. A tap in that pause was on the phone's keyboard."""
    at = len(spans) - 1
    if by_finger and at > 0 and spans[at][0] == ActionType.LEFT_CLICK:
        at -= 1
    return at if spans and spans[at][0] == ActionType.TYPE and step - spans[at][2] < LONGEST_TYPING_PAUSE else None


def _split_clicks(probs: Probs, first: int, last: int, threshold: float) -> list[tuple[int, int]]:
    """Clicks in quick succession form one run, with a press in it for each."""
    presses: list[int] = []
    for step in first + np.argsort(-probs[first : last + 1, Mark.START]):
        if presses and probs[step, Mark.START] < threshold:
            break
        if all(abs(step - other) > BETWEEN_CLICKS for other in presses):
            presses.append(int(step))
    presses.sort()
    cuts = [first, *(max(a + 1, b - 2) for a, b in pairwise(presses)), last + 1]
    return [(a, b - 1) for a, b in pairwise(cuts)]


def _viterbi(scores: Any, switch_cost: float) -> list[int]:
    """The likeliest sequence of states, given that each switch has a cost."""
    states = np.arange(scores.shape[1])
    origins, totals = np.empty(scores.shape, np.int8), np.zeros(len(states))
    for step, row in enumerate(scores):
        leader = totals.argmax()
        origins[step] = np.where(totals < totals[leader] - switch_cost, leader, states)
        totals = np.maximum(totals, totals[leader] - switch_cost) + row
    path = [int(totals.argmax())]
    for row in origins[:0:-1]:
        path.append(int(row[path[-1]]))
    return path[::-1]


def peak(probs: Probs, mark: Mark, first: int, last: int) -> int:
    last = min(max(last, 0), len(probs) - 1)
    first = min(max(first, 0), last)
    return first + int(probs[first : last + 1, mark].argmax())
