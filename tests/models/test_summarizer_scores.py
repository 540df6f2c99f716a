import math

import pytest

from models.summarizer import scores

GROUPS = [["red green blue black"], ["one two three four"], ["red one"]]


def test_cider_by_hand():
    cider = scores.Cider(GROUPS)
    assert cider("One, two three four", GROUPS[1]) == pytest.approx(1000)
    assert cider("five", GROUPS[1]) == 0
    # Only single words match: "red" is in two groups of three, the others in one. The lengths differ by three.
    common, rare = math.log(3 / 2), math.log(3)
    expected = 1000 / 4 * math.exp(-9 / 72) * rare / math.hypot(common, rare, rare, rare)
    assert cider("blue", GROUPS[0]) == pytest.approx(expected)


def test_bleu_and_rouge_by_hand():
    assert scores.bleu(["red green black"], GROUPS[:1])[:2] == pytest.approx(
        [100 * math.exp(-1 / 3) * p for p in (1, 0.5**0.5)]
    )
    assert scores.rouge_l("red green black", GROUPS[0]) == pytest.approx(100 * 2.44 * 0.75 / (0.75 + 1.44))
