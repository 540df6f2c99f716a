import numpy as np

from screentell.summaries.writers import beam
from screentell.summaries.writers.encoding import END

WIDTH = 2


def search(lengths, *, shrinking):
    """A decoder that ends each screen's phrase after its length. Returns the phrases, and each step's screens."""
    screens, sizes = np.array(lengths), []

    def step(last, parents):
        assert len(last) == len(parents) == len(screens)
        sizes.append(len(screens))
        tokens = np.zeros((len(screens), WIDTH, 3), np.int64) + 100 * screens[:, None, None] + 10 * len(sizes)
        tokens += np.arange(3)
        tokens[screens < len(sizes), :, 0] = END
        return tokens, np.broadcast_to([-0.1, -3.0, -4.0], tokens.shape)

    def keep(rows):
        nonlocal screens
        screens = screens[rows]

    return beam.search(step, [5] * len(lengths), WIDTH, keep if shrinking else None), sizes


def test_finished_screens_leave_the_batch_and_no_phrase_changes():
    (found, sizes), (expected, full_sizes) = (search([7, 2, 4], shrinking=flag) for flag in (True, False))
    assert found == expected
    assert [len(max(phrases, key=lambda phrase: phrase.log_prob).tokens) for phrases in found] == [7, 2, 4]
    assert (sizes[0], sizes[-1], set(full_sizes)) == (3, 1, {3})
