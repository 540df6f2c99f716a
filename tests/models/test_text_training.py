"""What the quick recognizer counts as doubt."""

import pytest

torch = pytest.importorskip("torch")

from models.text.model import ServedRecognizer  # noqa: E402

NONE, A, B = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def least_sure(*steps):
    logits = torch.tensor([steps], dtype=torch.float32).clamp(min=1e-9).log()
    return ServedRecognizer(lambda _: logits)(torch.zeros(1, 24, 16))[1].min().item()


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([NONE, A, NONE, B], 1),
        ([NONE, (0.45, 0.55, 0), (0.55, 0.45, 0), NONE], 1),
        ([NONE, (0, 0.6, 0.4), NONE], 0.6),
        ([NONE, (0.4, 0.6, 0), NONE], 0.6),
        ([A, NONE, (0.7, 0, 0.3), NONE], 0.7),
        ([A, (0.6, 0.4, 0), A], 0.6),
    ],
    ids=["sure", "torn between steps", "a rival", "maybe no letter", "maybe one more", "maybe no double"],
)
def test_doubt_is_about_the_text_and_not_about_where_a_letter_lies(steps, expected):
    assert least_sure(*steps) == pytest.approx(expected, abs=1e-4)
