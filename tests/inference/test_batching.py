import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from screentell.inference.batching import FixedBatches


def test_threads_share_batches_of_one_size_and_each_gets_its_own_rows():
    sizes, together = [], threading.Barrier(6)

    def double(rows):
        sizes.append(len(rows))
        time.sleep(0.2)
        return [2 * rows, rows.sum(1)]

    network = FixedBatches(double, 16)

    def call(count):
        together.wait()
        return network(np.full((count, 3), count))

    with ThreadPoolExecutor(6) as pool:
        for count, (doubled, sums) in enumerate(pool.map(call, range(1, 7)), 1):
            assert (doubled.tolist(), sums.tolist()) == ([[2 * count] * 3] * count, [3 * count] * count)
    assert set(sizes) == {16}
    assert len(sizes) < 6


def test_a_failed_batch_fails_its_callers_and_no_later_one():
    def network(rows):
        if rows.any():
            raise RuntimeError("out of memory")
        return [rows]

    batches = FixedBatches(network, 4)
    with pytest.raises(RuntimeError, match="out of memory"):
        batches(np.ones((1, 2)))
    assert batches(np.zeros((5, 2)))[0].shape == (5, 2)
