"""Makes a clip brisker by merging steps. People leave a button the instant it is pressed; the scripted user lingers."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from models.actions.clips import Label
from screentell.recordings.captions.glyphs import runs
from screentell.recordings.tracking.observer import RATE
from screentell.recordings.tracking.track import Track

TIMED = ("type", "scroll", "long_press", "double_click")  # their rhythm is what marks them


def time_warped(
    track: Track, labels: list[Label], rng: np.random.Generator
) -> tuple[Track, NDArray[np.int64], list[Label]]:
    """Also gives the steps that were kept: of each group of merged ones, that with the largest change."""
    count = len(track)
    still = np.nan_to_num(np.hypot(*(np.diff(track[axis], prepend=track[axis][:1]) for axis in "xy"))) < 1.5
    still &= np.diff(track["visible"], prepend=False) == 0
    free = np.ones(count, bool)
    presses = np.zeros(count, bool)
    for label in labels:
        start, end = (min(math.ceil(label[key] * RATE), count - 1) for key in ("start_s", "end_s"))
        if label["type"] in TIMED:
            free[start : end + 1] = False
        presses[start] = True

    opens_group = np.ones(count, bool)
    briskness = rng.choice([0.3, 0.7, 1, 1])
    for first, stop in runs(still & free):
        if stop - first < 4 or rng.random() > briskness:
            continue
        cuts = [first, *(first + np.flatnonzero(presses[first:stop])[:1]), stop]
        for part, (a, b) in enumerate(pairwise(cuts)):
            share = rng.choice([0, rng.random() * 0.4, rng.random()]) if part else rng.uniform(0.3, 1)
            opens_group[a:b] = False
            opens_group[np.linspace(a, b, max(1, round((b - a) * share)), endpoint=False).astype(int)] = True
    # Quicker strokes too.
    opens_group &= ~(~still & free & ~presses & (rng.random(count) < rng.choice([0, 0.2, 0.35])))
    opens_group[0] = True

    group = np.cumsum(opens_group) - 1
    order = np.lexsort((track["changed"], group))
    kept = order[np.append(np.diff(group[order]) > 0, True)]
    quick = track[kept]
    fresh = np.diff(quick["time"], prepend=-1) > 0
    quick["time"] = np.maximum.accumulate(np.where(fresh, np.arange(len(quick)) / RATE, 0))

    def moved(time: float) -> float:
        return float(group[min(math.ceil(time * RATE), count - 1)] - 0.01) / RATE

    keys = ("start_s", "end_s", "settled_s")
    return quick, kept, [{**label, **{key: moved(label[key]) for key in keys}} for label in labels]
