import random

from models.summarizer import written
from screentell.screens.screen import Role


def test_a_written_screen_keeps_its_words_and_fits_its_view():
    rng = random.Random(0)
    for source in rng.sample(written.screens(), 300):
        screen = source.screen([], rng)
        assert len(screen.elements) == len(source.parts) + len(source.behind)
        assert [e.label for e in screen.elements if e.role == Role.ICON] == [
            label for role, label in source.parts + source.behind if role == Role.ICON
        ]
        assert all(0 <= e.box[0] <= e.box[2] and 0 <= e.box[1] < screen.view[3] for e in screen.elements)


def test_every_summary_is_a_short_phrase():
    groups = [screen.summaries for screen in written.screens()] + list(written.restyled().values())
    assert [text for group in groups for text in group if not 2 <= len(text.split()) <= 14 or "|" in text] == []
