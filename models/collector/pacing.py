"""Shortens the waits in which the scripted user was only asking the program what is on screen."""

import random
from itertools import pairwise
from typing import Any

import numpy as np

from models.collector.labels import Label


class Pacing:
    """Maps between a take's clock and a clip's."""

    def __init__(self, take: dict[str, Any], labels: list[Label], speed: float | None, rng: random.Random) -> None:
        busy = [(time, time) for time, *_ in take["track"]]
        # An action's wait runs until its effect is complete; a flick keeps the page moving for longer.
        busy += [(label["start_s"], label["settled_s"] + (0.5 if take["touch"] else 0.05)) for label in labels]
        busy += [(time, time) for time, pixels in take["changes"] if pixels > 3000]
        moves = {time for time, _, _, held in take["track"] if not held or take["touch"]}
        patience = rng.choice([0.15, 0.3, 0.5, 0.8])
        source, kept, free_from = [0.0], [0.0], 0.0
        for (_, end), (start, _) in pairwise(sorted(busy)):
            free_from = max(free_from, end)
            allowed = patience * rng.lognormvariate(0, 0.8) + 0.4 * take["touch"]
            # Only a wait that ends with the hand moving on is cut: a wait for a tooltip or a slow program stays.
            if speed and start - free_from > allowed and (start in moves or start - free_from > 2.5):
                kept += [kept[-1] + free_from + allowed - source[-1]] * 2
                kept[-1] += 1e-6
                source += [free_from + allowed, start]
        self._source = np.array([*source, take["duration_s"]])
        self._clip = np.array([*kept, kept[-1] + take["duration_s"] - source[-1]]) / (speed or 1)
        self.duration_s = float(self._clip[-1])

    def in_take(self, time: float) -> float:
        return float(np.interp(time, self._clip, self._source))

    def in_clip(self, time: float) -> float:
        return round(float(np.interp(time, self._source, self._clip)), 3)
