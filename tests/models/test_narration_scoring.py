import pytest

from models.actions.messages import MessageScore
from models.actions.scoring import Score

SIZE = (800, 600)  # points pair within 30 px


def action(type, start_s, end_s=None, x=100, y=100, **fields):
    return {"type": type, "start_s": start_s, "end_s": end_s or start_s + 0.1, "x": x, "y": y, **fields}


def scored(found, labels):
    score = Score()
    score.add(found, labels, SIZE)
    return score


@pytest.mark.parametrize(
    ("found", "f1"),
    [
        (action("tap", 5.55, x=129), 1),
        (action("left_click", 5.65), 0),
        (action("left_click", 5, x=131), 0),
        (action("left_click", 4, 6.2), 0),
        (action("right_click", 5), 0),
    ],
    ids=["near enough", "late", "far", "too long", "wrong type"],
)
def test_pairing(found, f1):
    assert scored([found], [action("left_click", 5)]).f1() == f1


def test_pairs_are_one_to_one_and_unsure_labels_are_left_out():
    found = [action("left_click", 1), action("left_click", 1.2), action("key", 9)]
    score = scored(found, [action("left_click", 1), action("scroll", 9, sure=False)])
    assert (score.precision(), score.recall()) == (0.5, 1)


def test_the_caption_score_is_a_mean_over_types():
    labels = [action("left_click", 1, element="Save as…"), action("left_click", 3, element="Open")]
    labels.append(action("drag", 5, element="Tab", x2=400, y2=100))
    found = [action("left_click", 1, element="save as"), action("drag", 5, element="Other", x2=410, y2=100)]
    score = scored(found, labels)
    assert score.caption() == pytest.approx(100 * (1 / 2 + 2 / 3) / 2)
    assert (score.element_accuracy(), score.element_accuracy(counting_missed=True)) == pytest.approx((1 / 2, 1 / 3))


def test_a_message_is_right_only_on_its_own_step():
    def click(start_s, *texts, kind="error"):
        return action("left_click", start_s, messages=[{"kind": kind, "text": text} for text in texts])

    labels = [click(1, "Name is required", "Name is required"), click(4, "Saved"), click(7), click(30)]
    found = [click(1, "Name is required."), click(4, "Build 12 is queued", kind="info"), click(7, "Saved")]
    score = MessageScore()
    score.add([*found, click(30, "Name is required")], labels, SIZE)
    assert score.counts == {"right": 1, "missed": 1, "elsewhere": 1, "false": 1}
    assert score.share == 1 / 3
