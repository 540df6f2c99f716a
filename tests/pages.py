"""Screenshots of pages in a real browser."""

from tenacity import retry, retry_if_exception_message, stop_after_attempt, wait_fixed


# Just after it starts, a busy Chromium may have no frame to give.
@retry(
    retry=retry_if_exception_message(match=".*Unable to capture"),
    stop=stop_after_attempt(3),
    wait=wait_fixed(0.5),
    reraise=True,
)
def screenshot_of(page):
    return page.screenshot()
