"""Says how likely each candidate is to be graded right, vague or wrong, and orders them by it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import TypeAdapter

from screentell.inference.manifest import Model
from screentell.summaries.evidence import Candidate

# For each source of phrases, and each piece of evidence: what it adds to the logits of right, vague and wrong.
Weights = dict[str, dict[str, tuple[float, float, float]]]
INTERCEPT = "intercept"


@dataclass(frozen=True, repr=False)
class Verdict:
    candidate: Candidate
    right: float
    wrong: float


class Verifier:
    def __init__(self, weights: Weights, thresholds: dict[str, float], version: str = "") -> None:
        self._weights, self.thresholds, self.version = weights, thresholds, version

    @classmethod
    def of(cls, model: Model) -> "Verifier":
        weights = TypeAdapter(Weights).validate_json(model.read("weights.json"))
        return cls(weights, model.config["thresholds"], model.version)

    def verify(self, candidate: Candidate) -> Verdict:
        weights = self._weights[candidate.source]
        evidence = (candidate.evidence | {INTERCEPT: 1.0}).items()
        logits = np.sum([np.multiply(weights[name], value) for name, value in evidence if name in weights], axis=0)
        right, _, wrong = np.exp(logits) / np.exp(logits).sum()
        return Verdict(candidate, float(right), float(wrong))

    def settles(self, quotations: Sequence[Candidate]) -> bool:
        """Whether the best of them is so likely to be right that no written phrase would do better."""
        return any(verdict.right >= self.thresholds["sure_quotation"] for verdict in self.rank(quotations)[:1])

    def rank(self, candidates: Sequence[Candidate]) -> list[Verdict]:
        """The best first. A wrong phrase has a cost, so saying less can win."""

        def order(verdict: Verdict) -> tuple[bool, float]:
            # When a written phrase is not right it is mostly wrong, where a quotation is only vague.
            is_doubtful = verdict.candidate.source == "written" and verdict.right < self.thresholds["least_written"]
            return is_doubtful, self.thresholds["cost_of_wrong"] * verdict.wrong - verdict.right

        return sorted(map(self.verify, candidates), key=order)
