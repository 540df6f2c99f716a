import pytest

from screentell.privacy.typed import (
    labels_of,
    reportable,
    split_secrets,
    withheld_parts,
    without_quotations,
    without_repeats,
)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("export SMTP_PASSWORD=daffodil", "export SMTP_PASSWORD=•••"),
        ("deploy --token daffodil --fast", "deploy --token ••• --fast"),
        ("mysql -u root -pdaffodil shop", "mysql -u root -p••• shop"),
        ("curl -u kim:daffodil example.org", "curl -u kim:••• example.org"),
        ("login kim Xk4$mPz9w", "login kim •••"),
        ("Xk4$mPz9w", None),
        ("4929 8137 5562 7048", None),
        ("4 0 2 9 1 7", None),
        *((text, text) for text in ["2024", "1500", "green tea", "kim@example.org", "mkdir -p src", "report2024.pdf"]),
    ],
)
def test_only_the_secret_part_of_typed_text_is_withheld(text, told):
    assert reportable(text) == told


@pytest.mark.parametrize(
    "label", ["Mot de passe", "CVC", "Enter the code we sent", "Klucz API", "Router key", "验证码", "IBAN"]
)
def test_a_label_withholds_any_text(label):
    assert reportable("7310", ["Checkout", label]) is None


@pytest.mark.parametrize("label", ["Postal code", "kim@box:~/code$", "$ export TOKEN=abc", "Quantity"])
def test_other_labels_withhold_nothing(label):
    assert reportable("7310", [label]) == "7310"


def test_under_a_label_that_cannot_be_read_a_lone_word_is_withheld():
    told = [reportable(text, illegible=True) for text in ("daffodil", "green tea", "kim@example.org")]
    assert told == [None, "green tea", "kim@example.org"]


def test_what_stood_on_the_line_counts():
    assert reportable("daffodil", lead="$ export DB_PASSWORD=") is None
    assert reportable("make", lead="$ export DB_PASSWORD=daffodil && ") == "make"


def test_pieces_are_a_secret_only_if_they_make_one():
    assert split_secrets(["Kim", "4111", "1111", "1111", "1111"], "\n") == {1, 2, 3, 4}
    assert split_secrets(["Xk4$", "mPz9w"], "") == {0, 1}
    assert split_secrets(["2024", "1500", "3200", "42"], " ") == set()


def test_a_field_is_not_judged_by_its_neighbors_labels():
    lines = {"title": (20, 0, 200, 32), "first": (20, 60, 90, 80), "value": (30, 90, 90, 110)}
    lines |= {"second": (20, 122, 90, 142), "rule": (20, 144, 200, 162), "third": (20, 205, 90, 225)}
    lines |= {"help": (20, 265, 300, 281), "sidebar": (-200, 145, -120, 165)}
    borders = [84, 116, 166, 198, 229, 261]

    def near(top):
        return {list(lines)[index] for index in labels_of((30, top, 120, top + 20), list(lines.values()), borders)}

    assert near(90) == {"title", "first", "value"}
    assert near(172) == {"title", "second", "rule"}
    assert near(235) == {"title", "third", "help"}


@pytest.mark.parametrize(
    ("typed", "shown", "told"),
    [
        ("Xk4$mPz9w", "No account has Xk4SmPz9w.", "No account has •••"),
        ("4929 8137 5562 7048", "Card 4929813755627048 was declined", "Card ••• was declined"),
        ("export SMTP_PASSWORD=daffodil", "export: daffodil is not valid", "export: ••• is not valid"),
        ("Xk4$mPz9w", "Your changes were saved", "Your changes were saved"),
    ],
)
def test_a_later_text_does_not_repeat_what_was_withheld(typed, shown, told):
    assert without_repeats(shown, withheld_parts(typed, reportable(typed))) == told


def test_a_message_that_may_repeat_an_unseen_secret_loses_its_quotations():
    assert (
        without_quotations("We can't use “daffodil”, and won't use Xk4$mPz9w")
        == "We can't use “•••”, and won't use •••"
    )
