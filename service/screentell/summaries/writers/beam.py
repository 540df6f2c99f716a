"""Beam search over a batch. Each screen's search is its own; they only share the decoder's calls."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from screentell.summaries.writers.encoding import END, PAD

MAX_STEPS = 24
# From each beam's last token, and the row of the cache that it continues, to its likeliest next tokens
# and their log probabilities. The arrays' first two dimensions are screen and beam.
Step = Callable[[NDArray[np.int64], NDArray[np.int64]], tuple[NDArray[Any], NDArray[Any]]]


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]
    log_prob: float
    # The log probability of its least likely token.
    weakest: float = 0.0


def search(
    step: Step, starts: Sequence[int], width: int, keep: Callable[[list[int]], None] | None = None
) -> list[list[Hypothesis]]:
    """Every finished hypothesis of each screen.

    With `keep`, finished screens leave the batch: it is told which of the last step's screens the next one has.
    """
    live = [[Hypothesis((), 0.0)] for _ in starts]
    finished: list[list[Hypothesis]] = [[] for _ in starts]
    screens = list(range(len(starts)))
    last = np.repeat(np.array(starts, np.int64)[:, None], width, axis=1)
    parents = np.arange(last.size, dtype=np.int64).reshape(last.shape)
    for length in range(MAX_STEPS):
        tokens, log_probs = step(last, parents)
        last, parents = np.full_like(last, PAD), np.zeros_like(parents)
        for row, screen in enumerate(screens):
            if not (beams := live[screen]):
                continue
            totals = log_probs[row, : len(beams)] + np.array([beam.log_prob for beam in beams])[:, None]
            grown: list[Hypothesis] = []
            for flat in np.argsort(-totals, axis=None, kind="stable").tolist():
                parent, rank = divmod(flat, totals.shape[1])
                token, so_far, total = int(tokens[row, parent, rank]), beams[parent].tokens, float(totals[parent, rank])
                weakest = min(beams[parent].weakest, total - beams[parent].log_prob)
                if token == END:
                    finished[screen] += [Hypothesis(so_far, total, weakest)] if length > 1 else []
                elif not _loops(so_far, token):
                    last[row, len(grown)], parents[row, len(grown)] = token, row * width + parent
                    grown.append(Hypothesis((*so_far, token), total, weakest))
                    if len(grown) == width:
                        break
            live[screen] = grown if grown and not _settled(finished[screen], grown[0], width) else []
            if length == MAX_STEPS - 1 and not finished[screen]:
                finished[screen] = grown
        if not (rows := [row for row, screen in enumerate(screens) if live[screen]]):
            break
        if keep and len(rows) < len(screens):
            keep(rows)
            screens, last, parents = [screens[row] for row in rows], last[rows], parents[rows]
    return finished


def _loops(tokens: tuple[int, ...], token: int) -> bool:
    """Whether `token` would repeat a run of three, which in a phrase this short is never meant."""
    run = (*tokens[-2:], token)
    return any(tokens[at : at + 3] == run for at in range(len(tokens) - 2))


def _settled(finished: list[Hypothesis], best_live: Hypothesis, width: int) -> bool:
    return sum(done.log_prob >= best_live.log_prob for done in finished) >= width
