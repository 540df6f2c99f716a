from screentell.gateway.queue_limits import QueueLimits
from screentell.jobs.protocol import Lane
from screentell.settings import Settings


def test_a_lane_holds_what_its_workers_can_clear_in_time():
    limits = QueueLimits(Settings(max_queued_screens=100, max_queued_ocr_screens=30, max_queue_wait_s=10))

    def limit_at(seconds, workers=1):
        for _ in range(300):
            limits.observe(Lane.SCREENS, seconds)
        return limits.limit(Lane.SCREENS, workers)

    assert limits.limit(Lane.SCREENS, workers=0) == 100
    assert [limit_at(0.3), limit_at(0.3, workers=3), limit_at(60)] == [33, 99, 8]
    assert limits.limit(Lane.OCR, workers=1) == 30
    assert limit_at(0.01) == 100


def test_slow_workers_shrink_it_from_their_first_answer():
    limits = QueueLimits(Settings(max_queued_screens=100, max_queue_wait_s=10))
    limits.observe(Lane.SCREENS, 0.5)
    assert limits.limit(Lane.SCREENS, workers=1) == 20
