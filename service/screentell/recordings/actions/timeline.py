"""The first pass over a recording: frames in, a track and each action's probabilities out, a chunk at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from screentell.inference.networks.actions import COLUMNS, CONTEXT, Probs, TemporalModel
from screentell.inference.networks.pointer import PointerThresholds
from screentell.recordings.actions import features
from screentell.recordings.tracking.observer import CHUNK, Observation
from screentell.recordings.tracking.search import Candidate
from screentell.recordings.tracking.track import STEP, Track
from screentell.recordings.tracking.viterbi import follow


@dataclass
class Timeline:
    """All that is known after a whole number of chunks. It grows by about 80 bytes a step."""

    track: Track = field(default_factory=lambda: np.zeros(0, STEP))
    # Probabilities, in 255ths.
    levels: NDArray[np.uint8] = field(default_factory=lambda: np.zeros((0, COLUMNS), np.uint8))
    rows: features.Rows = field(default_factory=lambda: np.zeros((0, features.ROW), np.float16))
    candidates: list[Candidate] | None = None
    pointer: Candidate | None = None

    def __post_init__(self) -> None:
        # A checkpoint made with a model that takes no context may lack those columns.
        self.rows = np.pad(self.rows, ((0, 0), (0, features.ROW - self.rows.shape[1])))

    @property
    def probs(self) -> Probs:
        return np.divide(self.levels, 255, dtype=np.float32)

    def read(self, observations: Iterable[Observation], thresholds: PointerThresholds) -> Iterator[None]:
        """Extend the track and `rows`, pausing after each chunk."""
        for _, chunk in groupby(observations, lambda observation: observation.step // CHUNK):
            track, rows = features.measure(self._keeping_last(follow(chunk, thresholds, self.pointer)), self.track)
            self.track, self.rows = np.concatenate([self.track, track]), np.concatenate([self.rows, rows])
            yield

    def predict(self, model: TemporalModel) -> None:
        """Give probabilities to the steps in `rows`, and drop the rows. The last few are predicted again next time."""
        first = len(self.track) - len(self.rows)
        kept = first + CONTEXT if first else 0
        probs = model.probs(features.inputs(self.track[first:], self.rows))[kept - first :]
        self.levels = np.concatenate([self.levels[:kept], (probs * 255).round().astype(np.uint8)])
        self.rows = self.rows[-2 * CONTEXT :]

    def _keeping_last(
        self, followed: Iterable[tuple[Observation, Candidate | None]]
    ) -> Iterator[tuple[Observation, Candidate | None]]:
        """The next chunk goes on from the last step's candidates and pointer."""
        for observation, pointer in followed:
            self.candidates, self.pointer = observation.candidates, pointer
            yield observation, pointer
